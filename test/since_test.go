package test

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

const allEvents = "SELECT id, note FROM event ORDER BY id"

var topUp = decant.Job{IfExists: job.Upsert, Jobs: 1, TableFlags: flags("--since", "event=changed")}

// events has a row for each of three days, the last two at the same time.
func events(t *testing.T, e testdb.Engine) *testdb.DB {
	t.Helper()
	return database(t, e, fmt.Sprintf(`CREATE TABLE event (id int PRIMARY KEY, note varchar(20), changed %s);
		INSERT INTO event VALUES (1, 'a', '2024-03-01 12:00:00'), (2, 'b', '2024-03-02 12:00:00'), (3, 'c', '2024-03-03 12:00:00'), (4, 'd', '2024-03-03 12:00:00')`,
		map[bool]string{true: "timestamp", false: "datetime"}[e == testdb.Postgres]))
}

// wantTopUp wants a run to read so many rows, and the target to equal the source after it.
func wantTopUp(t *testing.T, source, target *testdb.DB, j decant.Job, rows int64) {
	t.Helper()
	equal(t, "rows read", mustCopy(t, source, target, j).Total.Rows, rows)
	expect(t, target, allEvents, source.Query(t, allEvents)...)
}

func TestTopUpsCopyWhatHasChanged(t *testing.T) {
	onAllRoutes(t, func(t *testing.T, from, to testdb.Engine) {
		source, target := events(t, from), testdb.New(t, to)
		j := topUp
		j.Verify = true
		wantTopUp(t, source, target, j, 4)
		wantTopUp(t, source, target, j, 2)
		// At the mark itself, a little before it, after it, and without a time.
		source.Exec(t, `INSERT INTO event VALUES (5, 'equal', '2024-03-03 12:00:00'), (6, 'late', '2024-03-03 11:51:00'), (7, 'none', NULL);
			UPDATE event SET note = 'new', changed = '2024-03-04 00:00:00' WHERE id = 1`)
		j.Atomic = true
		wantTopUp(t, source, target, j, 6)
		wantTopUp(t, source, target, topUp, 2)
		// The transactions of other tests may have set it back.
		expect(t, target, "SELECT version, target_table, since_column FROM decant_marks WHERE mark BETWEEN '2024-03-03 23:00:00' AND '2024-03-04 00:00:00'", "1|event|changed")
	})
}

func TestTopUpsMissNoRowThatChangesMeanwhile(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		source, target := events(t, e), testdb.New(t, testdb.Postgres)
		j := topUp
		j.Source, j.Target, j.TableFlags = source.URL, target.URL, flags("--since", "changed", "--overlap", "0s")
		for round := range 3 {
			_, err := decant.Copy(t.Context(), j, decant.WithEvents(func(e decant.Event) {
				if e.Kind == decant.EventTableStarted {
					source.Exec(t, fmt.Sprintf("UPDATE event SET note = 'meanwhile', changed = '2024-03-0%d 12:00:00' WHERE id = %d", 3+round, 1+round))
				}
			}))
			if err != nil {
				t.Fatal(err)
			}
		}
		wantTopUp(t, source, target, j, 2)
	})
}

func TestTopUpsWaitForAnOpenTransaction(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		source, target := events(t, e), testdb.New(t, testdb.SQLite)
		tx, err := source.SQL.BeginTx(t.Context(), nil)
		if err == nil {
			_, err = tx.ExecContext(t.Context(), "INSERT INTO event VALUES (5, 'slow', '2024-03-03 11:59:59')")
		}
		if err != nil {
			t.Fatal(err)
		}
		time.Sleep(2100 * time.Millisecond) // MySQL counts whole seconds
		j := decant.Job{IfExists: job.Upsert, Jobs: 1, TableFlags: flags("--since", "changed", "--overlap", "0s")}
		mustCopy(t, source, target, j)
		if err := tx.Commit(); err != nil {
			t.Fatal(err)
		}
		wantTopUp(t, source, target, j, 3)
	})
}

func TestTopUpsOfAnOrdinaryUserWaitToo(t *testing.T) {
	t.Parallel()
	source, target := events(t, testdb.Postgres), testdb.New(t, testdb.SQLite)
	user := source.User(t, "secret", "SELECT")
	mustCopy(t, user, target, topUp)
	tx, err := source.SQL.BeginTx(t.Context(), nil)
	if err == nil {
		_, err = tx.ExecContext(t.Context(), "INSERT INTO event VALUES (5, 'slow', '2024-03-04')")
	}
	if err != nil {
		t.Fatal(err)
	}
	source.Exec(t, "INSERT INTO event VALUES (6, 'quick', '2024-03-05')")
	mustCopy(t, user, target, topUp)
	if err := tx.Commit(); err != nil {
		t.Fatal(err)
	}
	mustCopy(t, user, target, topUp)
	expect(t, target, allEvents, source.Query(t, allEvents)...)
	expect(t, target, "SELECT mark FROM decant_marks", "2024-03-05 00:00:00")
}

func TestAMarkMovesOnlyWithAllRows(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source, target := events(t, testdb.Postgres), testdb.New(t, e)
		const mark = "SELECT mark FROM decant_marks"
		mustCopy(t, source, target, topUp)
		source.Exec(t, "INSERT INTO event VALUES (5, 'twin', '2024-04-01'), (6, 'twin', '2024-05-01'), (7, 'g', '2024-06-01')")

		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		j := topUp
		j.Source, j.Target = source.URL, target.URL
		_, err := decant.Copy(ctx, j, decant.WithEvents(func(e decant.Event) {
			if e.Kind == decant.EventProgress {
				cancel()
			}
		}))
		wantError(t, err, "canceled")
		expect(t, target, mark, "2024-03-03 12:00:00")

		target.Exec(t, "CREATE UNIQUE INDEX once ON event (note)")
		j.OnError, j.Rejects = job.Reject, t.TempDir()
		_, err = tryCopy(t, source, target, j)
		wantError(t, err, "rejected")
		expect(t, target, mark, "2024-03-03 12:00:00")

		source.Exec(t, "UPDATE event SET note = 'mended' WHERE id = 6")
		wantTopUp(t, source, target, topUp, 5)
		expect(t, target, mark, "2024-06-01 00:00:00")
	})
}

func TestAMarkHoldsOnlyForItsRows(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source, target := events(t, testdb.Postgres), testdb.New(t, e)
		one := flags("--limit", "1")
		for name, spoil := range map[string]func(){
			"emptied":   func() { target.Exec(t, "DELETE FROM event") },
			"dropped":   func() { target.Exec(t, "DROP TABLE event") },
			"replaced":  func() { mustCopy(t, source, target, decant.Job{IfExists: job.Replace, TableFlags: one}) },
			"truncated": func() { mustCopy(t, source, target, decant.Job{IfExists: job.Truncate, TableFlags: one}) },
			"filtered": func() {
				mustCopy(t, source, target, decant.Job{IfExists: job.Replace, TableFlags: flags("--since", "changed", "--where", "id > 2")})
			},
		} {
			mustCopy(t, source, target, topUp)
			spoil()
			t.Log(name)
			wantTopUp(t, source, target, topUp, 4)
		}
		// Another source has a mark of its own, and marks are no part of a copy.
		equal(t, "rows of another source", mustCopy(t, events(t, testdb.SQLite), target, topUp).Total.Rows, int64(4))
		onward := testdb.New(t, testdb.SQLite)
		mustCopy(t, target, onward, decant.Job{})
		equal(t, "tables", tablesOf(t, onward), []string{"event"})
	})
}

func TestADateInTheFutureHidesNothing(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source, target := events(t, e), testdb.New(t, testdb.SQLite)
		source.Exec(t, "INSERT INTO event VALUES (5, 'typo', '2204-03-01 00:00:00')")
		mustCopy(t, source, target, topUp)
		source.Exec(t, "UPDATE event SET note = 'new', changed = '2024-03-05 00:00:00' WHERE id = 1")
		wantTopUp(t, source, target, topUp, 4)
	})
}

func TestTheFutureStartsByTheServersClock(t *testing.T) {
	for name, c := range map[string]struct {
		engine    testdb.Engine
		zone, now string
	}{
		"west":    {testdb.Postgres, "America/Los_Angeles", "now() AT TIME ZONE 'America/Los_Angeles' + interval '%d minutes'"},
		"east":    {testdb.Postgres, "Asia/Tokyo", "now() AT TIME ZONE 'Asia/Tokyo' + interval '%d minutes'"},
		"mariadb": {testdb.MariaDB, "", "CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', @@global.time_zone) + INTERVAL %d MINUTE"},
		"sqlite":  {testdb.SQLite, "", "datetime('now', '%d minutes')"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			source, target := events(t, c.engine), testdb.New(t, testdb.SQLite)
			if c.zone != "" {
				source.Exec(t, fmt.Sprintf("ALTER DATABASE %s SET timezone = '%s'", source.Name, c.zone))
			}
			source.Exec(t, fmt.Sprintf("INSERT INTO event VALUES (5, 'recent', "+c.now+"), (6, 'ahead', "+c.now+")", -5, 120))
			mustCopy(t, source, target, topUp)
			source.Exec(t, fmt.Sprintf("UPDATE event SET note = 'new', changed = "+c.now+" WHERE id = 1", 0))
			wantTopUp(t, source, target, topUp, 3)
		})
	}
}

func TestTheFirstTopUpMakesNoTriggerThatStopsTheNext(t *testing.T) {
	routes(t, []testdb.Engine{testdb.MariaDB}, testdb.Engines, func(t *testing.T, from, to testdb.Engine) {
		source := database(t, from, `CREATE TABLE event (id int PRIMARY KEY, note varchar(20), changed datetime ON UPDATE CURRENT_TIMESTAMP);
			INSERT INTO event VALUES (1, 'a', '2024-03-01'), (2, 'b', '2024-03-02');
			CREATE TRIGGER shout BEFORE UPDATE ON event FOR EACH ROW SET NEW.note = concat(NEW.note, '!')`)
		for _, j := range []decant.Job{topUp, {IfExists: job.Upsert, Without: []job.Part{job.Triggers}}} {
			target := testdb.New(t, to)
			mustCopy(t, source, target, j)
			source.Exec(t, "UPDATE event SET note = 'new' WHERE id = 1")
			mustCopy(t, source, target, j)
			expect(t, target, allEvents, source.Query(t, allEvents)...)
		}
	})
}

func TestTopUpsByNumbersAndOfQueries(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		owner, target := events(t, e), testdb.New(t, testdb.Postgres)
		source := owner
		if slices.Contains(mysqlFamily, e) {
			source = owner.User(t, "secret", "SELECT") // who does not see the transactions of other tests
		}
		j := decant.Job{IfExists: job.InsertNew, Jobs: 1, PerTable: []job.Table{{Name: "event", Query: "SELECT id, note FROM event", Key: []string{"id"}, Since: "id", Overlap: "1"}}}
		wantTopUp(t, source, target, j, 4)
		owner.Exec(t, "INSERT INTO event (id, note) VALUES (5, 'e'), (9000, 'f')")
		wantTopUp(t, source, target, j, 4)
		wantTopUp(t, source, target, j, 1)

		// The numbers start again.
		owner.Exec(t, "DELETE FROM event WHERE id = 9000; INSERT INTO event (id, note) VALUES (0, 'z')")
		equal(t, "rows read", mustCopy(t, source, target, j).Total.Rows, int64(6))
	})
}

func TestTopUpsOfSQLitesText(t *testing.T) {
	t.Parallel()
	source, target := events(t, testdb.SQLite), testdb.New(t, testdb.SQLite)
	source.Exec(t, "INSERT INTO event VALUES (5, 'early', '2024-03-03T01:00:00')")
	mustCopy(t, source, target, topUp)
	source.Exec(t, "INSERT INTO event VALUES (6, 'space', '2024-03-03 13:00:00'), (7, 'tee', '2024-03-03T14:00:00Z')")
	wantTopUp(t, source, target, topUp, 5)
	source.Exec(t, "INSERT INTO event VALUES (8, 'space', '2024-03-03 15:00:00')")
	wantTopUp(t, source, target, topUp, 2)

	source.Exec(t, "INSERT INTO event VALUES (9, 'epoch', 1709500000)")
	_, err := tryCopy(t, source, target, topUp)
	wantRefusal(t, err, "only numbers, or only text")
}

func TestTopUpsThatAreRefused(t *testing.T) {
	t.Parallel()
	source, target := events(t, testdb.Postgres), testdb.New(t, testdb.SQLite)
	for want, j := range map[string]decant.Job{
		"needs --if-exists upsert": {TableFlags: topUp.TableFlags},
		"numbers, dates or times":  {IfExists: job.Upsert, TableFlags: flags("--since", "note")},
		"takes a time":             {IfExists: job.Upsert, TableFlags: flags("--since", "changed", "--overlap", "5")},
		"no primary key":           {IfExists: job.Upsert, TableFlags: flags("--since", "changed", "--columns", "note")},
		"never be copied":          {IfExists: job.Upsert, TableFlags: flags("--since", "changed", "--limit", "5")},
	} {
		_, err := tryCopy(t, source, target, j)
		wantError(t, err, want)
	}
	equal(t, "tables", tablesOf(t, target), []string{})
	_, err := tryMove(t, source.URL, filepath.Join(t.TempDir(), "e.csv"), topUp)
	wantError(t, err, "needs a database")
}

// The row is a mark of version 1. Every later release must go on from it.
func TestTopUpFromVersion1(t *testing.T) {
	t.Parallel()
	source, target := events(t, testdb.SQLite), testdb.New(t, testdb.SQLite)
	mustCopy(t, source, target, topUp)
	id := target.Query(t, "SELECT id FROM decant_marks")[0]
	target.Exec(t, `DROP TABLE decant_marks; CREATE TABLE decant_marks (id TEXT PRIMARY KEY, version TEXT, target_table TEXT, source TEXT, since_column TEXT, mark TEXT);
		INSERT INTO decant_marks VALUES ('`+id+`', '1', 'event', 'shop.db event', 'changed', '2024-03-02 12:00:00')`)
	wantTopUp(t, source, target, topUp, 3)
	target.Exec(t, "UPDATE decant_marks SET version = '2'")
	_, err := tryCopy(t, source, target, topUp)
	wantRefusal(t, err, "later release")
}
