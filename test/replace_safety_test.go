package test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

// privileges lists the owners and the grants of a database.
func privileges(t *testing.T, db *testdb.DB) []string {
	t.Helper()
	switch db.Engine {
	case testdb.SQLite:
		return nil
	case testdb.Postgres:
		return db.Query(t, `CREATE TEMP VIEW owned (name, owner, acl) AS
			  SELECT relname::text, relowner, COALESCE(relacl, acldefault(CASE relkind WHEN 'S' THEN 's' ELSE 'r' END::"char", relowner)) FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind NOT IN ('i', 'I')
			  UNION ALL SELECT relname || '.' || attname, relowner, attacl FROM pg_class c JOIN pg_attribute ON attrelid = c.oid WHERE relnamespace = 'public'::regnamespace
			  UNION ALL SELECT proname, proowner, COALESCE(proacl, acldefault('f', proowner)) FROM pg_proc WHERE pronamespace = 'public'::regnamespace;
			SELECT name, owner::regrole, grantee::regrole, privilege_type, is_grantable FROM owned, aclexplode(acl) ORDER BY 1, 3, 4`)
	}
	return db.Query(t, `SELECT grantee, table_name, privilege_type, is_grantable FROM information_schema.table_privileges WHERE table_schema = DATABASE() ORDER BY 1, 2, 3;
		SELECT grantee, table_name, column_name, privilege_type FROM information_schema.column_privileges WHERE table_schema = DATABASE() ORDER BY 1, 2, 3, 4`)
}

// untouched returns a check that a target is still as it is now.
func untouched(t *testing.T, db *testdb.DB) func() {
	state := func() []string {
		lines := append(allNames(t, db), privileges(t, db)...)
		for _, table := range tablesOf(t, db) {
			lines = append(append(lines, table), rowsOf(t, db, table, "*")...)
		}
		return lines
	}
	before := state()
	return func() {
		t.Helper()
		equal(t, "the target", state(), before)
	}
}

func TestReplaceKeepsGrants(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		source, target := entangledIn(t, e), testdb.New(t, e)
		mustCopy(t, source, target, decant.Job{})
		reader := target.User(t, "secret", "")
		target.Exec(t, strings.ReplaceAll(`GRANT SELECT ON team TO @ WITH GRANT OPTION; GRANT SELECT (id), UPDATE (boss) ON person TO @; GRANT SELECT ON named TO @`, "@", reader.Login()))
		if e == testdb.Postgres {
			owner, everyone := target.User(t, "secret", "").Login(), target.User(t, "secret", "").Login()
			target.Exec(t, fmt.Sprintf(`GRANT USAGE ON team_id_seq, person_id_seq TO %s; GRANT INSERT ON visit TO PUBLIC;
				REVOKE ALL ON FUNCTION people FROM PUBLIC; GRANT EXECUTE ON FUNCTION people TO %[1]s;
				ALTER TABLE team OWNER TO %s; ALTER TABLE person OWNER TO %[2]s; ALTER VIEW named OWNER TO %[2]s; ALTER FUNCTION people OWNER TO %[2]s;
				ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO %s; ALTER DEFAULT PRIVILEGES GRANT ALL ON SEQUENCES TO %[3]s`, reader.Login(), owner, everyone))
		}
		before := privileges(t, target)
		j := replacing
		j.Source, j.Target = source.URL, target.URL
		_, err := decant.Copy(t.Context(), j, decant.WithEvents(func(event decant.Event) {
			if e == testdb.Postgres && event.Step == dialect.StepTables {
				expect(t, target, "SELECT relname FROM pg_class, aclexplode(relacl) WHERE relname LIKE 'decant_new%' AND relkind <> 'S' AND grantee <> relowner")
			}
		}))
		if err != nil {
			t.Fatal(err)
		}
		equal(t, "privileges", privileges(t, target), before)
		expect(t, reader, "SELECT name FROM named", "a")
	})
}

func TestReplaceAsAnOrdinaryUser(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		const script = "CREATE TABLE t (id int PRIMARY KEY); CREATE TABLE u (t int, FOREIGN KEY (t) REFERENCES t (id)); INSERT INTO t VALUES (1);"
		source, target := database(t, e, script+"INSERT INTO t VALUES (2)"), database(t, e, script)
		var user *testdb.DB
		reason, allow := "lacks ALTER, DROP", "GRANT ALTER, DROP ON "+target.Name+".* TO @"
		if e == testdb.Postgres {
			user = target.User(t, "secret", "ALL")
			target.Exec(t, "GRANT CREATE ON SCHEMA public TO "+user.Login())
			reason, allow = "belongs to", "ALTER TABLE t OWNER TO @; ALTER TABLE u OWNER TO @"
		} else {
			user = target.User(t, "secret", "SELECT, INSERT, UPDATE, DELETE, CREATE, REFERENCES")
		}
		check := untouched(t, target)
		_, err := tryCopy(t, source, user, replacing)
		wantRefusal(t, err, "may not replace table", reason)
		check()
		target.Exec(t, strings.ReplaceAll(allow, "@", user.Login()))
		mustReplace(t, source, user, decant.Job{})
		expect(t, target, "SELECT count(*) FROM t", "2")
		validForeignKeys(t, target, "1")
	})
}

func TestFailedReplaceLeavesAllAsItWas(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		const script = "CREATE TABLE t (id decimal(3,1) PRIMARY KEY, v varchar(9)); CREATE TABLE u (v int); CREATE VIEW seen AS SELECT v FROM u; INSERT INTO t VALUES (1, 'old');"
		source, target := database(t, e, script), testdb.New(t, e)
		mustCopy(t, source, target, decant.Job{})
		if e != testdb.SQLite {
			target.Exec(t, "GRANT SELECT ON t TO "+target.User(t, "secret", "").Login())
		}
		source.Exec(t, "CREATE TABLE added (v varchar(9) PRIMARY KEY); INSERT INTO added VALUES ('a'), ('b'); INSERT INTO t VALUES (2, 'new')")
		check := untouched(t, target)

		j := replacing
		j.Casts = []string{"column t.v to integer"}
		_, err := tryCopy(t, source, target, j)
		wantError(t, err, `"v"`)
		check()

		twins := database(t, testdb.Postgres, "CREATE TABLE t (v text PRIMARY KEY); CREATE TABLE added (v int); INSERT INTO t VALUES ('1'), ('01')")
		_, err = tryCopy(t, twins, target, j)
		wantError(t, err, map[testdb.Engine]string{testdb.Postgres: "duplicated", testdb.MySQL: "Duplicate", testdb.MariaDB: "Duplicate", testdb.SQLite: "UNIQUE"}[e])
		check()

		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		_, err = decant.Copy(ctx, decant.Job{Source: source.URL, Target: target.URL, IfExists: job.Replace}, decant.WithEvents(func(event decant.Event) {
			if event.Step == dialect.StepTables && strings.HasSuffix(event.Object, "u") {
				cancel()
			}
		}))
		wantFailure(t, err, context.Canceled)
		check()
	})
}

// What appears after the plan was made must stop the swap, and not go with the old table.
func TestReplaceMeetsANewView(t *testing.T) {
	t.Parallel()
	source, target := entangledIn(t, testdb.Postgres), testdb.New(t, testdb.Postgres)
	mustCopy(t, source, target, decant.Job{})
	var check func()
	_, err := decant.Copy(t.Context(), decant.Job{Source: source.URL, Target: target.URL, IfExists: job.Replace}, decant.WithEvents(func(event decant.Event) {
		if event.Plan != nil && check == nil {
			target.Exec(t, "CREATE VIEW late AS TABLE visit")
			check = untouched(t, target)
		}
	}))
	if wantError(t, err, "dependents of the old tables have changed"); check != nil {
		check()
	}
}

func TestSwapGivesWayToALongQuery(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		source, target := database(t, e, "CREATE TABLE t (v int); INSERT INTO t VALUES (2)"), database(t, e, "CREATE TABLE t (v int); INSERT INTO t VALUES (1)")
		tx, err := target.SQL.BeginTx(t.Context(), nil)
		if err == nil {
			_, err = tx.ExecContext(t.Context(), "SELECT * FROM t")
		}
		if err != nil {
			t.Fatal(err)
		}
		defer tx.Rollback()
		setting, show, usual := "lock_wait_timeout=1", "SELECT @@lock_wait_timeout", "5"
		if e == testdb.Postgres {
			setting, show, usual = "lock_timeout=200ms", "SHOW lock_timeout", "5s"
		}
		_, err = tryCopy(t, source, target, decant.Job{IfExists: job.Replace, Retries: -1, TargetSettings: []string{setting}})
		wantFailure(t, err, endpoint.ErrConflict)
		expect(t, target, "SELECT v FROM t", "1")
		_ = tx.Rollback()
		statements := mustReplace(t, source, target, decant.Job{Resume: true}).Plan.Statements
		expect(t, target, "SELECT v FROM t", "2")
		swap := statements[slices.IndexFunc(statements, func(s endpoint.Statement) bool { return s.Phase == endpoint.PhasePublish })]
		shown := target.Query(t, strings.Join(append(swap.Setup, show), ";"))
		equal(t, "the usual wait", shown[len(shown)-1], usual)
		equal(t, "tables", tablesOf(t, target), []string{"t"})
	})
}

func TestReplaceRefusesOutsideDependents(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		const table = "CREATE TABLE t (id int PRIMARY KEY);"
		source := database(t, e, table+"CREATE VIEW same AS SELECT id FROM t; CREATE VIEW changed AS SELECT id FROM t")
		target := database(t, e, table+`CREATE VIEW same AS SELECT id FROM t; CREATE VIEW changed AS SELECT id FROM t WHERE id > 1; CREATE VIEW own AS SELECT count(*) AS n FROM t;
			CREATE TABLE child (t int, u int, CONSTRAINT up FOREIGN KEY (t) REFERENCES t (id)); CREATE VIEW harmless AS SELECT u, t FROM child ORDER BY u, t`)
		wanted := []string{"own (needs", "changed (needs", "differs from the source's", "foreign key up on", "--if-exists truncate"}
		switch e {
		case testdb.SQLite:
			indexed := database(t, e, table)
			withFullText(t, indexed, "CREATE VIRTUAL TABLE words USING fts5(id, content='t')")
			_, err := tryCopy(t, source, indexed, replacing)
			wantRefusal(t, err, "virtual table words")
		case testdb.Postgres:
			target.Exec(t, "CREATE SCHEMA far; CREATE VIEW far.v AS TABLE same; CREATE TABLE far.c (t int REFERENCES t)")
			wanted = append(wanted, "view far.v", "far.c")
		default:
			far := database(t, e, fmt.Sprintf("CREATE VIEW v AS SELECT id FROM %s.t; CREATE TABLE c (t int, FOREIGN KEY (t) REFERENCES %[1]s.t (id))", target.Name))
			wanted = append(wanted, "view "+far.Name+".v", far.Name+".c")
		}
		check := untouched(t, target)
		_, err := tryCopy(t, source, target, replacing)
		wantRefusal(t, err, wanted...)
		if text := err.Error(); strings.Contains(text, "harmless") || strings.Contains(text, "same (needs") {
			t.Errorf("too much is named: %v", err)
		}
		check()
	})
}

func TestReplaceRefusesWhatPostgresWouldLose(t *testing.T) {
	t.Parallel()
	const table = "CREATE TABLE t (id serial PRIMARY KEY, n int GENERATED ALWAYS AS IDENTITY);"
	source, target := database(t, testdb.Postgres, table), testdb.New(t, testdb.Postgres)
	for script, want := range map[string]string{
		"CREATE MATERIALIZED VIEW far.m AS TABLE t":                                  "materialized view far.m",
		"CREATE FUNCTION far.f(t) RETURNS int LANGUAGE sql AS 'SELECT 1'":            "function far.f(t)",
		"CREATE TABLE far.heir () INHERITS (t)":                                      "child table far.heir",
		"CREATE TABLE far.root (id int); ALTER TABLE t INHERIT far.root":             "parent table far.root",
		"CREATE TABLE far.u (v t[])":                                                 "column v of table far.u",
		"CREATE TABLE far.u (v int DEFAULT nextval('t_id_seq'))":                     "column v of table far.u (needs public.t_id_seq)",
		"CREATE TABLE far.u (v int DEFAULT nextval('t_n_seq'))":                      "column v of table far.u (needs public.t_n_seq)",
		"CREATE TABLE far.u (); CREATE POLICY p ON far.u USING (EXISTS (TABLE t))":   "policy far.p",
		"SET client_min_messages = error; CREATE PUBLICATION news FOR TABLE t":       "publication news",
		"ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON t USING (true)": "row security",
	} {
		target.Exec(t, "DROP SCHEMA IF EXISTS public, far CASCADE; CREATE SCHEMA public; CREATE SCHEMA far;"+table+script)
		_, err := tryCopy(t, source, target, replacing)
		wantRefusal(t, err, want)
	}
}

func TestRowSecurityComesWithTheSwap(t *testing.T) {
	t.Parallel()
	source, target := entangledIn(t, testdb.Postgres), testdb.New(t, testdb.Postgres)
	source.Exec(t, "ALTER TABLE person FORCE ROW LEVEL SECURITY")
	user := target.User(t, "secret", "")
	target.Exec(t, "GRANT CREATE ON SCHEMA public TO "+user.Login())
	mustCopy(t, source, user, decant.Job{})
	want := definitions(t, target)
	for _, s := range mustReplace(t, source, user, decant.Job{}).Plan.Statements {
		if sql := strings.Join(s.SQL, ";"); s.Phase != endpoint.PhasePublish && (strings.Contains(sql, "ENABLE ROW LEVEL") || strings.Contains(sql, "POLICY")) {
			t.Errorf("%s runs in the phase %q", s.Object, s.Phase)
		}
	}
	equal(t, "definitions", definitions(t, target), want)
	expect(t, target, "SELECT relname FROM pg_class WHERE relforcerowsecurity", "person")
	source.Exec(t, "ALTER TABLE person NO FORCE ROW LEVEL SECURITY")
	_, err := tryCopy(t, source, user, replacing)
	wantRefusal(t, err, "holds for its owner too")
}
