//go:build cgo

package duckdb

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb/duck"
	"github.com/decantdb/decant/job"
)

const oneRow = "CREATE TABLE t AS SELECT 1 AS n"

func TestAddresses(t *testing.T) {
	t.Parallel()
	source, folder := duck.New(t, oneRow), t.TempDir()
	disguised, text := filepath.Join(folder, "it's?.db"), filepath.Join(folder, "text.duckdb")
	mustCopy(t, source.URL, "duckdb:"+disguised, decant.Job{})
	found, err := decant.Inspect(t.Context(), decant.Job{Source: disguised})
	if err != nil || found.Engine.Name != "duckdb" {
		t.Errorf("a .db file of DuckDB's gave %v, %v", found, err)
	}
	if err := os.WriteFile(text, []byte("a,b\n1,2\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err = tryCopy(t, source.URL, text, decant.Job{})
	wantError(t, err, "not a DuckDB database")
	_, err = tryCopy(t, filepath.Join(folder, "absent.duckdb"), disguised, decant.Job{})
	wantError(t, err, "no such file")
	if _, err := decant.Plan(t.Context(), decant.Job{Source: source.URL, Target: filepath.Join(folder, "planned.duckdb")}); err != nil {
		t.Fatal(err)
	}
	entries, _ := os.ReadDir(folder)
	equal(t, "files", len(entries), 2)
}

func TestSourceIsOnlyRead(t *testing.T) {
	t.Parallel()
	source := duck.New(t, everything)
	before, _ := os.ReadFile(source.URL)
	mustCopy(t, source.URL, duck.New(t, "").URL, decant.Job{})
	after, _ := os.ReadFile(source.URL)
	equal(t, "unchanged", len(before) > 0 && string(before) == string(after), true)
}

func TestSettings(t *testing.T) {
	t.Parallel()
	source, target := duck.New(t, oneRow), duck.New(t, "")
	mustCopy(t, source.URL, target.URL, decant.Job{
		TargetSettings: []string{"storage_compatibility_version=v1.2.0", "memory_limit=300MiB"}, Before: []string{"SET TimeZone = 'Asia/Tokyo'"},
		After: []string{"CREATE TABLE seen AS SELECT current_setting('TimeZone'), current_setting('memory_limit'), current_setting('max_vacuum_tasks')", "CHECKPOINT"},
	})
	expect(t, target, "FROM seen", "UTC|300.0 MiB|0")
	expect(t, target, "SELECT tags['storage_version'] FROM duckdb_databases() WHERE NOT internal", "v1.2.0+")
	_, err := tryCopy(t, source.URL, target.URL, decant.Job{IfExists: job.Skip, Before: []string{"SET autoload_known_extensions = true"}})
	wantError(t, err, "extension")
}

// TestBigRows has rows that the sample, by which a reader asks for memory, does not foresee.
func TestBigRows(t *testing.T) {
	t.Parallel()
	source := duck.New(t, "CREATE TABLE t AS SELECT i, CASE WHEN i BETWEEN 4100 AND 4250 THEN repeat(md5(i::text), 32768) ELSE '' END AS v FROM range(6000) r(i)")
	target := duck.New(t, "")
	if _, err := tryCopy(t, source.URL, target.URL, decant.Job{}); err != nil {
		t.Fatal(err)
	}
	expect(t, target, "SELECT count(*), count(DISTINCT i), sum(strlen(v)) >> 20 FROM t", "6000|6000|151")
}

func TestOldestFormatThatHoldsTheCopy(t *testing.T) {
	t.Parallel()
	const version = "SELECT tags['storage_version'] FROM duckdb_databases() WHERE NOT internal"
	for script, want := range map[string]string{
		`CREATE TABLE u ("trigger" STRUCT(a int), b ENUM('variant'))`:                                 "v1.0.0+",
		"CREATE MACRO m(a int) AS a + 1":                                                              "v1.4.0+",
		"CREATE TABLE u (v STRUCT(v VARIANT)[])":                                                      "v1.5.0+",
		"CREATE TABLE u (g GEOMETRY('OGC:CRS84'))":                                                    "v1.5.0+",
		"CREATE TABLE u (a TUPLE(int, int))":                                                          "v2.0.0+",
		"CREATE TABLE u (a TIMESTAMPTZ_NS)":                                                           "v2.0.0+",
		"CREATE TABLE u (n int); CREATE TRIGGER g AFTER INSERT ON t FOR EACH STATEMENT DELETE FROM u": "v2.0.0+",
	} {
		source, copied, hooked := duck.New(t, oneRow+";"+script), duck.New(t, ""), duck.New(t, "")
		mustCopy(t, source.URL, copied.URL, decant.Job{Atomic: true})
		expect(t, copied, version, want)
		mustCopy(t, duck.New(t, oneRow).URL, hooked.URL, decant.Job{After: []string{script}})
		expect(t, hooked, version, want)
	}

	old := duck.New(t, "")
	mustCopy(t, duck.New(t, oneRow).URL, old.URL, decant.Job{})
	_, err := tryCopy(t, duck.New(t, "CREATE TABLE u (v VARIANT)").URL, old.URL, decant.Job{})
	wantError(t, err, "VARIANT", "copy to a new one")
	expect(t, old, version, "v1.0.0+")
}
