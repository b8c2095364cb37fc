package test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

func TestTablesMadeAnewAreNotAnEarlierRuns(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source := shelves(t, testdb.SQLite)
		for _, j := range []decant.Job{dataOnly, {IfExists: job.Append}} {
			target := testdb.New(t, e)
			_ = cutOff(t, source, target, inChunks, 2)
			target.Exec(t, `DROP TABLE here; CREATE TABLE here (id int, note varchar(60), mine int DEFAULT 7);
				DROP TABLE there; CREATE TABLE there (id int, note varchar(60)); CREATE UNIQUE INDEX mine ON there (id, note)`)
			mustCopy(t, source, target, j)
			wantEachOnce(t, target)
			expect(t, target, "SELECT DISTINCT mine FROM here", "7")
			accepts(t, target, "INSERT INTO there VALUES (1, 'the source has a key on id alone')")
			equal(t, "tables", tablesOf(t, target), []string{"here", "there"})
		}
	})
}

// Half-made tables lack their keys, so no later run may take them for tables that are there to be loaded.
func TestHalfMadeTablesAreNeverLoadedAsTheyAre(t *testing.T) {
	t.Parallel()
	source, target := shelves(t, testdb.SQLite), testdb.New(t, testdb.Postgres)
	_ = cutOff(t, source, target, inChunks, 2)
	target.Exec(t, "INSERT INTO there VALUES (-1, 'by the application'); CREATE VIEW hindrance AS TABLE here")
	for _, j := range []decant.Job{{IfExists: job.Append, Tables: []string{"there"}}, {IfExists: job.Truncate, Only: job.OnlyData}} {
		_, err := tryCopy(t, source, target, j)
		wantRefusal(t, err, "unfinished copy")
	}
	for range 2 {
		_, err := tryCopy(t, source, target, decant.Job{IfExists: job.Truncate})
		wantError(t, err, "cannot be removed", "hindrance")
	}
	target.Exec(t, "DROP VIEW hindrance")
	mustCopy(t, source, target, decant.Job{IfExists: job.Truncate})
	equal(t, "keys", target.Query(t, "SELECT conname FROM pg_constraint WHERE contype = 'p' AND connamespace = 'public'::regnamespace ORDER BY 1"), []string{"here_pkey", "there_pkey"})
}

func TestAnUnfinishedRunIsFoundFromItsOtherSchemas(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.Postgres, "CREATE SCHEMA a; CREATE TABLE a.t AS SELECT 1 AS n; CREATE SCHEMA b; CREATE TABLE b.t AS SELECT generate_series(1, 2000) AS n")
	target := testdb.New(t, testdb.Postgres)
	_ = cutOff(t, source, target, inChunks, 2)
	_, err := tryCopy(t, source, target, decant.Job{IfExists: job.Append, Schemas: []string{"b"}, TargetSchema: "b"})
	wantRefusal(t, err, "unfinished copy", "a.decant_ledgers_")
	resume(t, source, target, inChunks)
	expect(t, target, "SELECT count(*) FROM b.t", "2000")
}

func TestASwapThatFailsIsNotTakenForDone(t *testing.T) {
	onEach(t, mysqlFamily, func(t *testing.T, e testdb.Engine) {
		source, target := shelves(t, testdb.SQLite), database(t, e, "CREATE TABLE here (id int); INSERT INTO here VALUES (-1)")
		j := inChunks
		j.IfExists = job.Replace
		_ = cutOff(t, source, target, j, 2)
		target.Exec(t, "CREATE TABLE there (id int)")
		j.Resume = true
		_, err := tryCopy(t, source, target, j)
		wantError(t, err, "there", "already exists", "old tables are as they were")
		expect(t, target, "SELECT id FROM here; DROP TABLE there", "-1")
		mustCopy(t, source, target, j)
		wantEachOnce(t, target)
	})
}

// The first run wakes up just before its swap, when a second has staged half of its own rows.
func TestATakenOverRunPublishesNothing(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source, target := shelves(t, testdb.SQLite), testdb.New(t, e)
		mustCopy(t, source, target, schemaOnly)
		j := inChunks
		j.Source, j.Target, j.IfExists = source.URL, target.URL, job.Replace
		woken := false
		_, err := decant.Copy(t.Context(), j, decant.WithEvents(func(e decant.Event) {
			if e.Kind == decant.EventStepStarted && e.Step == "Publish tables" && !woken {
				woken = true
				_ = cutOff(t, source, target, j, 2)
			}
		}))
		if err == nil || rowsOnShelves(t, target) != 0 {
			t.Errorf("%d rows were published: %v", rowsOnShelves(t, target), err)
		}
		resume(t, source, target, j)
		wantEachOnce(t, target)
	})
}

func TestAResumedTruncateLooksAtOtherTablesAgain(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.SQLite, people)
	target := database(t, testdb.Postgres, people+"CREATE TABLE pet (owner int REFERENCES person ON DELETE CASCADE); INSERT INTO person VALUES (1, 'a', 1)")
	var clearing bool
	address := target.Judged(t, func(data []byte, _ bool) (testdb.Fault, int) {
		if clearing = clearing || strings.Contains(string(data), "(DELETE FROM"); clearing {
			return testdb.Outage, 0
		}
		return testdb.NoFault, 0
	})
	_, err := decant.Copy(t.Context(), decant.Job{Source: source.URL, Target: address, IfExists: job.Truncate, Retries: job.NoRetries})
	wantError(t, err, "--resume")
	target.Exec(t, "INSERT INTO pet VALUES (1)")
	_, err = tryCopy(t, source, target, decant.Job{IfExists: job.Truncate, Resume: true})
	wantRefusal(t, err, "pet")
	expect(t, target, "TABLE pet", "1")
}

func TestResumeWithRejectsStartsAgain(t *testing.T) {
	t.Parallel()
	source, target := shelves(t, testdb.Postgres), database(t, testdb.Postgres, oldShelves+"DELETE FROM here; DELETE FROM there")
	j := inChunks
	j.Only = job.OnlyData
	_, err := tryCopy(t, source, target, j)
	wantError(t, err, "--on-error reject", "--resume")
	j.Resume, j.OnError, j.Rejects = true, job.Reject, t.TempDir()
	report, _ := tryCopy(t, source, target, j)
	wantError(t, fmt.Errorf("%s", contentOf(t, report.Rejects[0].File)), `"row":{"id":1999,"note":"xxx`)
	equal(t, "rows", rowsOnShelves(t, target), int64(shelfRows-1))
}

func TestARunThatIsAtWorkIsLeftAlone(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		source, target := shelves(t, testdb.SQLite), testdb.New(t, e)
		mustCopy(t, source, target, schemaOnly)
		j, tried := decant.Job{Source: source.URL, Target: target.URL, IfExists: job.Append}, false
		_, err := decant.Copy(t.Context(), j, decant.WithEvents(func(e decant.Event) {
			if e.Kind == decant.EventProgress && !tried {
				tried = true
				_, err := decant.Copy(context.WithoutCancel(t.Context()), j)
				wantRefusal(t, err, "still has a transaction open")
			}
		}))
		if err != nil {
			t.Fatal(err)
		}
		wantEachOnce(t, target)
	})
}

func TestResumeWithManyChunks(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.MariaDB, "CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t SELECT n FROM "+numbers(1100)+"; ANALYZE TABLE t")
	target, j := testdb.New(t, testdb.Postgres), decant.Job{Jobs: 1, ChunkBytes: 1}
	_ = cutOff(t, source, target, j, 5)
	expect(t, target, "SELECT entry FROM "+ledgerOf(t, target)+" WHERE entry LIKE 'cuts%' ORDER BY 1", "cuts/0", "cuts/0/1", "cuts/0/2")
	j.Jobs = 4
	resume(t, source, target, j)
	expect(t, target, "SELECT count(*) FROM t", "1100")
}
