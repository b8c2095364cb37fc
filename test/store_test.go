package test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/internal/testdb/testbucket"
	"github.com/decantdb/decant/job"
)

const (
	storedTable = `CREATE TABLE t (id INTEGER PRIMARY KEY, name TEXT);
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3000) INSERT INTO t SELECT i, 'name ' || i FROM n`
	storedSummary = "SELECT count(*), sum(id), max(name) FROM t"
)

func copyBetween(t *testing.T, j decant.Job) {
	t.Helper()
	if _, err := decant.Copy(t.Context(), j); err != nil {
		t.Fatal(err)
	}
}

func loadedFrom(t *testing.T, where string) *testdb.DB {
	t.Helper()
	db := testdb.New(t, testdb.SQLite)
	copyBetween(t, decant.Job{Source: where, Target: db.URL})
	return db
}

// inEachStore gives test the addresses within an empty folder.
func inEachStore(t *testing.T, test func(t *testing.T, at func(name string) string)) {
	t.Parallel()
	t.Run("local", func(t *testing.T) {
		dir := t.TempDir()
		test(t, func(name string) string { return dir + "/" + name })
	})
	t.Run("s3", func(t *testing.T) { test(t, testbucket.New(t).URL) })
}

func TestStoreFiles(t *testing.T) {
	inEachStore(t, func(t *testing.T, at func(string) string) {
		source := database(t, testdb.SQLite, storedTable)
		for _, name := range []string{"t.csv", "t.csv.gz", "t.csv.zst", "t.csv.zip", "t.parquet", "t.parquet.zip"} {
			t.Run(name, func(t *testing.T) {
				copyBetween(t, decant.Job{Source: source.URL, Target: at(name), Verify: true})
				_, err := decant.Copy(t.Context(), decant.Job{Source: source.URL, Target: at(name)})
				wantError(t, err, "--if-exists")
				copyBetween(t, decant.Job{Source: source.URL, Target: at(name), IfExists: job.Replace})
				expect(t, loadedFrom(t, at(name)), storedSummary, "3000|4501500|name 999")
			})
		}
		expect(t, loadedFrom(t, at("?.csv*")), storedSummary, "12000|18006000|name 999")
		copyBetween(t, decant.Job{Source: source.URL, Target: at("t.csv.gz"), IfExists: job.Append})
		expect(t, loadedFrom(t, at("t.csv.gz")), "SELECT count(*) FROM t", "6000")
	})
}

func TestStorePackages(t *testing.T) {
	inEachStore(t, func(t *testing.T, at func(string) string) {
		source := database(t, testdb.SQLite, storedTable)
		for _, format := range []string{"parquet", "csv"} {
			options := job.FileOptions{Format: format, MaxFileSize: 16 << 10}
			copyBetween(t, decant.Job{Source: source.URL, Target: at("out/"), TargetFile: options, IfExists: job.Replace, Verify: true})
			mustVerify(t, source, loadedFrom(t, at("out/")), decant.Job{})
		}
	})
}

func TestStoreDownload(t *testing.T) {
	t.Parallel()
	source, dir := database(t, testdb.SQLite, storedTable), t.TempDir()
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer server.Close()
	at := func(name string) string {
		return strings.Replace(server.URL, "://", "://me:hush@", 1) + "/" + name + "?signature=hush"
	}
	for _, name := range []string{"t.csv.gz", "t.parquet"} {
		copyBetween(t, decant.Job{Source: source.URL, Target: filepath.Join(dir, name)})
		expect(t, loadedFrom(t, at(name)), storedSummary, "3000|4501500|name 999")
	}
	for want, j := range map[string]decant.Job{"404": {Source: at("none.csv"), Target: source.URL}, "cannot be a target": {Source: source.URL, Target: at("t.csv")}} {
		_, err := decant.Copy(t.Context(), j)
		if wantError(t, err, want); strings.Contains(err.Error(), "hush") {
			t.Errorf("a secret shows: %v", err)
		}
	}

	// A package records its source.
	out := t.TempDir()
	copyBetween(t, decant.Job{Source: at("t.parquet"), Target: out})
	if manifest, err := os.ReadFile(filepath.Join(out, "manifest.json")); err != nil || strings.Contains(string(manifest), "hush") {
		t.Errorf("got %s, %v", manifest, err)
	}
}
