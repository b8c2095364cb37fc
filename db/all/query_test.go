package all_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/value"
)

func snapshotOfQueries(t *testing.T, url string, readers int, queries ...string) endpoint.Snapshot {
	t.Helper()
	taken, err := source(t, url).Snapshot(t.Context(), endpoint.SnapshotOptions{Queries: queries, Readers: readers})
	must(t, err)
	t.Cleanup(func() { _ = taken.Close() })
	return taken
}

// query describes sql, and returns the request for all of it.
func query(t *testing.T, s endpoint.Snapshot, sql string) endpoint.ReadRequest {
	t.Helper()
	table, err := s.(endpoint.Querier).Describe(t.Context(), sql)
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	table.Excerpt = &catalog.Excerpt{Query: sql}
	request := endpoint.ReadRequest{Table: table}
	for i, c := range table.Columns {
		c.Name = fmt.Sprint("c", i+1)
		if request.Fields = append(request.Fields, batch.Field{Name: c.Name, Type: c.Type}); c.Type.Cells {
			request.Fields[i].Type = catalog.Type{Kind: catalog.Dynamic}
		}
	}
	return request
}

// cells returns all cells as text, with spaces between them.
func cells(t *testing.T, s endpoint.Snapshot, request endpoint.ReadRequest) (string, error) {
	reader, err := s.Read(t.Context(), request)
	if err != nil {
		return "", err
	}
	defer reader.Close()
	var texts []string
	err = endpoint.Each(reader, func(b *batch.Batch) error {
		for i := range b.Len() {
			for _, c := range b.Columns {
				if texts = append(texts, "NULL"); !c.IsNull(i) {
					texts[len(texts)-1] = string(value.FormatterOf(c.Type)(nil, c, i))
				}
			}
		}
		return nil
	})
	return strings.Join(texts, " "), err
}

func wantCells(t *testing.T, s endpoint.Snapshot, request endpoint.ReadRequest, want string) {
	t.Helper()
	if got, err := cells(t, s, request); got != want || err != nil {
		t.Errorf("%+v %+v:\n got %q, %v\nwant %q", *request.Table.Excerpt, request.Chunk, got, err, want)
	}
}

// A queryCase has the types of a query's columns, each with its collation if that is not the usual one, and its cells.
type queryCase struct{ sql, types, cells string }

// wantQueries reads each query as it stands, and within a statement.
func wantQueries(t *testing.T, s endpoint.Snapshot, cases []queryCase) {
	t.Helper()
	for _, c := range cases {
		request := query(t, s, c.sql)
		var types []string
		for _, column := range request.Table.Columns {
			if types = append(types, column.Type.String()); column.Collation.Native != "" && column.Collation.Charset != "utf8mb4" {
				types[len(types)-1] += " " + column.Collation.Native
			}
		}
		if got := strings.Join(types, "; "); c.types != "" && got != c.types {
			t.Errorf("%s:\n got %s\nwant %s", c.sql, got, c.types)
		}
		wantCells(t, s, request, c.cells)
		request.Chunk.Where = "1 = 1"
		wantCells(t, s, request, c.cells)
	}
}

func TestPostgresQueries(t *testing.T) {
	onEach(t, []testdb.Engine{testdb.Postgres}, `
		CREATE SCHEMA other; CREATE TYPE other.mood AS ENUM ('sad', 'glad'); CREATE DOMAIN code AS varchar(3) COLLATE "C" DEFAULT 'x';
		CREATE DOMAIN sure AS code NOT NULL; CREATE DOMAIN checked AS int CHECK (VALUE IS NOT NULL);
		CREATE TABLE other.t (m other.mood, ms other.mood[], c code, s sure, k checked, p numeric(8,2), v varchar(20) COLLATE "C");
		INSERT INTO other.t VALUES ('sad', '{glad}', 'a', 'b', 1, 2.5, 'v');
		CREATE TABLE parts (id int) PARTITION BY LIST (id); CREATE TABLE part PARTITION OF parts DEFAULT; INSERT INTO parts VALUES (7)`,
		func(t *testing.T, db *testdb.DB) {
			s := snapshotOfQueries(t, db.URL, 1)
			wantQueries(t, s, []queryCase{
				{"TABLE other.t", `other.mood; other.mood[]; public.code "C"; public.code "C"; integer; numeric(8,2); character varying(20) "C"`, "sad {glad} a b 1 2.50 v"},
				{"SELECT s, k FROM parts LEFT JOIN other.t ON false", `public.code "C"; integer`, "NULL NULL"},
				{"SELECT v, p FROM other.t UNION ALL SELECT repeat('x', 21), 0.125", "character varying; numeric", "v 2.50 xxxxxxxxxxxxxxxxxxxxx 0.125"},
				{"SELECT NULL, 'a', B'101', ROW(1, 2), ARRAY[ROW(1)], parts, pg_sleep(0), ctid FROM parts", "text; text; bit varying; text; text; text; text; tid", "NULL a 101 (1,2) {(1)} (7)  (0,1)"},
				{"VALUES (1), (2)", "integer", "1 2"},
				{"SELECT set_config('bytea_output', 'escape', false)", "text", "escape"},
				{"SELECT current_setting('bytea_output')", "text", "hex"},
			})
			if got := fmt.Sprint(query(t, s, "SELECT ms, s FROM other.t").Table.Needs); !strings.Contains(got, "mood") || !strings.Contains(got, "code") || strings.Contains(got, "sure") {
				t.Errorf("the query needs %s", got)
			}
			whole := query(t, s, "TABLE parts")
			whole.Table.Name, whole.Table.Excerpt = catalog.Name{Schema: "public", Name: "parts"}, &catalog.Excerpt{Whole: true, Computed: map[string]string{"c1": "id"}}
			wantCells(t, s, whole, "7")
		})
}

func TestMySQLQueries(t *testing.T) {
	onEach(t, mysqlFamily, `
		CREATE TABLE t (id int unsigned, e enum('a','b'), f enum('c','d'), s set('x','y'), j json, l varchar(5) COLLATE latin1_bin, d double(6,3), b bit(3), o bit(1), y year, n tinyint(1), g point, r float);
		INSERT INTO t VALUES (1, 'a', 'd', 'x,y', '[]', 'é', -0.001, 5, 1, 2000, 1, NULL, 1.5);
		CREATE VIEW v AS SELECT j AS id, f AS e, e AS f, concat(l, 'x') AS l FROM t;
		CREATE TABLE seq (n int); INSERT INTO seq VALUES (2), (1), (3)`,
		func(t *testing.T, db *testdb.DB) {
			other := database(t, db.Engine, "CREATE TABLE t (e enum('o')); INSERT INTO t VALUES ('o')")
			s := snapshotOfQueries(t, db.URL, 1)
			wantQueries(t, s, []queryCase{
				{"SELECT e, s, j, l, d, b, o, n, g FROM t x ORDER BY rand()", "enum('a','b'); set('x','y'); json; varchar(5) latin1_bin; double(6,3); bit(3); bit(1); tinyint(1); point", "a x,y [] é -0.001 101 true 1 NULL"},
				{"SELECT e, f, l FROM v ORDER BY rand()", "enum('c','d'); enum('a','b'); varchar(6) latin1_bin", "d a éx"},
				{"SELECT * FROM (SELECT l AS e, id + 0.5 AS l FROM t) t", "varchar(5) latin1_bin; decimal(12,1)", "é 1.5"},
				{"SELECT e, b, o FROM t UNION ALL SELECT 'zzz', b, o FROM t", "varchar(3); bit(3); bit(1)", "a 101 true zzz 101 true"},
				{"SELECT NULL, '', 1.50, 1e0, avg(id), max(b), max(o), repeat(max(e), id), x'41', TIME '1:2:3.4', DATE '2000-01-02' FROM t GROUP BY id",
					"text; varchar(1); decimal(3,2); double; decimal(14,4); bit(3); bit(1); longtext; varbinary(1); time(1); date", "NULL  1.50 1 1.0000 101 true a A 01:02:03.4 2000-01-02"},
				{"SELECT DISTINCT max(r), coalesce(r, r), max(y), y + 0, (SELECT b FROM t), coalesce(b, b), -id, id = 1, json_array(1), from_unixtime(id) FROM t GROUP BY id, y, r, b", "",
					"1.5 1.5 2000 2000 101 101 -1 1 [1] 1970-01-01 00:00:01"},
				{"WITH w AS (SELECT 1 AS a) SELECT a, a FROM w # the end", "", "1 1"},
				{"(SELECT 1) UNION (SELECT 2)", "", "1 2"},
			})
			if db.Engine == testdb.MySQL {
				wantQueries(t, s, []queryCase{{"WITH w AS (SELECT s, g FROM t) SELECT * FROM w", "set('x','y'); point", "x,y NULL"}})
			}
			const swapped = "(SELECT f AS e, e AS f FROM t)"
			for _, sql := range []string{
				"SELECT * FROM " + swapped + " t", "SELECT * FROM " + swapped + " AS `t`", "SELECT * FROM " + swapped + " d", "SELECT * FROM (SELECT f AS e, e AS f FROM t LIMIT 9) d",
				"WITH t AS " + swapped + " SELECT * FROM t x", "WITH t (e, f) AS (SELECT f, e FROM t) SELECT * FROM t", "WITH w AS " + swapped + " SELECT * FROM w",
			} {
				if got := query(t, s, sql).Table.Columns[0].Type; got.Kind == catalog.Enum && got.Labels[0] != "c" {
					t.Errorf("%s has the type %s of another column", sql, got)
				}
			}
			wantQueries(t, s, []queryCase{{"SELECT a.e, b.e FROM t a, " + other.Name + ".t b", "enum('a','b'); enum('o')", "a o"}})
			wantQueries(t, s, map[testdb.Engine][]queryCase{
				testdb.MySQL:   {{"TABLE seq ORDER BY n LIMIT 1", "int", "1"}, {"VALUES ROW(1), ROW(2)", "", "1 2"}},
				testdb.MariaDB: {{"VALUES (1), (2)", "", "1 2"}},
			}[db.Engine])
			for sql, want := range map[string]string{
				"SELECT n FROM seq ORDER BY n DESC": "3 2", "SELECT n FROM seq ORDER BY n DESC LIMIT 1": "3", "(SELECT n FROM seq ORDER BY n DESC LIMIT 1)": "3",
			} {
				request := query(t, s, sql)
				request.Table.Excerpt.Limit = 2
				wantCells(t, s, request, want)
			}
			stored := query(t, s, "SELECT l, n FROM t ORDER BY n")
			stored.Fields[0].Type = catalog.Type{Kind: catalog.Bytes}
			wantCells(t, s, stored, "\xe9 1")
			wantCells(t, s, query(t, s, "SELECT l FROM t"), "é")

			cut := query(t, s, "SELECT group_concat(repeat('x', 600000)) FROM seq")
			if _, err := cells(t, s, cut); err == nil || !strings.Contains(err.Error(), "group_concat_max_len") {
				t.Errorf("a list that the server cut gives %v", err)
			}
		})
}

func TestMySQLQueryOfBytesThatAreNoCharacter(t *testing.T) {
	onEach(t, mysqlFamily, "SET sql_mode = ''; CREATE TABLE t (id int, w varchar(5) CHARACTER SET cp1250); INSERT INTO t VALUES (1, 'a'), (2, '?'), (3, _cp1250 x'81')",
		func(t *testing.T, db *testdb.DB) {
			s := snapshotOfQueries(t, db.URL, 1)
			wantCells(t, s, query(t, s, "SELECT w FROM t"), "a ? \xff\x81")
			wantCells(t, s, query(t, s, "SELECT w FROM t WHERE id < 3 ORDER BY id DESC"), "? a")
			if got, err := cells(t, s, query(t, s, "SELECT w FROM t ORDER BY id")); err == nil {
				t.Errorf("got %q, and no error", got)
			}
		})
}

func TestSQLiteQueries(t *testing.T) {
	onEach(t, []testdb.Engine{testdb.SQLite}, `
		CREATE TABLE t (n INTEGER, d DATE, w VARCHAR(20) COLLATE NOCASE); INSERT INTO t VALUES (1, '2000-01-02', '007');
		CREATE TABLE s (a ANY) STRICT; INSERT INTO s VALUES ('007')`,
		func(t *testing.T, db *testdb.DB) {
			wantQueries(t, snapshotOfQueries(t, db.URL, 1), []queryCase{
				{"SELECT *, n + 1 FROM t", "INTEGER; DATE; VARCHAR(20) NOCASE; dynamic", "1 2000-01-02 007 2"},
				{"SELECT n, d FROM t UNION ALL SELECT w, d FROM t", "dynamic; DATE", "1 2000-01-02 007 2000-01-02"},
				{"SELECT a FROM s", "dynamic", "007"},
				{"SELECT name FROM pragma_table_info('s')", "dynamic", "a"},
				{"VALUES (1), (2)", "dynamic", "1 2"},
			})
		})
}

func TestDescribeComputesNoRows(t *testing.T) {
	onEach(t, servers, "CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)", func(t *testing.T, db *testdb.DB) {
		sleep := "SLEEP(10)"
		if db.Engine == testdb.Postgres {
			sleep = "length(pg_sleep(10)::text)"
		}
		for _, sql := range []string{"SELECT " + sleep, "SELECT * FROM (SELECT " + sleep + " AS n) d", "SELECT id FROM t WHERE id = (SELECT " + sleep + ")"} {
			began := time.Now()
			if query(t, snapshotOfQueries(t, db.URL, 1, sql), sql); time.Since(began) > 9*time.Second {
				t.Errorf("%s was run", sql)
			}
		}
	})
}

// TestQueriesWriteNothing wants each statement to be refused when it is described, or else to fail when it is read.
func TestQueriesWriteNothing(t *testing.T) {
	onEach(t, append(slices.Clone(servers), testdb.SQLite), "CREATE TABLE t (id int)", func(t *testing.T, db *testdb.DB) {
		file := filepath.Join(t.TempDir(), "written")
		statements := []string{"PRAGMA user_version = 1", "ATTACH '" + file + "' AS other", "VACUUM INTO '" + file + "'", "EXPLAIN SELECT 1"}
		switch db.Engine {
		case testdb.Postgres:
			db.Exec(t, "CREATE SEQUENCE s; CREATE FUNCTION f() RETURNS int LANGUAGE sql AS 'INSERT INTO t VALUES (1) RETURNING 1'")
			statements = []string{"SELECT f()", "SELECT nextval('s')", "COPY t TO '" + file + "'", "SET work_mem = '1MB'", "SELECT set_config('transaction_read_only', 'off', true), f()", "SHOW work_mem"}
		case testdb.MySQL, testdb.MariaDB:
			db.Exec(t, "DELIMITER //\nCREATE FUNCTION f() RETURNS int DETERMINISTIC BEGIN INSERT INTO t VALUES (1); RETURN 1; END//")
			statements = []string{"SELECT f()", "SELECT 1 INTO OUTFILE '" + file + "'", "SELECT 1 INTO @a", "SET @a = 1", "/*! DELETE FROM t */", "ANALYZE TABLE t", "SHOW TABLES"}
		}
		s := snapshotOfQueries(t, db.URL, 1)
		for _, sql := range statements {
			request := query(t, s, "SELECT 1")
			request.Table.Excerpt.Query = sql
			_, refusal := s.(endpoint.Querier).Describe(t.Context(), sql)
			_, failure := cells(t, s, request)
			if refusal == nil && failure == nil {
				t.Errorf("%s is taken", sql)
			}
		}
		if _, err := os.Stat(file); err == nil || len(db.Query(t, "SELECT id FROM t")) > 0 {
			t.Error("something was written")
		}
	})
}

// TestQueriesHoldTheirTables reads a table through a view that is all the user may see.
func TestQueriesHoldTheirTables(t *testing.T) {
	onEach(t, servers, "CREATE TABLE t (id int); INSERT INTO t VALUES (1); CREATE VIEW v AS SELECT id FROM t", func(t *testing.T, db *testdb.DB) {
		const sql = "SELECT id FROM v"
		var url, truncate string
		if db.Engine == testdb.Postgres {
			user := db.User(t, "secret", "")
			db.Exec(t, "GRANT SELECT ON v TO "+user.Login())
			url, truncate = user.URL, "SET lock_timeout = 100; TRUNCATE t"
		} else {
			url, truncate = db.User(t, "secret", "SELECT, LOCK TABLES").URL, "SET lock_wait_timeout = 1; TRUNCATE t"
		}
		if _, err := source(t, url).(endpoint.Watcher).Watch(t.Context()); err != nil {
			t.Errorf("a user who may not see transactions gets %v", err)
		}
		s := snapshotOfQueries(t, url, 2, sql)
		if alone := db.Engine != testdb.Postgres; (s.Readers() == 1) != alone || (len(s.Caveats()) > 0) != alone {
			t.Errorf("%d readers, with the caveats %q", s.Readers(), s.Caveats())
		}
		if db.Try(truncate) == nil {
			t.Error("the table was emptied under the snapshot")
		}
		wantCells(t, s, query(t, s, sql), "1")
	})
}

// TestQueryAfterARewrite starts a snapshot while a table is being rewritten, which hides its rows from any earlier point in time.
func TestQueryAfterARewrite(t *testing.T) {
	onEach(t, []testdb.Engine{testdb.Postgres}, "CREATE TABLE t (id int); INSERT INTO t VALUES (1)", func(t *testing.T, db *testdb.DB) {
		begun, done := make(chan struct{}), make(chan error)
		to := target(t, db.URL)
		go func() {
			done <- to.Transact(t.Context(), func(s endpoint.Session) error {
				err := s.Exec(t.Context(), "ALTER TABLE t ALTER id TYPE bigint")
				close(begun)
				time.Sleep(300 * time.Millisecond)
				return err
			})
		}()
		<-begun
		s := snapshotOfQueries(t, db.URL, 2, "TABLE t")
		must(t, <-done)
		wantCells(t, s, query(t, s, "TABLE t"), "1")
	})
}
