package jsonl

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/format"
	"github.com/decantdb/decant/file/internal/text"
)

func TestValuesOfOneKey(t *testing.T) {
	ints := catalog.Type{Kind: catalog.Int, Width: 32}
	for _, c := range []struct {
		// values are JSON, or "-" for a missing key.
		values     string
		wanted     catalog.Type
		kind       catalog.Kind
		want, note string
	}{
		{values: `1 -9223372036854775808 null -`, kind: catalog.Int, want: "1 -9223372036854775808 NULL NULL"},
		{values: `1 123456789012345678901234567890`, kind: catalog.Decimal, want: "1 123456789012345678901234567890"},
		{values: `1.10 0.1234567890123456789 "NaN"`, kind: catalog.Decimal, want: "1.10 0.1234567890123456789 NaN"},
		{values: `1e-7 0.30000000000000004 "Infinity"`, kind: catalog.Float, want: "1e-07 0.30000000000000004 Infinity"},
		{values: `-0.0 1`, kind: catalog.Float, want: "-0 1"},
		{values: `1e2 9007199254740993`, kind: catalog.Int, want: "100 9007199254740993"},
		{values: `1e2 0.10000000000000002001`, kind: catalog.Decimal, want: "100 0.10000000000000002001"},
		{values: `1e999999`, kind: catalog.JSON, want: "1e999999", note: "kept as JSON"},
		{values: `true false`, kind: catalog.Bool, want: "true false"},
		{values: `"007" "1" "true"`, kind: catalog.Text, want: "007 1 true"},
		{values: `"\u00e9\ud83d\ude00\"\\"`, kind: catalog.Text, want: `é😀"\`},
		{values: `null`, kind: catalog.Text, want: "NULL"},
		{values: `"2024-02-29" null`, kind: catalog.Date, want: "2024-02-29 NULL"},
		{values: `"2024-02-29" ""`, kind: catalog.Text, want: "2024-02-29 "},
		{values: `"01/02/2024"`, kind: catalog.Text, want: "01/02/2024"},
		{values: `"2024-02-29T01:02:03.5"`, kind: catalog.Timestamp, want: "2024-02-29 01:02:03.5"},
		{values: `"2024-02-29T01:02:03+01:00"`, kind: catalog.Instant, want: "2024-02-29 00:02:03"},
		{values: `"2024-02-29T01:02:03.123456789Z"`, kind: catalog.Text, want: "2024-02-29T01:02:03.123456789Z"},
		{values: `"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"`, kind: catalog.UUID, want: "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"},
		{values: `{"a":1.0,"a":"\u0041}"} [1e0]`, kind: catalog.JSON, want: `{"a":1.0,"a":"\u0041}"} [1e0]`},
		{values: `1 "1"`, kind: catalog.JSON, want: `1 "1"`, note: "kept as JSON"},
		{values: `[] null`, kind: catalog.JSON, want: `[] NULL`, note: "null becomes NULL"},
		{values: `[] null -`, kind: catalog.JSON, want: `[] null NULL`, note: "null is the JSON null"},

		{values: `1 "1" [2]`, wanted: catalog.Type{Kind: catalog.Text}, kind: catalog.Text, want: "1 1 [2]", note: "JSON text"},
		{values: `1.0 "2" ""`, wanted: ints, kind: catalog.Int, want: "1 2 NULL", note: "empty strings become NULL"},
		{values: `1 1.5`, wanted: ints, kind: catalog.Int, want: "1 BAD is not a whole number (line 2 of t0.jsonl)"},
		{values: `"2024-02-29"`, wanted: catalog.Type{Kind: catalog.Timestamp}, kind: catalog.Timestamp, want: "2024-02-29 00:00:00"},
		{values: `"\\x4142" 7`, wanted: catalog.Type{Kind: catalog.Bytes}, kind: catalog.Bytes, want: "AB BAD is not a string (line 2 of t0.jsonl)"},
		{values: `[[1,null],[2,3]] [] "[0:0]={1}"`, wanted: catalog.Type{Kind: catalog.Array, Elem: &ints}, kind: catalog.Text, want: "{{1,NULL},{2,3}} {} [0:0]={1}"},
		{values: `"a" 1`, wanted: catalog.Type{Kind: catalog.JSON}, kind: catalog.JSON, want: `"a" 1`},
	} {
		var file string
		for v := range strings.FieldsSeq(c.values) {
			file += strings.Replace(`{"v":`+v+"}\n", `"v":-}`, "}", 1)
		}
		l, err := load(t, map[string]catalog.Type{"v": c.wanted}, file)
		got := strings.Join(l.rows, " ")
		if err != nil || l.columns != "v "+string(c.kind) || got != c.want || !strings.Contains(l.notes, c.note) || c.note == "" && l.notes != "" {
			t.Errorf("%s: got %s, %s, %q, %v; want %s, %s, %q", c.values, l.columns, got, l.notes, err, c.kind, c.want, c.note)
		}
	}
}

var layouts = map[string][]string{
	"lines":          {`{"id":1,"ID":"a"}` + "\n" + `{"":true,"\u0069d":2}` + "\n"},
	"Windows":        {"\uFEFF\r\n" + `{"id":1,"ID":"a"}` + "\r\n\r\n" + `{"":true,"id":2}`},
	"an array":       {` [ {"id":1,"ID":"a"},` + "\n" + `{"":true,"id":2} ]` + "\n"},
	"pretty objects": {"{\n  \"id\" : 1,\n  \"ID\": \"a\"\n}\n{\n\t\"\": true ,\n\t\"id\": 2\n}"},
	"parts":          {`{"id":1,"ID":"a"}`, "", "[]", `[{"":true,"id":2}]`},
	"UTF-16":         {"\xff\xfe" + strings.Join(strings.Split(`{"id":1,"ID":"a"}{"":true,"id":2}`, ""), "\x00") + "\x00"},
}

func TestLayouts(t *testing.T) {
	for name, files := range layouts {
		l, err := load(t, nil, files...)
		if err != nil || l.columns != "id integer, ID text, column_3 boolean" || !slices.Equal(l.rows, []string{"1|a|NULL", "2|NULL|true"}) {
			t.Errorf("%s: %s, %q, %v", name, l.columns, l.rows, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	nest := func(depth int) string { return `{"a":` + strings.Repeat("[", depth) + strings.Repeat("]", depth) + "}" }
	var keys strings.Builder
	for i := range maxKeys {
		fmt.Fprintf(&keys, `{"k%d":1}`, i)
	}
	for line, want := range map[string]string{
		`{"a":1,"\u0061":2}`:  `line 4: the object has the key "a" twice`,
		"{\"a\":\"\xe9\"}":    "line 4 is not UTF-8 text",
		`{"a":"\ud800 half"}`: "line 4: it is not valid JSON",
		`{"a":[1,`:            "line 4: the file ends within a value",
		"{\"a\":1\n{\"a\":2}": "line 4: what starts here is not valid JSON",
		`{"a":NaN}`:           "line 4: it is not valid JSON",
		`{"a":1},{"a":2}`:     "line 4: it is not valid JSON",
		`[{"a":1},` + "\n2]":  "line 5: a row must be a JSON object",
		`[{"a":1}`:            "line 4: the file ends within a value",
		`null`:                "line 4: a row must be a JSON object",
		nest(maxDepth + 1):    "line 4: a value nests deeper",
		nest(100_000):         "line 4: a value nests deeper",
		keys.String():         "line 4: the objects have more different keys",

		`{"` + strings.Repeat("k", maxKey+1) + `":1}`: "line 4: a key is longer",
	} {
		_, err := load(t, nil, "{\n\"a\":0}\n\n"+line)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "t0.jsonl") {
			t.Errorf("%.30s: %v; want %s", line, err, want)
		}
	}
	if _, err := load(t, nil, "{}\n"); err == nil {
		t.Error("a file without keys was read")
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, strings.Repeat("x", 4096)), nil }

func TestEndlessLineIsRefused(t *testing.T) {
	r := newRecords(context.Background(), "t", text.Resume(io.MultiReader(strings.NewReader(`{"a":"`), endless{}), 1), 1)
	r.read = maxRecord - 1<<20
	if _, err := r.next(); !errors.Is(err, errTooBig) {
		t.Fatal(err)
	}
}

func TestChunksHoldEveryRowOnce(t *testing.T) {
	var lines strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&lines, "{\"n\":%d.5,\r\n\"s\":%q}\r\n", i, strings.Repeat("é", 50))
	}
	array := "[" + strings.ReplaceAll(strings.TrimSpace(lines.String()), "}\r\n", "},") + "]"
	// Each n is bad, so that the rows show their lines.
	l, err := load(t, map[string]catalog.Type{"n": {Kind: catalog.Int}}, "\uFEFF"+lines.String(), array, lines.String())
	if err != nil {
		t.Fatal(err)
	}
	for _, n := range []int{2, 5, 100} {
		chunks, _ := l.table.(format.Splitter).Split(t.Context(), n)
		var all []string
		for _, chunk := range chunks {
			rows, err := rowsOf(l.table.Read(t.Context(), endpoint.ReadRequest{Fields: l.fields, Chunk: chunk}))
			if all = append(all, rows...); err != nil {
				t.Fatal(err)
			}
		}
		if len(chunks) < 2 || len(chunks) > n || !slices.Equal(all, l.rows) {
			t.Errorf("%d chunks for %d hold %d rows of %d, or other ones", len(chunks), n, len(all), len(l.rows))
		}
	}
}

// FuzzRead wants no file to crash the reader, and an object's members to be those that encoding/json finds.
func FuzzRead(f *testing.F) {
	for _, files := range layouts {
		f.Add(files[0])
	}
	f.Add(`{"a":{"b":["]\\",-1e5]},"c":"2024-02-29","d":1.50}`)
	f.Fuzz(func(t *testing.T, file string) {
		l, err := load(t, nil, file)
		if err != nil {
			return
		}
		if int64(len(l.rows)) != l.table.Describe().Rows {
			t.Fatalf("%d rows of %d", len(l.rows), l.table.Describe().Rows)
		}
		for _, f := range l.fields {
			_, _ = load(t, map[string]catalog.Type{f.Name: {Kind: catalog.Array, Elem: &catalog.Type{Kind: catalog.Bool}}}, file)
		}
		var members map[string]json.RawMessage
		if json.Unmarshal([]byte(file), &members) != nil {
			return
		}
		s := newSplitter(nil)
		s.open = true
		if err := s.split([]byte(strings.TrimSpace(file))); err != nil || len(s.keys) != len(members) {
			t.Fatalf("keys %q: %v", s.keys, err)
		}
		for i, key := range s.keys {
			if string(s.values[i]) != string(members[key]) {
				t.Fatalf("%q is %s, want %s", key, s.values[i], members[key])
			}
		}
	})
}
