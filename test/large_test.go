package test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/testdb"
)

var allLargeRoutes = flag.Bool("large.all", false, "copy big rows on every route")

// largeRoutes runs test on some routes, or on all. They take turns, and none is parallel to other tests, as each needs much memory.
func largeRoutes(t *testing.T, some map[testdb.Engine]testdb.Engine, script func(testdb.Engine) string, test func(t *testing.T, source, target *testdb.DB)) {
	if info, ok := debug.ReadBuildInfo(); testing.Short() || ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("too slow, and too big, for -short and -race")
	}
	for _, from := range testdb.Engines {
		targets := testdb.Engines
		if to, ok := some[from]; !*allLargeRoutes && !ok {
			continue
		} else if !*allLargeRoutes {
			targets = []testdb.Engine{to}
		}
		t.Run(string(from), func(t *testing.T) {
			source := testdb.New(t, from)
			roomy(t, source, script(from))
			for _, to := range targets {
				t.Run("to "+string(to), func(t *testing.T) { test(t, source, testdb.New(t, to)) })
			}
		})
	}
}

// longColumns are an engine's types for long bytes and long text.
func longColumns(e testdb.Engine) string {
	return map[testdb.Engine]string{testdb.Postgres: "b bytea, s text", testdb.SQLite: "b blob, s text", testdb.MySQL: "b longblob, s longtext", testdb.MariaDB: "b longblob, s longtext"}[e]
}

// longValue is SQL for text or bytes of a size, a multiple of 1000. It has a character that every bulk format escapes.
func longValue(e testdb.Engine, size int, bytes bool) string {
	piece := "'" + strings.Repeat("x", 998) + "\t'''"
	text := fmt.Sprintf("repeat(%s, %d)", piece, size/1000)
	switch {
	case e == testdb.SQLite && bytes:
		return "CAST(" + longValue(e, size, false) + " AS blob)"
	case e == testdb.SQLite:
		return fmt.Sprintf("replace(hex(zeroblob(%d)), '00', %s)", size/1000, piece)
	case e == testdb.Postgres && bytes:
		return "convert_to(" + text + ", 'UTF8')"
	}
	return text
}

// wantLong wants count rows in which a column holds longValue.
func wantLong(t *testing.T, db *testdb.DB, column string, size, count int) {
	t.Helper()
	want := longValue(db.Engine, size, column == "b")
	if slices.Contains(mysqlFamily, db.Engine) {
		column = "CAST(" + column + " AS BINARY)"
	}
	equal(t, "whole values of "+column, roomy(t, db, fmt.Sprintf("SELECT count(*) FROM big WHERE %s = (SELECT %s)", column, want)), []string{strconv.Itoa(count)})
}

// roomy is db.Query, for which SQLite may take more than its usual memory. It returns at most one cell of each statement.
func roomy(t *testing.T, db *testdb.DB, script string) (cells []string) {
	t.Helper()
	if db.Engine != testdb.SQLite {
		return db.Query(t, script)
	}
	conn, err := sqlite3.OpenContext(sqlite3.WithMaxMemory(t.Context(), 2<<30), db.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	for script = "PRAGMA synchronous = off; " + script; strings.TrimSpace(script) != ""; {
		var statement *sqlite3.Stmt
		if statement, script, err = conn.Prepare(script); err == nil {
			if statement.Step() {
				cells = append(cells, statement.ColumnText(0))
			}
			err = statement.Close()
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return cells
}

func TestBigRowsInBoundedMemory(t *testing.T) {
	const rows, size, limit = 200, 5_000_000, 512_000_000
	if _, err := os.Stat("/proc/self/status"); err != nil {
		t.Skip("this system does not tell a process's peak memory")
	}
	script := func(e testdb.Engine) string {
		return fmt.Sprintf("CREATE TABLE big (id int PRIMARY KEY, %s); INSERT INTO big SELECT n, b, s FROM %s, (SELECT %s AS b, %s AS s LIMIT 1) v; %s",
			longColumns(e), numbers(rows), longValue(e, size/2, true), longValue(e, size/2, false), analyze(e, "big"))
	}
	largeRoutes(t, map[testdb.Engine]testdb.Engine{testdb.SQLite: testdb.Postgres}, script, func(t *testing.T, source, target *testdb.DB) {
		if peak := copyInChild(t, source, target); peak > limit {
			t.Errorf("the copy took %d MB", peak/1e6)
		}
		wantLong(t, target, "b", size/2, rows)
		wantLong(t, target, "s", size/2, rows)
	})
}

func TestHugeValues(t *testing.T) {
	const size = 200_000_000
	script := func(e testdb.Engine) string {
		return fmt.Sprintf("CREATE TABLE big (id int PRIMARY KEY, %s); INSERT INTO big VALUES (1, %s, NULL); INSERT INTO big VALUES (2, NULL, %s)",
			longColumns(e), longValue(e, size, true), longValue(e, size, false))
	}
	largeRoutes(t, map[testdb.Engine]testdb.Engine{testdb.MariaDB: testdb.SQLite}, script, func(t *testing.T, source, target *testdb.DB) {
		copyInChild(t, source, target)
		wantLong(t, target, "b", size, 1)
		wantLong(t, target, "s", size, 1)
	})
}

// The rows are computed, so that no server has to store them. MySQL's values are each within max_allowed_packet.
func TestRowPastTheLimit(t *testing.T) {
	script := func(e testdb.Engine) string {
		if e == testdb.SQLite {
			return fmt.Sprintf("CREATE TABLE big (b blob); INSERT INTO big VALUES (zeroblob(%d))", endpoint.MaxRowBytes+1)
		}
		return fmt.Sprintf("CREATE VIEW big AS SELECT 1 AS id, NULL + 1 AS nothing, %s AS a, %[1]s AS b, %[1]s AS c", longValue(e, 180_000_000, false))
	}
	some := map[testdb.Engine]testdb.Engine{testdb.Postgres: testdb.SQLite, testdb.SQLite: testdb.SQLite}
	largeRoutes(t, some, script, func(t *testing.T, source, target *testdb.DB) {
		_, err := tryCopy(t, source, target, decant.Job{Tables: []string{"big"}})
		wantFailure(t, err, endpoint.ErrRowTooBig, "big", "512 MiB")
	})
}

const childVariable = "DECANT_TEST_CHILD_COPY"

// copyInChild copies in a process of its own, and returns its peak memory if the system tells that.
// The child reads it itself: the figure that a parent is given includes the parent's own.
func copyInChild(t *testing.T, source, target *testdb.DB) (peak int) {
	t.Helper()
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestChildCopy$")
	child.Env = append(os.Environ(), childVariable+"="+source.URL+"\n"+target.URL)
	output, err := child.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	if m := regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(output); m != nil {
		peak, _ = strconv.Atoi(string(m[1]))
	}
	t.Logf("peak memory: %d MB", peak<<10/1e6)
	return peak << 10
}

func TestChildCopy(t *testing.T) {
	source, target, ok := strings.Cut(os.Getenv(childVariable), "\n")
	if !ok {
		return
	}
	if _, err := decant.Copy(t.Context(), decant.Job{Source: source, Target: target, Jobs: 4}); err != nil {
		t.Fatal(err)
	}
	status, _ := os.ReadFile("/proc/self/status")
	fmt.Printf("%s", status)
}

// What is sent is counted, at two sizes: a query for each table would show as a difference.
func TestInspectionDoesNotGrowWithTheTables(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		db, tables := testdb.New(t, e), 0
		inspect := func(count int) (asSource, asTarget int) {
			var script strings.Builder
			for ; tables < count; tables++ {
				fmt.Fprintf(&script, "CREATE TABLE t%d (id %s PRIMARY KEY, up int DEFAULT 1, word varchar(9) DEFAULT 'a' UNIQUE, CHECK (up > 0), FOREIGN KEY (up) REFERENCES t0 (id));",
					tables, map[bool]string{true: "serial", false: "int AUTO_INCREMENT"}[e == testdb.Postgres])
			}
			db.Exec(t, script.String())
			return sentToInspect(t, db, count)
		}
		fewSource, fewTarget := inspect(5)
		manySource, manyTarget := inspect(65)
		// A long statement may arrive in pieces, and MySQL's tables are locked fifty at a time.
		if manySource > fewSource+10 || manyTarget > fewTarget+10 {
			t.Errorf("60 more tables took %d in place of %d messages as a source, and %d in place of %d as a target", manySource, fewSource, manyTarget, fewTarget)
		}
	})
}

func sentToInspect(t *testing.T, db *testdb.DB, tables int) (asSource, asTarget int) {
	sent := make(chan struct{}, 1<<16)
	address, err := endpoint.ParseAddress(db.Tap(t, func(string) bool { sent <- struct{}{}; return false }))
	if err != nil {
		t.Fatal(err)
	}
	source, err := address.OpenSource(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer source.Close()
	relations, err := source.Relations(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	snapshot, err := source.Snapshot(t.Context(), endpoint.SnapshotOptions{Tables: relations, Readers: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer snapshot.Close()
	asSource = len(sent)
	target, err := address.OpenTarget(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer target.Close()
	found, err := target.Inspect(t.Context(), []string{target.Schema()})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "tables", []int{len(snapshot.Catalog().Tables), len(found.Tables)}, []int{tables, tables})
	return asSource, len(sent) - asSource
}
