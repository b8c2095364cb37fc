// Servercopy copies one table between PostgreSQL and MySQL. It links those two endpoints and no others.
//
//	CGO_ENABLED=0 go run ./servercopy mysql://app@db1/shop postgres://app@db2/shop orders
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"

	"github.com/decantdb/decant"
	_ "github.com/decantdb/decant/db/mysql"
	_ "github.com/decantdb/decant/db/postgres"
)

func main() {
	if len(os.Args) != 4 {
		fmt.Fprintln(os.Stderr, "usage: servercopy SOURCE TARGET TABLE")
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	report, err := decant.Copy(ctx, decant.Job{Source: os.Args[1], Target: os.Args[2], Tables: os.Args[3:], Verify: true})
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Println("copied", report.Total.Rows, "rows")
}
