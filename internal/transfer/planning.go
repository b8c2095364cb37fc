package transfer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/job"
)

// makePlan sets r.plan to what a copy would do.
func (r *run) makePlan(ctx context.Context) error {
	if err := r.parse(); err != nil {
		return err
	} else if r.targetAddress.IsData() {
		if err = r.planExport(ctx); errors.Is(err, errNothingLeft) {
			return nil
		}
		return err
	}
	if err := r.open(ctx); err != nil {
		return err
	}
	if _, err := r.meetEarlier(ctx); err != nil {
		return err
	}
	if len(r.job.Before) > 0 {
		r.caveats = append(r.caveats, "The statements of --before have not run, so this is the plan for the target as it stands.")
	}
	if r.plan == nil {
		return r.foretell(ctx, r.design(ctx))
	}
	r.plan.Caveats = append(r.plan.Caveats, r.caveats...)
	r.emit(event.Event{Kind: event.Planned, Plan: r.plan})
	return nil
}

// open connects to both sides, takes the snapshot that the copy will read, and starts a planner.
func (r *run) open(ctx context.Context) error {
	if err := r.connect(ctx); err != nil {
		return err
	}
	return r.readCatalogs(ctx)
}

func (r *run) readCatalogs(ctx context.Context) error {
	if source, ok := r.source.(endpoint.Replayable); ok {
		return r.readScript(ctx, source)
	}
	in := &r.inputs
	return r.step(ctx, event.Event{Section: event.Before, Step: "Read catalogs", Object: r.sourceAddress.String()}, func() (_ int, err error) {
		if in.Selection, err = r.openSnapshot(ctx); err != nil {
			return 0, err
		}
		in.Source = r.snapshot.Catalog()
		if r.sink != nil {
			return len(in.Source.Tables), r.startExport()
		}
		r.foresee(nil)
		if r.planner, err = plan.New(*in); err != nil {
			return 0, err
		}
		r.stepper = r.planner
		if err := r.refuseItself(r.planner.Targets()); err != nil {
			return 0, err
		}
		return len(in.Source.Tables), r.inspect(ctx)
	})
}

// foresee tells a target what is coming, before even the hooks have run.
func (r *run) foresee(script []endpoint.Statement) {
	if target, ok := r.target.(endpoint.Foreseer); ok {
		sql := slices.Concat(r.job.Before, r.job.AfterSchema, r.job.After, r.job.Casts)
		for _, s := range script {
			sql = append(sql, s.SQL...)
		}
		target.Foresee(r.inputs.Source, sql)
	}
}

// places tell where a job writes.
type places interface {
	Targets() []catalog.Name
	Schemas() []string
}

func (r *run) places() places {
	if r.replay != nil {
		return r.replay
	}
	return r.planner
}

// inspect sets r.existing, unless that still holds.
func (r *run) inspect(ctx context.Context) error {
	switch {
	case r.existing != nil:
	case r.session == nil:
		r.existing = &catalog.Catalog{Schemas: []string{r.inputs.Schema}}
	default:
		return r.retry(ctx, func(error) (err error) {
			if r.existing, err = r.session.Inspect(ctx, r.places().Schemas()); err != nil {
				return fmt.Errorf("inspect the target: %w", err)
			}
			return nil
		})
	}
	return nil
}

// findTies adds to r.existing what a job must know that replaces tables.
func (r *run) findTies(ctx context.Context) error {
	target, ok := r.session.(endpoint.Replaceable)
	if !ok || r.job.IfExists != job.Replace || len(r.existing.Tables) == 0 || r.existing.Ties != nil {
		return nil
	}
	return r.inTarget(ctx, func() error { return target.FindTies(ctx, r.planner.Schemas(), r.existing) })
}

// design has the planner make a new plan.
func (r *run) design(ctx context.Context) error {
	if err := r.inspect(ctx); err != nil {
		return err
	} else if r.replay != nil {
		return r.designReplay(ctx)
	}
	if err := r.findTies(ctx); err != nil {
		return err
	}
	questions, err := r.stepper.Begin(r.existing)
	if err == nil {
		// The target may spell a name otherwise.
		err = r.refuseItself(r.planner.Targets())
	}
	if err != nil {
		return err
	}
	answers, err := r.answer(ctx, questions)
	if err != nil {
		return err
	}
	p, err := r.stepper.Finish(answers)
	if p == nil {
		return err
	}
	dropped, refused := r.checkOthers(ctx, p)
	if refused != nil {
		return refused
	}
	if r.setPlan(p); r.sink != nil {
		r.fitToSink(p)
	}
	p.Source.Address, p.Caveats = r.sourceAddress.String(), slices.Concat(p.Caveats, r.snapshot.Caveats(), r.caveats, dropped)
	if r.job.Target != "" {
		p.Target.Address = r.targetAddress.String()
	}
	if err == nil {
		err = r.checkConditions(ctx)
	}
	if err == nil {
		err = r.readMarks(ctx)
	}
	r.emit(event.Event{Kind: event.Planned, Plan: p})
	return err
}

func (r *run) checkConditions(ctx context.Context) error {
	var failed []string
	var refusal string
	for _, c := range r.plan.Conditions {
		if refusal != "" && c.Refusal != refusal {
			continue
		}
		met, err := r.meets(ctx, c)
		if errors.Is(err, endpoint.ErrDenied) {
			return fmt.Errorf("the copy must make sure that it harms no row of the target's table %s, and needs SELECT on it for that: %w", c.Table, err)
		} else if err != nil {
			return fmt.Errorf("look into the target's table %s: %w", c.Table, err)
		}
		if !met {
			failed, refusal = append(failed, c.Table.String()), c.Refusal
		}
	}
	if failed != nil {
		return &plan.RefusedError{Reason: fmt.Sprintf(refusal, plan.Some(failed)), Exists: r.plan.Tables[0].Mode == plan.Fill}
	}
	return nil
}

func (r *run) meets(ctx context.Context, c plan.Condition) (bool, error) {
	if c.Query == "" {
		return r.session.Empty(ctx, c.Table)
	}
	rows, err := r.session.Query(ctx, c.Query)
	return len(rows) == 0, err
}

// noRows is a stream without any.
type noRows struct{}

func (noRows) Next() (*batch.Batch, error) { return nil, io.EOF }

// tryWrites makes sure that a table which is to lose its rows can be given new ones.
func (r *run) tryWrites(ctx context.Context) error {
	undo := errors.New("it was only a trial")
	for _, t := range r.plan.Tables {
		if t.Mode != plan.Truncate || r.replay != nil {
			continue
		}
		trial := func(tx endpoint.Session) error {
			before, _ := r.silence(t)
			if err := execAny(ctx, tx, before); err != nil {
				return err
			}
			_, err := tx.Write(ctx, endpoint.WriteRequest{Table: t.Into, Fields: t.Load.WriteFields()}, noRows{})
			return cmp.Or(err, undo)
		}
		if err := r.retry(ctx, func(error) error { return r.session.Transact(ctx, trial) }); !errors.Is(err, undo) {
			return fmt.Errorf("target: table %s cannot be loaded, so no table was emptied: %w", t.Target, err)
		}
	}
	return nil
}
