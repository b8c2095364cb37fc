package yamljob_test

import (
	"bytes"
	"encoding/json"
	"os"
	"regexp"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"

	"github.com/decantdb/decant/internal/jobfile/yamljob"
	"github.com/decantdb/decant/internal/option"
	"github.com/decantdb/decant/internal/report"
)

const schemaPath = "../../../docs/" + yamljob.SchemaFile

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestSchemaFileIsCurrent(t *testing.T) {
	var want bytes.Buffer
	if err := report.WriteJSON(&want, yamljob.Schema()); err != nil || want.String() != readFile(t, schemaPath) {
		t.Errorf("run: go run ./cmd/decant job-schema > docs/%s (%v)", yamljob.SchemaFile, err)
	}
}

// plain turns YAML into the values of JSON, as an editor does.
func plain(t *testing.T, text string) any {
	t.Helper()
	var doc any
	// JSON has no null key.
	if err := yaml.Unmarshal(regexp.MustCompile(`(?m)^( *)null:`).ReplaceAll([]byte(text), []byte(`$1"null":`)), &doc); err != nil {
		t.Fatal(err)
	}
	encoded, err := json.Marshal(doc)
	if err == nil {
		doc, err = jsonschema.UnmarshalJSON(bytes.NewReader(encoded))
	}
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestSchema(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile(schemaPath)
	if err != nil {
		t.Fatal(err)
	}
	good := []string{readFile(t, "testdata/version1.yaml")}
	for _, example := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(readFile(t, "../../../docs/jobs.md"), -1) {
		if _, err := read(example[1], map[string]string{"SHOP_PASSWORD": "x"}); err != nil {
			t.Errorf("docs/jobs.md: %v", err)
		}
		good = append(good, example[1])
	}
	for _, o := range option.All {
		text, _ := save(t, build(t, "a.csv", "b.csv", o.Name+"="+valuesOf(o).Example(1)))
		good = append(good, text, sides+`"`+o.Name+`": ${A}`)
	}
	for _, text := range good {
		if err := schema.Validate(plain(t, text)); err != nil {
			t.Errorf("%s\n%v", text, err)
		}
	}
	for _, text := range []string{
		"if_exists: skip", "if-exists: merge", "jobs: many", "version: 2", "sql: x", "tables: {a: {wehre: x}}", "tables: [a: {jobs: 1}]", "queries: {q: {key: id}}",
		"steps: [tabel: a]", "steps: [{sql: x, table: a}]", "steps: [report: r.json]", "steps: [a]",
	} {
		if schema.Validate(plain(t, sides+text)) == nil {
			t.Errorf("the schema accepts %s", text)
		}
	}
}
