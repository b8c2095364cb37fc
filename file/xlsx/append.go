package xlsx

import (
	"errors"
	"io"
	"strings"

	"github.com/decantdb/decant/batch"
)

// continueSheet copies an old sheet up to the end of its rows. New rows go under the names that its header has.
func (w *writer) continueSheet(old *sheet, fields []batch.Field) error {
	r, err := old.open(w.ctx, &w.cache)
	if err != nil {
		return err
	}
	defer r.Close()
	columns, err := findColumns(r, fields)
	for err == nil {
		err = r.next()
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	xml, err := w.archive.part(old.part)
	if err != nil {
		return err
	}
	s := &sheetWriter{name: old.name, last: r.number, tail: struct {
		io.Reader
		io.Closer
	}{io.MultiReader(strings.NewReader("</"+r.prefix+"sheetData>"), xml), xml}}
	if r.prefix != "" {
		s.namespace = mainNamespace
	}
	if err := w.begin(s, old.part, fields, columns); err != nil {
		return err
	}
	if err := copyHead(s.out, xml, r); err != nil || columns != nil {
		return err
	}
	return w.writeHeader(fields)
}

// copyHead copies a sheet's XML up to where further rows belong, and skips the tag that
// ends the rows. It leaves out the sheet's size, which is optional and would be wrong.
func copyHead(out io.Writer, xml io.Reader, r *rows) error {
	at := int64(0)
	for _, skipped := range []span{r.dimension, r.end} {
		if _, err := io.CopyN(out, xml, skipped.from-at); err != nil {
			return err
		}
		if _, err := io.CopyN(io.Discard, xml, skipped.to-skipped.from); err != nil {
			return err
		}
		at = skipped.to
	}
	if !r.hollow {
		return nil
	}
	_, err := io.WriteString(out, "<"+r.prefix+"sheetData>")
	return err
}
