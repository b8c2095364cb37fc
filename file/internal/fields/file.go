package fields

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/decantdb/decant/file/internal/chunking"
	"github.com/decantdb/decant/file/internal/text"
	"github.com/decantdb/decant/file/store"
)

// A File is one of a table's parts.
type File struct {
	// LineEnd ends its rows: LF, which may follow a CR; CR, if it has no LF; or that of --line-end.
	LineEnd string
	// Headed means that its first row is a header.
	Headed bool

	object store.Object
	// origin is the byte at which its text starts, and lineBreak what its lines are counted by.
	origin      int64
	lineBreak   []byte
	encoding    text.Encoding
	undecodable error
	// buffer is the size of a scanner's first, and limit that of the longest row.
	buffer, limit int
	// Its rows start at data, and before the offset end. rowSize is their mean size at the start.
	data         chunking.Position
	end, rowSize int64
}

// openFile finds where the rows of a file start, but for a header.
func (o *options) openFile(ctx context.Context, object store.Object) (*File, error) {
	f := &File{Headed: o.headed, object: object, origin: o.SkipBytes, buffer: bufferSize, limit: maxRow, end: math.MaxInt64}
	raw, err := object.Open(ctx, 0)
	if err != nil {
		return nil, err
	}
	defer raw.Close()
	var skipped lineCount
	if _, err := io.CopyN(&skipped, raw, f.origin); errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("it is shorter than the %d bytes of --skip-bytes", f.origin)
	} else if err != nil {
		return nil, err
	}
	f.data.Line = 1 + int64(skipped)
	decoded, encoding := text.NewLenientReader(raw, o.encoding)
	f.encoding, f.undecodable = encoding, fmt.Errorf("is not %s text: name the file's encoding, such as windows-1252, with --encoding", encoding)
	s := &Scanner{ctx: ctx, file: f, source: decoded, next: f.data}
	if err := s.fill(); err != nil {
		return nil, err
	} else if len(s.buffer) == 0 && !errors.Is(s.failure, io.EOF) {
		return nil, s.failure
	}
	if f.lineBreak = []byte{'\n'}; !bytes.Contains(s.buffer, f.lineBreak) && bytes.ContainsRune(s.buffer[:max(len(s.buffer)-1, 0)], '\r') {
		f.lineBreak[0] = '\r'
	}
	f.LineEnd = cmp.Or(o.LineEnd, string(f.lineBreak))
	f.rowSize = int64(max(1, len(s.buffer)/max(1, bytes.Count(s.buffer, []byte(f.LineEnd)))))
	s.cutter = margin{string(f.lineBreak), f.LineEnd}
	for range o.skipLines {
		if err := s.cut(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
	}
	f.data = s.next
	return f, nil
}

type lineCount int64

func (n *lineCount) Write(p []byte) (int, error) {
	*n += lineCount(bytes.Count(p, []byte{'\n'}))
	return len(p), nil
}

// Encoding is that in which the file stores its text. A Cutter gets UTF-8.
func (f *File) Encoding() text.Encoding { return f.encoding }

// seekable reports whether reading can start at any row without reading all before it.
func (f *File) seekable() bool { return f.object.Seekable() && f.encoding.UTF8() }

// scanner returns one for the rows from a position on. Its closer must be closed.
func (f *File) scanner(ctx context.Context, cutter Cutter, from chunking.Position) (*Scanner, error) {
	var offset int64
	if f.seekable() {
		offset = f.origin + int64(f.encoding.MarkSize()) + from.Offset
	}
	raw, err := f.object.Open(ctx, offset)
	if err != nil {
		return nil, err
	}
	s := &Scanner{ctx: ctx, file: f, cutter: cutter, source: raw, closer: raw, next: from}
	if f.seekable() {
		return s, nil
	}
	if _, err = io.CopyN(io.Discard, raw, f.origin); err == nil {
		s.source, _ = text.NewLenientReader(raw, f.encoding)
		_, err = io.CopyN(io.Discard, s.source, from.Offset)
	}
	if err != nil {
		return nil, errors.Join(err, raw.Close())
	}
	return s, nil
}

// Each visits the rows that are data, bad ones too, for as long as visit returns true.
func (f *File) Each(ctx context.Context, cutter Cutter, visit func(*Scanner) bool) error {
	s, err := f.scanner(ctx, cutter, f.data)
	if err != nil {
		return err
	}
	defer s.closer.Close()
	for {
		if err := s.scan(f.end); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil || !visit(s) {
			return err
		}
	}
}

// Take removes the first row from the data if wanted, which may be nil, is true of it, and returns the text of its cells.
func (f *File) Take(ctx context.Context, cutter Cutter, wanted func(*Row) bool) (cells []string, err error) {
	var fault error
	err = f.Each(ctx, cutter, func(s *Scanner) bool {
		switch {
		case wanted != nil && !wanted(&s.Row):
		case s.Fault != nil:
			fault = fmt.Errorf("the header in line %d %w", s.Line(), s.Fault)
		case bytes.IndexByte(s.Text, 0) >= 0:
			fault = fmt.Errorf("the header in line %d has NUL characters: name the file's encoding, such as utf-16le, with --encoding", s.Line())
		default:
			for _, c := range s.Cells {
				cells = append(cells, string(c.Text))
			}
			f.data = s.next
		}
		return false
	})
	return cells, cmp.Or(err, fault)
}

// Head returns up to size bytes from the start of the data. last means that there are no more.
func (f *File) Head(ctx context.Context, size int64) (head []byte, last bool, err error) {
	s, err := f.scanner(ctx, nil, f.data)
	if err != nil {
		return nil, false, err
	}
	defer s.closer.Close()
	head, err = io.ReadAll(io.LimitReader(s.source, size))
	return head, int64(len(head)) < size, err
}

// CutFooter leaves out the last n rows.
func (f *File) CutFooter(ctx context.Context, cutter Cutter, n int) error {
	if n == 0 {
		return nil
	}
	var starts []int64
	err := f.Each(ctx, cutter, func(s *Scanner) bool {
		starts = append(starts, s.start.Offset)
		starts = starts[max(0, len(starts)-n):]
		return true
	})
	if starts != nil {
		f.end = starts[0]
	}
	return err
}

// fail names the file in an error, unless it does so already.
func (f *File) fail(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return store.Named(f.object.Name(), err)
}
