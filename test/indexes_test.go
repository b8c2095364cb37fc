package test

import (
	"slices"
	"strings"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

func TestPartialAndExpressionKeys(t *testing.T) {
	const script = `
		CREATE TABLE t (id int PRIMARY KEY, mail varchar(40), gone int, a int, b int);
		CREATE UNIQUE INDEX live_mail ON t (mail) WHERE gone IS NULL;
		CREATE UNIQUE INDEX one_sum ON t ((a + b));
		INSERT INTO t VALUES (1, 'x', NULL, 1, 2), (2, 'x', 1, 2, 2), (3, 'x', 1, NULL, 2);`
	onEachRoute(t, map[testdb.Engine]string{testdb.Postgres: script, testdb.SQLite: script}, func(t *testing.T, source, target *testdb.DB, report *decant.Report) {
		allCarried(t, report)
		sameRows(t, source, target, []string{"t"}, nil)
		accepts(t, target, "INSERT INTO t VALUES (4, 'x', 2, 0, 0)")
		refuses(t, target, "INSERT INTO t VALUES (5, 'x', NULL, 9, 9)")
		refuses(t, target, "INSERT INTO t VALUES (6, 'y', NULL, 3, 0)")
	})
}

func TestPrefixKeys(t *testing.T) {
	onEachRoute(t, map[testdb.Engine]string{testdb.MySQL: `
		CREATE TABLE t (id int PRIMARY KEY, s text, body text, UNIQUE KEY start (s(3)), KEY by_body (body(20) DESC));
		INSERT INTO t VALUES (1, 'ééx1', repeat('long ', 9000));`,
	}, func(t *testing.T, _, target *testdb.DB, report *decant.Report) {
		allCarried(t, report)
		accepts(t, target, "INSERT INTO t VALUES (2, 'ééy1', NULL)")
		refuses(t, target, "INSERT INTO t VALUES (3, 'ééx2', NULL)")
	})
}

func TestLongKeysStayUnique(t *testing.T) {
	script := func(long string) string {
		return "CREATE TABLE t (id text PRIMARY KEY, s text UNIQUE); CREATE TABLE c (t text REFERENCES t (id));" +
			"INSERT INTO t VALUES ('a', " + long + " || '1'), ('A', " + long + " || '2'), ('a ', 'é'), ('á', 'e'); INSERT INTO c VALUES ('A');"
	}
	onEachRoute(t, map[testdb.Engine]string{testdb.Postgres: script("repeat('x', 5000)"), testdb.SQLite: script("hex(zeroblob(2500))")},
		func(t *testing.T, source, target *testdb.DB, report *decant.Report) {
			allCarried(t, report)
			sameRows(t, source, target, []string{"t", "c"}, nil)
			validForeignKeys(t, target, "1")
			refuses(t, target, "INSERT INTO t SELECT 'b', s FROM t WHERE id = 'A'")
			refuses(t, target, "INSERT INTO t VALUES ('a ', 'new')")
		})
}

func TestPartialAndExpressionKeysOnText(t *testing.T) {
	const script = `
		CREATE TABLE t (mail text, wide varchar(768), a int, b text, gone int);
		CREATE UNIQUE INDEX live_mail ON t (mail) WHERE gone IS NULL; CREATE UNIQUE INDEX live_wide ON t (wide) WHERE gone IS NULL;
		CREATE UNIQUE INDEX pair ON t (a, coalesce(b, '')); INSERT INTO t VALUES ('m', 'w', 1, NULL, NULL)`
	onEachRoute(t, map[testdb.Engine]string{testdb.Postgres: script, testdb.SQLite: script}, func(t *testing.T, _, target *testdb.DB, report *decant.Report) {
		allCarried(t, report)
		accepts(t, target, "INSERT INTO t VALUES ('m', 'w', 1, 'b', 1)")
		for _, row := range []string{"'m', 'x', 2, 'b', NULL", "'x', 'w', 2, 'b', NULL", "'x', 'x', 1, '', NULL"} {
			refuses(t, target, "INSERT INTO t VALUES ("+row+")")
		}
	})
}

func TestKeysOnLowerCase(t *testing.T) {
	t.Parallel()
	scripts := map[testdb.Engine]string{testdb.Postgres: "CREATE TABLE t (s text);", testdb.MySQL: "CREATE TABLE t (s varchar(100));"}
	routes(t, []testdb.Engine{testdb.Postgres, testdb.MySQL}, servers, func(t *testing.T, from, to testdb.Engine) {
		target, report := copied(t, from, to, scripts[from]+"CREATE UNIQUE INDEX one ON t ((lower(s))); INSERT INTO t VALUES ('Ada')", decant.Job{})
		allCarried(t, report)
		accepts(t, target, "INSERT INTO t VALUES ('Bob')")
		refuses(t, target, "INSERT INTO t VALUES ('ADA')")
	})
}

func TestPrefixIndexesServeSearches(t *testing.T) {
	t.Parallel()
	routes(t, mysqlFamily, slices.Concat(postgres, sqlite), func(t *testing.T, from, to testdb.Engine) {
		target, _ := copied(t, from, to, "CREATE TABLE t (a varchar(255), b varchar(255), KEY (a(191)), UNIQUE (b(191)))", decant.Job{})
		explain := map[testdb.Engine]string{testdb.Postgres: "SET enable_seqscan = off; EXPLAIN", testdb.SQLite: "EXPLAIN QUERY PLAN"}[to]
		for _, column := range []string{"a", "b"} {
			if plan := strings.Join(target.Query(t, explain+" SELECT * FROM t WHERE "+column+" = 'x'"), "\n"); !strings.Contains(strings.ToUpper(plan), "INDEX") {
				t.Errorf("a search for %s uses no index: %s", column, plan)
			}
		}
	})
}

func TestForeignKeysThatMatchOnlyWithoutCase(t *testing.T) {
	t.Parallel()
	routes(t, mysqlFamily, slices.Concat(postgres, sqlite), func(t *testing.T, from, to testdb.Engine) {
		source := database(t, from, `CREATE TABLE p (id varchar(9) PRIMARY KEY); CREATE TABLE c (p varchar(9), FOREIGN KEY (p) REFERENCES p (id));
			INSERT INTO p VALUES ('US'); INSERT INTO c VALUES ('us')`)
		_, err := tryCopy(t, source, testdb.New(t, to), decant.Job{})
		wantError(t, err, "(us)", "--collation insensitive")
		target := testdb.New(t, to)
		mustCopy(t, source, target, decant.Job{Collation: job.CollationInsensitive})
		validForeignKeys(t, target, "1")
	})
}

func TestKeysThatSpellOneMomentInTwoWays(t *testing.T) {
	onEachRoute(t, map[testdb.Engine]string{testdb.SQLite: `CREATE TABLE t (at datetime PRIMARY KEY, v datetime UNIQUE);
		INSERT INTO t VALUES ('2020-01-01 10:00:00', '2020-01-01 10:00:00'), ('2020-01-01T10:00:00', '2020-01-01T11:00:00')`,
	}, func(t *testing.T, _, target *testdb.DB, _ *decant.Report) {
		expect(t, target, "SELECT at FROM t ORDER BY v", "2020-01-01 10:00:00", "2020-01-01T10:00:00")
		equal(t, "the other key is a time", strings.Contains(strings.ToLower(typeOf(t, target, "t")), "time"), true)
	})
}

func TestForeignKeysThatMatchOnlyWithoutTrailingSpaces(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.MariaDB, "CREATE TABLE `it's` (id varchar(9) COLLATE utf8mb4_bin PRIMARY KEY); INSERT INTO `it's` VALUES ('a');"+
		"CREATE TABLE c (p varchar(9) COLLATE utf8mb4_bin, FOREIGN KEY (p) REFERENCES `it's` (id)); INSERT INTO c VALUES ('a ')")
	_, err := tryCopy(t, source, testdb.New(t, testdb.SQLite), decant.Job{})
	wantError(t, err, `--cast 'column "it'\''s".id using right-trim'`)
}
