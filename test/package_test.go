package test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

var packageFormats = []string{"parquet", "csv"}

func newPackage(t *testing.T) string { return filepath.Join(t.TempDir(), "out") + "/" }

func tryMove(t *testing.T, from, to string, j decant.Job) (*decant.Report, error) {
	j.Source, j.Target = from, to
	return decant.Copy(t.Context(), j)
}

func mustMove(t *testing.T, from, to string, j decant.Job) *decant.Report {
	t.Helper()
	report, err := tryMove(t, from, to, j)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func inFormat(name string) decant.Job { return decant.Job{TargetFile: job.FileOptions{Format: name}} }

// filesIn lists all files below a folder, which need not exist.
func filesIn(t *testing.T, folder string) (names []string) {
	t.Helper()
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return nil
	})
	return names
}

func putFile(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// throughPackages wants each kind of package to give each target what a direct copy gives it, and to verify at every step.
func throughPackages(t *testing.T, source *testdb.DB, targets []testdb.Engine) {
	t.Helper()
	packages := map[string]string{}
	for _, name := range packageFormats {
		j := inFormat(name)
		j.Verify, packages[name] = true, newPackage(t)
		mustMove(t, source.URL, packages[name], j)
	}
	for _, to := range targets {
		direct := testdb.New(t, to)
		mustCopy(t, source, direct, decant.Job{})
		for name, folder := range packages {
			imported := testdb.New(t, to)
			mustMove(t, folder, imported.URL, decant.Job{Verify: true})
			equal(t, fmt.Sprint("definitions in ", to, " through ", name), definitions(t, imported), definitions(t, direct))
			// SQLite's own cells come back in the one spelling that the package has for their values.
			if source.Engine != testdb.SQLite || to != testdb.SQLite {
				mustVerify(t, source, imported, decant.Job{})
			}
		}
	}
}

func TestSamplesThroughPackages(t *testing.T) {
	t.Parallel()
	for name, load := range map[string]func(*testing.T) *testdb.DB{
		"Sakila":  func(t *testing.T) *testdb.DB { return testdb.LoadSakila(t, testdb.MySQL) },
		"Pagila":  func(t *testing.T) *testdb.DB { return testdb.LoadPagila(t, testdb.Postgres) },
		"Chinook": func(t *testing.T) *testdb.DB { return testdb.LoadChinook(t, testdb.SQLite) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			throughPackages(t, load(t), []testdb.Engine{testdb.Postgres, testdb.MySQL})
		})
	}
}

func TestStructureThroughPackages(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source := company(t, e)
		source.Exec(t, `CREATE TABLE bare (n int DEFAULT 7 CHECK (n > 0), twice int GENERATED ALWAYS AS (n * 2) STORED);
			CREATE UNIQUE INDEX by_name ON team (name); CREATE VIEW leads AS SELECT lead_id FROM team`)
		throughPackages(t, source, testdb.Engines)
	})
}

// Generated tables go into a package and back, and their engine must print the same values for them as before.
func TestPackageRoundTrip(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		testdb.New(t, e) // skips outside the property, if it must
		rapid.Check(t, func(r *rapid.T) {
			source := testdb.New(t, e)
			tables := make([]drawnTable, 3)
			for i := range tables {
				tables[i] = drawTable(r, source, i)
				source.Exec(t, tables[i].script)
				r.Log(tables[i].script)
			}
			for _, name := range packageFormats {
				folder, back := newPackage(t), testdb.New(t, e)
				_, err := tryMove(t, source.URL, folder, inFormat(name))
				if err == nil {
					_, err = tryMove(t, folder, back.URL, decant.Job{})
				}
				if err != nil {
					r.Fatalf("%s: %v", name, err)
				}
				for _, table := range tables {
					if got, want := fmt.Sprintf("%#v", back.QueryCells(t, table.query)), fmt.Sprintf("%#v", source.QueryCells(t, table.query)); got != want {
						r.Fatalf("%s: %s\n got %q\nwant %q", name, table.query, back.Query(t, table.query), source.Query(t, table.query))
					}
				}
			}
		})
	})
}

func TestPackagesKeepWhatTheirFormatCannotHold(t *testing.T) {
	t.Parallel()
	for e, script := range map[testdb.Engine]string{
		testdb.MariaDB: "SET sql_mode = 'ALLOW_INVALID_DATES'; CREATE TABLE t (id int PRIMARY KEY, a date NOT NULL, b datetime);" +
			"INSERT INTO t SELECT n, IF(n % 7 = 0, '0000-00-00', '2024-02-29'), IF(n % 500 = 0, '2023-02-30 01:02:03', NULL) FROM " + numbers(3000),
		testdb.Postgres: `CREATE TABLE t (id int PRIMARY KEY, a numeric(9,2), b timestamptz, c numeric);
			INSERT INTO t SELECT n, CASE WHEN n % 7 = 0 THEN 'NaN' ELSE n / 4.0 END, '-infinity', CASE WHEN n % 2 = 0 THEN 1.50 ELSE 'Infinity' END FROM generate_series(0, 2999) n`,
	} {
		source := database(t, e, script)
		for _, name := range packageFormats {
			folder, back, j := newPackage(t), testdb.New(t, e), inFormat(name)
			j.TargetFile.MaxFileSize, j.BatchRows, j.Verify, j.Strict = 4<<10, 300, true, true
			report := mustMove(t, source.URL, folder, j)
			equal(t, name+" warns", strings.Contains(strings.Join(report.Warnings, ""), "other programs see NULL"), name == "parquet")
			mustMove(t, folder, back.URL, decant.Job{BatchRows: 100, ChunkBytes: 8 << 10})
			const all = "SELECT * FROM t ORDER BY id"
			expect(t, back, all, source.Query(t, all)...)
		}
	}
}

func TestPackageParts(t *testing.T) {
	t.Parallel()
	source := shelves(t, testdb.Postgres)
	for limit, want := range map[int64]int{10_000: 14, job.Unlimited: 2} {
		folder, j := newPackage(t), inFormat("csv")
		j.TargetFile.MaxFileSize, j.ChunkBytes = limit, map[bool]int64{true: 16 << 10}[limit < 0]
		mustMove(t, source.URL, folder, j)
		parts := filesIn(t, folder+"data")
		equal(t, "parts", len(parts), want)
		for _, part := range parts {
			if text := contentOf(t, folder, "data", part); limit > 0 && int64(len(text)) > limit || !strings.HasPrefix(text, "id,note") {
				t.Errorf("%s has %d bytes: %.20q", part, len(text), text)
			}
		}
		target := testdb.New(t, testdb.MariaDB)
		mustMove(t, folder, target.URL, decant.Job{ChunkBytes: 16 << 10})
		wantEachOnce(t, target)
	}
}

func TestPackageHalvesAndModes(t *testing.T) {
	t.Parallel()
	source, target := company(t, testdb.MariaDB), testdb.New(t, testdb.Postgres)
	schema, data := newPackage(t), newPackage(t)
	mustMove(t, source.URL, schema, schemaOnly)
	mustMove(t, source.URL, data, dataOnly)
	equal(t, "files", filesIn(t, schema), []string{"manifest.json"})

	mustMove(t, schema, target.URL, decant.Job{})
	for _, mode := range []job.IfExists{"", job.Truncate, job.Upsert} {
		mustMove(t, data, target.URL, decant.Job{Only: job.OnlyData, IfExists: mode, Verify: true})
	}
	_, err := tryMove(t, schema, target.URL, decant.Job{IfExists: job.Truncate})
	wantRefusal(t, err, "has no rows")
	expect(t, target, "SELECT count(*) FROM entry; INSERT INTO team (name, lead_id) VALUES ('new', 10) RETURNING id", "2000", "4")
	refuses(t, target, "UPDATE entry SET task_id = -1")
}

func TestPackageUnderOtherNames(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.Postgres, `CREATE TABLE "OrderLine" ("LineNo" int PRIMARY KEY CHECK ("LineNo" > 0), "UpNo" int REFERENCES "OrderLine", "Price" text);
		CREATE VIEW lines AS TABLE "OrderLine"; INSERT INTO "OrderLine" VALUES (1, 1, '2.50')`)
	folder, target := newPackage(t), testdb.New(t, testdb.Postgres)
	report := mustMove(t, source.URL, folder, decant.Job{Case: job.CaseSnake, Casts: []string{`column "OrderLine"."Price" to decimal(5,2)`}})
	equal(t, "not carried", subjects(report.Plan.NotCarried), []string{"view lines"})
	mustMove(t, folder, target.URL, decant.Job{})
	expect(t, target, "SELECT line_no, up_no, price + 1 FROM order_line", "1|1|3.50")
	refuses(t, target, "INSERT INTO order_line VALUES (0)")
	refuses(t, target, "INSERT INTO order_line VALUES (2, 9)")
}

func TestPackageWithSchemasAndPartitions(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.Postgres, `CREATE SCHEMA other; CREATE TYPE other.mood AS ENUM ('a', 'b'); CREATE SEQUENCE free START 5;
		CREATE TABLE t (id serial PRIMARY KEY, m other.mood) PARTITION BY RANGE (id); CREATE TABLE t1 PARTITION OF t DEFAULT; INSERT INTO t (m) VALUES ('b');
		CREATE TABLE other.t (id int REFERENCES public.t); INSERT INTO other.t VALUES (1)`)
	folder, back := newPackage(t), testdb.New(t, testdb.Postgres)
	mustMove(t, source.URL, folder, decant.Job{Strict: true})
	equal(t, "files", filesIn(t, folder), []string{"data/other/t.parquet", "data/public/t1.parquet", "manifest.json"})
	mustMove(t, folder, back.URL, decant.Job{Strict: true})
	equal(t, "definitions", definitions(t, back), definitions(t, source))
	expect(t, back, "SELECT m, nextval('free'), nextval('t_id_seq') FROM t1 JOIN other.t USING (id)", "b|5|2")

	part := testdb.New(t, testdb.SQLite)
	mustMove(t, folder, part.URL, decant.Job{Schemas: []string{"public"}})
	expect(t, part, "SELECT * FROM t", "1|b")
}

func TestTableNamesStayInThePackage(t *testing.T) {
	t.Parallel()
	names := []string{"../x", "/etc/x", "..", "a.1", "a", "A", "CON", `c:\y`, "manifest.json"}
	source := testdb.New(t, testdb.Postgres)
	for i, name := range names {
		source.Exec(t, fmt.Sprintf("CREATE TABLE %s AS SELECT %d AS n", quote(source, name), i))
	}
	folder, back := newPackage(t), testdb.New(t, testdb.Postgres)
	mustMove(t, source.URL, folder, decant.Job{})
	written := filesIn(t, filepath.Dir(filepath.Dir(filepath.Clean(folder))))
	equal(t, "files", len(slices.DeleteFunc(written, func(name string) bool {
		return !strings.Contains(name, "/out/data/") && !strings.HasSuffix(name, "/out/manifest.json")
	})), len(names)+1)
	equal(t, "all files", len(filesIn(t, filepath.Dir(filepath.Clean(folder)))), len(names)+1)
	mustMove(t, folder, back.URL, decant.Job{})
	for i, name := range names {
		expect(t, back, "TABLE "+quote(back, name), fmt.Sprint(i))
	}
}

func TestADamagedPackageIsRefused(t *testing.T) {
	t.Parallel()
	source := shelves(t, testdb.SQLite)
	flip := func(text string) string {
		return text[:len(text)/2] + string(text[len(text)/2]^1) + text[len(text)/2+1:]
	}
	for _, name := range packageFormats {
		part := "data/there." + name
		for _, c := range []struct {
			file   string
			change func(string) string
			want   string
		}{
			{part, flip, part + " has changed"},
			{part, func(text string) string { return text[:len(text)-1] }, part + " has"},
			{part, nil, "lacks its file " + part},
			{"manifest.json", func(text string) string { return text[:len(text)/2] }, "manifest.json is damaged"},
			{"manifest.json", func(text string) string { return strings.Replace(text, `"length": 60`, `"length": 50`, 1) }, "its own checksum"},
			{"manifest.json", func(text string) string { return strings.Replace(text, `"complete"`, `"failed"`, 1) }, `status "failed"`},
			{"manifest.json", func(text string) string { return strings.Replace(text, `"version": 1`, `"version": 2`, 1) }, "use a later one"},
			{"manifest.json", func(text string) string { return strings.ReplaceAll(text, part, "../secret") }, `"../secret" leads out`},
			{"manifest.json", func(text string) string { return strings.ReplaceAll(text, part, "/etc/passwd") }, "leads out"},
		} {
			folder, target := newPackage(t), testdb.New(t, testdb.SQLite)
			mustMove(t, source.URL, folder, inFormat(name))
			if c.change != nil {
				putFile(t, folder+c.file, c.change(contentOf(t, folder, c.file)))
			} else if err := os.Remove(folder + c.file); err != nil {
				t.Fatal(err)
			}
			_, err := tryMove(t, folder, target.URL, decant.Job{Tables: []string{"here"}})
			wantError(t, err, c.want)
			equal(t, "tables", tablesOf(t, target), []string{})
		}
	}
}

// A manifest survives what editors and version control do to text.
func TestAManifestWithOtherLineEnds(t *testing.T) {
	t.Parallel()
	source, folder, target := shelves(t, testdb.SQLite), newPackage(t), testdb.New(t, testdb.SQLite)
	mustMove(t, source.URL, folder, decant.Job{})
	putFile(t, folder+"manifest.json", "\ufeff"+strings.ReplaceAll(contentOf(t, folder, "manifest.json"), "\n", "\r\n"))
	mustMove(t, folder+"manifest.json", target.URL, decant.Job{})
	wantEachOnce(t, target)
}

func TestAPackageIsNotOverwrittenUnasked(t *testing.T) {
	t.Parallel()
	old, source, folder := database(t, testdb.SQLite, greeting), shelves(t, testdb.SQLite), newPackage(t)
	putFile(t, folder+"README", "mine")
	mustMove(t, old.URL, folder, decant.Job{})
	before, dropping := []string{"README", "data/hello.parquet", "manifest.json"}, job.FileOptions{DropOthers: true}
	for want, j := range map[string]decant.Job{
		"exists":           {},
		"cannot add to it": {IfExists: job.Append},
		`table "hello"`:    {IfExists: job.Replace},
		"is as it was":     {IfExists: job.Replace, TargetFile: dropping, Casts: []string{"column there.note to int"}},
	} {
		_, err := tryMove(t, source.URL, folder, j)
		wantError(t, err, want)
		equal(t, "files", filesIn(t, folder), before)
	}
	mustMove(t, source.URL, folder, decant.Job{IfExists: job.Skip})
	if _, err := decant.Verify(t.Context(), decant.Job{Source: old.URL, Target: folder}); err != nil {
		t.Error(err)
	}

	mustMove(t, source.URL, folder, decant.Job{IfExists: job.Replace, TargetFile: dropping})
	equal(t, "files", filesIn(t, folder), []string{"README", "data/here.parquet", "data/there.parquet", "manifest.json"})

	for _, mine := range []string{"manifest.json", "data/here.parquet"} {
		other := newPackage(t)
		putFile(t, other+mine, `{"name": "my web application"}`)
		_, err := tryMove(t, source.URL, other, decant.Job{IfExists: job.Replace})
		wantError(t, err, "choose another folder")
		equal(t, "files", filesIn(t, other), []string{mine})
	}
}

func TestAFailedExportLeavesNothing(t *testing.T) {
	t.Parallel()
	source := shelves(t, testdb.Postgres)
	for _, name := range []string{"out/", "new/here.csv", "here.csv.gz", "here.parquet"} {
		parent := t.TempDir()
		ctx, cancel := context.WithCancel(t.Context())
		var seen []string
		j := decant.Job{Source: source.URL, Target: parent + "/" + name, Tables: []string{"here"}, BatchRows: 10, Jobs: 1, ChunkBytes: 16 << 10}
		batches := 0
		_, err := decant.Copy(ctx, j, decant.WithEvents(func(e decant.Event) {
			if e.Kind == decant.EventProgress {
				if batches++; batches == 50 {
					seen = filesIn(t, parent)
					cancel()
				}
			}
		}))
		cancel()
		wantFailure(t, err, context.Canceled, nothingLeft)
		// This is what a kill would have left.
		if len(seen) == 0 || slices.ContainsFunc(seen, func(name string) bool { return !strings.Contains(name, ".decant-unfinished") }) {
			t.Errorf("half-way there were %q", seen)
		}
		if left, _ := os.ReadDir(parent); len(left) > 0 {
			t.Errorf("%s left %v", name, left)
		}

		// The next run clears that away.
		for _, name := range seen {
			putFile(t, filepath.Join(parent, name), "half")
		}
		j.Resume = true
		for range 2 {
			mustMove(t, j.Source, j.Target, j)
		}
		if left := filesIn(t, parent); slices.ContainsFunc(left, func(name string) bool { return strings.Contains(name, ".decant-unfinished") }) {
			t.Errorf("after --resume there are %q", left)
		}
	}
}

func TestExportsOutliveLostConnections(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		source := shelves(t, e)
		<-keepMoving(t, source)
		for _, c := range []struct {
			name  string
			fault testdb.Fault
		}{{"out/", testdb.DropOne}, {"out/", testdb.DropAll}, {"out.xlsx", testdb.DropOne}} {
			judge, faults := every(2, c.fault, false, func(data string, fromClient bool) bool { return !fromClient && strings.Contains(data, "xxxxxxxx") })
			where, target := t.TempDir()+"/"+c.name, testdb.New(t, testdb.SQLite)
			report := mustMove(t, source.Judged(t, judge), where, decant.Job{Jobs: 4, ChunkBytes: 16 << 10})
			equal(t, "rows in the report, and any fault", []any{report.Total.Rows, faults.Load() > 0}, []any{int64(shelfRows), true})
			mustMove(t, where, target.URL, decant.Job{})
			wantEachOnce(t, target)
		}
	})
}

func TestImportsResume(t *testing.T) {
	t.Parallel()
	source, folder := shelves(t, testdb.Postgres), newPackage(t)
	mustMove(t, source.URL, folder, inChunks)
	target := testdb.New(t, testdb.MariaDB)
	_ = cutOff(t, &testdb.DB{URL: folder}, target, inChunks, 3)
	kept := rowsOnShelves(t, target)
	written, _ := resume(t, &testdb.DB{URL: folder}, target, inChunks)
	equal(t, "rows written", written, shelfRows-kept)
	wantEachOnce(t, target)
}

// The fixtures are packages of version 1. Every later release must import them.
func TestImportVersion1(t *testing.T) {
	t.Parallel()
	for _, name := range packageFormats {
		target := testdb.New(t, testdb.Postgres)
		mustMove(t, filepath.Join("testdata", "package-1", name), target.URL, decant.Job{Strict: true, Verify: true})
		expect(t, target, "SET TimeZone = 'UTC'; TABLE priced", `1|NaN|é "x"|{1,NULL}|2024-02-29 12:00:00.5+00|new`, "2|1.50||NULL|infinity|old")
		expect(t, target, "INSERT INTO item DEFAULT VALUES RETURNING id, state", "3|new")
		refuses(t, target, "INSERT INTO item (price) VALUES (-1)")
	}
}

func TestPackageIsNotReplacedByItsOwnPart(t *testing.T) {
	t.Parallel()
	folder := newPackage(t)
	mustMove(t, database(t, testdb.SQLite, "CREATE TABLE a (n int); CREATE TABLE b (n int)").URL, folder, decant.Job{})
	_, err := tryMove(t, folder+"data/a.parquet", folder, decant.Job{IfExists: job.Replace})
	wantRefusal(t, err, "among the files of the package")
	equal(t, "files", filesIn(t, folder), []string{"data/a.parquet", "data/b.parquet", "manifest.json"})
}
