package testdb

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

func eachEngine(t *testing.T, engines []Engine, test func(*testing.T, Engine)) {
	for _, e := range engines {
		t.Run(string(e), func(t *testing.T) { test(t, e) })
	}
}

func wantRows(t *testing.T, db *DB, script string, want ...string) {
	t.Helper()
	if got := db.Query(t, script); !slices.Equal(got, want) {
		t.Errorf("%s\n got %q\nwant %q", script, got, want)
	}
}

// Without -v, go test drops the output of a package that passes, so the notice goes to the terminal too.
func TestServersAreConfigured(t *testing.T) {
	var missing []string
	for _, e := range Engines {
		if e != SQLite && os.Getenv(e.variable()) == "" {
			missing = append(missing, e.variable())
		}
	}
	if os.Getenv("DECANT_TEST_S3") == "" {
		missing = append(missing, "DECANT_TEST_S3")
	}
	if missing == nil {
		return
	}
	notice := "tests that need a server are skipped: run make test, or set " + strings.Join(missing, ", ")
	if terminal, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0); err == nil {
		defer terminal.Close()
		fmt.Fprintln(terminal, notice)
	}
	t.Skip(notice)
}

func TestScripts(t *testing.T) {
	eachEngine(t, Engines, func(t *testing.T, e Engine) {
		db := New(t, e)
		db.Exec(t, `CREATE TABLE t (id int PRIMARY KEY, s varchar(9), d date);
			INSERT INTO t VALUES (1, 'é;😀', '2024-02-29'), (2, '', NULL); -- the end`)
		wantRows(t, db, "SELECT * FROM t ORDER BY id; SELECT 1 FROM t WHERE id = 0; SELECT count(*) FROM t",
			"1|é;😀|2024-02-29", "2||NULL", "2")

		if err := db.Try("SELECT 1; INSERT INTO t (id) VALUES (1); SELECT 2"); err == nil {
			t.Error("a duplicate key in the middle of a script gave no error")
		}
		var s string
		if err := db.SQL.QueryRow("SELECT s FROM t WHERE id = 1").Scan(&s); err != nil || s != "é;😀" {
			t.Errorf("through SQL: got %q, %v", s, err)
		}
	})
}

func TestPostgresScripts(t *testing.T) {
	db := New(t, Postgres)
	db.Exec(t, `CREATE TABLE "a;b" (s text); /* ; /* ' */ ; */ VACUUM; -- it's;
COPY "a;b" FROM stdin;
it's;
\N
\.
CREATE FUNCTION f() RETURNS text LANGUAGE sql AS $x$ SELECT $$;$$; $x$;
CREATE FUNCTION g() RETURNS text BEGIN ATOMIC SELECT CASE WHEN true THEN E'\';' END; END;
VACUUM; SET timezone = 'Asia/Tokyo'`)
	wantRows(t, db, `TABLE "a;b"; SELECT f(), g(), true; SHOW timezone`, "it's;", "NULL", ";|';|t", "UTC")
}

func TestMySQLScripts(t *testing.T) {
	eachEngine(t, []Engine{MySQL, MariaDB}, func(t *testing.T, e Engine) {
		db := New(t, e)
		db.Exec(t, `CREATE TABLE t (z int(4) ZEROFILL, f double(6,2), d double);
DELIMITER //
CREATE PROCEDURE p() BEGIN INSERT INTO t VALUES (7, 1.5, 1e30); SELECT * FROM t; END //
DELIMITER ;
SET time_zone = '+09:00'`)
		wantRows(t, db, "CALL p(); SELECT @@time_zone", "0007|1.50|1e30", "+00:00")
	})
}

func TestSamples(t *testing.T) {
	eachEngine(t, Engines, func(t *testing.T, e Engine) {
		wantRows(t, LoadChinook(t, e), "SELECT count(*) FROM Track", "3503")
		switch e {
		case Postgres:
			wantRows(t, LoadPagila(t, e), "SELECT count(*) FROM rental", "16044")
		case MySQL, MariaDB:
			wantRows(t, LoadSakila(t, e), "SELECT count(*) FROM rental; SELECT count(*) FROM actor_info", "16044", "200")
		}
	})
}

func TestProxy(t *testing.T) {
	eachEngine(t, []Engine{Postgres, MySQL, MariaDB}, func(t *testing.T, e Engine) {
		db := New(t, e)
		db.URL = db.Proxy(t, 100_000)
		wantRows(t, db, "SELECT 1", "1")
		if err := db.Try("SELECT repeat('x', 200000)"); err == nil {
			t.Error("a result larger than the limit arrived")
		}
		if err := db.Try("SELECT 1"); err == nil {
			t.Error("a connection was accepted after the cut")
		}
	})
}
