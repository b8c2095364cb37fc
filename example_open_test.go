package decant_test

import (
	"context"
	"fmt"

	"github.com/decantdb/decant"
	_ "github.com/decantdb/decant/db/sqlite"
)

func ExampleOpen() {
	ctx := context.Background()
	conn, err := decant.Open(ctx, "sqlite::memory:")
	if err != nil {
		panic(err)
	}
	defer conn.Close()

	changed, err := conn.Exec(ctx, `
		CREATE TABLE products (name text, stock integer);
		INSERT INTO products VALUES (?, ?), (?, ?)`, "Miller's ale", 12, "Cider", nil)
	if err != nil {
		panic(err)
	}
	fmt.Println(changed, "rows changed")

	rows, err := conn.Query(ctx, "SELECT name, stock FROM products WHERE stock > ?", 10)
	if err != nil {
		panic(err)
	}
	defer rows.Close()
	for rows.Next() {
		var name string
		var stock int
		if err := rows.Scan(&name, &stock); err != nil {
			panic(err)
		}
		fmt.Println(name, stock)
	}
	if err := rows.Err(); err != nil {
		panic(err)
	}
	// Output:
	// 2 rows changed
	// Miller's ale 12
}
