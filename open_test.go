package decant_test

import (
	"database/sql"
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/decantdb/decant"
	_ "github.com/decantdb/decant/db/all"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/testdb"
)

// onEachConn gives a test a connection with an empty table t.
func onEachConn(t *testing.T, test func(*testing.T, *decant.Conn)) {
	for _, engine := range []testdb.Engine{testdb.SQLite, testdb.Postgres, testdb.MySQL, testdb.MariaDB} {
		t.Run(string(engine), func(t *testing.T) {
			t.Parallel()
			conn, err := decant.Open(t.Context(), testdb.New(t, engine).URL)
			if err != nil {
				t.Fatal(err)
			}
			defer conn.Close()
			wantChanged(t, conn, 0, "CREATE TABLE t (id integer PRIMARY KEY, name text, big decimal(20), day date)")
			test(t, conn)
		})
	}
}

func wantChanged(t *testing.T, conn *decant.Conn, want int64, script string, args ...any) {
	t.Helper()
	if changed, err := conn.Exec(t.Context(), script, args...); err != nil || changed != want {
		t.Fatalf("%s: changed %d rows with %v, want %d", script, changed, err, want)
	}
}

func TestConnNamesAWrongEncoding(t *testing.T) {
	onEachConn(t, func(t *testing.T, conn *decant.Conn) {
		if _, err := conn.Exec(t.Context(), "INSERT INTO t (id, name) VALUES (1, 'caf\xe9')"); err == nil || !strings.Contains(err.Error(), "is not UTF-8") {
			t.Errorf("got %v", err)
		}
	})
}

func TestConnScansWhatItBinds(t *testing.T) {
	onEachConn(t, func(t *testing.T, conn *decant.Conn) {
		type label string
		day := time.Date(2024, 2, 29, 0, 0, 0, 0, time.UTC)
		wantChanged(t, conn, 2, "INSERT INTO t VALUES (?, ?, 1, ?); INSERT INTO t VALUES (?, ?, ?, ?)",
			int8(1), new(label("a")), day, sql.NullInt32{Int32: 2, Valid: true}, (*string)(nil), uint64(math.MaxUint64), sql.NullTime{})
		rows, err := conn.Query(t.Context(), "SELECT id, name, day, day FROM t ORDER BY id")
		if err != nil {
			t.Fatal(err)
		}
		var id uint16
		var name *label
		var moment time.Time
		var optional sql.NullTime
		rows.Next()
		if err := rows.Scan(&id, &name, &moment, &optional); err != nil || id != 1 || *name != "a" || !moment.Equal(day) || !optional.Time.Equal(day) {
			t.Errorf("got %v, %v, %v, %v and %v", id, name, moment, optional, err)
		}
		if _, err := conn.Exec(t.Context(), "DELETE FROM t"); err == nil {
			t.Error("a statement ran amid the rows")
		}
		rows.Next()
		if err := rows.Scan(&id, &name, &moment, &optional); err == nil || name != nil {
			t.Errorf("NULL gave %v and %v", name, err)
		}
		if rows.Next() || rows.Err() != nil {
			t.Errorf("the rows did not end well: %v", rows.Err())
		}
		wantChanged(t, conn, 2, "DELETE FROM t")
	})
}

func TestConnRollsBackOnlyWhatACallBegan(t *testing.T) {
	onEachConn(t, func(t *testing.T, conn *decant.Conn) {
		const twice = "INSERT INTO t (id) VALUES (1);\nINSERT INTO t (id) VALUES (1)"
		_, err := conn.Exec(t.Context(), "BEGIN; "+twice)
		if failed, ok := errors.AsType[*decant.StatementError](err); !ok || failed.Number != 3 || failed.Line != 2 || !failed.RolledBack || !errors.As(err, new(*endpoint.RowError)) {
			t.Fatalf("got %v", err)
		}
		wantChanged(t, conn, 1, "BEGIN; INSERT INTO t (id) VALUES (2); SAVEPOINT s")
		if _, err := conn.Exec(t.Context(), twice); err == nil || !conn.InTransaction() {
			t.Fatalf("got %v, and the transaction is open: %v", err, conn.InTransaction())
		}
		wantChanged(t, conn, 1, "ROLLBACK TO SAVEPOINT s; DELETE FROM t")
		if err := conn.Close(); !errors.Is(err, decant.ErrUncommitted) || conn.Close() != nil {
			t.Errorf("Close returned %v", err)
		}
	})
}

func TestQueryRunsAWholeScript(t *testing.T) {
	onEachConn(t, func(t *testing.T, conn *decant.Conn) {
		rows, err := conn.Query(t.Context(), "INSERT INTO t (id) VALUES (1); SELECT id FROM t; SELECT name, id FROM t; INSERT INTO t (id) VALUES (2)")
		if err != nil || len(rows.Columns()) != 1 || !rows.NextResultSet() || len(rows.Columns()) != 2 || rows.Close() != nil {
			t.Fatalf("got %v", err)
		}
		for _, args := range [][]any{{1, 2}, {struct{}{}}} {
			if _, err := conn.Exec(t.Context(), "DELETE FROM t; SELECT ?", args...); !errors.As(err, new(*decant.UsageError)) {
				t.Errorf("%v returned %v", args, err)
			}
		}
		wantChanged(t, conn, 2, "DELETE FROM t")
	})
}
