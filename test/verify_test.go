package test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

func tryVerify(t *testing.T, from, to *testdb.DB, j decant.Job) (*decant.Report, error) {
	j.Source, j.Target = from.URL, to.URL
	return decant.Verify(t.Context(), j)
}

func mustVerify(t *testing.T, from, to *testdb.DB, j decant.Job) *decant.Report {
	t.Helper()
	report, err := tryVerify(t, from, to, j)
	if err != nil {
		t.Fatalf("verify: %v\n%s", err, strings.Join(findings(report), "\n"))
	}
	return report
}

// findings words each sample as "table: kind key column:source→target".
func findings(report *decant.Report) (lines []string) {
	for _, v := range report.Verification {
		for _, s := range v.Samples {
			line := fmt.Sprintf("%s: %s %s", v.Table[strings.LastIndex(v.Table, ".")+1:], s.Kind, s.Key)
			for _, d := range s.Columns {
				line += fmt.Sprintf(" %s:%s→%s", d.Column, d.Source, d.Target+d.Reason)
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// mustDiffer returns "table missing/extra/changed" for each table that differs, and the samples.
func mustDiffer(t *testing.T, from, to *testdb.DB, j decant.Job) (counts, samples []string) {
	t.Helper()
	report, err := tryVerify(t, from, to, j)
	different, ok := errors.AsType[*decant.DifferencesError](err)
	if !ok || report.Status != "different" {
		t.Fatalf("status %s, error %v; want differences", report.Status, err)
	}
	for _, v := range different.Tables {
		counts = append(counts, fmt.Sprintf("%s %d/%d/%d", v.Table[strings.LastIndex(v.Table, ".")+1:], v.Missing, v.Extra, v.Changed))
	}
	return counts, findings(report)
}

// byHand makes the same rows in any engine, each in its own types and spelling, so that no copy has a part in them.
func byHand(t *testing.T, e testdb.Engine) *testdb.DB {
	types, values := "price decimal(9,3), f double, at datetime(6), ok tinyint(1), raw varbinary(9)", "1.5, 0.1e0, '2024-02-29 12:00:00.000001', 1, x'00ff'"
	switch e {
	case testdb.Postgres:
		types, values = "price numeric(12,4), f float8, at timestamp, ok boolean, raw bytea", `1.5, 0.1, '2024-02-29T12:00:00.000001', true, '\x00ff'`
	case testdb.SQLite:
		types = "price decimal(9,2), f real, at datetime, ok boolean, raw blob"
	}
	var rows []string
	for id := range 20 {
		rows = append(rows, fmt.Sprintf("(%d, 'a%[1]d', 'b', NULL, %s)", id, values))
	}
	return database(t, e, "CREATE TABLE t (id int PRIMARY KEY, a varchar(9), b varchar(9), c varchar(9), "+types+"); INSERT INTO t VALUES "+strings.Join(rows, ", ")+`;
		CREATE TABLE bag (n int, s varchar(9)); INSERT INTO bag VALUES (1, 'x'), (1, 'x'), (2, 'y'), (NULL, NULL), (3, 'z');
		CREATE TABLE words (w varchar(9) PRIMARY KEY, n int); INSERT INTO words VALUES ('a', 1), ('B', 2), ('_', 3), ('é', 4), ('Z', 5), ('10', 6)`)
}

func TestVerifySeesTheSmallestChange(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, to testdb.Engine) {
		var sources []*testdb.DB
		target := byHand(t, to)
		for _, from := range testdb.Engines {
			sources = append(sources, byHand(t, from))
			mustVerify(t, sources[len(sources)-1], target, decant.Job{})
		}
		target.Exec(t, `UPDATE t SET price = 1.51 WHERE id = 0; UPDATE t SET a = 'A1' WHERE id = 1; UPDATE t SET b = 'b ' WHERE id = 2;
			UPDATE t SET c = '' WHERE id = 3; UPDATE t SET c = 'NULL' WHERE id = 4; UPDATE t SET at = '2024-02-29 12:00:00.000002' WHERE id = 5;
			UPDATE t SET f = 0.10000000000000002e0 WHERE id = 6; UPDATE t SET b = NULL, c = 'b' WHERE id = 7; UPDATE t SET a = 'a8b', b = '' WHERE id = 8;
			UPDATE t SET ok = false WHERE id = 9;
			INSERT INTO bag VALUES (2, 'y'), (2, 'y'); DELETE FROM bag WHERE n = 1; INSERT INTO bag VALUES (1, 'x'); UPDATE bag SET n = 0 WHERE n IS NULL;
			UPDATE words SET n = 3 - n WHERE n < 3; UPDATE words SET w = 'z' WHERE n = 5`)
		for _, source := range sources {
			counts, samples := mustDiffer(t, source, target, decant.Job{})
			equal(t, "from "+string(source.Engine), counts, []string{"bag 2/3/0", "t 0/0/10", "words 1/1/2"})
			// Each engine shows a number and a truth in its own way.
			respell := strings.NewReplacer("1.5000", "1.5", "1.500", "1.5", "1.5100", "1.51", "1.510", "1.51", "true", "1", "false", "0", `"2024`, "2024", `01"`, "01", `02"`, "02")
			equal(t, "from "+string(source.Engine), strings.Split(respell.Replace(strings.Join(samples, "\n")), "\n"), []string{
				`bag: extra n=2, s="y"`, `bag: extra n=0, s=NULL`, `bag: missing n=1, s="x"`, `bag: missing n=NULL, s=NULL`,
				`t: changed id=0 price:1.5→1.51`, `t: changed id=1 a:"a1"→"A1"`, `t: changed id=2 b:"b"→"b "`, `t: changed id=3 c:NULL→""`, `t: changed id=4 c:NULL→"NULL"`,
				`t: changed id=5 at:2024-02-29 12:00:00.000001→2024-02-29 12:00:00.000002`, `t: changed id=6 f:0.1→0.10000000000000002`,
				`t: changed id=7 b:"b"→NULL c:NULL→"b"`, `t: changed id=8 a:"a8"→"a8b" b:"b"→""`, `t: changed id=9 ok:1→0`,
				`words: changed w="B" n:2→1`, `words: changed w="a" n:1→2`, `words: extra w="z"`, `words: missing w="Z"`,
			})
		}
	})
}

func TestVerifyEvensOutOnlyWhatTheTargetDoes(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.MySQL, `CREATE TABLE t (id int PRIMARY KEY, doc json, c varchar(5), span time(1), tags set('a', 'b c'), ip int unsigned);
		INSERT INTO t VALUES (1, '{"long": 1.0, "b": ["é"]}', 'ab', '-25:30:00.5', 'a,b c', 167772161)`)
	target := database(t, testdb.Postgres, `CREATE TABLE t (id int PRIMARY KEY, doc jsonb, c char(5), span interval, tags text[], ip inet, own int);
		INSERT INTO t VALUES (1, '{"b": ["\u00e9"], "long": 1}', 'ab', '-1530.5 minutes' ::interval + '29.5 seconds', ARRAY['a', 'b c'], '10.0.0.1', 7)`)
	j := decant.Job{Only: job.OnlyData, Casts: []string{"column t.tags using set-to-enum-array", "column t.ip using int-to-ip"}}
	mustVerify(t, source, target, j)
	target.Exec(t, `UPDATE t SET doc = '{"b": ["e"], "long": 1}', c = ' ab', span = '-1 day -01:30:00.5', tags = '{a,b,c}', ip = '10.0.0.1/8'`)
	report, _ := tryVerify(t, source, target, j)
	equal(t, "columns that differ", len(report.Verification[0].Samples[0].Columns), 5)
}

func TestVerifyByMode(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.SQLite, `CREATE TABLE t (k text, v int); INSERT INTO t VALUES ('a', 1), ('b', 2), ('b', 3), ('c', 4), ('c', 4)`)
	target := database(t, testdb.MariaDB, `CREATE TABLE t (k varchar(9) COLLATE utf8mb4_general_ci, v int)`)
	for rows, wants := range map[string]map[job.IfExists]string{
		"('a', 1), ('b', 2), ('b', 3), ('c', 4), ('c', 4), ('a', 1), ('z', 0)": {job.Fail: "0/2/0", job.Append: "", job.Upsert: "", job.InsertNew: ""},
		"('a', 1), ('b', 3), ('c', 4), ('z', 0)":                               {job.Truncate: "2/1/0", job.Append: "2/0/0", job.Upsert: "", job.InsertNew: ""},
		"('Á ', 1), ('b', 9), ('c', 4)":                                        {job.Skip: "3/1/1", job.Upsert: "1/0/1", job.InsertNew: ""},
		"('a', 1), ('b', 2)":                                                   {job.InsertNew: "1/0/0"},
	} {
		target.Exec(t, "DELETE FROM t; INSERT INTO t VALUES "+rows)
		for mode, want := range wants {
			if j := (decant.Job{IfExists: mode, PerTable: []job.Table{{Key: []string{"k"}}}}); want == "" {
				mustVerify(t, source, target, j)
			} else {
				counts, _ := mustDiffer(t, source, target, j)
				equal(t, string(mode)+" with "+rows, counts, []string{"t " + want})
			}
		}
	}
}

func TestVerifyNamesWhatTheTargetLacksOrCannotHold(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		source := database(t, testdb.SQLite, `CREATE TABLE gone (id int); CREATE TABLE narrow (id int PRIMARY KEY, a int, b int); CREATE TABLE t (id int PRIMARY KEY, n int);
			INSERT INTO narrow VALUES (1, 1, 1); INSERT INTO t VALUES (1, 1), (2, 70000), (3, 'many')`)
		target := database(t, e, `CREATE TABLE narrow (id int PRIMARY KEY, a int); CREATE TABLE t (id int PRIMARY KEY, n smallint, own int NOT NULL);
			INSERT INTO narrow VALUES (1, 2); INSERT INTO t VALUES (1, 1, 0), (2, 32767, 0)`)
		report, err := tryVerify(t, source, target.User(t, "secret", "SELECT"), decant.Job{})
		wantError(t, err, "in 3 tables", "gone: the target has no table", "narrow: the target has no column b, 1 row changed", "t: 1 row missing, 1 row changed")
		equal(t, "samples", strings.ReplaceAll(strings.Join(findings(report), "\n"), "(6)", ""),
			"narrow: changed id=1 a:1→2\nt: changed id=2 n:70000→32767does not fit smallint\nt: missing id=3 n:\"many\"→is not a number")

		_, err = tryVerify(t, source, target, decant.Job{TargetSchema: "decant_nowhere"})
		wantError(t, err, "in 3 tables", "the target has no table decant_nowhere.t")
	})
}

func TestVerifyPartitionsAndGeneratedColumns(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.Postgres, `CREATE TABLE t (id int, twice int GENERATED ALWAYS AS (id * 2) STORED) PARTITION BY RANGE (id);
		CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (5); CREATE TABLE high PARTITION OF t DEFAULT; INSERT INTO t SELECT generate_series(1, 9)`)
	target := database(t, testdb.Postgres, `CREATE TABLE t (id int, twice int GENERATED ALWAYS AS (least(id * 2, 17)) STORED) PARTITION BY HASH (id); CREATE SCHEMA parts;
		CREATE TABLE parts.a PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 0); CREATE TABLE b PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 1) PARTITION BY LIST (id);
		CREATE TABLE c PARTITION OF b DEFAULT; INSERT INTO t SELECT generate_series(1, 9)`)
	_, samples := mustDiffer(t, source, target, decant.Job{PerTable: []job.Table{{Key: []string{"id"}}}})
	equal(t, "samples", samples, []string{"t: changed id=9 twice:18→17"})
}

// More rows differ than are sorted in memory, and in one table all have one key.
func TestVerifyCountsWideDifferences(t *testing.T) {
	t.Parallel()
	const table = "CREATE TABLE t (id int PRIMARY KEY, v int); CREATE TABLE same (v int);"
	source := database(t, testdb.SQLite, table+`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100000) INSERT INTO t SELECT i, i FROM n;
		INSERT INTO same SELECT 1 FROM t`)
	target := database(t, testdb.Postgres, table+`INSERT INTO t SELECT i, i + i % 2 FROM generate_series(1001, 100500) i; INSERT INTO same SELECT 1 FROM generate_series(1, 100002)`)
	counts, samples := mustDiffer(t, source, target, decant.Job{Jobs: 3, ChunkBytes: 400_000})
	equal(t, "counts", counts, []string{"same 0/2/0", "t 1000/500/49500"})
	equal(t, "samples", len(samples), 1+10)
}

func TestCopyWithVerify(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source := database(t, testdb.SQLite, `CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (1, 1), (2, -2), (3, 3)`)
		target := database(t, e, `CREATE TABLE t (id int PRIMARY KEY, n int CHECK (n >= 0)); INSERT INTO t VALUES (2, 0), (9, 9)`)
		j := decant.Job{IfExists: job.Upsert, OnError: job.Reject, Rejects: t.TempDir(), Verify: true}
		for _, j.IfExists = range []job.IfExists{job.Upsert, job.Truncate} {
			report, err := tryCopy(t, source, target, j)
			if !errors.As(err, new(*decant.IncompleteError)) || report.Verification[0].Rejected != 1 {
				t.Fatalf("%s: a rejected row is no difference, but got %v", j.IfExists, err)
			}
		}

		// A row that is changed behind the copy's back is one, and keeps --after from running.
		j.Source, j.Target, j.After = source.URL, target.URL, []string{"DELETE FROM t"}
		report, err := decant.Copy(t.Context(), j, decant.WithEvents(func(e decant.Event) {
			if e.Kind == decant.EventStepStarted && e.Step == "Verify" {
				target.Exec(t, "UPDATE t SET n = 4 WHERE id = 3")
			}
		}))
		equal(t, "different", errors.As(err, new(*decant.DifferencesError)), true)
		equal(t, "has the sample", slices.Contains(findings(report), "t: changed id=3 n:3→4"), true)
		expect(t, target, "SELECT count(*) FROM t", "2")
	})
}

func TestVerifyBesideTheSource(t *testing.T) {
	t.Parallel()
	db, j := database(t, testdb.Postgres, "CREATE TABLE t (id int); INSERT INTO t VALUES (1)"), decant.Job{Rename: "{table}_copy"}
	mustCopy(t, db, db, j)
	equal(t, "tables", len(mustVerify(t, db, db, j).Verification), 1)
}
