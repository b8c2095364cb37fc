package records

import (
	"context"
	"errors"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/convert"
	"github.com/decantdb/decant/job"
)

// A Sink hands the rows of one table to another goroutine. It is its own endpoint.Output.
// What it has handed on cannot be taken back, so its job must have no retries.
type Sink struct {
	// Started is closed once Schema is set.
	Started chan struct{}
	Schema  *arrow.Schema
	// Records have memory of their own, and belong to who receives them.
	Records chan arrow.RecordBatch

	parallel bool
	table    endpoint.ExportedTable
}

// NewSink returns a sink. If it is parallel, the records of several chunks come mixed.
func NewSink(parallel bool) *Sink {
	return &Sink{Started: make(chan struct{}), Records: make(chan arrow.RecordBatch), parallel: parallel}
}

// Layout is part of endpoint.Sink.
func (s *Sink) Layout() endpoint.Layout {
	return endpoint.Layout{Typing: typing{}, Parallel: s.parallel, Streams: true}
}

// Occupied is part of endpoint.Sink.
func (*Sink) Occupied(context.Context, job.IfExists) (bool, error) { return false, nil }

// Stored is part of endpoint.Sink.
func (*Sink) Stored(context.Context, []endpoint.ExportedTable, int) (endpoint.Snapshot, error) {
	return nil, errors.ErrUnsupported
}

// Close is part of endpoint.Sink.
func (*Sink) Close() error { return nil }

// Start is part of endpoint.Sink.
func (s *Sink) Start(_ context.Context, export endpoint.Export) (endpoint.Output, error) {
	s.table = export.Tables[0]
	fields := make([]arrow.Field, len(s.table.Fields))
	for i, f := range s.table.Fields {
		fields[i] = fieldOf(f.Name, f.Type)
		fields[i].Nullable = !f.NotNull
	}
	s.Schema = arrow.NewSchema(fields, nil)
	close(s.Started)
	return s, nil
}

// Write is part of endpoint.Output.
func (s *Sink) Write(ctx context.Context, _, _ int, rows endpoint.Batches) (written int64, err error) {
	// Go's own memory, so that a record which is never released is still collected.
	builder := array.NewRecordBuilder(memory.NewGoAllocator(), s.Schema)
	defer builder.Release()
	encoders := make([]encoder, len(s.table.Fields))
	for i, f := range s.table.Fields {
		encoders[i] = encoderOf(builder.Field(i), f.Type)
	}
	err = endpoint.Each(rows, func(b *batch.Batch) error {
		for i, c := range b.Columns {
			if row, err := encode(builder.Field(i), encoders[i], c); err != nil {
				return s.valueError(b, c, row, err)
			}
		}
		select {
		case s.Records <- builder.NewRecordBatch():
			written += int64(b.Len())
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	})
	return written, err
}

func (s *Sink) valueError(b *batch.Batch, c *batch.Column, row int, reason error) error {
	name, keyed := s.table.Table.Name, convert.Table{Key: s.table.Key}
	if keyed.Key == nil {
		keyed.Key = []int{0}
	}
	return &convert.ValueError{
		Table: name.String(), Column: c.Name, Key: keyed.KeyOf(b, row), Value: convert.Show(c, row),
		Reason: reason, Advice: "to keep it as text, add " + convert.CastFlag(name, c.Name, "to string"),
	}
}

// Commit is part of endpoint.Output.
func (*Sink) Commit(context.Context, []string) error { return nil }

// Abort is part of endpoint.Output.
func (*Sink) Abort(context.Context) error { return nil }
