package test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
)

// reloadAll has every row of a copied source rejected as a duplicate, empties the target, and loads the files.
func reloadAll(t *testing.T, source, target *testdb.DB, empty string) {
	t.Helper()
	j := rejecting(t, appendRows)
	report, err := tryCopy(t, source, target, j)
	if !errors.As(err, new(*decant.IncompleteError)) || report.Total.Rows > 0 {
		t.Fatalf("%d rows were copied twice: %v", report.Total.Rows, err)
	}
	target.Exec(t, empty)
	for _, f := range report.Rejects {
		equal(t, "the folder", filepath.Dir(f.File), j.Rejects)
		if _, err := tryCopy(t, &testdb.DB{URL: f.File}, target, appendRows); err != nil {
			t.Error(err)
		}
	}
}

func TestRejectFileKeepsEveryKind(t *testing.T) {
	t.Parallel()
	const mysqlKinds = `SET sql_mode = 'ALLOW_INVALID_DATES';
		CREATE TABLE t (id int PRIMARY KEY, a bigint unsigned, b decimal(65,30), c float, d double, e varchar(9) CHARACTER SET latin1, f blob, g bit(9), h date, i datetime(6),
			j timestamp(3) NULL, k time(1), l year, m json, n enum('x', 'y'), o set('x', 'y'), p geometry, q binary(3), r text);
		INSERT INTO t VALUES (1, 18446744073709551615, 12345678901234567890.000000000000000000000000000001, 0.1, 5e-324, 'é', x'00ff', b'100000001', '0000-00-00', '2024-02-29 01:02:03.000004',
			'2001-02-03 04:05:06.7', '-838:59:58.5', 0, '{"a": [1, "é"]}', 'y', 'x,y', ST_GeomFromText('POINT(1 2)', 3857), 'a', '');
		INSERT INTO t (id) VALUES (2)`
	for e, script := range map[testdb.Engine]string{
		testdb.MySQL: mysqlKinds, testdb.MariaDB: mysqlKinds,
		testdb.Postgres: `CREATE TYPE mood AS ENUM ('x');
			CREATE TABLE t (id int PRIMARY KEY, a bool, b numeric, c real, d float8, e char(4), f bytea, g varbit, h date, i timestamp, j timestamptz, k time, l interval,
				m json, n jsonb, o uuid, p text[], q inet, r xml, s mood, u money, v text);
			INSERT INTO t VALUES (1, true, 1e40 + 0.10, 'NaN', '-0', 'a', '\x00ff', '101', 'infinity', '0044-03-15 12:00 BC', '2024-02-29 01:02:03.000004+05', '24:00', '1 mon -2 days 0.5 s',
				'{"a" : 1.0}', '[1e30]', gen_random_uuid(), '[0:1]={"a b",NULL}', '::1/64', '<a>&amp;</a>', 'x', 1.5, ''),
				(2, false, 'NaN', 0.1, 'Infinity', '', '', '', '0001-01-01', '-infinity', NULL, NULL, NULL, 'null', NULL, NULL, '{}', NULL, NULL, NULL, NULL, E'null\n"\\')`,
		testdb.SQLite: `CREATE TABLE t (id int PRIMARY KEY, a, b integer, c text, d real, e date, f blob);
			INSERT INTO t VALUES (1, 1, 'abc', '1.10', 9e999, 'soon', '12'), (2, 1.0, 1.5, x'ff', 0.1, 20240229, 12), (3, '1', x'', CAST(x'61ff25' AS text), 'NaN', NULL, x'00'),
				(4, x'31', -9223372036854775808, '', 1e300, '2024-02-30', '')`,
	} {
		t.Run(string(e), func(t *testing.T) {
			t.Parallel()
			source, target := database(t, e, script), testdb.New(t, e)
			mustCopy(t, source, target, rejecting(t, decant.Job{}))
			reloadAll(t, source, target, "DELETE FROM t")
			query := "SELECT * FROM t ORDER BY id"
			if e == testdb.SQLite {
				query = "SELECT quote(a), quote(b), typeof(c), hex(c), quote(d), quote(e), quote(f) FROM t ORDER BY id"
			}
			expect(t, target, query, source.Query(t, query)...)
		})
	}
}

func TestRejectFilesOfAwkwardTablesInSeveralSchemas(t *testing.T) {
	t.Parallel()
	script, empty, count := `CREATE SCHEMA "Other";`, "", "SELECT 0"
	for _, name := range []string{`"../x"`, `"a/b"`, `"CON"`, `t`, `"T"`, `"Other".t`, `"Other.t"`} {
		script += fmt.Sprintf("CREATE TABLE %s (id int PRIMARY KEY); INSERT INTO %[1]s VALUES (1);", name)
		empty, count = empty+"DELETE FROM "+name+";", count+" + (SELECT count(*) FROM "+name+")"
	}
	source, target := database(t, testdb.Postgres, script), database(t, testdb.Postgres, script)
	reloadAll(t, source, target, empty)
	expect(t, target, count, "7")
}

func TestRejectFileIsReadWholeFirst(t *testing.T) {
	t.Parallel()
	source, target := numberedRows(t, 3, "n", "'x'"), database(t, testdb.SQLite, "CREATE TABLE t (id integer PRIMARY KEY, n int)")
	source.Exec(t, "ALTER TABLE t RENAME TO old; CREATE TABLE t AS SELECT * FROM old; DROP TABLE old")
	path, lines := mustReject(t, source, target, rejecting(t, dataOnly))
	equal(t, "the row, without its rowid", lines[0].Row, map[string]any{"id": 1.0, "n": "x"})

	_, err := tryCopy(t, source, &testdb.DB{URL: path}, decant.Job{})
	wantError(t, err, "can only be a source")
	mendFile(t, path, `"id":3,"n":"x"`, `"id":3,"n":x`, `"n":"x"`, `"n":1`)
	renamed := strings.TrimSuffix(path, ".rejects.jsonl") + ".txt"
	if err := os.Rename(path, renamed); err != nil {
		t.Fatal(err)
	}
	_, err = tryCopy(t, &testdb.DB{URL: renamed}, target, appendRows)
	wantError(t, err, "line 4: it is not valid JSON")
	expect(t, target, "SELECT count(*) FROM t", "0")

	// Where its table is missing, it makes one of text.
	mendFile(t, renamed, `"n":x`, `"n":"x"`)
	scratch := testdb.New(t, testdb.Postgres)
	mustCopy(t, &testdb.DB{URL: renamed}, scratch, decant.Job{})
	expect(t, scratch, "SELECT n FROM t ORDER BY id", "1", "1", "x")
}
