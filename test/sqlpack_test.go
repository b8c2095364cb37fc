package test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/file/pack"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

// dialectOf returns the --dialect for a database's server.
func dialectOf(t *testing.T, db *testdb.DB) string {
	t.Helper()
	if db.Engine == testdb.SQLite {
		return "sqlite"
	}
	query := map[bool]string{false: "SELECT version()", true: "SHOW server_version"}[db.Engine == testdb.Postgres]
	version, _, _ := strings.Cut(strings.Fields(db.Query(t, query)[0])[0], "-")
	return string(db.Engine) + ":" + version
}

// exportSQL returns the folder of a new package for a target's server.
func exportSQL(t *testing.T, source, target *testdb.DB, j decant.Job) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "out")
	j.Source, j.Target, j.TargetFile.Format, j.Dialect = source.URL, folder+"/", "sql", dialectOf(t, target)
	if _, err := decant.Copy(t.Context(), j); err != nil {
		t.Fatal(err)
	}
	return folder
}

func tryImport(t *testing.T, folder string, target *testdb.DB, j decant.Job) (*decant.Report, error) {
	j.Source, j.Target = folder, target.URL
	return decant.Copy(t.Context(), j)
}

func mustImport(t *testing.T, folder string, target *testdb.DB, j decant.Job) *decant.Report {
	t.Helper()
	report, err := tryImport(t, folder, target, j)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func packagedFiles(t *testing.T, folder string) (paths []string) {
	t.Helper()
	var m pack.Manifest
	text, err := os.ReadFile(filepath.Join(folder, pack.ManifestName))
	if err == nil {
		err = json.Unmarshal(text, &m)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range m.Files {
		paths = append(paths, f.Path)
	}
	return paths
}

// runInClient runs a package's scripts in the engine's own client, whose settings are all that they must not rely on.
func runInClient(t *testing.T, folder string, target *testdb.DB) {
	t.Helper()
	u, err := url.Parse(target.URL)
	if err != nil {
		t.Fatal(err)
	}
	password, _ := u.User.Password()
	for _, name := range packagedFiles(t, folder) {
		if !strings.HasSuffix(name, ".sql") {
			continue
		}
		args := []string{string(target.Engine), "--no-defaults", "--protocol=tcp", "-h", u.Hostname(), "-P", u.Port(), "-u", u.User.Username(), "--default-character-set=gbk",
			"--init-command=SET time_zone = '+05:45', autocommit = 0, sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES,NO_ZERO_DATE,STRICT_ALL_TABLES'", target.Name}
		switch target.Engine {
		case testdb.Postgres:
			args = []string{"psql", "-X", "-f", name, target.URL}
		case testdb.SQLite:
			args = []string{"sqlite3", target.URL}
		}
		if _, err := exec.LookPath(args[0]); err != nil && (target.Engine == testdb.SQLite || os.Getenv("DECANT_TEST_REQUIRE") != "1") {
			t.Skipf("%s is not on PATH", args[0])
		}
		script, err := os.Open(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		client := exec.CommandContext(t.Context(), args[0], args[1:]...)
		client.Dir, client.Stdin = folder, script
		client.Env = append(os.Environ(), "MYSQL_PWD="+password, "LC_ALL=C", "PGCLIENTENCODING=LATIN1", "PGTZ=Asia/Kathmandu",
			"PGOPTIONS=-c standard_conforming_strings=off -c DateStyle=German,DMY -c IntervalStyle=sql_standard -c array_nulls=off -c xmloption=document")
		output, err := client.CombinedOutput()
		if _ = script.Close(); err != nil {
			t.Fatalf("%s, %s: %v\n%.2000s", args[0], name, err, output)
		}
	}
}

// throughSQL takes a source into an engine through one package, by decant and by the client, and verifies both.
func throughSQL(t *testing.T, source *testdb.DB, to testdb.Engine, j decant.Job, check func(t *testing.T, target *testdb.DB)) (folder string) {
	t.Helper()
	imported := testdb.New(t, to)
	folder = exportSQL(t, source, imported, j)
	mustImport(t, folder, imported, decant.Job{})
	mustVerify(t, source, imported, decant.Job{})
	check(t, imported)
	t.Run("in the client", func(t *testing.T) {
		run := testdb.New(t, to)
		runInClient(t, folder, run)
		mustVerify(t, source, run, decant.Job{})
		check(t, run)
	})
	return folder
}

func noCheck(*testing.T, *testdb.DB) {}

func TestSQLPackageSamples(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name string
		load func(testing.TB, testdb.Engine) *testdb.DB
		from testdb.Engine
		to   []testdb.Engine
		keys string
	}{
		{"Sakila", testdb.LoadSakila, testdb.MySQL, []testdb.Engine{testdb.Postgres, testdb.MySQL}, "22"},
		{"Pagila", testdb.LoadPagila, testdb.Postgres, []testdb.Engine{testdb.Postgres, testdb.MariaDB}, ""},
		{"Chinook", testdb.LoadChinook, testdb.SQLite, []testdb.Engine{testdb.Postgres, testdb.MariaDB}, "11"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			source := c.load(t, c.from)
			for _, to := range c.to {
				t.Run("to "+string(to), func(t *testing.T) {
					throughSQL(t, source, to, decant.Job{}, func(t *testing.T, target *testdb.DB) {
						if c.keys != "" {
							validForeignKeys(t, target, c.keys)
						}
						if to == c.from {
							equal(t, "definitions", definitions(t, target), definitions(t, source))
						}
					})
				})
			}
		})
	}
}

// commands are texts that a client would obey, or change, outside a string.
var commands = []string{"a\n\\.\nb", "\n\\! exit 1\n", "x;\nDELIMITER //\n", ":USER :'HOST' $$", ";\n.quit\ngo\n/\n", "a\r\nb\r{13}\x1a", "表\\", "表'; -- /*", "\\q\\G\\c"}

func TestSQLPackageKeepsCommandsAsText(t *testing.T) {
	t.Parallel()
	const table = "\"../x\n\\! ;\\\""
	source := database(t, testdb.SQLite, "CREATE TABLE "+table+" (id INTEGER PRIMARY KEY, \":USER '\nDELIMITER `表\" TEXT); CREATE TABLE \"__/x\" (id INT); INSERT INTO \"__/x\" VALUES (1)")
	for _, text := range commands {
		source.Exec(t, fmt.Sprintf("INSERT INTO %s VALUES (NULL, CAST(x'%x' AS TEXT))", table, text))
	}
	for _, to := range testdb.Engines {
		t.Run(string(to), func(t *testing.T) {
			t.Parallel()
			folder := throughSQL(t, source, to, decant.Job{}, noCheck)
			beside, _ := os.ReadDir(filepath.Dir(folder))
			equal(t, "files beside the package", len(beside), 1)
		})
	}
}

const largeTables = `
	CREATE TABLE doc (name varchar(20), n int, body %[1]s NOT NULL, scan %[2]s, checked %[1]s CHECK (length(checked) > 0), PRIMARY KEY (name, n) %[3]s);
	CREATE TABLE loose (body %[1]s);
	INSERT INTO doc (name, n, body, scan, checked) VALUES ('it''s', -1, %[4]s, %[5]s, %[4]s), ('small', 2, 'a', NULL, 'b');
	INSERT INTO loose VALUES (%[4]s);`

var largeSources = map[testdb.Engine]string{
	testdb.Postgres: fmt.Sprintf(largeTables, "text", "bytea", "", `repeat(E'é\r\n\t', 220000)`, `decode(repeat('00ff5c0a', 300000), 'hex')`),
	testdb.MariaDB: fmt.Sprintf(largeTables, "longtext", "longblob", ", changed timestamp NOT NULL DEFAULT '2001-01-01' ON UPDATE current_timestamp",
		`repeat('é\r\n\0', 220000)`, `repeat(x'00ff5c0a', 300000)`),
	testdb.SQLite: fmt.Sprintf(largeTables, "text", "blob", "", `replace(hex(zeroblob(220000)), '00', 'é' || char(13, 10, 0))`, "randomblob(1200000)"),
}

func TestSQLPackageLargeValues(t *testing.T) {
	onEach(t, []testdb.Engine{testdb.Postgres, testdb.MariaDB, testdb.SQLite}, func(t *testing.T, e testdb.Engine) {
		source := database(t, e, largeSources[e])
		folder := throughSQL(t, source, e, decant.Job{}, noCheck)
		files := strings.Join(packagedFiles(t, folder), " ")
		if want := " lob-manifest.json lob/doc/000001_body.clob lob/doc/000002_scan.blob"; !strings.HasSuffix(files, want) {
			t.Errorf("the files are %s, which do not end with%s", files, want)
		}
		inline := exportSQL(t, source, source, decant.Job{TargetFile: job.FileOptions{InlineLOBs: true}})
		if files := strings.Join(packagedFiles(t, inline), " "); strings.Contains(files, "lob") {
			t.Errorf("with --inline-lobs, the files are %s", files)
		}
	})
}

func TestSQLPackageRelaxesColumnsWithZeroDates(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.MariaDB, `SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO';
		CREATE TABLE t (id int AUTO_INCREMENT PRIMARY KEY, day date NOT NULL, size enum('s', 'm'), fit enum('a'));
		INSERT INTO t VALUES (0, '0000-00-00', 's', 'a'), (1, '2024-02-01', 'wrong', 'a'), (2, '2024-01-01', 'wrong', 'wrong'), (3, '2024-01-01', 'wrong', 'wrong')`)
	for _, to := range servers {
		t.Run(string(to), func(t *testing.T) { throughSQL(t, source, to, decant.Job{}, noCheck) })
	}
}
