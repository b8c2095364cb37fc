package copytext

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/format"
	"github.com/decantdb/decant/file/internal/chunking"
	"github.com/decantdb/decant/file/internal/text"
	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/job"
)

type writer struct {
	options
	out     io.WriteCloser
	lineEnd string
	// old is the file that is appended to, if it has any columns.
	old *part

	// order holds the field of each cell of a row.
	order         []int
	formatters    []text.Formatter
	buffer, value []byte
	size, maxSize int64
	filled        bool
}

func newWriter(ctx context.Context, to io.Writer, old store.Object, given job.FileOptions) (_ format.Writer, err error) {
	w := &writer{lineEnd: "\n", maxSize: given.MaxFileSize}
	if w.options, err = optionsOf(given); err != nil {
		return nil, err
	}
	if old != nil {
		p, err := examine(ctx, old, w.options, endpoint.MaxRowBytes)
		if err != nil {
			return nil, err
		} else if p.names != nil {
			w.old, w.encoding, w.lineEnd, w.size = p, p.encoding, p.lineEnd, old.Size()
		}
	}
	if w.out, err = text.NewWriter(to, w.encoding); err == nil && w.old != nil {
		err = w.carry(ctx)
	}
	if err != nil {
		return nil, err
	}
	return w, nil
}

// carry writes the lines of the old file, without its end marker.
func (w *writer) carry(ctx context.Context) error {
	rows, file, err := w.old.scan(ctx, chunking.Position{Line: 1})
	if err != nil {
		return err
	}
	defer file.Close()
	for {
		if err := w.old.next(rows); errors.Is(err, io.EOF) {
			return w.flush()
		} else if err != nil {
			return err
		}
		if w.buffer = append(append(w.buffer, rows.row...), w.lineEnd...); len(w.buffer) > bufferSize {
			if err := w.flush(); err != nil {
				return err
			}
		}
	}
}

func (w *writer) Start(_ string, fields []batch.Field) (err error) {
	if len(fields) == 0 || len(fields) > maxColumns {
		return fmt.Errorf("COPY text holds from 1 to %d columns, not %d", maxColumns, len(fields))
	}
	for i, f := range fields {
		w.order, w.formatters = append(w.order, i), append(w.formatters, formatterOf(f.Type))
	}
	switch {
	case w.old != nil && len(w.old.names) != len(fields):
		return fmt.Errorf("%s has %d columns, and the rows to append have %d", w.old.file.Name(), len(w.old.names), len(fields))
	case w.old != nil && w.header:
		places, err := locate(fields, w.old.names)
		for field, place := range places {
			w.order[place] = field
		}
		return w.old.fail(err)
	case w.header:
		for _, f := range fields {
			w.buffer = append(escape(w.buffer, []byte(f.Name), w.delimiter), w.delimiter)
		}
		w.buffer = append(w.buffer[:len(w.buffer)-1], w.lineEnd...)
	}
	w.size += int64(w.encoding.MarkSize() + w.encoding.Size(w.buffer))
	return w.flush()
}

// formatterOf differs from other text formats where PostgreSQL prints, or PostGIS takes, something else.
func formatterOf(t catalog.Type) text.Formatter {
	usual := text.Style{}.Formatter(t)
	if t.Kind != catalog.Bool && t.Kind != catalog.Geometry && !t.Dated() {
		return usual
	}
	return func(dst []byte, c *batch.Column, i int) ([]byte, error) {
		switch {
		case c.IsNull(i):
			return usual(dst, c, i)
		case t.Dated():
			moment, err := usual(dst, c, i)
			return withEra(moment, len(dst)), err
		case t.Kind == catalog.Geometry:
			return hex.AppendEncode(dst, c.Bytes(i)), nil
		case c.Bool(i):
			return append(dst, 't'), nil
		}
		return append(dst, 'f'), nil
	}
}

// withEra respells the date at dst[start:] if it is in the year 0, which PostgreSQL knows only as 1 BC.
func withEra(dst []byte, start int) []byte {
	if bytes.HasPrefix(dst[start:], []byte("0000-")) {
		dst[start+3] = '1'
		return append(dst, " BC"...)
	}
	return dst
}

func (w *writer) Write(b *batch.Batch, from int) (to int, err error) {
	for to = from; to < b.Len(); to++ {
		start := len(w.buffer)
		for _, field := range w.order {
			if err := w.appendCell(b.Columns[field], w.formatters[field], to); err != nil {
				return to, fmt.Errorf("column %q: %w", b.Columns[field].Name, err)
			}
			w.buffer = append(w.buffer, w.delimiter)
		}
		if w.buffer = append(w.buffer[:len(w.buffer)-1], w.lineEnd...); len(w.buffer)-start > endpoint.MaxRowBytes {
			return to, endpoint.ErrRowTooBig
		}
		if w.maxSize > 0 {
			size := w.size + int64(w.encoding.Size(w.buffer[start:]))
			if size > w.maxSize && w.filled {
				w.buffer = w.buffer[:start]
				break
			}
			w.size = size
		}
		w.filled = true
	}
	return to, w.flush()
}

func (w *writer) appendCell(c *batch.Column, format text.Formatter, i int) (err error) {
	if c.Blank(i) {
		w.buffer = append(w.buffer, w.null...)
		return nil
	}
	if w.value, err = format(w.value[:0], c, i); err != nil {
		return err
	}
	start := len(w.buffer)
	w.buffer = escape(w.buffer, w.value, w.delimiter)
	// A value must not pass for NULL, nor for a byte order mark. Either is looked for before escapes are read.
	if string(w.buffer[start:]) == w.null || !w.filled && bytes.HasPrefix(w.value, []byte("\uFEFF")) {
		w.buffer = w.buffer[:start]
		for _, b := range w.value {
			w.buffer = appendOctal(w.buffer, b)
		}
		if string(w.buffer[start:]) == w.null {
			return fmt.Errorf("%q would be read as NULL: choose another --null", w.value)
		}
	}
	return nil
}

func (w *writer) flush() error {
	_, err := w.out.Write(w.buffer)
	w.buffer = w.buffer[:0]
	return err
}

func (w *writer) Close() error { return w.out.Close() }
