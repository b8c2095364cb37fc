package copytext

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/decantdb/decant/file/internal/chunking"
	"github.com/decantdb/decant/file/internal/text"
	"github.com/decantdb/decant/file/store"
)

const bufferSize = 128 << 10

// A part is one file, as its first rows show it.
type part struct {
	options
	file  store.Object
	limit int
	// names has one for each column, and is nil if the file is empty. Without a header they are blank.
	names   []string
	end     byte
	lineEnd string
	// data is the first row after the header, and rowSize the mean size of those in the first buffer.
	data    chunking.Position
	rowSize int64
}

func examine(ctx context.Context, file store.Object, o options, limit int) (*part, error) {
	raw, err := file.Open(ctx, 0)
	if err != nil {
		return nil, err
	}
	defer raw.Close()
	start := bufio.NewReader(raw)
	if magic, err := start.Peek(8); string(magic) == "PGCOPY\n\xff" {
		return nil, fmt.Errorf("%s is in COPY's binary format; decant reads its text format", file.Name())
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	decoded := text.NewReader(start, o.encoding)
	o.encoding = decoded.Encoding()
	buffered := bufio.NewReaderSize(decoded, bufferSize)
	head, _ := buffered.Peek(bufferSize) // a text.Reader repeats its error
	p := &part{options: o, file: file, limit: limit, end: lineEndOf(head), lineEnd: "\n", data: chunking.Position{Line: 1}}
	p.rowSize = int64(max(1, len(head)/max(1, bytes.Count(head, []byte{p.end}))))

	rows := p.scanner(buffered, p.data)
	if err := rows.next(); errors.Is(err, io.EOF) {
		return p, nil
	} else if err != nil {
		return nil, p.fail(err)
	}
	if len(rows.lineEnd) > 0 {
		p.lineEnd = string(rows.lineEnd)
	}
	if p.names = make([]string, len(rows.cells)); p.header {
		p.data = rows.Position
		for i, c := range rows.cells {
			p.names[i] = string(bytes.ToValidUTF8(c.value, []byte("_")))
		}
	}
	return p, nil
}

func (p *part) scanner(r io.Reader, at chunking.Position) *scanner {
	return &scanner{options: p.options, text: bufio.NewReaderSize(r, bufferSize), end: p.end, limit: p.limit, Position: at}
}

func (p *part) seekable() bool { return p.file.Seekable() && p.encoding.UTF8() }

// scan reads rows from a position on, which is data or the file's start unless the part is seekable.
func (p *part) scan(ctx context.Context, from chunking.Position) (*scanner, io.Closer, error) {
	if p.seekable() {
		raw, err := p.file.Open(ctx, int64(p.encoding.MarkSize())+from.Offset)
		return p.scanner(text.Resume(raw, from.Line), from), raw, err
	}
	raw, err := p.file.Open(ctx, 0)
	if err != nil {
		return nil, nil, err
	}
	rows := p.scanner(text.NewReader(raw, p.encoding), from)
	if _, err := rows.text.Discard(int(from.Offset)); err != nil {
		raw.Close()
		return nil, nil, p.fail(err)
	}
	return rows, raw, nil
}

// next reads a row that has all columns, or returns io.EOF.
func (p *part) next(rows *scanner) error {
	err := rows.next()
	if err == nil && len(rows.cells) != len(p.names) {
		err = fmt.Errorf("line %d has %d of the %d columns of line 1", rows.start.Line, len(rows.cells), len(p.names))
		if len(rows.cells) > len(p.names) {
			err = fmt.Errorf("line %d has %d columns, but line 1 has %d", rows.start.Line, len(rows.cells), len(p.names))
		}
	}
	return p.fail(err)
}

// fail names the file, unless the error does.
func (p *part) fail(err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		return err
	}
	return store.Named(p.file.Name(), err)
}
