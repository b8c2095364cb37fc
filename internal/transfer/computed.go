package transfer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"slices"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/convert"
	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/value"
)

// compareComputed reads the generated columns that another engine has computed anew, on both sides.
// The same function can differ on rare values: each engine has its own table of upper and lower case.
// A difference is a failed step; only an error that must end the run is returned.
func (r *run) compareComputed(ctx context.Context) error {
	for _, t := range r.plan.Tables {
		if t.Computed == nil {
			continue
		}
		err := r.step(ctx, event.Event{Section: event.After, Step: "Generated values", Object: "generated columns of " + t.Target.String()},
			func() (int, error) {
				return len(t.Computed.Columns), guard(func() error { return r.compareTable(ctx, t) })()
			})
		if err != nil && (ctx.Err() != nil || errors.Is(err, endpoint.ErrConnection)) {
			return err
		}
	}
	return nil
}

func (r *run) compareTable(ctx context.Context, t *plan.Table) error {
	seed := maphash.MakeSeed()
	want, got := make([]uint64, len(t.Computed.Columns)), make([]uint64, len(t.Computed.Columns))
	for _, part := range t.Parts {
		if err := sumColumns(ctx, r.snapshot, r.tables[part], t.Computed, seed, want); err != nil {
			return fmt.Errorf("source: %w", err)
		}
	}
	if err := r.sumTarget(ctx, t, seed, got); err != nil {
		return fmt.Errorf("target: %w", err)
	}
	var faults []error
	for i, spec := range t.Computed.Columns {
		if got[i] != want[i] {
			faults = append(faults, fmt.Errorf("the target computes other values for %s than the source holds; to copy those into a plain column, add %s",
				spec.Target, t.Computed.CastFlag(spec, "drop extra")))
		}
	}
	return errors.Join(faults...)
}

func (r *run) sumTarget(ctx context.Context, t *plan.Table, seed maphash.Seed, sums []uint64) error {
	source, err := r.targetAddress.OpenSource(ctx)
	if err != nil {
		return err
	}
	defer source.Close()
	options := endpoint.SnapshotOptions{Tables: []endpoint.Relation{{Name: t.Target}}, Readers: 1, Loose: true}
	if t.Target.Schema != "" {
		options.Schemas = []string{t.Target.Schema}
	}
	snapshot, err := source.Snapshot(ctx, options)
	if err != nil {
		return err
	}
	defer snapshot.Close()
	table := snapshot.Catalog().Table(t.Target)
	if table == nil {
		return fmt.Errorf("this user may not read table %s", t.Target)
	}
	back := &convert.Table{Name: t.Target, Key: []int{0}}
	for _, spec := range t.Computed.Columns {
		read := table.Column(spec.Target).Type
		if read.Cells {
			read = catalog.Type{Kind: catalog.Dynamic}
		}
		back.Columns = append(back.Columns, &convert.Spec{Source: spec.Target, Target: spec.Target, Read: read, Write: spec.Write})
	}
	return sumColumns(ctx, snapshot, table, back, seed, sums)
}

// sumColumns adds the hashes of each column's converted values to its sum, which their order does not change.
func sumColumns(ctx context.Context, from endpoint.Snapshot, table *catalog.Table, columns *convert.Table, seed maphash.Seed, sums []uint64) error {
	reader, err := from.Read(ctx, endpoint.ReadRequest{Table: table, Fields: columns.ReadFields()})
	if err != nil {
		return err
	}
	defer reader.Close()
	converter := convert.New(columns)
	for {
		b, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if b, err = converter.Convert(b); err != nil {
			return err
		}
		for i, c := range b.Columns {
			sums[i] += sumColumn(c, seed)
		}
	}
}

func sumColumn(c *batch.Column, seed maphash.Seed) (sum uint64) {
	format := value.FormatterOf(c.Type)
	var text []byte
	for i := range c.Len() {
		if c.IsNull(i) {
			continue
		}
		if text = format(text[:0], c, i); c.Type.Kind == catalog.Decimal && slices.Contains(text, '.') {
			text = bytes.TrimSuffix(value.TrimZeros(text), []byte("."))
		}
		if c.Type.Numeric() && string(text) == "-0" {
			text = text[1:]
		}
		sum += maphash.Bytes(seed, text)
	}
	return sum
}
