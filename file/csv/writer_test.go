package csv

import (
	"bytes"
	stdcsv "encoding/csv"
	"errors"
	"testing"
	"unicode/utf8"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/job"
)

func TestWrite(t *testing.T) {
	type o = job.FileOptions
	texts := func(cells ...string) *batch.Batch { return rows(t, []string{"a", "b"}, cells...) }
	typed := rows(t, []string{"n decimal", "d date", "at instant", "b bytes"}, "1.5", "2025-12-31", "2025-12-31 23:00:00.5", `\x00ff`, "NaN", "0000-00-00", "infinity", `\x`)
	for name, c := range map[string]struct {
		options         o
		rows            *batch.Batch
		old, want, fail string
	}{
		"RFC 4180":     {rows: texts("∅", "", `x"y`, "1,\n2", " x", "∅"), want: "a,b\n,\"\"\n\"x\"\"y\",\"1,\n2\"\n\" x\",\n"},
		"one column":   {rows: rows(t, []string{"1"}, "∅", "x;y", `\.`, "∅"), want: "\"1\"\n\n\"x;y\"\n\"\\.\"\n\n"},
		"types":        {rows: typed, want: "n,d,at,b\n1.5,2025-12-31,2025-12-31 23:00:00.5+00:00,\\x00ff\nNaN,0000-00-00,infinity,\\x\n"},
		"German":       {options: o{Delimiter: ";", DecimalMark: ",", DateFormats: []string{"%d.%m.%Y"}}, rows: typed, want: "n;d;at;b\n1,5;31.12.2025;31.12.2025 23:00:00.5+00:00;\\x00ff\nNaN;0000-00-00;infinity;\\x\n"},
		"--null":       {options: o{Null: new("NA"), Header: new(false)}, rows: texts("∅", "NA", "", ""), want: "NA,\"NA\"\n\"\",\"\"\n"},
		"--delimiter":  {options: o{Delimiter: "||"}, rows: texts("x|", "x|y"), want: "a||b\n\"x|\"||x|y\n"},
		"--escape":     {options: o{Escape: `\`}, rows: texts(`"`, `\`), want: "a,b\n\"\\\"\",\"\\\\\"\n"},
		"--encoding":   {options: o{Encoding: "utf-16"}, rows: rows(t, []string{"é"}), want: "\xff\xfe\xe9\x00\n\x00"},
		"no character": {options: o{Encoding: "latin1"}, rows: texts("€", ""), fail: "latin1 has no character U+20AC"},
		"no quote":     {options: o{Quote: "none"}, rows: texts("x,y", "z"), fail: `column "a"…--quote`},
		"no NULL text": {options: o{Quote: "none"}, rows: texts("x", ""), fail: `column "b"…--null`},
		"no seconds":   {options: o{DateFormats: []string{"%F %R"}}, rows: typed, fail: `column "at"…--date-format`},

		"append":           {old: "b;A\r\nx;y", rows: texts("1", "2;"), want: "b;A\r\nx;y\r\n\"2;\";1\r\n"},
		"append to header": {old: "\xff\xfea\x00", rows: rows(t, []string{"a"}, "x"), want: "\xff\xfea\x00\n\x00x\x00\n\x00"},
		"append to blank":  {old: "\n", rows: texts("1", "2"), want: "\na,b\n1,2\n"},
		"other columns":    {old: "a,c\n", rows: texts(), fail: `old.csv has no column "b"`},
		"more columns":     {old: "a,b,c\n", rows: texts(), fail: "old.csv has 3 columns"},
		"other spelling":   {old: "n;d;at;b\n1,5;;;\n", rows: typed, fail: "line 2…--decimal-mark"},
		"open quote":       {old: "a,b\nx,\"y\n", rows: texts(), fail: "old.csv: line 2"},
	} {
		t.Run(name, func(t *testing.T) {
			var old store.Object
			if c.old != "" {
				old = store.Bytes("old.csv", []byte(c.old))
			}
			file, err := write(t, c.options, old, c.rows)
			if c.fail != "" {
				wantError(t, err, c.fail)
				return
			} else if err != nil || string(file) != c.want {
				t.Fatalf("got %q and %v, want %q", file, err, c.want)
			}
			want := appendRows(nil, c.rows)
			if got, err := readBack(t, c.options, file, fieldsOf(c.rows)); err != nil || !bytes.HasSuffix([]byte(got), want) || old == nil && got != string(want) {
				t.Errorf("read back %q and %v, want %q", got, err, want)
			}
		})
	}
}

func TestMaxFileSize(t *testing.T) {
	b := rows(t, []string{"a"}, "much too long", "x", "y", "z")
	var parts []string
	for from := 0; from < b.Len(); {
		var out bytes.Buffer
		w, err := csv.NewWriter(t.Context(), &out, nil, job.FileOptions{MaxFileSize: 6})
		if err = errors.Join(err, w.Start("t", fieldsOf(b))); err == nil {
			from, err = w.Write(b, from)
		}
		if err = errors.Join(err, w.Close()); err != nil {
			t.Fatal(err)
		}
		parts = append(parts, out.String())
	}
	if len(parts) != 3 || parts[1] != "a\nx\ny\n" {
		t.Errorf("got %q", parts)
	}
}

func TestReadBackMissingColumn(t *testing.T) {
	if _, err := readBack(t, job.FileOptions{}, []byte("a,c\n"), fieldsOf(rows(t, []string{"a", "b"}))); !errors.Is(err, endpoint.ErrMissing) {
		t.Errorf("got %v", err)
	}
}

func TestBadOptions(t *testing.T) {
	for _, o := range []job.FileOptions{{Delimiter: `"`}, {Delimiter: "\n"}, {Quote: "ab"}, {Null: new("a,b")}, {Encoding: "klingon"}, {DateFormats: []string{"%Q"}}} {
		if _, usage := errors.AsType[*job.UsageError](csv.Check(o, true)); !usage {
			t.Errorf("%+v is accepted", o)
		}
	}
}

// FuzzRoundTrip checks that any text comes back in each syntax, and that the default one is what other readers and Open expect.
func FuzzRoundTrip(f *testing.F) {
	f.Add("a\"b", "\\,\r\n")
	f.Add("\ufeff|", " ")
	f.Add("", `\N`)
	f.Fuzz(func(t *testing.T, x, y string) {
		if !utf8.ValidString(x) || !utf8.ValidString(y) {
			return
		}
		b := rows(t, []string{"a", "b"}, x, y, y, "∅", "∅", x)
		want := string(appendRows(nil, b))
		for i, o := range []job.FileOptions{
			{}, {Delimiter: "|||", Header: new(false)}, {Delimiter: "§", Quote: "¶", Escape: "°"}, {Delimiter: " ", Encoding: "gb18030"},
			{Delimiter: "ab", Quote: "none", Escape: `\`, Null: new(`\N`)},
		} {
			file, err := write(t, o, nil, b)
			if err != nil {
				t.Fatal(err)
			}
			if got, err := readBack(t, o, file, fieldsOf(b)); err != nil || got != want {
				t.Fatalf("%+v: %q reads back as %q, %v", o, file, got, err)
			}
			if i > 0 || x == "∅" || y == "∅" {
				continue
			}
			if _, err := stdcsv.NewReader(bytes.NewReader(file)).ReadAll(); err != nil {
				t.Fatalf("%q: %v", file, err)
			}
			table, err := openTable(t, o, string(file))
			if err != nil {
				t.Fatalf("%q: %v", file, err)
			}
			if got, err := load(t, table, 0, "text", "text"); err != nil || got != "a|b"+want {
				t.Fatalf("%q loads as %q, %v", file, got, err)
			}
		}
	})
}
