package duckdb

import (
	"fmt"
	"math/big"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/expr"
)

// NextOf is the number that a row of duckdb_sequences() hands out next. Only its statement tells.
const NextOf = `CAST(regexp_extract(sql, 'START (-?\d+) (NO )?CYCLE;$', 1) AS HUGEINT)`

// counters returns the sequences behind the identities of some tables.
func counters(tables ...*catalog.Table) (sequences []*catalog.Sequence) {
	for _, t := range tables {
		for _, c := range t.Columns {
			if c.Identity != nil {
				sequences = append(sequences, &c.Identity.Counter)
			}
		}
	}
	return sequences
}

// sequence starts where the source's goes on. One that is used up has had its last number.
func (d *Dialect) sequence(q *catalog.Sequence) []string {
	start, spent := q.Start, false
	if q.Next != nil {
		switch start = q.Next.Int64(); {
		case q.Next.Cmp(big.NewInt(q.Max)) > 0:
			start, spent = q.Max, true
		case q.Next.Cmp(big.NewInt(q.Min)) < 0:
			start, spent = q.Min, q.Step < 0
		}
	}
	name := d.Qualify(q.Name)
	sql := []string{fmt.Sprintf("CREATE SEQUENCE %s INCREMENT BY %d MINVALUE %d MAXVALUE %d START %d%s", name, q.Step, q.Min, q.Max, start, dialect.If(q.Cycle, " CYCLE"))}
	if spent {
		sql = append(sql, fmt.Sprintf("SELECT setval(%s, %d)", String(name), start))
	}
	return comment(sql, "SEQUENCE "+name, q.Comment)
}

// catchUp moves the counters whose place is not known past their columns' values.
func (d *Dialect) catchUp(s *dialect.Script, design *catalog.Catalog) {
	for _, t := range design.Tables {
		for _, c := range t.Columns {
			if q := expr.CounterOf(design, c); q != nil && q.Next == nil {
				d.advance(s, t, c, q).Undo = []string{dialect.Repeat}
			}
		}
	}
}

// Refill moves counters past the new rows. Foreign keys were enforced.
func (d *Dialect) Refill(tables *catalog.Catalog) []endpoint.Statement {
	var s dialect.Script
	for _, t := range tables.Tables {
		for _, c := range t.Columns {
			if c.Identity != nil {
				d.advance(&s, t, c, &c.Identity.Counter)
			}
		}
	}
	for _, q := range tables.Sequences {
		s.Add(endpoint.PhaseAfter, dialect.StepCounters, q.Table, q.Ref().String(), d.moveOn(q, "SELECT "+q.Last().String()))
	}
	return s.Statements
}

// advance moves a sequence to q.Next or past the column's values, whichever is further.
func (d *Dialect) advance(s *dialect.Script, t *catalog.Table, c *catalog.Column, q *catalog.Sequence) *endpoint.Statement {
	used := fmt.Sprintf("SELECT %s FROM %s", d.Quote(c.Name), d.Qualify(t.Name))
	if q.Next != nil {
		used += " UNION ALL SELECT " + q.Last().String()
	}
	return s.Add(endpoint.PhaseAfter, dialect.StepCounters, t.Name, dialect.Describe("counter", c.Name, t.Name), d.moveOn(q, used))
}

// moveOn moves a sequence past the numbers that a query finds, never back. Those outside its range do not count.
func (d *Dialect) moveOn(q *catalog.Sequence, used string) string {
	last, beyond := "max", ">="
	if q.Step < 0 {
		last, beyond = "min", "<="
	}
	return fmt.Sprintf("SELECT setval(%s, n) FROM (SELECT CAST(%s(n) AS BIGINT) AS n FROM (%s) used(n) WHERE n BETWEEN %d AND %d)\n"+
		"  WHERE n %s (SELECT %s FROM duckdb_sequences() WHERE database_name = current_database() AND schema_name = %s AND sequence_name = %s)",
		String(d.Qualify(q.Name)), last, used, q.Min, q.Max, beyond, NextOf, String(q.Name.Schema), String(q.Name.Name))
}
