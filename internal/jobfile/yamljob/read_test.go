package yamljob_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	_ "github.com/decantdb/decant/db/mysql"
	_ "github.com/decantdb/decant/db/postgres"
	_ "github.com/decantdb/decant/db/sqlite"
	"github.com/decantdb/decant/endpoint"
	_ "github.com/decantdb/decant/file"
	_ "github.com/decantdb/decant/file/csv"
	_ "github.com/decantdb/decant/file/jsonl"
	"github.com/decantdb/decant/internal/jobfile"
	"github.com/decantdb/decant/internal/jobfile/yamljob"
	"github.com/decantdb/decant/job"
)

const sides = "source: a.db\ntarget: b.db\n"

var comparing = cmp.Options{cmpopts.IgnoreTypes(job.Secrets{}), cmpopts.EquateEmpty()}

func read(text string, env map[string]string) (*jobfile.File, error) {
	return yamljob.Read("job.yaml", []byte(text), yamljob.Config{Lookup: func(name string) (string, bool) {
		value, set := env[name]
		return value, set
	}})
}

func TestVersion1(t *testing.T) {
	text, err := os.ReadFile("testdata/version1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	got, err := read(string(text), map[string]string{"PASSWORD": "p@ss"})
	if err != nil {
		t.Fatal(err)
	}
	const source, target = "mysql://app:p%40ss@db1/shop", "postgres://app@db2/shop"
	settings := []string{"work_mem=64MB"}
	want := &jobfile.File{Report: "nightly.json", Steps: job.Steps{
		{Name: "orders", Copy: &job.Copy{
			Source: source, Target: target, IfExists: job.Upsert, TargetSettings: settings, ChunkBytes: 64e6, BatchTimeout: 2 * time.Second,
			Without: []job.Part{job.Views, job.Triggers}, Verify: true, Tables: []string{"customers", "orders"},
			PerTable: []job.Table{{Name: "orders", Target: "sales", Since: "updated", Overlap: "10m", Columns: []string{"id", "total:amount", "updated"}}},
		}},
		{Name: "2", Copy: &job.Copy{
			Source: "prices.csv", Target: target, SourceFile: job.FileOptions{Delimiter: ";", Null: new("NA")},
			TableFlags: []job.TableFlag{{Flag: "--where", Text: "price > 0"}},
		}},
		{Name: "3", Copy: &job.Copy{Source: source, Target: target, IfExists: job.Upsert, TargetSettings: settings, PerTable: []job.Table{
			{Name: "daily", Query: "SELECT $$a$$, '${NOT_SET}'"},
			{Name: "big", Query: "SELECT * FROM orders", Key: []string{"id"}, SplitBy: "id", SplitFrom: "1", SplitTo: "9", SplitChunks: 3},
		}}},
		{Name: "log", SQL: &job.SQL{
			Address: target, Settings: settings, Script: "INSERT INTO loads VALUES (?, ?, ?)", Params: []any{endpoint.Untyped("nightly"), nil, endpoint.Untyped("007")},
		}},
	}}
	if diff := cmp.Diff(want, got, comparing); diff != "" {
		t.Error(diff)
	}
	saved, _, err := yamljob.Write(got)
	if err != nil {
		t.Fatal(err)
	}
	again, err := read(string(saved), map[string]string{"SOURCE_PASSWORD": "p@ss", "SOURCE_PASSWORD_2": "p@ss"})
	if diff := cmp.Diff(want, again, comparing); err != nil || diff != "" {
		t.Errorf("saved as\n%s\n%v%s", saved, err, diff)
	}
}

func TestValues(t *testing.T) {
	env := map[string]string{"A": "x\njobs: 9", "EMPTY": "", "NESTED": "${A}"}
	limit := []job.Table{{Name: "*", Limit: 1}}
	for text, want := range map[string]job.Copy{
		"table: [no, on, 007, 1.10, 2026-01-02, null, ~, 0x1F, 1e3]": {Tables: []string{"no", "on", "007", "1.10", "2026-01-02", "null", "~", "0x1F", "1e3"}},
		"strict: On\natomic: no\njobs: 010":                          {Strict: true, Jobs: 10},
		"without: indexes, views\nretries: 0":                        {Without: []job.Part{job.Indexes, job.Views}, Retries: job.NoRetries},
		"before: ${A}\nafter: ${NESTED}${EMPTY}${EMPTY:-e}${NO:-}":   {Before: []string{"x\njobs: 9"}, After: []string{"${A}e"}},
		`before: a $$ $1 $A ${1} $${a,b}$$ $${"a":1}$$ $${A} $$${A}`: {Before: []string{`a $$ $1 $A ${1} $${a,b}$$ $${"a":1}$$ ${A} $${A}`}},
		"columns: [a, b]\nwhere: {t: a = 1}":                         {TableFlags: []job.TableFlag{{Flag: "--columns", Text: "a,b"}, {Flag: "--where", Text: "t=a = 1"}}},
		"strict: true\n---\n":                                        {Strict: true},

		"tables: [a, b]":                            {Tables: []string{"a", "b"}},
		"tables:\n- a\n- b: {columns: [x: y]}":      {Tables: []string{"a", "b"}, PerTable: []job.Table{{Name: "b", Columns: []string{"x:y"}}}},
		"table: x*\ntables: {a: , '*': {limit: 1}}": {Tables: []string{"x*", "a"}, PerTable: limit},
		"tables: {'*': {limit: 1}}":                 {PerTable: limit},
		"tables: {a: , '*': }":                      {PerTable: []job.Table{{Name: "a"}}},
		"tables: '*'\nqueries: {q: SELECT 1}":       {Tables: []string{"*"}, PerTable: []job.Table{{Name: "q", Query: "SELECT 1"}}},
	} {
		want.Source, want.Target = "a.db", "b.db"
		if got, err := read(sides+text, env); err != nil {
			t.Errorf("%s: %v", text, err)
		} else if diff := cmp.Diff(&want, got.Steps[0].Copy); diff != "" {
			t.Errorf("%s:\n%s", text, diff)
		}
	}
}

func aliasBomb() string {
	text := "x-0: &a0 [a, a, a, a, a, a, a, a, a]\n"
	for i := 1; i < 20; i++ {
		text += fmt.Sprintf("x-%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	return text
}

// mistakes follow two lines of addresses. None may repeat hunter2.
var mistakes = map[string]string{
	"if_exists: skip":                            `line 3, column 1: unknown key "if_exists": did you mean "if-exists"?`,
	"metrics: 9464":                              `give --metrics on the command line`,
	"chunkSize: 1MB":                             `did you mean "chunk-size"?`,
	"mode: append":                               `did you mean "if-exists"?`,
	"zzzzzz: 1":                                  `unknown key "zzzzzz" at the top of the file; the nearest is`,
	"tables:\n  a:\n    wehre: x":                `line 5, column 5: unknown key "wehre": did you mean "where"?`,
	"tables: {a: {target: x}}":                   `did you mean "target-table"?`,
	"tables: {a: {if-exists: skip}}":             `does not go under a table's name: it belongs in a step that copies`,
	"tables: {a: {query: x}}":                    `belongs under queries`,
	"tables: {a: {limit: x}}":                    `limit takes a number above 0`,
	"tables:\n  a:\n    overlap: 1h":             `line 5, column 5: overlap needs since`,
	"tables: {}":                                 `tables is empty`,
	"tables:":                                    `tables has no value`,
	"tables:\n  *: {limit: 1}":                   `starts with *, @, %, ! or`,
	"tables:\n  ${A}:":                           `only in values`,
	"queries: {q: {query: x, where: y}}":         `write that into its SQL`,
	"queries: {q: {key: id}}":                    `a query needs a name, and its SQL`,
	"limit: a=x":                                 `limit takes a number above 0`,
	"sql: SELECT 1":                              `it belongs in a step with sql`,
	"steps:\n- sql: x\n  table: t":               `line 5, column 3: the key "table" does not go in a step with sql`,
	"steps:\n- report: r.json":                   `it belongs at the top`,
	"steps: []":                                  `steps takes a list`,
	"steps:\n- name: a\n- name: a":               `line 5, column 9: two steps are named "a"`,
	"steps:\n- name: 2\n- name: b":               `cannot be named 2`,
	"steps:\n- table: a\n- only: half":           `line 5, column 3: step 2: only does not take "half"`,
	"jobs: [1]":                                  `takes one value`,
	"jobs: many":                                 `line 3, column 1: jobs takes a number, not "many"`,
	"strict: maybe":                              `strict takes true or false`,
	"target: c.db":                               `line 3, column 1: the key "target" is given twice, here and in line 2`,
	"---\njobs: 1":                               `line 4, column 1: a job file is one YAML document`,
	"steps:\n\t- table: a":                       `indent with spaces`,
	"version: 2\nnew-key: 1":                     `install a newer decant`,
	"jobs:1\nstrict: true":                       `line 3, column 1: this is not valid YAML: could not find expected ':'; write KEY: VALUE`,
	"jobs:\u00a01\nstrict: true":                 `no-break space`,
	"rename: {table}_copy":                       `starts with { in quotes`,
	"steps:\n  - table: a\n   jobs: 1":           `the same column`,
	"steps: [{sql: SELECT 1, sql-file: a}]":      `takes sql or sql-file, not both`,
	"resume: true\nsteps: [table: a, sql: x]":    `resume cannot stand for several steps`,
	"version: one":                               `version takes`,
	"before: |\n  a\n  ${UNSET}":                 `line 5: the environment variable UNSET is not set`,
	"before: ${A-x}":                             `write a variable as`,
	"before: ${A":                                `write a variable as`,
	"table: [${A}]":                              `put a value with ${NAME} in quotes`,
	"table: caf\xe9":                             `line 3: this is not UTF-8`,
	"x-a: &a [*a]":                               `alias stands within its own anchor`,
	aliasBomb():                                  `more than 200000 values`,
	"x-a: " + strings.Repeat("[", 1000):          `depth`,
	"# " + strings.Repeat("x", jobfile.MaxBytes): `at most 1 MiB`,

	"before: >\n  DELETE FROM t -- old ones\n  WHERE old":      `line 4: YAML joins this line with the next`,
	"before:\n  DELETE FROM t\r\n  -- old ones\r\n  WHERE old": `line 5: YAML joins this line with the next`,
	"before: &a 'DELETE FROM t # it''s old\n  WHERE old'":      `line 3: YAML joins this line with the next`,
	"where: note <> 'no #1'":                                   `a # after a space starts a YAML comment`,
	"tables:\n\u00a0\u00a0a:":                                  `line 4, column 1: the line has a no-break space`,
	"steps: [sql_file: a.sql]":                                 `did you mean "sql-file"?`,

	"jobs: ${DB_PASSWORD}":                      `not "***"`,
	"only: data\n  postgres://u:hunter2@h/d":    `postgres://***`,
	"postgres://u:hunter2@h/d: 1":               `unknown key at the top`,
	"table: *hunter2":                           `unknown anchor`,
	"table: !hunter2":                           `no YAML tags`,
	"table: !!int hunter2":                      `line 3`,
	"table: \"postgres://u:hunter2\\q@h/d\"":    `backslash`,
	"table: postgres://u:hunter2: x@h/d":        `colon and a space`,
	"table: 'postgres://u:hunter2@h/d\njobs: 1": `from line 3`,
}

func TestMistakes(t *testing.T) {
	for text, want := range mistakes {
		_, err := read(sides+text, map[string]string{"A": "a", "DB_PASSWORD": "hunter2"})
		if !errors.As(err, new(*jobfile.Error)) || !errors.As(err, new(*job.UsageError)) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.80q:\n got %v\nwant %s", text, err, want)
		}
	}
	for text, want := range map[string]string{"": "the job is empty", "# only this\n---\n": "the job is empty", "- a": "expected keys", "target: b.db": "needs a source"} {
		if _, err := read(text, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestAnyPasswordSurvivesItsURL(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		password := rapid.StringMatching(`(%41|[a@/#%?&=:+ $\\'"é{}\n]){1,12}`).Draw(t, "password")
		file, err := read("source: postgres://me@corp:${P}@h:5/d?sslmode=disable\ntarget: mysql://h/d?password=${P}&user=u", map[string]string{"P": password})
		if err != nil {
			t.Fatal(err)
		}
		for text, want := range map[string]string{file.Steps[0].Copy.Source: "postgres://me@corp@h:5/d", file.Steps[0].Copy.Target: "mysql://u@h/d"} {
			if a, err := endpoint.ParseAddress(text); err != nil || string(a.Password) != password || a.String() != want {
				t.Fatalf("%s is %s with %q: %v", text, a, string(a.Password), err)
			}
		}
	})
}

// FuzzRead wants a position for every mistake, and that a job which reads can be saved and read again.
func FuzzRead(f *testing.F) {
	for text := range mistakes {
		if len(text) < 200 {
			f.Add(sides + text)
		}
	}
	fixture, _ := os.ReadFile("testdata/version1.yaml")
	f.Add(string(fixture))
	f.Fuzz(func(t *testing.T, text string) {
		file, err := read(text, map[string]string{"A": "a", "PASSWORD": "p"})
		if err != nil {
			if !errors.As(err, new(*jobfile.Error)) {
				t.Fatal(err)
			}
			return
		}
		saved, variables, err := yamljob.Write(file)
		if err != nil || variables != nil {
			return
		}
		if _, err := read(string(saved), nil); err != nil && strings.Contains(err.Error(), "not valid YAML") {
			t.Fatalf("saved as\n%s\n%v", saved, err)
		}
	})
}

func TestCommentsThatEndWithTheirLine(t *testing.T) {
	for _, value := range []string{"|\n  a -- b\n  c", ">\n  a -- b\n\n  c", ">\n  a -- b\n    c", ">\n  a #> b\n  c -- d", "a -- b # it's c", "['a -- b', c]"} {
		if _, err := read(sides+"before: "+value+"\njobs: 1", nil); err != nil {
			t.Errorf("%s\n%v", value, err)
		}
	}
}
