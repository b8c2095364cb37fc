package duckdb

import (
	"fmt"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
)

// Clear takes for granted that none of the tables refers to another.
func (d *Dialect) Clear(tables []*catalog.Table, _ bool) (sql []string) {
	for _, t := range tables {
		sql = append(sql, "DELETE FROM "+d.Qualify(t.Name))
	}
	return sql
}

// Stage takes the types and collations from the table. A temporary table is found before any other of its name.
func (d *Dialect) Stage(s endpoint.Stage) endpoint.Staging {
	name := d.Quote(s.Name)
	create := fmt.Sprintf("CREATE OR REPLACE TEMPORARY TABLE %s AS SELECT %s, CAST(0 AS BIGINT) AS %s FROM %s LIMIT 0", name, d.List(s.Columns), d.Quote(s.Order), d.Qualify(s.For.Name))
	return endpoint.Staging{Name: catalog.Name{Name: s.Name}, Create: []string{create}, Clear: []string{"DELETE FROM " + name}, Drop: []string{"DROP TABLE " + name}}
}

// Merge needs no unique index on the key, as ON CONFLICT would.
func (d *Dialect) Merge(stages []endpoint.Stage) (sql []string) {
	s := stages[0]
	rows, table, order, absent := d.Quote(s.Name), d.Qualify(s.For.Name), d.Quote(s.Order), ""
	if s.Key != nil {
		sql = append(sql, fmt.Sprintf("DELETE FROM %s WHERE %s NOT IN (SELECT %s FROM %[1]s GROUP BY %[4]s)", rows, order, d.Winner(s), d.List(s.Key)))
		sql, absent = append(sql, d.overwrite(s)...), fmt.Sprintf("WHERE NOT EXISTS (SELECT 1 FROM %s t WHERE %s)", d.lookedUp(s.For), d.SameKey(s))
	}
	return append(sql, dialect.Words(fmt.Sprintf("INSERT INTO %s (%s) SELECT %[2]s FROM %s s", table, d.List(s.Columns), rows), absent, "ORDER BY", order))
}

// lookedUp names a table in a subquery that refers to the row s outside it. DuckDB would take s.id for a member of its column s.
func (d *Dialect) lookedUp(t *catalog.Table) string {
	for _, c := range t.Columns {
		if shape := ShapeOf(c.Type.Native); strings.EqualFold(c.Name, "s") && (shape.Nesting != Leaf || shape.IsVariant() || c.Type.Kind == catalog.JSON) {
			return "(SELECT * EXCLUDE (s) FROM " + d.Qualify(t.Name) + ")"
		}
	}
	return d.Qualify(t.Name)
}

// overwrite sets indexed and nested columns only in the rows where one differs. DuckDB
// deletes such a row and inserts it again, which it refuses for one that has children.
func (d *Dialect) overwrite(s endpoint.Stage) (sql []string) {
	update := func(s endpoint.Stage, condition string) {
		if set := d.Overwrites(s, ""); set != "" {
			sql = append(sql, dialect.Words("UPDATE", d.Qualify(s.For.Name), "t SET", set, "FROM", d.Quote(s.Name), "s WHERE", d.SameKey(s), condition))
		}
	}
	sql = d.unsettle(s)
	var differs []string
	plain := s
	plain.Columns = slices.DeleteFunc(slices.Clone(s.Columns), func(name string) bool {
		moves := indexed(s.For, name) || ShapeOf(s.For.Column(name).Type.Native).Nesting != Leaf
		if moves {
			differs = append(differs, fmt.Sprintf("encode(CAST(t.%s AS VARCHAR)) IS DISTINCT FROM encode(CAST(s.%[1]s AS VARCHAR))", d.Quote(name)))
		}
		return moves
	})
	if differs != nil {
		update(s, "AND ("+strings.Join(differs, " OR ")+")")
	}
	update(plain, "")
	return sql
}
