package records

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/job"
)

// A source is one table, whose rows can be had once.
type source struct {
	records array.RecordReader
	schema  *arrow.Schema
	table   *catalog.Table
	binders map[string]binder
	// taken is set by the first reader that asks for a row.
	taken atomic.Bool
}

var errTaken = errors.New("the records can be read only once, and the copy would need them again")

// NewSource returns records as a table. It does not release them.
func NewSource(name string, records array.RecordReader) (endpoint.Source, error) {
	s := &source{records: records, schema: records.Schema(), table: &catalog.Table{Name: catalog.Name{Name: name}, Once: true}, binders: map[string]binder{}}
	if err := records.Err(); err != nil {
		return nil, fmt.Errorf("source: %w", err)
	} else if s.schema == nil || s.schema.NumFields() == 0 {
		return nil, job.Usagef("the records have no fields")
	}
	for i, f := range s.schema.Fields() {
		if f.Name == "" || s.binders[f.Name] != nil {
			return nil, job.Usagef("field %d of the records, %q, needs a name of its own", i+1, f.Name)
		}
		t, bind, err := columnOf(f)
		if err != nil {
			return nil, job.Usagef("field %q of the records: %v", f.Name, err)
		}
		s.binders[f.Name] = bind
		s.table.Columns = append(s.table.Columns, &catalog.Column{Name: f.Name, Type: t, NotNull: !f.Nullable && f.Type.ID() != arrow.NULL})
	}
	return s, nil
}

func (s *source) Relations(_ context.Context, schemas []string) ([]endpoint.Relation, error) {
	if len(schemas) > 0 {
		return nil, job.Usagef("records lie in no schema: TargetSchema says where they go")
	}
	return snapshot{s}.Relations(), nil
}

func (s *source) Snapshot(context.Context, endpoint.SnapshotOptions) (endpoint.Snapshot, error) {
	return snapshot{s}, nil
}

func (*source) Identity() []string { return nil }
func (*source) Close() error       { return nil }

type snapshot struct{ *source }

func (s snapshot) Catalog() *catalog.Catalog {
	return &catalog.Catalog{Engine: engine, Tables: []*catalog.Table{s.table}}
}

func (s snapshot) Relations() []endpoint.Relation { return []endpoint.Relation{{Name: s.table.Name}} }
func (snapshot) Readers() int                     { return 1 }
func (snapshot) Caveats() []string                { return nil }

func (s snapshot) Read(ctx context.Context, request endpoint.ReadRequest) (endpoint.Reader, error) {
	return &reader{source: s.source, ctx: ctx, batch: request.NewBatch(), decoders: make([]decoder, len(request.Fields))}, nil
}

// A reader cuts big records into batches, and joins small ones.
type reader struct {
	*source
	ctx   context.Context
	batch *batch.Batch
	// decoders are bound to the current record, of whose rows those before row are done.
	decoders  []decoder
	row, rows int
	begun     bool
	// err ends the rows; it is io.EOF after the last.
	err error
}

func (r *reader) Next() (*batch.Batch, error) {
	if !r.begun && r.taken.Swap(true) {
		return nil, errTaken
	}
	r.begun = true
	b := r.batch
	for b.Reset(); r.err == nil && !b.Full(); {
		if r.row < r.rows {
			r.err = r.appendRow()
		} else {
			r.err = r.advance()
		}
	}
	switch {
	case r.ctx.Err() != nil:
		return nil, r.ctx.Err()
	case r.err == nil, r.err == io.EOF && b.Len() > 0: //nolint:errorlint // Only advance's own is the end.
		return b, nil
	}
	return nil, r.err
}

func (r *reader) appendRow() error {
	size := 0
	for i, c := range r.batch.Columns {
		before := len(c.Data())
		r.decoders[i](c, r.row)
		if size += max(len(c.Data())-before, 8); size > endpoint.MaxRowBytes {
			return endpoint.ErrRowTooBig
		}
	}
	r.batch.EndRow(size)
	r.row++
	return nil
}

// advance moves on to the next record.
func (r *reader) advance() error {
	if err := r.ctx.Err(); err != nil {
		return err
	}
	if !r.records.Next() {
		switch err := r.records.Err(); {
		case err == nil, err == io.EOF: //nolint:errorlint // Some readers end with it; one that wraps it was cut off.
			return io.EOF
		case errors.Is(err, io.EOF):
			return endpoint.Mark(errors.New(err.Error()), io.ErrUnexpectedEOF)
		default:
			return err
		}
	}
	record := r.records.RecordBatch()
	if err := r.check(record.Schema()); err != nil {
		return err
	}
	for i, c := range r.batch.Columns {
		r.decoders[i] = r.binders[c.Name](record.Column(r.schema.FieldIndices(c.Name)[0]))
	}
	r.row, r.rows = 0, int(record.NumRows())
	return nil
}

// check refuses a record that is not what its reader promised. Conversion finds the NULLs that should not be there.
func (r *reader) check(got *arrow.Schema) error {
	if got.NumFields() != r.schema.NumFields() {
		return fmt.Errorf("a record has %d fields, and the reader's schema %d", got.NumFields(), r.schema.NumFields())
	}
	for i := range got.NumFields() {
		if f, want := got.Field(i), r.schema.Field(i); f.Name != want.Name || !arrow.TypeEqual(f.Type, want.Type) {
			return fmt.Errorf("a record has the field %q of %s, where the reader's schema has %q of %s", f.Name, f.Type, want.Name, want.Type)
		}
	}
	return nil
}
