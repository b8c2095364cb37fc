// Package xlsx reads and writes Excel workbooks: a sheet for each table. Importing it registers the format.
package xlsx

import (
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/decantdb/decant/catalog"
	_ "github.com/decantdb/decant/file" // so that importing this format is enough
	"github.com/decantdb/decant/file/format"
	"github.com/decantdb/decant/file/internal/text"
	"github.com/decantdb/decant/job"
)

func init() {
	format.Register(&format.Format{
		// An .xls file is known only to be refused in clear words.
		Name: "xlsx", Extensions: []string{".xlsx", ".xlsm", ".xls"}, ReadOnly: []string{".xlsm", ".xls"}, Sheets: true,
		Reading: []string{"--sheet", "--header", "--skip-lines", "--header-rows", "--footer-rows", "--null", "--decimal-mark", "--date-format", "--column-format", "--max-unpacked"},
		Writing: []string{"--sheet", "--sheet-rows", "--header", "--null", "--column-format"},
		Check:   check, Open: open, Hold: hold, NoOffsets: true, NewWriter: newWriter, OtherSheets: otherSheets, ReadBack: readBack,
	})
}

func check(o job.FileOptions, writing bool) error {
	for _, name := range sheetNames(o) {
		if writing && !legalName(name) {
			return job.Usagef(`--sheet %q is no name that Excel takes: it may have 31 characters, and none of : \ / ? * [ ]`, name)
		}
	}
	if n := o.SheetRows; n != nil && (*n < 1 || *n == 1 && headed(o) || *n > excelize.TotalRows) {
		return job.Usagef("--sheet-rows must leave room for a row below the header, and be at most %d", excelize.TotalRows)
	} else if o.Conventions == job.GoETL && (o.Header != nil || o.HeaderRows != nil) {
		return job.Usagef("--conventions go-etl knows no header: --skip-lines 1 leaves one out")
	}
	_, err := text.StyleOf(o)
	return err
}

// sheetNames returns those that --sheet lists. No sheet has a slash in its name.
func sheetNames(o job.FileOptions) []string {
	if o.Sheet == "" {
		return nil
	}
	return strings.Split(o.Sheet, "/")
}

// headed reports whether a sheet that is written has a header.
func headed(o job.FileOptions) bool { return o.Header == nil || *o.Header }

const (
	maxCell = excelize.TotalCellChars
	// exactDigits is how many Excel shows of a number, and keeps of one that is edited.
	exactDigits = 15
)

func hold(t catalog.Type, p *catalog.Profile, o job.FileOptions) (held catalog.Type, note string) {
	held, note = text.Hold(t, p, o)
	switch held.Kind {
	case catalog.Bool, catalog.UUID, catalog.Interval:
	case catalog.Int:
		if held.Width == 64 {
			note = "numbers of over 15 digits are written as text"
		}
	case catalog.Decimal:
		if held.Precision == 0 {
			note = "numbers lose their trailing zeros; those of over 15 digits, NaN and infinities are written as text"
		} else if held.Precision > exactDigits {
			note = "numbers of over 15 digits are written as text"
		} else if held.Can(catalog.NonFinite) {
			note = "NaN is written as text"
		}
	case catalog.Float:
		note = "NaN, infinities, -0 and numbers next to 0 are written as text"
	case catalog.Date:
		note = "dates before 1900-03-01 or after 9999 are written as text"
	case catalog.Timestamp:
		note = "times before 1900-03-01, after 9999 or finer than a millisecond are written as text"
	case catalog.Instant:
		note = "moments are written in UTC; those before 1900-03-01, after 9999 or finer than a millisecond as text"
	case catalog.Time, catalog.Duration:
		note = "times that are negative or finer than a millisecond are written as text"
	case catalog.Bytes, catalog.Geometry:
		held = catalog.Type{Kind: catalog.Bytes, Native: "a cell of 16,382 bytes", Length: (maxCell - int64(len(`\x`))) / 2}
		note = `values are written as \x and hexadecimal digits`
	default:
		held = catalog.Type{Kind: catalog.Text, Native: "a cell of 32,767 characters", Length: maxCell, UTF16: true, Holds: catalog.NUL}
	}
	return held, note
}
