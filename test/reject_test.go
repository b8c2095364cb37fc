package test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

// rejecting returns a job that rejects rows into a folder of its own.
func rejecting(t *testing.T, j decant.Job) decant.Job {
	j.OnError, j.Rejects = job.Reject, filepath.Join(t.TempDir(), "rejects")
	return j
}

type rejectLine struct {
	Key, Column, Constraint, Reason string
	Row                             map[string]any
}

func rejectLines(t *testing.T, path string) (lines []rejectLine) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range slices.Collect(strings.Lines(string(text)))[1:] {
		lines = append(lines, rejectLine{})
		if err := json.Unmarshal([]byte(line), &lines[len(lines)-1]); err != nil {
			t.Fatal(err)
		}
	}
	return lines
}

// mustReject runs a copy that must finish with one reject file, and returns that and its lines.
func mustReject(t *testing.T, from, to *testdb.DB, j decant.Job) (path string, lines []rejectLine) {
	t.Helper()
	report, err := tryCopy(t, from, to, j)
	incomplete, ok := errors.AsType[*decant.IncompleteError](err)
	if !ok || len(incomplete.Rejects) != 1 || len(incomplete.Failures) > 0 {
		t.Fatalf("got %v, want one reject file", err)
	}
	path = incomplete.Rejects[0].File
	lines = rejectLines(t, path)
	files, _ := os.ReadDir(j.Rejects)
	equal(t, "files, rejected rows and errors", []int64{int64(len(files)), incomplete.Rejects[0].Rows, report.Total.Errors}, []int64{1, int64(len(lines)), int64(len(lines))})
	return path, lines
}

func rejectedIDs(lines []rejectLine) (ids []int) {
	for _, line := range lines {
		ids = append(ids, int(line.Row["id"].(float64)))
	}
	slices.Sort(ids)
	return ids
}

func idsWhere(rows int, is func(id int) bool) (ids []int) {
	for id := 1; id <= rows; id++ {
		if is(id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// numberedRows returns a source whose table t has rows with an id from 1, and these further columns and values.
func numberedRows(t *testing.T, rows int, columns, values string) *testdb.DB {
	return database(t, testdb.SQLite, fmt.Sprintf(`CREATE TABLE t (id integer PRIMARY KEY, %s);
		WITH RECURSIVE n (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < %d) INSERT INTO t SELECT id, %s FROM n`, columns, rows, values))
}

func mendFile(t *testing.T, path string, pairs ...string) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err == nil {
		err = os.WriteFile(path, []byte(strings.NewReplacer(pairs...).Replace(string(text))), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}

var appendRows = decant.Job{IfExists: job.Append}

func TestRejectMendAndReload(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		const columns, table = "day text, n int, name text", "CREATE TABLE t (id int PRIMARY KEY, day date NOT NULL, n int CHECK (n > 0), name varchar(5) UNIQUE)"
		source, target := numberedRows(t, 6, columns, "'2024-02-0' || id, id, 'é' || id"), database(t, e, table)
		clean := database(t, e, table)
		mustCopy(t, source, clean, dataOnly)
		source.Exec(t, `UPDATE t SET day = '2024-02-30' WHERE id = 2; UPDATE t SET n = -3 WHERE id = 3; UPDATE t SET name = 'é1' WHERE id = 4;
			UPDATE t SET day = NULL, name = 'too long' WHERE id = 5`)
		_, err := tryCopy(t, source, target, dataOnly)
		wantError(t, err, "--on-error reject")

		j := rejecting(t, dataOnly)
		path, lines := mustReject(t, source, target, j)
		equal(t, "rejected", rejectedIDs(lines), []int{2, 3, 4, 5})
		equal(t, "the first line", lines[0], rejectLine{
			Key: "id=2", Column: "day", Reason: `"2024-02-30" is not a date of the calendar`, Row: map[string]any{"id": 2.0, "day": "2024-02-30", "n": 2.0, "name": "é2"},
		})
		for _, line := range lines {
			if line.Column+line.Constraint == "" {
				t.Errorf("neither column nor constraint: %+v", line)
			}
		}
		expect(t, target, "SELECT id FROM t ORDER BY id", "1", "6")

		// Rows that are still bad go to another file.
		mendFile(t, path, `"day":"2024-02-30"`, `"day":"2024-02-02"`, `"n":-3`, `"n":"3"`)
		j.Only, j.IfExists = "", job.Append
		report, err := tryCopy(t, &testdb.DB{URL: path}, target, j)
		second := filepath.Join(j.Rejects, "t.2.rejects.jsonl")
		wantError(t, err, "2 rejected rows", "decant copy "+second, "--if-exists append")
		if withPassword := regexp.MustCompile(`://[^/]*:[^/]*@`); withPassword.MatchString(report.Rejects[0].Reload) {
			t.Error("the command has a password")
		}
		equal(t, "the lines of the file that was read", len(rejectLines(t, path)), 4)
		mendFile(t, second, `"name":"é1"`, `"name":"é4"`, `"day":null`, `"day":"2024-02-05"`, `"name":"too long"`, `"name":"é5"`)
		mustCopy(t, &testdb.DB{URL: second}, target, appendRows)
		sameRows(t, clean, target, []string{"t"}, nil)
	})
}

func TestRejectIntoNewTables(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.MariaDB, `SET sql_mode = 'ALLOW_INVALID_DATES'; SET check_constraint_checks = 0;
		CREATE TABLE t (id int PRIMARY KEY, day date NOT NULL, n int CHECK (n > 0), code varchar(5) UNIQUE);
		INSERT INTO t SELECT seq, CASE seq WHEN 3 THEN '2024-02-30' WHEN 40 THEN '0000-00-00' ELSE '2024-02-01' END, if(seq = 7, 0, 1), if(seq = 9, concat(char(0), '8'), seq) FROM seq_1_to_50`)
	for _, mode := range []job.IfExists{job.Fail, job.Replace} {
		target := testdb.New(t, testdb.Postgres)
		if mode == job.Replace {
			target.Exec(t, "CREATE TABLE t (old int)")
		}
		_, lines := mustReject(t, source, target, rejecting(t, decant.Job{IfExists: mode, Casts: []string{"column t.code using remove-null-characters"}}))
		equal(t, "rejected", rejectedIDs(lines), []int{3, 7, 9})
		expect(t, target, "SELECT count(*), count(day) FROM t", "47|46")
	}
}

func TestRejectWhatOnlyTheServerFinds(t *testing.T) {
	const rows = 3000
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		// Each row 11 repeats the code of a row 10, which fails its check, and so stays.
		source := numberedRows(t, rows, "code text, n int, parent int", `'c' || CASE id % 100 WHEN 11 THEN id - 1 WHEN 20 THEN id - 5 WHEN 21 THEN id - 6 ELSE id END,
			CASE id % 100 WHEN 10 THEN 0 WHEN 12 THEN NULL ELSE 1 END, CASE id % 100 WHEN 30 THEN 2 WHEN 31 THEN NULL ELSE 1 END`)
		deferred := map[testdb.Engine]string{testdb.Postgres: "DEFERRABLE INITIALLY DEFERRED"}[e]
		target := database(t, e, `CREATE TABLE p (id int PRIMARY KEY); INSERT INTO p VALUES (1);
			CREATE TABLE t (id int PRIMARY KEY, code varchar(9) UNIQUE, n int CHECK (n > 0), parent int, FOREIGN KEY (parent) REFERENCES p (id) `+deferred+`);
			INSERT INTO t VALUES (-1, 'c77', 1, 1)`)
		bad, statements := []int{10, 20, 21, 30}, new(atomic.Int64)
		through := target
		if e == testdb.SQLite {
			bad = bad[:3] // its foreign keys are looked at only afterwards
			source.Exec(t, "UPDATE t SET parent = 1")
		} else {
			through = &testdb.DB{URL: target.Tap(t, func(string) bool { return statements.Add(1) < 0 })}
		}
		_, lines := mustReject(t, source, through, rejecting(t, appendRows))
		equal(t, "rejected", rejectedIDs(lines), idsWhere(rows, func(id int) bool { return id == 77 || slices.Contains(bad, id%100) }))
		expect(t, target, "SELECT count(*) FROM t", fmt.Sprint(rows+1-len(lines)))
		if statements.Load() > 200 {
			t.Errorf("%d bad rows took %d messages", len(lines), statements.Load())
		}
	})
}

func TestRejectWithoutAScreen(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		source := numberedRows(t, 200, "code int", "CASE WHEN id % 40 = 0 THEN 1 ELSE id END")
		target := database(t, e, "CREATE TABLE t (id int PRIMARY KEY, code int UNIQUE)")
		if e == testdb.Postgres {
			target.Exec(t, "REVOKE TEMPORARY ON DATABASE "+target.Name+" FROM PUBLIC")
		}
		_, lines := mustReject(t, source, target.User(t, "secret", "SELECT, INSERT, TRIGGER"), rejecting(t, appendRows))
		equal(t, "rejected", rejectedIDs(lines), []int{40, 80, 120, 160, 200})

		j := rejecting(t, appendRows)
		_, err := tryCopy(t, source, target.User(t, "secret", "SELECT, TRIGGER"), j)
		if _, statErr := os.Stat(j.Rejects); err == nil || statErr == nil {
			t.Errorf("a missing privilege gave %v, and made rejects: %v", err, statErr == nil)
		}
	})
}

func TestRejectAsksTheServerFirst(t *testing.T) {
	t.Parallel()
	source := numberedRows(t, 50, "code int, n int", "min(id, 49), -1")
	target, j := database(t, testdb.MariaDB, "CREATE TABLE t (id int PRIMARY KEY, code int UNIQUE, n int CHECK (n > 0))"), rejecting(t, dataOnly)
	j.TargetSettings = []string{"check_constraint_checks=0"}
	_, lines := mustReject(t, source, target, j)
	equal(t, "rejected", rejectedIDs(lines), []int{50})

	target, j = database(t, testdb.Postgres, `CREATE TABLE t (id int, code int, n int CHECK (n > 0));
		CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN IF new.id = 9 THEN RAISE ''not nine''; END IF; new.n = new.id - 1; RETURN new; END';
		CREATE TRIGGER f BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION f()`), rejecting(t, dataOnly)
	j.FireTriggers = true
	_, lines = mustReject(t, source, target, j)
	equal(t, "rejected", rejectedIDs(lines), []int{1, 9})
}

func TestRejectDuplicatesAcrossChunks(t *testing.T) {
	const rows, codes = 4000, 3900
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source := numberedRows(t, rows, "code int, filler text", fmt.Sprintf("id * 7919 %% %d, hex(zeroblob(40))", codes))
		target := database(t, e, "CREATE TABLE t (id int PRIMARY KEY, code int UNIQUE, filler text)")
		_, lines := mustReject(t, source, target, rejecting(t, decant.Job{Only: job.OnlyData, Jobs: 4, ChunkBytes: 48 << 10}))
		kept := target.Query(t, "SELECT id FROM t")
		equal(t, "kept", len(kept), codes)
		equal(t, "rejected", rejectedIDs(lines), idsWhere(rows, func(id int) bool { return !slices.Contains(kept, fmt.Sprint(id)) }))
	})
}

func TestRejectByKey(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source := numberedRows(t, 40, "code int, n int", "CASE id WHEN 30 THEN 29 ELSE id END, CASE WHEN id IN (2, 20) THEN 0 ELSE 2 END")
		for mode, want := range map[job.IfExists][]int{job.Upsert: {2, 20, 30}, job.InsertNew: {20, 30}} {
			target := database(t, e, "CREATE TABLE t (id int PRIMARY KEY, code int UNIQUE, n int CHECK (n > 0)); INSERT INTO t VALUES (1, 1, 1), (2, 2, 1)")
			path, lines := mustReject(t, source, target, rejecting(t, decant.Job{IfExists: mode}))
			equal(t, string(mode), rejectedIDs(lines), want)
			expect(t, target, "SELECT count(*), sum(n) FROM t", map[job.IfExists]string{job.Upsert: "38|75", job.InsertNew: "38|74"}[mode])
			mendFile(t, path, `"n":0`, `"n":2`, `"code":29`, `"code":30`)
			mustCopy(t, &testdb.DB{URL: path}, target, decant.Job{IfExists: mode})
			expect(t, target, "SELECT count(*), sum(n) FROM t", map[job.IfExists]string{job.Upsert: "40|80", job.InsertNew: "40|78"}[mode])
		}
	})
}

func TestRejectEveryRowUpToALimit(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source := numberedRows(t, 100, "n", "CASE WHEN id % 2 THEN 'x' ELSE 0 END")
		target, j := database(t, e, "CREATE TABLE t (id int PRIMARY KEY, n int CHECK (n > 0))"), rejecting(t, dataOnly)
		j.MaxRejects = 100
		_, lines := mustReject(t, source, target, j)
		equal(t, "rejected", len(lines), 100)

		j.MaxRejects = 99
		report, err := tryCopy(t, source, target, j)
		wantError(t, err, "the 99 that --max-rejects allows", "t.2.rejects.jsonl", "row id=100")
		equal(t, "status", string(report.Status), "failed")

		j.MaxRejects, j.Rejects = 0, filepath.Join(report.Rejects[0].File, "below a file")
		source.Exec(t, "UPDATE t SET n = 1 WHERE id > 1")
		_, err = tryCopy(t, source, target, j)
		wantError(t, err, "keep rejected rows in")
		expect(t, target, "SELECT count(*) FROM t", "0")
	})
}

func TestRejectRowsThatReferToEachOther(t *testing.T) {
	t.Parallel()
	// Parents come later, the first and the last row are each other's, and 10 takes 9 and 8 with it.
	const rows, table = 600, "CREATE TABLE t (id int PRIMARY KEY, parent int REFERENCES t, code int UNIQUE CHECK (code > 0), filler text)"
	source := numberedRows(t, rows, "parent int, code int, filler text", `CASE WHEN id = 600 THEN 1 WHEN id = 10 THEN -1 WHEN id IN (8, 9) THEN id + 1 WHEN id = 21 THEN 20 ELSE 600 END,
		CASE id WHEN 20 THEN 0 WHEN 590 THEN 5 ELSE id END, hex(zeroblob(1500))`)
	target := database(t, testdb.Postgres, table)
	_, lines := mustReject(t, source, target, rejecting(t, dataOnly))
	equal(t, "rejected", rejectedIDs(lines), []int{8, 9, 10, 20, 21, 590})

	source.Exec(t, "UPDATE t SET parent = NULL WHERE id = 600; DELETE FROM t WHERE id BETWEEN 30 AND 580")
	target = database(t, testdb.Postgres, table)
	target.Exec(t, "REVOKE TEMPORARY ON DATABASE "+target.Name+" FROM PUBLIC")
	_, lines = mustReject(t, source, target.User(t, "secret", "SELECT, INSERT"), rejecting(t, dataOnly))
	equal(t, "rejected without a screen", rejectedIDs(lines), []int{8, 9, 10, 20, 21, 590})
}

func TestRejectCannotUndo(t *testing.T) {
	t.Parallel()
	source := numberedRows(t, 3, "code int", "1")
	_, err := tryCopy(t, source, database(t, testdb.MariaDB, "CREATE TABLE t (id int, code int UNIQUE) ENGINE = MyISAM"), rejecting(t, dataOnly))
	wantError(t, err, "Duplicate entry", "no transactions")

	source.Exec(t, "CREATE TABLE u (id int, t int); INSERT INTO u VALUES (1, 9)")
	_, err = tryCopy(t, source, database(t, testdb.Postgres, `CREATE TABLE t (id int PRIMARY KEY, code int); CREATE TABLE u (id int PRIMARY KEY, t int REFERENCES t);
		ALTER TABLE t ADD FOREIGN KEY (code) REFERENCES u`), rejecting(t, dataOnly))
	wantError(t, err, "checked as a whole")
}

func TestRejectOnceThroughARetry(t *testing.T) {
	t.Parallel()
	source := numberedRows(t, 20, "n", "CASE id WHEN 1 THEN 'x' ELSE id % 10 END")
	target := database(t, testdb.Postgres, `CREATE TABLE t (id int, n int CHECK (n > 0)); CREATE SEQUENCE attempts;
		CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN IF nextval(''attempts'') = 1 THEN RAISE serialization_failure; END IF; RETURN new; END';
		CREATE FUNCTION g() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN SET CONSTRAINTS ALL DEFERRED; RETURN NULL; END';
		CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON t DEFERRABLE FOR EACH ROW EXECUTE FUNCTION f();
		CREATE TRIGGER defer BEFORE INSERT ON t EXECUTE FUNCTION g()`)
	_, lines := mustReject(t, source, target, rejecting(t, decant.Job{Only: job.OnlyData, FireTriggers: true, MaxRejects: 3}))
	equal(t, "rejected", rejectedIDs(lines), []int{1, 10, 20})
	expect(t, target, "SELECT count(*), nextval('attempts') FROM t", "17|19")
}

func TestRejectAtomically(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source, target := numberedRows(t, 30, "n int", "id % 10"), database(t, e, "CREATE TABLE t (id int, n int CHECK (n > 0))")
		j := rejecting(t, decant.Job{Only: job.OnlyData, Atomic: true, After: []string{"DELETE FROM missing"}})
		report, err := tryCopy(t, source, target, j)
		wantError(t, err, "rolled back")
		equal(t, "rejected", rejectedIDs(rejectLines(t, report.Rejects[0].File)), []int{10, 20, 30})
		equal(t, "the command", report.Rejects[0].Reload, "")
		mustReject(t, source, target, rejecting(t, decant.Job{Only: job.OnlyData, Atomic: true}))
		expect(t, target, "SELECT count(*) FROM t", "27")
	})
}

func TestRejectOnceThroughResume(t *testing.T) {
	onEach(t, []testdb.Engine{testdb.Postgres, testdb.MariaDB}, func(t *testing.T, e testdb.Engine) {
		const rows = 2000
		source := numberedRows(t, rows, "n int, filler text", "id % 100, hex(zeroblob(40))")
		want := idsWhere(rows, func(id int) bool { return id%100 == 0 })
		target := database(t, e, "CREATE TABLE t (id int PRIMARY KEY, n int CHECK (n > 0), filler text)")
		j := rejecting(t, decant.Job{Only: job.OnlyData, Jobs: 1, ChunkBytes: 48 << 10, MaxRejects: 20, Retries: job.NoRetries})
		var commits int
		cut := target.Tap(t, func(sent string) bool {
			if _, err := os.Stat(j.Rejects); err == nil && strings.Contains(sent, "COMMIT") {
				commits++
			}
			return commits == 2
		})
		_, err := tryCopy(t, source, &testdb.DB{URL: cut}, j)
		wantError(t, err, "--resume")
		j.Resume = true
		_, lines := mustReject(t, source, target, j)
		equal(t, "rejected", rejectedIDs(lines), want)
		expect(t, target, "SELECT count(*) FROM t", "1980")
	})
}
