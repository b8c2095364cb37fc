package transfer

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/job"
)

// errNothingLeft is a job to resume that turns out to be done.
var errNothingLeft = errors.New("nothing is left to do")

// resumeWithoutLedger follows the planning, with its error, of a job that was to resume and found no ledger. The run was
// killed either before it had one or after it had dropped it, and where that matters only the rows can tell which.
func (r *run) resumeWithoutLedger(ctx context.Context, planning error) error {
	refused, _ := errors.AsType[*plan.RefusedError](planning)
	exists := refused != nil && refused.Exists && r.job.Only != job.OnlySchema
	if planning != nil && !exists {
		return planning
	}
	if !exists {
		if doubles, err := r.mayDouble(ctx); err != nil || !doubles {
			return err
		}
	}
	if r.replay != nil {
		return r.replayWithoutLedger(ctx, planning)
	}
	all, none, err := r.findRows(ctx)
	switch {
	case err != nil:
		return err
	case all && (exists || !none):
		return r.nothingLeft()
	case exists:
		return plan.Refusef("there is no unfinished copy to resume, and the target's rows differ from the source's: %v", refused)
	case !none:
		return plan.Refusef("there is no unfinished copy to resume, and the target has only some of the source's rows, which appending would double; nothing was written. " +
			"decant verify --if-exists append shows which are missing. To append all rows, leave out --resume")
	}
	return nil
}

func (r *run) nothingLeft() error {
	r.notice("there is no unfinished copy to resume, and the target has all of the source's rows, so nothing was done")
	return errNothingLeft
}

// endedBeforeHooks keeps the hooks of a job to resume from running against a target that it has finished.
func (r *run) endedBeforeHooks(ctx context.Context) error {
	if err := r.inspect(ctx); err != nil || !r.job.Resume || len(r.job.Before) == 0 || r.job.Only == job.OnlySchema {
		return err
	}
	writes := r.writes()
	if mode := cmp.Or(r.job.IfExists, job.Fail); mode != job.Fail && mode != job.Append || !slices.ContainsFunc(r.existing.Tables, func(t *catalog.Table) bool { return writes(t.Name) }) {
		return nil
	}
	if all, none, err := r.findRows(ctx); err != nil || !all || none {
		return err
	}
	return r.nothingLeft()
}

// mayDouble reports whether the plan appends to a table that has rows.
func (r *run) mayDouble(ctx context.Context) (bool, error) {
	if r.sink != nil {
		return r.occupied && r.job.IfExists == job.Append, nil
	}
	for _, t := range r.plan.Tables {
		if t.Mode != plan.Append {
			continue
		}
		if empty, err := r.session.Empty(ctx, t.Target); err != nil || !empty {
			return true, err
		}
	}
	return false, nil
}

// findRows compares the two sides on connections of its own, and reports whether the target has all of the source's rows, and whether none.
func (r *run) findRows(ctx context.Context) (all, none bool, err error) {
	if r.replay != nil {
		all, err = r.replayed(ctx)
		return all, false, err
	}
	all, none = true, true
	options := Options{
		Source: r.options.Source,
		Events: func(e event.Event) {
			if found := e.Result; e.Kind == event.Verified {
				all = all && !found.Differs()
				none = none && (found.Missing+found.Changed >= found.SourceRows || slices.Contains(found.Absent, "table "+e.Table.Target.String()))
			}
		},
		Password: func(address string) (string, error) {
			if address == r.sourceAddress.String() {
				return string(r.sourceAddress.Password), nil
			}
			return string(r.targetAddress.Password), nil
		},
	}
	err = r.step(ctx, event.Event{Section: event.Before, Step: "Look for the rows", Object: "rows of an earlier run"}, func() (int, error) {
		return 1, Verify(ctx, r.job, options)
	})
	return all, none, err
}
