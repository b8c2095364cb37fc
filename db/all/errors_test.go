package all_test

import (
	"crypto/rand"
	"errors"
	"strings"
	"testing"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/testdb"
)

func rowError(t *testing.T, err error) endpoint.RowError {
	t.Helper()
	refused, ok := errors.AsType[*endpoint.RowError](err)
	if !ok {
		t.Fatalf("got %v, not a RowError", err)
	}
	return *refused
}

func TestRowAndColumnOfARefusal(t *testing.T) {
	onEach(t, servers, "CREATE TABLE t (w varchar(3))", func(t *testing.T, db *testdb.DB) {
		to := target(t, db.URL)
		if got := rowError(t, write(t, to, describe(t, to, "t"), "a\nb", "b", "COPY t, line 9 at row 9", "d")); got.Row != 3 || got.Column != "w" {
			t.Errorf("got %#v", got)
		}
	})
}

func TestOrphans(t *testing.T) {
	const script = "CREATE TABLE p (w varchar(3) PRIMARY KEY); CREATE TABLE c (w varchar(3), CONSTRAINT up FOREIGN KEY (w) REFERENCES p (w));" +
		"INSERT INTO p VALUES ('a'); INSERT INTO c VALUES ('a')"
	onEach(t, servers, script, func(t *testing.T, db *testdb.DB) {
		to := target(t, db.URL)
		child := describe(t, to, "c")
		checked := func(work func(endpoint.Session) error) endpoint.RowError {
			return rowError(t, to.Transact(t.Context(), func(s endpoint.Session) error {
				if db.Engine != testdb.Postgres {
					must(t, s.Exec(t.Context(), "SET foreign_key_checks = 1"))
				}
				return work(s)
			}))
		}
		if got := checked(func(s endpoint.Session) error { return write(t, s, child, "a", "b") }); !got.Orphan || got.Constraint != "up" {
			t.Errorf("a row without its parent: %#v", got)
		}
		if got := checked(func(s endpoint.Session) error { return s.Exec(t.Context(), "DELETE FROM p") }); got.Orphan {
			t.Errorf("a parent with children: %#v", got)
		}
	})
}

func TestKeysThatExistOrAreMissing(t *testing.T) {
	const script = "CREATE TABLE t (id int PRIMARY KEY, up int, CONSTRAINT k FOREIGN KEY (up) REFERENCES t (id), CONSTRAINT c CHECK (id > 0))"
	onEach(t, servers, script, func(t *testing.T, db *testdb.DB) {
		to := target(t, db.URL)
		for _, sql := range []string{"PRIMARY KEY (id)", "CONSTRAINT k FOREIGN KEY (up) REFERENCES t (id)", "CONSTRAINT c CHECK (id > 0)"} {
			wantIs(t, to.Exec(t.Context(), "ALTER TABLE t ADD "+sql), endpoint.ErrExists)
		}
		missing := []string{"ALTER TABLE t DROP FOREIGN KEY n", "DROP INDEX n ON t", "DROP TRIGGER n"}
		if db.Engine == testdb.Postgres {
			missing = []string{"DROP INDEX n", "DROP TRIGGER n ON t", "DROP TYPE n"}
		}
		if db.Engine != testdb.MySQL {
			missing = append(missing, "DROP SEQUENCE n")
		}
		for _, sql := range append(missing, "ALTER TABLE t DROP CONSTRAINT n", "DROP FUNCTION n") {
			wantIs(t, to.Exec(t.Context(), sql), endpoint.ErrMissing)
		}
	})
}

func TestDenied(t *testing.T) {
	onEach(t, servers, "CREATE TABLE t (w text)", func(t *testing.T, db *testdb.DB) {
		to := target(t, db.User(t, "reader", "SELECT").URL)
		wantIs(t, write(t, to, describe(t, to, "t"), "a"), endpoint.ErrDenied)
		wantIs(t, to.Exec(t.Context(), "DROP TABLE t"), endpoint.ErrDenied)
	})
}

func TestFull(t *testing.T) {
	scripts := map[testdb.Engine]string{
		testdb.SQLite:  "CREATE TABLE t (w varchar(1000))",
		testdb.MariaDB: "SET max_heap_table_size = 16384; CREATE TABLE t (w varchar(1000)) ENGINE=MEMORY",
		testdb.Postgres: `CREATE TABLE t (w text); CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
			CREATE TRIGGER f BEFORE INSERT ON t FOR EACH ROW EXECUTE PROCEDURE f()`,
	}
	onEach(t, []testdb.Engine{testdb.SQLite, testdb.MariaDB, testdb.Postgres}, "SELECT 1", func(t *testing.T, db *testdb.DB) {
		db.Exec(t, scripts[db.Engine])
		var settings []endpoint.Setting
		if db.Engine == testdb.SQLite {
			settings = []endpoint.Setting{{Name: "max_page_count", Value: "10"}}
		}
		to := target(t, db.URL, settings...)
		wantIs(t, write(t, to, describe(t, to, "t"), strings.Fields(strings.Repeat(strings.Repeat("x", 1000)+" ", 500))...), endpoint.ErrFull)
	})
}

func TestRefusalsOfTriggers(t *testing.T) {
	const signal = "CREATE TRIGGER f BEFORE INSERT ON t FOR EACH ROW SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'not at row 7'"
	triggers := map[testdb.Engine]string{
		testdb.MySQL: signal, testdb.MariaDB: signal,
		testdb.SQLite: "CREATE TRIGGER f BEFORE INSERT ON t BEGIN SELECT RAISE(ABORT, 'no'); END",
		testdb.Postgres: `CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'no'; END $$;
			CREATE TRIGGER f BEFORE INSERT ON t FOR EACH ROW EXECUTE PROCEDURE f()`,
	}
	onEach(t, testdb.Engines, "CREATE TABLE t (w text)", func(t *testing.T, db *testdb.DB) {
		to := target(t, db.URL)
		must(t, to.Exec(t.Context(), triggers[db.Engine]))
		if got := rowError(t, write(t, to, describe(t, to, "t"), "a")); got.Row > 1 {
			t.Errorf("got %#v", got)
		}
	})
}

// A refusal that takes the whole transaction with it must not pass for that of one row.
func TestSQLiteTriggerRollsBack(t *testing.T) {
	t.Parallel()
	db := database(t, testdb.SQLite, "CREATE TABLE t (w text); CREATE TRIGGER f BEFORE INSERT ON t WHEN NEW.w = 'b' BEGIN SELECT RAISE(ROLLBACK, 'no'); END")
	to := target(t, db.URL)
	table := describe(t, to, "t")
	err := to.Transact(t.Context(), func(s endpoint.Session) error {
		if err := s.Transact(t.Context(), func(s endpoint.Session) error { return write(t, s, table, "b") }); errors.As(err, new(*endpoint.RowError)) {
			t.Errorf("got the RowError %v", err)
		}
		return write(t, s, table, "a")
	})
	if count := ask(t, to, "SELECT count(*) FROM t"); err == nil || count != "0" {
		t.Errorf("got %v, and %s rows", err, count)
	}
}

func TestPostgresRowErrors(t *testing.T) {
	t.Parallel()
	db := database(t, testdb.Postgres, "CREATE TABLE t (w text UNIQUE DEFERRABLE INITIALLY DEFERRED)")
	to := target(t, db.URL)
	table := describe(t, to, "t")
	if got := rowError(t, write(t, to, table, "a", "a")); got.Constraint != "t_w_key" {
		t.Errorf("a failure at COMMIT: %#v", got)
	}
	for _, pieces := range []int{200, 2000} {
		var long strings.Builder
		for range pieces {
			long.WriteString(rand.Text())
		}
		if got := rowError(t, write(t, to, table, "a", long.String())); got.Row != 2 {
			t.Errorf("a value too big for its index: %#v", got)
		}
	}
	if err := to.Exec(t.Context(), "SET work_mem = 'much'"); err == nil || errors.As(err, new(*endpoint.RowError)) {
		t.Errorf("a wrong setting: %#v", err)
	}
}
