package mysql

import (
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
)

// Screen has no lineage, as rows that refer to their own table are loaded without foreign key checks.
func (d *Dialect) Screen(stage endpoint.Stage, parents map[catalog.Name]*catalog.Table) endpoint.Screen {
	rows, _ := stageNames(stage)
	return dialect.Screening{
		Quoter: d.Quoter, Stage: stage, Rows: d.Qualify(rows), Table: func(t *catalog.Table) string { return d.Qualify(t.Name) },
		Windows: d.has(windowFunctions), Compares: dialect.Alike,
	}.Screen(parents)
}
