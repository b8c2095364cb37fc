package csv

import (
	"errors"
	"slices"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/file/internal/notation"
)

// A row of only NULLs is spelled like a spreadsheet's empty row, and any other spelling would change a value for
// other readers. So the header tells: where such rows are data, its first name without need of quotes has them.

var errNullRow = errors.New("a row has only NULLs, which in this file would be taken for an empty row: give --null '' to write it, and that empty text for NULL again to read it")

// ExpectNullRows makes a format.NullRowWriter. Under --null, such rows need no mark.
func (w *writer) ExpectNullRows() { w.marks = w.given.Null == nil }

// needsQuotes reports whether a reader would otherwise take a name for data, or the header for having another delimiter.
func (o *options) needsQuotes(names *quoter, name []byte) bool {
	written, _ := names.protect(slices.Clone(name), 0, false) // a name that cannot be written needs more than it has
	return len(written) != len(name) || notation.IsValue(name, o.notation())
}

// marked reports whether the rows start as those do that a writer has marked.
func (o *options) marked(d *division) bool {
	if len(d.rows) == 0 || d.title > 0 || d.rows[0].lineEnd != "\n" {
		return false
	}
	in := d.syntax
	if in.delimiter == "" {
		in.delimiter = o.delimiter
	}
	names, first := newQuoter(in, "", true), true
	for _, c := range d.rows[0].cells {
		needed := o.needsQuotes(names, c.text)
		if c.quoted != (needed || first) {
			return false
		}
		first = first && needed
	}
	// A program that quotes all text writes such a header too, for a single column.
	return len(d.rows[0].cells) > 1 || !slices.ContainsFunc(d.rows[1:], func(r row) bool { return r.cells[0].quoted && !o.needsQuotes(names, r.cells[0].text) })
}

// markWindow is how much of a file is held back. One that ends within it, and has no such row, gets a plain header.
const markWindow = 4 << 20

// unmarked is the start of a file with a plain header, to put in the place of so many marked bytes.
type unmarked struct {
	start  []byte
	marked int
}

func (w *writer) startHeader(fields []batch.Field) error {
	before := len(w.buffer)
	if err := w.appendHeader(fields, false); err != nil || !w.marks {
		return err
	}
	plain := slices.Clone(w.buffer)
	w.buffer = w.buffer[:before]
	err := w.appendHeader(fields, true)
	w.held = &unmarked{start: plain, marked: len(w.buffer)}
	return err
}
