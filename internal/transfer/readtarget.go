package transfer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
)

// readTarget takes a snapshot of the target that covers those of the tables that exist, and their partitions.
// It is a Splitter, and closing it closes its connections. It takes no lock that would stop the target's writers.
func (r *run) readTarget(ctx context.Context, names []catalog.Name, readers int) (endpoint.Snapshot, error) {
	source, err := r.targetAddress.OpenSource(ctx)
	if err != nil {
		return nil, fmt.Errorf("target: open it to read: %w", err)
	}
	var schemas []string
	wanted := map[catalog.Name]bool{}
	for _, name := range names {
		if wanted[name] = true; name.Schema != "" && !slices.Contains(schemas, name.Schema) {
			schemas = append(schemas, name.Schema)
		}
	}
	snapshot, err := snapshotOf(ctx, source, schemas, readers, func(name catalog.Name) bool { return wanted[name] })
	if err != nil {
		_ = source.Close() // it has only read
		return nil, fmt.Errorf("target: %w", err)
	}
	return &ownSnapshot{Snapshot: snapshot, source: source}, nil
}

// snapshotOf covers the wanted tables of some schemas, and their partitions in any schema.
func snapshotOf(ctx context.Context, source endpoint.Source, schemas []string, readers int, wanted func(catalog.Name) bool) (endpoint.Snapshot, error) {
	relations, err := source.Relations(ctx, nil)
	listed := func(schema string) bool {
		return slices.ContainsFunc(relations, func(r endpoint.Relation) bool { return r.Name.Schema == schema })
	}
	// An address may reach only one schema by default, or name none.
	if others := slices.DeleteFunc(slices.Clone(schemas), listed); len(others) > 0 {
		var more []endpoint.Relation
		more, err = source.Relations(ctx, others)
		relations = append(relations, more...)
	}
	if err != nil {
		return nil, err
	}
	parents := map[catalog.Name]catalog.Name{}
	for _, r := range relations {
		parents[r.Name] = r.PartitionOf
	}
	options := endpoint.SnapshotOptions{Schemas: schemas, Readers: readers, Loose: true}
	for _, r := range relations {
		name := r.Name
		for name != (catalog.Name{}) && !wanted(name) {
			name = parents[name]
		}
		if name != (catalog.Name{}) && !r.View {
			if options.Tables = append(options.Tables, r); r.Name.Schema != "" && !slices.Contains(options.Schemas, r.Name.Schema) {
				options.Schemas = append(options.Schemas, r.Name.Schema)
			}
		}
	}
	return source.Snapshot(ctx, options)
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

func (s *ownSnapshot) Close() error { return errors.Join(s.Snapshot.Close(), s.source.Close()) }
