package testdb

import (
	"database/sql"

	"github.com/ncruces/go-sqlite3"
	sqlitedriver "github.com/ncruces/go-sqlite3/driver"
)

type sqliteDriver struct{}

// setUpSQLite turns foreign keys off, as in the sqlite3 shell; this build has them on.
func setUpSQLite(conn *sqlite3.Conn) error {
	return conn.Exec("PRAGMA busy_timeout = 30000; PRAGMA foreign_keys = off; PRAGMA synchronous = off")
}

func (sqliteDriver) open(path string) (*sql.DB, error) {
	return sqlitedriver.Open(path, setUpSQLite)
}

// run bypasses database/sql, whose driver converts cells by their column's declared type.
func (sqliteDriver) run(path, script string) ([][]sql.NullString, error) {
	conn, err := sqlite3.Open(path)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	if err := setUpSQLite(conn); err != nil {
		return nil, err
	}

	var rows [][]sql.NullString
	for {
		stmt, tail, err := conn.Prepare(script)
		if err != nil {
			return nil, inSQL(err, script)
		}
		if stmt == nil {
			return rows, nil
		}
		for stmt.Step() {
			row := make([]sql.NullString, stmt.ColumnCount())
			for i := range row {
				if stmt.ColumnType(i) != sqlite3.NULL {
					row[i] = sql.NullString{String: stmt.ColumnText(i), Valid: true}
				}
			}
			rows = append(rows, row)
		}
		err = stmt.Err()
		_ = stmt.Close() // It repeats the error of Step.
		if err != nil {
			return nil, inSQL(err, script)
		}
		script = tail
	}
}
