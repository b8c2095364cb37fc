package testdb

import (
	"database/sql"
	"fmt"
	"strings"
	"testing"
)

// Exec runs a script of any number of statements, and fails the test at the first error.
// MySQL scripts may have DELIMITER lines, and PostgreSQL scripts COPY ... FROM stdin blocks.
// Each call has a session of its own: settings and open transactions end with it.
func (db *DB) Exec(t testing.TB, script string) {
	t.Helper()
	db.QueryCells(t, script)
}

// Try is like Exec, but returns the error.
func (db *DB) Try(script string) error {
	_, err := db.driver.run(db.URL, script)
	return err
}

// Query is like QueryCells, but joins each row's cells with "|" and spells NULL as "NULL".
func (db *DB) Query(t testing.TB, script string) []string {
	t.Helper()
	var lines []string
	for _, row := range db.QueryCells(t, script) {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = cell.String
			if !cell.Valid {
				cells[i] = "NULL"
			}
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return lines
}

// QueryCells runs a script as Exec does and returns the rows of all its statements,
// each cell in the engine's own text form.
func (db *DB) QueryCells(t testing.TB, script string) [][]sql.NullString {
	t.Helper()
	rows, err := db.driver.run(db.URL, script)
	if err != nil {
		t.Fatalf("%s: %v", db.Engine, err)
	}
	return rows
}

// inSQL adds the start of the failed SQL to its error.
func inSQL(err error, text string) error {
	return fmt.Errorf("%w\nin: %.300s", err, strings.TrimSpace(text))
}
