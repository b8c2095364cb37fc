package value_test

import (
	"strings"
	"testing"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/value"
)

func TestArraysAsJSON(t *testing.T) {
	const notArray = "is not an array"
	for _, c := range []struct {
		elem        catalog.Kind
		array, want string
	}{
		{catalog.Int, `{}`, `[]`},
		{catalog.Int, `{{1,-2},{NULL,4}}`, `[[1,-2],[null,4]]`},
		{catalog.Float, `{1e+20,NaN,-Infinity}`, `[1e+20,"NaN","-Infinity"]`},
		{catalog.Bool, `{t,f,NULL}`, `[true,false,null]`},
		{catalog.Text, `{NULL,"NULL","","a,\"}\\",<é>,"` + "\n" + `"}`, `[null,"NULL","","a,\"}\\","<é>","\n"]`},
		{catalog.JSON, `{"{\"a\": [1]}",2}`, `[{"a": [1]},2]`},
		{catalog.Int, `[0:1]={1,2}`, "is an array that does not count from 1, which JSON cannot express"},
		{catalog.Int, ``, notArray},
		{catalog.Int, `{1`, notArray},
		{catalog.Int, `{1,`, notArray},
		{catalog.Int, `{1}}`, notArray},
		{catalog.Int, `{1x1}`, notArray},
		{catalog.Text, `{"a`, notArray},
		{catalog.Text, `{"a\`, notArray},
		{catalog.Int, strings.Repeat("{", 1<<20), notArray},
	} {
		doc, err := value.AppendArrayJSON([]byte("|"), []byte(c.array), c.elem)
		got := strings.TrimPrefix(string(doc), "|")
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%.40s: got %.60s, want %s", c.array, got, c.want)
		}
	}
}

func TestFragileJSON(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	for want, docs := range map[bool][]string{
		false: {
			`[9223372036854775807, -0.123456789012345, 1e-22, 12.50, true, false, null]`, `"1e999"`, nested(99),
			`{"a": {"a": 1}, "b": [{"a": 1}, {"a": 2}], "c": "a", "a\"": 1}`,
		},
		true: {
			`18446744073709551616`, `[0.1234567890123456]`, `1e-23`, `1e999999999`, nested(100), nested(1 << 20),
			`{"a": 1, "a" : 2}`, `{"a": {"b": 1}, "a": 2}`, `{"a": 1, "\u0061": 2}`, `{"\/": 1, "/": 2}`,
		},
	} {
		for _, doc := range docs {
			if got := value.FragileJSON([]byte(doc)); got != want {
				t.Errorf("%.80s: got %v", doc, got)
			}
		}
	}
}
