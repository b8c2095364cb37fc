package decant_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	_ "github.com/ncruces/go-sqlite3/driver"

	"github.com/decantdb/decant"
	_ "github.com/decantdb/decant/db/all"
)

func ExampleCopy() {
	source, remove := makeShop()
	defer remove()

	job := decant.Job{Source: source, Target: source + "-copy.db", Tables: []string{"order*"}}
	report, err := decant.Copy(context.Background(), job, decant.WithEvents(func(e decant.Event) {
		if e.Kind == decant.EventTableDone {
			fmt.Println("copied", e.Table.Target)
		}
	}))
	fmt.Println(report.Status, report.Total.Rows, err)

	// The table exists now, so the same job is refused.
	_, err = decant.Copy(context.Background(), job)
	var refused *decant.RefusedError
	fmt.Println("refused:", errors.As(err, &refused))
	// Output:
	// copied orders
	// done 2 <nil>
	// refused: true
}

func ExamplePlan() {
	source, remove := makeShop()
	defer remove()

	design, err := decant.Plan(context.Background(), decant.Job{Source: source, Dialect: "postgres"})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, c := range design.Tables[0].Columns {
		fmt.Println(c.Source, c.SourceType, "→", c.TargetType)
	}
	// Output:
	// id INTEGER → bigint
	// total DECIMAL(8,2) → numeric(8,2)
}

func makeShop() (path string, remove func()) {
	folder, err := os.MkdirTemp("", "shop")
	if err != nil {
		panic(err)
	}
	path = filepath.Join(folder, "shop.db")
	db, err := sql.Open("sqlite3", path)
	if err != nil {
		panic(err)
	}
	defer db.Close()
	if _, err := db.Exec("CREATE TABLE orders (id INTEGER PRIMARY KEY, total DECIMAL(8,2)); INSERT INTO orders VALUES (1, 9.5), (2, 20)"); err != nil {
		panic(err)
	}
	return path, func() { os.RemoveAll(folder) }
}
