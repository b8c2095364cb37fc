package csv

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/internal/chunking"
	"github.com/decantdb/decant/file/internal/notation"
	"github.com/decantdb/decant/value"
)

// A span is the rows of a part that start from a position on and before an offset.
type span struct {
	*part
	from chunking.Position
	to   int64
	// places holds the cell of each field, and named is the file's name if messages about cells need it.
	places []int
	named  string
}

// A reader reads spans, one after the other.
type reader struct {
	*options
	ctx     context.Context
	spans   []span
	parsers []value.Parser
	batch   *batch.Batch
	// exact takes every line for a row, and limit is the size of the longest.
	exact bool
	limit int

	// rows scans spans[0], from source.
	rows   *scanner
	source io.Closer
}

func (t *table) Read(ctx context.Context, request endpoint.ReadRequest) (endpoint.Reader, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	r := &reader{options: t.options, ctx: ctx, batch: request.NewBatch(), limit: maxRow}
	for _, f := range request.Fields {
		reading := t.readings[f.Name]
		switch _, found := t.columns[f.Name]; {
		case !found:
			return nil, fmt.Errorf("column %q %w", f.Name, endpoint.ErrMissing)
		case reading != nil && reading.Profile.Type.Kind == f.Type.Kind:
		case f.Type.Kind == catalog.Text || f.Type.Kind == catalog.Bytes:
			reading = notation.Verbatim
		default:
			return nil, fmt.Errorf("column %q has not been settled as %s", f.Name, f.Type.Kind)
		}
		r.parsers = append(r.parsers, reading.Parser())
	}
	from, to, err := chunking.Parse(request.Chunk, t.parts[0].data.In(0), len(t.parts))
	if err != nil {
		return nil, err
	}
	for i := from.Part; i <= to.Part; i++ {
		p := t.parts[i]
		s := span{part: p, from: p.data, to: math.MaxInt64, places: t.placesOf(i, request.Fields), named: t.fileOf(p)}
		if i == from.Part {
			s.from = from.Position()
		}
		if i == to.Part {
			s.to = to.Offset
		}
		if t.surveys != nil && t.surveys[i].trailing > 0 {
			s.to = min(s.to, t.surveys[i].end)
		}
		if s.to = min(s.to, p.end); s.from.Offset < s.to {
			r.spans = append(r.spans, s)
		}
	}
	return r, nil
}

func (r *reader) Next() (*batch.Batch, error) {
	if err := r.ctx.Err(); err != nil {
		return nil, err
	}
	r.batch.Reset()
	for len(r.spans) > 0 && !r.batch.Full() {
		s := &r.spans[0]
		err := r.fill(s)
		if errors.Is(err, io.EOF) {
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
		if r.rows, r.source, err = s.scan(r.ctx, s.from, r.limit); err != nil {
			return err
		}
	}
	for rows := r.rows; !r.batch.Full(); {
		if rows.Offset >= s.to {
			return io.EOF
		}
		if err := rows.next(); err != nil {
			return err
		}
		if (!r.exact || len(rows.cells) == 1 && len(s.header) > 1) && r.skips(s.part, rows.cells) {
			continue
		}
		if err := s.check(rows); err != nil {
			return err
		}
		for i, column := range r.batch.Columns {
			if c := &rows.cells[s.places[i]]; r.isNull(c) {
				column.AppendNull()
			} else if err := r.parsers[i](column, c.text); err != nil {
				if !c.quoted && notation.IsNullWord(c.text) {
					err = fmt.Errorf("%w, but --null can make it NULL", err)
				}
				notation.AppendBad(column, c.text, notation.Place{File: s.named, Line: rows.start.Line}, err)
			}
		}
		r.batch.EndRow(int(rows.Offset - rows.start.Offset))
	}
	return nil
}

func (r *reader) Close() error {
	source := r.source
	if r.rows, r.source = nil, nil; source == nil {
		return nil
	}
	return source.Close()
}
