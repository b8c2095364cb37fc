package csv

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/internal/notation"
	"github.com/decantdb/decant/file/internal/text"
	"github.com/decantdb/decant/file/store"
)

// examineOld finds the layout of a file that is written to. It has a header unless the options say not.
func (o *options) examineOld(ctx context.Context, file store.Object) (*part, error) {
	fixed, headed := *o, o.headed()
	fixed.given.Header = &headed
	p, err := fixed.examine(ctx, file)
	if err == nil {
		p.delimiter = cmp.Or(p.delimiter, o.delimiter)
	}
	return p, err
}

// keep copies an old file, and takes over its layout. It returns what must be written before more rows can follow.
func (w *writer) keep(ctx context.Context, to io.Writer, file store.Object) (lineEnd string, err error) {
	if w.old, err = w.examineOld(ctx, file); err != nil {
		return "", err
	}
	w.syntax, w.encoding, w.lineEnd = w.old.syntax, w.old.encoding.Unmarked(), cmp.Or(w.old.lineEnd, w.lineEnd)
	raw, err := file.Open(ctx, 0)
	if err != nil {
		return "", err
	}
	defer raw.Close()
	// Rows that followed an unclosed quote, or text in another encoding, could not be read.
	decoded := text.NewReader(io.TeeReader(watched{ctx, raw}, to), w.old.encoding)
	if _, err := io.CopyN(io.Discard, decoded, w.old.data.Offset); err != nil {
		return "", w.old.fail(err)
	}
	rows := newScanner(decoded, w.syntax, w.old.data, endpoint.MaxRowBytes)
	for ended := w.old.lineEnd != "" || w.old.header == nil; ; ended = rows.lineEnd != "" {
		switch err := rows.next(); {
		case errors.Is(err, io.EOF) && ended:
			return "", nil
		case errors.Is(err, io.EOF):
			return w.lineEnd, nil
		case err != nil:
			return "", w.old.fail(err)
		}
	}
}

// follow puts the columns in the order of the old file's, which must be the same, and spelled alike.
func (w *writer) follow(fields []batch.Field) error {
	old := w.old
	if len(old.header) != len(fields) {
		return fmt.Errorf("%s has %s, and the rows to append have %d", old.file.Name(), count(int64(len(old.header)), "column"), len(fields))
	}
	if old.headed {
		places, missing := old.locate(namesOf(fields))
		if places == nil {
			return fmt.Errorf("%s has no column %q, so the rows cannot be appended to it", old.file.Name(), missing)
		}
		for field, place := range places {
			w.order[place] = field
		}
	}
	if len(old.first) > 0 && len(old.first[0].cells) > len(fields) {
		w.lineEnd = strings.Repeat(w.delimiter, old.cells-len(fields)) + w.lineEnd
	}
	for place, field := range w.order {
		if err := w.checkSpelling(place, fields[field]); err != nil {
			return err
		}
	}
	return nil
}

// checkSpelling refuses to mix two spellings of numbers or of dates in a column.
func (w *writer) checkSpelling(place int, f batch.Field) error {
	looks, wide, flag := catalog.Decimal, catalog.Type{Kind: catalog.Decimal}, "--decimal-mark"
	if f.Type.Dated() {
		looks, wide, flag = catalog.Date, catalog.Type{Kind: catalog.Instant}, "--date-format"
	} else if f.Type.Kind != catalog.Decimal && f.Type.Kind != catalog.Float {
		return nil
	}
	parse, scratch := w.style.Parser(wide), batch.NewColumn(batch.Field{Type: wide})
	for _, r := range w.old.first {
		if place >= len(r.cells) {
			continue
		}
		if c := r.cells[place].text; notation.Looks(c, notation.Options{}) == looks && parse(scratch, []byte(strings.TrimSpace(string(c)))) != nil {
			return fmt.Errorf("%s has %q in line %d, which is not how column %q would be appended: give the file's %s", w.old.file.Name(), c, r.start.Line, f.Name, flag)
		}
	}
	return nil
}
