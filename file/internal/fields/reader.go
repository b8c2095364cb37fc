package fields

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/internal/chunking"
	"github.com/decantdb/decant/file/internal/notation"
	"github.com/decantdb/decant/file/internal/text"
)

// A span is the rows of a part that a chunk has. Its tally says where they end.
type span struct {
	*part
	start chunking.Position
	seen  tally
	// cells holds the place of each column, and name is the file's if messages need it.
	cells []int
	name  string
}

// A reader reads spans, one after the other.
type reader struct {
	ctx     context.Context
	table   *table
	spans   []span
	columns []*column
	batch   *batch.Batch
	scratch []byte
	// rows scans spans[0].
	rows *Scanner
}

func (t *table) Read(ctx context.Context, request endpoint.ReadRequest) (endpoint.Reader, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	r := &reader{ctx: ctx, table: t, batch: request.NewBatch()}
	for _, f := range request.Fields {
		c, err := t.columnAs(f)
		if err != nil {
			return nil, err
		}
		r.columns = append(r.columns, c)
	}
	from, to, err := chunking.Parse(request.Chunk, chunking.Bound{}, len(t.parts))
	if err != nil {
		return nil, err
	}
	for i := from.Part; i <= to.Part; i++ {
		p := t.parts[i]
		start, end := p.data, p.end
		if i == from.Part && from.Offset > start.Offset {
			start = from.Position()
		}
		if i == to.Part {
			end = min(end, to.Offset)
		}
		if start.Offset < end {
			r.spans = append(r.spans, span{p, start, tally{from: start.Offset, to: end}, p.placesOf(request.Fields), t.nameOf(p)})
		}
	}
	return r, nil
}

// columnAs says how a field is read in f's type. Any can be read as text.
func (t *table) columnAs(f batch.Field) (*column, error) {
	switch c := t.columns[f.Name]; {
	case c != nil && c.reading.Profile.Type.Kind == f.Type.Kind:
		return c, nil
	case f.Type.Kind != catalog.Text && f.Type.Kind != catalog.Bytes:
		return nil, fmt.Errorf("column %q has not been settled as %s", f.Name, f.Type.Kind)
	case c != nil:
		return &column{rule: c.rule, reading: notation.Verbatim}, nil
	}
	return t.textColumn(f)
}

func (r *reader) Next() (*batch.Batch, error) {
	if err := r.ctx.Err(); err != nil {
		return nil, err
	}
	for r.batch.Reset(); len(r.spans) > 0 && !r.batch.Full(); {
		s := &r.spans[0]
		err := r.fill(s)
		if errors.Is(err, io.EOF) {
			r.table.mu.Lock()
			s.tallies = append(s.tallies, s.seen)
			r.table.mu.Unlock()
			r.spans, err = r.spans[1:], r.Close()
		}
		if err != nil {
			return nil, s.fail(err)
		}
	}
	if r.batch.Len() == 0 {
		return nil, io.EOF
	}
	return r.batch, nil
}

// fill appends rows until the batch is full, or returns io.EOF at the end of the span.
func (r *reader) fill(s *span) (err error) {
	if r.rows == nil {
		if r.rows, err = s.scanner(r.ctx, s.cutter, s.start); err != nil {
			return err
		}
	}
	for rows := r.rows; !r.batch.Full(); r.batch.EndRow(len(rows.Text)) {
		if err := rows.scan(s.seen.to); err != nil {
			return err
		}
		if rows.Fault == nil {
			r.appendRow(s)
		} else if err := r.appendBadRow(s); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) appendRow(s *span) {
	s.seen.add(r.rows, len(s.places))
	for i, into := range r.batch.Columns {
		c := r.columns[i]
		text, null, err := c.cell(r.rows.Cells, s.cells[i], &r.scratch)
		if null {
			into.AppendNull()
		} else if err == nil {
			err = c.reading.Parse(into, text)
		}
		if err != nil {
			notation.AppendBad(into, text, notation.Place{File: s.name, Line: r.rows.Line()}, err)
		}
	}
}

// appendBadRow keeps the text of a row that cannot be read, as a bad cell in its first column.
func (r *reader) appendBadRow(s *span) error {
	if len(r.columns) == 0 {
		return fmt.Errorf("line %d %w", r.rows.Line(), r.rows.Fault)
	}
	row := bytes.TrimSuffix(bytes.TrimSuffix(r.rows.Text, []byte(s.LineEnd)), []byte{'\r'})
	notation.AppendBad(r.batch.Columns[0], text.Legible(row, s.encoding), notation.Place{File: s.name, Line: r.rows.Line()}, &batch.RowError{Reason: r.rows.Fault})
	for _, into := range r.batch.Columns[1:] {
		into.AppendNull()
	}
	return nil
}

func (r *reader) Close() error {
	rows := r.rows
	if r.rows = nil; rows == nil {
		return nil
	}
	return rows.closer.Close()
}
