//go:build cgo

package duckdb

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/internal/testdb/duck"
	"github.com/decantdb/decant/job"
)

// A sample is values of one type, with "¦" between them, and what they arrive as: "type: value¦value".
type sample struct{ typ, values, arrives string }

// script makes a table t<N> for each sample.
func script(samples []sample) string {
	var sql strings.Builder
	for i, s := range samples {
		fmt.Fprintf(&sql, "CREATE TABLE t%d (id int, v %s);\n", i, s.typ)
		for n, v := range append(strings.Split(s.values, "¦"), "NULL") {
			fmt.Fprintf(&sql, "INSERT INTO t%d VALUES (%d, %s);\n", i, n, v)
		}
	}
	return sql.String()
}

// checkArrivals takes the query for a sample's line, with %[1]d for its number.
func checkArrivals(t *testing.T, target querier, query string, samples []sample) {
	t.Helper()
	var queries []string
	for i := range samples {
		queries = append(queries, fmt.Sprintf("SELECT %d AS n, (%s) AS line", i, fmt.Sprintf(query, i)))
	}
	for i, line := range target.Query(t, "SELECT line FROM ("+strings.Join(queries, " UNION ALL ")+") lines ORDER BY n") {
		equal(t, samples[i].typ, line, samples[i].arrives)
	}
}

const (
	inDuckDB   = "SELECT any_value(typeof(v)) || ': ' || string_agg(CAST(v AS VARCHAR), '¦' ORDER BY id) FROM t%[1]d"
	inPostgres = "SELECT min(pg_typeof(v)::text) || ': ' || string_agg(v::text, '¦' ORDER BY id) FROM t%[1]d"
)

var fromMySQL = []sample{
	{"tinyint", "-128¦127", "TINYINT: -128¦127"},
	{"tinyint(1)", "0¦1", "BOOLEAN: false¦true"},
	{"mediumint unsigned", "16777215", "UINTEGER: 16777215"},
	{"bigint unsigned", "18446744073709551615", "UBIGINT: 18446744073709551615"},
	{"decimal(65,30)", "-1.5¦0.000000000000000000000000000001", "DECIMAL(38,30): -1.500000000000000000000000000000¦0.000000000000000000000000000001"},
	{"decimal(65,0)", strings.Repeat("9", 65), "VARCHAR: " + strings.Repeat("9", 65)},
	{"float", "0.1¦3.4e38", "FLOAT: 0.1¦3.4e+38"},
	{"bit(9)", "b'000000101'", "BIT: 000000101"},
	{"text", `''¦'a\0🍷'`, "VARCHAR: ¦a\x00🍷"},
	{"varbinary(4)", "x'00ff'", `BLOB: \x00\xFF`},
	{"time(6)", "'-838:59:59'¦'00:00:00.000001'", "INTERVAL: -838:59:59¦00:00:00.000001"},
	{"datetime(6)", "'1000-01-01'¦'9999-12-31 23:59:59.999999'", "TIMESTAMP: 1000-01-01 00:00:00¦9999-12-31 23:59:59.999999"},
	{"enum('b','it''s')", "'it''s'", "ENUM('b', 'it''s'): it's"},
	{"set('a','b')", "''¦'a,b'", "VARCHAR: ¦a,b"},
	{"json", `'{"a": [1, "é"]}'`, `JSON: {"a": [1, "é"]}`},
}

var into = map[testdb.Engine][]sample{
	testdb.MySQL: fromMySQL, testdb.MariaDB: fromMySQL,
	testdb.Postgres: {
		{"bigint", "-9223372036854775808¦9223372036854775807", "BIGINT: -9223372036854775808¦9223372036854775807"},
		{"numeric(10,2)", "1.25¦7¦-0.01", "DECIMAL(10,2): 1.25¦7.00¦-0.01"},
		{"numeric(3,3)", "-0.5", "DECIMAL(3,3): -.500"},
		{"numeric", "1.5", "DECIMAL(38,9): 1.500000000"},
		{"numeric", "'NaN'¦1.5", "VARCHAR: NaN¦1.5"},
		{"float8", "'NaN'¦'-Infinity'¦'-0'¦5e-324", "DOUBLE: nan¦-inf¦-0.0¦5e-324"},
		{"date", "'-infinity'¦'4713-01-01 BC'¦'5874897-12-31'", "DATE: -infinity¦4713-01-01 (BC)¦5874897-12-31"},
		{"time", "'24:00'", "TIME: 24:00:00"},
		{"timestamptz", "'infinity'¦'-infinity'¦'2024-03-31 02:30:00.000001+02'", "TIMESTAMP WITH TIME ZONE: infinity¦-infinity¦2024-03-31 00:30:00.000001+00"},
		{"interval", "'1 year -2 days 00:00:00.000001'¦'-2562047 hours -0.5 s'¦'0'", "INTERVAL: 1 year -2 days 00:00:00.000001¦-2562047:00:00.5¦00:00:00"},
		{"varbit", "''¦'01'", "VARCHAR: ¦01"},
		{"uuid", "'ffffffff-0123-4567-89ab-cdef01234567'", "UUID: ffffffff-0123-4567-89ab-cdef01234567"},
		{"json", `'{"a":  1.10, "a": 123456789012345678901234567890}'¦'"x"'`, `JSON: {"a":  1.10, "a": 123456789012345678901234567890}¦"x"`},
		{"int[]", "'{1,NULL}'¦'{}'", "INTEGER[]: [1, NULL]¦[]"},
		{"float8[]", "'{NaN,-Infinity,0.1}'", "DOUBLE[]: [nan, -inf, 0.1]"},
		{"bool[]", "'{t,f}'", "BOOLEAN[]: [true, false]"},
		{"text[]", `'{"NULL",NULL,"a,\"b",""}'`, `VARCHAR[]: ['NULL', NULL, 'a,"b', '']`},
		{"int[]", "'{{1,2},{3,4}}'", "JSON: [[1,2],[3,4]]"},
		{"inet", "'10.0.0.0/8'", "VARCHAR: 10.0.0.0/8"},
	},
	testdb.SQLite: {
		{"INTEGER", "-9223372036854775808", "BIGINT: -9223372036854775808"},
		{"INTEGER", "1¦'one'", "VARCHAR: 1¦one"},
		{"DECIMAL(10,2)", "1.25¦7", "DECIMAL(10,2): 1.25¦7.00"},
		{"NUMERIC", "0.1¦12345678901234", "DECIMAL(38,9): 0.100000000¦12345678901234.000000000"},
		{"TEXT", "CAST(x'ff' AS TEXT)", `BLOB: \xFF`},
		{"DATETIME", "'2024-02-29T23:30:00.25'", "TIMESTAMP: 2024-02-29 23:30:00.25"},
	},
}

func TestValuesIntoDuckDB(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source, target := database(t, e, script(into[e])), duck.New(t, "")
		mustCopy(t, source.URL, target.URL, decant.Job{Verify: true})
		checkArrivals(t, target, inDuckDB, into[e])
	})
}

// outOf gives the arrivals in PostgreSQL. Every engine can hold these values.
var outOf = []sample{
	{"TINYINT", "-128", "smallint: -128"},
	{"UBIGINT", "18446744073709551615", "numeric: 18446744073709551615"},
	{"HUGEINT", "'-170141183460469231731687303715884105728'", "numeric: -170141183460469231731687303715884105728"},
	{"UHUGEINT", "'340282366920938463463374607431768211455'", "numeric: 340282366920938463463374607431768211455"},
	{"BIGNUM", "'-1" + strings.Repeat("0", 50) + "'", "numeric: -1" + strings.Repeat("0", 50)},
	{"DECIMAL(38,38)", "'-0.00000000000000000000000000000000000001'", "numeric: -0.00000000000000000000000000000000000001"},
	{"FLOAT", "0.1", "real: 0.1"},
	{"BLOB", `'\x00\xFF'`, `bytea: \x00ff`},
	{"BIT", "'0101'", "bit varying: 0101"},
	{"TIMETZ", "'12:00:00+05:30'", "text: 12:00:00+05:30"},
	{"TIMESTAMP_S", "'1969-12-31 23:59:59'", "timestamp without time zone: 1969-12-31 23:59:59"},
	{"TIMESTAMP_MS", "'1969-12-31 23:59:59.999'", "timestamp without time zone: 1969-12-31 23:59:59.999"},
	{"TIMESTAMP_NS", "'2024-01-01 00:00:00.000001'", "timestamp without time zone: 2024-01-01 00:00:00.000001"},
	{"TIMESTAMP_NS", "'2024-01-01 00:00:00.000000001'", "text: 2024-01-01 00:00:00.000000001"},
	{"TIME_NS", "'00:00:00.000000001'", "text: 00:00:00.000000001"},
	{"INTERVAL", "'14 months -3 days -1 microsecond'", "interval: 1 year 2 mons -3 days -00:00:00.000001"},
	{"JSON", `'{"a":  1.10, "b": 123456789012345678901234567890}'`, `json: {"a":  1.10, "b": 123456789012345678901234567890}`},
	{"ENUM('b', 'it''s')", "'it''s'", "t17_v_enum: it's"},
	{"DOUBLE[]", "[0.1, NULL, 1e100]¦[]", "double precision[]: {0.1,NULL,1e+100}¦{}"},
	{"VARCHAR[2]", `['NULL', 'a"\']`, `text[]: {"NULL","a\"\\"}`},
	{"DATE[]", "['2024-02-29']", `jsonb: ["2024-02-29"]`},
	{`STRUCT("a b" DECIMAL(2,2), f DOUBLE, j JSON)`, `{'a b': 0.5, f: 'nan', j: '1.10'}`, `jsonb: {"f": "NaN", "j": "1.10", "a b": 0.50}`},
	{"MAP(INTEGER, BOOLEAN[])", "MAP {1: [true], 2: NULL}", `jsonb: {"1": [true], "2": null}`},
	{"UNION(n INTEGER, s VARCHAR)", "1¦'1'", `jsonb: {"n": 1}¦{"s": "1"}`},
}

func TestValuesOutOfDuckDB(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source, target := duck.New(t, script(outOf)), testdb.New(t, e)
		mustCopy(t, source.URL, target.URL, decant.Job{})
		if e == testdb.Postgres {
			checkArrivals(t, target, inPostgres, outOf)
		}
		expect(t, target, "SELECT v FROM t3 WHERE id = 0", "340282366920938463463374607431768211455")
		expect(t, target, "SELECT v FROM t13 WHERE id = 0", "2024-01-01 00:00:00.000000001")
	})
}

// TestEveryTypeBetweenFiles takes the least and the greatest value of each type that DuckDB has, in each way that rows travel.
func TestEveryTypeBetweenFiles(t *testing.T) {
	t.Parallel()
	source := duck.New(t, script(outOf)+`CREATE TABLE every AS SELECT * EXCLUDE (bignum, empty_struct) FROM test_all_types();
		CREATE TABLE long AS SELECT i, [{a: i, b: [repeat('x', i % 20)]} FOR n IN range(i % 5)] AS l, CASE WHEN i % 3 > 0 THEN MAP {[i]: {u: i}} END AS m FROM range(5000) r(i)`)
	const dump = "SELECT table_name, sql FROM duckdb_tables() ORDER BY 1"
	for name, j := range map[string]decant.Job{"plain": {}, "rejecting": {OnError: job.Reject, Rejects: t.TempDir()}} {
		target := duck.New(t, "")
		mustCopy(t, source.URL, target.URL, j)
		for _, query := range []string{dump, "FROM every", "FROM long", "SELECT union_tag(v), v FROM t23", "FROM t21"} {
			equal(t, name+": "+query, target.Query(t, query), source.Query(t, query))
		}
	}
}

// TestMisfits wants a bad row of each value that DuckDB or its appender would change.
func TestMisfits(t *testing.T) {
	t.Parallel()
	for _, s := range []sample{
		{"TINYINT", "300", "does not fit"},
		{"INTEGER", "1.9", "1.9"},
		{"DECIMAL(10,2)", "1.255", "does not fit"},
		{"HUGEINT", "1.5", "does not fit"},
		{"BIGNUM", "1.5", "does not fit"},
		{"VARCHAR", "CAST(x'ff' AS TEXT)", "not valid text"},
		{"JSON", "'[1,]'", "JSON"},
		{"BIT", "''", "is empty"},
		{"TIMESTAMP_S", "'2024-01-01 00:00:00.5'", "TIMESTAMP_S"},
		{"INTEGER[]", "'{1.5}'", "does not fit"},
		{"STRUCT(a INTEGER)", `'{"b": 1}'`, "other members"},
	} {
		source, target := database(t, testdb.SQLite, script([]sample{{values: s.values}})), duck.New(t, "CREATE TABLE t0 (id int, v "+s.typ+")")
		_, err := tryCopy(t, source.URL, target.URL, decant.Job{IfExists: job.Append})
		wantError(t, err, s.arrives)
		expect(t, target, "FROM t0")
	}
}

func TestZeroDates(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.MariaDB, "SET sql_mode = ''; CREATE TABLE t (zero date NOT NULL, sound date NOT NULL); INSERT INTO t VALUES ('0000-00-00', '2024-02-29')")
	target := duck.New(t, "")
	mustCopy(t, source.URL, target.URL, decant.Job{Atomic: true})
	expect(t, target, "SELECT sql FROM duckdb_tables()", "CREATE TABLE t(zero DATE, sound DATE NOT NULL);")
}

func TestListsStayListsInFiles(t *testing.T) {
	t.Parallel()
	source := duck.New(t, `CREATE TABLE t AS SELECT [true, NULL] AS b, ['a', 'b c', 'null'] AS s, [1, 1e6, '-nan']::FLOAT[] AS f, [0.5]::DECIMAL(3,3)[] AS d`)
	folder := t.TempDir()
	mustCopy(t, source.URL, folder+"/t.jsonl", decant.Job{})
	line, _ := os.ReadFile(folder + "/t.jsonl")
	equal(t, "JSON", string(line), `{"b":[true,null],"s":["a","b c","null"],"f":[1,1e+06,"NaN"],"d":[0.500]}`+"\n")
	equal(t, "warnings", mustCopy(t, source.URL, folder+"/out/", decant.Job{}).Warnings, []string{})
	expect(t, source, "FROM '"+folder+"/out/data/t.parquet'", "[true, NULL]|[a, b c, 'null']|[1.0, 1000000.0, nan]|[.500]")
	back := duck.New(t, "")
	mustCopy(t, folder+"/out/", back.URL, decant.Job{})
	mustVerify(t, source.URL, back.URL, decant.Job{})
}
