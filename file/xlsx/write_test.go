package xlsx

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/job"
	"github.com/decantdb/decant/value"
)

// A written table has one column, v, of canonical texts.
type written struct {
	name  string
	typ   catalog.Type
	cells []string
}

func (w written) fields() []batch.Field { return []batch.Field{{Name: "v", Type: w.typ}} }

func (w written) batch(t *testing.T) *batch.Batch {
	b := batch.New(w.fields())
	for _, cell := range w.cells {
		if cell == "NULL" {
			b.Columns[0].AppendNull()
		} else if err := value.ParserOf(w.typ)(b.Columns[0], []byte(cell)); err != nil {
			t.Fatal(err)
		}
		b.EndRow(1)
	}
	return b
}

func (w written) readBack(t *testing.T, file []byte) ([]string, error) {
	request := endpoint.ReadRequest{Table: &catalog.Table{Name: catalog.Name{Name: w.name}}, Fields: w.fields()}
	return rowsOf(readBack(t.Context(), store.Bytes("t.xlsx", file), w.fields(), request, job.FileOptions{}))
}

func write(t *testing.T, old []byte, tables ...written) ([]byte, error) {
	var out bytes.Buffer
	var carried store.Object
	if old != nil {
		carried = store.Bytes("old.xlsx", old)
	}
	w, err := newWriter(t.Context(), &out, carried, job.FileOptions{})
	if err != nil {
		return nil, err
	}
	for _, table := range tables {
		if err == nil {
			err = w.Start(table.name, table.fields())
		}
		if err == nil {
			_, err = w.Write(table.batch(t), 0)
		}
	}
	err = errors.Join(err, w.Close())
	return out.Bytes(), err
}

// shown is what excelize makes of a sheet's cells, with "'" before those that are text.
func shown(t *testing.T, file []byte, sheet string) (cells []string) {
	t.Helper()
	f, err := excelize.OpenReader(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	rows, err := f.GetRows(sheet)
	if err != nil {
		t.Fatal(err)
	}
	for y, row := range rows {
		for x, text := range row {
			name, _ := excelize.CoordinatesToCellName(x+1, y+1)
			if kind, _ := f.GetCellType(sheet, name); kind == excelize.CellTypeInlineString {
				text = "'" + text
			}
			cells = append(cells, text)
		}
	}
	return cells
}

var (
	ints  = catalog.Type{Kind: catalog.Int, Width: 64}
	texts = catalog.Type{Kind: catalog.Text}
)

func TestCellsReadBack(t *testing.T) {
	for _, c := range []struct {
		typ catalog.Type
		// cells have "'" before those that must be text.
		cells string
	}{
		{ints, "999999999999999|'9007199254740993|-1"},
		{catalog.Type{Kind: catalog.Decimal, Precision: 30, Scale: 2}, "19.99|'12345678901234.56|'NaN"},
		{catalog.Type{Kind: catalog.Float, Width: 64}, "0.1|'-0|'5e-324|'Infinity|'NaN"},
		{catalog.Type{Kind: catalog.Float, Width: 32}, "0.1"},
		{catalog.Type{Kind: catalog.Date}, "1900-03-01|9999-12-31|'1900-02-28|'10000-01-01|'infinity|'-infinity"},
		{catalog.Type{Kind: catalog.Timestamp, Scale: 6}, "'2024-02-29 01:02:03.4567|'0044-03-15 12:00:00 BC|'-infinity"},
		{catalog.Type{Kind: catalog.Instant}, "2024-02-29 00:00:00"},
		{catalog.Type{Kind: catalog.Time}, "00:00:00|23:59:59|'00:00:00.000001"},
		{catalog.Type{Kind: catalog.Duration}, "838:59:59|'-01:00:00"},
		{texts, "'=1+1|'+1|'-1|'@a|'007|' a\r\n\tb |'\x00\x1f\uffff<&>|'_x0041_|'_x0041_x0042_|'_x0041\x01|'" + strings.Repeat("😀", maxCell/2)},
	} {
		want := strings.Split(c.cells, "|")
		table := written{"t", c.typ, append(strings.Split(strings.ReplaceAll(c.cells, "'", ""), "|"), "NULL")}
		file, err := write(t, nil, table)
		if err != nil {
			t.Fatal(err)
		}
		if got := shown(t, file, "t")[1:]; !slices.Equal(got, want) {
			t.Errorf("excelize shows %.40q, want %.40q", got, want)
		}
		if got, err := table.readBack(t, file); err != nil || !slices.Equal(got, table.cells) {
			t.Errorf("read back %.40q, %v; want %.40q", got, err, table.cells)
		}
	}
}

func TestMillisecondsAreSerials(t *testing.T) {
	table := written{"t", catalog.Type{Kind: catalog.Timestamp, Scale: 3}, []string{"1900-03-01 00:00:00.001", "2024-02-29 01:02:03.456", "9999-12-31 23:59:59.499"}}
	file, _ := write(t, nil, table)
	got, notes, err := load(t, job.FileOptions{}, texts, file)
	if err != nil || got != "t(v text) "+strings.Join(table.cells, "; ") || !says(notes, "not text") || says(notes, "rounded") {
		t.Error(got, notes, err)
	}
}

func TestEmptyRowsAreKept(t *testing.T) {
	file, _ := write(t, nil, written{"t", texts, []string{"NULL", "", " ", "a", "NULL"}})
	if got, _, err := load(t, job.FileOptions{}, catalog.Type{}, file); err != nil || got != "t(v text) NULL; ;  ; a; NULL" {
		t.Error(got, err)
	}
}

func TestSheetNames(t *testing.T) {
	var tables []written
	long := strings.Repeat("😀n", 20)
	for _, name := range []string{"Orders", "orders", "Sheet1", "../x", "a[1]", "'q'", "History", long + "1", long + "2", "a&b", "\x01"} {
		tables = append(tables, written{name, texts, []string{name}})
	}
	file, err := write(t, nil, tables...)
	if err != nil {
		t.Fatal(err)
	}
	for _, table := range tables {
		if got, err := table.readBack(t, file); err != nil || !slices.Equal(got, table.cells) {
			t.Errorf("%q: %q, %v", table.name, got, err)
		}
	}
	if _, err := (written{name: "other"}).readBack(t, file); !errors.Is(err, endpoint.ErrMissing) {
		t.Error(err)
	}
}

func TestLimitsOfWriting(t *testing.T) {
	if _, err := write(t, nil, written{"t", texts, []string{strings.Repeat("😀", maxCell/2+1)}}); !errors.Is(err, errTooLong) {
		t.Error(err)
	}
	nearlyFull := fixture{sheets: []string{"t", strings.Replace(grid("v", "1"), `r="2"`, `r="1048575"`, 1)}}.bytes()
	if _, err := write(t, nearlyFull, written{"t", ints, []string{"1"}}); err != nil {
		t.Error(err)
	}
	if _, err := write(t, nearlyFull, written{"t", ints, []string{"1", "2"}}); err == nil || !strings.Contains(err.Error(), "1,048,576 rows") {
		t.Error(err)
	}
}

func TestAppend(t *testing.T) {
	prefixed := strings.NewReplacer("</", "</x:", "<", "<x:").Replace(grid("v", "1"))
	old := fixture{date1904: true, strings: "<si><t>kept</t></si>", sheets: []string{
		"t", `<dimension ref="A1:B3"/>` + grid("Title", "w|V", "a|0@1") + `<mergeCells><mergeCell ref="A1:B1"/></mergeCells>`,
		"other", grid("o", `<c t="s"><v>0</v></c>`), "empty", "<sheetData/>", "prefixed", prefixed,
	}}.bytes()
	two := []string{"2"}
	file, err := write(t, old, written{"t", catalog.Type{Kind: catalog.Date}, []string{"2024-02-29"}}, written{"empty", ints, two}, written{"prefixed", ints, two}, written{"new", ints, two})
	if err == nil {
		file, err = write(t, file, written{"new", ints, []string{"3"}})
	}
	if err != nil {
		t.Fatal(err)
	}
	want := "t(w text, V date) a|1904-01-01; NULL|2024-02-29\nother(o text) kept\nempty(v integer) 2\nprefixed(v integer) 1; 2\nnew(v integer) 2; 3"
	if got, _, err := load(t, job.FileOptions{}, catalog.Type{}, file); err != nil || got != want {
		t.Errorf("got %s, %v", got, err)
	}
	if got := shown(t, file, "t"); got[len(got)-1] != "2024-02-29" {
		t.Errorf("excelize shows %q", got)
	}
	if _, err := write(t, old, written{"other", ints, two}); !errors.Is(err, endpoint.ErrMissing) {
		t.Errorf("rows went under another header: %v", err)
	}
}

func FuzzEscape(f *testing.F) {
	f.Add("_x0041_x0042\r]]>_x005F_\ufffe")
	f.Fuzz(func(t *testing.T, s string) {
		if !utf8.ValidString(s) {
			return
		}
		var content []byte
		err := xml.NewDecoder(io.MultiReader(strings.NewReader("<t>"), bytes.NewReader(appendEscaped(nil, []byte(s))), strings.NewReader("</t>"))).Decode(&content)
		if back, failure := appendUnescaped(nil, content); err != nil || failure != nil || string(back) != s {
			t.Fatalf("%q came back as %q: %v, %v", s, back, err, failure)
		}
	})
}
