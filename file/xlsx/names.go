package xlsx

import (
	"context"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/job"
)

// units counts as Excel does.
func units(s string) (n int) {
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}

func forbidden(r rune) bool { return strings.ContainsRune(`:\/?*[]`, r) || !unicode.IsGraphic(r) }

func legalName(name string) bool {
	return name != "" && units(name) <= excelize.MaxSheetNameLength && !strings.ContainsFunc(name, forbidden) &&
		strings.Trim(name, "'") == name && !strings.EqualFold(name, "History")
}

// standIn is the name of a table's sheet where its own is illegal, or taken in
// another case. It depends on nothing else, so that the sheet can be found again.
func standIn(table string) string {
	suffix := fmt.Sprintf("~%06x", crc32.ChecksumIEEE([]byte(table))>>8)
	var name string
	for _, r := range strings.TrimLeft(table, "'") {
		if forbidden(r) {
			r = '_'
		}
		if units(name)+utf16.RuneLen(r)+len(suffix) > excelize.MaxSheetNameLength {
			break
		}
		name += string(r)
	}
	return name + suffix
}

// sheetOf returns the sheet that a table was written to, or nil.
func (b *book) sheetOf(table string) *sheet {
	if s := b.sheet(standIn(table)); s != nil {
		return s
	}
	return b.sheet(table)
}

func otherSheets(ctx context.Context, file store.Object, tables []string, o job.FileOptions) ([]string, error) {
	b, err := readBook(ctx, file, o.MaxUnpacked)
	if err != nil {
		return nil, err
	}
	if o.Sheet != "" {
		tables = sheetNames(o)
	}
	written := map[string]bool{}
	for _, table := range tables {
		if s := b.sheetOf(table); s != nil {
			written[s.name] = true
		}
	}
	return slices.DeleteFunc(b.tabs, func(name string) bool { return written[name] }), nil
}
