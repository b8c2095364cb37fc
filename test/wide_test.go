package test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
)

func TestWideTables(t *testing.T) {
	var script string
	var tables []string
	for i, c := range []struct {
		count      int
		typ, value string
	}{{250, "varchar(50)", "'é'"}, {250, "text", "'a'"}, {280, "numeric", "1.5"}, {900, "int", "7"}, {30, "varchar(4000)", "'b'"}} {
		table, columns := fmt.Sprint("t", i), make([]string, c.count)
		for n := range columns {
			columns[n] = fmt.Sprintf("c%d %s", n, c.typ)
		}
		tables = append(tables, table)
		script += fmt.Sprintf("CREATE TABLE %s (id int PRIMARY KEY, up int REFERENCES %[1]s, %s); CREATE INDEX %[1]s_up ON %[1]s (up); INSERT INTO %[1]s VALUES (1, 1%[3]s);",
			table, strings.Join(columns, ", "), strings.Repeat(", "+c.value, c.count))
	}
	onEachRoute(t, map[testdb.Engine]string{testdb.Postgres: script, testdb.SQLite: script}, func(t *testing.T, source, target *testdb.DB, report *decant.Report) {
		allCarried(t, report)
		sameRows(t, source, target, tables, nil)
	})
}
