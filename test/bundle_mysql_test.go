package test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
)

// linkedTables are smallTables with a key each, and a foreign key to the one before.
func linkedTables(t *testing.T, count int) *testdb.DB {
	source := smallTables(t, testdb.Postgres, count)
	var script strings.Builder
	for i := 1; i < count; i++ {
		if fmt.Fprintf(&script, "CREATE UNIQUE INDEX u%d ON t%[1]d (day);", i); i > 1 {
			fmt.Fprintf(&script, "ALTER TABLE t%d ADD CONSTRAINT f%[1]d FOREIGN KEY (day) REFERENCES t%d (day);", i, i-1)
		}
	}
	source.Exec(t, script.String())
	return source
}

func wantLinkedTables(t *testing.T, source, target *testdb.DB, report *decant.Report, count int) {
	t.Helper()
	wantSmallTables(t, source, target, report, count)
	expect(t, target, "SELECT count(*) FROM information_schema.statistics WHERE table_schema = DATABASE()", fmt.Sprint(2*count-1))
	expect(t, target, "SELECT count(*) FROM information_schema.referential_constraints WHERE constraint_schema = DATABASE()", fmt.Sprint(count-2))
}

func TestSmallTablesShareTheirRoundTripsToMySQL(t *testing.T) {
	onEach(t, mysqlFamily, func(t *testing.T, e testdb.Engine) {
		sent := func(count int) (packets int) {
			source, target := linkedTables(t, count), testdb.New(t, e)
			report, err := decant.Copy(t.Context(), decant.Job{Source: source.URL, Target: target.Tap(t, func(string) bool { packets++; return false }), Jobs: 1})
			if err != nil {
				t.Fatal(err)
			}
			wantLinkedTables(t, source, target, report, count)
			return packets
		}
		if more := sent(22) - sent(10); more > 6 {
			t.Errorf("12 more tables took %d more packets", more)
		}
	})
}

// bundled is what each kind of query of a bundle has, and no other.
var bundled = []string{"\n;CREATE TABLE", ";INSERT IGNORE", "\n;UPDATE", "\n;ANALYZE", "UNION ALL SELECT 1", "ADD CONSTRAINT `f9`"}

// The server has each query in turn, or half of it, and the connection is lost before it answers.
func TestABundleToMySQLSurvivesALostConnection(t *testing.T) {
	onEach(t, []testdb.Engine{testdb.MariaDB}, func(t *testing.T, e testdb.Engine) {
		source := linkedTables(t, 10)
		for _, query := range bundled {
			for _, share := range []int{1, 2} {
				target, struck := testdb.New(t, e), false
				url := target.Judged(t, func(data []byte, fromClient bool) (testdb.Fault, int) {
					if struck || !fromClient || !bytes.Contains(data, []byte(query)) {
						return testdb.NoFault, 0
					}
					struck = true
					return testdb.DropAll, len(data) / share
				})
				report, err := decant.Copy(t.Context(), decant.Job{Source: source.URL, Target: url, Jobs: 1, RetryWait: 1})
				if err != nil || !struck {
					t.Fatalf("%q, struck %t: %v", query, struck, err)
				}
				wantLinkedTables(t, source, target, report, 10)
			}
		}
	})
}

// The server goes on with the statements that it has, while the next run begins.
func TestABundleToMySQLIsResumed(t *testing.T) {
	onEach(t, mysqlFamily, func(t *testing.T, e testdb.Engine) {
		source := linkedTables(t, 10)
		for _, query := range map[testdb.Engine][]string{testdb.MySQL: bundled[:1], testdb.MariaDB: {bundled[0], bundled[3], bundled[5]}}[e] {
			target := testdb.New(t, e)
			url := target.Tap(t, func(sent string) bool { return strings.Contains(sent, query) })
			_, err := decant.Copy(t.Context(), decant.Job{Source: source.URL, Target: url, Jobs: 1, Retries: -1})
			wantError(t, err, "--resume")
			_, report := resume(t, source, target, decant.Job{})
			wantLinkedTables(t, source, target, report, 10)
		}
	})
}

// meddling is a URL of the target that runs a script just before the first query with some text.
func meddling(t *testing.T, target *testdb.DB, query, script string) string {
	return target.Tap(t, func(sent string) bool {
		if script != "" && strings.Contains(sent, query) {
			if err := target.Try(script); err != nil {
				t.Error(err)
			}
			script = ""
		}
		return false
	})
}

func TestMySQLMayRefuseOneOfABundle(t *testing.T) {
	onEach(t, mysqlFamily, func(t *testing.T, e testdb.Engine) {
		source := linkedTables(t, 10)
		copyWith := func(query, script string) (*testdb.DB, *decant.Report, error) {
			target := testdb.New(t, e)
			report, err := decant.Copy(t.Context(), decant.Job{Source: source.URL, Target: meddling(t, target, query, script), Jobs: 1})
			return target, report, err
		}

		target, _, err := copyWith(bundled[0], "CREATE TABLE t5 (mine int); INSERT INTO t5 VALUES (7)")
		wantError(t, err, "t5", "exists", "Nothing of the copy is left")
		equal(t, "tables", tablesOf(t, target), []string{"t5"})
		expect(t, target, "SELECT mine FROM t5", "7")

		// INSERT IGNORE would cut the text, and only warn.
		target, _, err = copyWith(bundled[1], "ALTER TABLE t4 MODIFY note varchar(2)")
		wantError(t, err, "t4", "note")
		equal(t, "tables", tablesOf(t, target), []string{})

		target, report, err := copyWith(bundled[4], "UPDATE t9 SET day = '2000-01-01' WHERE id = 2")
		if !errors.As(err, new(*decant.IncompleteError)) || len(report.Failures) != 1 || !strings.Contains(report.Failures[0].Object, "f9") {
			t.Fatalf("%v: %+v", err, report.Failures)
		}
		expect(t, target, "SELECT count(*) FROM information_schema.referential_constraints WHERE constraint_schema = DATABASE()", "7")
	})
}

// A bundle that fails is undone, which a MyISAM table's rows would survive.
func TestABundleLeavesOutTablesWithoutRollback(t *testing.T) {
	t.Parallel()
	source, target := smallTables(t, testdb.MariaDB, 12), testdb.New(t, testdb.MariaDB)
	source.Exec(t, "ALTER TABLE t2 ENGINE = MyISAM; ALTER TABLE t11 ENGINE = MyISAM; ALTER TABLE t5 ADD mood enum('a') NOT NULL; SET sql_mode = ''; UPDATE t5 SET mood = 'b'")
	wantSmallTables(t, source, target, mustCopy(t, source, target, decant.Job{Jobs: 1}), 12)
}

// The server stops at a table that another has just made, but its answer is lost.
func TestABundleLeavesAnothersTableAlone(t *testing.T) {
	t.Parallel()
	source, target := smallTables(t, testdb.Postgres, 10), testdb.New(t, testdb.MariaDB)
	var sent, struck bool
	url := target.Judged(t, func(data []byte, fromClient bool) (testdb.Fault, int) {
		if fromClient && !sent && bytes.Contains(data, []byte(bundled[0])) {
			if sent = true; target.Try("CREATE TABLE t5 (id int, note text, flag boolean, day date); INSERT INTO t5 (id) VALUES (7)") != nil {
				t.Error("t5 was not made")
			}
		} else if sent && !struck && bytes.Contains(data, []byte("already exists")) {
			struck = true
			return testdb.DropAll, 0
		}
		return testdb.NoFault, 0
	})
	_, err := decant.Copy(t.Context(), decant.Job{Source: source.URL, Target: url, Jobs: 1, RetryWait: 1})
	wantError(t, err, "t5", "exists")
	equal(t, "struck", struck, true)
	expect(t, target, "SELECT id FROM t5", "7")
}
