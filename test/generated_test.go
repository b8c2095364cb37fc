package test

import (
	"errors"
	"slices"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
)

func TestGeneratedColumns(t *testing.T) {
	table := func(concat string) string {
		return `CREATE TABLE t (id int PRIMARY KEY, a varchar(9), b varchar(9), qty int, price int,
			total bigint GENERATED ALWAYS AS (qty * price) STORED, label varchar(30) GENERATED ALWAYS AS (` + concat + `) STORED,
			size int GENERATED ALWAYS AS (CASE WHEN qty > 2 THEN 1 ELSE coalesce(price, 0) END) VIRTUAL);
			INSERT INTO t (id, a, b, qty, price) VALUES (1, 'é', 'b', 2, 3);`
	}
	onEachRoute(t, map[testdb.Engine]string{testdb.Postgres: table("a || '-' || b"), testdb.MySQL: table("concat(a, '-', b)"), testdb.SQLite: table("a || '-' || b")},
		func(t *testing.T, source, target *testdb.DB, report *decant.Report) {
			allCarried(t, report)
			mustVerify(t, source, target, decant.Job{})
			expect(t, target, "INSERT INTO t (id, a, qty, price) VALUES (2, 'x', 5, 7); SELECT total, label, size FROM t ORDER BY id", "6|é-b|3", "35|NULL|1")
		})
}

func TestGeneratedColumnsThatRound(t *testing.T) {
	const script = `CREATE TABLE t (id int PRIMARY KEY, price decimal(10,2), tax decimal(10,2) GENERATED ALWAYS AS (price * 0.15) STORED);
		INSERT INTO t (id, price) VALUES (1, 1.50)`
	onEachRoute(t, map[testdb.Engine]string{testdb.Postgres: script, testdb.MySQL: script}, func(t *testing.T, _, target *testdb.DB, _ *decant.Report) {
		expect(t, target, "SELECT tax FROM t", "0.23")
	})
}

func TestGeneratedColumnsThatServersAreParticularAbout(t *testing.T) {
	table := func(moment, concat string) string {
		return `CREATE TABLE p (id int PRIMARY KEY); INSERT INTO p VALUES (1);
			CREATE TABLE t (p int, c char(3), at ` + moment + `,
			  label varchar(9) GENERATED ALWAYS AS (` + concat + `) STORED, day date GENERATED ALWAYS AS (date(at)) STORED,
			  FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE);
			INSERT INTO t (p, c, at) VALUES (1, 'a', '2024-02-29 12:00:00');`
	}
	onEachRoute(t, map[testdb.Engine]string{
		testdb.Postgres: table("timestamp", "c || 'x'") + "ALTER TABLE t ADD next int GENERATED ALWAYS AS (p + 1) STORED",
		testdb.MySQL:    table("datetime", "concat(c, 'x')") + "ALTER TABLE t ADD next int AS (p + 1) VIRTUAL",
		testdb.MariaDB:  table("datetime", "concat(rtrim(c), 'x')") + "ALTER TABLE t ADD next int AS (p + 1) VIRTUAL",
	}, func(t *testing.T, _, target *testdb.DB, report *decant.Report) {
		allCarried(t, report)
		expect(t, target, "SELECT label, day, next FROM t", "ax|2024-02-29|2")
		validForeignKeys(t, target, "1")
	})
}

func TestGeneratedValuesThatDifferAreAFailure(t *testing.T) {
	t.Parallel()
	// MariaDB's table of cases is older than Ȼ.
	source := database(t, testdb.MySQL, `CREATE TABLE t (s varchar(9) COLLATE utf8mb4_0900_bin, low varchar(9) AS (lower(s)) STORED, n int AS (char_length(s)));
		INSERT INTO t (s) VALUES ('A'), ('Ȼ')`)
	_, err := tryCopy(t, source, testdb.New(t, testdb.MariaDB), decant.Job{})
	wantError(t, err, "other values for t.low", "--cast 'column t.low drop extra'")
	equal(t, "incomplete", errors.As(err, new(*decant.IncompleteError)), true)

	target := testdb.New(t, testdb.MariaDB)
	mustCopy(t, source, target, decant.Job{Casts: []string{"column t.low drop extra"}})
	expect(t, target, "SELECT low FROM t ORDER BY s", "a", "ȼ")
}

// Rows that are not deleted often hold a zero date, or a 1 beside NULLs, so that a unique key holds for them alone.
func TestKeysOnLiveRows(t *testing.T) {
	onEachRoute(t, map[testdb.Engine]string{testdb.MySQL: `SET sql_mode = '';
		CREATE TABLE zero (mail varchar(9), gone datetime NOT NULL DEFAULT 0, known int AS (gone IS NOT NULL) STORED, UNIQUE (mail, gone));
		CREATE TABLE flag (mail varchar(9), gone date, live tinyint(1) AS (if(gone IS NULL, 1, NULL)) STORED, UNIQUE (mail, live));
		INSERT INTO zero (mail) VALUES ('a'), (NULL), (NULL); INSERT INTO flag (mail) VALUES ('a')`,
	}, func(t *testing.T, _, target *testdb.DB, _ *decant.Report) {
		expect(t, target, "SELECT DISTINCT known FROM zero", "1")
		lax := map[bool]string{true: "SET sql_mode = '';"}[slices.Contains(mysqlFamily, target.Engine)]
		for _, table := range []string{"zero", "flag"} {
			refuses(t, target, lax+"INSERT INTO "+table+" (mail) VALUES ('a')")
			accepts(t, target, "INSERT INTO "+table+" (mail, gone) VALUES ('a', '2024-01-01')")
		}
	})
}
