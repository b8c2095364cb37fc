package transfer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/ledger"
	"github.com/decantdb/decant/internal/plan"
)

// patience is how long a cancelled run waits to learn what became of a statement.
const patience = 5 * time.Second

// outlasting returns a context that ends a little after ctx, so that a cancelled run knows what it has made.
func outlasting(ctx context.Context) (context.Context, context.CancelFunc) {
	patient, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(patience, cancel) })
	return patient, func() { stop(); cancel() }
}

func (r *run) applyPhase(ctx context.Context, phase endpoint.Phase) error {
	var all []pending
	for at, s := range r.plan.Statements {
		if s.Phase == phase {
			all = append(all, pending{at: at})
		}
	}
	return r.applyAll(ctx, all)
}

// isApplied reports whether a statement has run, or has failed without ending the run.
func (r *run) isApplied(at int) bool {
	_, refused := r.refused.Load(at)
	return refused || r.ledger.Has(ledger.Step(at))
}

// apply runs one of the plan's statements, unless it has run. Only the errors that must end the run are returned.
func (r *run) apply(ctx context.Context, p pending) error {
	at, of := p.at, p.of
	s, entry := r.plan.Statements[at], ledger.Step(at)
	if r.isApplied(at) {
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	// Where a statement commits before its entry, the earlier process may have got no further than that.
	maybe := p.maybe || r.resumed && (s.Phase != endpoint.PhaseBefore || at == r.interrupted)
	err := r.perform(ctx, s, entry, of, maybe, func() (bool, error) { return r.orderIndex(ctx, at, of) })
	if err == nil {
		return nil
	}
	if r.ends(ctx, s, err) {
		return fmt.Errorf("target: %s: %w", s.Object, err)
	}
	r.refused.Store(at, true)
	return r.record(ctx, ledger.Failed(at), nil)
}

// ends reports whether the failure of a statement must end the run.
func (r *run) ends(ctx context.Context, s endpoint.Statement, err error) bool {
	return s.Phase == endpoint.PhaseBefore || s.Phase == endpoint.PhasePublish || s.Essential || r.undecided || ctx.Err() != nil ||
		passing(err) || errors.Is(err, endpoint.ErrFull) || errors.Is(err, ledger.ErrTakenOver)
}

// perform runs a statement as a step, and enters it in the ledger if entry is not empty. maybe means that it may have run before.
// elsewhere, if set, reports whether another process has run it.
func (r *run) perform(ctx context.Context, s endpoint.Statement, entry string, of *plan.Table, maybe bool, elsewhere func() (bool, error)) error {
	return r.step(ctx, eventOf(s, of), func() (int, error) {
		if elsewhere != nil {
			if done, err := elsewhere(); done || err != nil {
				return 1, err
			}
		}
		attempt := func(last error) error {
			maybe = maybe || errors.Is(last, endpoint.ErrConnection) || errors.Is(last, ledger.ErrTakenOver)
			return r.attemptPatiently(ctx, s.Phase, func(ctx context.Context) error { return r.attemptStatement(ctx, s, entry, maybe) })
		}
		err := r.locally(ctx, func() error { return r.retry(ctx, attempt) })
		if err != nil && s.Advice != "" && !passing(err) {
			err = fmt.Errorf("%w; %s", err, s.Advice)
		}
		return 1, err
	})
}

func eventOf(s endpoint.Statement, of *plan.Table) event.Event {
	e := event.Event{Section: event.After, Step: s.Step, Object: s.Object, Table: of}
	if s.Phase == endpoint.PhaseBefore {
		e.Section = event.Before
	}
	return e
}

// attemptPatiently lets an attempt outlast a cancellation, in the phases whose work a stopped run must know of.
func (r *run) attemptPatiently(ctx context.Context, phase endpoint.Phase, attempt func(context.Context) error) error {
	if phase != endpoint.PhaseBefore && phase != endpoint.PhasePublish {
		return attempt(ctx)
	}
	patient, cancel := outlasting(ctx)
	defer cancel()
	err := attempt(patient)
	r.unsure = err != nil && (patient.Err() != nil || errors.Is(err, endpoint.ErrConnection))
	return err
}

func (r *run) attemptStatement(ctx context.Context, s endpoint.Statement, entry string, maybe bool) error {
	if s.Violations != "" {
		if err := r.findViolations(ctx, s); err != nil {
			return err
		}
	}
	// A user who may not ask is left to try.
	if s.Needless != "" {
		if rows, err := r.session.Query(ctx, s.Needless); err == nil && len(rows) > 0 {
			s.SQL = nil
		}
	}
	err := r.execEntered(ctx, s, s.SQL, entry, maybe)
	if errors.Is(err, endpoint.ErrDenied) && s.Fallback != nil {
		err = r.execEntered(ctx, s, s.Fallback, entry, maybe)
	}
	if errors.Is(err, endpoint.ErrDenied) && s.Optional {
		r.notice("the %s is left out, as this user may not set it: %v", s.Object, err)
		err = r.execEntered(ctx, s, nil, entry, maybe)
	}
	if err == nil && entry != "" {
		r.ledger.Committed(entry, nil)
	}
	return err
}

// execEntered runs some SQL of a statement together with its entry where the engine can, and otherwise before it.
func (r *run) execEntered(ctx context.Context, s endpoint.Statement, sql []string, entry string, maybe bool) error {
	if len(sql) > 0 {
		sql = slices.Concat(s.Setup, sql)
	}
	enter := func(in endpoint.Session) error {
		if entry == "" {
			return nil
		}
		return r.enter(ctx, in, entry)
	}
	var err error
	if r.dialect.Traits().TransactionalDDL {
		err = r.session.Transact(ctx, func(tx endpoint.Session) error {
			if err := enter(tx); err != nil {
				return err
			}
			return execAny(ctx, tx, sql)
		})
	} else if err = r.execAlone(ctx, s, sql, maybe); err == nil {
		err = enter(r.session)
	}
	if errors.Is(err, ledger.ErrEntered) {
		return nil
	}
	return err
}

// execAlone runs SQL that commits by itself. If it may have run before, the error of a second time counts as success.
func (r *run) execAlone(ctx context.Context, s endpoint.Statement, sql []string, maybe bool) error {
	// No entry keeps a run that has been taken over from emptying its successor's tables.
	if s.Step == dialect.StepClear {
		if err := r.ledger.Check(ctx, r.session); err != nil {
			return err
		}
		r.clearing = r.clearing || len(sql) > len(s.Setup)+1
	}
	err := execAny(ctx, r.session, sql)
	switch publishes := s.Phase == endpoint.PhasePublish; {
	case !maybe || !errors.Is(err, endpoint.ErrExists) && (!publishes || !errors.Is(err, endpoint.ErrMissing)):
		return err
	case s.Step == dialect.StepTables && !r.resumed && r.byTarget[s.Table] != nil:
		// No row has been written yet, so a table with any is another's.
		if empty, lookErr := r.session.Empty(ctx, r.byTarget[s.Table].Into.Name); !empty {
			return cmp.Or(lookErr, err)
		}
	case publishes && r.staging():
		if gone, lookErr := r.stagedGone(ctx); !gone {
			return cmp.Or(lookErr, err)
		}
	}
	return nil
}

// stagedGone reports whether the staged tables have lost their names. The first tells for all, unless the swap can be cut short.
func (r *run) stagedGone(ctx context.Context) (bool, error) {
	for _, t := range r.plan.Tables {
		if t.Into.Name == t.Target {
			continue
		}
		if _, err := r.session.Empty(ctx, t.Into.Name); !errors.Is(err, endpoint.ErrMissing) {
			return false, err
		} else if r.swap().Undo == nil {
			break
		}
	}
	return true, nil
}

// swap returns the statement that gives staged tables their names. There must be one.
func (r *run) swap() endpoint.Statement {
	return r.plan.Statements[slices.IndexFunc(r.plan.Statements, func(s endpoint.Statement) bool { return s.Phase == endpoint.PhasePublish })]
}

// mayBeHalfSwapped reports whether some old tables may have been set aside, while some new ones lack their names.
func (r *run) mayBeHalfSwapped() bool {
	return r.ledger.Has(ledger.Publishing) && !r.ledger.Has(ledger.Abandoned) && r.staging() && r.swap().Undo != nil
}

// unswap gives those old tables their names back.
func (r *run) unswap(ctx context.Context) error {
	return r.session.Exec(ctx, slices.Concat(r.swap().Setup, r.swap().Undo)...)
}

func (r *run) findViolations(ctx context.Context, s endpoint.Statement) error {
	rows, err := r.session.Query(ctx, s.Violations)
	if err != nil || len(rows) == 0 {
		return err
	}
	keys := make([]string, len(rows))
	for i, row := range rows {
		keys[i] = "(" + strings.Join(row, ", ") + ")"
	}
	return fmt.Errorf("some rows have no parent, such as those with the keys %s%s", strings.Join(slices.Compact(keys), ", "), dialect.If(!r.undecided, "; they were kept"))
}

// inFlight returns the statement of a phase that an earlier process may have run without entering it, or -1.
func (r *run) inFlight(phase endpoint.Phase) int {
	if !r.resumed || phase == endpoint.PhaseAfter && (!r.phaseDone(endpoint.PhaseTable) || r.staging()) {
		return -1
	}
	for at, s := range r.plan.Statements {
		if s.Phase == phase && !r.ledger.Has(ledger.Step(at)) && !r.ledger.Has(ledger.Failed(at)) && !r.dialect.Traits().TransactionalDDL {
			return at
		}
	}
	return -1
}

// phaseDone reports whether the ledger has all statements of a phase.
func (r *run) phaseDone(phase endpoint.Phase) bool {
	for at, s := range r.plan.Statements {
		if s.Phase == phase && !r.ledger.Has(ledger.Step(at)) && !r.ledger.Has(ledger.Failed(at)) {
			return false
		}
	}
	return true
}

// unmake runs the Undo of a statement, and forgets the statement.
func (r *run) unmake(ctx context.Context, at int) error {
	s := r.plan.Statements[at]
	if len(s.Undo) > 0 {
		if err := r.session.Exec(ctx, slices.Concat(s.Setup, s.Undo)...); err != nil && !errors.Is(err, endpoint.ErrMissing) {
			return err
		}
	}
	return r.ledger.Forget(ctx, r.session, ledger.Step(at))
}
