package transfer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/convert"
	"github.com/decantdb/decant/internal/ledger"
	"github.com/decantdb/decant/internal/plan"
)

// A tableError tells which of a unit's tables was being loaded.
type tableError struct {
	error
	table *plan.Table
}

func (e *tableError) Unwrap() error { return e.error }

// loadShares writes a unit's rows within its transaction.
func (a *attempt) loadShares(ctx context.Context, tx endpoint.Session) error {
	if a.unit.work != nil {
		return a.unit.work(a, tx)
	}
	// staged are the shares whose stages are open: one, or those of a cycle so far.
	var staged []int
	for i, s := range a.unit.shares {
		t, opening := s.table, s.table.Setup
		if t.Stage != nil {
			staged, opening = append(staged, i), slices.Concat(opening, t.Stage.Create)
		}
		if err := execAny(ctx, tx, opening); err != nil {
			return &tableError{loadError(t, adviseOnStage(t, err)), t}
		}
		for _, p := range s.pieces {
			if err := a.loadPiece(ctx, tx, t, p, &a.tallies[i]); err != nil {
				return &tableError{err, t}
			}
		}
		if t.Merge == nil {
			continue
		}
		if err := a.closeStages(ctx, tx, t, staged); err != nil {
			return &tableError{loadError(t, a.adviseOnRow(t, err)), t}
		}
		staged = nil
	}
	return nil
}

// closeStages moves the rows of a cycle, whose last table is t, and drops the stages of some shares.
func (a *attempt) closeStages(ctx context.Context, tx endpoint.Session, t *plan.Table, staged []int) error {
	if t.Cycle > 0 {
		added, err := merge(ctx, tx, t)
		if err != nil {
			return err
		}
		for n, i := range staged {
			a.tallies[i].Matched = a.tallies[i].Rows - added[n]
		}
	}
	var drop []string
	for _, i := range staged {
		drop = append(drop, a.unit.shares[i].table.Stage.Drop...)
	}
	return tx.Exec(ctx, drop...)
}

func adviseOnStage(t *plan.Table, err error) error {
	if t.Stage != nil && errors.Is(err, endpoint.ErrDenied) {
		return fmt.Errorf("%w; these rows go through a temporary table, so grant the right to create one, and to read %s", err, t.Target)
	}
	return err
}

func execAny(ctx context.Context, s endpoint.Session, statements []string) error {
	if len(statements) == 0 {
		return nil
	}
	return s.Exec(ctx, statements...)
}

func loadError(t *plan.Table, err error) error {
	return fmt.Errorf("target: load table %s: %w", t.Target, err)
}

func (r *run) requestFor(t *plan.Table, p ledger.Piece) endpoint.ReadRequest {
	return endpoint.ReadRequest{Table: r.tables[p.Part], Chunk: p.Chunk, Fields: t.Load.ReadFields()}
}

// loadPiece takes a piece from the source to the target, and makes sure that each row that was read is accounted for.
func (a *attempt) loadPiece(ctx context.Context, tx endpoint.Session, t *plan.Table, p ledger.Piece, tally *ledger.Tally) error {
	part := a.tables[p.Part]
	reader, err := cmp.Or(a.unit.from, a.snapshot).Read(ctx, a.requestFor(t, p))
	if err != nil {
		return fmt.Errorf("source: read table %s: %w", p.Part, err)
	}
	defer reader.Close()
	s := &stream{attempt: a, table: t, source: reader, converter: convert.New(a.interpreted(ctx, &t.Load, nil)), tally: tally}
	rejected := tally.Rejected
	put, writeErr := a.write(ctx, tx, s)
	tally.Matched += put.matched
	// A reader that stops half-way leaves its snapshot. Reading on also finds any other column to relax.
	if s.relaxing() || passing(writeErr) && a.retries() > 0 && (p.Chunk != endpoint.Chunk{} || part.Bytes <= maxChunkBytes || !a.ledger.Durable()) {
		s.drain()
	}
	switch {
	case a.unspooled != nil:
		return a.unspooled
	case misfit(s.err):
		return a.adviseOnRow(t, s.err)
	case s.err != nil && !errors.Is(s.err, io.EOF) && !errors.Is(s.err, errRelax):
		return fmt.Errorf("source: read table %s: %w", p.Part, s.err)
	case s.relaxing():
		return &relaxError{table: t, columns: s.converter.Relaxed()}
	case writeErr != nil:
		return loadError(t, a.adviseOnRow(t, writeErr))
	case s.err == nil || put.written+tally.Rejected-rejected != s.read:
		return loadError(t, fmt.Errorf("%d rows were read, but it took %d", s.read, put.written))
	}
	s.countConversions()
	return nil
}

// An outcome counts the rows that a target took, and those of them whose key it had.
type outcome struct{ written, matched int64 }

// put writes rows to their table, or to its stage and from there on. The stages of a cycle keep them.
func (r *run) put(ctx context.Context, tx endpoint.Session, t *plan.Table, rows endpoint.Batches) (o outcome, err error) {
	if t.Stage == nil {
		o.written, err = tx.Write(ctx, endpoint.WriteRequest{Table: t.Into, Fields: t.Load.WriteFields(), Bulk: t.Bulk}, rows)
		return o, err
	}
	if o.written, err = writeStage(ctx, tx, t, t.Stage, t.Load.WriteFields(), rows); err != nil || t.Cycle > 0 {
		return o, err
	}
	added, err := merge(ctx, tx, t)
	if err != nil {
		return o, err
	}
	o.matched = o.written - added[0]
	return o, tx.Exec(ctx, t.Stage.Clear...)
}

// writeStage numbers rows, which have some of a table's fields, on their way into a stage.
func writeStage(ctx context.Context, tx endpoint.Session, t *plan.Table, stage *plan.Stage, fields []batch.Field, rows endpoint.Batches) (int64, error) {
	order := batch.Field{Name: stage.Order, Type: catalog.Type{Kind: catalog.Int, Width: 64}}
	table := &catalog.Table{Name: stage.Name, Columns: append(slices.Clone(t.Into.Columns), &catalog.Column{Name: order.Name, Type: order.Type})}
	request := endpoint.WriteRequest{Table: table, Fields: append(slices.Clip(fields), order)}
	request.Bulk.Insert = t.Bulk.Insert // the hints are about the table itself
	return tx.Write(ctx, request, &numbered{rows: rows, order: batch.NewColumn(order)})
}

// merge returns the number of rows that were added to each table.
func merge(ctx context.Context, tx endpoint.Session, t *plan.Table) (added []int64, err error) {
	var rows [][]string
	for _, sql := range t.Merge {
		if rows, err = tx.Query(ctx, sql); err != nil {
			return nil, err
		}
	}
	for _, text := range rows[0] {
		n, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return nil, err
		}
		added = append(added, n)
	}
	return added, nil
}

// numbered adds a column that counts the rows from 1.
type numbered struct {
	rows  endpoint.Batches
	order *batch.Column
	count int64
}

func (n *numbered) Next() (*batch.Batch, error) {
	b, err := n.rows.Next()
	if err != nil {
		return nil, err
	}
	n.order.Reset()
	for range b.Len() {
		n.count++
		n.order.AppendInt64(n.count)
	}
	return b.With(append(slices.Clip(b.Columns), n.order)), nil
}
