package plainsql_test

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"testing"

	_ "example.com/outside/plainsql"

	"github.com/decantdb/decant"
	_ "github.com/decantdb/decant/db/sqlite"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/endpoint/endpointtest"
	"github.com/decantdb/decant/job"
)

func TestConformance(t *testing.T) { endpointtest.Run(t, harness{}) }

type harness struct{}

func (harness) NewDatabase(t *testing.T) string { return newDatabase(t, "") }

func (harness) Setting() (change, show string) { return "PRAGMA cache_size = 77", "PRAGMA cache_size" }

func (harness) Choices() (allowed, refused endpoint.Setting) {
	return endpoint.Setting{Name: "cache_size", Value: "55"}, endpoint.Setting{Name: "journal_mode", Value: "OFF"}
}

func (harness) Trigger(name, event, table string) string {
	return fmt.Sprintf("CREATE TRIGGER %s AFTER %s ON %s BEGIN SELECT 1; END", name, event, table)
}

// newDatabase chooses the one journal mode in which a writer does not wait for readers.
func newDatabase(t *testing.T, script string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "test.db")
	db, err := sql.Open("sqlite3", path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec("PRAGMA journal_mode = WAL; " + script); err != nil {
		t.Fatal(err)
	}
	return "plainsql:" + path
}

func TestCopy(t *testing.T) {
	first := newDatabase(t, `CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT NOT NULL DEFAULT 'nobody' UNIQUE);
		CREATE TABLE orders (id INTEGER PRIMARY KEY, customer INT REFERENCES Customers, placed DATETIME, photo BLOB);
		CREATE VIEW names AS SELECT name FROM customers;
		INSERT INTO customers VALUES (1, 'Ada'); INSERT INTO orders VALUES (1, 1, '2026-01-02T03:04:05Z', x'00ff'), (2, NULL, NULL, x'')`)
	builtIn, last := filepath.Join(t.TempDir(), "between.db"), newDatabase(t, "")
	for _, j := range []decant.Job{
		{Source: first, Target: builtIn}, {Source: builtIn, Target: last},
		{Source: first, Target: last, IfExists: job.Replace}, {Source: first, Target: last, IfExists: job.Upsert},
	} {
		j.Verify, j.Strict = true, true
		if report, err := decant.Copy(t.Context(), j); err != nil || report.Total.Rows != 3 {
			t.Fatalf("%s to %s: %d rows, %v", j.Source, j.Target, report.Total.Rows, err)
		}
	}
	if _, err := decant.Verify(t.Context(), decant.Job{Source: first, Target: last}); err != nil {
		t.Error(err)
	}
	found, err := decant.Inspect(t.Context(), decant.Job{Source: last})
	if err != nil {
		t.Fatal(err)
	}
	if len(found.Objects) != 1 || len(found.Tables[0].Indexes) != 2 || len(found.Tables[1].ForeignKeys) != 1 {
		t.Errorf("the view, a key or the foreign key is lost: %+v", found)
	}
}
