package test

import (
	"sync"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

const keylessShelves = "CREATE TABLE here (id int, note varchar(60)); CREATE TABLE there (id int, note varchar(60))"

func TestRunsThatStartTogetherDoubleNothing(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		source := shelves(t, testdb.SQLite)
		for _, j := range []decant.Job{dataOnly, {IfExists: job.Truncate, ChunkBytes: 16 << 10}} {
			target := database(t, e, keylessShelves)
			j.Source, j.Target = source.URL, target.URL
			var planned, ended sync.WaitGroup
			errs := make([]error, 2)
			planned.Add(len(errs))
			for i := range errs {
				ended.Go(func() {
					_, errs[i] = decant.Copy(t.Context(), j, decant.WithEvents(func(e decant.Event) {
						if e.Kind == decant.EventPlanned {
							planned.Done()
							planned.Wait()
						}
					}))
				})
			}
			if ended.Wait(); errs[0] != nil && errs[1] != nil {
				t.Errorf("neither went on: %v", errs)
			}
			wantEachOnce(t, target)
			equal(t, "tables", tablesOf(t, target), []string{"here", "there"})
		}
	})
}

func TestARefusedRunLeavesALiveOneAlone(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		source, target := shelves(t, testdb.SQLite), database(t, e, keylessShelves)
		j := dataOnly
		j.Source, j.Target, j.Jobs = source.URL, target.URL, 1
		// The second run finds a ledger without rows, and the first commits some before the second takes it.
		looked, committed, refused := make(chan struct{}), make(chan struct{}), make(chan error, 1)
		start := sync.OnceFunc(func() {
			go func() {
				_, err := decant.Copy(t.Context(), j, decant.WithEvents(func(e decant.Event) {
					if e.Kind == decant.EventStepStarted && e.Step == "Clear unfinished runs" {
						close(looked)
						<-committed
					}
				}))
				refused <- err
			}()
			<-looked
		})
		release := sync.OnceFunc(func() {
			close(committed)
			wantRefusal(t, <-refused, "is at work")
		})
		_, err := decant.Copy(t.Context(), j, decant.WithEvents(func(e decant.Event) {
			switch e.Kind {
			case decant.EventTableStarted:
				start()
			case decant.EventChunkDone:
				release()
			}
		}))
		if err != nil {
			t.Fatal(err)
		}
		wantEachOnce(t, target)
	})
}

func TestARunWaitsForItsLedgerToBeGivenBack(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		source, target := shelves(t, testdb.SQLite), testdb.New(t, e)
		j := inChunks
		j.Source, j.Target = source.URL, target.URL
		var back sync.WaitGroup
		borrow := sync.OnceFunc(func() {
			name := ledgerOf(t, target)
			target.Exec(t, "ALTER TABLE "+name+" RENAME TO borrowed")
			back.Go(func() {
				target.Exec(t, "SELECT "+map[bool]string{true: "pg_sleep", false: "sleep"}[e == testdb.Postgres]+"(0.05); ALTER TABLE borrowed RENAME TO "+name)
			})
		})
		_, err := decant.Copy(t.Context(), j, decant.WithEvents(func(e decant.Event) {
			if e.Kind == decant.EventChunkDone {
				borrow()
			}
		}))
		if back.Wait(); err != nil {
			t.Fatal(err)
		}
		wantEachOnce(t, target)
	})
}

func TestReplaceNeverPutsBackARevokedGrant(t *testing.T) {
	t.Parallel()
	source, target := shelves(t, testdb.SQLite), database(t, testdb.Postgres, keylessShelves+"; GRANT SELECT ON here TO PUBLIC")
	j := inChunks
	j.IfExists = job.Replace
	_ = cutOff(t, source, target, j, 2)
	target.Exec(t, "REVOKE SELECT ON here FROM PUBLIC; GRANT SELECT ON there TO PUBLIC")
	resume(t, source, target, j)
	wantEachOnce(t, target)
	expect(t, target, "SELECT table_name FROM information_schema.table_privileges WHERE grantee = 'PUBLIC' AND table_schema = 'public'", "there")
}

func TestReplaceMeetsANewForeignKey(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source, target := shelves(t, testdb.SQLite), database(t, e, "CREATE TABLE here (id int PRIMARY KEY)")
		j := inChunks
		j.IfExists = job.Replace
		_ = cutOff(t, source, target, j, 2)
		target.Exec(t, "CREATE TABLE late (id int, FOREIGN KEY (id) REFERENCES here (id))")
		j.Resume = true
		_, err := tryCopy(t, source, target, j)
		wantRefusal(t, err, "late")
		equal(t, "tables", tablesOf(t, target), []string{"here", "late"})
	})
}

func TestATableMadeAnewWithOtherTypesIsNotAnEarlierRuns(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		source, target := shelves(t, testdb.SQLite), testdb.New(t, e)
		_ = cutOff(t, source, target, inChunks, 2)
		target.Exec(t, "DROP TABLE here; DROP TABLE there; CREATE TABLE here (id decimal(9), note varchar(60)); CREATE TABLE there (id decimal(9), note varchar(60))")
		mustCopy(t, source, target, dataOnly)
		wantEachOnce(t, target)
	})
}
