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

const (
	// createPatience is how long a cancelled run waits to learn whether it has created an object.
	createPatience = 5 * time.Second
	// undoPatience is how long one step of a clean-up may take.
	undoPatience = 20 * time.Second
)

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
		if unknown, err := r.create(ctx, s); err != nil {
			left := r.undo(ctx, made)
			if unknown {
				left.unknown = s.Object
			}
			return &StoppedError{Err: cause(ctx, err), State: left.String()}
		}
		made = append(made, s)
	}
	loads := r.newSchedule()
	if err := loads.execute(ctx); err != nil && (!loads.loaded() || r.job.Only == job.OnlyData) {
		left := r.undo(ctx, made)
		if r.job.Only == job.OnlyData {
			left.filled = loads.filled()
		}
		return &StoppedError{Err: cause(ctx, err), State: left.String()}
	} else if err != nil {
		return unfinished(ctx, err)
	}
	if err := r.compareComputed(ctx); err != nil {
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

// create runs a statement of PhaseBefore to its end even if ctx ends, as only what is known
// to be this run's may be removed. unknown means that it may have worked, despite the error.
func (r *run) create(ctx context.Context, s endpoint.Statement) (unknown bool, err error) {
	if err := ctx.Err(); err != nil {
		return false, err
	}
	patient, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(createPatience, cancel) })()
	err = r.apply(patient, s, nil)
	return patient.Err() != nil || errors.Is(err, endpoint.ErrConnection), err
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
		var err error
		if s.Violations != "" {
			err = r.findViolations(ctx, s)
		}
		if err == nil && len(s.SQL) > 0 {
			err = r.target.Exec(ctx, slices.Concat(s.Setup, s.SQL)...)
		}
		if err != nil && s.Advice != "" && !errors.Is(err, endpoint.ErrConnection) {
			err = fmt.Errorf("%w; %s", err, s.Advice)
		}
		return 1, err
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
// copy and the same command can be run again.
func (r *run) undo(ctx context.Context, made []endpoint.Statement) (left remains) {
	r.releaseSource()
	var lost bool
	for _, s := range slices.Backward(made) {
		switch {
		case len(s.Undo) == 0:
			left.kept = append(left.kept, s.Object)
		case lost:
			left.stuck = append(left.stuck, s.Object)
		default:
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), undoPatience)
			if err := r.target.Exec(ctx, slices.Concat(s.Setup, s.Undo)...); err != nil {
				left.stuck, lost = append(left.stuck, s.Object), errors.Is(err, endpoint.ErrConnection) || ctx.Err() != nil
			}
			cancel()
		}
	}
	return left
}

// remains is what a stopped run leaves in the target.
type remains struct {
	// kept are the objects that are never removed, and stuck those that could not be.
	kept, stuck []string
	// unknown is an object whose statement got no answer.
	unknown string
	// filled are tables that were there before.
	filled []string
}

func (left remains) String() string {
	var sentences []string
	if len(left.stuck) > 0 {
		sentences = append(sentences, "These could not be removed from the target: "+plan.Some(slices.Concat(left.stuck, left.kept))+".")
	}
	if left.unknown != "" {
		sentences = append(sentences, "The "+left.unknown+" may have been created.")
	}
	if len(left.filled) > 0 {
		sentences = append(sentences, "These tables were empty and may now hold some of their rows: "+plan.Some(left.filled)+".")
	}
	switch {
	case len(sentences) > 0:
		return "The copy is incomplete. " + strings.Join(sentences, " ")
	case len(left.kept) > 0:
		return "Nothing of the copy is left in the target but " + plan.Some(left.kept) + "."
	default:
		return "Nothing of the copy is left in the target."
	}
}
