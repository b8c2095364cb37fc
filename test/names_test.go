package test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

// columnsOf returns what a report says that a source table and its columns are named in the target.
func columnsOf(report *decant.Report, source string) (table string, columns []string) {
	for _, t := range report.Plan.Tables {
		if t.Source.Name == source {
			for _, c := range t.Columns {
				columns = append(columns, c.Target)
			}
			return t.Target.Name, columns
		}
	}
	return "", nil
}

func TestAwkwardNames(t *testing.T) {
	names := []string{"select", "order by", "a.b", `say "hi"`, "back`tick", "it's", `slash\`, "100%", "?", "$1", "日本語", "a;--b", "xmin", "sqlite_x", "primary"}
	onEach(t, testdb.Engines, func(t *testing.T, from testdb.Engine) {
		source := testdb.New(t, from)
		names := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			return from == testdb.Postgres && name == "xmin" || from == testdb.SQLite && name == "sqlite_x"
		})
		for _, name := range names {
			source.Exec(t, fmt.Sprintf(`CREATE TABLE %[1]s (%[1]s int PRIMARY KEY, up int CHECK (up <> 7), FOREIGN KEY (up) REFERENCES %[1]s (%[1]s));
				CREATE INDEX %[2]s ON %[1]s (up, %[1]s); INSERT INTO %[1]s VALUES (1, NULL), (2, 1)`, quote(source, name), quote(source, name+"_i")))
		}
		toEachEngine(t, source, func(t *testing.T, target *testdb.DB, report *decant.Report) {
			allCarried(t, report)
			validForeignKeys(t, target, fmt.Sprint(len(names)))
			for _, name := range names {
				wantTable, wantColumn := name, name
				if target.Engine == testdb.Postgres && name == "xmin" {
					wantColumn = "xmin_"
				} else if target.Engine == testdb.SQLite && name == "sqlite_x" {
					wantTable = "_sqlite_x"
				}
				expect(t, target, fmt.Sprintf("SELECT %s FROM %s WHERE up = 1", quote(target, wantColumn), quote(target, wantTable)), "2")
			}
		})
	})
}

func TestNamesThatCollide(t *testing.T) {
	long := strings.Repeat("é", 62)
	onEachRoute(t, map[testdb.Engine]string{
		testdb.Postgres: `CREATE TABLE "T" (a int, "A" int); CREATE TABLE t (a int, "A" int); INSERT INTO "T" VALUES (1, 2); INSERT INTO t VALUES (3, 4)`,
		testdb.MySQL: fmt.Sprintf("CREATE TABLE T (%[1]sa int, %[1]sb int, KEY t (%[1]sa)); CREATE TABLE t (a int, b int, KEY t (a), KEY t_pkey (b), PRIMARY KEY (a, b));", long) +
			"INSERT INTO T VALUES (1, 2); INSERT INTO t VALUES (3, 4)",
		testdb.SQLite: fmt.Sprintf("CREATE TABLE %[1]s_one (%[1]s_one int UNIQUE, %[1]s_two int UNIQUE); CREATE TABLE %[1]s_two (é int, É int);", strings.Repeat("x", 70)) +
			fmt.Sprintf("INSERT INTO %[1]s_one VALUES (1, 2); INSERT INTO %[1]s_two VALUES (3, 4)", strings.Repeat("x", 70)),
	}, func(t *testing.T, source, target *testdb.DB, report *decant.Report) {
		allCarried(t, report)
		for _, name := range tablesOf(t, source) {
			table, columns := columnsOf(report, name)
			equal(t, name, rowsOf(t, target, table, quote(target, columns[0])+", "+quote(target, columns[1])), rowsOf(t, source, name, "*"))
		}
		again := testdb.New(t, target.Engine)
		mustCopy(t, source, again, decant.Job{})
		equal(t, "a second copy", definitions(t, again), definitions(t, target))
	})
}

func TestNamingOptions(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.SQLite, `CREATE TABLE OrderLine (LineID INTEGER PRIMARY KEY, HTTPCode int CHECK (HTTPCode > 0), Up int REFERENCES OrderLine);
		CREATE INDEX ByCode ON OrderLine (HTTPCode) WHERE Up IS NULL; INSERT INTO OrderLine VALUES (1, 200, NULL)`)
	for _, c := range []struct {
		job   decant.Job
		query string
	}{
		{decant.Job{}, `httpcode FROM orderline`},
		{decant.Job{Case: job.CaseKeep}, `"HTTPCode" FROM "OrderLine"`},
		{decant.Job{Case: job.CaseUpper}, `"HTTPCODE" FROM "ORDERLINE"`},
		{decant.Job{Case: job.CaseSnake}, `http_code FROM order_line WHERE line_id = 1`},
		{decant.Job{Rename: "old_{table}"}, `httpcode FROM old_orderline`},
		{decant.Job{TargetTable: "Lines", TargetSchema: "new one"}, `httpcode FROM "new one"."Lines"`},
	} {
		target := testdb.New(t, testdb.Postgres)
		allCarried(t, mustCopy(t, source, target, c.job))
		expect(t, target, "SELECT "+c.query, "200")
		validForeignKeys(t, target, "1")
	}
}

func TestCopyBesideTheSource(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		db := database(t, e, `CREATE TABLE p (id int PRIMARY KEY, n int, CONSTRAINT positive CHECK (n > 0)); CREATE INDEX by_n ON p (n);
			CREATE TABLE c (p int, CONSTRAINT up FOREIGN KEY (p) REFERENCES p (id)); INSERT INTO p VALUES (1, 1); INSERT INTO c VALUES (1)`)
		allCarried(t, mustCopy(t, db, db, decant.Job{Rename: "{table}_copy"}))
		accepts(t, db, "DELETE FROM c; DELETE FROM p")
		refuses(t, db, "DELETE FROM p_copy")
		refuses(t, db, "UPDATE p_copy SET n = 0")
	})
}

func TestSeveralSchemas(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.Postgres, `CREATE SCHEMA sales; CREATE SCHEMA hr;
		CREATE TABLE hr.person (id int PRIMARY KEY); CREATE TABLE sales.person (boss int REFERENCES hr.person);
		INSERT INTO hr.person VALUES (1), (2); INSERT INTO sales.person VALUES (2); CREATE VIEW sales.v AS TABLE sales.person`)
	target := testdb.New(t, testdb.SQLite)
	mustCopy(t, source, target, decant.Job{})
	expect(t, target, "SELECT boss FROM sales_person JOIN person ON id = boss", "2")

	target = testdb.New(t, testdb.Postgres)
	report := mustCopy(t, source, target, decant.Job{Schemas: []string{"sales"}})
	expect(t, target, "TABLE public.v", "2")
	equal(t, "not carried", len(report.Plan.NotCarried), 1)
}
