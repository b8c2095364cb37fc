package mysql

import (
	"fmt"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
)

// Refill searches for orphans, and moves counters on to the source's.
func (d *Dialect) Refill(tables *catalog.Catalog) []endpoint.Statement {
	var s dialect.Script
	for _, t := range tables.Tables {
		s.CheckOrphans(d.Quoter, t)
		for _, c := range t.Columns {
			sql := d.advance(t, c)
			if sql == nil {
				continue
			}
			statement := s.Add(endpoint.PhaseAfter, dialect.StepCounters, t.Name, dialect.Describe("counter", c.Name, t.Name), sql...)
			if q := c.Identity.Counter; q.Name.Name == "" {
				// The rows have mostly moved it already, and then no right to ALTER is needed.
				statement.Needless = fmt.Sprintf("SELECT 1 FROM %s WHERE %s >= %s LIMIT 1", d.Qualify(t.Name), d.Quote(c.Name), q.Last())
			}
		}
		d.analyze(&s, endpoint.PhaseAfter, t)
	}
	for _, q := range tables.Sequences {
		s.Add(endpoint.PhaseAfter, dialect.StepCounters, q.Table, q.Ref().String(), fmt.Sprintf("DO SETVAL(%s, %s)", d.Qualify(q.Name), q.Last()))
	}
	return s.Statements
}

// advance moves what numbers a column on to its counter's Next. An AUTO_INCREMENT passes
// the loaded values by itself; a sequence has to be told, and SETVAL takes only a constant.
func (d *Dialect) advance(t *catalog.Table, c *catalog.Column) []string {
	if c.Identity == nil {
		return nil
	}
	q := c.Identity.Counter
	if q.Name.Name == "" {
		if q.Next == nil {
			return nil
		}
		return []string{fmt.Sprintf("ALTER TABLE %s AUTO_INCREMENT = %s", d.Qualify(t.Name), q.Next)}
	}
	last, set := "MAX", "DO SETVAL("+d.Qualify(q.Name)+", "
	if q.Step < 0 {
		last = "MIN"
	}
	sql := []string{
		fmt.Sprintf("SET @last = (SELECT %s(%s) DIV 1 FROM %s WHERE %[2]s BETWEEN %[4]d AND %d)", last, d.Quote(c.Name), d.Qualify(t.Name), q.Min, q.Max),
		fmt.Sprintf("EXECUTE IMMEDIATE COALESCE(CONCAT(%s, @last, ')'), 'DO 0')", String(set)),
	}
	if q.Next != nil {
		sql = append(sql, fmt.Sprintf("%s%s)", set, q.Last()))
	}
	return sql
}
