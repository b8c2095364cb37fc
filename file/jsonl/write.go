package jsonl

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/file/format"
	"github.com/decantdb/decant/file/internal/text"
	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/job"
)

type writer struct {
	out     io.WriteCloser
	newline string
	// size is that of the text so far, and limit its MaxFileSize.
	size, limit int64
	// keys are quoted, with their colons.
	keys     [][]byte
	encoders []encoder
	lines    []byte
}

func newWriter(ctx context.Context, out io.Writer, old store.Object, o job.FileOptions) (_ format.Writer, err error) {
	w := &writer{newline: "\n", limit: o.MaxFileSize}
	if old == nil {
		w.out, err = text.NewWriter(out, text.Encoding{})
	} else {
		err = w.carry(ctx, out, old)
	}
	if err != nil {
		return nil, err
	}
	return w, nil
}

// carry copies an old file, if further lines can follow it, and takes on its encoding and line ends.
func (w *writer) carry(ctx context.Context, out io.Writer, old store.Object) error {
	file, err := old.Open(ctx, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	in := text.NewReader(file, text.Encoding{})
	if w.out, err = text.NewWriter(out, in.Encoding()); err != nil {
		return err
	}
	var copied tail
	r := newRecords(ctx, old.Name(), text.Resume(io.TeeReader(in, io.MultiWriter(w.out, &copied)), 1), 1)
	for err == nil && !r.array {
		_, err = r.next()
	}
	switch {
	case r.array:
		return fmt.Errorf("%s is a JSON array, which lines cannot be appended to: copy it to a .jsonl file first", old.Name())
	case !errors.Is(err, io.EOF):
		return err
	case bytes.HasSuffix(copied, []byte("\r\n")):
		w.newline = "\r\n"
	case len(copied) > 0 && !bytes.HasSuffix(copied, []byte("\n")):
		w.lines = append(w.lines, w.newline...)
	}
	w.size = r.read
	return w.flush()
}

// A tail keeps the last two bytes that were written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	both := append(*t, p[max(0, len(p)-2):]...)
	*t = both[max(0, len(both)-2):]
	return len(p), nil
}

func (w *writer) Start(_ string, fields []batch.Field) error {
	for _, f := range fields {
		key, err := jsontext.AppendQuote(nil, f.Name)
		if err != nil {
			return fmt.Errorf("column %q: %w", f.Name, err)
		}
		w.keys, w.encoders = append(w.keys, append(key, ':')), append(w.encoders, encoderOf(f.Type))
	}
	return nil
}

func (w *writer) Write(b *batch.Batch, from int) (to int, err error) {
	for to = from; to < b.Len(); to++ {
		start := len(w.lines)
		with, err := w.appendLine(w.lines, b, to)
		if err != nil {
			return to, err
		}
		if w.limit > 0 && w.size+int64(len(with)) > w.limit && w.size+int64(start) > 0 {
			break
		}
		w.lines = with
	}
	return to, w.flush()
}

func (w *writer) flush() error {
	_, err := w.out.Write(w.lines)
	w.size, w.lines = w.size+int64(len(w.lines)), w.lines[:0]
	return err
}

func (w *writer) appendLine(dst []byte, b *batch.Batch, row int) (_ []byte, err error) {
	dst = append(dst, '{')
	start := len(dst)
	for i, c := range b.Columns {
		null := text.IsNull(c, row)
		if null && c.Type.Kind == catalog.JSON {
			continue
		}
		if len(dst) > start {
			dst = append(dst, ',')
		}
		if dst = append(dst, w.keys[i]...); null {
			dst = append(dst, "null"...)
		} else if dst, err = w.encoders[i](dst, c, row); err != nil {
			return nil, fmt.Errorf("column %q: %w", c.Name, err)
		}
	}
	if dst = append(append(dst, '}'), w.newline...); len(dst)-start >= maxRecord {
		return nil, fmt.Errorf("%w: write the table as Parquet", errTooBig)
	}
	return dst, nil
}

func (w *writer) Close() error { return w.out.Close() }
