package transfer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/ledger"
	"github.com/decantdb/decant/internal/plan"
)

// A unit is the rows of one transaction: a chunk, or tables that must arrive together.
type unit struct {
	load *load
	// entry is its name in the ledger.
	entry string
	// piece is its number among the pieces of its table.
	piece, pieces int
	shares        []share
	// from, if set, is read in the place of the run's snapshot.
	from endpoint.Snapshot
	// contested means that another process of the same run may have tried it.
	contested bool
	// doubtful is an attempt whose commit got no answer.
	doubtful *attempt
	// work, if set, fills the shares in place of their pieces.
	work func(*attempt, endpoint.Session) error
}

// A share is what one table has in a unit.
type share struct {
	table  *plan.Table
	pieces []ledger.Piece
}

// An attempt is one run of a unit's transaction.
type attempt struct {
	*run
	unit *unit
	// tallies has one for each share.
	tallies []ledger.Tally
	// begun means that its transaction was opened, and complete that all was written and only the commit was left.
	begun, complete bool
	// relaxed means that columns have been made to take the NULLs of this unit.
	relaxed bool
	spooling
}

// errRestart is a failure that leaves part of a chunk behind, in a table without transactions or in a file.
var errRestart = errors.New("the chunk cannot be repeated")

// commit loads a unit exactly once. Its entry in the ledger is the first write of its
// transaction, so an attempt that follows a commit without an answer finds it there.
func (r *run) commit(ctx context.Context, u *unit) error {
	if u.entry == ledger.Appended && slices.ContainsFunc(u.load.tables, appendsForGood) {
		if err := r.record(ctx, ledger.Appending, nil); err != nil {
			return err
		}
	}
	return r.retry(ctx, func(error) error {
		defer u.load.takeTurn()()
		a := &attempt{run: r, unit: u, relaxed: r.sink != nil}
		err := a.try(ctx)
		if relax, ok := errors.AsType[*relaxError](err); ok {
			a.retract()
			if err = r.relax(ctx, relax); err != nil {
				return err
			}
			a = &attempt{run: r, unit: u, relaxed: true}
			err = a.try(ctx)
		}
		switch {
		case err == nil:
			a.confirm()
			return nil
		case errors.Is(err, ledger.ErrEntered) && u.contested:
			return r.concede(ctx, u, u.doubtful)
		case errors.Is(err, ledger.ErrEntered) && u.doubtful != nil:
			u.doubtful.confirm()
			return nil
		case errors.Is(err, ledger.ErrEntered):
			return ledger.ErrTakenOver
		case a.complete && (errors.Is(err, endpoint.ErrConnection) || ctx.Err() != nil):
			if u.doubtful = a; !r.ledger.Durable() {
				return finalError{fmt.Errorf("target: load table %s: %w; whether its last rows were committed is not known", u.shares[0].table.Target, err)}
			}
			r.doubt(a)
		default:
			a.retract()
		}
		return u.classify(a, err)
	})
}

// appendsForGood reports whether a table keeps appended rows that their transaction gives up.
func appendsForGood(t *plan.Table) bool { return t.Into.NoRollback && t.Mode == plan.Append }

// classify says what the failure of an attempt means for the next.
func (u *unit) classify(a *attempt, err error) error {
	// Between the two, each error says for itself whose it is.
	if a.complete || !a.begun {
		err = fmt.Errorf("target: load table %s: %w", u.shares[0].table.Target, err)
	}
	if errors.Is(err, endpoint.ErrConflict) {
		// Chunks that wait for each other's keys would do so again.
		u.load.serial.Store(true)
	}
	switch t := u.load.tables[0]; {
	case a.tallies == nil || !passing(err):
	case a.sink != nil && !a.layout.Parallel:
		return finalError{endpoint.Mark(err, errRestart)}
	case slices.ContainsFunc(u.load.tables, appendsForGood):
		return finalError{err}
	case t.Into.NoRollback && t.Mode.Exclusive():
		return finalError{endpoint.Mark(err, errRestart)}
	}
	return err
}

func (a *attempt) try(ctx context.Context) error {
	return a.transact(ctx, func(tx endpoint.Session) error {
		a.begun = true
		if err := a.enter(ctx, tx, a.unit.entry); errors.Is(err, ledger.ErrEntered) {
			return err
		} else if err != nil {
			return fmt.Errorf("target: %w", err)
		}
		if u := a.unit; u.doubtful != nil {
			u.doubtful.retract()
			u.doubtful = nil
		}
		a.tallies = make([]ledger.Tally, len(a.unit.shares))
		for i, s := range a.unit.shares {
			a.tallies[i].Table = a.position(s.table)
		}
		if err := a.loadSilently(ctx, tx); err != nil {
			return err
		}
		if err := a.keepRejects(); err != nil {
			return err
		}
		if err := a.ledger.Amend(ctx, tx, a.unit.entry, a.tallies); err != nil {
			return fmt.Errorf("target: %w", err)
		}
		a.complete = true
		return nil
	})
}

// transact has no transaction to give for files, whose pieces stand or fall by themselves.
func (r *run) transact(ctx context.Context, work func(endpoint.Session) error) error {
	if r.sink != nil {
		return work(nil)
	}
	return r.session.Transact(ctx, work)
}

// confirm follows an attempt's commit.
func (a *attempt) confirm() {
	a.resolve(a)
	a.ledger.Committed(a.unit.entry, a.tallies)
	a.report(a.unit.entry, a.tallies)
}

// retract follows an attempt that is known not to have committed.
func (a *attempt) retract() {
	a.resolve(a)
	a.withdrawRejects()
	for _, t := range a.tallies {
		a.emit(event.Event{Kind: event.Progress, Table: a.plan.Tables[t.Table], Rows: -t.Rows, Bytes: -t.Bytes})
	}
}
