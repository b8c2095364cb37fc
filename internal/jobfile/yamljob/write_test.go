package yamljob_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/decantdb/decant/internal/jobfile"
	"github.com/decantdb/decant/internal/jobfile/yamljob"
	"github.com/decantdb/decant/internal/option"
	"github.com/decantdb/decant/job"
)

// build takes flags as NAME=VALUE.
func build(t *testing.T, source, target string, flags ...string) *job.Copy {
	t.Helper()
	var given []option.Given
	for _, flag := range flags {
		name, text, _ := strings.Cut(flag, "=")
		given = append(given, option.Given{Option: option.Named(name), Text: text})
	}
	j, err := option.Build(source, target, given)
	if err != nil {
		t.Fatal(err)
	}
	return &j
}

func save(t interface{ Fatal(...any) }, j *job.Copy) (string, []yamljob.Variable) {
	text, variables, err := yamljob.Write(&jobfile.File{Steps: job.Steps{{Copy: j}}})
	if err != nil {
		t.Fatal(err)
	}
	return string(text), variables
}

var awkward = rapid.OneOf(
	rapid.SampledFrom([]string{"no", "null", "~", "007", "1.10", "2026-01-02", "*", "<<", "a: b", "- a", "#a", "${A}", "$${A}", "${A", "${A${B}", "$${a,b}$$"}),
	rapid.StringMatching(`[a$ {}:,'"\\\n\r\t#&*é\x00\x{85}\x{FEFF}]{0,8}a[ \n]?`),
)

// valuesOf returns values that differ from the option's default.
func valuesOf(o *option.Option) *rapid.Generator[string] {
	special := map[string][]string{
		"chunk-size": {"64MB", "1.5MiB", "7"}, "max-unpacked": {"3GiB", "1001"}, "max-file-size": {"0", "1GB"}, "batch-size": {"1000", "4MB", "7B"},
		"rate-limit": {"5000", "10MB/s"}, "batch-timeout": {"90s", "1.5ms"}, "retries": {"0", "3"}, "rename": {"{table}_${A}"}, "match": {"^a$"},
		"decimal-mark": {","}, "format": {"csv"}, "if-exists": {"replace", "append"}, "case": {"snake"}, "on-error": {"reject"}, "consistency": {"none"},
		"retry-wait": {"1s", "5ms..1m"}, "bulk": {"tablock", "rows-per-batch=5", "order=a,b DESC"}, "column-format": {"2=%F"},
		"limit": {"5"}, "offset": {"5"}, "split-chunks": {"5"}, "split-bounds": {"1..5"}, "skip-bytes": {"17"}, "conventions": {"pgloader"},
	}[strings.TrimPrefix(o.Name, "out-")]
	switch {
	case special != nil:
		return rapid.SampledFrom(special)
	case o.Choices != nil:
		return rapid.SampledFrom(o.Choices)
	case o.Kind == option.Switch:
		return rapid.Just("true")
	case o.Kind == option.Number:
		return rapid.SampledFrom([]string{"1", "7"})
	case o.Kind == option.Setting:
		return rapid.Map(awkward, func(value string) string { return "a=" + value })
	}
	return awkward
}

func TestFlagsSurviveSaving(t *testing.T) {
	addresses := rapid.SampledFrom([]string{"a.db", "postgres://u@h/d?sslmode=disable", "${A}.csv", "a.jsonl", "out/", "-", "s3://b/k.csv?region=x"})
	// Queries move to PerTable, which TestSavedTables covers.
	options := slices.DeleteFunc(slices.Clone(option.All), func(o *option.Option) bool { return o.Name == "query" })
	rapid.Check(t, func(t *rapid.T) {
		var given []option.Given
		for _, o := range options {
			for range rapid.SampledFrom([]int{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2}).Draw(t, o.Name) {
				if !o.Repeats && slices.ContainsFunc(given, func(g option.Given) bool { return g.Option == o }) || o.Group == option.PerTable && len(given) > 0 && given[len(given)-1].Option == o {
					continue
				}
				given = append(given, option.Given{Option: o, Text: valuesOf(o).Draw(t, o.Name)})
			}
		}
		source, target := addresses.Draw(t, "source"), addresses.Draw(t, "target")
		given = slices.DeleteFunc(given, func(g option.Given) bool { return !g.Applies(source, target) })
		j, err := option.Build(source, target, given)
		for err == nil && j.Validate() != nil {
			at := slices.IndexFunc(given, func(g option.Given) bool { return strings.Contains(j.Validate().Error(), "--"+g.Name) })
			j, err = option.Build(source, target, slices.Delete(given, max(at, 0), max(at, 0)+1))
			given = given[:len(given)-1]
		}
		if err != nil {
			t.Fatal(err)
		}
		text, _ := save(t, &j)
		file, err := read(text, nil)
		if err != nil {
			t.Fatalf("%s\n%v", text, err)
		} else if diff := cmp.Diff(&j, file.Steps[0].Copy, comparing); diff != "" {
			t.Fatalf("%s\n%s", text, diff)
		}
	})
}

func TestEveryFieldHasAKey(t *testing.T) {
	reached := map[string]bool{"Copy.Secrets": true, "FileOptions.Conventions": true} // variables and the copy fill them
	note := func(v any) {
		for field, value := range reflect.ValueOf(v).Fields() {
			name := reflect.TypeOf(v).Name() + "." + field.Name
			reached[name] = reached[name] || !value.IsZero()
		}
	}
	for _, o := range option.All {
		for seed := range 20 {
			j := build(t, "a.csv", "b.csv", o.Name+"="+valuesOf(o).Example(seed))
			note(*j)
			note(j.SourceFile)
			note(j.TargetFile)
		}
	}
	file, err := read(sides+`if-exists: upsert
queries: {q: {query: x, target-table: t, key: k, target-columns: k, update-columns: k, split-where: w, since: s, overlap: 1}}
tables: {a: {columns: c, where: w, order-by: o, limit: 1, offset: 1}, b: {fields: [f], split-by: s, split-bounds: 1..2, split-chunks: 2}}`, nil)
	if err != nil {
		t.Fatal(err)
	}
	note(*file.Steps[0].Copy)
	for _, table := range file.Steps[0].Copy.PerTable {
		note(table)
	}
	for name, ok := range reached {
		if !ok {
			t.Errorf("no key sets job.%s", name)
		}
	}
}

func TestSavedTables(t *testing.T) {
	for _, c := range []struct {
		flags []string
		want  string
	}{
		{[]string{"if-exists=fail", "retries=8", "case=auto", "strict=false"}, ""},
		{[]string{"table=t", "where=t=a=1", "columns=t=a,b:c"}, "table: t\ntables:\n  t:\n    columns:\n      - a\n      - b:c\n    where: a=1\n"},
		// status may be the one table's column.
		{[]string{"where=status=1"}, "where: status=1\n"},
		{[]string{"table=t*", "key=t1=id"}, "table: t*\nkey: t1=id\n"},
		{[]string{"where=t=a", "limit=t=5"}, "tables:\n  t:\n    where: a\n    limit: 5\n  '*': {} # all other tables are copied too\n"},
		{[]string{"limit=*=5"}, "tables:\n  '*':\n    limit: 5\n"},
		{[]string{"query=q=SELECT 1", "key=*=id"}, "key: '*=id'\nqueries:\n  q: SELECT 1\n"},
		{[]string{"query=SELECT a\nFROM t;", "key=query=id"}, "queries:\n  query:\n    query: |-\n      SELECT a\n      FROM t\n    key: id\n"},
	} {
		if got, _ := save(t, build(t, "a.db", "b.db", c.flags...)); got != "version: 1\n"+sides+c.want {
			t.Errorf("%q is saved as\n%s", c.flags, got)
		} else if _, err := read(got, nil); err != nil {
			t.Errorf("%q: %v", c.flags, err)
		}
	}
}

func TestSavedPasswords(t *testing.T) {
	for _, c := range [][3]string{
		{"postgres://u:hunter2/@#@h/d?sslmode=require", "", "source: postgres://u:${SOURCE_PASSWORD}@h/d?sslmode=require\n"},
		{"postgres://h/d?password=hunter2&sslpassword=hunter2", "", "source: postgres://h/d?password=${SOURCE_PASSWORD}&sslpassword=${SOURCE_SSLPASSWORD}\n"},
		{"https://hunter2@h/a.csv?X-Sig=hunter2", "", "source: https://${SOURCE_LOGIN}@h/a.csv?${SOURCE_QUERY}\n"},
		{"HTTPS://u:hunter2@h/a.csv", "", "source: HTTPS://${SOURCE_LOGIN}@h/a.csv\n"},
		{"s3://b/a.csv?endpoint=https://u:hunter2@h", "", "source: s3://b/a.csv?${SOURCE_QUERY}\n"},
		{"a.db", "source-set=s3_secret_access_key=hunter2", "source-set: s3_secret_access_key=${SOURCE_S3_SECRET_ACCESS_KEY}\n"},
		{"a.db", "source-set=foreign_keys=1", "source-set: foreign_keys=1\n"},
		{"a.db", "before=CREATE USER u PASSWORD 'hunter2'", "before: ${BEFORE_SECRET}\n"},
		{"a.db", "before=CREATE USER u PASSWORD $$hunter2$$", "before: ${BEFORE_SECRET}\n"},
		{"a.db", `after=CREATE USER u IDENTIFIED BY "hunter2"`, "after: ${AFTER_SECRET}\n"},
		{"a.db", "after=CREATE USER u IDENTIFIED BY hunter2", "after: ${AFTER_SECRET}\n"},
		{"a.db", `after=UPDATE u SET "password" = "hunter2"`, "after: ${AFTER_SECRET}\n"},
		{"a.db", "query=q=SELECT * FROM dblink('password=hunter2', 'x')", "q: ${QUERY_SECRET}\n"},
	} {
		got, variables := save(t, build(t, c[0], "b.db", strings.FieldsFunc(c[1], func(rune) bool { return false })...))
		if strings.Contains(got, "hunter2") || !strings.Contains(got, c[2]) || len(variables) != strings.Count(got, "${") {
			t.Errorf("%q is saved with %v as\n%s", c, variables, got)
		}
	}
}
