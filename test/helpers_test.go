// Package test runs whole copies between real servers, and checks them through the servers' own drivers.
package test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/decantdb/decant"
	_ "github.com/decantdb/decant/db/mongodb"
	_ "github.com/decantdb/decant/db/mysql"
	_ "github.com/decantdb/decant/db/postgres"
	_ "github.com/decantdb/decant/db/sqlite"
	_ "github.com/decantdb/decant/file/all"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

var (
	mysqlFamily = []testdb.Engine{testdb.MySQL, testdb.MariaDB}
	servers     = []testdb.Engine{testdb.Postgres, testdb.MySQL, testdb.MariaDB}
	postgres    = []testdb.Engine{testdb.Postgres}
	sqlite      = []testdb.Engine{testdb.SQLite}
)

// routes runs test for each pair of engines, in parallel.
func routes(t *testing.T, sources, targets []testdb.Engine, test func(t *testing.T, from, to testdb.Engine)) {
	t.Helper()
	for _, from := range sources {
		for _, to := range targets {
			t.Run(fmt.Sprintf("%s to %s", from, to), func(t *testing.T) {
				t.Parallel()
				test(t, from, to)
			})
		}
	}
}

// onEach runs test for each engine, in parallel.
func onEach(t *testing.T, engines []testdb.Engine, test func(t *testing.T, e testdb.Engine)) {
	t.Helper()
	t.Parallel()
	for _, e := range engines {
		t.Run(string(e), func(t *testing.T) {
			t.Parallel()
			test(t, e)
		})
	}
}

// toEachEngine copies one source into every engine, and verifies each copy.
func toEachEngine(t *testing.T, source *testdb.DB, check func(t *testing.T, target *testdb.DB, report *decant.Report)) {
	for _, to := range testdb.Engines {
		t.Run("to "+string(to), func(t *testing.T) {
			target := testdb.New(t, to)
			report := mustCopy(t, source, target, decant.Job{})
			mustVerify(t, source, target, decant.Job{})
			check(t, target, report)
		})
	}
}

// onEachRoute makes a source in each engine, from the script of its family, and copies it to each engine.
func onEachRoute(t *testing.T, scripts map[testdb.Engine]string, check func(t *testing.T, source, target *testdb.DB, report *decant.Report)) {
	onEach(t, testdb.Engines, func(t *testing.T, from testdb.Engine) {
		script := scripts[from]
		if script == "" && from == testdb.MariaDB {
			script = scripts[testdb.MySQL]
		}
		if script == "" {
			return
		}
		source := database(t, from, script)
		for _, to := range testdb.Engines {
			t.Run("to "+string(to), func(t *testing.T) {
				target := testdb.New(t, to)
				check(t, source, target, mustCopy(t, source, target, decant.Job{}))
			})
		}
	})
}

func database(t *testing.T, e testdb.Engine, script string) *testdb.DB {
	t.Helper()
	db := testdb.New(t, e)
	db.Exec(t, script)
	return db
}

func tryCopy(t *testing.T, from, to *testdb.DB, j decant.Job) (*decant.Report, error) {
	j.Source, j.Target = from.URL, to.URL
	return decant.Copy(t.Context(), j)
}

func mustCopy(t *testing.T, from, to *testdb.DB, j decant.Job) *decant.Report {
	t.Helper()
	report, err := tryCopy(t, from, to, j)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// copied loads a script into one engine, and returns the copy of it in another.
func copied(t *testing.T, from, to testdb.Engine, script string, j decant.Job) (*testdb.DB, *decant.Report) {
	t.Helper()
	source, target := database(t, from, script), testdb.New(t, to)
	return target, mustCopy(t, source, target, j)
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func expect(t *testing.T, db *testdb.DB, query string, want ...string) {
	t.Helper()
	equal(t, query, db.Query(t, query), want)
}

func accepts(t *testing.T, db *testdb.DB, statement string) {
	t.Helper()
	if err := db.Try(enforcing(db) + statement); err != nil {
		t.Errorf("%s: %v", statement, err)
	}
}

// refuses wants a statement to fail for its values, not for its syntax or its names.
func refuses(t *testing.T, db *testdb.DB, statement string) {
	t.Helper()
	err := db.Try(enforcing(db) + statement)
	if err == nil {
		t.Errorf("%s was accepted", statement)
		return
	}
	for _, sign := range []string{"syntax", "does not exist", "doesn't exist", "no such", "Unknown", "has no column"} {
		if strings.Contains(err.Error(), sign) {
			t.Errorf("%s: %v", statement, err)
		}
	}
}

func enforcing(db *testdb.DB) string {
	if db.Engine == testdb.SQLite {
		return "PRAGMA foreign_keys = ON; "
	}
	return ""
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error; want one with %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the error lacks %q: %v", part, err)
		}
	}
}

// subjects lists notes as "kind name", without the schema.
func subjects(notes []plan.Note) (list []string) {
	for _, n := range notes {
		subject := n.Subject()
		for _, schema := range []string{"public.", "decant_"} {
			if strings.HasPrefix(subject, schema) {
				_, subject, _ = strings.Cut(subject, ".")
			}
		}
		list = append(list, string(n.Kind)+" "+subject)
	}
	return list
}

func tablesOf(t *testing.T, db *testdb.DB) []string {
	t.Helper()
	return db.Query(t, map[testdb.Engine]string{
		testdb.Postgres: "SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1",
		testdb.MySQL:    "SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE() AND table_type = 'BASE TABLE' ORDER BY CAST(table_name AS BINARY)",
		testdb.MariaDB:  "SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE() AND table_type = 'BASE TABLE' ORDER BY CAST(table_name AS BINARY)",
		testdb.SQLite:   "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY 1",
	}[db.Engine])
}

func quote(db *testdb.DB, name string) string {
	mark := `"`
	if db.Engine == testdb.MySQL || db.Engine == testdb.MariaDB {
		mark = "`"
	}
	return mark + strings.ReplaceAll(name, mark, mark+mark) + mark
}

func contentOf(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// flags takes the flags of single tables, each followed by its text.
func flags(words ...string) (list []job.TableFlag) {
	for i := 0; i < len(words); i += 2 {
		list = append(list, job.TableFlag{Flag: words[i], Text: words[i+1]})
	}
	return list
}
