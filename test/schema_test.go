package test

import (
	"slices"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
)

// onEachRoute makes a source in each engine, from the script of its family, and copies it to each engine.
func onEachRoute(t *testing.T, scripts map[testdb.Engine]string, check func(t *testing.T, source, target *testdb.DB, report *decant.Report)) {
	t.Parallel()
	fromEach(t, testdb.Engines, func(t *testing.T, from testdb.Engine) {
		script := scripts[from]
		if script == "" && from == testdb.MariaDB {
			script = scripts[testdb.MySQL]
		}
		if script == "" {
			return
		}
		source := database(t, from, script)
		toEachEngine(t, source, func(t *testing.T, target *testdb.DB, report *decant.Report) { check(t, source, target, report) })
	})
}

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

func TestGeneratedColumns(t *testing.T) {
	table := func(concat string) string {
		return `CREATE TABLE t (id int PRIMARY KEY, a varchar(9), b varchar(9), qty int, price int,
			total bigint GENERATED ALWAYS AS (qty * price) STORED, label varchar(30) GENERATED ALWAYS AS (` + concat + `) STORED,
			size int GENERATED ALWAYS AS (CASE WHEN qty > 2 THEN 1 ELSE coalesce(price, 0) END) VIRTUAL);
			INSERT INTO t (id, a, b, qty, price) VALUES (1, 'é', 'b', 2, 3);`
	}
	onEachRoute(t, map[testdb.Engine]string{testdb.Postgres: table("a || '-' || b"), testdb.MySQL: table("concat(a, '-', b)"), testdb.SQLite: table("a || '-' || b")},
		func(t *testing.T, _, target *testdb.DB, report *decant.Report) {
			allCarried(t, report)
			expect(t, target, "INSERT INTO t (id, a, qty, price) VALUES (2, 'x', 5, 7); SELECT total, label, size FROM t ORDER BY id", "6|é-b|3", "35|NULL|1")
		})
}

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
