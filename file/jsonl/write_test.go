package jsonl

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/job"
	"github.com/decantdb/decant/value"
)

// write writes a column v of canonical texts, and returns the file and how many rows it took.
func write(t *testing.T, old store.Object, o job.FileOptions, typ catalog.Type, cells ...string) (file string, rows int, err error) {
	t.Helper()
	fields := []batch.Field{{Name: "v", Type: typ}}
	b := batch.New(fields)
	for _, cell := range cells {
		if cell == "NULL" {
			b.Columns[0].AppendNull()
		} else if err := value.ParserOf(typ)(b.Columns[0], []byte(cell)); err != nil {
			t.Fatal(err)
		}
		b.EndRow(1)
	}
	var out bytes.Buffer
	w, err := asLines.newWriter(t.Context(), &out, old, o)
	if err != nil {
		return "", 0, err
	}
	if err = w.Start("t", fields); err == nil {
		rows, err = w.Write(b, 0)
	}
	err = errors.Join(err, w.Close())
	return out.String(), rows, err
}

func TestSpellings(t *testing.T) {
	of := func(k catalog.Kind) catalog.Type { return catalog.Type{Kind: k, Width: 64} }
	array := func(k catalog.Kind) catalog.Type { return catalog.Type{Kind: catalog.Array, Elem: new(of(k))} }
	for _, c := range []struct {
		typ        catalog.Type
		cell, want string
	}{
		{of(catalog.Int), "NULL", `{"v":null}`},
		{of(catalog.Decimal), "12345678901234567890.10", `{"v":12345678901234567890.10}`},
		{of(catalog.Decimal), "-Infinity", `{"v":"-Infinity"}`},
		{of(catalog.Float), "-0", `{"v":-0.0}`},
		{of(catalog.Float), "5e-324", `{"v":5e-324}`},
		{of(catalog.Text), "<é>&\x00\n", `{"v":"<é>&\u0000\n"}`},
		{of(catalog.Bytes), "\x00\xff", `{"v":"\\x00ff"}`},
		{of(catalog.Date), "0044-03-15 BC", `{"v":"0044-03-15 BC"}`},
		{of(catalog.Timestamp), "2024-02-29 01:02:03.5", `{"v":"2024-02-29T01:02:03.5"}`},
		{of(catalog.Instant), "2024-02-29 01:02:03", `{"v":"2024-02-29T01:02:03Z"}`},
		{of(catalog.JSON), `{"a": 1.0}`, `{"v":{"a": 1.0}}`},
		{of(catalog.JSON), "null", `{"v":null}`},
		{of(catalog.JSON), "NULL", `{}`},
		{array(catalog.Text), `{{a,NULL},{"NULL","b \"c\""}}`, `{"v":[["a",null],["NULL","b \"c\""]]}`},
		{array(catalog.Bool), `{t,f}`, `{"v":[true,false]}`},
		{array(catalog.Int), `[0:1]={1,2}`, `{"v":"[0:1]={1,2}"}`},
		{array(catalog.JSON), `{[1],"{\"a\":1}"}`, `{"v":[[1],{"a":1}]}`},
		{array(catalog.JSON), `{"null"}`, `{"v":"{\"null\"}"}`},
	} {
		file, _, err := write(t, nil, job.FileOptions{}, c.typ, c.cell)
		if err != nil || file != c.want+"\n" {
			t.Errorf("%s: got %s, %v; want %s", c.cell, file, err, c.want)
		}
		request := endpoint.ReadRequest{Fields: []batch.Field{{Name: "v", Type: c.typ}}}
		rows, err := rowsOf(readBack(t.Context(), store.Bytes("t", []byte(file)), request.Fields, request, job.FileOptions{}))
		if err != nil || !slices.Equal(rows, []string{c.cell}) {
			t.Errorf("%s reads back as %q, %v", c.cell, rows, err)
		}
	}
	if file, _, _ := write(t, nil, job.FileOptions{}, of(catalog.JSON), "\n[1,\r\n\"\\n\"]\n"); file != `{"v":[1,  "\n"]}`+"\n" {
		t.Errorf("a document of several lines became %q", file)
	}
}

func TestReadBackOfMissingKey(t *testing.T) {
	request := endpoint.ReadRequest{Fields: []batch.Field{{Name: "v", Type: catalog.Type{Kind: catalog.Text}}}}
	if _, err := readBack(t.Context(), store.Bytes("t", []byte(`{"w":1}`)), request.Fields, request, job.FileOptions{}); !errors.Is(err, endpoint.ErrMissing) {
		t.Error(err)
	}
}

func TestMaxFileSize(t *testing.T) {
	for limit, want := range map[int64]int{1: 1, 15: 1, 16: 2, 100: 3, job.Unlimited: 3} {
		if file, rows, _ := write(t, nil, job.FileOptions{MaxFileSize: limit}, catalog.Type{Kind: catalog.Int}, "1", "2", "3"); rows != want || len(file) != 8*want {
			t.Errorf("%d bytes took %d rows: %q", limit, rows, file)
		}
	}
}

func TestAppend(t *testing.T) {
	for old, want := range map[string]string{
		`{"v":0}`:               "{\"v\":0}\n{\"v\":1}\n",
		"\uFEFF{\"v\":0}\r\n":   "\uFEFF{\"v\":0}\r\n{\"v\":1}\r\n",
		"\xff\xfe{\x00}\x00":    "\xff\xfe" + strings.Join(strings.Split("{}\n{\"v\":1}\n", ""), "\x00") + "\x00",
		`[{"v":0}]`:             "[{\"v\":0},\n{\"v\":1}\n]\n",
		"[ ]\r\n":               "[\r\n{\"v\":1}\r\n]\r\n",
		`[{"v":0}`:              "cut short",
		"{\"v\":0}\n{\"v\":\"a": "line 2: the file ends within a value",
	} {
		file, _, err := write(t, store.Bytes("old", []byte(old)), job.FileOptions{}, catalog.Type{Kind: catalog.Int}, "1")
		if file != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("after %q: got %q, %v; want %q", old, file, err, want)
		}
	}
}
