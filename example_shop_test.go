package decant_test

import (
	"context"
	"fmt"
	"os"

	"github.com/decantdb/decant"
	_ "github.com/decantdb/decant/db/mysql"
	_ "github.com/decantdb/decant/db/postgres"
	_ "github.com/decantdb/decant/db/sqlite"
	_ "github.com/decantdb/decant/file/csv"
	_ "github.com/decantdb/decant/file/parquet"
)

var ctx = context.Background()

const shop = `
CREATE TABLE customers (id INTEGER PRIMARY KEY, name VARCHAR(40) NOT NULL);
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer INT REFERENCES customers, placed DATE, total DECIMAL(8,2));
INSERT INTO customers VALUES (1, 'Ada'), (2, 'Grace');
INSERT INTO orders VALUES (1, 1, '2026-01-05', 9.5), (2, 1, '2026-02-11', 120), (3, 2, '2026-02-12', 64.25);`

// enterShop moves to a temporary folder that holds shop.db.
func enterShop() (leave func()) {
	before, err := os.Getwd()
	check(err)
	folder, err := os.MkdirTemp("", "shop")
	check(err)
	check(os.Chdir(folder))
	conn, err := decant.Open(ctx, "shop.db")
	check(err)
	_, err = conn.Exec(ctx, shop)
	check(err)
	check(conn.Close())
	return func() {
		check(os.Chdir(before))
		check(os.RemoveAll(folder))
	}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// show prints a table, a line for each column.
func show(source, table string) {
	records, err := decant.Read(ctx, decant.Job{Source: source, Tables: []string{table}})
	check(err)
	defer records.Release()
	for records.Next() {
		for i, column := range records.RecordBatch().Columns() {
			fmt.Print(records.Schema().Field(i).Name, ":")
			for row := range column.Len() {
				fmt.Print(" ", column.ValueStr(row))
			}
			fmt.Println()
		}
	}
	check(records.Err())
}
