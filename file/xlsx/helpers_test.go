package xlsx

import (
	"archive/zip"
	"bytes"
	"fmt"
	"html"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/format"
	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/job"
	"github.com/decantdb/decant/value"
)

// A fixture is a workbook that is put together from XML.
type fixture struct {
	// sheets are pairs of a name, with "!" before a hidden one, and the content of its worksheet element.
	sheets   []string
	strings  string
	date1904 bool
}

// The styles of every fixture, from 1 on.
var fixtureFormats = []string{"14", "22", "21", "46", "00000", `dd\.mm\.yyyy`, `0.0 "days"`, `000\-00`, `[$-F400]h:mm:ss\ AM/PM`, "mmm", `[Red]0.00E+00`}

const relationTypes = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

func (f fixture) bytes() []byte {
	relation := func(id, kind, target string) string {
		return fmt.Sprintf(`<Relationship Id="%s" Type="%s/%s" Target="%s"/>`, id, relationTypes, kind, target)
	}
	relations := func(list string) string {
		return `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">` + list + "</Relationships>"
	}
	parts := map[string]string{}
	var sheets, custom string
	links, styles := relation("st", "styles", "styles.xml")+relation("ss", "sharedStrings", "/xl/sharedStrings.xml"), `<xf numFmtId="0"/>`
	for i := 0; i < len(f.sheets); i += 2 {
		name, hidden := strings.CutPrefix(f.sheets[i], "!")
		sheets += fmt.Sprintf(`<sheet name="%s" sheetId="%d" r:id="rId%[2]d" state="%s"/>`, name, i+1, map[bool]string{true: "hidden", false: "visible"}[hidden])
		links += relation(fmt.Sprint("rId", i+1), "worksheet", fmt.Sprintf("worksheets/sheet%d.xml", i+1))
		parts[fmt.Sprintf("xl/worksheets/sheet%d.xml", i+1)] = "<worksheet" + mainNamespace + strings.Replace(mainNamespace, "xmlns", "xmlns:x", 1) + ">" + f.sheets[i+1] + "</worksheet>"
	}
	for i, id := range fixtureFormats {
		if len(id) > 2 {
			custom += fmt.Sprintf(`<numFmt numFmtId="%d" formatCode="%s"/>`, 164+i, html.EscapeString(id))
			id = fmt.Sprint(164 + i)
		}
		styles += `<xf numFmtId="` + id + `"/>`
	}
	parts["[Content_Types].xml"] = `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>`
	parts["_rels/.rels"], parts["xl/_rels/workbook.xml.rels"] = relations(relation("b", "officeDocument", "xl/workbook.xml")), relations(links)
	parts["xl/workbook.xml"] = fmt.Sprintf(`<workbook%s xmlns:r="%s"><workbookPr date1904="%t"/><sheets>%s</sheets></workbook>`, mainNamespace, relationTypes, f.date1904, sheets)
	parts["xl/styles.xml"] = "<styleSheet" + mainNamespace + "><numFmts>" + custom + `</numFmts><fonts><font><sz val="11"/><name val="Arial"/></font></fonts>` +
		"<fills><fill/></fills><borders><border/></borders><cellXfs>" + styles + "</cellXfs></styleSheet>"
	parts["xl/sharedStrings.xml"] = "<sst" + mainNamespace + ">" + f.strings + "</sst>"
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		part, _ := w.CreateHeader(&zip.FileHeader{Name: name})
		_, _ = io.WriteString(part, parts[name])
	}
	_ = w.Close()
	return out.Bytes()
}

// grid makes rows of cells with "|" between them. A cell is blank, XML, a number with "@style" or without, or else text, which "'" may start.
func grid(rows ...string) string {
	var xml strings.Builder
	for i, row := range rows {
		fmt.Fprintf(&xml, `<row r="%d">`, i+1)
		for cell := range strings.SplitSeq(row, "|") {
			number, style, _ := strings.Cut(cell, "@")
			switch {
			case cell == "":
				xml.WriteString("<c/>")
			case cell[0] == '<':
				xml.WriteString(cell)
			case strings.Trim(number, "0123456789.E+-") == "":
				fmt.Fprintf(&xml, `<c s="%s"><v>%s</v></c>`, style, number)
			default:
				fmt.Fprintf(&xml, `<c t="inlineStr"><is><t>%s</t></is></c>`, strings.TrimPrefix(cell, "'"))
			}
		}
		xml.WriteString("</row>")
	}
	return "<sheetData>" + xml.String() + "</sheetData>"
}

func oneSheet(rows ...string) []byte { return fixture{sheets: []string{"S", grid(rows...)}}.bytes() }

// load describes each table as "name(column kind, …) row; row", and joins all notes and caveats.
func load(t testing.TB, o job.FileOptions, wanted catalog.Type, files ...[]byte) (described, notes string, err error) {
	var parts []store.Object
	for i, file := range files {
		parts = append(parts, store.Bytes(fmt.Sprintf("t%d.xlsx", i), file))
	}
	tables, err := open(t.Context(), "t", parts, o)
	for _, table := range tables {
		var fields []batch.Field
		for _, c := range table.Describe().Columns {
			fields = append(fields, batch.Field{Name: c.Name, Type: wanted})
		}
		profiles, err := table.(format.Settler).Settle(t.Context(), fields, 1)
		if err != nil {
			return "", "", err
		}
		var columns []string
		for i, p := range profiles {
			fields[i].Type, notes = p.Type, notes+p.Note
			columns = append(columns, fields[i].Name+" "+string(p.Type.Kind))
		}
		rows, err := rowsOf(table.Read(t.Context(), endpoint.ReadRequest{Fields: fields}))
		if err != nil {
			return "", "", err
		}
		described += fmt.Sprintf("%s(%s) %s\n", table.Describe().Name, strings.Join(columns, ", "), strings.Join(rows, "; "))
		notes += strings.Join(table.(format.Caveater).Caveats(), " ")
	}
	return strings.TrimSuffix(described, "\n"), notes, err
}

func rowsOf(r endpoint.Reader, err error) (rows []string, _ error) {
	if err != nil {
		return nil, err
	}
	defer r.Close()
	err = endpoint.Each(r, func(b *batch.Batch) error {
		for i := range b.Len() {
			var cells []string
			for _, c := range b.Columns {
				switch text, bad := c.Flaw(i); {
				case bad:
					cells = append(cells, "BAD "+text)
				case c.IsNull(i):
					cells = append(cells, "NULL")
				default:
					cells = append(cells, string(value.FormatterOf(c.Type)(nil, c, i)))
				}
			}
			rows = append(rows, strings.Join(cells, "|"))
		}
		return nil
	})
	return rows, err
}

// says reports whether notes have the wanted one, or are empty as wanted.
func says(notes, want string) bool {
	return strings.Contains(notes, want) && (want != "" || notes == "")
}
