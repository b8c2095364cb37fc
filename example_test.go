package decant_test

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/ncruces/go-sqlite3"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/db/sqlite"
	"github.com/decantdb/decant/job"
)

func ExampleCopy() {
	defer enterShop()()

	report, err := decant.Copy(ctx, decant.Job{Source: "shop.db", Target: "copy.db", Verify: true})
	check(err)
	for _, table := range report.Data {
		fmt.Println(table.Name, table.Rows)
	}
	// Output:
	// customers 2
	// orders 3
}

func ExampleCopy_export() {
	defer enterShop()()

	_, err := decant.Copy(ctx, decant.Job{Source: "shop.db", Target: "backup/"}) // a Parquet package
	check(err)
	_, err = decant.Copy(ctx, decant.Job{
		Source: "shop.db", Tables: []string{"customers"},
		Target: "customers.csv", TargetFile: job.FileOptions{Delimiter: ";"},
	})
	check(err)

	text, err := os.ReadFile("customers.csv")
	check(err)
	fmt.Print(string(text))
	// Output:
	// id;name
	// 1;Ada
	// 2;Grace
}

func ExampleCopy_import() {
	defer enterShop()()
	_, err := decant.Copy(ctx, decant.Job{Source: "shop.db", Target: "backup/"})
	check(err)

	report, err := decant.Copy(ctx, decant.Job{Source: "backup/", Target: "restored.db"})
	check(err)
	fmt.Println(len(report.Data), "tables,", report.Total.Rows, "rows")
	// Output: 2 tables, 5 rows
}

func ExampleCopy_loadFile() {
	defer enterShop()()
	check(os.WriteFile("new.csv", []byte("id,name\n3,Edsger\nfour,Barbara\n"), 0o600))

	_, err := decant.Copy(ctx, decant.Job{
		Source: "new.csv", Target: "shop.db", TargetTable: "customers",
		IfExists: job.Append, OnError: job.Reject,
	})
	if incomplete, ok := errors.AsType[*decant.IncompleteError](err); ok {
		fmt.Println("set aside:", incomplete.Rejects[0].Rows)
	}
	show("shop.db", "customers")
	// Output:
	// set aside: 1
	// id: 1 2 3
	// name: Ada Grace Edsger
}

func ExampleCopy_query() {
	defer enterShop()()

	_, err := decant.Copy(ctx, decant.Job{Source: "shop.db", Target: "report.db", PerTable: []job.Table{{
		Name:  "busy",
		Query: "SELECT name, count(*) AS orders FROM customers c JOIN orders ON customer = c.id GROUP BY name",
	}}})
	check(err)
	show("report.db", "busy")
	// Output:
	// name: Ada Grace
	// orders: 2 1
}

func ExampleCopy_partialTable() {
	defer enterShop()()

	_, err := decant.Copy(ctx, decant.Job{Source: "shop.db", Target: "part.db", Tables: []string{"orders"}, PerTable: []job.Table{{
		Columns: []string{"id", "total:amount"},
		Where:   "placed >= '2026-02-01'",
	}}})
	check(err)
	show("part.db", "orders")
	// Output:
	// id: 2 3
	// amount: 120 64.25
}

func ExampleCopy_upsert() {
	defer enterShop()()
	check(os.WriteFile("changes.csv", []byte("id,name\n2,Grace H.\n3,Edsger\n"), 0o600))

	report, err := decant.Copy(ctx, decant.Job{Source: "changes.csv", Target: "shop.db", TargetTable: "customers", IfExists: job.Upsert})
	check(err)
	fmt.Println(report.Total.Matched, "of", report.Total.Rows, "rows were there")
	show("shop.db", "customers")
	// Output:
	// 1 of 2 rows were there
	// id: 1 2 3
	// name: Ada Grace H. Edsger
}

func ExampleCopy_atomic() {
	defer enterShop()()

	_, err := decant.Copy(ctx, decant.Job{Source: "shop.db", Target: "copy.db", Atomic: true, After: []string{"DELETE FROM absent"}})
	if stopped, ok := errors.AsType[*decant.StoppedError](err); ok {
		fmt.Println(stopped.State)
	}
	// Output: All that the copy had done was rolled back.
}

func ExampleWithTransaction() {
	defer enterShop()()
	db, err := sqlite3.Open("app.db")
	check(err)
	defer db.Close()

	check(db.Exec("BEGIN"))
	within, err := sqlite.Within(ctx, db)
	check(err)
	_, err = decant.Copy(ctx, decant.Job{Source: "shop.db"}, decant.WithTransaction(within))
	check(err)
	check(db.Exec("UPDATE customers SET name = upper(name); COMMIT"))

	show("app.db", "customers")
	// Output:
	// id: 1 2
	// name: ADA GRACE
}

func ExampleWithEvents() {
	defer enterShop()()

	var done int64
	_, err := decant.Copy(ctx, decant.Job{Source: "shop.db", Target: "copy.db", Tables: []string{"orders"}, BatchRows: 2},
		decant.WithEvents(func(e decant.Event) {
			if e.Kind == decant.EventProgress {
				done += e.Rows
				fmt.Println(e.Table.Target, done, "of", e.Table.Rows)
			}
		}))
	check(err)
	// Output:
	// orders 2 of 3
	// orders 3 of 3
}

func ExampleCopy_cancel() {
	defer enterShop()()

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	report, err := decant.Copy(ctx, decant.Job{Source: "shop.db", Target: "copy.db"}, decant.WithEvents(func(e decant.Event) {
		if e.Kind == decant.EventTableStarted {
			cancel()
		}
	}))
	fmt.Println(report.Status, errors.Is(err, context.Canceled))
	if stopped, ok := errors.AsType[*decant.StoppedError](err); ok {
		fmt.Println(stopped.State)
	}
	// Output:
	// interrupted true
	// Nothing of the copy is left in the target.
}

func ExampleCopy_errors() {
	defer enterShop()()
	check(os.WriteFile("customers.csv", []byte("id,name\n3,\n"), 0o600))

	j := decant.Job{Source: "customers.csv", Target: "shop.db"}
	_, err := decant.Copy(ctx, j)
	if errors.Is(err, decant.ErrExists) {
		j.IfExists = job.Append
		_, err = decant.Copy(ctx, j)
	}
	if bad, ok := errors.AsType[*decant.ValueError](err); ok {
		fmt.Println(bad.Table, bad.Key, bad.Column, bad.Value)
	}
	// Output: customers id=3 name NULL
}

func ExamplePlan() {
	defer enterShop()()

	design, err := decant.Plan(ctx, decant.Job{Source: "shop.db", Tables: []string{"orders"}, Dialect: "postgres"})
	check(err)
	for _, c := range design.Tables[0].Columns {
		fmt.Println(c.Source, c.SourceType, "→", c.TargetType)
	}
	// Output:
	// id INTEGER → bigint
	// customer INT → bigint
	// placed DATE → date
	// total DECIMAL(8,2) → numeric(8,2)
}

func ExamplePlan_olderDialect() {
	defer enterShop()()

	for _, dialect := range []string{"mysql:5.7", "mysql:8.4"} {
		design, err := decant.Plan(ctx, decant.Job{Source: "shop.db", Tables: []string{"customers"}, Dialect: dialect})
		check(err)
		fmt.Println(dialect, design.Tables[0].Into.Column("name").Collation.Native)
	}
	// Output:
	// mysql:5.7 utf8mb4_bin
	// mysql:8.4 utf8mb4_0900_bin
}

func ExampleVerify() {
	defer enterShop()()
	check(os.WriteFile("customers.csv", []byte("id,name\n1,Ada\n2,Grace H.\n"), 0o600))

	_, err := decant.Verify(ctx, decant.Job{Source: "customers.csv", Target: "shop.db"})
	if differences, ok := errors.AsType[*decant.DifferencesError](err); ok {
		row := differences.Tables[0].Samples[0]
		fmt.Println(row.Kind, row.Key, row.Columns[0].Source, row.Columns[0].Target)
	}
	// Output: changed id=2 "Grace H." "Grace"
}
