package jsonl

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/decantdb/decant/file/internal/text"
	"github.com/decantdb/decant/file/store"
)

// carry copies an old file up to where further objects belong, and takes on its encoding, line ends and framing.
func (w *writer) carry(ctx context.Context, out io.Writer, old store.Object) error {
	r, last, err := readToEnd(ctx, old)
	if err != nil {
		return err
	}
	if bytes.HasSuffix(last, []byte("\r\n")) {
		w.newline = "\r\n"
	}
	switch w.size = r.read; {
	case r.inner < r.end: // a bracket ends the file
		w.framing, w.follows, w.size = asArray, !r.opened, r.inner
	case r.end == 0 && w.framing == asArray:
		w.lines = append(w.lines, '[')
	default:
		if w.framing = asLines; len(last) > 0 && !bytes.HasSuffix(last, []byte("\n")) {
			w.lines = append(w.lines, w.newline...)
		}
	}
	file, err := old.Open(ctx, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	in := text.NewReader(file, text.Encoding{})
	if w.out, err = text.NewWriter(out, in.Encoding()); err != nil {
		return err
	}
	_, err = io.CopyN(w.out, in, w.size)
	return err
}

// readToEnd checks all of a file.
func readToEnd(ctx context.Context, old store.Object) (r *records, last tail, err error) {
	file, err := old.Open(ctx, 0)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	r = newRecords(ctx, old.Name(), text.Resume(io.TeeReader(text.NewReader(file, text.Encoding{}), &last), 1), 1)
	for err == nil {
		_, err = r.next()
	}
	if !errors.Is(err, io.EOF) {
		return nil, nil, err
	}
	return r, last, nil
}

// A tail keeps the last two bytes that were written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	both := append(*t, p[max(0, len(p)-2):]...)
	*t = both[max(0, len(both)-2):]
	return len(p), nil
}
