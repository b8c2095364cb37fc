package test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

var replacing = decant.Job{IfExists: job.Replace}

// mustReplace also wants every statement to succeed, and none to be known by a staging name.
func mustReplace(t *testing.T, source, target *testdb.DB, j decant.Job) *decant.Report {
	t.Helper()
	j.Source, j.Target, j.IfExists = source.URL, target.URL, job.Replace
	report, err := decant.Copy(t.Context(), j, decant.WithEvents(func(e decant.Event) {
		if e.Err != nil {
			t.Errorf("%s: %v", e.Object, e.Err)
		}
	}))
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range report.Plan.Statements {
		if strings.Contains(s.Object+s.Table.Name, "decant_new_") {
			t.Errorf("%s, of table %s, has a staging name", s.Object, s.Table)
		}
	}
	return report
}

// allNames is definitions, with the names that an engine makes up by itself.
func allNames(t *testing.T, db *testdb.DB) []string {
	t.Helper()
	lines := definitions(t, db)
	switch db.Engine {
	case testdb.Postgres:
		return append(lines, db.Query(t, `SELECT conname FROM pg_constraint WHERE connamespace::regnamespace::text !~ '^pg_|^information' ORDER BY 1;
			SELECT objid::regclass::text, refobjid::regclass FROM pg_depend JOIN pg_sequence ON seqrelid = objid WHERE refclassid = 'pg_class'::regclass ORDER BY 1;
			SELECT relname, relacl FROM pg_class WHERE relnamespace = 'public'::regnamespace ORDER BY 1`)...)
	case testdb.SQLite:
		return append(lines, db.Query(t, "SELECT type, name, tbl_name, sql FROM sqlite_master ORDER BY 1, 2; PRAGMA integrity_check")...)
	}
	return lines
}

// wantAsFirstCopy wants a replaced target to be what a copy into an empty one is, and the plan to have lost no more.
func wantAsFirstCopy(t *testing.T, source, target *testdb.DB, report *decant.Report, j decant.Job) {
	t.Helper()
	fresh := testdb.New(t, target.Engine)
	first := mustCopy(t, source, fresh, j)
	names := func(db *testdb.DB) string {
		return strings.ReplaceAll(strings.Join(allNames(t, db), "\n"), db.Name, "")
	}
	equal(t, "definitions", names(target), names(fresh))
	equal(t, "losses", report.Plan.Losses(), first.Plan.Losses())
	equal(t, "caveats", report.Plan.Caveats, first.Plan.Caveats)
	sameRows(t, fresh, target, tablesOf(t, fresh), nil)
}

func TestReplaceGivesAFirstCopy(t *testing.T) {
	entangledRoutes(t, func(t *testing.T, from, to testdb.Engine) {
		source, target := entangledIn(t, from), testdb.New(t, to)
		mustReplace(t, source, target, decant.Job{})
		mustReplace(t, source, target, decant.Job{})
		source.Exec(t, "INSERT INTO team (name) VALUES ('b'); INSERT INTO person (team) VALUES (1); ALTER TABLE team ADD COLUMN motto text")
		wantAsFirstCopy(t, source, target, mustReplace(t, source, target, decant.Job{}), decant.Job{})
		expect(t, target, "INSERT INTO team (name) VALUES ('c'); SELECT id FROM team WHERE name = 'c'", map[bool]string{false: "3", true: "7"}[from == testdb.Postgres])
		refuses(t, target, "INSERT INTO person (team) VALUES (77)")
		if from == to {
			expect(t, target, "SELECT name FROM named WHERE name = 'b'", "b")
		}
	})
}

func TestReplaceWithOtherOptions(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source, target := entangledIn(t, e), testdb.New(t, e)
		mustCopy(t, source, target, decant.Job{})
		jobs := []decant.Job{{Only: job.OnlySchema}, {OnError: job.Reject, Rejects: t.TempDir()}}
		if !slices.Contains(mysqlFamily, e) {
			jobs = append(jobs, decant.Job{Atomic: true})
		}
		for _, j := range jobs {
			wantAsFirstCopy(t, source, target, mustReplace(t, source, target, j), j)
		}
	})
}

func TestReplaceSamples(t *testing.T) {
	onEach(t, servers, func(t *testing.T, from testdb.Engine) {
		load, targets := testdb.LoadSakila, []testdb.Engine{from, testdb.Postgres}
		switch from {
		case testdb.Postgres:
			load, targets = testdb.LoadPagila, []testdb.Engine{from, testdb.SQLite}
		case testdb.MySQL:
			targets[1] = testdb.MariaDB
		}
		source := load(t, from)
		for _, to := range targets {
			target := testdb.New(t, to)
			first := mustCopy(t, source, target, decant.Job{})
			want := allNames(t, target)
			report := mustReplace(t, source, target, decant.Job{})
			equal(t, "definitions in "+string(to), allNames(t, target), want)
			equal(t, "losses in "+string(to), report.Plan.Losses(), first.Plan.Losses())
			equal(t, "caveats in "+string(to), report.Plan.Caveats, first.Plan.Caveats)
			expect(t, target, "SELECT count(*) FROM payment", source.Query(t, "SELECT count(*) FROM payment")...)
		}
	})
}

func TestReplaceKeepsTheSpellingAndStagesAllTables(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source := database(t, testdb.SQLite, "CREATE TABLE orders (id INTEGER PRIMARY KEY); CREATE TABLE items (o INT REFERENCES orders); INSERT INTO orders VALUES (1)")
		target := testdb.New(t, e)
		target.Exec(t, "CREATE TABLE "+quote(target, "Orders")+" (gone int); CREATE TABLE other (v int)")
		report := mustReplace(t, source, target, decant.Job{})
		equal(t, "tables", slices.Sorted(slices.Values(tablesOf(t, target))), []string{"Orders", "items", "other"})
		wantCaveat(t, strings.Join(report.Plan.Caveats, " "), "column gone on")
		for _, s := range report.Plan.Statements {
			if s.Phase == endpoint.PhaseBefore && !strings.Contains(s.Undo[0], "decant_new_") {
				t.Errorf("%s is undone by %q", s.Object, s.Undo)
			}
		}
	})
}

func TestReplaceNamesTheTriggersThatGo(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		report := mustReplace(t, entangledIn(t, e), withExtraTrigger(t, e), decant.Job{})
		wantCaveat(t, strings.Join(report.Plan.Caveats, " "), "triggers go with the old tables", "audit on", "index by_audit on")
	})
}

func withExtraTrigger(t *testing.T, e testdb.Engine) *testdb.DB {
	body := map[testdb.Engine]string{testdb.Postgres: "EXECUTE FUNCTION suppress_redundant_updates_trigger()", testdb.SQLite: "BEGIN SELECT 1; END"}[e]
	if body == "" {
		body = "SET NEW.id = 1"
	}
	return database(t, e, "CREATE TABLE team (id int); CREATE INDEX by_audit ON team (id); CREATE TRIGGER audit BEFORE UPDATE ON team FOR EACH ROW "+body)
}

func TestReplaceFollowsChangedTypes(t *testing.T) {
	onEach(t, []testdb.Engine{testdb.Postgres, testdb.MySQL}, func(t *testing.T, from testdb.Engine) {
		source, target := entangledIn(t, from), testdb.New(t, testdb.Postgres)
		mustCopy(t, source, target, decant.Job{})
		if from == testdb.Postgres {
			source.Exec(t, "ALTER TYPE mood ADD VALUE 'wild'")
		} else {
			source.Exec(t, "ALTER TABLE person MODIFY mood enum('low', 'high', 'wild') NOT NULL DEFAULT 'low', DROP seen")
		}
		source.Exec(t, "UPDATE person SET mood = 'wild'")
		report := mustReplace(t, source, target, decant.Job{})
		report.Plan.Caveats = nil // they name the column that is gone
		wantAsFirstCopy(t, source, target, report, decant.Job{})
	})
}

func TestReplaceLeavesTypesThatAreNotItsOwn(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.MySQL, "CREATE TABLE t (a enum('x'), b enum('y'))")
	target := database(t, testdb.Postgres, `CREATE TYPE mine AS ENUM ('m'); CREATE TYPE t_b_enum AS ENUM ('b');
		CREATE TABLE t (a mine, b t_b_enum); CREATE SCHEMA other; CREATE TABLE other.u (b t_b_enum[])`)
	for range 2 {
		mustReplace(t, source, target, decant.Job{})
		expect(t, target, "SELECT regexp_replace(typname, '[0-9a-f]{8}$', '') FROM pg_type WHERE typtype = 'e' ORDER BY typname", "mine", "t_a_enum", "t_b_enum", "t_b_enum_")
	}
}

func TestReplaceSeveralSchemas(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("é", 31)
	source := database(t, testdb.Postgres, fmt.Sprintf(`CREATE SCHEMA a; CREATE SCHEMA "B";
		CREATE TABLE a.t (id serial PRIMARY KEY, d date DEFAULT '2020-01-01'); CREATE TABLE a.date (t a.t);
		CREATE TABLE "B".t (id serial PRIMARY KEY, a int REFERENCES a.t); CREATE TABLE "B".heir (more int NOT NULL) INHERITS (a.t);
		CREATE TABLE a.%s (%[1]s int PRIMARY KEY, %s int NOT NULL);
		CREATE VIEW "B".v AS SELECT x.id FROM a.t x JOIN "B".t y ON y.a = x.id WHERE x.id BETWEEN 1 AND 9 AND y.id > 0;
		INSERT INTO a.t DEFAULT VALUES; INSERT INTO "B".t (a) VALUES (1); INSERT INTO "B".heir (more) VALUES (1); INSERT INTO a.date SELECT t FROM ONLY a.t`, long, long+"x"))
	target := testdb.New(t, testdb.Postgres)
	mustCopy(t, source, target, decant.Job{})
	wantAsFirstCopy(t, source, target, mustReplace(t, source, target, decant.Job{}), decant.Job{})
	expect(t, target, `TABLE "B".v; SELECT count(*) FROM a.t; TABLE a.date`, "1", "2", "(1,2020-01-01)")
}

func TestReplaceIntoAnotherSchema(t *testing.T) {
	t.Parallel()
	source, target, j := entangledIn(t, testdb.Postgres), testdb.New(t, testdb.Postgres), decant.Job{TargetSchema: "Night"}
	mustCopy(t, source, target, j)
	wantAsFirstCopy(t, source, target, mustReplace(t, source, target, j), j)
}

func TestReplaceKeepsSequencesWithoutOwners(t *testing.T) {
	t.Parallel()
	routes(t, postgres, []testdb.Engine{testdb.Postgres, testdb.MariaDB}, func(t *testing.T, from, to testdb.Engine) {
		source := database(t, from, `CREATE SEQUENCE free; CREATE TABLE t (a int DEFAULT nextval('free'), b serial, c int DEFAULT nextval('t_b_seq'))`)
		target := testdb.New(t, to)
		mustCopy(t, source, target, decant.Job{})
		source.Exec(t, "INSERT INTO t DEFAULT VALUES; INSERT INTO t DEFAULT VALUES")
		mustReplace(t, source, target, decant.Job{Strict: true})
		expect(t, target, "INSERT INTO t (c) VALUES (0); SELECT a, b FROM t WHERE c = 0", "3|5")
	})
}

func TestReplaceVirtualTables(t *testing.T) {
	t.Parallel()
	source, target := testdb.New(t, testdb.SQLite), testdb.New(t, testdb.SQLite)
	withFullText(t, source, "CREATE VIRTUAL TABLE notes USING fts5(body); INSERT INTO notes VALUES ('old words')")
	mustCopy(t, source, target, decant.Job{})
	withFullText(t, source, "INSERT INTO notes VALUES ('new words')")
	mustReplace(t, source, target, decant.Job{Strict: true})
	withFullText(t, target, "INSERT INTO notes (notes) VALUES ('integrity-check'); CREATE TABLE found AS SELECT body FROM notes('new')")
	expect(t, target, "SELECT * FROM found", "new words")
}

func withFullText(t *testing.T, db *testdb.DB, script string) {
	t.Helper()
	conn, err := sqlite3.Open(db.URL)
	if err == nil {
		err = errors.Join(fts5.Register(conn), conn.Exec(script), conn.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
}
