//go:build cgo

// Package duck gives a test a DuckDB file, through DuckDB's own driver. It is apart
// from package testdb because linking DuckDB slows every test binary that does.
package duck

import (
	"database/sql"
	"path/filepath"
	"strings"
	"testing"

	_ "github.com/duckdb/duckdb-go/v2" // the driver
)

// A DB is a file that lives as long as one test. It is open only during a call, so decant may have it in between.
type DB struct {
	// URL is its path.
	URL string
}

// New returns a file in which a script has run. Without one, the file does not exist yet.
func New(t testing.TB, script string) *DB {
	t.Helper()
	db := &DB{URL: filepath.Join(t.TempDir(), "test.duckdb")}
	if script != "" {
		db.Exec(t, script)
	}
	return db
}

func (db *DB) open() (*sql.DB, error) {
	return sql.Open("duckdb", db.URL+"?autoinstall_known_extensions=false&autoload_known_extensions=false")
}

const inUTC = "SET TimeZone = 'UTC'; "

// Try runs a script of any number of statements.
func (db *DB) Try(script string) error {
	conn, err := db.open()
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = conn.Exec(inUTC + script)
	return err
}

// Exec is like Try, but fails the test at an error.
func (db *DB) Exec(t testing.TB, script string) {
	t.Helper()
	if err := db.Try(script); err != nil {
		t.Fatalf("duckdb: %v", err)
	}
}

// Query returns the rows of one query as DuckDB prints them, with "|" between the cells and NULL as "NULL".
func (db *DB) Query(t testing.TB, query string) []string {
	t.Helper()
	lines, err := db.query(query)
	if err != nil {
		t.Fatalf("duckdb: %v", err)
	}
	return lines
}

func (db *DB) query(query string) (lines []string, _ error) {
	conn, err := db.open()
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	rows, err := conn.Query(inUTC + "SELECT coalesce(CAST(COLUMNS(*) AS VARCHAR), 'NULL') FROM (" + query + ")")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	names, err := rows.Columns()
	cells, into := make([]string, len(names)), make([]any, len(names))
	for i := range cells {
		into[i] = &cells[i]
	}
	for err == nil && rows.Next() {
		err = rows.Scan(into...)
		lines = append(lines, strings.Join(cells, "|"))
	}
	if err != nil {
		return nil, err
	}
	return lines, rows.Err()
}
