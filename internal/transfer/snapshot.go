package transfer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/embed"
	"github.com/decantdb/decant/internal/excerpt"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/internal/statement"
	"github.com/decantdb/decant/job"
)

// openSnapshot chooses the tables and takes a snapshot of them. They have to be named before it, so
// it starts again if the snapshot has one more: rows may just have moved into a new partition.
func (r *run) openSnapshot(ctx context.Context) (*plan.Selection, error) {
	const attempts = 5
	for range attempts {
		relations, err := r.source.Relations(ctx, r.job.Schemas)
		if err != nil {
			return nil, fmt.Errorf("source: %w", err)
		}
		engine, err := r.sourceEngine(ctx)
		if err != nil {
			return nil, fmt.Errorf("source: %w", err)
		}
		selection, err := r.choose(engine, relations)
		if err != nil {
			return nil, err
		}
		if err := r.takeSnapshot(ctx, selection); err != nil {
			return nil, fmt.Errorf("source: %w", err)
		}
		again, err := r.choose(engine, slices.Concat(relations, r.snapshot.Relations()))
		if err != nil {
			return nil, err
		} else if !slices.ContainsFunc(again.Read(), func(t endpoint.Relation) bool { return r.tables[t.Name] == nil }) {
			if err := r.share(); err != nil {
				return nil, err
			}
			return selection, r.fitSnapshot(ctx, selection)
		}
		_ = r.snapshot.Close() // it has only read
		r.snapshot = nil
	}
	return nil, errors.New("source: new tables keep appearing: leave them out with --exclude, or name the others with --table")
}

func (r *run) choose(engine catalog.Engine, relations []endpoint.Relation) (*plan.Selection, error) {
	selection, err := plan.Select(r.job, engine, relations)
	if err == nil && r.helping != nil {
		selection.Keep(r.helping.table)
	}
	return selection, err
}

// sourceEngine is asked only where it bears on the choice of tables.
func (r *run) sourceEngine(ctx context.Context) (engine catalog.Engine, err error) {
	if mirror, ok := r.source.(endpoint.Mirror); ok && r.job.Conventions == job.Pgloader && len(r.job.Filters) > 0 {
		engine, _, err = mirror.Home(ctx)
	}
	return engine, err
}

func (r *run) takeSnapshot(ctx context.Context, selection *plan.Selection) (err error) {
	options := endpoint.SnapshotOptions{Schemas: selection.Schemas(r.job), Tables: selection.Read(), Readers: r.jobs, Loose: r.job.Consistency == job.ConsistencyNone}
	if options.Listing, options.Shared = r.options.Listing, r.options.Crew != nil; r.helping != nil {
		options.Join = r.token
	}
	for _, name := range selection.Queries {
		options.Queries = append(options.Queries, selection.Options[name].Query)
	}
	if err := r.watchSource(ctx); err != nil {
		return err
	}
	r.snapshot, err = r.source.Snapshot(ctx, options)
	if bad, ok := errors.AsType[*endpoint.QueryError](err); ok {
		return fmt.Errorf("--query %s: %w", selection.Queries[slices.Index(options.Queries, bad.Query)], statement.Unquoted(err, bad.Query))
	} else if err != nil {
		return err
	}
	r.indexTables()
	if i := slices.IndexFunc(options.Tables, func(t endpoint.Relation) bool { return r.tables[t.Name] == nil }); i >= 0 {
		return fmt.Errorf("table %s was dropped just now, or this user may not see its columns", options.Tables[i].Name)
	}
	return nil
}

func (r *run) indexTables() {
	r.tables = map[catalog.Name]*catalog.Table{}
	for _, t := range r.snapshot.Catalog().Tables {
		r.tables[t.Name] = t
	}
}

// fitSnapshot has the snapshot keep to the job's pace, and to its options for single tables.
func (r *run) fitSnapshot(ctx context.Context, selection *plan.Selection) (err error) {
	if err := selection.CheckFlags(r.tables, r.job.Secrets); err != nil {
		return err
	}
	querier, _ := r.snapshot.(endpoint.Querier)
	filterer, _ := r.snapshot.(endpoint.Filterer)
	paced := pace(r.snapshot, r.job)
	if r.gatherer, _ = r.snapshot.(endpoint.Gatherer); paced.limit != (batch.Limit{}) || len(r.job.Decodes) > 0 {
		r.gatherer = nil
	}
	decoded, err := r.decode(paced, &selection.Rules)
	if err != nil {
		return err
	}
	if r.excerpts, err = excerpt.Open(ctx, decoded, querier, filterer, selection); err != nil {
		return err
	}
	r.embedded = embed.Open(r.excerpts, func() *plan.Plan { return r.plan }, r.embedder)
	r.snapshot = r.embedded
	r.indexTables()
	for name := range r.tables {
		if r.rereads || r.job.Resume {
			r.excerpts.Hold(name)
		}
	}
	return nil
}

// renewSnapshot gives up the snapshot, and takes one of the source as it is now.
func (r *run) renewSnapshot(ctx context.Context) error {
	if r.replay != nil {
		return nil
	}
	r.releaseSource()
	err := r.openSource(ctx)
	if err == nil {
		r.inputs.Selection, err = r.openSnapshot(ctx)
	}
	if err == nil {
		r.inputs.Source = r.snapshot.Catalog()
	}
	return err
}

// settleAll gives Untyped columns the types that their values call for. A table whose values leave one open stays as it is.
func (r *run) settleAll(ctx context.Context) error {
	settler := r.snapshot.(endpoint.Settler)
	for _, t := range r.snapshot.Catalog().Tables {
		columns := slices.DeleteFunc(slices.Clone(t.Columns), func(c *catalog.Column) bool { return !c.Type.Untyped })
		fields := make([]batch.Field, len(columns))
		for i, c := range columns {
			fields[i].Name = c.Name
		}
		if len(fields) == 0 {
			continue
		}
		profiles, err := settler.Settle(ctx, t, fields)
		if _, open := errors.AsType[*endpoint.AmbiguousError](err); open {
			r.notice("%v", err)
			continue
		} else if err != nil {
			return fmt.Errorf("source: %w", err)
		}
		for i, c := range columns {
			c.Type = profiles[i].Type
		}
	}
	return nil
}
