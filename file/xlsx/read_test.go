package xlsx

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/job"
)

const sharedFixture = `<si><t xml:space="preserve"> a_x000D__x005F_x0041_ _xD83D__xDE00_&amp;</t></si><si/>` +
	`<si><r><rPr><b/></rPr><t>ri</t></r><r><t>ch</t></r><rPh sb="0" eb="1"><t>guide</t></rPh></si>`

func TestCellsOfOneColumn(t *testing.T) {
	money := catalog.Type{Kind: catalog.Decimal, Precision: 9, Scale: 2}
	const failed = `<c t="e"><f>NA()</f><v>#N/A</v></c>`
	for _, c := range []struct {
		cells, want, note string
		wanted            catalog.Type
		options           job.FileOptions
		date1904          bool
	}{
		{cells: "1|-2.0|9007199254740993", want: "integer) 1; -2; 9007199254740993"},
		{cells: "19.989999999999998|1.234|7@7|1.5@11", want: "decimal) 19.99; 1.234; 7; 1.5"},
		{cells: "0.30000000000000004|2", want: "float) 0.30000000000000004; 2"},
		{cells: "1E+300|1.5E-7", want: "float) 1e+300; 1.5e-07"},
		{cells: "0.30000000000000004|434.99999999999994", wanted: money, want: "decimal) 0.3; 435", note: "15 digits"},
		{cells: "1067@5|80331@5", want: "text) 01067; 80331", note: "00000"},
		{cells: "1234@8|1234567@8", want: "text) 012-34; 12345-67", note: "00000"},
		{cells: "'01067|80331", want: "text) 01067; 80331", note: "become the text"},
		{cells: "'1.234,5|1.125", want: "decimal) 1234.5; 1.125", note: "decimal comma"},
		{cells: "5|'12345678901234567890|NaN", want: "decimal) 5; 12345678901234567890; NaN"},
		{cells: `1|<c t="str"><f>""</f><v></v></c>|2`, want: "integer) 1; 2"},
		{cells: `<c t="b"><v>1</v></c>|<c t="b"><v>0</v></c>`, want: "boolean) true; false"},

		{cells: "45351@1|1@6|59@10|60@1|61@1|0@1|3000000@1", want: "date) 2024-02-29; 1900-01-01; 1900-02-28; BAD 1900-02-29; 1900-03-01; BAD 0; BAD 3000000"},
		{cells: "0@1|43889@1", date1904: true, want: "date) 1904-01-01; 2024-02-29"},
		{cells: "45351.75@1|45351@2|45351.999988425923@2", want: "timestamp) 2024-02-29 18:00:00; 2024-02-29 00:00:00; 2024-02-29 23:59:59"},
		{cells: "45351.000000005@2", want: "timestamp) 2024-02-29 00:00:00", note: "rounded to the millisecond"},
		{cells: "45351@1|'31.12.2025", want: "date) 2024-02-29; 2025-12-31", note: "day first"},
		{cells: "0.5@3|0.75@9", want: "time) 12:00:00; 18:00:00"},
		{cells: "1.5@4|-0.25@4|0.5@3", want: "duration) 36:00:00; -06:00:00; 12:00:00"},
		{cells: `<c t="d"><v>2024-02-29T01:02:03Z</v></c>`, want: "timestamp) 2024-02-29 01:02:03"},
		{cells: "45351|45351@1", wanted: catalog.Type{Kind: catalog.Date}, want: "date) BAD 45351; 2024-02-29"},
		{cells: "45351@1|2|x", want: "text) 2024-02-29; 2; x", note: "become the text"},

		{cells: `<c t="s"><v>0</v></c>|<c t="s"><v>2</v></c>|<c t="str"><f>A1</f><v>a_x000A_b</v></c>`, want: "text)  a\r_x0041_ 😀&; rich; a\nb"},
		{cells: "<c><f>1+1</f><v>2</v></c>|<c><f>A2*2</f><v/></c>|" + failed, want: "integer) 2; BAD =A2*2; BAD #N/A"},
		{cells: "1|2|<c><f>SUM(A2:A3)</f><v>3</v></c>", options: job.FileOptions{FooterRows: new(0)}, want: "integer) 1; 2; 3", note: "row 4 looks like a total"},
		{cells: "1|Total", want: "text) 1; Total", note: "row 3 looks like a total"},
		{cells: "1|" + failed, options: job.FileOptions{Null: new("#N/A")}, want: "integer) 1; NULL"},
		{cells: failed, wanted: catalog.Type{Kind: catalog.Text}, want: "text) #N/A", note: "error values"},
	} {
		file := fixture{sheets: []string{"S", grid(strings.Split("v|"+c.cells, "|")...)}, strings: sharedFixture, date1904: c.date1904}.bytes()
		got, notes, err := load(t, c.options, c.wanted, file)
		if want := "t(v " + c.want; err != nil || got != want || !says(notes, c.note) {
			t.Errorf("%s:\n got %q, %q, %v\nwant %q, %q", c.cells, got, notes, err, want, c.note)
		}
	}
}

func TestLayouts(t *testing.T) {
	const plain = "t(a integer, b text) 1|x; 2|NULL"
	for _, c := range []struct {
		rows, want, note string
		options          job.FileOptions
	}{
		{rows: "a|b¦1|x¦2", want: plain},
		{rows: "¦|| a ||b¦¦||1||x¦' ¦||2¦", want: plain},
		{rows: "Report¦a|b¦1|x¦2", want: plain, note: `starting with "Report"`},
		{rows: "Report¦45351@1¦¦a|b¦1|x¦2", want: plain, note: "above row 4"},
		{rows: "From|45351@1¦¦a|b|c¦1|x|y", want: "t(a integer, b text, c text) 1|x|y", note: "above row 3"},
		{rows: "Report¦¦a¦1", want: "t(a integer) 1", note: "above row 3"},
		{rows: "p|q¦a|b¦1|x¦2", options: job.FileOptions{SkipLines: new(1)}, want: plain},
		{rows: "a|b¦kg¦1|x¦2¦¦Total|3", options: job.FileOptions{HeaderRows: new(2), FooterRows: new(1)}, want: plain},
		{rows: "|b¦1|x", want: "t(column_1 integer, b text) 1|x"},
		{rows: "a|A||a¦1|2|3|4|5", want: "t(a integer, A_2 integer, column_3 integer, a_3 integer, column_5 integer) 1|2|3|4|5"},
		{rows: "1|x¦2|y", want: "t(column_1 integer, column_2 text) 1|x; 2|y", note: "row 1 is taken for data"},
		{rows: "n|2024¦x|5", options: job.FileOptions{Header: new(true)}, want: "t(n text, 2024 integer) x|5"},
		{rows: "a¦b", options: job.FileOptions{Header: new(false)}, want: "t(column_1 text) a; b"},
		{rows: "a|b", want: "t(a text, b text) "},
		{rows: `a|b|c¦<c r="C2"><v>3</v></c>`, want: "t(a text, b text, c integer) NULL|NULL|3"},
	} {
		got, notes, err := load(t, c.options, catalog.Type{}, oneSheet(strings.Split(c.rows, "¦")...))
		if err != nil || got != c.want || !says(notes, c.note) {
			t.Errorf("%s:\n got %q, %q, %v\nwant %q, %q", c.rows, got, notes, err, c.want, c.note)
		}
	}
}

func TestSheets(t *testing.T) {
	book := func(sheets ...string) []byte { return fixture{sheets: sheets}.bytes() }
	first := book("A", grid("x|y", "1|2"), "Empty", "<sheetData/>", "!H", grid("h", "0"), "B", grid("z", "3"))
	for _, c := range []struct {
		files             [][]byte
		sheet, want, note string
	}{
		{files: [][]byte{first}, want: "A(x integer, y integer) 1|2\nB(z integer) 3", note: `left out: "H"`},
		{files: [][]byte{first}, sheet: "h", want: "H(h integer) 0"},
		{files: [][]byte{first, book("a", grid("y|x", "5|4"))}, want: "A(x integer, y integer) 1|2; 4|5\nB(z integer) 3", note: "hidden"},
		{files: [][]byte{book("Jan", grid("x", "1")), book("Feb", grid("x", "2.5"))}, want: "t(x decimal) 1; 2.5"},
		{files: [][]byte{book("M", grid("x|y", "a|1", "|2")+`<mergeCells><mergeCell ref="A2:A3"/></mergeCells>`)}, want: "t(x text, y integer) a|1; NULL|2", note: "merged cells"},
	} {
		got, notes, err := load(t, job.FileOptions{Sheet: c.sheet}, catalog.Type{}, c.files...)
		if err != nil || got != c.want || !says(notes, c.note) {
			t.Errorf("got %q, %q, %v\nwant %q, %q", got, notes, err, c.want, c.note)
		}
	}
}

func TestRefusals(t *testing.T) {
	good := oneSheet("a", "12345")
	for _, c := range []struct {
		files   [][]byte
		options job.FileOptions
		want    string
	}{
		{files: [][]byte{good[:len(good)-30]}, want: "cut short"},
		{files: [][]byte{bytes.Replace(good, []byte("12345"), []byte("12346"), 1)}, want: "checksum"},
		{files: [][]byte{[]byte("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")}, want: "(.xls) or has a password"},
		{files: [][]byte{nil}, want: "is empty"},
		{files: [][]byte{[]byte("a,b\n")}, want: "not an XLSX workbook"},
		{files: [][]byte{good}, options: job.FileOptions{MaxUnpacked: 500}, want: "--max-unpacked"},
		{files: [][]byte{good}, options: job.FileOptions{Sheet: "T"}, want: `no sheet "T", only "S"`},
		{files: [][]byte{good, oneSheet("b", "1")}, want: `has the columns "a"`},
		{files: [][]byte{oneSheet("k|n", "a|1", "b|2", "合计|3")}, want: "row 4, the last, looks like totals"},
		{files: [][]byte{oneSheet("n", "1", "2", "<c><f>SUM(A2:A3)</f><v>3</v></c>")}, want: "--footer-rows 1"},
		{files: [][]byte{oneSheet("t|m", "s|kg", "1|2", "3|4")}, want: "row 2 looks like units"},
		{files: [][]byte{oneSheet("")}, want: "no visible sheet"},
		{files: [][]byte{fixture{sheets: []string{"S", strings.TrimSuffix(grid("a", "1"), "</sheetData>")}}.bytes()}, want: "XML is cut short"},
		{files: [][]byte{oneSheet("a", `<c t="s"><v>7</v></c>`)}, want: "row 2: column A: the workbook has no shared string 7"},
		{files: [][]byte{oneSheet("a", `<c r="B2"/><c r="A2"/>`)}, want: "out of order"},
		{files: [][]byte{oneSheet("a", `<c r="ZZZZ2"/>`)}, want: "more than 16384 columns"},
		{files: [][]byte{oneSheet("a", "_xD83D_")}, want: "surrogate"},
		{files: [][]byte{oneSheet("a", "'01/02/2025")}, want: "--date-format"},
		{files: [][]byte{oneSheet(slices.Concat([]string{"a"}, slices.Repeat([]string{"1"}, sampleRows), []string{"1|stray"})...)}, want: "cell B1002"},
	} {
		if _, _, err := load(t, c.options, catalog.Type{}, c.files...); err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), "t0.xlsx") {
			t.Errorf("got %v; want %s", err, c.want)
		}
	}
}

func TestSharedStringsBeyondMemory(t *testing.T) {
	long := strings.Repeat("x", heldBytes/2)
	file := fixture{
		sheets:  []string{"S", grid("v", `<c t="s"><v>3</v></c>`, `<c t="s"><v>0</v></c>`)},
		strings: fmt.Sprintf("<si><t>first</t></si><si><t>%s</t></si><si><t>%[1]s</t></si><si><t>last</t></si>", long),
	}
	if got, _, err := load(t, job.FileOptions{}, catalog.Type{}, file.bytes()); err != nil || got != "t(v text) last; first" {
		t.Errorf("%.50s, %v", got, err)
	}
}

// FuzzSheet wants no sheet or shared string to crash the reader.
func FuzzSheet(f *testing.F) {
	f.Add(grid("Title", "a|b|c", `1.5|45351.5@2|<c t="s"><v>0</v></c>`, `12@8|<c r="B4" t="d"><v>2024-02-29</v></c>|<c><f>1</f></c>`)+`<mergeCell ref="A3:B4"/>`, sharedFixture)
	f.Fuzz(func(t *testing.T, sheet, shared string) {
		for _, wanted := range []catalog.Type{{}, {Kind: catalog.Int}} {
			_, _, _ = load(t, job.FileOptions{}, wanted, fixture{sheets: []string{"S", sheet}, strings: shared}.bytes())
		}
	})
}

func FuzzNumberFormat(f *testing.F) {
	for _, code := range fixtureFormats {
		f.Add(code)
	}
	f.Fuzz(func(_ *testing.T, code string) { appendCode(nil, []byte("123"), parseFormat(code).code) })
}

// FuzzPlainCell wants a cell to read the same whether it is matched or, after a space, decoded.
func FuzzPlainCell(f *testing.F) {
	f.Add(` r="A2" s="1"><v>45351</v>`)
	f.Add(` t="inlineStr"><is><t> é_x0041_</t></is>`)
	f.Add(` t="str"><v>a&amp;b</v>`)
	f.Fuzz(func(t *testing.T, middle string) {
		read := func(start string) (string, bool) {
			got, _, err := load(t, job.FileOptions{}, catalog.Type{}, fixture{sheets: []string{"S", strings.Replace(grid("v", "<x/>"), "<x/>", start+middle+"</c>", 1)}}.bytes())
			return got, err == nil
		}
		matched, ok := read("<c")
		if decoded, also := read(" <c"); matched != decoded || ok != also {
			t.Errorf("matched: %q, %t; decoded: %q, %t", matched, ok, decoded, also)
		}
	})
}
