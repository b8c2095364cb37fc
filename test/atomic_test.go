package test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/ncruces/go-sqlite3"

	"github.com/decantdb/decant"
	mysqldb "github.com/decantdb/decant/db/mysql"
	postgresdb "github.com/decantdb/decant/db/postgres"
	sqlitedb "github.com/decantdb/decant/db/sqlite"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

const oldShelves = `CREATE TABLE here (id int PRIMARY KEY, note varchar(60)); CREATE TABLE there (id int PRIMARY KEY, note varchar(60), CHECK (id < 1999));
	INSERT INTO here VALUES (-1, 'mine'); INSERT INTO there VALUES (-2, 'mine'); CREATE VIEW mine AS SELECT id FROM here UNION ALL SELECT id FROM there;`

func TestAtomicIsAllOrNothing(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source, target := shelves(t, testdb.Postgres), database(t, e, oldShelves)
		reader := target
		if e != testdb.SQLite {
			reader = target.User(t, "reader", "SELECT")
		}
		untouched := func(err error, cause string) {
			t.Helper()
			wantError(t, err, cause, "rolled back")
			expect(t, reader, "SELECT id FROM mine ORDER BY 1", "-2", "-1")
			equal(t, "tables", tablesOf(t, target), []string{"here", "there"})
		}
		j := decant.Job{Atomic: true, ChunkBytes: 16 << 10, Before: []string{"DELETE FROM here"}}
		for _, j.IfExists = range []job.IfExists{job.Truncate, job.Append, job.Upsert, job.InsertNew} {
			_, err := tryCopy(t, source, target, j)
			untouched(err, "there")
		}

		source.Exec(t, "DELETE FROM there WHERE id = 1999")
		j.IfExists, j.After = job.Truncate, []string{"INSERT INTO nowhere VALUES (1)"}
		_, err := tryCopy(t, source, target, j)
		untouched(err, "statement 1 of --after")

		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		j.Source, j.Target, j.After = source.URL, target.URL, nil
		_, err = decant.Copy(ctx, j, decant.WithEvents(func(e decant.Event) {
			if e.Kind == decant.EventTableDone {
				cancel()
			}
		}))
		untouched(err, "canceled")

		j.Verify, j.After = true, []string{"UPDATE here SET note = note"}
		mustCopy(t, source, target, j)
		expect(t, reader, "SELECT count(*), min(id) FROM mine", "1999|0")
	})
}

func TestAtomicTakesBackNewTables(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source, target := company(t, testdb.SQLite), database(t, e, "CREATE TABLE other (id int)")
		source.Exec(t, "UPDATE entry SET task_id = -7 WHERE id = 5")
		_, err := tryCopy(t, source, target, decant.Job{Atomic: true})
		equal(t, "tables", tablesOf(t, target), []string{"other"})
		if slices.Contains(mysqlFamily, e) {
			wantRefusal(t, err, "commits when it creates a table", "--only schema")
			return
		}
		wantError(t, err, "foreign key", "-7", "rolled back")
		source.Exec(t, "DELETE FROM entry WHERE id = 5")
		mustCopy(t, source, target, decant.Job{Atomic: true})
		expect(t, target, "SELECT count(*) FROM entry", "1999")
		refuses(t, target, "UPDATE entry SET task_id = -1")
	})
}

func TestAtomicIsRefusedWhereItCannotHold(t *testing.T) {
	onEach(t, mysqlFamily, func(t *testing.T, e testdb.Engine) {
		source, target := shelves(t, testdb.SQLite), database(t, e, oldShelves)
		_, err := tryCopy(t, source, target, decant.Job{Atomic: true, IfExists: job.Append, Before: []string{"TRUNCATE here"}})
		wantError(t, err, "--before", "commit")
		target.Exec(t, "ALTER TABLE here ENGINE = MyISAM")
		_, err = tryCopy(t, source, target, decant.Job{Atomic: true, IfExists: job.Truncate})
		wantRefusal(t, err, "here has no transactions")
		expect(t, target, "SELECT id FROM mine ORDER BY 1", "-2", "-1")
	})
}

// The plan's statements set a search path, which the hooks must not inherit.
func TestAtomicHooksFindTheirOwnTables(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.Postgres, people+"INSERT INTO person VALUES (1, 'a', 1)")
	target := database(t, testdb.Postgres, people+"INSERT INTO person VALUES (2, 'b', 2)")
	mustCopy(t, source, target, decant.Job{Atomic: true, TargetSchema: "copy", After: []string{"DELETE FROM person"}})
	expect(t, target, "TABLE copy.person; TABLE public.person", "1|a|1")
}

// An ownTransaction is one that the test has begun with the engine's usual driver.
type ownTransaction struct {
	within func() (endpoint.Target, error)
	exec   func(sql string) error
	end    func(commit bool) error
}

func beginOwn(t *testing.T, db *testdb.DB) ownTransaction {
	t.Helper()
	ctx := t.Context()
	ending := map[bool]string{true: "COMMIT", false: "ROLLBACK"}
	var own ownTransaction
	switch db.Engine {
	case testdb.Postgres:
		conn, err := pgx.Connect(ctx, db.URL)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = conn.Close(context.WithoutCancel(ctx)) })
		own.within = func() (endpoint.Target, error) { return postgresdb.Within(ctx, conn.PgConn()) }
		own.exec = func(sql string) error { return conn.PgConn().Exec(ctx, sql).Close() }
	case testdb.SQLite:
		conn, err := sqlite3.Open(db.URL)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = conn.Close() })
		own.within, own.exec = func() (endpoint.Target, error) { return sqlitedb.Within(ctx, conn) }, conn.Exec
	default:
		tx, err := db.SQL.BeginTx(ctx, nil)
		if err != nil {
			t.Fatal(err)
		}
		own.within = func() (endpoint.Target, error) { return mysqldb.Within(ctx, tx) }
		own.exec = func(sql string) error { _, err := tx.ExecContext(ctx, sql); return err }
		own.end = func(commit bool) error { return map[bool]func() error{true: tx.Commit, false: tx.Rollback}[commit]() }
		return own
	}
	own.end = func(commit bool) error { return own.exec(ending[commit]) }
	if err := own.exec("BEGIN"); err != nil {
		t.Fatal(err)
	}
	return own
}

func TestCopyWithinTheCallersTransaction(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source, target := shelves(t, testdb.MariaDB), database(t, e, oldShelves)
		for _, commit := range []bool{false, true} {
			own := beginOwn(t, target)
			copyInto := func(j decant.Job) error {
				within, err := own.within()
				if j.Source = source.URL; err == nil {
					_, err = decant.Copy(t.Context(), j, decant.WithTransaction(within))
				}
				return err
			}
			before := own.exec("INSERT INTO there VALUES (-3, 'before')")
			// A copy that fails takes back its own work, and no more.
			wantError(t, copyInto(decant.Job{IfExists: job.Truncate}), "there", "rolled back")
			if err := errors.Join(before, copyInto(decant.Job{IfExists: job.Upsert, Tables: []string{"here"}}), own.exec("INSERT INTO there VALUES (-4, 'after')"), own.end(commit)); err != nil {
				t.Fatal(err)
			}
			expect(t, target, "SELECT count(*) FROM mine", fmt.Sprint(map[bool]int{false: 2, true: shelfRows/2 + 4}[commit]))
		}
	})
}
