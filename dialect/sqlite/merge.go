package sqlite

import (
	"fmt"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
)

// Clear takes for granted that foreign keys are off, so that nothing cascades.
func (d *Dialect) Clear(tables []*catalog.Table, _ bool) (sql []string) {
	for _, t := range tables {
		sql = append(sql, "DELETE FROM "+d.Qualify(t.Name))
	}
	return sql
}

func stageName(s endpoint.Stage) catalog.Name { return catalog.Name{Schema: "temp", Name: s.Name} }

// Stage takes the columns' affinities from the table.
func (d *Dialect) Stage(s endpoint.Stage) endpoint.Staging {
	name := d.Qualify(stageName(s))
	return endpoint.Staging{
		Name: stageName(s), Clear: []string{"DELETE FROM " + name}, Drop: []string{"DROP TABLE " + name},
		Create: []string{fmt.Sprintf("CREATE TABLE %s AS SELECT %s, 0 AS %s FROM %s LIMIT 0", name, d.List(s.Columns), d.Quote(s.Order), d.Qualify(s.For.Name))},
	}
}

// Merge says OR ABORT to overrule a table that would skip or replace rows on a conflict.
func (d *Dialect) Merge(stages []endpoint.Stage) (sql []string) {
	s := stages[0]
	rows, table, order := d.Qualify(stageName(s)), d.Qualify(s.For.Name), d.Quote(s.Order)
	if s.Key != nil {
		key := dialect.Join(s.Key, func(name string) string {
			return dialect.Words(d.Quote(name), dialect.Clause("COLLATE", s.For.Column(name).Collation.Native))
		})
		sql = append(sql, fmt.Sprintf("DELETE FROM %s WHERE %s NOT IN (SELECT %s FROM %[1]s GROUP BY %[4]s)", rows, order, d.Winner(s), key))
		if set := d.Overwrites(s, ""); set != "" {
			sql = append(sql, fmt.Sprintf("UPDATE OR ABORT %s AS t SET %s FROM %s s WHERE %s", table, set, rows, d.SameKey(s)))
		}
		// As a join it gets an automatic index where the key has none; NOT EXISTS would not.
		sql = append(sql, fmt.Sprintf("DELETE FROM %s WHERE %s IN (SELECT s.%[2]s FROM %s t JOIN %[1]s s ON %[4]s)", rows, order, table, d.SameKey(s)))
	}
	return append(sql, fmt.Sprintf("INSERT OR ABORT INTO %s (%s) SELECT %[2]s FROM %s ORDER BY %s", table, d.List(s.Columns), rows, order), "SELECT changes()")
}
