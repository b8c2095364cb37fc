package copytext

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/internal/chunking"
	"github.com/decantdb/decant/file/internal/notation"
	"github.com/decantdb/decant/file/internal/text"
	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/job"
	"github.com/decantdb/decant/value"
)

var (
	errMalformed = errors.New("has escapes that spell no UTF-8 text")
	errEmpty     = errors.New("is empty, which only --null '' makes NULL")
)

// neverEmpty are the kinds that are held as text, and have no empty value.
var neverEmpty = []catalog.Kind{catalog.Decimal, catalog.UUID, catalog.JSON, catalog.Geometry}

// A reader reads the rows from one bound to another.
type reader struct {
	ctx     context.Context
	parts   []*part
	at, to  chunking.Bound
	places  []int
	parsers []value.Parser
	batch   *batch.Batch

	// rows scans the part of at, from file.
	rows *scanner
	file io.Closer
}

func (t *table) Read(ctx context.Context, request endpoint.ReadRequest) (_ endpoint.Reader, err error) {
	r := &reader{ctx: ctx, parts: t.parts, batch: request.NewBatch()}
	if r.places, err = locate(request.Fields, t.names); err != nil {
		return nil, err
	}
	if r.at, r.to, err = chunking.Parse(request.Chunk, t.parts[0].data.In(0), len(t.parts)); err != nil {
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, f := range request.Fields {
		parse := notation.Verbatim.Parse
		switch reading := t.readings[f.Name]; {
		case reading != nil && reading.Profile.Type.Kind == f.Type.Kind:
			if parse = reading.Parse; f.Type.Kind == catalog.Bytes {
				parse = parseBytea
			}
		case f.Type.Kind != catalog.Text && f.Type.Kind != catalog.Bytes:
			return nil, fmt.Errorf("column %q has not been settled as %s", f.Name, f.Type.Kind)
		}
		r.parsers = append(r.parsers, parse)
	}
	return r, nil
}

func readBack(ctx context.Context, file store.Object, stored []batch.Field, request endpoint.ReadRequest, given job.FileOptions) (endpoint.Reader, error) {
	o, err := optionsOf(given)
	if err != nil {
		return nil, err
	}
	p, err := examine(ctx, file, o, endpoint.MaxRowBytes)
	if err != nil {
		return nil, err
	}
	names := p.names
	if !p.header {
		if names = namesOf(stored); p.names != nil {
			names = names[:min(len(names), len(p.names))]
		}
	}
	r := &reader{ctx: ctx, parts: []*part{p}, at: p.data.In(0), to: chunking.End(1), batch: request.NewBatch()}
	if r.places, err = locate(request.Fields, names); err != nil {
		return nil, p.fail(err)
	}
	for _, f := range request.Fields {
		parse := text.Style{}.Parser(f.Type)
		if marked := parse; f.Type.Kind == catalog.Geometry {
			cell := []byte(`\x`)
			parse = func(c *batch.Column, digits []byte) error {
				cell = append(cell[:len(`\x`)], digits...)
				return marked(c, cell)
			}
		}
		r.parsers = append(r.parsers, parse)
	}
	return r, nil
}

func namesOf(fields []batch.Field) []string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	return names
}

func (r *reader) Next() (*batch.Batch, error) {
	if err := r.ctx.Err(); err != nil {
		return nil, err
	}
	for r.batch.Reset(); r.at.Part <= r.to.Part && !r.batch.Full(); {
		if err := r.fill(r.parts[r.at.Part]); errors.Is(err, io.EOF) {
			r.Close()
			if r.at.Part++; r.at.Part < len(r.parts) {
				r.at = r.parts[r.at.Part].data.In(r.at.Part)
			}
		} else if err != nil {
			return nil, err
		}
	}
	if r.batch.Len() == 0 {
		return nil, io.EOF
	}
	return r.batch, nil
}

// fill appends rows until the batch is full, or returns io.EOF when the part has no more for it.
func (r *reader) fill(p *part) error {
	for ; !r.batch.Full(); r.at = r.rows.In(r.at.Part) {
		if r.at.Part == r.to.Part && r.at.Offset >= r.to.Offset {
			return io.EOF
		}
		if r.rows == nil {
			rows, file, err := p.scan(r.ctx, r.at.Position())
			if err != nil {
				return err
			}
			r.rows, r.file = rows, file
		}
		if err := p.next(r.rows); err != nil {
			return err
		}
		for i, column := range r.batch.Columns {
			c := &r.rows.cells[r.places[i]]
			if err := appendCell(column, c, r.parsers[i]); err != nil {
				r.appendBad(column, strings.ToValidUTF8(string(c.value), "\uFFFD"), err)
			}
		}
		r.batch.EndRow(int(r.rows.Offset - r.at.Offset))
	}
	return nil
}

func appendCell(column *batch.Column, c *cell, parse value.Parser) error {
	switch kind := column.Type.Kind; {
	case c.null:
		column.AppendNull()
	case c.malformed && kind != catalog.Bytes:
		return errMalformed
	case len(c.value) > 0:
		return parse(column, c.value)
	case batch.LayoutOf(column.Type) == batch.LayoutBytes && !slices.Contains(neverEmpty, kind):
		column.AppendBytes(nil)
	default:
		return errEmpty
	}
	return nil
}

func (r *reader) appendBad(column *batch.Column, value string, reason error) {
	at := notation.Place{Line: r.at.Line}
	if len(r.parts) > 1 {
		at.File = r.parts[r.at.Part].file.Name()
	}
	notation.AppendBad(column, []byte(value), at, reason)
}

func (r *reader) Close() error {
	file := r.file
	if r.rows, r.file = nil, nil; file == nil {
		return nil
	}
	return file.Close()
}
