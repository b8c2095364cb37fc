package jsonl

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/internal/notation"
	"github.com/decantdb/decant/file/internal/text"
	"github.com/decantdb/decant/file/store"
)

// A position lies between two objects of a table. Offset 0 is the start of a part, and any other is in one that is seekable UTF-8.
type position struct {
	part         int
	offset, line int64
}

const positionFormat = "%d:%d:%d"

func (p position) String() string { return fmt.Sprintf(positionFormat, p.part, p.offset, p.line) }

// A cursor walks the objects of a chunk.
type cursor struct {
	*splitter
	ctx      context.Context
	parts    []store.Object
	encoding text.Encoding
	// at is where records began, or will.
	at, to  position
	file    io.Closer
	records *records
}

func newCursor(ctx context.Context, parts []store.Object, e text.Encoding, chunk endpoint.Chunk, keys []string) (*cursor, error) {
	c := &cursor{splitter: newSplitter(keys), ctx: ctx, parts: parts, encoding: e, to: position{part: len(parts)}}
	for p, bound := range map[*position]string{&c.at: chunk.From, &c.to: chunk.To} {
		if bound == "" {
			continue
		}
		if _, err := fmt.Sscanf(bound, positionFormat, &p.part, &p.offset, &p.line); err != nil || p.part < 0 || p.part >= len(parts) {
			return nil, fmt.Errorf("%q is no position in these files", bound)
		}
	}
	return c, nil
}

// next splits the next object and returns its size, or io.EOF.
func (c *cursor) next() (size int, err error) {
	for {
		if c.records == nil {
			if c.at.part > c.to.part || c.at.part == c.to.part && c.to.offset == 0 {
				return 0, io.EOF
			}
			if err := c.openPart(); err != nil {
				return 0, err
			}
		}
		object, err := c.records.next()
		if err == nil {
			if err := c.split(object); err != nil {
				return 0, c.records.fail(err)
			}
		}
		if !errors.Is(err, io.EOF) {
			return len(object), err
		}
		if err := c.Close(); err != nil {
			return 0, err
		}
		c.at = position{part: c.at.part + 1}
	}
}

func (c *cursor) openPart() error {
	part := c.parts[c.at.part]
	file, err := part.Open(c.ctx, c.at.offset)
	if err != nil {
		return err
	}
	var in io.Reader = file
	if c.file = file; c.at.part == c.to.part {
		in = io.LimitReader(file, c.to.offset-c.at.offset)
	}
	if c.at.offset == 0 {
		c.records = newRecords(c.ctx, part.Name(), text.NewReader(in, c.encoding), 1)
	} else {
		c.records = newRecords(c.ctx, part.Name(), text.Resume(in, c.at.line), c.at.line)
	}
	return nil
}

// after returns the position after the current object, if reading can start there. The cursor must have started at a part's start.
func (c *cursor) after() (_ position, ok bool) {
	r, e := c.records, c.records.text.Encoding()
	return position{c.at.part, r.end + int64(e.MarkSize()), r.last}, !r.array && e.UTF8() && c.parts[c.at.part].Seekable()
}

func (c *cursor) place() notation.Place {
	return notation.Place{File: c.records.name, Line: c.records.line}
}

func (c *cursor) Close() error {
	if c.records == nil {
		return nil
	}
	c.records = nil
	return c.file.Close()
}

// each calls use for every object, and closes the cursor.
func (c *cursor) each(use func(size int)) error {
	defer c.Close()
	for {
		size, err := c.next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		use(size)
	}
}
