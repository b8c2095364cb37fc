package sqlite_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"github.com/decantdb/decant/db/sqlite"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/endpoint/endpointtest"
	"github.com/decantdb/decant/internal/testdb"
)

type harness struct{}

// NewDatabase chooses the one journal mode in which a writer does not wait for readers.
func (harness) NewDatabase(t *testing.T) string {
	db := testdb.New(t, testdb.SQLite)
	db.Exec(t, "PRAGMA journal_mode = WAL")
	return db.URL
}

func (harness) Setting() (change, show string) { return "PRAGMA cache_size = 77", "PRAGMA cache_size" }

func (harness) Choices() (allowed, refused endpoint.Setting) {
	return endpoint.Setting{Name: "cache_size", Value: "'55'"}, endpoint.Setting{Name: "journal_mode", Value: "OFF"}
}

func (harness) Trigger(name, event, table string) string {
	return fmt.Sprintf("CREATE TRIGGER %s AFTER %s ON %s BEGIN SELECT 1; END", name, event, table)
}

func (harness) Begin(t *testing.T, address string) (within func(context.Context) (endpoint.Target, error), run func(string) string) {
	db, err := sqlite3.Open(address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	run = func(sql string) (cell string) {
		t.Helper()
		statement, _, err := db.Prepare(sql)
		if err == nil {
			if statement.Step() {
				cell = statement.ColumnText(0)
			}
			err = errors.Join(statement.Err(), statement.Close())
		}
		if err != nil {
			t.Fatalf("%s: %v", sql, err)
		}
		return cell
	}
	run("PRAGMA foreign_keys = ON")
	run("BEGIN")
	return func(ctx context.Context) (endpoint.Target, error) { return sqlite.Within(ctx, db) }, run
}

func TestConformance(t *testing.T) {
	t.Parallel()
	endpointtest.Run(t, harness{})
}
