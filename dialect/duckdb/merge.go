package duckdb

import (
	"fmt"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/job"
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
		sql, absent = append(sql, d.overwrite(s)...), fmt.Sprintf("WHERE NOT EXISTS (SELECT 1 FROM %s t WHERE %s)", table, d.SameKey(s))
	}
	return append(sql, dialect.Words(fmt.Sprintf("INSERT INTO %s (%s) SELECT %[2]s FROM %s s", table, d.List(s.Columns), rows), absent, "ORDER BY", order))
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

// unsettle gives another value first to the cells whose new one DuckDB would take for their old one, and so not
// store: it holds 30 days equal to a month, and -0 to 0.
func (d *Dialect) unsettle(s endpoint.Stage) []string {
	var sets, conditions []string
	for _, name := range s.Columns {
		var alike, other string
		switch t := s.For.Column(name).Type; {
		case s.Mode != job.Upsert || slices.Contains(s.Key, name) || slices.Contains(s.Kept, name) || indexed(s.For, name):
			continue
		case t.Native == "INTERVAL":
			alike, other = "t.%[1]s = s.%[1]s AND CAST(t.%[1]s AS VARCHAR) <> CAST(s.%[1]s AS VARCHAR)", "s.%s + INTERVAL 1 MICROSECOND"
		case t.Kind == catalog.Float:
			alike, other = "t.%[1]s = 0 AND s.%[1]s = 0 AND signbit(t.%[1]s) <> signbit(s.%[1]s)", "s.%s + 1e-45"
		default:
			continue
		}
		quoted := d.Quote(name)
		alike = fmt.Sprintf(alike, quoted)
		sets = append(sets, fmt.Sprintf("%s = CASE WHEN %s THEN %s ELSE t.%[1]s END", quoted, alike, fmt.Sprintf(other, quoted)))
		conditions = append(conditions, alike)
	}
	if sets == nil {
		return nil
	}
	return []string{fmt.Sprintf("UPDATE %s t SET %s FROM %s s WHERE %s AND (%s)",
		d.Qualify(s.For.Name), strings.Join(sets, ", "), d.Quote(s.Name), d.SameKey(s), strings.Join(conditions, " OR "))}
}
