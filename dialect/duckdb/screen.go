package duckdb

import (
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
)

var _ endpoint.Screener = (*Dialect)(nil)

// Screen compares keys exactly, as DuckDB's indexes do whatever the collation.
func (d *Dialect) Screen(stage endpoint.Stage, parents map[catalog.Name]*catalog.Table) endpoint.Screen {
	table := *stage.For
	table.Indexes = dialect.Copies(table.Indexes, func(x *catalog.Index) {
		x.Parts = append([]catalog.IndexPart{}, x.Parts...)
		for i, part := range x.Parts {
			if c := table.Column(part.Column); c != nil && c.Collation.Native != "" {
				x.Parts[i] = catalog.IndexPart{Expr: &catalog.Expr{SQL: "encode(" + d.Quote(c.Name) + ")"}}
			}
		}
	})
	stage.For = &table
	return dialect.Screening{
		Quoter: d.Quoter, Stage: stage, Rows: d.Quote(stage.Name), Windows: true, Joins: true,
		Table:    d.lookedUp,
		Compares: func(a, b *catalog.Column) bool { return a.Type.Native == b.Type.Native && a.Collation == b.Collation },
	}.Screen(parents)
}
