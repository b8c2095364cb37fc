package test

import (
	"compress/gzip"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

var inChunks = decant.Job{Jobs: 1, ChunkBytes: 12 << 10}

// cutOff cancels a copy once so many chunks are committed, and returns its error.
func cutOff(t *testing.T, source, target *testdb.DB, j decant.Job, chunks int) error {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	j.Source, j.Target = source.URL, target.URL
	_, err := decant.Copy(ctx, j, decant.WithEvents(func(e decant.Event) {
		if e.Kind == decant.EventChunkDone {
			if chunks--; chunks == 0 {
				cancel()
			}
		}
	}))
	if stopped, ok := errors.AsType[*decant.StoppedError](err); !ok || !stopped.Resumable || !errors.Is(err, context.Canceled) {
		t.Fatalf("the copy was not cut off so that it can go on: %v", err)
	}
	return err
}

// resume goes on with a job, and returns the number of rows that it has written itself.
func resume(t *testing.T, source, target *testdb.DB, j decant.Job) (written int64, report *decant.Report) {
	t.Helper()
	j.Source, j.Target, j.Resume = source.URL, target.URL, true
	var loading bool
	report, err := decant.Copy(t.Context(), j, decant.WithEvents(func(e decant.Event) {
		if loading = loading || e.Kind == decant.EventTableStarted; loading && e.Kind == decant.EventChunkDone {
			written += e.Rows
		}
	}))
	if err != nil {
		t.Fatal(err)
	}
	return written, report
}

func rowsOnShelves(t *testing.T, db *testdb.DB) (count int64) {
	t.Helper()
	if _, err := fmt.Sscan(db.Query(t, "SELECT (SELECT count(*) FROM here) + (SELECT count(*) FROM there)")[0], &count); err != nil {
		t.Fatal(err)
	}
	return count
}

func TestResumeKeepsWhatIsThere(t *testing.T) {
	t.Parallel()
	routes(t, testdb.Engines, []testdb.Engine{testdb.Postgres, testdb.MariaDB, testdb.SQLite}, func(t *testing.T, from, to testdb.Engine) {
		source, target := shelves(t, from), testdb.New(t, to)
		wantError(t, cutOff(t, source, target, inChunks, 3), "unfinished", "--resume")
		kept := rowsOnShelves(t, target)

		_, err := tryCopy(t, source, target, inChunks)
		wantRefusal(t, err, "unfinished copy", "--resume")
		written, report := resume(t, source, target, decant.Job{Jobs: 3})
		equal(t, "rows written, and in the report", []int64{written, report.Total.Rows}, []int64{shelfRows - kept, shelfRows})
		wantEachOnce(t, target)
		equal(t, "tables", tablesOf(t, target), []string{"here", "there"})
		refuses(t, target, "INSERT INTO here VALUES (0, 'a key twice')")
	})
}

// Chunks by an integer key are reloaded one by one.
func TestResumeReloadsOnlyWhatDiffers(t *testing.T) {
	t.Parallel()
	routes(t, []testdb.Engine{testdb.MariaDB, testdb.SQLite}, testdb.Engines, func(t *testing.T, from, to testdb.Engine) {
		source := database(t, from, "CREATE TABLE t (id INTEGER PRIMARY KEY, note text); INSERT INTO t SELECT n + 1, '"+strings.Repeat("x", 60)+"' FROM "+numbers(2000)+";"+analyze(from, "t"))
		target := testdb.New(t, to)
		_ = cutOff(t, source, target, inChunks, 4)
		missing := 2000 - int64(len(target.Query(t, "SELECT id FROM t")))
		source.Exec(t, "UPDATE t SET note = 'changed' WHERE id = 2; DELETE FROM t WHERE id = 3")
		if written, _ := resume(t, source, target, inChunks); written <= missing || written > missing+(2000-missing)/2 {
			t.Errorf("%d rows were written, of which %d were missing", written, missing)
		}
		const all = "SELECT * FROM t ORDER BY id"
		expect(t, target, all, source.Query(t, all)...)
	})
}

// Updated rows move out of the pages that were copied, into those that were not.
func TestResumeAfterRowsHaveMoved(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.Postgres, "CREATE TABLE t AS SELECT n AS id, repeat('x', 60) AS note FROM generate_series(1, 2000) n")
	target := testdb.New(t, testdb.MariaDB)
	_ = cutOff(t, source, target, inChunks, 5)
	source.Exec(t, "UPDATE t SET note = note WHERE id % 100 = 0")
	resume(t, source, target, inChunks)
	expect(t, target, "SELECT count(*), count(DISTINCT id) FROM t", "2000|2000")
}

func TestResumeRemovesWhatATableCouldNotRollBack(t *testing.T) {
	t.Parallel()
	source, target := shelves(t, testdb.MariaDB), testdb.New(t, testdb.MariaDB)
	source.Exec(t, "ALTER TABLE here ENGINE = MyISAM; ALTER TABLE there ENGINE = MyISAM, DROP PRIMARY KEY")
	_ = cutOff(t, source, target, inChunks, 2)
	// These stand for the rows of chunks that were under way.
	target.Exec(t, "INSERT IGNORE INTO here SELECT * FROM "+source.Name+".here WHERE id > 1990; INSERT INTO there SELECT * FROM "+source.Name+".there LIMIT 5")
	resume(t, source, target, inChunks)
	wantEachOnce(t, target)
}

func TestResumeStartsAgainWhenThePlanIsOutdated(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		for _, c := range []struct{ source, target, why string }{
			{"ALTER TABLE here ADD extra int", "", "columns have changed"},
			{"INSERT INTO there VALUES ('007x', 'no number')", "", "call for other types"},
			{"", "DROP TABLE here", "is gone"},
		} {
			if e == testdb.SQLite && strings.Contains(c.why, "types") {
				continue // between like engines, no type depends on the values
			}
			source, target := shelves(t, testdb.SQLite), testdb.New(t, e)
			_ = cutOff(t, source, target, inChunks, 2)
			source.Exec(t, "SELECT 1;"+c.source)
			target.Exec(t, "SELECT 1;"+c.target)
			j := inChunks
			j.Verify = true
			_, report := resume(t, source, target, j)
			wantError(t, errors.New(strings.Join(report.Warnings, "\n")), c.why, "start again")
			equal(t, "rows", rowsOnShelves(t, target), rowsOnShelves(t, source))
			equal(t, "tables", tablesOf(t, target), []string{"here", "there"})
		}
	})
}

func TestResumeIsRefused(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source, target := shelves(t, testdb.SQLite), testdb.New(t, e)
		_ = cutOff(t, source, target, inChunks, 2)
		_, err := tryCopy(t, source, target, decant.Job{Resume: true, Casts: []string{"type int to bigint"}})
		wantRefusal(t, err, "had no --cast")

		target.Exec(t, "INSERT INTO here VALUES (-1, 'by the application')")
		_, err = tryCopy(t, source, target, decant.Job{Resume: true})
		wantRefusal(t, err, "others have added rows to", "here")
		expect(t, target, "SELECT note FROM here WHERE id = -1", "by the application")
	})
}

func TestReplaceAndTruncateClearAnUnfinishedRun(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source := shelves(t, testdb.SQLite)
		for _, mode := range []job.IfExists{job.Replace, job.Truncate} {
			target := testdb.New(t, e)
			_ = cutOff(t, source, target, inChunks, 8)
			for _, j := range []decant.Job{{IfExists: job.Append}, {IfExists: job.Skip}, {IfExists: mode, Tables: []string{"here"}}} {
				_, err := tryCopy(t, source, target, j)
				wantRefusal(t, err, "unfinished copy")
			}
			mustCopy(t, source, target, decant.Job{IfExists: mode})
			wantEachOnce(t, target)
			equal(t, "tables", tablesOf(t, target), []string{"here", "there"})
			// The unfinished run had not built this key yet.
			refuses(t, target, "INSERT INTO there VALUES (1, 'a key twice')")
		}
	})
}

func TestAnUnfinishedReplaceBlocksNothing(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source, target := shelves(t, testdb.SQLite), testdb.New(t, e)
		mustCopy(t, source, target, schemaOnly)
		j := inChunks
		j.IfExists = job.Replace
		wantError(t, cutOff(t, source, target, j, 3), "old tables are as they were")
		equal(t, "rows", rowsOnShelves(t, target), int64(0))

		// What it has left is no part of that database's data.
		onward := testdb.New(t, testdb.SQLite)
		mustCopy(t, target, onward, decant.Job{})
		equal(t, "tables of a copy", tablesOf(t, onward), []string{"here", "there"})

		mustCopy(t, source, target, decant.Job{IfExists: job.Append})
		wantEachOnce(t, target)
		equal(t, "tables", tablesOf(t, target), []string{"here", "there"})
	})
}

func TestResumeWithNothingToResume(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		const log = "CREATE TABLE log (n int);"
		source := database(t, testdb.SQLite, log+"INSERT INTO log VALUES (1), (2)")
		// The first run never began, and the others follow one that was killed as it ended.
		for _, c := range []struct {
			mode   job.IfExists
			before string
			want   []string
		}{{"", "SELECT 1", []string{"1", "2"}}, {job.Append, log + "INSERT INTO log VALUES (0)", []string{"0", "1", "2"}}} {
			target := database(t, e, c.before)
			for range 2 {
				resume(t, source, target, decant.Job{IfExists: c.mode})
				expect(t, target, "SELECT n FROM log ORDER BY n", c.want...)
			}
			target.Exec(t, "DELETE FROM log WHERE n = 2")
			_, err := tryCopy(t, source, target, decant.Job{IfExists: c.mode, Resume: true})
			wantRefusal(t, err, "no unfinished")
		}
	})
}

func TestResumeRunsEachHookOnce(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source, target := shelves(t, testdb.SQLite), database(t, e, "CREATE TABLE log (word varchar(9))")
		j := inChunks
		j.Before, j.After = []string{"INSERT INTO log VALUES ('before')"}, []string{"INSERT INTO log VALUES ('after')", "DELETE FROM here", "DELETE FROM there"}
		_ = cutOff(t, source, target, j, 2)

		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		j.Source, j.Target, j.Resume = source.URL, target.URL, true
		_, err := decant.Copy(ctx, j, decant.WithEvents(func(e decant.Event) {
			if e.Object == "statement 3 of --after" {
				cancel()
			}
		}))
		wantFailure(t, err, context.Canceled, "--resume")
		resume(t, source, target, j)
		expect(t, target, "SELECT word FROM log ORDER BY 1", "after", "before")
		equal(t, "rows", rowsOnShelves(t, target), int64(0))
	})
}

// A process that was taken for dead wakes up once another has finished its work.
func TestATakenOverRunWritesNoMore(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source, target := database(t, testdb.SQLite, "CREATE TABLE t AS SELECT n, hex(zeroblob(30)) AS note FROM "+numbers(2000)), testdb.New(t, e)
		j, chunks := inChunks, 0
		j.Source, j.Target = source.URL, target.URL
		_, err := decant.Copy(t.Context(), j, decant.WithEvents(func(e decant.Event) {
			if e.Kind == decant.EventChunkDone {
				if chunks++; chunks == 2 {
					resume(t, source, target, inChunks)
				}
			}
		}))
		wantError(t, err, "taken over")
		expect(t, target, "SELECT count(*), count(DISTINCT n) FROM t", "2000|2000")
	})
}

func TestAppendsRunSideBySide(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		const log = "CREATE TABLE log (n int);"
		first, second, target := database(t, testdb.SQLite, log+"INSERT INTO log VALUES (1)"), database(t, testdb.SQLite, log+"INSERT INTO log VALUES (2)"), database(t, e, log)
		_, err := decant.Copy(t.Context(), decant.Job{Source: first.URL, Target: target.URL, IfExists: job.Append}, decant.WithEvents(func(e decant.Event) {
			if e.Kind == decant.EventTableStarted || e.Kind == decant.EventTableDone {
				mustCopy(t, second, target, decant.Job{IfExists: job.Append})
			}
		}))
		if err != nil {
			t.Fatal(err)
		}
		expect(t, target, "SELECT n FROM log ORDER BY n", "1", "2", "2")
	})
}

func TestALedgerHoldsNoPassword(t *testing.T) {
	t.Parallel()
	source, target := shelves(t, testdb.MariaDB), testdb.New(t, testdb.SQLite)
	j := inChunks
	j.After, j.SourceSettings = []string{"SELECT 'hush-hush'"}, []string{"default_master_connection=hush-hush"}
	_ = cutOff(t, source.User(t, "hush-hush", "SELECT"), target, j, 2)
	if header := ledgerHeader(t, target); !strings.Contains(header, source.Name) || strings.Contains(header, "hush") {
		t.Errorf("the header is %s", header)
	}
}

// One who may change a ledger's rows must not be able to change the statements that it holds.
func TestAChangedLedgerIsNotUsed(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		source, target, other := shelves(t, testdb.SQLite), testdb.New(t, e), testdb.New(t, e)
		_, _ = cutOff(t, source, target, inChunks, 2), cutOff(t, source, other, inChunks, 2)
		for _, row := range other.QueryCells(t, "SELECT entry, data FROM "+ledgerOf(t, other)) {
			target.Exec(t, fmt.Sprintf("UPDATE %s SET data = '%s' WHERE entry = '%s'", ledgerOf(t, target), row[1].String, row[0].String))
		}
		_, err := tryCopy(t, source, target, decant.Job{Resume: true})
		wantRefusal(t, err, "changed by hand")
	})
}

func TestAnotherUsersLedgerIsNotRun(t *testing.T) {
	t.Parallel()
	source, target := shelves(t, testdb.SQLite), testdb.New(t, testdb.Postgres)
	user := target.User(t, "writer", "")
	target.Exec(t, "GRANT CREATE ON SCHEMA public TO "+user.Login())
	_ = cutOff(t, source, user, inChunks, 2)
	for _, j := range []decant.Job{{Resume: true}, {IfExists: job.Replace}} {
		_, err := tryCopy(t, source, target, j)
		wantRefusal(t, err, "belongs to another user")
	}
	resume(t, source, user, inChunks)
	wantEachOnce(t, target)
}

// The fixture is a target as a run left it, with a ledger of version 1. Every later release must finish it.
func TestResumeFromVersion1(t *testing.T) {
	t.Parallel()
	script := func(name string) string {
		text, err := os.ReadFile(filepath.Join("testdata", "ledger-1", name))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	source, target := database(t, testdb.SQLite, script("source.sql")), database(t, testdb.SQLite, script("target.sql"))
	missing := 60 - int64(len(target.Query(t, "SELECT id FROM item")))
	written, report := resume(t, source, target, decant.Job{Casts: []string{"column item.name using right-trim"}, Verify: true})
	equal(t, "rows written, in the report, and converted", []int64{written, report.Total.Rows, report.Conversions[len(report.Conversions)-1].Values}, []int64{missing, 60, 60})
	expect(t, target, "SELECT count(*), max(name) FROM item; SELECT name FROM sqlite_master ORDER BY 1", "60|item 9", "item", "item_name", "items")
}

func ledgerOf(t *testing.T, db *testdb.DB) string {
	t.Helper()
	tables := tablesOf(t, db)
	at := slices.IndexFunc(tables, func(name string) bool { return strings.HasPrefix(name, "decant_ledger") })
	if at < 0 {
		t.Fatalf("there is no ledger among %q", tables)
	}
	return tables[at]
}

// ledgerHeader unpacks the header of a small ledger, as docs/resume.md describes it.
func ledgerHeader(t *testing.T, db *testdb.DB) string {
	t.Helper()
	text := db.Query(t, "SELECT data FROM "+ledgerOf(t, db)+" WHERE entry = 'header/0'")[0]
	unpacked, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(text)))
	if err != nil {
		t.Fatal(err)
	}
	header, err := io.ReadAll(unpacked)
	if err != nil {
		t.Fatal(err)
	}
	return string(header)
}
