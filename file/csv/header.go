package csv

import (
	"bytes"
	"slices"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/file/internal/notation"
)

// maxTitle is the most rows that are taken for a title.
const maxTitle = 20

// titleRows returns the number of rows above the header. It is 0 unless they are plainly no part of the table:
// a header that does not fit its rows must be an error, and not give way to the first of them.
func (o *options) titleRows(d *division) int {
	fits := func(r row) bool { return len(r.cells) == d.cells }
	widest := 0
	for _, r := range d.rows {
		if fits(r) {
			widest = max(widest, r.width())
		}
	}
	at := slices.IndexFunc(d.rows, func(r row) bool {
		return r.filled() > 1 && 2*r.filled() > widest && (fits(r) || r.width() == widest) && (r.filled() == widest || !isRemark(r) || d.spaced)
	})
	if at <= 0 || at > maxTitle || o.isData(d.rows[at], d.rows[at+1:]) {
		return 0
	}
	header, below := d.rows[at], d.rows[at+1:]
	misfits := len(slices.DeleteFunc(slices.Clone(below), fits))
	sure := header.apart || o.namesTypes(header, below)
	if 2*misfits > len(below) || !sure && (len(below) == 0 && header.filled() < 3 || misfits > 0) {
		return 0
	}
	for _, r := range d.rows[:at] {
		switch {
		case r.filled() <= 1 && (sure || len(r.cells) == 1 || d.cells > 2):
		case sure && r.filled() < header.filled() && (header.apart || isRemark(r) || len(r.cells) == d.cells && 2*r.filled() <= header.filled()):
		case isRemark(r) && len(r.cells) != d.cells && !d.spaced:
		default:
			return 0
		}
	}
	return at
}

// isRemark reports whether a row of several cells reads as a comment, a sentence or a label with its value.
func isRemark(r row) bool {
	first := r.cells[0].text
	return bytes.HasPrefix(first, []byte{'#'}) || bytes.HasSuffix(first, []byte{':'}) ||
		len(r.cells) > 1 && (r.cells[1].spaced || bytes.HasPrefix(r.cells[1].text, []byte{' '}))
}

// isGap reports whether a cell says nothing about its column's kind.
func (o *options) isGap(c cell) bool {
	return len(bytes.TrimSpace(c.text)) == 0 || string(c.text) == o.null || !c.quoted && notation.IsNullWord(c.text)
}

// kindBelow is what all cells of a column look like, if they are values of one kind.
func (o *options) kindBelow(rows []row, column int) (kind catalog.Kind) {
	for _, r := range rows {
		if column >= len(r.cells) || o.isGap(r.cells[column]) {
			continue
		}
		looks := notation.Looks(r.cells[column].text, o.notation())
		if looks == "" || kind != "" && looks != kind {
			return ""
		}
		kind = looks
	}
	return kind
}

// typed reports whether rows have a column of numbers, dates or the like.
func (o *options) typed(rows []row) bool {
	for column := 0; len(rows) > 0 && column < len(rows[0].cells); column++ {
		if o.kindBelow(rows, column) != "" {
			return true
		}
	}
	return false
}

// namesTypes reports whether a cell of r stands out from the values below it, as a name does.
func (o *options) namesTypes(r row, below []row) bool {
	for i, c := range r.cells {
		kind := o.kindBelow(below, i)
		if kind == "" || !c.quoted && o.isGap(c) || string(c.text) == o.null {
			continue
		}
		anyBelow := func(is func(cell) bool) bool {
			return slices.ContainsFunc(below, func(r row) bool { return i < len(r.cells) && is(r.cells[i]) })
		}
		if notation.Looks(c.text, o.notation()) != kind || i > 0 && isYear(c) && !anyBelow(isYear) {
			return true
		}
	}
	return false
}

func isYear(c cell) bool {
	return len(c.text) == 4 && string(c.text) >= "1900" && string(c.text) <= "2100"
}

// isData reports whether r is plainly no header: it has values, and nothing sets it apart from the rows below.
func (o *options) isData(r row, below []row) bool {
	if o.namesTypes(r, below) {
		return false
	}
	for i, c := range r.cells {
		kind := notation.Looks(c.text, o.notation())
		if kind == "" || len(below) > 0 && o.kindBelow(below, i) != kind {
			continue
		}
		// Quotes that the values below it do without mark a name.
		if !c.quoted || slices.ContainsFunc(below, func(r row) bool { return i < len(r.cells) && r.cells[i].quoted }) {
			return true
		}
	}
	return false
}
