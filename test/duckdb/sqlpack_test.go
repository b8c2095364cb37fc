//go:build cgo

package duckdb

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/decantdb/decant"
	_ "github.com/decantdb/decant/file"
	"github.com/decantdb/decant/file/pack"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/internal/testdb/duck"
	"github.com/decantdb/decant/job"
)

// imported takes a source through a SQL package, and verifies it.
func imported(t *testing.T, source string) (folder string, target *duck.DB) {
	t.Helper()
	folder, target = t.TempDir(), duck.New(t, "")
	if _, err := tryCopy(t, source, folder, decant.Job{Dialect: "duckdb", TargetFile: job.FileOptions{Format: "sql", SingleFile: true}}); err != nil {
		t.Fatal(err)
	}
	if _, err := tryCopy(t, folder, target.URL, decant.Job{}); err != nil {
		t.Fatal(err)
	}
	mustVerify(t, source, target.URL, decant.Job{})
	return folder, target
}

// throughSQL does so in the shell too.
func throughSQL(t *testing.T, source string) {
	t.Helper()
	folder, _ := imported(t, source)
	t.Run("in the shell", func(t *testing.T) {
		if _, err := exec.LookPath("duckdb"); err != nil {
			t.Skip("duckdb is not on PATH")
		}
		var m pack.Manifest
		if text, err := os.ReadFile(filepath.Join(folder, pack.ManifestName)); err != nil || json.Unmarshal(text, &m) != nil {
			t.Fatalf("read the manifest: %v", err)
		}
		run := duck.New(t, "")
		for _, f := range m.Files {
			if !strings.HasSuffix(f.Path, ".sql") {
				continue
			}
			script, err := os.ReadFile(filepath.Join(folder, f.Path))
			shell := exec.CommandContext(t.Context(), "duckdb", run.URL)
			shell.Dir, shell.Stdin, shell.Env = folder, strings.NewReader(string(script)), append(os.Environ(), "TZ=Asia/Kathmandu")
			if output, failed := shell.CombinedOutput(); err != nil || failed != nil {
				t.Fatalf("%s: %v %v\n%.2000s", f.Path, err, failed, output)
			}
		}
		mustVerify(t, source, run.URL, decant.Job{})
	})
}

func TestSQLPackageValues(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) { throughSQL(t, database(t, e, script(into[e])).URL) })
}

func TestSQLPackageBetweenFiles(t *testing.T) {
	t.Parallel()
	source := duck.New(t, script(outOf)+`
		CREATE TABLE doc (id INTEGER PRIMARY KEY, body TEXT, scan BLOB);
		INSERT INTO doc VALUES (1, repeat('é' || chr(13) || chr(10) || chr(0), 220000), repeat('\x00\xFF'::BLOB, 600000)), (2, ';' || chr(10) || '.quit' || chr(10), NULL)`)
	throughSQL(t, source.URL)
}

// The shell may be of a release that lacks triggers and some of these types.
func TestSQLPackageOfEverything(t *testing.T) {
	t.Parallel()
	source := duck.New(t, everything+"; CREATE TABLE every AS SELECT * EXCLUDE (bignum, empty_struct) FROM test_all_types()")
	folder, target := imported(t, source.URL)
	if _, err := tryCopy(t, folder, target.URL, decant.Job{IfExists: job.Replace}); err != nil {
		t.Fatal(err)
	}
	mustVerify(t, source.URL, target.URL, decant.Job{})
	_, err := tryCopy(t, folder, target.URL, decant.Job{IfExists: job.Truncate})
	wantError(t, err, "nothing was written")
	expect(t, target, "FROM every", source.Query(t, "FROM every")...)
}
