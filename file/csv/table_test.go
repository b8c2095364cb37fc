package csv

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/internal/chunking"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

func TestRead(t *testing.T) {
	const clean = "id integer|name|price decimal\n1|Ann|1.50\n2|Bo|1234.25"
	type o = job.FileOptions
	for name, c := range map[string]struct {
		file, want, caveat string
		options            o
		wanted             []catalog.Kind
	}{
		"commas":               {file: "id,name,price\n1,Ann,1.50\n2,Bo,1234.25\n", want: clean},
		"no final newline":     {file: "id,name,price\n1,Ann,1.50\n2,Bo,1234.25", want: clean},
		"German":               {file: "\ufeffid;name;price\r\n1;Ann;1,50\r\n2;Bo;1.234,25\r\n", want: clean},
		"tabs and CR":          {file: "id\tname\tprice\r1\tAnn\t1.50\r2\tBo\t1,234.25\r", want: clean},
		"pipes":                {file: "id|name|price\n1|Ann|1.50\n2|Bo|1'234.25\n", want: clean},
		"all quoted":           {file: "\"id\",\"name\",\"price\"\n\"1\",\"Ann\",\"1,50\"\n\"2\",\"Bo\",\"1\u00a0234,25\"\n", want: clean},
		"sep line":             {file: "sep=;\nid;name;price\n1;Ann;1,50\n2;Bo;1234,25\n", want: clean},
		"empty rows":           {file: "\nid,name,price\n\n1,Ann,1.50\n,,\n  \n2,Bo,1234.25\r\r\n\n", want: clean, caveat: "1 row is left out"},
		"title":                {file: "Prices\n\nid,name,price\n1,Ann,1.50\n2,Bo,1234.25\n", want: clean, caveat: `above line 3…"Prices"`},
		"padded title":         {file: "Prices;;\nAs of:;1.1.2025;\n;;\nid;name;price\n1;Ann;1,50\n2;Bo;1234,25\n", want: clean, caveat: "above line 4"},
		"title with commas":    {file: "Prices, net, 2025\nid;name;price\n1;Ann;1,50\n2;Bo;1234,25\n", want: clean, caveat: "above line 2"},
		"title with delimiter": {file: "Prices, 2025\nid,name,price\n1,Ann,1.50\n2,Bo,1234.25\n", want: clean, caveat: "above line 2"},
		"title over text":      {file: "People\nname,city\nAnn,Rome\n", want: "name|city\nAnn|Rome", caveat: "title"},
		"group row":            {file: "Who,,,What\nid,name,x,n\n1,Ann,a,2\n", want: "id integer|name|x|n integer\n1|Ann|a|2", caveat: "above line 2"},
		"total row":            {file: "id,n\n1,5\n2,5\nTotal,10\n\n", options: o{FooterRows: new(0)}, want: "id|n integer\n1|5\n2|5\nTotal|10", caveat: `"id"…"Total" in line 4`},
		"margins":              {file: "id,name,price\n,,EUR\n1,Ann,1.50\n2,Bo,1234.25\n,,\nTotal,,1235.75\n\n(2 rows)\n", options: o{HeaderRows: new(2), FooterRows: new(2)}, want: clean},
		"no sum":               {file: "k,n\na,1\nb,2\n,4\n", want: "k|n integer\na|1\nb|2\n∅|4"},
		"NA as text":           {file: "land,n\nNA,1\nPE,2\n", want: "land|n integer\nNA|1\nPE|2"},
		"NULL in a first row":  {file: "1,NA\n2,5\n", options: o{Null: new("")}, want: "column_1 integer|column_2\n1|NA\n2|5", caveat: "--header"},
		"spaces":               {file: "id, name, price\n1, \"Ann\", 1.50\n2, Bo, 1234.25\n", want: clean, caveat: "space"},
		"lined up":             {file: "id | name | price\n1  | Ann  | 1.50\n2  | Bo   | 1234.25\n", want: clean, caveat: "space"},
		"trailing delimiters":  {file: "id,name,price,\n1,Ann,1.50,\n2,Bo,1234.25,\n", want: clean},
		"only rows trail":      {file: "id,name,price\n1,Ann,1.50,\n2,Bo,1234.25,\n", want: clean},
		"only header trails":   {file: "id,name,price,\n1,Ann,1.50\n2,Bo,1234.25\n", want: clean},
		"UTF-16":               {file: "\xff\xfea\x00\t\x00b\x00\n\x00\xe9\x00\t\x00\xfd\xff", want: "a|b\né|\ufffd"},
		"spaces in text stay":  {file: "a,b\n 1 , x \n", want: "a integer|b\n1| x "},
		"odd names":            {file: " id ,,id,ID,id_2\n1,a,b,c,d\n", want: "id integer|column_2|id_3|ID_4|id_2\n1|a|b|c|d"},
		"blank last name":      {file: "name,\nAnn,Rome\nBo,Oslo\n", want: "name|column_2\nAnn|Rome\nBo|Oslo"},
		"pandas":               {file: "f,code\ninf,1E5\n-Inf,2E3\n1e-05,12\n", want: "f float|code\nInfinity|1E5\n-Infinity|2E3\n1e-05|12"},
		"bank":                 {file: "Konto:;DE1;\nVon:;1.1.2025;\nBis:;2.1.2025;\nStand:;1 EUR;\n\nid;name;price;\n1;Ann;1,50;\n2;Bo;1234,25;\n", want: clean, caveat: "above line 6"},
		"no header":            {file: "1,Ann\n2,Bo\n", want: "column_1 integer|column_2\n1|Ann\n2|Bo", caveat: "--header"},
		"no header, commas":    {file: "1,5;2,5\n3,5;4,5\n", want: "column_1 decimal|column_2 decimal\n1.5|2.5\n3.5|4.5", caveat: "--header"},
		"years as names":       {file: "land,2024,2025\nPeru,1,2\n", want: "land|2024 integer|2025 integer\nPeru|1|2"},
		"only a header":        {file: "a,b\n", want: "a|b"},
		"NULL and empty":       {file: "a,b,c\n,\"\",\"\"\nx,y,1\n", want: "a|b|c integer\n∅||∅\nx|y|1"},
		"quotes":               {file: "a,b\n\"x \"\"y\"\",\r\nz\",5\" disk\n", want: "a|b\nx \"y\",\r\nz|5\" disk"},
		"one column":           {file: "n\n1\n\n2\n\n\n", want: "n integer\n1\n∅\n2", caveat: "2 empty lines"},
		"one column, commas":   {file: "n\n1,5\n2,5\n", want: "n decimal\n1.5\n2.5", caveat: "each is one value"},
		"one column of names":  {file: "n\nDoe, Jo\nRoe, Al\n", want: "n\nDoe, Jo\nRoe, Al", caveat: "each is one value"},
		"--null":               {file: "a,b\nNA,\"NA\"\n1,\n", options: o{Null: new("NA")}, want: "a integer|b\n∅|NA\n1|"},
		"--null ''":            {file: "a,b\n,\n\nx,y\n", options: o{Null: new("")}, want: "a|b\n∅|∅\nx|y"},
		"--delimiter":          {file: "a<>b\nx<y<>\"<>\"\n", options: o{Delimiter: "<>"}, want: "a|b\nx<y|<>"},
		"--quote, --escape":    {file: "a,b\n'it\\'s \\\\ \\n',c:\\\n", options: o{Quote: "'", Escape: `\`}, want: "a|b\nit's \\ \\n|c:\\"},
		"--quote none":         {file: "a\tb\n\"x\ty\\\tz\n", options: o{Delimiter: `\t`, Quote: "none", Escape: `\`}, want: "a|b\n\"x|y\tz"},
		"--header":             {file: "1,2\n3,4\n", options: o{Header: new(true)}, want: "1 integer|2 integer\n3|4"},
		"--header=false":       {file: "a,b\n", options: o{Header: new(false)}, want: "column_1|column_2\na|b"},
		"--skip-lines":         {file: "x,\"\ny,z\na,b\nc,d\n", options: o{SkipLines: new(2)}, want: "a|b\nc|d"},
		"--encoding":           {file: "a\n\xd6\xd0\n", options: o{Encoding: "gbk"}, want: "a\n中"},
		"wanted types": {
			file: "a,b\n007,007\n\"1\n\",x\n", wanted: []catalog.Kind{catalog.Text, catalog.Int},
			want: "a|b integer\n007|7\n1\n|x is not a number (line 3)",
		},
	} {
		t.Run(name, func(t *testing.T) {
			for _, stretch := range []int64{0, 1, 7} {
				table, err := openTable(t, c.options, c.file)
				if err != nil {
					t.Fatal(err)
				}
				if got, err := load(t, table, stretch, c.wanted...); err != nil || got != c.want {
					t.Fatalf("in stretches of %d, got %v and\n%s\nwant\n%s", stretch, err, got, c.want)
				}
				caveats := strings.Join(table.Caveats(), " ")
				if c.caveat == "" && caveats != "" {
					t.Fatal(caveats)
				}
				wantError(t, errors.New(caveats), c.caveat)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ file, want string }{
		{"", "a.csv is empty"},
		{"a,b\n1,2\n3\n", "a.csv: line 3 has 1 cell, but the header names 2"},
		{"a,b\n\"1\n\",2\n3,4,5\n", "a.csv: line 4 has 3 cells"},
		{"a,b\n1,2\n3,4,\n", "line 3 has 3 cells"},
		{"a,b\n1,2,3\n4,5,6\n", "line 2 has 3 cells"},
		{"a,b\nx,y,z\nu,v,w\n", "line 2 has 3 cells"},
		{"a,b,c\n1,2\n3,4\n", "line 2 has 2 cells"},
		{"k,n\na,1\nb,2\nSumme:,3\n,\n", "a.csv: line 4, the last, looks like totals…--footer-rows 1"},
		{"k;n\na;1,5\nb;2\n;3,50\n", "line 4, the last"},
		{"t,m\ns,kg\n1,2\n3,4\n", "a.csv: line 2 looks like units…--header-rows 2"},
		{"k,m\n,kg\na,2\nb,4\n", "line 2 looks like units"},
		{"a,b\nx,y\n\ufeffa,b\nz,w\n", "line 3 repeats the header"},
		{"a,b\nx,1.5\ny,2\nz,NA\n", `column "b": NA in line 4…--null 'NA'`},
		{"1\tAnn\t\\N\n2\tBo\t1.5\n", `\N in line 1…--format copy`},
		{"a,b\n1,\"x\\\",y\"\n", "line 2…--escape"},
		{"a,b\nx\ny\n", "line 2 has 1 cell"},
		{"a,b\n1,2\n3,\"cut\nshort", "a.csv: line 3: a quote is never closed"},
		{"a,b\n1,\"x \\\"y\\\"\"\n", "line 2…--escape"},
		{"a,b\n1,2\n3,caf\xe9\n", "a.csv: line 3…--encoding"},
		{"a,b\r" + strings.Repeat("1,2\r", 50_000) + "3,caf\xe9\r", "line 50002 …--encoding"},
		{"a\x00,\x00b\x00\n\x00", "--encoding"},
		{"a,b\nx,01/01/2025\ny,01/02/2025\n", `column "b"…"01/02/2025" in line 3…--date-format`},
		{"a,b\n1,12\n2,1.234\n", `column "b"…"1.234" in line 3…--decimal-mark`},
		{strings.Repeat("a,", maxColumns) + "a\n", "limit of 16384"},
		{"a,b\n1,\"" + strings.Repeat("0123456\n", maxRow/8+1), "line 2…limit of 64 MiB"},
	} {
		for _, stretch := range []int64{0, 3} {
			table, err := openTable(t, job.FileOptions{}, c.file)
			if err == nil {
				_, err = load(t, table, stretch)
			}
			t.Run(c.want, func(t *testing.T) { wantError(t, err, c.want) })
		}
	}
}

func TestParts(t *testing.T) {
	table, err := openTable(t, job.FileOptions{}, "id,n\n1,1.234\n", "", "N;id\n2.5;x\n", "id,n\n")
	if err != nil {
		t.Fatal(err)
	}
	const want = "id integer|n decimal\n1|1.234\nx is not a number (line 2 of c.csv)|2.5"
	if got, err := load(t, table, 0, catalog.Int); err != nil || got != want {
		t.Errorf("got %v and\n%s", err, got)
	}
	_, err = openTable(t, job.FileOptions{}, "a,b\n", "a,c\n")
	wantError(t, err, `b.csv has no column "b"`)
	_, err = openTable(t, job.FileOptions{}, "a,b\n", "a,b,c\n")
	wantError(t, err, "b.csv has 3 columns")
}

// Every line within the quotes looks like a row, so a scan that guesses its start there finds nothing wrong.
func TestTypesComeFromAllRows(t *testing.T) {
	var file strings.Builder
	file.WriteString("id,note\n")
	for i := range 30_000 {
		fmt.Fprintf(&file, "%d,\"a\nx,y\nx,y\"\n", i)
	}
	table, err := openTable(t, job.FileOptions{}, file.String()+"0.5,\n")
	if err != nil {
		t.Fatal(err)
	}
	got, err := load(t, table, 1)
	if err != nil || !strings.HasPrefix(got, "id decimal|note\n0|a") || strings.Count(got, "|") != 30_002 {
		t.Errorf("got %v and %.40q", err, got)
	}
	if chunks, _ := table.Split(t.Context(), 4); len(chunks) != 4 {
		t.Errorf("got the chunks %v", chunks)
	}
}

func TestCancel(t *testing.T) {
	table, err := openTable(t, job.FileOptions{}, "a\nx\n")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	r, _ := table.Read(ctx, endpoint.ReadRequest{})
	cancel()
	_, settling := table.Settle(ctx, nil, 2)
	if _, reading := show(r); !errors.Is(settling, context.Canceled) || !errors.Is(reading, context.Canceled) {
		t.Errorf("got %v and %v", settling, reading)
	}
}

func TestSpectrum(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testdb.Shared(t, "data/csv-spectrum/csvs"), "*.csv"))
	if paths == nil {
		t.Fatal("csv-spectrum has no files")
	}
	for _, path := range paths {
		content, _ := os.ReadFile(path)
		if strings.Contains(path, "_crlf") && !bytes.Contains(content, []byte("\r")) {
			content = bytes.ReplaceAll(content, []byte("\n"), []byte("\r\n")) // git may have changed its line ends
		}
		document, _ := os.ReadFile(strings.NewReplacer("/csvs/", "/json/", ".csv", ".json").Replace(path))
		var objects []map[string]string
		table, err := openTable(t, job.FileOptions{}, string(content))
		if err = errors.Join(err, json.Unmarshal(document, &objects)); err != nil {
			t.Fatal(path, err)
		}
		var names []string
		var texts []catalog.Kind
		for _, c := range table.Describe().Columns {
			names, texts = append(names, c.Name), append(texts, catalog.Text)
		}
		want := strings.Join(names, "|")
		for _, object := range objects {
			separator := "\n"
			for _, name := range names {
				want, separator = want+separator+object[name], "|"
			}
		}
		if got, err := load(t, table, 0, texts...); err != nil || got != want || len(names) != len(objects[0]) {
			t.Errorf("%s: got %v and\n%s\nwant\n%s", path, err, got, want)
		}
	}
}

// FuzzLoad checks that it makes no difference where a scan is divided.
func FuzzLoad(f *testing.F) {
	for _, seed := range []string{"a,b\n1,\"x\n2,y\"\r\n", "T\n\na;b\r1,5;31.12.2025\r;\r", "n\n1\n\n2\n\n", "sep=|\na | b\n\"\"\"\" | 1e5\n"} {
		f.Add(seed, uint8(2))
	}
	f.Fuzz(func(t *testing.T, file string, stretch uint8) {
		table, err := openTable(t, job.FileOptions{}, file)
		if err != nil {
			return
		}
		whole, wholeErr := load(t, table, 0)
		divided, dividedErr := load(t, table, int64(stretch))
		if whole != divided || fmt.Sprint(wholeErr) != fmt.Sprint(dividedErr) {
			t.Errorf("whole: %q, %v\ndivided: %q, %v", whole, wholeErr, divided, dividedErr)
		}
	})
}

// FuzzPlainRow checks the fast way to divide a row against the general one.
func FuzzPlainRow(f *testing.F) {
	for size := range 2*blockSize + 2 {
		f.Add(strings.Repeat("a,bc,,-\xac,", 20)[:size]+"\nx,y", byte(','))
		f.Add(strings.Repeat("\x00", size), byte(0))
	}
	f.Fuzz(func(t *testing.T, text string, delimiter byte) {
		s := newScanner(strings.NewReader(text), syntax{delimiter: string([]byte{delimiter})}, chunking.Position{}, maxRow)
		if err := s.fill(); err != nil {
			t.Fatal(err)
		}
		if end := s.plainRow(); end >= 0 {
			got := fmt.Sprint(s.cells, end)
			if end, err := s.anyRow(); err != nil || got != fmt.Sprint(s.cells, end) {
				t.Errorf("got %s, want %v %d, %v", got, s.cells, end, err)
			}
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	var file strings.Builder
	file.WriteString("id,customer,product,quantity,price,discount,weight,status,shipped_on,created_at,note\n")
	for i := range 100_000 {
		fmt.Fprintf(&file, "%d,%d,%d,%d,%d.%02d,0.%02d,%v,shipped,2020-01-%02d,2020-01-01 00:%02d:37,%x\n",
			i, i*7919%200000, i*104729%50000, i%50, i*863%100000, i%100, i%11, float64(i*31%100000)/7, 1+i%28, i%60, fmt.Sprint("note", i*i))
	}
	table, err := openTable(b, job.FileOptions{}, file.String())
	if err != nil {
		b.Fatal(err)
	}
	fields, _ := settle(b, table, 0)
	for name, pass := range map[string]func() error{
		"settle": func() error {
			_, err := settle(b, table, 0)
			return err
		},
		"read": func() error {
			r, _ := table.Read(b.Context(), endpoint.ReadRequest{Fields: fields})
			return endpoint.Drain(r)
		},
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(file.Len()))
			b.ReportAllocs()
			for b.Loop() {
				if err := pass(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
