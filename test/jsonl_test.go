package test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

// cellKinds are a table t with a column of every kind, and rows for it.
var cellKinds = map[testdb.Engine][2]string{
	testdb.Postgres: {`CREATE TYPE mood AS ENUM ('x');
		CREATE TABLE t (id int PRIMARY KEY, a bool, b numeric(50,2), c real, d float8, e char(4), f bytea, g varbit, h date, i timestamp, j timestamptz, k time, l interval,
			m json, n jsonb, o uuid, p text[], q inet, r xml, s mood, u money, v text, y bigint, w int[], x jsonb[])`,
		`INSERT INTO t VALUES (1, true, 1e40 + 0.10, 'NaN', '-0', 'a', '\x00ff', '101', 'infinity', '0044-03-15 12:00 BC', '2024-02-29 01:02:03.000004+05', '24:00', '1 mon -2 days 0.5 s',
				'{"a" : 1.0, "a": 2}', '[1e30]', gen_random_uuid(), '[0:1]={"a b",NULL}', '::1/64', '<a>&amp;</a>', 'x', 1.5, '', -9223372036854775808, '{{1,2},{3,NULL}}', '{"[1]","null"}'),
			(2, false, 'NaN', 0.1, 'Infinity', '', '', '', '1900-02-28', '-infinity', '2024-02-29 01:02:03.5+00', '01:02:03.456', NULL, 'null', '"s"', NULL, '{}', NULL, NULL, NULL, NULL, E'=null\r\n"\\\x01_x0041_', 7, '{}', '{"{\"a\": 1}"}'),
			(3, NULL, 1.234, 1e-40, 0.30000000000000004, NULL, NULL, NULL, '2024-02-29', '9999-12-31 23:59:59.999', NULL, NULL, NULL, '1.0', NULL, NULL, '{"NULL","",é}', NULL, NULL, NULL, NULL, '007', NULL, NULL, NULL);
		INSERT INTO t (id) VALUES (4)`},
	testdb.MySQL: {`CREATE TABLE t (id int PRIMARY KEY, a bigint unsigned, b decimal(65,30), c float, d double, e varchar(9) CHARACTER SET latin1, f blob, g bit(9), h date, i datetime(6),
			j timestamp(3) NULL, k time(1), l year, m json, n enum('x', 'y'), o set('x', 'y'), p geometry, q binary(3), r text, s tinyint(1))`,
		`SET sql_mode = 'ALLOW_INVALID_DATES';
		INSERT INTO t VALUES (1, 18446744073709551615, 12345678901234567890.000000000000000000000000000001, 0.1, 5e-324, 'é', x'00ff', b'100000001', '0000-00-00', '2024-02-29 01:02:03.000004',
				'2001-02-03 04:05:06.7', '-838:59:58.5', 0, '{"a": [1, "é"]}', 'y', 'x,y', ST_GeomFromText('POINT(1 2)', 3857), 'a', 'a\0b', 1),
			(2, 1, 1.234, 1e30, 1e300, '', '', b'0', '2024-02-29', '0000-00-00', NULL, '100:00:00.5', 2024, 'null', NULL, '', NULL, NULL, '', 0);
		INSERT INTO t (id) VALUES (3)`},
}

// thereAndBack writes every kind to a file, and loads that into the same table definition and into a new table.
func thereAndBack(t *testing.T, name string) {
	onEach(t, []testdb.Engine{testdb.Postgres, testdb.MySQL}, func(t *testing.T, e testdb.Engine) {
		source, target := database(t, e, cellKinds[e][0]+";"+cellKinds[e][1]), database(t, e, cellKinds[e][0])
		file := &testdb.DB{URL: filepath.Join(t.TempDir(), name)}
		mustCopy(t, source, file, decant.Job{Verify: true})
		j := appendRows
		j.Verify = true
		mustCopy(t, file, target, j)
		const all = "SELECT * FROM t ORDER BY id"
		equal(t, "the rows", target.Query(t, all), source.Query(t, all))
		mustCopy(t, file, testdb.New(t, e), decant.Job{Verify: true})
	})
}

func dataFile(t *testing.T, name string, content []byte) *testdb.DB {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return &testdb.DB{URL: path}
}

func TestJSONLKeepsEveryKind(t *testing.T) { thereAndBack(t, "t.jsonl") }

func TestJSONLIntoNewTables(t *testing.T) {
	file := dataFile(t, "t.json", []byte(`[
		{"id": 1, "price": 1.10, "zip": "007", "tags": ["a"], "any": 1, "day": "2024-02-29"},
		{"id": 9007199254740993, "price": 2.25, "Zip": "x", "any": "1", "day": null}]`))
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		target := testdb.New(t, e)
		mustCopy(t, file, target, decant.Job{Verify: true})
		mustVerify(t, file, target, decant.Job{})
		equal(t, "the rows", rowsOf(t, target, "t", "*"), []string{`1|1.1|007|["a"]|1|2024-02-29|NULL`, `9007199254740993|2.25|NULL|NULL|"1"|NULL|x`})
	})
}

func TestJSONLRejectsBadCells(t *testing.T) {
	t.Parallel()
	file := dataFile(t, "t.jsonl", []byte("{\"id\":1,\"n\":2}\n\n{\"id\":2,\"n\":2.5}\n{\"id\":3,\"n\":[]}\n{\"id\":4}\n"))
	target := database(t, testdb.Postgres, "CREATE TABLE t (id int, n int)")
	_, err := tryCopy(t, file, target, appendRows)
	wantError(t, err, "2.5", "line 3", "t.jsonl")
	_, lines := mustReject(t, file, target, rejecting(t, appendRows))
	equal(t, "the rejected rows", rejectedIDs(lines), []int{2, 3})
	expect(t, target, "SELECT * FROM t ORDER BY id", "1|2", "4|NULL")
}

func TestExtensionSaysHowToWrite(t *testing.T) {
	t.Parallel()
	source, folder := csvFile(t, "a,b\n1,x\n"), t.TempDir()
	for name, want := range map[string]string{"t.psv": "a|b\n1|x\n1|x\n", "t.json": "[\n{\"a\":1,\"b\":\"x\"},\n{\"a\":1,\"b\":\"x\"}\n]\n"} {
		file := &testdb.DB{URL: filepath.Join(folder, name)}
		mustCopy(t, source, file, decant.Job{Verify: true})
		mustCopy(t, source, file, appendRows)
		got, _ := os.ReadFile(file.URL)
		equal(t, name, string(got), want)
	}
}

func TestJSONKeepsEveryKind(t *testing.T) { thereAndBack(t, "t.json") }

func TestFileOfEmptyTable(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		const table = "CREATE TABLE t (id int PRIMARY KEY, s varchar(9) NOT NULL);"
		source := database(t, e, table)
		for _, name := range []string{"t.jsonl", "t.json", "t.copy"} {
			file, target := &testdb.DB{URL: filepath.Join(t.TempDir(), name)}, database(t, e, table+"INSERT INTO t VALUES (1, 'a')")
			mustCopy(t, source, file, decant.Job{Verify: true})
			mustCopy(t, file, target, decant.Job{IfExists: job.Upsert, Verify: true})
			_, err := tryCopy(t, file, target, decant.Job{IfExists: job.Replace})
			wantError(t, err, "columns are unknown")
			expect(t, target, "SELECT count(*) FROM t", "1")
			mustCopy(t, file, target, decant.Job{IfExists: job.Truncate, Verify: true})
			expect(t, target, "SELECT count(*) FROM t", "0")
		}
	})
}
