package transfer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/job"
)

// undoPatience is how long one step of a clean-up may take.
const undoPatience = 20 * time.Second

// A StoppedError is a copy that ended early, with the state that it left the target in.
type StoppedError struct {
	Err   error
	State string
}

func (e *StoppedError) Error() string { return e.Err.Error() + "\n" + e.State }
func (e *StoppedError) Unwrap() error { return e.Err }

func (r *run) execute(ctx context.Context) error {
	var made []endpoint.Statement
	for _, s := range r.plan.Statements {
		if s.Phase != endpoint.PhaseBefore {
			continue
		}
		if err := r.apply(ctx, s, nil); err != nil {
			return &StoppedError{Err: cause(ctx, err), State: r.undo(ctx, made, nil)}
		}
		made = append(made, s)
	}
	loads := r.newSchedule()
	if err := loads.execute(ctx); err != nil && (!loads.loaded() || r.job.Only == job.OnlyData) {
		return &StoppedError{Err: cause(ctx, err), State: r.undo(ctx, made, loads.filled())}
	} else if err != nil {
		return unfinished(ctx, err)
	}
	r.releaseSource()
	for _, s := range r.plan.Statements {
		if s.Phase == endpoint.PhaseAfter {
			if err := r.apply(ctx, s, nil); err != nil {
				return unfinished(ctx, err)
			}
		}
	}
	return nil
}

func unfinished(ctx context.Context, err error) error {
	return &StoppedError{Err: cause(ctx, err), State: "All rows are in the target and were kept, but not all keys, indexes, counters and other objects have been made."}
}

// apply runs a statement, which may be one that finishes the table of. It returns only the errors that must end the run.
func (r *run) apply(ctx context.Context, s endpoint.Statement, of *plan.Table) error {
	section := event.After
	if s.Phase == endpoint.PhaseBefore {
		section = event.Before
	}
	err := r.step(ctx, event.Event{Section: section, Step: s.Step, Object: s.Object, Table: of}, func() (int, error) {
		if s.Violations != "" {
			if err := r.findViolations(ctx, s); err != nil {
				return 0, err
			}
		}
		if len(s.SQL) == 0 {
			return 1, nil
		}
		return 1, r.target.Exec(ctx, slices.Concat(s.Setup, s.SQL)...)
	})
	if err != nil && (s.Phase == endpoint.PhaseBefore || s.Essential || ctx.Err() != nil || errors.Is(err, endpoint.ErrConnection)) {
		return fmt.Errorf("target: %s: %w", s.Object, err)
	}
	return nil
}

func (r *run) findViolations(ctx context.Context, s endpoint.Statement) error {
	rows, err := r.target.Query(ctx, s.Violations)
	if err != nil || len(rows) == 0 {
		return err
	}
	keys := make([]string, len(rows))
	for i, row := range rows {
		keys[i] = "(" + strings.Join(row, ", ") + ")"
	}
	return fmt.Errorf("some rows have no parent, such as those with the keys %s; they were kept", strings.Join(slices.Compact(keys), ", "))
}

// undo removes what this run created, so that no half-filled table passes for a
// copy and the same command can be run again. It says what state that leaves.
func (r *run) undo(ctx context.Context, made []endpoint.Statement, filled []string) string {
	r.releaseSource()
	var left []string
	var lost bool
	for _, s := range slices.Backward(made) {
		if len(s.Undo) == 0 {
			continue
		}
		var err error
		if !lost {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), undoPatience)
			err = r.target.Exec(ctx, slices.Concat(s.Setup, s.Undo)...)
			lost = errors.Is(err, endpoint.ErrConnection) || ctx.Err() != nil
			cancel()
		}
		if err != nil || lost {
			left = append(left, s.Object)
		}
	}
	switch {
	case len(left) > 0:
		return "The copy is incomplete, and these could not be removed from the target: " + plan.Some(left) + "."
	case r.job.Only == job.OnlyData && len(filled) > 0:
		return "The copy is incomplete. These tables were empty and may now hold some of their rows: " + plan.Some(filled) + "."
	default:
		return "Nothing of the copy is left in the target."
	}
}
