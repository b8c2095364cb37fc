package decant_test

import (
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/job"
)

func ExampleRead() {
	defer enterShop()()

	records, err := decant.Read(ctx, decant.Job{Source: "shop.db", PerTable: []job.Table{{
		Query: "SELECT placed, total FROM orders WHERE total > 50",
	}}})
	check(err)
	defer records.Release()
	for records.Next() {
		totals := records.RecordBatch().Column(1).(*array.Decimal128)
		fmt.Println(totals.DataType(), totals.ValueStr(0), totals.ValueStr(1))
	}
	check(records.Err())
	// Output: decimal(8, 2) 120 64.25
}

func ExampleWrite() {
	defer enterShop()()
	rows := array.NewRecordBuilder(memory.DefaultAllocator, arrow.NewSchema([]arrow.Field{
		{Name: "id", Type: arrow.PrimitiveTypes.Int64},
		{Name: "name", Type: arrow.BinaryTypes.String},
	}, nil))
	defer rows.Release()
	rows.Field(0).(*array.Int64Builder).AppendValues([]int64{3, 4}, nil)
	rows.Field(1).(*array.StringBuilder).AppendValues([]string{"Edsger", "Barbara"}, nil)
	record := rows.NewRecordBatch()
	defer record.Release()

	records, err := array.NewRecordReader(record.Schema(), []arrow.RecordBatch{record})
	check(err)
	defer records.Release()
	_, err = decant.Write(ctx, decant.Job{Target: "shop.db", TargetTable: "customers", IfExists: job.Append}, records)
	check(err)

	show("shop.db", "customers")
	// Output:
	// id: 1 2 3 4
	// name: Ada Grace Edsger Barbara
}
