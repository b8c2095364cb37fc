package postgres

import (
	"fmt"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
)

var _ interface {
	endpoint.Relaxer
	endpoint.Stager
} = (*Dialect)(nil)

// Relax lets a column take NULLs.
func (d *Dialect) Relax(table catalog.Name, c *catalog.Column) string {
	return fmt.Sprintf("ALTER TABLE %s ALTER COLUMN %s DROP NOT NULL", d.Qualify(table), d.Quote(c.Name))
}

// Refill moves counters past the new rows.
func (d *Dialect) Refill(tables *catalog.Catalog) []endpoint.Statement {
	var s dialect.Script
	for _, t := range tables.Tables {
		for _, c := range t.Columns {
			if c.Identity != nil {
				d.advance(&s, t, c, &c.Identity.Counter)
			}
		}
		d.analyze(&s, endpoint.PhaseAfter, t)
	}
	return s.Statements
}

// advance moves a sequence to q.Next or past the column's values, whichever is further, and never back.
// Values outside its range do not count, as it will never hand them out.
func (d *Dialect) advance(s *dialect.Script, t *catalog.Table, c *catalog.Column, q *catalog.Sequence) {
	furthest, nearest, last, beyond, end := "GREATEST", "LEAST", "max", ">=", q.Max
	if q.Step < 0 {
		furthest, nearest, last, beyond, end = "LEAST", "GREATEST", "min", "<=", q.Min
	}
	used := "NULL"
	if q.Next != nil {
		used = fmt.Sprintf("%s(%s, %d)", nearest, q.Last(), end)
	}
	column, sequence := d.Quote(c.Name), d.Qualify(q.Name)
	s.Add(endpoint.PhaseAfter, dialect.StepCounters, t.Name, dialect.Describe("counter", c.Name, t.Name), fmt.Sprintf(
		"SELECT setval(%s, n) FROM (SELECT %s(%s, %s(%s))::bigint AS n FROM %s WHERE %d %s %s) m, %s s WHERE n %s s.last_value",
		String(sequence), furthest, used, last, column, d.Qualify(t.Name), end, beyond, column, sequence, beyond))
}

// Stage moves all stages with one statement, at whose end the server checks their foreign keys.
func (d *Dialect) Stage(stages []endpoint.Stage) (create []endpoint.Statement, publish endpoint.Statement) {
	var s dialect.Script
	var inserts, names, tables []string
	for i, stage := range stages {
		name, table, columns := d.Qualify(stage.Name), d.Qualify(stage.For), d.List(stage.Columns)
		s.Create(dialect.StepTables, "staging table "+stage.Name.String(), "DROP TABLE IF EXISTS "+name,
			fmt.Sprintf("CREATE UNLOGGED TABLE %s AS SELECT %s FROM %s WITH NO DATA", name, columns, table))
		inserts = append(inserts, dialect.Words(fmt.Sprintf("t%d AS (INSERT INTO %s (%s)", i, table, columns),
			dialect.If(d.since(10), "OVERRIDING SYSTEM VALUE"), "SELECT * FROM "+name+")"))
		names, tables = append(names, name), append(tables, stage.For.String())
	}
	return s.Statements, endpoint.Statement{
		Phase: endpoint.PhaseTable, Step: "Move staged rows", Object: "rows of " + strings.Join(tables, ", "), Essential: true,
		SQL: []string{"WITH " + strings.Join(inserts, ",\n  ") + "\nSELECT 1", "DROP TABLE " + strings.Join(names, ", ")},
	}
}
