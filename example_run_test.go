package decant_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/decantdb/decant"
)

func ExampleRun() {
	defer enterShop()()
	const shop = "shop.db"

	// ReadJob does the same for a file, with the process's environment.
	steps, err := decant.ParseJob("job.yaml", []byte(`
source: ${SHOP}
target: ${SHOP}-copy.db
steps:
  - name: load
    tables: [orders]
  - name: discount
    sql: UPDATE orders SET total = total - 1 WHERE total > ?
    param: 10
`), func(variable string) (string, bool) { return shop, variable == "SHOP" })
	if err != nil {
		fmt.Println(err)
		return
	}
	steps = append(steps, decant.Step{Name: "oops", SQL: &decant.SQL{Address: shop + "-copy.db", Script: "DROP TABLE nothing"}})

	report, err := decant.Run(context.Background(), steps)
	for _, step := range report.Steps {
		fmt.Println(step.Name, step.Status, step.Report.Total.Rows, step.Changed)
	}
	var stopped *decant.StepError
	if errors.As(err, &stopped) {
		fmt.Println("done:", stopped.Done, "go on from:", stopped.From)
	}
	// Output:
	// load done 3 0
	// discount done 0 2
	// oops failed 0 0
	// done: [load discount] go on from: oops
}
