package test

import (
	"errors"
	"slices"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

const shop = `
	CREATE TABLE customer (id int PRIMARY KEY, name varchar(20) CHECK (name <> ''));
	CREATE TABLE order_2024 (id int PRIMARY KEY, customer int, FOREIGN KEY (customer) REFERENCES customer (id));
	CREATE TABLE order_2025 (id int PRIMARY KEY);
	CREATE INDEX by_name ON customer (name);
	CREATE VIEW names AS SELECT name FROM customer;
	INSERT INTO customer VALUES (1, 'Ada'); INSERT INTO order_2024 VALUES (1, 1);`

func TestFilters(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source := database(t, e, shop)
		for _, c := range []struct {
			job          decant.Job
			tables, lost []string
		}{
			{decant.Job{Tables: []string{"order_*"}}, []string{"order_2024", "order_2025"}, []string{"foreign key"}},
			{decant.Job{Matches: []string{"4$"}, Tables: []string{"CUSTOMER"}}, []string{"customer", "order_2024"}, nil},
			{decant.Job{Excludes: []string{"order_202?"}}, []string{"customer"}, nil},
			{decant.Job{Excludes: []string{"customer"}}, []string{"order_2024", "order_2025"}, []string{"foreign key", "view"}},
			{decant.Job{Tables: []string{"names"}}, []string{"names"}, nil},
		} {
			target := testdb.New(t, e)
			var lost []string
			for _, n := range mustCopy(t, source, target, c.job).Plan.NotCarried {
				lost = append(lost, string(n.Kind))
			}
			equal(t, "tables", tablesOf(t, target), c.tables)
			equal(t, "not carried", lost, c.lost)
			sameRows(t, source, target, c.tables, nil)
		}
		_, err := tryCopy(t, source, testdb.New(t, e), decant.Job{Excludes: []string{"ordre*"}})
		wantError(t, err, `--exclude "ordre*" matches no table`, "order_2024")
	})
}

func TestWithout(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		target, report := copied(t, e, e, shop, decant.Job{Without: []job.Part{job.Indexes, job.ForeignKeys, job.Checks, job.Views}, Strict: true})
		allCarried(t, report)
		accepts(t, target, "INSERT INTO order_2024 VALUES (2, 99); INSERT INTO customer VALUES (2, '')")
		accepts(t, target, "CREATE INDEX by_name ON customer (id); CREATE VIEW names AS SELECT 1")
		refuses(t, target, "INSERT INTO customer VALUES (1, 'again')")
	})
}

func TestWithoutIdentityValues(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.SQLite, "CREATE TABLE t (id INTEGER PRIMARY KEY, s text); CREATE TABLE c (t int REFERENCES t); INSERT INTO t VALUES (50, 'a'), (70, 'b')")
	for _, to := range testdb.Engines {
		t.Run(string(to), func(t *testing.T) {
			target, j := testdb.New(t, to), decant.Job{Without: []job.Part{job.IdentityValues}}
			_, err := tryCopy(t, source, target, j)
			wantError(t, err, "refer to the old numbers")
			j.Tables = []string{"t"}
			mustCopy(t, source, target, j)
			expect(t, target, "SELECT * FROM t ORDER BY id", "1|a", "2|b")
			accepts(t, target, "INSERT INTO t (s) VALUES ('c')")
		})
	}
}

func TestCollation(t *testing.T) {
	t.Parallel()
	scripts := map[testdb.Engine]string{
		testdb.Postgres: "CREATE EXTENSION citext; CREATE TABLE t (s citext PRIMARY KEY, exact varchar(9) UNIQUE);",
		testdb.MySQL:    "CREATE TABLE t (s varchar(9) COLLATE utf8mb4_general_ci PRIMARY KEY, exact varchar(9) COLLATE utf8mb4_bin UNIQUE);",
		testdb.SQLite:   "CREATE TABLE t (s text COLLATE NOCASE PRIMARY KEY, exact text UNIQUE);",
	}
	scripts[testdb.MariaDB] = scripts[testdb.MySQL]
	routes(t, testdb.Engines, testdb.Engines, func(t *testing.T, from, to testdb.Engine) {
		source := database(t, from, scripts[from]+"CREATE TABLE c (s "+map[bool]string{true: "citext", false: "varchar(9)"}[from == testdb.Postgres]+
			map[bool]string{true: " COLLATE utf8mb4_general_ci"}[slices.Contains(mysqlFamily, from)]+", FOREIGN KEY (s) REFERENCES t (s));"+
			"INSERT INTO t VALUES ('Ada', 'a'), ('Bob', 'A'); INSERT INTO c VALUES ('Ada')")
		target := testdb.New(t, to)
		mustCopy(t, source, target, decant.Job{Collation: job.CollationInsensitive})
		expect(t, target, "SELECT exact FROM t WHERE s = 'ADA'; SELECT s FROM t WHERE exact = 'A'", "a", "Bob")
		refuses(t, target, "INSERT INTO t VALUES ('ada', 'new')")
		accepts(t, target, "INSERT INTO c VALUES ('BOB')")
		if scripts[from] == scripts[to] {
			return
		}

		target = testdb.New(t, to)
		_, err := tryCopy(t, source, target, decant.Job{Strict: true})
		wantError(t, err, "--strict", "t.s", "--collation insensitive")
		mustCopy(t, source, target, decant.Job{Collation: job.CollationExact})
		accepts(t, target, "INSERT INTO t VALUES ('ada', 'new')")
	})
}

func TestStrict(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.MariaDB, "CREATE TABLE t (id int PRIMARY KEY, day date NOT NULL); INSERT INTO t VALUES (1, '2024-01-01')")
	target := testdb.New(t, testdb.Postgres)
	mustCopy(t, source, target, decant.Job{Strict: true, TargetTable: "clean"})
	refuses(t, target, "INSERT INTO clean VALUES (2, NULL)")

	source.Exec(t, "INSERT INTO t VALUES (2, '0000-00-00'), (3, '0000-00-00')")
	_, err := tryCopy(t, source, target, decant.Job{Strict: true})
	wantError(t, err, "t.day", "zero dates become NULL")
	equal(t, "a refusal", errors.As(err, new(*decant.RefusedError)), true)
	equal(t, "tables", tablesOf(t, target), []string{"clean"})

	report := mustCopy(t, source, target, decant.Job{})
	expect(t, target, "SELECT day FROM t ORDER BY id", "2024-01-01", "NULL", "NULL")
	equal(t, "converted", []any{len(report.Conversions), report.Conversions[0].Column, report.Conversions[0].Values}, []any{1, "day", int64(2)})
}

func TestCasts(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.MariaDB, `
		CREATE TABLE t (id int AUTO_INCREMENT PRIMARY KEY, flag tinyint, small decimal(4,0), big decimal(12,2), stamp int, day date NOT NULL DEFAULT '0000-00-00',
		  tags set('a','b'), uid binary(16), note varchar(9), at datetime);
		INSERT INTO t VALUES (1, 7, 12, 1.5, 86400, '2024-00-15', 'a,b', x'123e4567e89b12d3a456426614174000', 'a\0b', '2024-01-01 12:00:00')`)
	target := testdb.New(t, testdb.Postgres)
	report := mustCopy(t, source, target, decant.Job{Casts: []string{
		"type tinyint to boolean using tinyint-to-boolean",
		"type decimal when (= scale 0) to integer drop typemod",
		"type date drop not null drop default using zero-dates-to-null",
		"type datetime to timestamptz",
		"column t.stamp to timestamptz using unix-timestamp-to-timestamptz",
		`column t.tags to "text[]" using set-to-enum-array`,
		"column t.uid to uuid using binary-to-uuid",
		"column t.note using remove-null-characters",
	}})
	expect(t, target, "SELECT *, pg_typeof(small), pg_typeof(big) FROM t",
		"1|t|12|1.50|1970-01-02 00:00:00+00|NULL|{a,b}|123e4567-e89b-12d3-a456-426614174000|ab|2024-01-01 12:00:00+00|integer|numeric")
	counted := map[string]bool{}
	for _, c := range report.Conversions {
		counted[c.Column] = counted[c.Column] || c.Values == 1
	}
	equal(t, "counted", counted, map[string]bool{"flag": true, "small": true, "stamp": true, "day": true, "tags": true, "uid": true, "note": true, "at": true})
}

func TestUniqueIndexWithItsOwnCollation(t *testing.T) {
	onEachRoute(t, map[testdb.Engine]string{testdb.SQLite: "CREATE TABLE t (s varchar(9)); CREATE UNIQUE INDEX one ON t (s COLLATE NOCASE); INSERT INTO t VALUES ('a'), ('é'), ('É')"},
		func(t *testing.T, _, target *testdb.DB, report *decant.Report) {
			allCarried(t, report)
			refuses(t, target, "INSERT INTO t VALUES ('a')")
			if slices.Contains(mysqlFamily, target.Engine) {
				equal(t, "losses", len(report.Plan.Losses()), 1)
			} else {
				refuses(t, target, "INSERT INTO t VALUES ('A')")
			}
		})
}

func TestAKeyTakesOnlyTheTypeOfItsParentsCast(t *testing.T) {
	t.Parallel()
	target, _ := copied(t, testdb.SQLite, testdb.Postgres, `CREATE TABLE p (id int PRIMARY KEY, flag decimal(2,1)); CREATE TABLE c (n int, p int DEFAULT 1 REFERENCES p);
		INSERT INTO p VALUES (1, '0.0'); INSERT INTO c VALUES (1, NULL)`,
		decant.Job{Casts: []string{"column p.id to smallint drop default set not null", "column p.flag using tinyint-to-boolean"}})
	expect(t, target, "INSERT INTO c (n) VALUES (2) RETURNING p, pg_typeof(p); SELECT flag FROM p", "1|smallint", "f")
}

func TestNumbersThatMySQLParsesAnew(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.MySQL, "CREATE TABLE t (doc json); INSERT INTO t VALUES ('[1.5]')")
	mustCopy(t, source, testdb.New(t, testdb.MySQL), decant.Job{Strict: true})

	source.Exec(t, "INSERT INTO t VALUES (json_array(12345678901234567.89))")
	_, err := tryCopy(t, source, testdb.New(t, testdb.MySQL), decant.Job{Strict: true})
	wantRefusal(t, err, "over 15 digits")
	equal(t, "counted", mustCopy(t, source, testdb.New(t, testdb.MySQL), decant.Job{}).Conversions[0].Values, int64(1))
}
