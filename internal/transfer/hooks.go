package transfer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/jobfile"
	"github.com/decantdb/decant/internal/ledger"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/internal/statement"
	"github.com/decantdb/decant/job"
)

// The statements of hooks are in no plan, log or report, as they may hold passwords.
// They are never retried: after a lost connection, nothing tells whether one has run.

const ranBefore = "The statements of --before have run."

// expandHooks reads the files that hooks include, once.
func (r *run) expandHooks() (err error) {
	if r.expanded {
		return nil
	}
	j := *r.job
	for _, hooks := range []*[]string{&j.Before, &j.AfterSchema, &j.After} {
		*hooks = slices.Clone(*hooks)
		for i, sql := range *hooks {
			if (*hooks)[i], err = jobfile.Expand(sql); err != nil {
				return err
			}
		}
	}
	r.job, r.inputs.Job, r.expanded = &j, &j, true
	return nil
}

// runBefore comes before the target is planned for, so that it can make or change the tables.
func (r *run) runBefore(ctx context.Context) error {
	if len(r.job.Before) > 0 {
		if err := r.reach(ctx, Preparing, GiveUp); err != nil {
			return err
		}
	}
	for i, sql := range r.job.Before {
		if err := r.hook(ctx, r.session, event.Before, i, sql); err != nil {
			return err
		}
		r.ranBefore, r.existing = true, nil
	}
	if r.ranBefore {
		return r.relocate(ctx)
	}
	return nil
}

// foretell takes the error of a plan for tables that the hooks are yet to make or change, and plans for tables of text in their place.
func (r *run) foretell(ctx context.Context, err error) error {
	refused, _ := errors.AsType[*plan.RefusedError](err)
	if refused == nil || r.plan != nil || r.planner == nil || len(r.job.Before) == 0 || r.job.Only != job.OnlyData {
		return err
	}
	if r.planner, err = plan.New(r.inputs); err != nil {
		return err
	}
	r.stepper, r.existing = r.planner, r.planner.Foretold()
	r.caveats[len(r.caveats)-1] = "The statements of --before have not run, and must make the tables or mend them. Until then their columns are shown as text. As things stand: " +
		strings.Replace(refused.Reason, "; nothing was written", "", 1)
	return r.design(ctx)
}

// runAfter leaves out the statements that follow one which fails.
func (r *run) runAfter(ctx context.Context) error {
	if len(r.job.After) == 0 {
		return nil
	}
	if r.differs.Load() {
		r.notice("the statements of --after were not run, as the target differs from the source")
		return nil
	}
	if err := r.reach(ctx, Finishing, GiveUp); err != nil {
		return err
	}
	// They may change the rows, which a resumed run must then not put back.
	if err := r.record(ctx, ledger.Final, nil); err != nil {
		return err
	}
	session := r.session
	// Only a new connection has the search path that the copy has given the database.
	if !r.undecided && slices.ContainsFunc(r.plan.Statements, func(s endpoint.Statement) bool { return s.Step == dialect.StepSearchPath }) {
		fresh, err := r.targetAddress.OpenTarget(ctx)
		if err != nil {
			return fmt.Errorf("target: %w", err)
		}
		defer fresh.Close()
		session = fresh
	}
	for i, sql := range r.job.After {
		entry := ledger.Hook(i, sql)
		if r.ledger.Has(entry) {
			continue
		}
		if err := r.hook(ctx, session, event.After, i, sql); err != nil {
			if !r.undecided && !passing(err) && ctx.Err() == nil {
				err = nil // it is a failed step
			}
			return err
		}
		if err := r.record(ctx, entry, nil); err != nil {
			return err
		}
	}
	return nil
}

// enforcing has a statement run with foreign keys as the engine's own clients have them.
func (r *run) enforcing(sql string) []string {
	return slices.DeleteFunc([]string{r.dialect.Traits().Enforce, sql}, func(s string) bool { return s == "" })
}

func (r *run) hook(ctx context.Context, session endpoint.Session, section event.Section, position int, sql string) error {
	object := fmt.Sprintf("statement %d of --%s", position+1, section)
	err := r.step(ctx, event.Event{Section: section, Step: "Run --" + string(section), Object: object}, func() (int, error) {
		return 1, statement.Unquoted(session.Exec(ctx, r.enforcing(sql)...), sql)
	})
	if err != nil {
		return fmt.Errorf("target: %s: %w", object, err)
	}
	return nil
}
