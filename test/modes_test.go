package test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

const (
	people    = "CREATE TABLE person (id int PRIMARY KEY, mail varchar(20) UNIQUE, age int);"
	allPeople = "SELECT * FROM person ORDER BY id"
)

func TestModes(t *testing.T) {
	t.Parallel()
	routes(t, []testdb.Engine{testdb.Postgres, testdb.MariaDB}, testdb.Engines, func(t *testing.T, from, to testdb.Engine) {
		source := database(t, from, people+`INSERT INTO person VALUES (2, 'b', 20), (3, 'c', NULL);
			CREATE TABLE pet (id int PRIMARY KEY, owner int, FOREIGN KEY (owner) REFERENCES person (id)); INSERT INTO pet VALUES (1, 2)`)
		target := database(t, to, people)
		for mode, c := range map[job.IfExists]struct {
			old     string
			want    []string
			matched int64
		}{
			job.Truncate:  {"(1, 'a', 1), (2, 'x', 2)", []string{"2|b|20", "3|c|NULL"}, 0},
			job.Append:    {"(1, 'a', 1)", []string{"1|a|1", "2|b|20", "3|c|NULL"}, 0},
			job.Upsert:    {"(1, 'a', 1), (2, 'c', 2)", []string{"1|a|1", "2|b|20", "3|c|NULL"}, 1},
			job.InsertNew: {"(1, 'a', 1), (2, 'x', 2)", []string{"1|a|1", "2|x|2", "3|c|NULL"}, 1},
			job.Skip:      {"(2, 'x', 2)", []string{"2|x|2"}, 0},
		} {
			target.Exec(t, "DROP TABLE IF EXISTS pet; DELETE FROM person; INSERT INTO person VALUES "+c.old)
			report := mustCopy(t, source, target, decant.Job{IfExists: mode, Verify: true})
			equal(t, string(mode), target.Query(t, allPeople), c.want)
			equal(t, "rows whose key was there", report.Total.Matched, c.matched)
			// The table that was missing is made, and refers to the one that was there.
			equal(t, "tables", tablesOf(t, target), []string{"person", "pet"})
			expect(t, target, "SELECT * FROM pet", "1|2")
			refuses(t, target, "INSERT INTO pet VALUES (2, 99)")
		}
	})
}

func TestAFailedAppendAddsNothing(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source, target := shelves(t, testdb.SQLite), testdb.New(t, e)
		mustCopy(t, source, target, schemaOnly)
		target.Exec(t, fmt.Sprintf("INSERT INTO there VALUES (%d, 'mine')", shelfRows-1))
		_, err := tryCopy(t, source, target, decant.Job{IfExists: job.Append, ChunkBytes: 8 << 10})
		wantError(t, err, "there", nothingLeft)
		expect(t, target, "SELECT note FROM here UNION ALL SELECT note FROM there", "mine")
		equal(t, "tables", tablesOf(t, target), []string{"here", "there"})
	})
}

func TestUpsertMatchesByItsKeyAlone(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source := database(t, testdb.SQLite, people+"INSERT INTO person VALUES (2, 'a', 20)")
		target := database(t, e, people+"INSERT INTO person VALUES (1, 'a', 1)")
		_, err := tryCopy(t, source, target, decant.Job{IfExists: job.Upsert})
		if _, refused := errors.AsType[*endpoint.RowError](err); !refused {
			t.Errorf("another row's unique value gave %v", err)
		}
		expect(t, target, allPeople, "1|a|1")

		mustCopy(t, source, target, decant.Job{IfExists: job.Upsert, TableFlags: flags("--key", "PERSON=Mail")})
		expect(t, target, allPeople, "2|a|20")
	})
}

func TestUpsertTakesTheSourcesSpellingOfAKey(t *testing.T) {
	t.Parallel()
	const table = "CREATE TABLE t (k numeric PRIMARY KEY);"
	target := database(t, testdb.Postgres, table+"INSERT INTO t VALUES (1.0)")
	mustCopy(t, database(t, testdb.Postgres, table+"INSERT INTO t VALUES (1.00)"), target, decant.Job{IfExists: job.Upsert, Verify: true})
	expect(t, target, "TABLE t", "1.00")
}

func TestWhichRowOfAKeyCounts(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		const log = "CREATE TABLE log (shop text, k int, n int);"
		source := database(t, testdb.SQLite, log+"INSERT INTO log SELECT 'shop ' || (n % 2), n % 3, n FROM "+numbers(3000)+" ORDER BY n")
		for mode, want := range map[job.IfExists][]string{
			job.Upsert:    {"2994", "2995", "2996", "2997", "2998", "2999"},
			job.InsertNew: {"-1", "1", "2", "3", "4", "5"},
		} {
			target := database(t, e, log+"INSERT INTO log VALUES ('shop 0', 0, -1)")
			mustCopy(t, source, target, decant.Job{IfExists: mode, TableFlags: flags("--key", "shop, k"), Jobs: 4, ChunkBytes: 8 << 10})
			expect(t, target, "SELECT n FROM log ORDER BY n", want...)
		}
	})
}

func TestKeysThatCannotMatch(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		const log = "CREATE TABLE log (k int, n int);"
		source := database(t, testdb.SQLite, log+"INSERT INTO log VALUES (NULL, 1)")
		target := database(t, e, log+"INSERT INTO log VALUES (1, 7), (2, 7)")
		for want, keys := range map[string][]job.TableFlag{
			"has no primary key":       nil,
			`no column "nope"`:         flags("--key", "log=k,nope"),
			`"other" is not one of`:    flags("--key", "other=k"),
			"overwrite several rows":   flags("--key", "n"),
			`"k": NULL is not allowed`: flags("--key", "k"),
		} {
			_, err := tryCopy(t, source, target, decant.Job{IfExists: job.Upsert, TableFlags: keys})
			wantError(t, err, want)
		}
		expect(t, target, "SELECT * FROM log ORDER BY k", "1|7", "2|7")
	})
}

// The application's user may change rows and nothing else, and its foreign keys include a cycle and a table that refers to itself.
func TestModesInAnApplicationsSchema(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		source, target := company(t, testdb.SQLite), testdb.New(t, e)
		mustCopy(t, source, target, schemaOnly)
		rights := "SELECT, INSERT, UPDATE, DELETE"
		if e != testdb.Postgres {
			rights += ", CREATE TEMPORARY TABLES, TRIGGER"
		}
		user := target.User(t, "writer", rights)
		if e == testdb.Postgres {
			target.Exec(t, "GRANT SELECT, UPDATE ON ALL SEQUENCES IN SCHEMA public TO "+user.Login())
		}
		const summary = "SELECT (SELECT count(*) FROM entry), (SELECT sum(next_id) FROM task), (SELECT max(name) FROM team), (SELECT sum(team_id) FROM member)"
		for _, mode := range []job.IfExists{job.Append, job.Upsert, job.InsertNew, job.Truncate} {
			if mode != job.Append {
				source.Exec(t, `INSERT INTO team (name, lead_id) VALUES ('`+string(mode)+`', (SELECT max(id) + 1 FROM member));
					INSERT INTO member (id, team_id) VALUES ((SELECT max(id) + 1 FROM member), last_insert_rowid())`)
			}
			if mode == job.Upsert {
				source.Exec(t, "INSERT INTO task (id, next_id) VALUES (5000, 5000); UPDATE task SET next_id = 5000 WHERE id = 1")
			}
			report := mustCopy(t, source, user, decant.Job{Only: job.OnlyData, IfExists: mode, Jobs: 3, ChunkBytes: 16 << 10, Verify: true})
			expect(t, target, summary, source.Query(t, summary)...)
			if !slices.ContainsFunc(report.Warnings, func(w string) bool { return w[:27] == "this copy cannot be resumed" }) {
				t.Errorf("the warnings are %q", report.Warnings)
			}
		}
		refuses(t, target, "UPDATE entry SET task_id = -1")
	})
}

func TestAppendedOrphansAreRefused(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		source := database(t, testdb.SQLite, "CREATE TABLE pet (owner int); INSERT INTO pet VALUES (9)")
		target := database(t, e, people+"CREATE TABLE pet (owner int, FOREIGN KEY (owner) REFERENCES person (id))")
		for _, mode := range []job.IfExists{job.Append, job.Upsert} {
			_, err := tryCopy(t, source, target, decant.Job{IfExists: mode, TableFlags: flags("--key", "owner")})
			wantError(t, err, "foreign key")
			expect(t, target, "SELECT * FROM pet")
		}
	})
}

func TestTruncateSparesOtherTables(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source := database(t, testdb.SQLite, people+"INSERT INTO person VALUES (2, 'b', 20)")
		target := database(t, e, people+`CREATE TABLE pet (owner int, FOREIGN KEY (owner) REFERENCES person (id) ON DELETE CASCADE);
			INSERT INTO person VALUES (1, 'a', 1); INSERT INTO pet VALUES (1)`)
		_, err := tryCopy(t, source, target, decant.Job{IfExists: job.Truncate})
		wantRefusal(t, err, "pet", "upsert")
		expect(t, target, "SELECT id FROM person JOIN pet ON owner = id", "1")

		target.Exec(t, "DELETE FROM pet")
		mustCopy(t, source, target, decant.Job{IfExists: job.Truncate})
		expect(t, target, allPeople, "2|b|20")
	})
}

func TestModesLeaveInheritingTablesAlone(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.SQLite, people+"INSERT INTO person VALUES (2, 'b', 20)")
	target := database(t, testdb.Postgres, people+"CREATE TABLE child () INHERITS (person); INSERT INTO child VALUES (2, 'x', 2)")
	for _, mode := range []job.IfExists{job.Upsert, job.Truncate} {
		mustCopy(t, source, target, decant.Job{IfExists: mode})
		expect(t, target, "TABLE ONLY person; TABLE child", "2|b|20", "2|x|2")
	}
}

func TestModesAndPartitions(t *testing.T) {
	t.Parallel()
	const table = "CREATE TABLE p (id int PRIMARY KEY, n int) PARTITION BY RANGE (id);"
	source := database(t, testdb.Postgres, table+"CREATE TABLE p1 PARTITION OF p FOR VALUES FROM (0) TO (5); CREATE TABLE p2 PARTITION OF p DEFAULT; INSERT INTO p VALUES (1, 1), (7, 7)")
	target := database(t, testdb.Postgres, table+"CREATE TABLE whole PARTITION OF p DEFAULT; INSERT INTO p VALUES (1, 0), (9, 0)")
	mustCopy(t, source, target, decant.Job{IfExists: job.Upsert, Verify: true})
	expect(t, target, "SELECT * FROM whole ORDER BY id", "1|1", "7|7", "9|0")
	mustCopy(t, source, target, decant.Job{IfExists: job.Truncate, Verify: true})
	expect(t, target, "SELECT * FROM whole ORDER BY id", "1|1", "7|7")
	equal(t, "tables", tablesOf(t, target), []string{"p", "whole"})
}

func TestEachModeMindsItsTriggers(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		trigger := map[testdb.Engine]string{
			testdb.Postgres: "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'; CREATE TRIGGER noting AFTER %s ON person FOR EACH ROW EXECUTE FUNCTION f()",
			testdb.SQLite:   "CREATE TRIGGER noting AFTER %s ON person BEGIN SELECT 1; END",
		}[e]
		if trigger == "" {
			trigger = "CREATE TRIGGER noting AFTER %s ON person FOR EACH ROW SET @n = 1"
		}
		source := database(t, testdb.SQLite, people)
		for change, mode := range map[string]job.IfExists{"UPDATE": job.Upsert, "DELETE": job.Truncate} {
			target := database(t, e, people+fmt.Sprintf(trigger, change))
			_, err := tryCopy(t, source, target, decant.Job{IfExists: mode})
			wantRefusal(t, err, "noting", "--fire-triggers")
			mustCopy(t, source, target, decant.Job{IfExists: job.Append})
		}
	})
}

func TestATableIsNotCopiedOntoItself(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		db := database(t, e, people+"INSERT INTO person VALUES (1, 'a', 1); CREATE VIEW inner_view AS SELECT * FROM person; CREATE VIEW outer_view AS SELECT * FROM inner_view")
		// Another user and another port lead to the same database.
		other := db.User(t, "other", "ALL").Proxy(t, -1)
		for _, mode := range job.Modes {
			for _, j := range []decant.Job{{}, {Tables: []string{"outer_view"}, TargetTable: "person"}} {
				j.Source, j.Target, j.IfExists, j.Before = db.URL, other, mode, []string{"DELETE FROM person"}
				_, err := decant.Copy(t.Context(), j)
				wantRefusal(t, err, "onto itself", "person")
			}
		}
		_, err := tryCopy(t, db, db, decant.Job{TargetTable: "PERSON", IfExists: job.Truncate})
		wantRefusal(t, err, "onto itself")
		expect(t, db, allPeople, "1|a|1")
	})
}

func TestAMissingPrivilegeLosesNothing(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		source := database(t, testdb.SQLite, people+"INSERT INTO person VALUES (2, 'b', 20)")
		target := database(t, e, people+"INSERT INTO person VALUES (1, 'a', 1)")
		user := target.User(t, "remover", map[bool]string{true: "SELECT, DELETE, TRUNCATE", false: "SELECT, DELETE, DROP, TRIGGER"}[e == testdb.Postgres])
		for _, mode := range []job.IfExists{job.Truncate, job.Replace, job.Append, job.Upsert} {
			_, err := tryCopy(t, source, user, decant.Job{IfExists: mode})
			if _, refused := errors.AsType[*decant.RefusedError](err); !refused && !errors.Is(err, endpoint.ErrDenied) {
				t.Errorf("%s: %v", mode, err)
			}
			expect(t, target, allPeople, "1|a|1")
			equal(t, "tables", tablesOf(t, target), []string{"person"})
		}
	})
}

// A limit on the file's pages gives the error of a full disk.
func TestAFullDiskLosesNothing(t *testing.T) {
	t.Parallel()
	source := shelves(t, testdb.SQLite)
	target := database(t, testdb.SQLite, "CREATE TABLE here (id int PRIMARY KEY, note varchar(60)); INSERT INTO here VALUES (-1, 'mine')")
	for _, j := range []decant.Job{{IfExists: job.Replace}, {IfExists: job.Append}, {IfExists: job.Truncate, Atomic: true}} {
		j.TargetSettings, j.ChunkBytes = []string{"max_page_count=35"}, 8<<10
		_, err := tryCopy(t, source, target, j)
		wantFailure(t, err, endpoint.ErrFull, "full")
		expect(t, target, "SELECT * FROM here", "-1|mine")
		equal(t, "tables", tablesOf(t, target), []string{"here"})
	}
	j := decant.Job{IfExists: job.Truncate, ChunkBytes: 8 << 10, TargetSettings: []string{"max_page_count=35"}}
	_, err := tryCopy(t, source, target, j)
	wantFailure(t, err, endpoint.ErrFull, "--resume")
	j.TargetSettings, j.Resume = nil, true
	mustCopy(t, source, target, j)
	wantEachOnce(t, target)
}

// The test's own update stands for whatever might change a value on its way.
func TestReplacePublishesOnlyWhatVerifies(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		source := database(t, testdb.SQLite, people+"INSERT INTO person VALUES (2, 'b', 20)")
		target := database(t, e, people+"INSERT INTO person VALUES (1, 'a', 1)")
		_, err := decant.Copy(t.Context(), decant.Job{Source: source.URL, Target: target.URL, IfExists: job.Replace, Verify: true}, decant.WithEvents(func(e decant.Event) {
			if e.Kind == decant.EventTableDone {
				target.Exec(t, "UPDATE "+e.Table.Into.Name.Name+" SET age = 21")
			}
		}))
		wantError(t, err, "1 row changed", "not published")
		if !errors.As(err, new(*decant.DifferencesError)) {
			t.Errorf("no differences in %v", err)
		}
		expect(t, target, allPeople, "1|a|1")
		equal(t, "tables", tablesOf(t, target), []string{"person"})
	})
}
