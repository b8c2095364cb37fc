package transfer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/job"
)

// readTarget takes a snapshot of the target that covers those of the tables that exist, and their partitions.
// It is a Splitter, and closing it closes its connections. It takes no lock that would stop the target's writers.
func (r *run) readTarget(ctx context.Context, names []catalog.Name, readers int) (endpoint.Snapshot, error) {
	if r.sink != nil {
		return r.sink.Stored(ctx, r.plan.Exported(), readers)
	}
	source, err := r.targetAddress.OpenMirror(ctx)
	if err != nil {
		return nil, fmt.Errorf("target: open it to read: %w", err)
	}
	snapshot, err := snapshotOf(ctx, source, names, exactly, readers)
	if err != nil {
		_ = source.Close() // it has only read
		return nil, fmt.Errorf("target: %w", err)
	}
	return &ownSnapshot{Snapshot: snapshot, source: source}, nil
}

func exactly(name catalog.Name) catalog.Name { return name }

// withFields gives a table of documents the columns of its plan: it has none of its own.
func (r *run) withFields(stored *catalog.Table, t *plan.Table) *catalog.Table {
	if r.inputs.Dialect == nil || r.inputs.Dialect.Traits().DocumentID == "" {
		return stored
	}
	described := *stored
	described.Columns = t.Into.Columns
	return &described
}

// snapshotOf covers the tables whose names match once they are spelled alike, and their partitions in any schema.
func snapshotOf(ctx context.Context, source endpoint.Source, names []catalog.Name, spell func(catalog.Name) catalog.Name, readers int) (endpoint.Snapshot, error) {
	relations, err := relationsAround(ctx, source, names)
	if err != nil {
		return nil, err
	}
	wanted, parents := map[catalog.Name]bool{}, map[catalog.Name]catalog.Name{}
	for _, name := range names {
		wanted[spell(name)] = true
	}
	for _, r := range relations {
		parents[r.Name] = r.PartitionOf
	}
	options := endpoint.SnapshotOptions{Readers: readers, Loose: true}
	for _, r := range relations {
		name := r.Name
		for name != (catalog.Name{}) && !wanted[spell(name)] {
			name = parents[name]
		}
		if name == (catalog.Name{}) || r.View {
			continue
		}
		if options.Tables = append(options.Tables, r); r.Name.Schema != "" && !slices.Contains(options.Schemas, r.Name.Schema) {
			options.Schemas = append(options.Schemas, r.Name.Schema)
		}
	}
	if options.Tables == nil {
		return noTables{}, nil
	}
	return source.Snapshot(ctx, options)
}

// relationsAround lists what the address reaches by itself, and what lies in the other schemas of some names.
// A schema that is not there has no tables.
func relationsAround(ctx context.Context, source endpoint.Source, names []catalog.Name) ([]endpoint.Relation, error) {
	relations, err := source.Relations(ctx, nil)
	if err != nil && !errors.As(err, new(*job.UsageError)) { // the address names no schema
		return nil, err
	}
	listed := map[string]bool{"": true}
	for _, r := range relations {
		listed[r.Name.Schema] = true
	}
	for _, name := range names {
		if listed[name.Schema] {
			continue
		}
		more, err := source.Relations(ctx, []string{name.Schema})
		if err != nil && !errors.Is(err, endpoint.ErrMissing) {
			return nil, err
		}
		relations, listed[name.Schema] = append(relations, more...), true
	}
	return relations, nil
}

// noTables is the snapshot of a target that has none of the tables.
type noTables struct{}

func (noTables) Catalog() *catalog.Catalog      { return &catalog.Catalog{} }
func (noTables) Relations() []endpoint.Relation { return nil }
func (noTables) Readers() int                   { return 1 }
func (noTables) Caveats() []string              { return nil }
func (noTables) Close() error                   { return nil }

func (noTables) Read(context.Context, endpoint.ReadRequest) (endpoint.Reader, error) {
	return nil, endpoint.ErrMissing
}

// An ownSnapshot is the only snapshot of its source.
type ownSnapshot struct {
	endpoint.Snapshot
	source endpoint.Source
}

func (s *ownSnapshot) Split(ctx context.Context, table *catalog.Table, chunks int) ([]endpoint.Chunk, error) {
	if splitter, ok := s.Snapshot.(endpoint.Splitter); ok {
		return splitter.Split(ctx, table, chunks)
	}
	return nil, nil
}

// gathererOf returns the Gatherer that a snapshot of the target is, or nil.
func gathererOf(stored endpoint.Snapshot) endpoint.Gatherer {
	if own, ok := stored.(*ownSnapshot); ok {
		stored = own.Snapshot
	}
	gatherer, _ := stored.(endpoint.Gatherer)
	return gatherer
}

func (s *ownSnapshot) Close() error { return errors.Join(s.Snapshot.Close(), s.source.Close()) }
