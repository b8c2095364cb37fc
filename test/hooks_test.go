package test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

func TestHooks(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source, target := database(t, testdb.SQLite, people+"INSERT INTO person VALUES (1, 'a', 1)"), testdb.New(t, e)
		j := decant.Job{
			Only: job.OnlyData, Verify: true, Before: []string{people + "CREATE TABLE log (n int)", "INSERT INTO log SELECT count(*) FROM person"},
			After: []string{"INSERT INTO log SELECT count(*) FROM person WHERE mail <> 'hush'; UPDATE person SET age = 2"},
		}
		report := mustCopy(t, source, target, j)
		expect(t, target, "SELECT n FROM log ORDER BY n; SELECT age FROM person", "0", "1", "2")
		if text, _ := json.Marshal(report); strings.Contains(string(text), "hush") {
			t.Error("the report has a hook's text")
		}

		_, err := tryCopy(t, source, target, decant.Job{IfExists: job.Truncate, Before: []string{"DELETE FROM log", "wrong"}})
		wantError(t, err, "statement 2 of --before", "have run")
		expect(t, target, "SELECT age FROM person", "2")

		_, err = tryCopy(t, source, target, decant.Job{IfExists: job.Truncate, After: []string{"wrong", "DELETE FROM person"}})
		if _, incomplete := errors.AsType[*decant.IncompleteError](err); !incomplete {
			t.Errorf("a wrong --after gave %v", err)
		}
		expect(t, target, "SELECT age FROM person", "1")
		equal(t, "tables", tablesOf(t, target), []string{"log", "person"})
	})
}

func TestAHooksPasswordIsNotQuoted(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		_, err := tryCopy(t, database(t, testdb.SQLite, people), testdb.New(t, e), decant.Job{Before: []string{"UPDATE t SET password 'hunter2'"}})
		if wantError(t, err, "statement 1 of --before"); strings.Contains(err.Error(), "hunter2") {
			t.Error(err)
		}
	})
}

func TestResumeRunsNoHookOnAFinishedTarget(t *testing.T) {
	t.Parallel()
	source, target := shelves(t, testdb.SQLite), database(t, testdb.SQLite, "CREATE TABLE log (n int)")
	for range 2 {
		mustCopy(t, source, target, decant.Job{Resume: true, Before: []string{"INSERT INTO log VALUES (1)"}})
	}
	expect(t, target, "SELECT n FROM log", "1")
}

func TestHooksHaveForeignKeysOn(t *testing.T) {
	onEach(t, mysqlFamily, func(t *testing.T, e testdb.Engine) {
		source := database(t, testdb.SQLite, people)
		for _, atomic := range []bool{false, true} {
			target := database(t, e, people+`CREATE TABLE pet (owner int, FOREIGN KEY (owner) REFERENCES person (id) ON DELETE CASCADE);
				INSERT INTO person VALUES (1, 'a', 1); INSERT INTO pet VALUES (1)`)
			mustCopy(t, source, target, decant.Job{IfExists: job.Append, Atomic: atomic, Before: []string{"DELETE FROM person"}})
			expect(t, target, "SELECT * FROM pet")
		}
	})
}

func TestSettingsReachEveryConnection(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.Postgres, `CREATE VIEW a AS SELECT current_setting('app.tenant') AS v, n FROM generate_series(1, 5000) n;
		CREATE VIEW b AS TABLE a; CREATE VIEW c AS TABLE a`)
	target := database(t, testdb.Postgres, "CREATE TABLE a (v text, n int, w text DEFAULT current_setting('app.loader')); CREATE TABLE b (LIKE a INCLUDING ALL); CREATE TABLE c (LIKE a INCLUDING ALL)")
	mustCopy(t, source, target, decant.Job{
		Tables: []string{"a", "b", "c"}, Only: job.OnlyData, Jobs: 3, SourceSettings: []string{"app.tenant=it's; a=b"}, TargetSettings: []string{"app.loader = 'nightly'"},
	})
	expect(t, target, "SELECT v, w FROM a UNION SELECT v, w FROM b UNION SELECT v, w FROM c", "it's; a=b|nightly")
}

// batchSizes copies a table, and returns the rows of each batch.
func batchSizes(t *testing.T, j decant.Job) (sizes []int64) {
	t.Helper()
	j.Target = testdb.New(t, testdb.SQLite).URL
	_, err := decant.Copy(t.Context(), j, decant.WithEvents(func(e decant.Event) {
		if e.Kind == decant.EventProgress {
			sizes = append(sizes, e.Rows)
		}
	}))
	if err != nil {
		t.Fatal(err)
	}
	return sizes
}

func TestBatchLimits(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		j := decant.Job{Source: shelves(t, e).URL, Tables: []string{"here"}}
		equal(t, "batches", batchSizes(t, j), []int64{1000})
		j.BatchRows = 400
		equal(t, "batches of 400 rows", batchSizes(t, j), []int64{400, 400, 200})
		j.BatchRows, j.BatchBytes = 0, 16<<10
		if sizes := batchSizes(t, j); len(sizes) < 4 || slices.Max(sizes) > 16<<10/60 {
			t.Errorf("batches of 16 kB have %d rows", sizes)
		}
	})
}

// The view is slower than the timeout, however fast the machine is. Its rows are too long for the server to hold them back.
func TestBatchTimeout(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.Postgres, "CREATE VIEW slow AS SELECT repeat('x', 20000) || pg_sleep(0.1) AS v FROM generate_series(1, 8)")
	if sizes := batchSizes(t, decant.Job{Source: source.URL, Tables: []string{"slow"}, BatchTimeout: time.Millisecond}); len(sizes) < 2 {
		t.Errorf("the batches have %d rows", sizes)
	}
}

// A limit gives the least time that a copy can take, which no slow machine makes untrue.
func TestRateLimit(t *testing.T) {
	t.Parallel()
	source := shelves(t, testdb.Postgres)
	for _, j := range []decant.Job{{RowsPerSecond: shelfRows / 2}, {BytesPerSecond: shelfRows / 2 * 64}} {
		t.Run(fmt.Sprint(j.RowsPerSecond, j.BytesPerSecond), func(t *testing.T) {
			t.Parallel()
			target, start := testdb.New(t, testdb.MariaDB), time.Now()
			j.Jobs, j.ChunkBytes = 4, 16<<10
			mustCopy(t, source, target, j)
			if took := time.Since(start); took < 1800*time.Millisecond {
				t.Errorf("two seconds' worth of rows took %v", took)
			}
			wantEachOnce(t, target)
		})
	}
}
