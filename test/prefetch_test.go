package test

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

// oneByOne has a job read each table by itself, in the usual batches.
func oneByOne(j decant.Job) decant.Job {
	j.BatchBytes = batch.TargetBytes
	return j
}

// onceItIsPlanned returns a judge that leaves all alone until the run with the option has its plan.
func onceItIsPlanned(judge testdb.Judge) (testdb.Judge, decant.Option) {
	var planned atomic.Bool
	return func(data []byte, fromClient bool) (testdb.Fault, int) {
			if !planned.Load() {
				return testdb.NoFault, 0
			}
			return judge(data, fromClient)
		}, decant.WithEvents(func(e decant.Event) {
			planned.CompareAndSwap(false, e.Kind == decant.EventPlanned)
		})
}

// dataIn returns the files of a package, but for the manifest, which has its time and its source's port.
func dataIn(t *testing.T, folder string) map[string]string {
	files := map[string]string{}
	for _, name := range filesIn(t, folder) {
		if !strings.HasSuffix(name, ".json") {
			files[name] = contentOf(t, folder, name)
		}
	}
	return files
}

func TestSmallTablesAreReadTogether(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		const count = 30
		source, target := smallTables(t, e, count), testdb.New(t, e)
		mustCopy(t, source, target, decant.Job{})
		var sent atomic.Int32
		counter := func(_ []byte, fromClient bool) (testdb.Fault, int) {
			if fromClient {
				sent.Add(1)
			}
			return testdb.NoFault, 0
		}
		check := func(what string, err error) {
			if packets := sent.Swap(0); err != nil || packets == 0 || packets >= count {
				t.Errorf("%s: %d packets, %v", what, packets, err)
			}
		}
		for _, to := range []string{newPackage(t), filepath.Join(t.TempDir(), "all.xlsx")} {
			judge, option := onceItIsPlanned(counter)
			_, err := decant.Copy(t.Context(), decant.Job{Source: source.Judged(t, judge), Target: to, Jobs: 1, Verify: true}, option)
			check(to, err)
		}
		judge, option := onceItIsPlanned(counter)
		_, err := decant.Verify(t.Context(), decant.Job{Source: source.Judged(t, judge), Target: target.Judged(t, judge), Jobs: 1}, option)
		check("verify", err)

		var verifying atomic.Bool
		to := target.Judged(t, func(data []byte, fromClient bool) (testdb.Fault, int) {
			return counter(data, fromClient && verifying.Load() && strings.Contains(string(data), "note"))
		})
		_, err = decant.Copy(t.Context(), decant.Job{Source: source.URL, Target: to, Jobs: 1, IfExists: job.Truncate, Verify: true},
			decant.WithEvents(func(e decant.Event) { verifying.CompareAndSwap(false, e.Step == "Verify") }))
		check("copy --verify", err)
	})
}

func TestABundleIsExportedAsItsTablesWouldBe(t *testing.T) {
	onEach(t, []testdb.Engine{testdb.Postgres, testdb.MariaDB}, func(t *testing.T, e testdb.Engine) {
		source := smallTables(t, e, 12)
		if e == testdb.Postgres { // it is small only as it is stored
			source.Exec(t, "ALTER TABLE t4 ALTER note TYPE text; INSERT INTO t4 SELECT n, repeat('x', 30000), true, '2024-01-01' FROM generate_series(4, 200) n")
		} else {
			source.Exec(t, "SET sql_mode = ''; UPDATE t5 SET day = '0000-00-00' WHERE id = 2")
		}
		for _, o := range []job.FileOptions{{Format: "parquet"}, {Format: "csv"}, {Format: "sql"}, {Format: "sql", SingleFile: true}} {
			j := decant.Job{TargetFile: o, TableFlags: flags("--where", "t3=id > 1")}
			if o.Format == "sql" {
				j.Dialect = "postgres"
			}
			bundled, plain := newPackage(t), newPackage(t)
			got, want := mustMove(t, source.URL, bundled, j), mustMove(t, source.URL, plain, oneByOne(j))
			equal(t, "the report", []any{got.Total.Rows, got.Total.Bytes, got.Conversions, got.Warnings}, []any{want.Total.Rows, want.Total.Bytes, want.Conversions, want.Warnings})
			if files := dataIn(t, bundled); len(files) == 0 || !maps.Equal(files, dataIn(t, plain)) {
				t.Errorf("%+v: the files differ", o)
			}
		}
	})
}

func TestABadRowInAnExportedBundle(t *testing.T) {
	t.Parallel()
	source := smallTables(t, testdb.MariaDB, 12)
	source.Exec(t, "SET sql_mode = 'ALLOW_INVALID_DATES'; UPDATE t6 SET day = '2024-02-30' WHERE id = 3")
	j, folder := decant.Job{Dialect: "postgres", TargetFile: job.FileOptions{Format: "sql"}}, newPackage(t)
	_, err := tryMove(t, source.URL, folder, j)
	wantError(t, err, "t6", "2024-02-30")
	_, plain := tryMove(t, source.URL, folder, oneByOne(j))
	equal(t, "the error", fmt.Sprint(err), fmt.Sprint(plain))
	equal(t, "files", len(filesIn(t, folder)), 0)

	j.OnError, j.Rejects = job.Reject, t.TempDir()
	report, _ := tryMove(t, source.URL, folder, j)
	equal(t, "rows, and bad ones", []int64{report.Total.Rows, report.Total.Errors}, []int64{32, 1})
}

// The server's error costs the only reader, so no second try could find the table.
func TestAnUnreadableTableOfABundleIsNamed(t *testing.T) {
	t.Parallel()
	source, target := smallTables(t, testdb.Postgres, 12), smallTables(t, testdb.Postgres, 12)
	source.Exec(t, "ALTER TABLE t6 ENABLE ROW LEVEL SECURITY")
	reader := source.User(t, "secret", "SELECT")
	j := decant.Job{Jobs: 1}
	_, err := tryMove(t, reader.URL, newPackage(t), j)
	wantError(t, err, "read table public.t6")
	_, plain := tryMove(t, reader.URL, newPackage(t), oneByOne(j))
	equal(t, "the error", fmt.Sprint(err), fmt.Sprint(plain))

	_, err = tryVerify(t, reader, target, j)
	wantError(t, err, "compare table public.t6: source: ")
	_, err = tryVerify(t, target, reader, j)
	wantError(t, err, "compare table public.t6: target: ")
}

// cutAt loses a connection so many bytes into what the server answers once the run has its plan.
func cutAt(bytes int) (judge testdb.Judge, option decant.Option, struck *atomic.Bool) {
	struck = new(atomic.Bool)
	judge, option = onceItIsPlanned(func(data []byte, fromClient bool) (testdb.Fault, int) {
		if fromClient || struck.Load() {
			return testdb.NoFault, 0
		} else if bytes -= len(data); bytes >= 0 {
			return testdb.NoFault, 0
		}
		struck.Store(true)
		return testdb.DropOne, len(data) + bytes
	})
	return judge, option, struck
}

func TestAnExportedBundleOutlivesALostConnection(t *testing.T) {
	onEach(t, []testdb.Engine{testdb.Postgres, testdb.MariaDB}, func(t *testing.T, e testdb.Engine) {
		source, want := smallTables(t, e, 10), newPackage(t)
		mustMove(t, source.URL, want, oneByOne(decant.Job{}))
		// With one job the snapshot goes too.
		for n := 0; ; n++ {
			judge, option, struck := cutAt(n * 450)
			got := newPackage(t)
			report, err := decant.Copy(t.Context(), decant.Job{Source: source.Judged(t, judge), Target: got, Jobs: 1 + n%2, RetryWait: 1}, option)
			if err != nil || report.Total.Rows != 27 || !maps.Equal(dataIn(t, got), dataIn(t, want)) {
				t.Fatalf("cut %d: %d rows, %v", n, report.Total.Rows, err)
			} else if !struck.Load() {
				equal(t, "several cuts", n > 2, true)
				break
			}
		}
	})
}

func TestVerifyFindsTheDifferencesInABundle(t *testing.T) {
	t.Parallel()
	routes(t, []testdb.Engine{testdb.MariaDB, testdb.SQLite}, []testdb.Engine{testdb.Postgres, testdb.SQLite}, func(t *testing.T, from, to testdb.Engine) {
		source, target := smallTables(t, from, 14), testdb.New(t, to)
		mustCopy(t, source, target, decant.Job{Verify: true})
		target.Exec(t, `INSERT INTO t0 SELECT * FROM t1 WHERE id = 1; UPDATE t3 SET note = 'other' WHERE id = 1;
			DELETE FROM t5; DROP TABLE t7; ALTER TABLE t8 DROP COLUMN flag`)
		want := []string{"t0 0/1/0", "t3 1/1/0", "t5 3/0/0", "t7 0/0/0", "t8 0/0/0"}
		if to == testdb.Postgres { // it is small only as it is stored
			target.Exec(t, "ALTER TABLE t9 ALTER note TYPE text; INSERT INTO t9 SELECT n, repeat('x', 30000), true, now() FROM generate_series(1, 200) n")
			want = append(want, "t9 0/200/0")
		}
		counts, samples := mustDiffer(t, source, target, decant.Job{})
		equal(t, "differences", slices.Sorted(slices.Values(counts)), want)
		equal(t, "a sample of the changed row", strings.Contains(strings.Join(samples, "\n"), `t3: extra id=1, note="other"`), true)
		counts, _ = mustDiffer(t, source, target, decant.Job{IfExists: job.Append})
		equal(t, "rows that are not contained", slices.Sorted(slices.Values(counts)), []string{"t3 1/0/0", "t5 3/0/0", "t7 0/0/0", "t8 0/0/0"})
	})
}

// One side has a last row more in each table, so that an answer which is cut short could pass for equal.
func TestVerifyTakesNoRowsFromABundleThatWasCutOff(t *testing.T) {
	onEach(t, []testdb.Engine{testdb.Postgres, testdb.MariaDB}, func(t *testing.T, e testdb.Engine) {
		longer, shorter := smallTables(t, e, 10), smallTables(t, e, 10)
		for i := range 10 {
			longer.Exec(t, fmt.Sprintf("INSERT INTO t%d VALUES (4, 'last', true, '2024-03-03')", i))
		}
		for n := 0; ; n++ {
			judge, option, struck := cutAt(n * 450)
			j := decant.Job{Source: longer.Judged(t, judge), Target: shorter.URL, Jobs: 2}
			if n%2 == 1 {
				j.Source, j.Target = j.Target, j.Source
			}
			report, err := decant.Verify(t.Context(), j, option)
			for _, v := range report.Verification {
				equal(t, fmt.Sprint("cut ", n, ", differences of ", v.Table), v.Missing+v.Extra, int64(1))
			}
			if !errors.As(err, new(*decant.DifferencesError)) { // the cut has come after the bundles
				wantError(t, err, "compare table", "connection")
				equal(t, "bundles that were cut off", n > 1, true)
				break
			}
			equal(t, "tables, and a cut", []any{len(report.Verification), struck.Load()}, []any{10, true})
			if t.Failed() {
				break
			}
		}
	})
}
