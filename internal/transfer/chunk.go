package transfer

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/convert"
	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/plan"
)

// By default a table is cut into a few chunks for each job, so that all end at
// about the same time, within these sizes.
const (
	chunksPerJob  = 4
	minChunkBytes = 8 << 20
	maxChunkBytes = 256 << 20
	maxChunks     = 100_000
)

func (r *run) split(ctx context.Context, t *plan.Table) (pieces []piece, err error) {
	size := r.job.ChunkBytes
	if size == 0 {
		size = min(max(t.Bytes/int64(chunksPerJob*r.jobs), minChunkBytes), maxChunkBytes)
	}
	splitter, canSplit := r.snapshot.(endpoint.Splitter)
	for _, name := range t.Parts {
		part := r.tables[name]
		var chunks []endpoint.Chunk
		if count := min((part.Bytes+size-1)/size, maxChunks); canSplit && count > 1 && !t.Whole {
			if chunks, err = splitter.Split(ctx, part, int(count)); err != nil {
				return nil, fmt.Errorf("source: split table %s: %w", name, err)
			}
		}
		if len(chunks) == 0 {
			chunks = []endpoint.Chunk{{}}
		}
		for _, chunk := range chunks {
			pieces = append(pieces, piece{part: part, chunk: chunk})
		}
	}
	return pieces, nil
}

func (r *run) read(ctx context.Context, request endpoint.ReadRequest, use func(endpoint.Batches) error) error {
	reader, err := r.snapshot.Read(ctx, request)
	if err != nil {
		return err
	}
	defer reader.Close()
	return use(reader)
}

// errRelax ends a write that has met a NULL for a column that was created NOT NULL.
var errRelax = errors.New("a column must take NULLs first")

// copyChunk moves one chunk in one transaction. Columns are created NOT NULL in
// the hope that they hold no zero date; a chunk that finds one is rolled back,
// the column is relaxed, and the chunk runs again.
func (r *run) copyChunk(ctx context.Context, t *plan.Table, p piece) error {
	s, err := r.attempt(ctx, t, p, false)
	if !errors.Is(err, errRelax) {
		return err
	}
	r.emit(event.Event{Kind: event.Progress, Table: t, Rows: -s.rows, Bytes: -s.bytes})
	for _, spec := range s.converter.Relaxed() {
		if err := r.target.Exec(ctx, r.dialect.(endpoint.Relaxer).Relax(t.Into.Name, t.Into.Column(spec.Target))); err != nil {
			return fmt.Errorf("target: let %s.%s take NULLs: %w", t.Target, spec.Target, err)
		}
		r.emit(event.Event{Kind: event.Notice, Message: fmt.Sprintf("%s.%s holds zero dates, so it takes NULLs in the target", t.Source, spec.Source)})
	}
	_, err = r.attempt(ctx, t, p, true)
	return err
}

func (r *run) attempt(ctx context.Context, t *plan.Table, p piece, relaxed bool) (*stream, error) {
	s := &stream{run: r, table: t, converter: convert.New(&t.Load), relaxed: relaxed}
	var written int64
	var writeErr error
	readErr := r.read(ctx, endpoint.ReadRequest{Table: p.part, Chunk: p.chunk, Fields: t.Load.ReadFields()}, func(rows endpoint.Batches) error {
		s.source = rows
		written, writeErr = r.target.Write(ctx, endpoint.WriteRequest{Table: t.Into, Fields: t.Load.WriteFields()}, s)
		// Reading on keeps the reader in its snapshot, and finds any other such column.
		for errors.Is(s.err, errRelax) {
			_, _ = s.Next()
		}
		return nil
	})
	var misfit *convert.ValueError
	switch {
	case errors.As(s.err, &misfit):
		return s, misfit
	case readErr != nil || s.err != nil && !errors.Is(s.err, io.EOF):
		return s, fmt.Errorf("source: read table %s: %w", p.part.Name, errors.Join(readErr, s.err))
	case errors.Is(writeErr, errRelax):
		return s, errRelax
	case writeErr != nil:
		return s, fmt.Errorf("target: load table %s: %w", t.Target, writeErr)
	case written != s.rows || s.err == nil:
		return s, fmt.Errorf("target: load table %s: %d rows were sent, but it took %d", t.Target, s.rows, written)
	}
	r.emit(event.Event{Kind: event.ChunkDone, Table: t, Rows: s.rows, Bytes: s.bytes, Converted: s.converted()})
	return s, nil
}

// A stream hands a reader's batches to a writer, converted and counted.
type stream struct {
	*run
	table       *plan.Table
	source      endpoint.Batches
	converter   *convert.Converter
	relaxed     bool
	rows, bytes int64
	// err is what the last call returned.
	err error
}

func (s *stream) Next() (b *batch.Batch, err error) {
	defer func() { s.err = err }()
	if b, err = s.source.Next(); err != nil {
		return nil, err
	}
	if b, err = s.converter.Convert(b); err != nil {
		return nil, err
	}
	if !s.relaxed && len(s.converter.Relaxed()) > 0 {
		return nil, errRelax
	}
	s.rows, s.bytes = s.rows+int64(b.Len()), s.bytes+int64(b.Size())
	s.emit(event.Event{Kind: event.Progress, Table: s.table, Rows: int64(b.Len()), Bytes: int64(b.Size())})
	return b, nil
}

func (s *stream) converted() (counts []event.Converted) {
	positions := map[string]int{}
	for i, spec := range s.table.Load.Columns {
		positions[spec.Source] = i
	}
	for _, c := range s.table.Columns {
		for _, conversion := range c.Conversions {
			counts = append(counts, event.Converted{Column: c.Source, Conversion: conversion.Name, Values: s.converter.Count(positions[c.Source], conversion.Name)})
		}
	}
	return counts
}
