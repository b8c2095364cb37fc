package test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

var fileNames = []string{"person.csv", "person.tsv.gz", "person.copy", "person.jsonl.zst", "person.parquet", "person.xlsx"}

func TestModesOfAFile(t *testing.T) {
	t.Parallel()
	first := database(t, testdb.Postgres, people+"INSERT INTO person VALUES (1, '', NULL)")
	second := database(t, testdb.MariaDB, people+"INSERT INTO person VALUES (2, NULL, 20)")
	for _, name := range fileNames {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), name)
			holds := func(want ...string) {
				t.Helper()
				target := database(t, testdb.SQLite, people)
				mustMove(t, path, target.URL, dataOnly)
				expect(t, target, allPeople, want...)
				equal(t, "files", filesIn(t, filepath.Dir(path)), []string{name})
			}
			mustMove(t, first.URL, path, decant.Job{IfExists: job.Append, Verify: true})
			for want, j := range map[string]decant.Job{
				"exists": {}, "needs a database": {IfExists: job.Upsert}, "is as it was": {IfExists: job.Replace, Casts: []string{"column person.age to boolean"}},
			} {
				_, err := tryMove(t, second.URL, path, j)
				wantError(t, err, want)
			}
			mustMove(t, second.URL, path, decant.Job{IfExists: job.Skip})
			holds("1||NULL")
			if _, err := decant.Verify(t.Context(), decant.Job{Source: second.URL, Target: path}); !errors.As(err, new(*decant.DifferencesError)) {
				t.Errorf("another table's file gave %v", err)
			}
			mustMove(t, second.URL, path, decant.Job{IfExists: job.Append, Verify: true})
			holds("1||NULL", "2|NULL|20")
			mustMove(t, second.URL, path, decant.Job{IfExists: job.Replace, Verify: true})
			holds("2|NULL|20")
		})
	}
}

func TestAFileIsASourceLikeAnyOther(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		folder := t.TempDir()
		path := putFile(t, filepath.Join(folder, "Person.csv"), "ID;Mail;Age\n1;007;30\n2;b;old\n3;007;5\n")
		target := database(t, e, people+"INSERT INTO person VALUES (1, 'a', 1)")
		_, err := tryMove(t, path, target.URL, decant.Job{IfExists: job.Upsert})
		wantError(t, err, "Age", "old", "line 3")

		report, _ := tryMove(t, path, target.URL, decant.Job{IfExists: job.Upsert, OnError: job.Reject, Rejects: folder, Verify: true})
		equal(t, "status, and rows rejected", []any{string(report.Status), report.Total.Errors}, []any{"incomplete", int64(2)})
		expect(t, target, allPeople, "1|007|30")
	})
}

func TestAChangedFileStartsAgain(t *testing.T) {
	t.Parallel()
	rows := func(word string) string {
		return "id,word\n" + strings.Repeat("1,"+word+strings.Repeat("x", 1000)+"\n", 6000)
	}
	path, target := putFile(t, filepath.Join(t.TempDir(), "t.csv"), rows("a")), testdb.New(t, testdb.Postgres)
	j := decant.Job{Jobs: 1, ChunkBytes: 1 << 20}
	_ = cutOff(t, &testdb.DB{URL: path}, target, j, 2)
	if written, _ := resume(t, &testdb.DB{URL: path}, target, j); written == 0 || written >= 6000 {
		t.Errorf("%d rows of an unchanged file were written again", written)
	}
	j.IfExists = job.Replace
	_ = cutOff(t, &testdb.DB{URL: path}, target, j, 2)
	putFile(t, path, rows("bb"))
	resume(t, &testdb.DB{URL: path}, target, j)
	expect(t, target, "SELECT left(word, 2), count(*) FROM t GROUP BY 1", "bb|6000")
}

func TestAFolderOfFiles(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	for name, content := range map[string]string{"a.csv": "n\n1\n", "b.jsonl": `{"n":2}`, "notes.md": "hello", "logs/part-0.csv": "n\n3\n", "logs/part-1.csv": "n\n4\n", "logs/_SUCCESS": ""} {
		putFile(t, filepath.Join(folder, name), content)
	}
	target := testdb.New(t, testdb.SQLite)
	report := mustMove(t, folder, target.URL, decant.Job{})
	wantError(t, errors.New(strings.Join(report.Plan.Caveats, "\n")), "notes.md is left out")
	mustMove(t, folder+"/logs", target.URL, decant.Job{})
	expect(t, target, "SELECT * FROM a; SELECT * FROM b; SELECT * FROM logs", "1", "2", "3", "4")

	putFile(t, filepath.Join(folder, "a.jsonl"), `{"n":2}`)
	_, err := tryMove(t, folder, testdb.New(t, testdb.SQLite).URL, decant.Job{})
	wantError(t, err, "both have a table named a")
}

func TestAFileIsNotItsOwnTarget(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	all := putFile(t, filepath.Join(folder, "all.csv"), "n\n1\n")
	putFile(t, filepath.Join(folder, "more.csv"), "n\n2\n")
	for _, source := range []string{all, filepath.Join(folder, "*.csv")} {
		_, err := tryMove(t, source, all, decant.Job{IfExists: job.Replace})
		wantRefusal(t, err, "nothing was written")
	}
	equal(t, "the file", contentOf(t, all), "n\n1\n")
}

func TestAReplacedFileKeepsItsPlace(t *testing.T) {
	t.Parallel()
	source, folder := database(t, testdb.SQLite, greeting), t.TempDir()
	real, link := putFile(t, filepath.Join(folder, "real.csv"), "old"), filepath.Join(folder, "link.csv")
	if err := errors.Join(os.Chmod(real, 0o600), os.Symlink(real, link)); err != nil {
		t.Skip(err)
	}
	mustMove(t, source.URL, link, decant.Job{IfExists: job.Replace})
	info, err := os.Stat(real)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "the file behind the link", []any{strings.Fields(contentOf(t, real)), info.Mode().Perm()}, []any{[]string{"word", "hi"}, os.FileMode(0o600)})
}

func TestFileOptionsThatCannotApply(t *testing.T) {
	t.Parallel()
	source, folder := shelves(t, testdb.SQLite), t.TempDir()
	one := []string{"here"}
	for want, j := range map[string]decant.Job{
		"holds one table, but 2":      {Target: "a.csv"},
		"--delimiter does not apply":  {Target: "a.parquet", Tables: one, TargetFile: job.FileOptions{Delimiter: ";"}},
		"--max-file-size cuts":        {Target: "a.csv", Tables: one, TargetFile: job.FileOptions{MaxFileSize: 1}},
		"is about data files":         {Target: "a.db", TargetFile: job.FileOptions{Delimiter: ";"}},
		"parquet, csv or sql":         {Target: "out/", TargetFile: job.FileOptions{Format: "xlsx"}},
		"SQL is written as a package": {Target: "a.sql", TargetFile: job.FileOptions{Format: "sql"}},
		"--dialect is for SQL":        {Target: "out/", Dialect: "mysql"},
		"need a database":             {Target: "out/", After: []string{"SELECT 1"}},
	} {
		_, err := tryMove(t, source.URL, folder+"/"+j.Target, j)
		if wantError(t, err, want); !errors.As(err, new(*decant.UsageError)) {
			t.Errorf("not wrong usage: %v", err)
		}
	}
	equal(t, "files", filesIn(t, folder), []string{})
}
