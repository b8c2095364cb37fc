package copytext

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/internal/text"
	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/job"
)

func show(rows endpoint.Reader, err error) (cells []string, _ error) {
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	err = endpoint.Each(rows, func(b *batch.Batch) error {
		for i := range b.Len() {
			for _, c := range b.Columns {
				cell := []byte("NULL")
				if bad := c.Bad(i); bad != nil {
					cell = []byte("bad: " + bad.Error())
				} else if !c.IsNull(i) {
					cell, _ = text.Style{}.Formatter(c.Type)([]byte("="), c, i)
				}
				cells = append(cells, string(cell))
			}
		}
		return nil
	})
	return cells, err
}

// load reads files as one table in some chunks, with each column wanted as kind.
func load(t *testing.T, o job.FileOptions, kind catalog.Kind, chunks int, contents ...string) (fields []batch.Field, cells []string, err error) {
	var files []store.Object
	for i, content := range contents {
		files = append(files, store.Bytes(fmt.Sprintf("%d.copy", i), []byte(content)))
	}
	tables, err := open(t.Context(), "t", files, o)
	if err != nil {
		return nil, nil, err
	}
	table, filled := tables[0].(*table)
	if !filled {
		return nil, nil, nil
	}
	for _, c := range table.Describe().Columns {
		fields = append(fields, batch.Field{Name: c.Name, Type: catalog.Type{Kind: kind}})
	}
	profiles, err := table.Settle(t.Context(), fields, 1)
	if err != nil {
		return nil, nil, err
	}
	for i, p := range profiles {
		fields[i].Type = p.Type
	}
	split, _ := table.Split(t.Context(), chunks)
	if split == nil {
		split = []endpoint.Chunk{{}}
	}
	for _, chunk := range split {
		more, err := show(table.Read(t.Context(), endpoint.ReadRequest{Chunk: chunk, Fields: fields, Limit: batch.Limit{Rows: 2}}))
		if err != nil {
			t.Fatalf("a file that was settled cannot be read: %v", err)
		}
		cells = append(cells, more...)
	}
	return fields, cells, nil
}

func TestRead(t *testing.T) {
	for _, c := range []struct {
		content, want string
		options       job.FileOptions
		kind          catalog.Kind
	}{
		{content: "a\t\\N\n\t\\\\N", want: `=a|NULL|=|=\N`},
		{content: `\b\f\n\r\t\v\q\\` + "\n", want: "=\b\f\n\r\t\vq\\"},
		{content: `\101\1011\7\x41\x4g\xg\303\244\501`, want: "=AA1\aA\x04gxgäA"},
		{content: "a\\\tb\\\nc\\\\\td\n", want: "=a\tb\nc\\|=d"},
		{content: "a\r\n\r\nb\\\r\r\n\\.\r\n\r\n", want: "=a|=|=b\r"},
		{content: "a\rb\r", want: "=a|=b"},
		{content: "\xef\xbb\xbfa\nb\n", want: "=a|=b"},
		{content: "\xff\xfea\x00\n\x00b\x00", want: "=a|=b"},
		{content: "a\n\\377\n", want: "=a|bad: has escapes that spell no UTF-8 text (line 2)"},
		{content: "x|y\n\xe4\\||\n", want: "=ä||NULL", options: job.FileOptions{Delimiter: "|", Null: new(""), Header: new(true), Encoding: "latin1"}},
		{content: `\\x00ff` + "\n" + `a\\001\\\\\377` + "\n\n" + `\\9`, want: `=\x00ff|=\x61015cff|=\x|bad: is no bytea value (line 4)`, kind: catalog.Bytes},
		{content: "1\n\n", want: "=1|bad: is empty, which only --null '' makes NULL (line 2)", kind: catalog.Int},
		{content: "a\tb\nc\n", want: "0.copy: line 2 has 1 of the 2 columns of line 1"},
		{content: "a\nb\tc\n", want: "0.copy: line 2 has 2 columns, but line 1 has 1"},
		{content: "a\n\\.\nb\n", want: `0.copy: line 2 is \., which ends the data, but line 3 has more`},
		{content: "a\nb\rc\n", want: `0.copy: line 2 has a line break unlike the file's others; in a value, it must be written \r or \n`},
		{content: "a\nb\\", want: "0.copy: line 2 ends in a backslash: the file is cut short"},
		{content: "a\n\xe4\n", want: "0.copy: line 2 is not UTF-8 text: name the file's encoding with --encoding, such as windows-1252 or gb18030"},
		{content: "PGCOPY\n\xff\r\n\x00", want: "0.copy is in COPY's binary format; decant reads its text format"},
		{content: strings.Repeat("\t", maxColumns), want: "0.copy: line 1 has more columns than decant's limit of 16384"},
		{content: strings.Repeat("a", maxRow+1), want: "0.copy: the row in line 1 is longer than decant's limit of 64 MiB"},
		{content: strings.Repeat(`\\`, bufferSize) + "\\\n\n", want: "=" + strings.Repeat(`\`, bufferSize) + "\n"},
	} {
		_, cells, err := load(t, c.options, cmp.Or(c.kind, catalog.Text), 3, c.content)
		got := strings.Join(cells, "|")
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%.60q:\n got %.200q\nwant %.200q", c.content, got, c.want)
		}
	}
}

func TestInference(t *testing.T) {
	for content, want := range map[string]catalog.Kind{
		"1\n-2\n\\N": catalog.Int, "1.234\n5.678": catalog.Decimal, "1,234": catalog.Text, "007": catalog.Text, "t\nf": catalog.Bool, "1\n\n2": catalog.Text,
		`\\x00ff` + "\n\\N\n" + `\\x`: catalog.Bytes, `\\x0`: catalog.Text, `\N`: catalog.Text, "01/02/2025": catalog.Text,
		"2025-01-02\ninfinity\n0044-03-15 BC": catalog.Date, "2025-01-02 03:04:05+00\n-infinity": catalog.Instant,
	} {
		if fields, _, err := load(t, job.FileOptions{}, "", 1, content); err != nil || fields[0].Type.Kind != want || fields[0].Name != "column_1" {
			t.Errorf("%q: got %v, %v; want %s", content, fields, err, want)
		}
	}
}

func TestChunksOfSeveralFiles(t *testing.T) {
	headed := job.FileOptions{Header: new(true)}
	for chunks := range 8 {
		_, cells, err := load(t, headed, catalog.Int, chunks, "n\n1\n2\n3\n\\.\n", "", "n\n", "\xff\xfen\x00\n\x004\x00\n\x005\x00", "n\r\n6\r\nx")
		if got := strings.Join(cells, ""); err != nil || !strings.HasPrefix(got, "=1=2=3=4=5=6bad") || !strings.HasSuffix(got, "(line 3 of 4.copy)") {
			t.Errorf("%d chunks: got %q, %v", chunks, got, err)
		}
	}
	if _, _, err := load(t, headed, "", 1, "a\n", "b\n"); err == nil || !strings.Contains(err.Error(), "1.copy has other columns than 0.copy") {
		t.Errorf("got %v", err)
	}
}

var textFields = []batch.Field{{Name: "a", Type: catalog.Type{Kind: catalog.Text}}, {Name: "b", Type: catalog.Type{Kind: catalog.Text}}}

// write writes the row (value, NULL) twice.
func write(t *testing.T, o job.FileOptions, old store.Object, value string) (string, error) {
	b := batch.New(textFields)
	for range 2 {
		b.Columns[0].AppendBytes([]byte(value))
		b.Columns[1].AppendNull()
		b.EndRow(1)
	}
	var out strings.Builder
	w, err := newWriter(t.Context(), &out, old, o)
	if err != nil {
		return "", err
	}
	if err = w.Start("t", textFields); err == nil {
		_, err = w.Write(b, 0)
	}
	err = errors.Join(err, w.Close())
	return out.String(), err
}

func TestWrite(t *testing.T) {
	for _, c := range []struct {
		old, value, want string
		options          job.FileOptions
	}{
		{value: "\t\\\x00", want: "\\t\\\\\\000\t\\N\n", options: job.FileOptions{MaxFileSize: 1}},
		{value: "-", want: "a,b\n\\055,-\n\\055,-\n", options: job.FileOptions{Delimiter: ",", Null: new("-"), Header: new(true)}},
		{want: `column "a": "" would be read as NULL: choose another --null`, options: job.FileOptions{Null: new("")}},
		{old: "1\t2\r\n\\.\r\n", value: "x", want: "1\t2\r\nx\t\\N\r\nx\t\\N\r\n"},
		{old: "b\ta", value: "x", want: "b\ta\n\\N\tx\n\\N\tx\n", options: job.FileOptions{Header: new(true)}},
		{old: "b\tc\n", want: `old.copy: column "a" does not exist`, options: job.FileOptions{Header: new(true)}},
		{old: "1\n", want: "old.copy has 1 columns, and the rows to append have 2"},
	} {
		got, err := write(t, c.options, store.Bytes("old.copy", []byte(c.old)), c.value)
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
	for _, o := range []job.FileOptions{{Delimiter: "ab"}, {Delimiter: "n"}, {Delimiter: "N"}, {Delimiter: "§"}, {Null: new("\t")}, {Null: new(`\`)}, {Null: new(`\.`)}} {
		if _, err := newWriter(t.Context(), io.Discard, nil, o); !errors.As(err, new(*job.UsageError)) {
			t.Errorf("%+v: got %v", o, err)
		}
	}
}

// FuzzCopy takes its input both as a file, whose chunks must add up to it, and as a value, which must come back.
func FuzzCopy(f *testing.F) {
	for _, seed := range []string{"1\t\\N\n2\t\\x41\n\\.\n", "a\\\nb\r\nc\r\n", "a\rb\r", `\N`, `\.`, "\uFEFFa", `\\x00`, "2025-01-02 BC"} {
		f.Add(seed, byte('\t'), `\N`)
	}
	f.Fuzz(func(t *testing.T, input string, delimiter byte, null string) {
		o := job.FileOptions{Delimiter: string(rune(delimiter)), Null: &null}
		_, whole, _ := load(t, o, "", 1, input)
		if _, cut, _ := load(t, o, "", 5, input); !slices.Equal(whole, cut) {
			t.Errorf("whole: %q\nin chunks: %q", whole, cut)
		}
		file, err := write(t, o, nil, input)
		if err != nil || !utf8.ValidString(input) || !utf8.ValidString(null) {
			return
		}
		got, err := show(readBack(t.Context(), store.Bytes("a", []byte(file)), textFields, endpoint.ReadRequest{Fields: textFields}, o))
		if err != nil || !slices.Equal(got, []string{"=" + input, "NULL", "=" + input, "NULL"}) {
			t.Errorf("%q gives %q, %v", file, got, err)
		}
	})
}

func TestEmptyFile(t *testing.T) {
	files := []store.Object{store.Bytes("0.copy", []byte("\\.\n"))}
	if tables, err := open(t.Context(), "t", files, job.FileOptions{}); err != nil || !tables[0].Describe().Blank {
		t.Errorf("without a header, got %v", err)
	}
	if _, err := open(t.Context(), "t", files, job.FileOptions{Header: new(true)}); err == nil || !strings.Contains(err.Error(), "0.copy is empty") {
		t.Errorf("with a header, got %v", err)
	}
}
