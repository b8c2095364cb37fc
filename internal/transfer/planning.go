package transfer

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/cast"
	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/internal/profile"
	"github.com/decantdb/decant/job"
)

// makePlan connects to both sides, opens the snapshot that the copy will read, and sets r.plan.
func (r *run) makePlan(ctx context.Context) error {
	in := plan.Inputs{Job: r.job}
	source, target, err := r.parse(&in)
	if err != nil {
		return err
	}
	if source.SameFile(target) {
		return plan.Refusef("the source and the target are the same file, which cannot be written while it is read; nothing was written. Copy to another file")
	}
	if r.source, err = connect(ctx, r, "source", &source, endpoint.Address.OpenSource); err != nil {
		return err
	}
	if r.job.Target != "" {
		if err := r.openTarget(ctx, target, &in); err != nil {
			return err
		}
	}
	r.dialect = in.Dialect
	var planner *plan.Planner
	var questions []plan.Question
	err = r.step(ctx, event.Event{Section: event.Before, Step: "Read catalogs", Object: source.String()}, func() (int, error) {
		if in.Selection, err = r.openSnapshot(ctx); err != nil {
			return 0, err
		}
		in.Source = r.snapshot.Catalog()
		if planner, err = plan.New(in); err != nil {
			return 0, err
		}
		existing := &catalog.Catalog{Schemas: []string{in.Schema}}
		if r.target != nil {
			if existing, err = r.target.Inspect(ctx, planner.Schemas()); err != nil {
				return 0, fmt.Errorf("inspect the target: %w", err)
			}
		}
		questions, err = planner.Begin(existing)
		return len(in.Source.Tables), err
	})
	if err != nil {
		return err
	}
	answers, err := r.answer(ctx, questions)
	if err != nil {
		return err
	}
	if r.plan, err = planner.Finish(answers); r.plan == nil {
		return err
	}
	r.plan.Source.Address, r.plan.Caveats = source.String(), append(r.plan.Caveats, r.snapshot.Caveats()...)
	if r.target != nil {
		r.plan.Target.Address = target.String()
	}
	if err == nil && r.job.Only == job.OnlyData {
		err = r.requireEmpty(ctx)
	}
	r.emit(event.Event{Kind: event.Planned, Plan: r.plan})
	return err
}

// parse finds all that is wrong with the job itself, before any connection is made.
func (r *run) parse(in *plan.Inputs) (source, target endpoint.Address, err error) {
	if err = r.job.Validate(); err != nil {
		return source, target, err
	}
	if in.Casts, err = cast.Parse(r.job.Casts); err != nil {
		return source, target, err
	}
	if r.job.Dialect != "" {
		if in.Dialect, err = endpoint.ParseDialect(r.job.Dialect); err != nil {
			return source, target, err
		}
	}
	if source, err = parseAddress("source", r.job.Source); err != nil {
		return source, target, err
	}
	switch {
	case r.job.Target != "":
		target, err = parseAddress("target", r.job.Target)
	case in.Dialect == nil || r.job.Only == job.OnlyData:
		err = job.Usagef("give a target, or --dialect to plan new tables without one")
	default:
		in.Schema = in.Dialect.Traits().UsualSchema
	}
	return source, target, err
}

func (r *run) openTarget(ctx context.Context, address endpoint.Address, in *plan.Inputs) (err error) {
	r.targetAddress = address
	if r.target, err = connect(ctx, r, "target", &r.targetAddress, endpoint.Address.OpenTarget); err != nil {
		return err
	}
	engine := r.target.Engine()
	if in.Dialect != nil {
		asked := in.Dialect.Engine()
		if asked.Family != engine.Family {
			return job.Usagef("--dialect %s does not fit the target, which is %s", r.job.Dialect, engine)
		}
		if asked.Name != engine.Name || len(asked.Version) > 0 {
			engine.Name, engine.Version = asked.Name, asked.Version
		}
	}
	if limit := r.target.Writers(); limit > 0 {
		r.jobs = min(r.jobs, limit)
	}
	in.Schema = r.target.Schema()
	in.Dialect, err = endpoint.DialectOf(engine)
	return err
}

func (r *run) requireEmpty(ctx context.Context) error {
	var filled []string
	for _, t := range r.plan.Tables {
		empty, err := r.target.Empty(ctx, t.Target)
		if err != nil {
			return fmt.Errorf("look into the target's table %s: %w", t.Target, err)
		}
		if !empty {
			filled = append(filled, t.Target.String())
		}
	}
	if len(filled) > 0 {
		return plan.Refusef("--only data loads into empty tables, but the target has rows in %s; nothing was written", plan.Some(filled))
	}
	return nil
}

// answer scans the columns that the planner asks about, within the snapshot.
func (r *run) answer(ctx context.Context, questions []plan.Question) ([][]*catalog.Profile, error) {
	if len(questions) == 0 {
		return nil, nil
	}
	answers := make([][]*catalog.Profile, len(questions))
	err := r.step(ctx, event.Event{Section: event.Before, Step: "Scan values", Object: "columns whose type depends on their values"}, func() (int, error) {
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(r.snapshot.Readers())
		for i, q := range questions {
			group.Go(guard(func() (err error) {
				if answers[i], err = r.scan(ctx, q); err != nil {
					return fmt.Errorf("scan table %s: %w", q.Table, err)
				}
				return nil
			}))
		}
		return len(questions), group.Wait()
	})
	return answers, err
}

func (r *run) scan(ctx context.Context, q plan.Question) ([]*catalog.Profile, error) {
	profilers := make([]*profile.Profiler, len(q.Fields))
	for i, declared := range q.Declared {
		profilers[i] = profile.New(declared, q.Keyed[i])
	}
	for _, part := range q.Parts {
		err := r.read(ctx, endpoint.ReadRequest{Table: part, Fields: q.Fields}, func(rows endpoint.Batches) error {
			return endpoint.Each(rows, func(b *batch.Batch) error {
				for i, p := range profilers {
					p.Add(b.Columns[i])
				}
				return nil
			})
		})
		if err != nil {
			return nil, err
		}
	}
	profiles := make([]*catalog.Profile, len(profilers))
	for i, p := range profilers {
		profiles[i] = p.Result()
	}
	return profiles, nil
}
