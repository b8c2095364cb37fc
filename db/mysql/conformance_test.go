package mysql_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"testing"

	"github.com/decantdb/decant/db/mysql"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/endpoint/endpointtest"
	"github.com/decantdb/decant/internal/testdb"
)

type harness testdb.Engine

func (h harness) NewDatabase(t *testing.T) string { return testdb.New(t, testdb.Engine(h)).URL }

func (harness) Setting() (change, show string) {
	return "SET div_precision_increment = 9", "SELECT @@div_precision_increment"
}

func (harness) Choices() (allowed, refused endpoint.Setting) {
	return endpoint.Setting{Name: "div_precision_increment", Value: "'7'"}, endpoint.Setting{Name: "SQL_MODE", Value: "ANSI"}
}

func (harness) Trigger(name, event, table string) string {
	return fmt.Sprintf("CREATE TRIGGER %s AFTER %s ON %s FOR EACH ROW BEGIN DO 1; DO 2; END", name, event, table)
}

func (harness) Begin(t *testing.T, address string) (within func(context.Context) (endpoint.Target, error), run func(string) string) {
	a, err := endpoint.ParseAddress(address)
	if err != nil {
		t.Fatal(err)
	}
	db, err := sql.Open("mysql", fmt.Sprintf("%s:%s@tcp(%s)/%s?parseTime=true&charset=latin1", a.User, string(a.Password), a.Host, a.Path))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	tx, err := db.BeginTx(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return func(ctx context.Context) (endpoint.Target, error) { return mysql.Within(ctx, tx) }, func(statement string) (cell string) {
		t.Helper()
		if err := tx.QueryRowContext(t.Context(), statement).Scan(&cell); err != nil && !errors.Is(err, sql.ErrNoRows) {
			t.Fatalf("%s: %v", statement, err)
		}
		return cell
	}
}

// The test server of MySQL is written to with INSERT, and that of MariaDB with LOAD DATA.
func TestConformance(t *testing.T) {
	t.Parallel()
	for _, engine := range []testdb.Engine{testdb.MySQL, testdb.MariaDB} {
		t.Run(string(engine), func(t *testing.T) {
			t.Parallel()
			endpointtest.Run(t, harness(engine))
		})
	}
}
