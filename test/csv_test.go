package test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

// csvFile saves the file of a table named t, as something that mustCopy takes.
func csvFile(t *testing.T, content string) *testdb.DB {
	path := filepath.Join(t.TempDir(), "t.csv")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return &testdb.DB{URL: path}
}

func TestCSVAsPeopleSaveIt(t *testing.T) {
	t.Parallel()
	file := csvFile(t, "\ufeffOrders;;;;;\r\n;;;;;\r\nid;zip;total;day;paid;note\r\n"+
		"1;01067;1.234,50;31.12.2025;TRUE;\"a;\r\nb\"\r\n\r\n2;10115;-0,25;01.02.2025;FALSE;\"\"\r\n3;;;;;\r\n")
	toEachEngine(t, file, func(t *testing.T, target *testdb.DB, _ *decant.Report) {
		expect(t, target, "SELECT id, zip FROM t WHERE total = 1234.5 AND day = '2025-12-31' AND paid AND length(note) = 5", "1|01067")
		expect(t, target, "SELECT id FROM t WHERE total = -0.25 AND day = '2025-02-01' AND NOT paid AND note = ''", "2")
		expect(t, target, "SELECT id FROM t WHERE note IS NULL AND total IS NULL", "3")
	})
}

// The copies verify, although engines keep some of these types as others.
func TestCSVInferredTypes(t *testing.T) {
	t.Parallel()
	file := csvFile(t, "id;at;clock;flag;f;wide;u;ts\n"+
		"1;2025-01-02T03:04:05.5+01:00;1:30 PM;yes;1,5e-7;1.234.567.890.123.456,78;a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11;31/12/2025 23:59\n2;;;no;2;0,5;;\n")
	toEachEngine(t, file, func(t *testing.T, target *testdb.DB, _ *decant.Report) {
		expect(t, target, "SELECT id FROM t WHERE flag AND clock = '13:30:00' AND f < 1 AND wide = '1234567890123456.78'", "1")
	})
}

func TestCSVAmbiguousColumns(t *testing.T) {
	t.Parallel()
	file, target := csvFile(t, "day,n\n01/02/2025,1.234\n"), testdb.New(t, testdb.Postgres)
	_, err := tryCopy(t, file, target, decant.Job{})
	wantError(t, err, `column "day"`, "--date-format", `column "n"`, "--decimal-mark")
	mustCopy(t, file, target, decant.Job{SourceFile: job.FileOptions{DateFormats: []string{"%m/%d/%Y"}}, Casts: []string{"column t.n to text"}})
	expect(t, target, "SELECT day::text, n || '' FROM t", "2025-01-02|1.234")
}

func TestCSVIntoExistingTable(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		file := csvFile(t, "code,id,day\n1.50,007,31.12.2025\nx,two,\n")
		target := database(t, e, "CREATE TABLE t (id int, code varchar(9), day date)")
		_, err := tryCopy(t, file, target, decant.Job{IfExists: job.Append})
		wantError(t, err, "two", "line 3")
		_, _ = tryCopy(t, file, target, decant.Job{IfExists: job.Append, OnError: job.Reject, Rejects: t.TempDir()}) // the rows tell
		expect(t, target, "SELECT id, code FROM t WHERE day = '2025-12-31' OR day IS NULL", "7|1.50")
	})
}

func TestCSVRoundTrip(t *testing.T) {
	t.Parallel()
	const table = `CREATE TABLE t (id int, s text, n numeric, f float8, r real, b bytea, d date, at timestamptz, ts timestamp, span interval,
		doc jsonb, list int[], flag boolean, u uuid, clock time, bits varbit);`
	source := database(t, testdb.Postgres, table+`INSERT INTO t (id) VALUES (1);
		INSERT INTO t VALUES (2, '', 'NaN', '-0', 0.1, '', 'infinity', '0044-03-15 12:00+00 BC', '-infinity', '1 mon 2 sec', '"x"', '{}', false, gen_random_uuid(), '24:00', '1'),
			(3, E' "a",\r\n', 12345.678, 1e300, 'Infinity', '\x00ff', '2025-01-02', now(), '2025-01-02 03:04:05.000006', '-1 day', '{"a": [1.50]}', '{1,NULL}', true, NULL, '01:02:03.5', '010')`)
	for _, o := range []job.FileOptions{{}, {Delimiter: ";", DecimalMark: ",", DateFormats: []string{"%m/%d/%Y"}, Null: new(`\N`), Encoding: "utf-16"}} {
		file, target := &testdb.DB{URL: filepath.Join(t.TempDir(), "t.csv")}, database(t, testdb.Postgres, table)
		mustCopy(t, source, file, decant.Job{TargetFile: o, Verify: true})
		mustCopy(t, file, target, decant.Job{SourceFile: o, IfExists: job.Append})
		const all = "SELECT t::text FROM t ORDER BY id"
		expect(t, target, all, source.Query(t, all)...)
	}
}

func TestCSVInChunks(t *testing.T) {
	t.Parallel()
	var content strings.Builder
	content.WriteString("id,note\n")
	for i := 1; i <= 50_000; i++ {
		fmt.Fprintf(&content, "%d,\"%0100d\n0,x\"\n", i, i)
	}
	target := testdb.New(t, testdb.Postgres)
	mustCopy(t, csvFile(t, content.String()), target, decant.Job{Jobs: 3, ChunkBytes: 1 << 20, Verify: true})
	expect(t, target, "SELECT count(*), count(DISTINCT id) FROM t HAVING count(DISTINCT xmin::text) > 1", "50000|50000")
}

func TestErrorNamesFileOnce(t *testing.T) {
	t.Parallel()
	file := csvFile(t, "caf\xe9\n")
	_, err := tryCopy(t, file, testdb.New(t, testdb.SQLite), decant.Job{})
	wantError(t, err, "source", "line 1", "--encoding")
	equal(t, "the mentions of the file", strings.Count(err.Error(), file.URL), 1)
}

func TestCSVKeepsRowsOfNulls(t *testing.T) {
	t.Parallel()
	for table, want := range map[string]string{
		"(a int, b text); INSERT INTO t VALUES (NULL, NULL), (1, 'x'), (NULL, ''), (NULL, NULL)": "\"a\",b\n,\n1,x\n,\"\"\n,\n",
		`("1" int, b text, c text); INSERT INTO t VALUES (NULL, NULL, NULL)`:                     "\"1\",\"b\",c\n,,\n",
		"(a int, b text); INSERT INTO t VALUES (NULL, 'x')":                                      "a,b\n,x\n",
		"(a text); INSERT INTO t VALUES (''), ('x;y'), ('z'), (NULL), (NULL)":                    "\"a\"\n\"\"\n\"x;y\"\nz\n\n\n",
		"(a int NOT NULL, b text); INSERT INTO t VALUES (1, NULL)":                               "a,b\n1,\n",
	} {
		source, target := database(t, testdb.SQLite, "CREATE TABLE t "+table), testdb.New(t, testdb.SQLite)
		file := &testdb.DB{URL: filepath.Join(t.TempDir(), "t.csv")}
		mustCopy(t, source, file, decant.Job{Verify: true})
		got, _ := os.ReadFile(file.URL)
		equal(t, "the file", string(got), want)
		mustCopy(t, file, target, decant.Job{})
		expect(t, target, "SELECT * FROM t", source.Query(t, "SELECT * FROM t")...)
	}
	_, err := tryCopy(t, csvFile(t, "\"a\",b\n,\n"), csvFile(t, "a,b\n"), appendRows)
	wantError(t, err, "only NULLs", "--out-null ''")
}
