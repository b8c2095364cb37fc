package test

import (
	"slices"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
)

func everywhere(script string) map[testdb.Engine]string {
	return map[testdb.Engine]string{testdb.Postgres: script, testdb.MySQL: script, testdb.SQLite: script}
}

func allCarried(t *testing.T, report *decant.Report) {
	t.Helper()
	for _, n := range report.Plan.NotCarried {
		t.Errorf("%s %s is not carried: %s", n.Kind, n.Subject(), n.Reason)
	}
}

func TestKeysAndRulesHold(t *testing.T) {
	onEachRoute(t, everywhere(`
		CREATE TABLE parent (a int NOT NULL, b varchar(10) NOT NULL, code varchar(10), PRIMARY KEY (a, b), UNIQUE (code));
		CREATE TABLE child (id int PRIMARY KEY, b varchar(10), a int, code varchar(10), boss int, qty int NOT NULL CHECK (qty BETWEEN 1 AND 9),
		  CONSTRAINT to_parent FOREIGN KEY (a, b) REFERENCES parent (a, b) ON DELETE CASCADE ON UPDATE CASCADE,
		  FOREIGN KEY (code) REFERENCES parent (code) ON DELETE SET NULL,
		  FOREIGN KEY (boss) REFERENCES child (id));
		CREATE INDEX by_qty ON child (qty DESC, id);
		INSERT INTO parent VALUES (1, 'x', 'one'), (2, 'y', 'two'), (3, 'z', NULL), (4, 'z', NULL);
		INSERT INTO child VALUES (2, 'y', 2, 'one', NULL, 1), (1, 'y', 2, NULL, 2, 9), (3, 'x', 1, 'two', NULL, 5);`),
		func(t *testing.T, source, target *testdb.DB, report *decant.Report) {
			allCarried(t, report)
			sameRows(t, source, target, []string{"parent", "child"}, nil)
			validForeignKeys(t, target, "3")
			for _, statement := range []string{
				"INSERT INTO parent VALUES (1, 'x', 'new')", "INSERT INTO parent VALUES (9, 'x', 'one')", "INSERT INTO parent VALUES (NULL, 'x', 'new')",
				"INSERT INTO child (id, qty) VALUES (9, 10)", "INSERT INTO child (id, qty) VALUES (9, NULL)",
				"INSERT INTO child (id, qty, a, b) VALUES (9, 1, 1, 'y')", "DELETE FROM child WHERE id = 2",
			} {
				refuses(t, target, statement)
			}
			accepts(t, target, "UPDATE parent SET b = 'w' WHERE a = 2; DELETE FROM parent WHERE a = 1")
			expect(t, target, "SELECT id, b, code FROM child ORDER BY id", "1|w|NULL", "2|w|NULL")
		})
}

func TestCountersGoOn(t *testing.T) {
	const rows = "INSERT INTO t (s) VALUES ('a'), ('b'), ('c'); DELETE FROM t WHERE id = 3; INSERT INTO t VALUES (-1, 'minus'), (0, 'zero');"
	onEachRoute(t, map[testdb.Engine]string{
		testdb.Postgres: "CREATE TABLE t (id serial PRIMARY KEY, s text); CREATE TABLE fresh (id bigint GENERATED ALWAYS AS IDENTITY (START 70) PRIMARY KEY, s text);" + rows,
		testdb.MySQL: "SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO'; CREATE TABLE t (id int AUTO_INCREMENT PRIMARY KEY, s text);" +
			"CREATE TABLE fresh (id bigint unsigned AUTO_INCREMENT PRIMARY KEY, s text) AUTO_INCREMENT = 70;" + rows,
		testdb.SQLite: "CREATE TABLE t (id INTEGER PRIMARY KEY AUTOINCREMENT, s text); CREATE TABLE fresh (id INTEGER PRIMARY KEY AUTOINCREMENT, s text);" +
			"INSERT INTO sqlite_sequence VALUES ('fresh', 69);" + rows,
	}, func(t *testing.T, _, target *testdb.DB, report *decant.Report) {
		allCarried(t, report)
		expect(t, target, "INSERT INTO t (s) VALUES ('new'); SELECT id FROM t ORDER BY id", "-1", "0", "1", "2", "4")
		expect(t, target, "INSERT INTO fresh (s) VALUES ('new'); SELECT id FROM fresh", "70")
	})
}

func TestDefaults(t *testing.T) {
	const common = `id int PRIMARY KEY, n int DEFAULT -5, d decimal(6,2) DEFAULT 1.25, f double precision DEFAULT 0.5, yes boolean DEFAULT TRUE,
		s varchar(20) DEFAULT 'it''s é😀 ?', blank varchar(5) NOT NULL DEFAULT '', word varchar(9) DEFAULT 'NULL', looks varchar(20) DEFAULT 'CURRENT_TIMESTAMP',
		day date DEFAULT '2024-02-29', sum int DEFAULT (1 + 2 * 3), unset int DEFAULT NULL, today date DEFAULT (CURRENT_DATE), `
	onEachRoute(t, map[testdb.Engine]string{
		testdb.Postgres: "CREATE TABLE t (" + common + `slash text DEFAULT 'a\b', raw bytea DEFAULT '\x61005c', doc json DEFAULT '[1]', at timestamptz DEFAULT now())`,
		testdb.MySQL:    "CREATE TABLE t (" + common + `slash text DEFAULT ('a\\b'), raw varbinary(3) DEFAULT x'61005c', doc json DEFAULT ('[1]'), at timestamp NULL DEFAULT CURRENT_TIMESTAMP)`,
		testdb.SQLite:   "CREATE TABLE t (" + common + `slash text DEFAULT 'a\b', raw blob DEFAULT x'61005c', doc json DEFAULT '[1]', at datetime DEFAULT CURRENT_TIMESTAMP)`,
	}, func(t *testing.T, _, target *testdb.DB, report *decant.Report) {
		allCarried(t, report)
		target.Exec(t, "INSERT INTO t (id) VALUES (1)")
		equal(t, "the defaults", rowsOf(t, target, "t", "n, d, f, yes, s, blank, word, looks, day, sum, unset, slash, raw, doc"),
			[]string{"-5|1.25|0.5|1|it's é😀 ?||NULL|CURRENT_TIMESTAMP|2024-02-29|7|NULL|a\\b|a\x00\\|[1]"})
		expect(t, target, "SELECT count(word) FROM t WHERE today > '2025-01-01' AND at > '2025-01-01'", "1")
	})
}

func TestOnUpdate(t *testing.T) {
	onEachRoute(t, map[testdb.Engine]string{testdb.MySQL: `
		CREATE TABLE t (id int PRIMARY KEY, s varchar(9), doc json, at timestamp(3) NULL ON UPDATE CURRENT_TIMESTAMP(3), seen datetime ON UPDATE CURRENT_TIMESTAMP);
		INSERT INTO t SELECT n, 'a', '{}', '2001-01-01', '2001-01-01' FROM (SELECT 1 AS n UNION SELECT 2 UNION SELECT 3) x;`,
	}, func(t *testing.T, _, target *testdb.DB, report *decant.Report) {
		allCarried(t, report)
		target.Exec(t, "UPDATE t SET s = 'A' WHERE id = 1; UPDATE t SET s = 'a' WHERE id = 2; UPDATE t SET s = 'b', at = '2002-02-02 00:00:00' WHERE id = 3")
		expect(t, target, "SELECT id FROM t WHERE at > '2025-01-01'", "1")
		expect(t, target, "SELECT id FROM t WHERE seen > '2025-01-01' ORDER BY id", "1", "3")
	})
}

func TestComments(t *testing.T) {
	onEachRoute(t, map[testdb.Engine]string{
		testdb.Postgres: `CREATE TABLE t (id int); COMMENT ON TABLE t IS 'it''s \ é'; COMMENT ON COLUMN t.id IS E'two\nlines'`,
		testdb.MySQL:    `CREATE TABLE t (id int COMMENT 'two\nlines') COMMENT 'it''s \\ é'`,
	}, func(t *testing.T, _, target *testdb.DB, report *decant.Report) {
		query := `SELECT table_comment, column_comment FROM information_schema.tables JOIN information_schema.columns USING (table_schema, table_name) WHERE table_schema = DATABASE()`
		switch target.Engine {
		case testdb.SQLite:
			equal(t, "not carried", subjects(report.Plan.NotCarried), []string{"comment on column t.id", "comment on table t"})
			return
		case testdb.Postgres:
			query = "SELECT obj_description('t'::regclass), col_description('t'::regclass, 1)"
		}
		expect(t, target, query, "it's \\ é|two\nlines")
	})
}

func TestSequences(t *testing.T) {
	onEachRoute(t, map[testdb.Engine]string{
		testdb.Postgres: "CREATE SEQUENCE tickets START 100 INCREMENT 5; SELECT nextval('tickets'); CREATE TABLE t (a bigint DEFAULT nextval('tickets'), b bigint DEFAULT nextval('tickets'), s text)",
		testdb.MariaDB:  "CREATE SEQUENCE tickets START 100 INCREMENT 5 NOCACHE; SELECT nextval(tickets); CREATE TABLE t (a bigint DEFAULT nextval(tickets), b bigint DEFAULT nextval(tickets), s text)",
	}, func(t *testing.T, _, target *testdb.DB, report *decant.Report) {
		if target.Engine == testdb.MySQL || target.Engine == testdb.SQLite {
			equal(t, "not carried", subjects(report.Plan.NotCarried), []string{"sequence tickets", "default t.a", "default t.b"})
			return
		}
		allCarried(t, report)
		expect(t, target, "INSERT INTO t (s) VALUES ('x'); SELECT a, b FROM t", "105|110")
	})
}

func TestWhatCannotBeTranslatedIsListed(t *testing.T) {
	onEachRoute(t, map[testdb.Engine]string{
		testdb.Postgres: `CREATE TABLE t (s text CONSTRAINT odd CHECK (s ~ '^a'), r float8 DEFAULT random(), g text GENERATED ALWAYS AS (initcap(s)) STORED);
			CREATE INDEX fancy ON t USING gin (to_tsvector('simple', s)); CREATE VIEW v AS SELECT s FROM t; INSERT INTO t (s) VALUES ('a')`,
		testdb.MySQL: `CREATE TABLE t (s varchar(9), r double DEFAULT (rand()), g varchar(9) AS (elt(1, upper(s))) STORED, CONSTRAINT odd CHECK (s REGEXP '^a'), FULLTEXT fancy (s));
			CREATE VIEW v AS SELECT s FROM t; INSERT INTO t (s) VALUES ('a')`,
		testdb.SQLite: `CREATE TABLE t (s text CONSTRAINT odd CHECK (s GLOB 'a*'), r real DEFAULT (random()), g text AS (char(unicode(s) - 32)));
			CREATE INDEX fancy ON t (quote(s)); CREATE VIEW v AS SELECT s FROM t; INSERT INTO t (s) VALUES ('a')`,
	}, func(t *testing.T, source, target *testdb.DB, report *decant.Report) {
		expect(t, target, "SELECT g FROM t", "A")
		if source.Engine == target.Engine {
			allCarried(t, report)
			equal(t, "definitions", definitions(t, target), definitions(t, source))
		}
		if source.Engine == target.Engine || slices.Contains(mysqlFamily, source.Engine) && slices.Contains(mysqlFamily, target.Engine) {
			return
		}
		equal(t, "not carried", subjects(report.Plan.NotCarried), []string{"default t.r", "generation of column t.g", "index t.fancy", "check t.odd", "view v"})
		for _, n := range report.Plan.NotCarried {
			if n.Definition == "" || n.Reason == "" {
				t.Errorf("%s has the definition %q and the reason %q", n.Subject(), n.Definition, n.Reason)
			}
		}
	})
}

func TestChecksThatAreNoComparison(t *testing.T) {
	const rows = "INSERT INTO t VALUES (TRUE, 1, 1)"
	const script = "CREATE TABLE t (ok boolean, x int, y int, CHECK (coalesce(ok, FALSE)), CHECK (CASE WHEN x = 1 THEN y > 0 ELSE TRUE END));" + rows
	onEachRoute(t, map[testdb.Engine]string{testdb.Postgres: script, testdb.MariaDB: script, testdb.SQLite: script}, func(t *testing.T, _, target *testdb.DB, report *decant.Report) {
		allCarried(t, report)
		accepts(t, target, "INSERT INTO t VALUES (TRUE, 2, 0)")
		refuses(t, target, "INSERT INTO t VALUES (TRUE, 1, 0)")
		refuses(t, target, "INSERT INTO t VALUES (NULL, 1, 1)")
	})
}

func TestDefaultsOfFrameworks(t *testing.T) {
	onEachRoute(t, map[testdb.Engine]string{
		testdb.Postgres: `CREATE TYPE state AS ENUM ('new', 'done'); CREATE TABLE t (id int, state state DEFAULT 'new', at bigint DEFAULT 1800000000,
			none text[] DEFAULT ARRAY[]::text[], one state[] DEFAULT ARRAY['new']::state[], doc jsonb DEFAULT jsonb_build_object())`,
		testdb.MySQL: `CREATE TABLE t (id int, state enum('new', 'done') NOT NULL, at bigint DEFAULT (unix_timestamp()),
			none json DEFAULT (json_array()), one json DEFAULT ('["new"]'), doc json DEFAULT (json_object()))`,
		testdb.SQLite: `CREATE TABLE t (id int, state text DEFAULT "new", at int DEFAULT (CAST(strftime('%s', 'now') AS int)),
			none json DEFAULT '[]', one json DEFAULT '["new"]', doc text DEFAULT '{}' CHECK (json_valid(doc) OR doc IS NULL))`,
	}, func(t *testing.T, source, target *testdb.DB, report *decant.Report) {
		allCarried(t, report)
		want := `new|[]|["new"]|{}`
		if source.Engine == testdb.Postgres && target.Engine == testdb.Postgres {
			want = "new|{}|{new}|{}"
		}
		expect(t, target, "INSERT INTO t (id) VALUES (1); SELECT state, none, one, doc FROM t WHERE at BETWEEN 1700000000 AND 9000000000", want)
	})
}

func TestRulesThatATypeBroughtAreNamed(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.MySQL, `CREATE TABLE t (n int unsigned, f double(8,2), s varchar(3) COLLATE utf8mb4_0900_bin, p point SRID 4326, e enum('👍', 'a'))`)
	for to, want := range map[testdb.Engine][]string{
		testdb.Postgres: {"column t.n", "column t.f"}, testdb.SQLite: {"column t.n", "column t.f", "column t.s"}, testdb.MariaDB: {"column t.p"},
	} {
		plan := mustCopy(t, source, testdb.New(t, to), decant.Job{}).Plan
		equal(t, "differences in "+string(to), subjects(plan.Differences), want)
		equal(t, "not carried", subjects(plan.NotCarried), []string{"label t (e)"})
	}
}

func TestWhatMySQLsCatalogGetsWrong(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.MySQL, `SET time_zone = '+09:00';
		CREATE TABLE t (id int AUTO_INCREMENT PRIMARY KEY, at timestamp NOT NULL DEFAULT '2038-01-19 12:14:07', e enum('👍', '👎', 'a'), s set('a', 'b'));
		CREATE TABLE kept (id int AUTO_INCREMENT PRIMARY KEY, e enum('a\0', 'b') COMMENT 'a\0') ENGINE = ARCHIVE; INSERT INTO kept VALUES (1, 'b'), (2, 'b')`)
	toEachEngine(t, source, func(t *testing.T, target *testdb.DB, report *decant.Report) {
		equal(t, "the counter is listed", slices.Contains(subjects(report.Plan.NotCarried), "counter t.id"), false)
		accepts(t, target, "INSERT INTO t (e, s) VALUES ('a', 'a,b'), ('a', '')")
		refuses(t, target, "INSERT INTO t (s) VALUES ('a,c')")
		equal(t, "rows", rowsOf(t, target, "t", "id, at"), []string{"1|2038-01-19 03:14:07", "2|2038-01-19 03:14:07"})
	})
}

func TestPeriodsAreListed(t *testing.T) {
	t.Parallel()
	_, report := copied(t, testdb.MariaDB, testdb.MariaDB, "CREATE TABLE t (id int, s date, e date, PERIOD FOR p (s, e), UNIQUE (id, p WITHOUT OVERLAPS))", decant.Job{})
	equal(t, "not carried", subjects(report.Plan.NotCarried), []string{"period t (p)"})
}
