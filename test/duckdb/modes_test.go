//go:build cgo

package duckdb

import (
	"errors"
	"os"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/internal/testdb/duck"
	"github.com/decantdb/decant/job"
)

const family = `CREATE TABLE parent (id INTEGER PRIMARY KEY, code TEXT, note TEXT CHECK (note <> 'bad'));
	CREATE UNIQUE INDEX parent_code ON parent (code);
	CREATE TABLE child (id INTEGER PRIMARY KEY, parent INTEGER REFERENCES parent (id));
	CREATE TABLE alone (id INTEGER PRIMARY KEY, word TEXT); CREATE UNIQUE INDEX alone_word ON alone (word);
	PRAGMA ignore_check_constraints = ON;`

// filled returns a target that holds a copy of an earlier source.
func filled(t *testing.T) *duck.DB {
	t.Helper()
	target := duck.New(t, "")
	old := database(t, testdb.SQLite, family+"INSERT INTO parent VALUES (1, 'a', 'old'), (2, 'b', 'old'); INSERT INTO child VALUES (1, 1), (2, 2); INSERT INTO alone VALUES (1, 'old')")
	mustCopy(t, old.URL, target.URL, decant.Job{})
	return target
}

func TestModes(t *testing.T) {
	t.Parallel()
	const overlapping = "INSERT INTO parent VALUES (2, 'b', 'new'), (3, 'c', 'new'); INSERT INTO child VALUES (2, 3); INSERT INTO alone VALUES (7, 'new')"
	for mode, c := range map[job.IfExists]struct {
		rows    string
		parents []string
	}{
		job.Replace:   {overlapping, []string{"2|new", "3|new"}},
		job.Truncate:  {overlapping, []string{"2|new", "3|new"}},
		job.Upsert:    {overlapping, []string{"1|old", "2|new", "3|new"}},
		job.InsertNew: {overlapping, []string{"1|old", "2|old", "3|new"}},
		job.Append:    {"INSERT INTO parent VALUES (3, 'c', 'new'); INSERT INTO child VALUES (3, 3); INSERT INTO alone VALUES (7, 'new')", []string{"1|old", "2|old", "3|new"}},
	} {
		for name, j := range map[string]decant.Job{"plain": {}, "atomic": {Atomic: true}, "rejecting": {OnError: job.Reject, Rejects: t.TempDir()}} {
			t.Run(string(mode)+" "+name, func(t *testing.T) {
				t.Parallel()
				source, target := database(t, testdb.SQLite, family+c.rows), filled(t)
				if j.IfExists = mode; mode == job.Truncate && j.Atomic {
					_, err := tryCopy(t, source.URL, target.URL, j)
					wantError(t, err, "one transaction cannot hold this copy")
					return
				}
				mustCopy(t, source.URL, target.URL, j)
				expect(t, target, "SELECT id, note FROM parent ORDER BY 1", c.parents...)
				expect(t, target, "SELECT (SELECT count(*) FROM duckdb_tables()), (SELECT count(*) FROM duckdb_sequences()), (SELECT count(*) FROM duckdb_indexes()), ("+countForeignKeys+")", "3|3|2|1")
				target.Exec(t, "INSERT INTO parent (code) VALUES ('next'); INSERT INTO alone (word) VALUES ('next')")
				expect(t, target, "SELECT max(p.id), max(a.id) FROM parent p, alone a", "4|8")
				wantError(t, target.Try("INSERT INTO child VALUES (9, 99)"), "foreign key")
			})
		}
	}
}

func TestFailureLeavesTheTargetWhole(t *testing.T) {
	t.Parallel()
	source, target := database(t, testdb.SQLite, family+"INSERT INTO parent VALUES (5, 'e', 'new'); INSERT INTO child VALUES (5, 99)"), filled(t)
	for _, j := range []decant.Job{{IfExists: job.Replace}, {IfExists: job.Append}, {IfExists: job.Upsert, Atomic: true}, {IfExists: job.Replace, Atomic: true}} {
		_, err := tryCopy(t, source.URL, target.URL, j)
		wantError(t, err, "foreign key")
		expect(t, target, "SELECT id, note, (SELECT count(*) FROM duckdb_tables()) FROM parent ORDER BY 1", "1|old|3", "2|old|3")
	}
	target.Exec(t, "CREATE VIEW seen AS SELECT p.id FROM alone a, parent p")
	_, err := tryCopy(t, source.URL, target.URL, decant.Job{IfExists: job.Replace, Tables: []string{"parent", "child"}})
	wantError(t, err, "view main.seen")

	for _, atomic := range []bool{false, true} {
		fresh := duck.New(t, "")
		_, err = tryCopy(t, source.URL, fresh.URL, decant.Job{Atomic: atomic})
		wantError(t, err, "--without foreign-keys")
		if _, err := os.Stat(fresh.URL); err == nil {
			t.Error("a failed copy left its file")
		}
	}
}

func TestRejects(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.SQLite, family+`
		WITH RECURSIVE n(i) AS (SELECT 10 UNION ALL SELECT i + 1 FROM n WHERE i < 5009)
		INSERT INTO parent SELECT i, 'k' || i, iif(i % 100 = 0, 'bad', 'new') FROM n;
		INSERT INTO child SELECT id, id FROM parent`)
	for name, target := range map[job.IfExists]*duck.DB{job.Fail: duck.New(t, ""), job.Replace: filled(t), job.Truncate: filled(t)} {
		report, err := tryCopy(t, source.URL, target.URL, decant.Job{IfExists: name, OnError: job.Reject, Rejects: t.TempDir()})
		if !errors.As(err, new(*decant.IncompleteError)) {
			t.Fatalf("%s: %v", name, err)
		}
		equal(t, "bad rows", report.Total.Errors, int64(100))
		expect(t, target, "SELECT count(*) FROM parent UNION ALL SELECT count(*) FROM child", "4950", "4950")
	}
}

func TestRejectsOfKeysAndValues(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.SQLite, "CREATE TABLE t (a, b); INSERT INTO t VALUES (1, 'a'), (2, 'a'), (2, 'b'), (3, 'b'), (3, 'c'), (4, 'c'), (4, 'd'), (5, 'd'), (5, 'D'), (300, 'x'), (9, 'y'), (NULL, 'z')")
	target := duck.New(t, "CREATE TABLE t (a TINYINT PRIMARY KEY, b VARCHAR COLLATE nocase UNIQUE); INSERT INTO t VALUES (9, 'old')")
	j := decant.Job{IfExists: job.Append, OnError: job.Reject, Rejects: t.TempDir()}
	report, _ := tryCopy(t, source.URL, target.URL, j)
	equal(t, "bad rows", report.Total.Errors, int64(7))
	expect(t, target, "FROM t ORDER BY a", "1|a", "2|b", "3|c", "4|d", "5|D", "9|old")

	// No screen covers the other unique keys of an upsert.
	j.IfExists = job.Upsert
	_, err := tryCopy(t, database(t, testdb.SQLite, "CREATE TABLE t (a, b); INSERT INTO t VALUES (20, 'fine'), (21, 'old')").URL, target.URL, j)
	wantError(t, err, "cannot be set aside")
	expect(t, target, "SELECT count(*) FROM t", "6")
}

func TestUpsertStoresWhatOnlyComparesEqual(t *testing.T) {
	t.Parallel()
	const table = `CREATE TABLE t (id INTEGER PRIMARY KEY, span INTERVAL NOT NULL, "d%s" DOUBLE, f FLOAT, keyed DOUBLE, kept INTERVAL, list INTERVAL[]);
		CREATE INDEX t_keyed ON t (keyed); INSERT INTO t VALUES `
	source := duck.New(t, table+"(1, '30 days', '-0.0', 0, '-0.0', '30 days', ['30 days']), (2, '24 hours', 0, 1, NULL, NULL, NULL)")
	target := duck.New(t, table+"(1, '1 month', 0, '-0.0', 0, '1 month', ['1 month']), (2, '1 day', 0, 2, NULL, NULL, NULL)")
	mustCopy(t, source.URL, target.URL, decant.Job{IfExists: job.InsertNew})
	expect(t, target, "SELECT span::TEXT, f::TEXT FROM t WHERE id = 1", "1 month|-0.0")
	mustCopy(t, source.URL, target.URL, decant.Job{IfExists: job.Upsert, TableFlags: []job.TableFlag{{Flag: "--update-columns", Text: `span,"d%s",f,keyed,list`}}})
	expect(t, target, "SELECT COLUMNS(*)::TEXT FROM t ORDER BY id", "1|30 days|-0.0|0.0|-0.0|1 month|[30 days]", "2|24:00:00|0.0|1.0|NULL|NULL|NULL")
}

func TestUpsertStoresSuchValuesInMembersAndOverNulls(t *testing.T) {
	t.Parallel()
	const table = `CREATE TABLE t (id INTEGER PRIMARY KEY, d DOUBLE, s STRUCT(n INT, "it's" STRUCT(d FLOAT, i INTERVAL)), u UNION(n INT, i INTERVAL), p TUPLE(INT, DOUBLE));
		INSERT INTO t VALUES `
	source := duck.New(t, table+`(1, '-0.0', (2, ('-0.0', '30 days')), INTERVAL 30 DAYS, (1, '-0.0')), (2, '-0.0', (NULL, ('-0.0', NULL)), 7, NULL)`)
	target := duck.New(t, table+`(1, 0, (1, (0, '1 month')), INTERVAL 1 MONTH, (1, 0)), (2, 0, (1, (0, NULL)), INTERVAL 1 DAY, (1, 0)); UPDATE t SET d = NULL, s = NULL WHERE id = 2`)
	mustCopy(t, source.URL, target.URL, decant.Job{IfExists: job.Upsert})
	const all = "SELECT COLUMNS(*)::TEXT FROM t ORDER BY id"
	expect(t, target, all, source.Query(t, all)...)
}

// The statements call the new rows s and the old ones t.
func TestColumnsWithMembersMayHaveTheNamesOfAliases(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"STRUCT(id INT)", "JSON"} {
		table := "CREATE TABLE k (id INT UNIQUE, S " + kind + ", t " + kind + "); INSERT INTO k VALUES (1, {'id': 9}, {'id': 8})"
		source, target := duck.New(t, table+", (2, {'id': 1}, {'id': 1})"), duck.New(t, table)
		mustCopy(t, source.URL, target.URL, decant.Job{IfExists: job.Upsert, TableFlags: []job.TableFlag{{Flag: "--key", Text: "id"}}})
		report, _ := tryCopy(t, source.URL, target.URL, decant.Job{IfExists: job.Append, OnError: job.Reject, Rejects: t.TempDir()})
		equal(t, "rejected", report.Total.Errors, int64(2))
		expect(t, target, "SELECT id FROM k ORDER BY id", "1", "2")
	}
}
