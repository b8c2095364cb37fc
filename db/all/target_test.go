package all_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/postgres"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/testdb"
)

func want(t *testing.T, what string, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestIdentity(t *testing.T) {
	onEach(t, servers, "CREATE TABLE t (id int)", func(t *testing.T, db *testdb.DB) {
		names := source(t, db.User(t, "reader", "SELECT").Proxy(t, -1)).Identity()
		same := func(url string) bool {
			return slices.ContainsFunc(target(t, url).Identity(), func(name string) bool { return slices.Contains(names, name) })
		}
		want(t, "the same by another way", same(db.URL), true)
		want(t, "the same as its neighbour", same(testdb.New(t, db.Engine).URL), db.Engine != testdb.Postgres)
	})
}

func TestMySQLCatalog(t *testing.T) {
	onEach(t, mysqlFamily, "CREATE TABLE p (id int PRIMARY KEY); CREATE TABLE m (id int) ENGINE=MyISAM", func(t *testing.T, db *testdb.DB) {
		other := database(t, db.Engine, "CREATE TABLE c (id int, FOREIGN KEY (id) REFERENCES "+db.Name+".p (id))")
		to := target(t, db.URL)
		want(t, "referrers", describe(t, to, "p").Referrers, []catalog.Name{{Schema: other.Name, Name: "c"}})
		want(t, "MyISAM has no rollback", describe(t, to, "m").NoRollback, true)
		db.Exec(t, "CREATE TABLE own (id int, FOREIGN KEY (id) REFERENCES p (id))")
		want(t, "the referrers that an ordinary user sees", describe(t, target(t, db.User(t, "writer", "ALL").URL), "p").Referrers, []catalog.Name{{Schema: db.Name, Name: "own"}})
	})
}

func TestMySQLSessionInATransaction(t *testing.T) {
	onEach(t, mysqlFamily, "CREATE TABLE t (w text)", func(t *testing.T, db *testdb.DB) {
		to, ctx := target(t, db.URL), t.Context()
		must(t, to.Exec(ctx, "CREATE PROCEDURE ends() BEGIN COMMIT; START TRANSACTION; END"))
		const show = "SELECT CONNECTION_ID(), @@foreign_key_checks"
		table, before := describe(t, to, "t"), ask(t, to, show)
		stage := &catalog.Table{Name: catalog.Name{Schema: db.Name, Name: "stage"}, Columns: table.Columns}
		must(t, to.Transact(ctx, func(s endpoint.Session) error {
			must(t, s.Exec(ctx, "SET foreign_key_checks = 1", "CREATE TEMPORARY TABLE `"+db.Name+"`.`stage` (w text)"))
			return write(t, s, stage, "a")
		}))
		want(t, "the session", ask(t, to, show), before)
		must(t, to.Transact(ctx, func(s endpoint.Session) error {
			must(t, s.Exec(ctx, "DO 1; SET NAMES latin1"))
			return write(t, s, table, "é")
		}))
		want(t, "text after a hook has changed the character set", ask(t, to, "SELECT w FROM t"), "é")
		if err := to.Transact(ctx, func(s endpoint.Session) error { return s.Exec(ctx, "CALL ends()") }); err == nil || !strings.Contains(err.Error(), "may commit it") {
			t.Errorf("a procedure that commits: %v", err)
		}
	})
}

func TestPostgresCatalog(t *testing.T) {
	t.Parallel()
	db := database(t, testdb.Postgres, `CREATE TABLE p (id int PRIMARY KEY); CREATE SCHEMA other;
		CREATE TABLE other.c (id int) PARTITION BY RANGE (id); CREATE TABLE other.part PARTITION OF other.c DEFAULT;
		ALTER TABLE other.part ADD FOREIGN KEY (id) REFERENCES p;
		CREATE RULE r AS ON UPDATE TO p DO INSTEAD NOTHING;
		CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RETURN NULL; END $$; CREATE TRIGGER f AFTER TRUNCATE ON p EXECUTE PROCEDURE f()`)
	p := describe(t, target(t, db.URL), "p")
	want(t, "what is attached", []any{p.Referrers, p.InsertTriggers, p.UpdateTriggers, p.DeleteTriggers}, "[[other.c] [] [r] [f]]")
	want(t, "the schema", target(t, db.URL, endpoint.Setting{Name: "search_path", Value: "'other, public'"}).Schema(), "other")
}

func TestStatementsThatMustBeAlone(t *testing.T) {
	onEach(t, []testdb.Engine{testdb.Postgres, testdb.SQLite}, "CREATE TABLE t (id int)", func(t *testing.T, db *testdb.DB) {
		to := target(t, db.URL)
		must(t, to.Exec(t.Context(), "VACUUM;"))
		if db.Engine == testdb.Postgres {
			must(t, to.Exec(t.Context(), "CREATE INDEX CONCURRENTLY ON t (id)"))
		}
	})
}

func TestSQLiteSettingsWaitForAWrite(t *testing.T) {
	t.Parallel()
	db := database(t, testdb.SQLite, "CREATE TABLE t (w text)")
	to := target(t, db.URL, endpoint.Setting{Name: "user_version", Value: "7"})
	table := describe(t, to, "t")
	want(t, "after a look", db.Query(t, "PRAGMA user_version"), "[0]")
	must(t, write(t, to, table, "a"))
	want(t, "after a write", db.Query(t, "PRAGMA user_version"), "[7]")
}

func TestPostgresWithin(t *testing.T) {
	t.Parallel()
	db, ctx := testdb.New(t, testdb.Postgres), t.Context()
	pg, err := pgconn.Connect(ctx, db.URL)
	must(t, err)
	defer pg.Close(ctx)
	run := func(sql string) string {
		results, err := pg.Exec(ctx, sql).ReadAll()
		must(t, err)
		return fmt.Sprintf("%s", results[len(results)-1].Rows)
	}
	const show = "SELECT current_setting('search_path'), current_setting('DateStyle'), current_setting('client_encoding'), current_setting('app.who'), current_setting('work_mem')"
	outside := run("SET DateStyle = German; SET client_encoding = LATIN1; SET app.who = 'me'; " + show)
	inside := run("BEGIN; SET LOCAL search_path = tenant, public; " + show)
	to, err := postgres.Within(ctx, pg)
	must(t, err)
	must(t, to.Exec(ctx, "SET search_path = public", "-- a hook\nSET app.who TO 'other'; SELECT set_config('work_mem', '99MB', false); CREATE TABLE t (id int)"))

	hasty, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
	defer cancel()
	wantIs(t, to.Exec(hasty, "INSERT INTO t VALUES (1); SELECT pg_sleep(60)"), context.DeadlineExceeded)
	want(t, "the settings in the transaction", run(show), inside)
	want(t, "the settings after it", run("COMMIT; "+show), outside)
	want(t, "rows", db.Query(t, "SELECT count(*) FROM t"), "[0]")
}
