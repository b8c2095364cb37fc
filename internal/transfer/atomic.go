package transfer

import (
	"context"
	"errors"
	"slices"

	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/ledger"
	"github.com/decantdb/decant/internal/plan"
)

// copyAtomically does the whole job in one transaction, in which each unit and statement is a savepoint.
func (r *run) copyAtomically(ctx context.Context) error {
	lent := r.options.Transaction != nil
	unanswered, err := r.transactWhole(ctx, func() error {
		if err := r.connect(ctx); err != nil || lent {
			return err
		}
		return r.lookAround(ctx)
	}, func() error {
		if lent {
			if err := r.lookAround(ctx); err != nil {
				return err
			}
		}
		if err := r.within(ctx); err != nil {
			return err
		}
		return r.decide(ctx)
	})
	switch {
	case err == nil && lent:
		return nil
	case err == nil:
		return r.finishCommitted(ctx)
	case unanswered && !lent:
		return &StoppedError{Err: cause(ctx, err), State: "The commit got no answer, so the target has either all of the copy or none of it; decant verify tells which."}
	case r.ledger == nil && !r.ranBefore:
		return r.stopEarly(ctx, err)
	}
	return &StoppedError{Err: cause(ctx, err), State: "All that the copy had done was rolled back."}
}

// transactWhole calls prepare, and then work with one transaction for the run's session. unanswered means that its commit may have succeeded after all.
func (r *run) transactWhole(ctx context.Context, prepare, work func() error) (unanswered bool, err error) {
	var complete bool
	err = guard(func() error {
		if err := prepare(); err != nil {
			return err
		}
		defer func() { r.session, r.undecided = r.target, false }()
		return r.target.Transact(ctx, func(tx endpoint.Session) error {
			r.session, r.undecided = tx, true
			err := work()
			complete = err == nil
			return err
		})
	})()
	if r.failed != nil {
		r.failed()
	}
	return err != nil && complete && (errors.Is(err, endpoint.ErrConnection) || ctx.Err() != nil), err
}

func (r *run) lookAround(ctx context.Context) error {
	if err := r.readCatalogs(ctx); err != nil {
		return err
	}
	_, err := r.meetEarlier(ctx)
	return err
}

func (r *run) within(ctx context.Context) error {
	if err := r.runBefore(ctx); err != nil {
		return err
	}
	if err := r.design(ctx); err != nil {
		return err
	}
	if err := r.approve(ctx); err != nil {
		return err
	}
	return r.passWithin(ctx)
}

func (r *run) passWithin(ctx context.Context) error {
	// The plan's statements change how names are found, and only the end of a transaction would undo that.
	if query := r.dialect.Traits().Restorer; query != "" {
		rows, err := r.session.Query(ctx, query)
		if err != nil {
			return err
		}
		r.restore = rows[0]
	}
	if r.ledger = ledger.InMemory(r.header()); r.replaces() {
		if err := r.dropReplaced(ctx); err != nil {
			return err
		}
	}
	return r.pass(ctx)
}

// commits reports whether a statement would end the transaction. With tables that exist, those only move counters and gather statistics.
func (r *run) commits(s endpoint.Statement) bool {
	return !r.dialect.Traits().TransactionalDDL && len(s.SQL) > 0
}

// finishWithin is what follows the rows within the transaction.
func (r *run) finishWithin(ctx context.Context) error {
	if err := r.publish(ctx); err != nil {
		return err
	}
	for at, s := range r.plan.Statements {
		var err error
		if s.Phase == endpoint.PhaseAfter && !r.commits(s) {
			err = r.apply(ctx, pending{at: at})
		} else if s.Phase == endpoint.PhaseAfter && r.options.Transaction != nil && s.Step == dialect.StepCounters {
			err = r.noteLeftCounter(ctx, s)
		}
		if err != nil {
			return err
		}
	}
	if r.options.Transaction != nil && slices.ContainsFunc(r.plan.Tables, func(t *plan.Table) bool { return t.Computed != nil }) {
		r.notice("the values of generated columns are not compared with the source's, as they are not committed yet; Verify compares them")
	}
	if err := r.moveMarks(ctx); err != nil {
		return err
	}
	if err := execAny(ctx, r.session, r.restore); err != nil {
		return err
	}
	return r.runAfter(ctx)
}

func (r *run) noteLeftCounter(ctx context.Context, s endpoint.Statement) error {
	if s.Needless != "" {
		if rows, err := r.session.Query(ctx, s.Needless); err != nil || len(rows) > 0 {
			return err
		}
	}
	r.notice("the %s was not moved on to the source's, as that would commit the transaction", s.Object)
	return nil
}

// finishCommitted does what the transaction could not hold.
func (r *run) finishCommitted(ctx context.Context) error {
	err := guard(func() error {
		if err := r.checkRows(ctx); err != nil {
			return err
		}
		r.releaseSource()
		if err := r.applyPhase(ctx, endpoint.PhaseAfter); err != nil {
			return err
		}
		return r.moveMarks(ctx)
	})()
	if err != nil {
		return &StoppedError{Err: cause(ctx, err), State: "The copy was committed before this."}
	}
	return nil
}
