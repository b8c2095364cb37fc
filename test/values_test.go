package test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

// A sample is some values of one type, and what they must be in each target.
type sample struct {
	typ string
	// values are SQL, with "¦" between them.
	values string
	// only restricts it to one source of a family.
	only testdb.Engine
	// The arrivals in other engines. A like engine must show the type and the values as the source does.
	postgres, mysql, sqlite arrival
	// mariadb is set where it differs from mysql.
	mariadb arrival
}

// An arrival is "type: value¦value", with values as the target prints them and
// bytes in hexadecimal. Without values, they read as they do in the source.
type arrival string

func (s sample) in(e testdb.Engine) arrival {
	return map[testdb.Engine]arrival{testdb.Postgres: s.postgres, testdb.MySQL: s.mysql, testdb.MariaDB: cmp.Or(s.mariadb, s.mysql), testdb.SQLite: s.sqlite}[e]
}

// typeOf returns the type of the column v of a table.
func typeOf(t *testing.T, db *testdb.DB, table string) string {
	t.Helper()
	query := "SELECT column_type FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = '%s' AND column_name = 'v'"
	switch db.Engine {
	case testdb.Postgres:
		query = "SELECT format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = '%s'::regclass AND attname = 'v'"
	case testdb.SQLite:
		query = "SELECT type FROM pragma_table_xinfo('%s') WHERE name = 'v'"
	}
	return strings.Join(db.Query(t, fmt.Sprintf(query, table)), "")
}

// printed returns the column v of a table, with all the digits of floats and with bytes in hexadecimal.
func printed(t *testing.T, db *testdb.DB, table string) []string {
	t.Helper()
	typ, sql := typeOf(t, db, table), "v"
	is := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(typ, part) })
	}
	switch {
	case db.Engine == testdb.SQLite:
		sql = "CASE typeof(v) WHEN 'blob' THEN hex(v) ELSE v END"
	case db.Engine == testdb.Postgres && typ == "bytea":
		sql = "upper(encode(v, 'hex'))"
	case db.Engine == testdb.Postgres && strings.HasPrefix(typ, "geo"):
		sql = "ST_AsEWKT(v)"
	case db.Engine == testdb.Postgres, is("enum", "set("):
	case is("blob", "binary"):
		sql = "hex(v)"
	case is("bit"):
		sql = "bin(v)"
	case is("float"):
		sql = "v + 0e0"
	case is("geom", "point", "polygon", "linestring"):
		sql = "concat(ST_SRID(v), ' ', hex(ST_AsBinary(v)))"
	}
	return db.Query(t, "SELECT "+sql+" FROM "+table+" ORDER BY id")
}

// checkSamples copies a table for each sample into each engine.
func checkSamples(t *testing.T, from testdb.Engine, prelude string, samples []sample) {
	samples = slices.DeleteFunc(slices.Clone(samples), func(s sample) bool { return s.only != "" && s.only != from })
	script := prelude
	for i, s := range samples {
		script += fmt.Sprintf("CREATE TABLE t%d (id int PRIMARY KEY, v %s);\n", i, s.typ)
		for id, v := range strings.Split(s.values+"¦NULL", "¦") {
			script += fmt.Sprintf("INSERT INTO t%d VALUES (%d, %s);\n", i, id, v)
		}
	}
	source := database(t, from, script)
	t.Run("as SQL", func(t *testing.T) {
		throughSQL(t, source, from, decant.Job{TargetFile: job.FileOptions{SingleFile: true}}, noCheck)
	})
	toEachEngine(t, source, func(t *testing.T, target *testdb.DB, _ *decant.Report) {
		for i, s := range samples {
			table := fmt.Sprint("t", i)
			wantType, wantValues := typeOf(t, source, table), printed(t, source, table)
			if arrives := s.in(target.Engine); target.Engine != from && arrives != "" {
				typ, values, spelled := strings.Cut(string(arrives), ": ")
				if wantType = strings.ReplaceAll(typ, "TABLE", table); spelled {
					wantValues = strings.Split(values+"¦NULL", "¦")
				}
			}
			if got := typeOf(t, target, table); withoutDisplayWidth(got) != withoutDisplayWidth(wantType) {
				t.Errorf("%s became %s, want %s", s.typ, got, wantType)
			}
			if got := printed(t, target, table); !slices.Equal(got, wantValues) {
				t.Errorf("%s:\n got %q\nwant %q", s.typ, strings.Join(got, "¦"), strings.Join(wantValues, "¦"))
			}
		}
	})
}

// withoutDisplayWidth drops what MariaDB adds to the names of types, and MySQL no longer does.
func withoutDisplayWidth(typ string) string {
	if name, rest, found := strings.Cut(typ, "("); found && typ != "tinyint(1)" && (strings.HasSuffix(name, "int") && name != "point" || name == "year") {
		_, rest, _ = strings.Cut(rest, ")")
		return name + rest
	}
	return typ
}
