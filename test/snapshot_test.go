package test

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
)

const shelfRows = 2000

// numbers selects the column n from 0 up to count, which is at most 100,000, on every engine.
func numbers(count int) string {
	digits := "(SELECT 0 AS d UNION ALL SELECT 1 UNION ALL SELECT 2 UNION ALL SELECT 3 UNION ALL SELECT 4 UNION ALL SELECT 5 UNION ALL SELECT 6 UNION ALL SELECT 7 UNION ALL SELECT 8 UNION ALL SELECT 9)"
	sum, from := "0", []string{}
	for weight := 1; weight < count; weight *= 10 {
		sum, from = fmt.Sprintf("%s + %d * d%[2]d.d", sum, weight), append(from, fmt.Sprintf("%s d%d", digits, weight))
	}
	return fmt.Sprintf("(SELECT %s AS n FROM %s WHERE %[1]s < %[3]d) numbers", sum, strings.Join(from, ", "), count)
}

// shelves makes two tables that between them hold each id once.
func shelves(t *testing.T, e testdb.Engine) *testdb.DB {
	t.Helper()
	var script string
	for i, table := range []string{"here", "there"} {
		script += fmt.Sprintf("CREATE TABLE %s (id int PRIMARY KEY, note varchar(60)); INSERT INTO %[1]s SELECT 2 * n + %d, '%s' FROM %s;",
			table, i, strings.Repeat("x", 60), numbers(shelfRows/2))
	}
	return database(t, e, script+analyze(e, "here", "there"))
}

// analyze updates the sizes by which tables are split.
func analyze(e testdb.Engine, tables ...string) string {
	if slices.Contains(mysqlFamily, e) {
		return "ANALYZE TABLE " + strings.Join(tables, ", ") + ";"
	}
	return ""
}

func wantEachOnce(t *testing.T, db *testdb.DB) {
	t.Helper()
	expect(t, db, "SELECT count(*), count(DISTINCT id) FROM (SELECT id FROM here UNION ALL SELECT id FROM there) shelves", fmt.Sprintf("%d|%[1]d", shelfRows))
}

// moveRow moves a row to the other table, in one transaction.
func moveRow(ctx context.Context, db *testdb.DB, step int) error {
	id, from, to := step%shelfRows, "here", "there"
	if (id+step/shelfRows)%2 == 1 {
		from, to = to, from
	}
	tx, err := db.SQL.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	for _, sql := range []string{"INSERT INTO %[2]s SELECT * FROM %[1]s WHERE id = %[3]d", "DELETE FROM %[1]s WHERE id = %[3]d"} {
		if _, err := tx.ExecContext(ctx, fmt.Sprintf(sql, from, to, id)); err != nil {
			return err
		}
	}
	return tx.Commit()
}

// keepMoving moves rows until the test ends. Receiving from the channel waits for a commit.
func keepMoving(t *testing.T, db *testdb.DB) <-chan struct{} {
	moved := make(chan struct{})
	var mover sync.WaitGroup
	mover.Go(func() {
		for step := 0; t.Context().Err() == nil; {
			// A move may lose a deadlock against LOCK TABLES, and is then tried again.
			if moveRow(context.WithoutCancel(t.Context()), db, step) == nil {
				step++
				select {
				case moved <- struct{}{}:
				default:
				}
			}
		}
	})
	t.Cleanup(mover.Wait)
	return moved
}

// copyShelves copies in many chunks to a target that takes several at once, and calls planned once the snapshot is taken.
func copyShelves(t *testing.T, address string, j decant.Job, planned func()) (*testdb.DB, *decant.Report, error) {
	t.Helper()
	target := testdb.New(t, testdb.MariaDB)
	j.Source, j.Target, j.Jobs, j.ChunkBytes = address, target.URL, 4, 16<<10
	report, err := decant.Copy(t.Context(), j, decant.WithEvents(func(e decant.Event) {
		switch {
		case e.Kind == decant.EventPlanned && planned != nil:
			planned()
		case e.Kind == decant.EventTableStarted && e.Count < 2 && planned == nil:
			t.Errorf("%s was not split", e.Table.Source)
		}
	}))
	return target, report, err
}

func mustCopyShelves(t *testing.T, address string, j decant.Job, planned func()) (caveats string) {
	t.Helper()
	target, report, err := copyShelves(t, address, j, planned)
	if err != nil {
		t.Fatal(err)
	}
	wantEachOnce(t, target)
	return strings.Join(report.Plan.Caveats, "\n")
}

func TestOnePointInTime(t *testing.T) {
	test := func(name string, e testdb.Engine, setup, privileges string) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			source := shelves(t, e)
			address := source.URL
			if setup != "" {
				source.Exec(t, setup)
			}
			if privileges != "" {
				address = source.User(t, "reader", privileges).URL
			}
			moved := keepMoving(t, source)
			<-moved
			if e == testdb.SQLite && setup == "" {
				// Without WAL the writer has to wait for the readers.
				mustCopyShelves(t, address, decant.Job{}, nil)
				return
			}
			mustCopyShelves(t, address, decant.Job{}, func() { <-moved; <-moved })
		})
	}
	t.Parallel()
	for _, e := range testdb.Engines {
		test(string(e), e, "", "")
	}
	for _, e := range servers {
		test(string(e)+" with SELECT", e, "", "SELECT")
	}
	for _, e := range mysqlFamily {
		test(string(e)+" with LOCK TABLES", e, "", "SELECT, LOCK TABLES")
	}
	test("sqlite with WAL", testdb.SQLite, "PRAGMA journal_mode = WAL", "")
}

// TestReadersStartTogether offers a move to the server just before each reader starts. Only the lock keeps it out.
func TestReadersStartTogether(t *testing.T) {
	onEach(t, mysqlFamily, func(t *testing.T, e testdb.Engine) {
		for name, c := range map[string]struct {
			privileges, lock string
			readers          int
		}{
			"administrator": {"", map[testdb.Engine]string{testdb.MySQL: "PROCESSLIST", testdb.MariaDB: "BACKUP STAGE START"}[e], 4},
			"LOCK TABLES":   {"SELECT, LOCK TABLES", "LOCK TABLES `", 4},
			"SELECT":        {"SELECT", "", 1},
		} {
			t.Run(name, func(t *testing.T) {
				source := shelves(t, e)
				reader := source
				if c.privileges != "" {
					reader = source.User(t, "reader", c.privileges)
				}
				var movers sync.WaitGroup
				defer movers.Wait()
				var readers atomic.Int32
				var locked atomic.Bool
				address := reader.Tap(t, func(sent string) bool {
					locked.CompareAndSwap(false, strings.Contains(sent, c.lock))
					if strings.Contains(sent, "WITH CONSISTENT SNAPSHOT") {
						offerMove(t, source, int(readers.Add(1)), &movers)
					}
					return false
				})
				caveats := mustCopyShelves(t, address, decant.Job{}, nil)
				equal(t, "readers", int(readers.Load()), c.readers)
				equal(t, "tried its lock", locked.Load(), true)
				equal(t, "one reader in "+caveats, strings.Contains(caveats, "One reader"), c.readers == 1)
			})
		}
	})
}

// offerMove returns once a move has been committed, or one more session waits for a lock.
func offerMove(t *testing.T, db *testdb.DB, id int, movers *sync.WaitGroup) {
	done := make(chan struct{})
	movers.Go(func() {
		defer close(done)
		if err := db.Try(fmt.Sprintf("BEGIN; INSERT INTO there SELECT * FROM here WHERE id = %d; DELETE FROM here WHERE id = %[1]d; COMMIT", 2*id)); err != nil {
			t.Error(err)
		}
	})
	waiting := fmt.Sprintf("SELECT 1 FROM information_schema.processlist WHERE db = DATABASE() AND state LIKE 'Waiting for%%lock' LIMIT %d, 1", id-1)
	for {
		select {
		case <-done:
			return
		default:
			if db.SQL.QueryRow(waiting).Scan(new(int)) == nil {
				return
			}
		}
	}
}

func TestLooseReadersShareNoSnapshot(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		address := shelves(t, e).Tap(t, func(sent string) bool {
			for _, sign := range []string{"FLUSH", "BACKUP", "LOCK TABLES", "pg_export_snapshot"} {
				if strings.Contains(sent, sign) {
					t.Errorf("sent %q", sent)
				}
			}
			return false
		})
		wantCaveat(t, mustCopyShelves(t, address, decant.Job{Consistency: "none"}, nil), "a moment of its own")
	})
}

func wantCaveat(t *testing.T, caveats string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(caveats, part) {
			t.Errorf("the caveats lack %q: %s", part, caveats)
		}
	}
}

func TestFewerConnectionsThanJobs(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		source := shelves(t, e)
		reader, limit := source.User(t, "reader", "SELECT"), " WITH MAX_USER_CONNECTIONS 2"
		if e == testdb.Postgres {
			limit = " CONNECTION LIMIT 1"
		}
		source.Exec(t, "ALTER USER "+reader.Login()+limit)
		wantCaveat(t, mustCopyShelves(t, reader.URL, decant.Job{}, nil), "Only 1 of 4 readers")
	})
}

// DDL is outside every engine's snapshots: the table would read as empty, or as another.
func TestMySQLHoldsWhatItReads(t *testing.T) {
	onEach(t, mysqlFamily, func(t *testing.T, e testdb.Engine) {
		source := shelves(t, e)
		mustCopyShelves(t, source.URL, decant.Job{}, func() {
			for _, statement := range []string{"TRUNCATE there", "RENAME TABLE here TO gone"} {
				wantError(t, source.Try("SET lock_wait_timeout = 1; "+statement), "Lock wait timeout")
			}
		})
	})
}

func TestPartitionThatAppearsBeforeTheSnapshot(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.Postgres, "CREATE TABLE t (n int) PARTITION BY LIST (n); CREATE TABLE rest PARTITION OF t DEFAULT; INSERT INTO t VALUES (1), (2)")
	var once sync.Once
	address := source.Tap(t, func(sent string) bool {
		if strings.Contains(sent, "LOCK TABLE") {
			once.Do(func() {
				source.Exec(t, "DELETE FROM t WHERE n = 2; CREATE TABLE two PARTITION OF t FOR VALUES IN (2); INSERT INTO t VALUES (2)")
			})
		}
		return false
	})
	target := testdb.New(t, testdb.SQLite)
	mustCopy(t, &testdb.DB{URL: address}, target, decant.Job{})
	expect(t, target, "SELECT n FROM t ORDER BY n", "1", "2")
}

func TestPostgresHoldsWhatItReads(t *testing.T) {
	t.Parallel()
	source := shelves(t, testdb.Postgres)
	source.Exec(t, `ALTER TABLE there RENAME TO behind; CREATE VIEW there AS TABLE behind; CREATE MATERIALIZED VIEW stored AS SELECT 1 AS one`)
	mustCopyShelves(t, source.URL, decant.Job{Tables: []string{"here", "there", "stored"}}, func() {
		for _, statement := range []string{"TRUNCATE here", "ALTER TABLE here ALTER id TYPE bigint", "TRUNCATE behind", "REFRESH MATERIALIZED VIEW stored"} {
			wantError(t, source.Try("SET lock_timeout = 1; "+statement), "lock timeout")
		}
	})
}

func TestRowSecurity(t *testing.T) {
	t.Parallel()
	source := shelves(t, testdb.Postgres)
	source.Exec(t, "ALTER TABLE there ENABLE ROW LEVEL SECURITY; CREATE POLICY few ON there USING (id < 10)")
	reader := source.User(t, "reader", "SELECT")
	target, _, err := copyShelves(t, reader.URL, decant.Job{}, nil)
	wantError(t, err, "there", "row-level security")
	equal(t, "tables left", tablesOf(t, target), []string{})

	source.Exec(t, "ALTER USER "+reader.Login()+" BYPASSRLS")
	mustCopyShelves(t, reader.URL, decant.Job{}, nil)
}

// MySQL's catalog hides the columns that a user may not read, so a part of the table would pass for all of it.
func TestColumnPrivileges(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		source := shelves(t, e)
		reader := source.User(t, "reader", "")
		source.Exec(t, fmt.Sprintf("GRANT SELECT ON here TO %s; GRANT SELECT (id) ON there TO %[1]s", reader.Login()))
		target := testdb.New(t, testdb.SQLite)
		_, err := tryCopy(t, reader, target, decant.Job{})
		wantError(t, err, "source", "there")
		mustCopy(t, reader, target, decant.Job{Excludes: []string{"there"}})
		expect(t, target, "SELECT count(note) FROM here", fmt.Sprint(shelfRows/2))
	})
}

// A user who may not read a sequence still gets a counter that is past the rows.
func TestUnreadableCounter(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.Postgres, "CREATE TABLE a (id serial PRIMARY KEY, n int); INSERT INTO a (n) VALUES (1), (2)")
	reader := source.User(t, "reader", "SELECT")
	for _, e := range testdb.Engines {
		target := testdb.New(t, e)
		mustCopy(t, reader, target, decant.Job{})
		expect(t, target, "INSERT INTO a (n) VALUES (3); SELECT id FROM a WHERE n = 3", "3")
	}
}

func TestTablesWithoutSnapshot(t *testing.T) {
	onEach(t, mysqlFamily, func(t *testing.T, e testdb.Engine) {
		source := shelves(t, e)
		source.Exec(t, "ALTER TABLE there ENGINE = MyISAM")
		caveats := mustCopyShelves(t, source.URL, decant.Job{}, nil)
		wantCaveat(t, caveats, "no snapshot", ".there (MyISAM)")
		equal(t, "names the InnoDB table", strings.Contains(caveats, ".here"), false)
	})
}

// Even an administrator's sessions cannot write, whatever a view calls.
func TestSourceIsOnlyRead(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		function := "DELIMITER //\nCREATE FUNCTION visit() RETURNS int BEGIN INSERT INTO visits VALUES (1); RETURN 1; END //\nDELIMITER ;\n"
		if e == testdb.Postgres {
			function = "CREATE FUNCTION visit() RETURNS int LANGUAGE sql AS 'INSERT INTO visits VALUES (1) RETURNING 1';"
		}
		source := database(t, e, "CREATE TABLE visits (n int);\n"+function+"CREATE VIEW noisy AS SELECT visit() AS n")
		_, err := tryCopy(t, source, testdb.New(t, testdb.SQLite), decant.Job{Tables: []string{"noisy"}})
		wantError(t, err, "noisy")
		expect(t, source, "SELECT count(*) FROM visits", "0")
	})
}

func TestSourceFileIsOnlyRead(t *testing.T) {
	t.Parallel()
	source := shelves(t, testdb.SQLite)
	before, _ := os.ReadFile(source.URL)
	target := testdb.New(t, testdb.SQLite)
	mustCopy(t, source, target, decant.Job{})
	wantEachOnce(t, target)
	if after, err := os.ReadFile(source.URL); err != nil || !slices.Equal(before, after) {
		t.Errorf("the source has changed: %v", err)
	}
}
