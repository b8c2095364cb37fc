package test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

const copyTextTable = `CREATE TABLE t (id int PRIMARY KEY, s text, b bytea, ok bool, n numeric, f float8, d date, ts timestamp, tz timestamptz,
	clock time, span interval, u uuid, j jsonb, a text[], bits varbit, ip inet);`

const copyTextRows = `INSERT INTO t VALUES
	(1, E'tab\t new\n return\r back\\ \b\f\013\001 é |', '\x005cff', true, 1.234, 1e-300, '0044-03-15 BC', '0001-01-01 00:00:00.5 BC', '0044-03-15 12:00+00 BC',
		'24:00', '1 year -2 days 03:04:05.6', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"a": "x\ny"}', '{"a b",NULL,"\\"}', '101', '10.0.0.0/8'),
	(2, '', '', false, 'NaN', '-Infinity', 'infinity', '-infinity', 'infinity', '00:00:00.000001', '0', NULL, 'null', '{}', '', NULL),
	(3, '\N', 'N', NULL, -123456789012345678901234567890.5, 'NaN', '12345-01-02', '2025-01-02 03:04:05', '1880-01-02 03:04:05+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
	INSERT INTO t (id, s) VALUES (4, NULL), (5, '\.'), (6, 'NULL'), (7, ' x ');`

func TestCopyTextAgainstPsql(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.Postgres, copyTextTable+copyTextRows)
	if _, err := exec.LookPath("psql"); err != nil {
		t.Skip("psql is not on PATH")
	}
	psql := func(t *testing.T, db *testdb.DB, setting, command string) {
		t.Helper()
		if out, err := exec.Command("psql", "-X", "-v", "ON_ERROR_STOP=1", db.URL, "-c", "SET "+cmp.Or(setting, "timezone = 'UTC'"), "-c", command).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", command, err, out)
		}
	}
	const all = "SELECT t::text FROM t ORDER BY id"
	want := source.Query(t, all)

	for name, c := range map[string]struct {
		with, setting string
		options       job.FileOptions
	}{
		"defaults": {},
		"options": {
			with: `, DELIMITER '|', NULL 'nil', HEADER, ENCODING 'LATIN1'`, setting: "bytea_output = escape; SET client_encoding = 'LATIN1'",
			options: job.FileOptions{Delimiter: "|", Null: new("nil"), Header: new(true), Encoding: "latin1"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			theirs, ours, with := filepath.Join(t.TempDir(), "t.copy"), filepath.Join(t.TempDir(), "t.copy"), "' (FORMAT text"+c.with+")"
			psql(t, source, c.setting, `\copy t TO '`+theirs+with)
			target := database(t, testdb.Postgres, copyTextTable)
			copyBetween(t, decant.Job{Source: theirs, SourceFile: c.options, Target: target.URL, IfExists: job.Append})
			expect(t, target, all, want...)

			copyBetween(t, decant.Job{Source: source.URL, Target: ours, TargetFile: c.options, Verify: true})
			target.Exec(t, "TRUNCATE t")
			psql(t, target, c.setting, `\copy t FROM '`+ours+with)
			expect(t, target, all, want...)
		})
	}

	t.Run("new table", func(t *testing.T) {
		file, target := filepath.Join(t.TempDir(), "t.copy"), testdb.New(t, testdb.Postgres)
		psql(t, source, "", `\copy (SELECT id, s, b, ok, d, ts, tz, u FROM t) TO '`+file+`'`)
		copyBetween(t, decant.Job{Source: file, Target: target.URL})
		expect(t, target, "SELECT udt_name FROM information_schema.columns WHERE table_name = 't' AND ordinal_position > 2 ORDER BY ordinal_position",
			"bytea", "bool", "date", "timestamp", "timestamptz", "uuid")
		expect(t, target, "SELECT t::text FROM t ORDER BY column_1", source.Query(t, "SELECT (id, s, b, ok, d, ts, tz, u)::text FROM t ORDER BY id")...)
	})

	t.Run("geometry", func(t *testing.T) {
		db, ours, theirs := testdb.New(t, testdb.Postgres), filepath.Join(t.TempDir(), "t.copy"), filepath.Join(t.TempDir(), "t.copy")
		if db.Try("CREATE EXTENSION postgis") != nil {
			t.Skip("the server lacks PostGIS")
		}
		db.Exec(t, "CREATE TABLE t (g geometry); INSERT INTO t VALUES ('SRID=4326;POINT(1 2)')")
		copyBetween(t, decant.Job{Source: db.URL, Target: ours, Verify: true})
		psql(t, db, "", `\copy t TO '`+theirs+`'`)
		psql(t, db, "", `\copy t FROM '`+ours+`'`)
		copyBetween(t, decant.Job{Source: theirs, Target: db.URL, IfExists: job.Append})
		expect(t, db, "SELECT ST_AsEWKT(g), count(*) FROM t GROUP BY 1", "SRID=4326;POINT(1 2)|3")
	})

	t.Run("escapes", func(t *testing.T) {
		file := filepath.Join(t.TempDir(), "t.copy")
		if err := os.WriteFile(file, []byte("1\t\\101\\1011\\7\\x41\\x4g\\xg\\303\\244\\501\\q\n2\ta\\\tb\\\nc\\\\\n3\t\\\\N\n\\.\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		const table = "CREATE TABLE t (id int, s text)"
		theirs, ours := database(t, testdb.Postgres, table), database(t, testdb.Postgres, table)
		psql(t, theirs, "", `\copy t FROM '`+file+`'`)
		copyBetween(t, decant.Job{Source: file, Target: ours.URL, IfExists: job.Append})
		expect(t, ours, all, theirs.Query(t, all)...)
	})
}
