package mysql

import (
	"fmt"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
)

// Rename names the schema twice, or the table would move to the current one.
func (d *Dialect) Rename(table catalog.Name, to string) string {
	return "ALTER TABLE " + d.Qualify(table) + " RENAME TO " + d.Qualify(catalog.Name{Schema: table.Schema, Name: to})
}

// Locate asks for names alone, which are listed without opening any table.
func (d *Dialect) Locate(prefix string) string {
	return "SELECT TABLE_SCHEMA, TABLE_NAME FROM information_schema.TABLES WHERE TABLE_NAME LIKE " + String(strings.ReplaceAll(prefix, "_", "|_")+"%") + " ESCAPE '|'"
}

// Clear takes for granted that foreign keys are off, so that nothing cascades.
func (d *Dialect) Clear(tables []*catalog.Table, quick bool) (sql []string) {
	verb := "DELETE FROM "
	if quick {
		verb = "TRUNCATE TABLE "
	}
	for _, t := range tables {
		sql = append(sql, verb+d.Qualify(t.Name))
	}
	return sql
}

// stageNames returns a stage's table, and a second for the rows that count: no statement can open a temporary table twice.
func stageNames(s endpoint.Stage) (rows, winners catalog.Name) {
	return catalog.Name{Schema: s.For.Name.Schema, Name: s.Name}, catalog.Name{Schema: s.For.Name.Schema, Name: s.Name + "_kept"}
}

// Stage takes the types and collations from the table. It first drops what a rollback has left.
func (d *Dialect) Stage(s endpoint.Stage) endpoint.Staging {
	name, winners := stageNames(s)
	rows, order := d.Qualify(name), d.Quote(s.Order)+" bigint NOT NULL PRIMARY KEY"
	drop := "DROP TEMPORARY TABLE IF EXISTS " + rows + ", " + d.Qualify(winners)
	return endpoint.Staging{
		Name: name, Clear: []string{"DELETE FROM " + rows, "DELETE FROM " + d.Qualify(winners)}, Drop: []string{drop},
		Create: []string{
			drop,
			fmt.Sprintf("CREATE TEMPORARY TABLE %s (%s%s) SELECT 0 AS %s, %s FROM %s LIMIT 0", rows, order, d.stageIndex(s), d.Quote(s.Order), d.List(s.Columns), d.Qualify(s.For.Name)),
			fmt.Sprintf("CREATE TEMPORARY TABLE %s (%s)", d.Qualify(winners), order),
		},
	}
}

// stageIndex indexes the key where the table does not, or the join would compare every row with every other.
func (d *Dialect) stageIndex(s endpoint.Stage) string {
	if s.Key == nil || slices.ContainsFunc(s.For.Indexes, func(x *catalog.Index) bool { return x.Method == "" && slices.Contains(s.Key, x.Parts[0].Column) }) {
		return ""
	}
	const prefix = 64
	return ", KEY (" + dialect.Join(s.Key, func(name string) string {
		t := s.For.Column(name).Type
		long := (t.Kind == catalog.Text || t.Kind == catalog.Bytes) && (t.Length == 0 || t.Length > prefix)
		return d.Quote(name) + dialect.If(long, fmt.Sprintf("(%d)", prefix))
	}) + ")"
}

// Merge joins on the key alone. ON DUPLICATE KEY UPDATE would overwrite a row that any other unique key matches.
func (d *Dialect) Merge(stages []endpoint.Stage) []string {
	s := stages[0]
	name, kept := stageNames(s)
	rows, winners, table, order := d.Qualify(name), d.Qualify(kept), d.Qualify(s.For.Name), d.Quote(s.Order)
	var sql []string
	pick := func(query string) {
		sql = append(sql, "DELETE FROM "+winners, "INSERT INTO "+winners+" "+query)
	}
	if s.Key != nil {
		pick(fmt.Sprintf("SELECT %s FROM %s GROUP BY %s", d.Winner(s), rows, d.List(s.Key)))
		sql = append(sql, fmt.Sprintf("DELETE FROM %s WHERE %s NOT IN (SELECT %[2]s FROM %s)", rows, order, winners))
		if set := d.Overwrites(s, "t."); set != "" {
			sql = append(sql, fmt.Sprintf("UPDATE %s t JOIN %s s ON %s SET %s", table, rows, d.SameKey(s), set))
		}
		pick(fmt.Sprintf("SELECT DISTINCT s.%s FROM %s t JOIN %s s ON %s", order, table, rows, d.SameKey(s)))
	}
	return append(sql, fmt.Sprintf("INSERT INTO %s (%s) SELECT %[2]s FROM %s WHERE %s NOT IN (SELECT %[4]s FROM %s) ORDER BY %[4]s", table, d.List(s.Columns), rows, order, winners),
		"SELECT ROW_COUNT()")
}
