package transfer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/convert"
	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/job"
	"github.com/decantdb/decant/value"
)

// compareComputed reads, on both sides, the generated columns that the target has computed anew. The
// same function can differ on rare values: each engine has its own table of upper and lower case.
// A difference is a failed step; only the end of ctx is returned.
func (r *run) compareComputed(ctx context.Context) error {
	tables := slices.DeleteFunc(slices.Clone(r.plan.Tables), func(t *plan.Table) bool { return t.Computed == nil })
	if len(tables) == 0 {
		return nil
	}
	_ = r.step(ctx, event.Event{Section: event.After, Step: "Generated values", Object: "generated columns"}, func() (int, error) {
		return len(tables), guard(func() error { return r.compareTables(ctx, tables) })()
	})
	return ctx.Err()
}

func (r *run) compareTables(ctx context.Context, tables []*plan.Table) error {
	options := endpoint.SnapshotOptions{Readers: 1, Loose: true}
	for _, t := range tables {
		if options.Tables = append(options.Tables, endpoint.Relation{Name: t.Target}); t.Target.Schema != "" && !slices.Contains(options.Schemas, t.Target.Schema) {
			options.Schemas = append(options.Schemas, t.Target.Schema)
		}
	}
	source, err := r.targetAddress.OpenSource(ctx)
	if err != nil {
		return fmt.Errorf("target: read them back: %w", err)
	}
	defer source.Close()
	target, err := source.Snapshot(ctx, options)
	if err != nil {
		return fmt.Errorf("target: read them back: %w", err)
	}
	defer target.Close()
	var faults []error
	for _, t := range tables {
		faults = append(faults, r.compareTable(ctx, target, t))
	}
	return errors.Join(faults...)
}

func (r *run) compareTable(ctx context.Context, target endpoint.Snapshot, t *plan.Table) error {
	seed := maphash.MakeSeed()
	want, got := make([]uint64, len(t.Computed.Columns)), make([]uint64, len(t.Computed.Columns))
	for _, part := range t.Parts {
		if err := sumColumns(ctx, r.snapshot, r.tables[part], t.Computed, seed, want); err != nil {
			return fmt.Errorf("source: %w", err)
		}
	}
	if err := sumTarget(ctx, target, t, seed, got); err != nil {
		return fmt.Errorf("target: %w", err)
	}
	var faults []error
	for i, spec := range t.Computed.Columns {
		advice := "to copy those into a plain column, add " + convert.CastFlag(t.Source, spec.Source, "drop extra")
		if r.job.Only == job.OnlyData {
			advice = "compare the two expressions"
		}
		if got[i] != want[i] {
			faults = append(faults, fmt.Errorf("the target computes other values for %s.%s than the source holds; %s", t.Target.Name, spec.Target, advice))
		}
	}
	return errors.Join(faults...)
}

func sumTarget(ctx context.Context, snapshot endpoint.Snapshot, t *plan.Table, seed maphash.Seed, sums []uint64) error {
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
	return endpoint.Each(reader, func(read *batch.Batch) error {
		b, err := converter.Convert(read)
		if err != nil {
			return err
		}
		for i, c := range b.Columns {
			sums[i] += sumColumn(c, seed)
		}
		return nil
	})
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
