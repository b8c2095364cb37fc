package transfer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/internal/verify"
	"github.com/decantdb/decant/job"
)

// samples is how many of a table's differences are described.
const samples = 10

// Verify compares the source's rows with the target's, and only reads both. Differences are events, not an error.
func Verify(ctx context.Context, j *job.Copy, options Options) error {
	switch {
	case j.Target == "":
		return job.Usagef("a comparison needs a target")
	case j.Only == job.OnlySchema:
		return job.Usagef("verify compares rows, and --only schema copies none")
	}
	reading := *j
	reading.Atomic, reading.Resume, reading.Verify, reading.Before, reading.AfterSchema, reading.After = false, false, false, nil, nil, nil // they are about writing
	r := newRun(&reading, options)
	r.rereads = true
	defer r.close()
	return cause(ctx, guard(func() error { return r.verify(ctx) })())
}

func (r *run) verify(ctx context.Context) error {
	if err := r.parse(); err != nil {
		return err
	}
	if err := r.openSource(ctx); err != nil {
		return err
	} else if _, ok := r.source.(endpoint.Replayable); ok {
		return r.onlyReplayable()
	}
	var stored endpoint.Snapshot
	var err error
	if r.targetAddress.IsData() {
		if err = r.openSink(ctx); err == nil {
			stored, err = r.verifyFiles(ctx)
		}
	} else {
		var target endpoint.Source
		if target, err = dial(ctx, r, "target", &r.targetAddress, endpoint.Address.OpenMirror); err != nil {
			return err
		}
		defer target.Close()
		r.stored = target.Identity()
		stored, err = r.planComparison(ctx, target)
	}
	if stored != nil {
		defer stored.Close()
	}
	if err != nil {
		return err
	}
	r.plan.Source.Address, r.plan.Target.Address = r.sourceAddress.String(), r.targetAddress.String()
	r.plan.Caveats = append(r.plan.Caveats, r.snapshot.Caveats()...)
	r.emit(event.Event{Kind: event.Planned, Plan: r.plan})
	if err := r.sortEmbedded(ctx); err != nil {
		return err
	}
	r.reportOrphans()
	return r.eachTable(ctx, stored, r.plan.Tables, func(ctx context.Context, from sides, t *plan.Table) error {
		start := time.Now()
		r.emit(event.Event{Kind: event.TableStarted, Table: t, Count: 1})
		err := r.verifyTable(ctx, from, t, 0, r.progressOf(t))
		if err == nil {
			r.emit(event.Event{Kind: event.TableDone, Table: t, Took: time.Since(start)})
		}
		return err
	})
}

func (r *run) progressOf(t *plan.Table) func(rows, bytes int64) {
	return func(rows, bytes int64) { r.emit(event.Event{Kind: event.Progress, Table: t, Rows: rows, Bytes: bytes}) }
}

// planComparison takes both snapshots and sets r.plan. It returns the target's, if it got that far, even with an error.
func (r *run) planComparison(ctx context.Context, target endpoint.Source) (stored endpoint.Snapshot, err error) {
	mirror, ok := target.(endpoint.Mirror)
	if !ok {
		return nil, job.Usagef("%s can be the source of a comparison, but not its target", r.targetAddress)
	}
	in := &r.inputs
	r.embedder, _ = target.(endpoint.Embedder)
	engine, schema, err := mirror.Home(ctx)
	if err != nil {
		return nil, fmt.Errorf("target: %w", err)
	}
	if in.Schema = schema; in.Dialect != nil && in.Dialect.Engine().Family != engine.Family {
		return nil, job.Usagef("--dialect %s does not fit the target, which is %s", r.job.Dialect, engine)
	} else if in.Dialect == nil {
		if in.Dialect, err = endpoint.DialectOf(engine); err != nil {
			return nil, err
		}
	}
	if _, err := r.locate(ctx); err != nil {
		return nil, err
	} else if err := r.askZone(ctx); err != nil {
		return nil, err
	}
	var comparer *plan.Comparer
	var questions []plan.Question
	err = r.step(ctx, event.Event{Section: event.Before, Step: "Read catalogs", Object: r.sourceAddress.String()}, func() (_ int, err error) {
		if in.Selection, err = r.openSnapshot(ctx); err != nil {
			return 0, err
		}
		in.Source = r.snapshot.Catalog()
		if comparer, err = plan.NewComparer(*in); err != nil {
			return 0, err
		}
		if stored, err = snapshotOf(ctx, target, comparer.Targets(), catalog.Name.Folded, r.jobs); err != nil {
			return 0, fmt.Errorf("target: %w", err)
		}
		questions, err = comparer.Begin(stored.Catalog(), shared(r.identity, target.Identity()))
		return len(in.Source.Tables), err
	})
	if err != nil {
		return stored, err
	}
	answers, err := r.answer(ctx, questions)
	if err == nil {
		r.plan, err = comparer.Finish(answers)
	}
	return stored, err
}

// verifyCopy compares what a copy has written with the snapshot that it has read. Differences are events, not an error.
func (r *run) verifyCopy(ctx context.Context) error {
	tables := slices.DeleteFunc(slices.Clone(r.plan.Tables), func(t *plan.Table) bool { return len(t.Parts) == 0 })
	if len(tables) == 0 {
		return nil
	}
	return r.step(ctx, event.Event{Section: event.After, Step: "Verify", Object: "every value"}, func() (int, error) {
		stored, err := r.readTarget(ctx, targetsOf(tables), r.jobs)
		if err != nil {
			return 0, err
		}
		defer stored.Close()
		loaded := totals(r.ledger)
		return len(tables), r.eachTable(ctx, stored, tables, func(ctx context.Context, from sides, t *plan.Table) error {
			return r.verifyTable(ctx, from, t, loaded[t].Rejected, nil)
		})
	})
}

func targetsOf(tables []*plan.Table) (names []catalog.Name) {
	for _, t := range tables {
		names = append(names, t.Into.Name)
	}
	return names
}

func wantedOf(mode plan.Mode) verify.Rule {
	return cmp.Or(map[plan.Mode]verify.Rule{plan.Append: verify.Contained, plan.Upsert: verify.Matched, plan.InsertNew: verify.Present}[mode], verify.Equal)
}

func (r *run) verifyTable(ctx context.Context, from sides, t *plan.Table, rejected int64, progress func(rows, bytes int64)) error {
	start := time.Now()
	result, err := r.orderComparison(ctx, t, rejected, progress)
	if result == nil && err == nil {
		result, err = r.compareTable(ctx, from, t, rejected, progress)
	}
	if err != nil {
		return err
	}
	if result.Absent = t.Absent; result.Differs() {
		r.differs.Store(true)
	}
	r.emit(event.Event{Kind: event.Verified, Table: t, Result: result, Took: time.Since(start)})
	return nil
}

func (r *run) compareTable(ctx context.Context, from sides, t *plan.Table, rejected int64, progress func(rows, bytes int64)) (*verify.Result, error) {
	if r.comparesNothing(t) {
		return &verify.Result{Rule: wantedOf(t.Mode)}, nil
	}
	table, err := r.comparisonOfAll(from, t, rejected)
	if err != nil {
		return nil, err
	}
	// A value that the target could not be asked about is no difference.
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	table.Spell = r.arraySpellers(t, table.Columns)
	table.Columns, table.Samples, table.Progress = r.respelled(ctx, table.Columns, from.stored, table.Stored, fail), samples, progress
	result, err := verify.Compare(ctx, table)
	return result, cmp.Or(context.Cause(ctx), err)
}

func (r *run) comparesNothing(t *plan.Table) bool {
	columns, _ := t.Compared(r.tables[t.Source])
	return len(t.Load.Columns) == 0 || len(columns.Columns) == 0
}

// comparisonOfAll is comparison with all columns, by the rule of the table's mode.
func (r *run) comparisonOfAll(from sides, t *plan.Table, rejected int64) (verify.Table, error) {
	table, err := r.comparison(from.stored, t, rejected)
	table.Source.Snapshot, table.Rule = from.source, wantedOf(t.Mode)
	table.Columns, table.Key = t.Compared(r.tables[t.Source])
	return table, err
}

// comparison says where both sides of a table lie.
func (r *run) comparison(stored endpoint.Snapshot, t *plan.Table, rejected int64) (verify.Table, error) {
	table := verify.Table{Stored: stored.Catalog().Table(t.Into.Name), Rule: verify.Equal, Rejected: rejected, ChunkBytes: r.job.ChunkBytes}
	if table.Stored == nil {
		return table, fmt.Errorf("target: table %s is gone, or this user may not read it", t.Target)
	}
	table.Stored = r.withFields(table.Stored, t)
	table.Source.Snapshot, table.Target = r.snapshot, verify.Side{Snapshot: stored, Parts: verify.Parts(stored.Catalog(), table.Stored)}
	for _, part := range t.Parts {
		table.Source.Parts = append(table.Source.Parts, r.tables[part])
	}
	return table, nil
}
