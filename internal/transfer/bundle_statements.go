package transfer

import (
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

// bundleStatements is the most that share a transaction. Each may hold several of the few thousand locks that a server has.
// Without transactions, a cancelled run waits for all of them, so there are half as many.
const bundleStatements = 100

// A pending statement is at a position in the plan, and may be one that finishes a table.
type pending struct {
	at int
	of *plan.Table
	// sent means that a lost session had it, and maybe that it counts as this run's if its object exists.
	sent, maybe bool
}

// applyAll is apply for each statement in turn. Quick ones that follow each other are sent together.
func (r *run) applyAll(ctx context.Context, all []pending) error {
	all = slices.DeleteFunc(all, func(p pending) bool { return r.isApplied(p.at) })
	for len(all) > 0 {
		some := all[:r.countAlike(all)]
		if len(some) > 1 {
			if err := r.applyTogether(ctx, some); err != nil {
				return fmt.Errorf("target: %s and %d more: %w", r.plan.Statements[some[0].at].Object, len(some)-1, err)
			}
		}
		for _, p := range some {
			if err := r.apply(ctx, p); err != nil {
				if (p.sent || p.maybe) && r.plan.Statements[p.at].Phase == endpoint.PhaseBefore {
					r.unsure = true // so the ledger stays, to tell what has been made
				}
				return err
			}
		}
		all = all[len(some):]
	}
	return nil
}

// countAlike is how many of the first statements can be sent together, and at least one.
func (r *run) countAlike(all []pending) int {
	first, n, most := r.plan.Statements[all[0].at], 1, bundleStatements
	if !r.dialect.Traits().TransactionalDDL {
		most /= 2
	}
	for ; r.isQuick(first) && n < min(len(all), most); n++ {
		if next := r.plan.Statements[all[n].at]; !r.isQuick(next) || !slices.Equal(next.Setup, first.Setup) {
			break
		}
	}
	return n
}

// isQuick reports whether a statement works on few rows, and cannot be left half done.
func (r *run) isQuick(s endpoint.Statement) bool {
	if !r.bundles() || s.Needless != "" || len(s.SQL) != 1 && !r.dialect.Traits().TransactionalDDL {
		return false
	}
	switch s.Step {
	case dialect.StepTypes, dialect.StepSequences, dialect.StepTables:
		return s.Phase == endpoint.PhaseBefore
	case dialect.StepPrimaryKeys, dialect.StepIndexes, dialect.StepChecks, dialect.StepForeignKeys, dialect.StepCounters, dialect.StepTriggers, dialect.StepStatistics:
		t := r.byTarget[s.Table]
		return t != nil && r.isSmall(t)
	}
	return false
}

// applyTogether leaves the statements that it has not run to apply, where the one that is to blame fails again by itself.
// It fails only where it cannot tell which have run, or must not go on.
func (r *run) applyTogether(ctx context.Context, all []pending) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	send := r.sendInTurn
	if r.dialect.Traits().TransactionalDDL {
		send = r.sendAsOne
	}
	start, done := time.Now(), 0
	err := r.locally(ctx, func() (err error) {
		if r.findsNoViolations(ctx, all) {
			done, err = send(ctx, all)
		}
		return err
	})
	took := time.Since(start) / time.Duration(max(done, 1))
	for _, p := range all[:done] {
		r.ledger.Committed(ledger.Step(p.at), nil)
		e := eventOf(r.plan.Statements[p.at], p.of)
		e.Kind = event.StepStarted
		r.emit(e)
		e.Kind, e.Count, e.Took = event.StepDone, 1, took
		r.emit(e)
	}
	return err
}

// findsNoViolations asks for those of all the statements at once, and reports false if it cannot tell.
func (r *run) findsNoViolations(ctx context.Context, all []pending) bool {
	var queries []string
	for _, p := range all {
		if sql := r.plan.Statements[p.at].Violations; sql != "" {
			queries = append(queries, "SELECT 1 FROM ("+sql+") v")
		}
	}
	if queries == nil {
		return true
	}
	var rows [][]string
	err := r.retry(ctx, func(error) (err error) {
		rows, err = r.session.Query(ctx, strings.Join(queries, " UNION ALL "))
		return err
	})
	return err == nil && len(rows) == 0
}

func entriesOf(all []pending) (entries []string) {
	for _, p := range all {
		entries = append(entries, ledger.Step(p.at))
	}
	return entries
}

// sendAsOne runs all of the statements or none, in one transaction with their entries.
func (r *run) sendAsOne(ctx context.Context, all []pending) (done int, err error) {
	first := r.plan.Statements[all[0].at]
	sql := slices.Clone(first.Setup)
	for _, p := range all {
		sql = append(sql, r.plan.Statements[p.at].SQL...)
	}
	// complete means that an attempt has come as far as its commit, so that any of the entries is then there with all.
	var complete bool
	attempt := func(ctx context.Context) error {
		err := r.session.Transact(ctx, func(tx endpoint.Session) (err error) {
			if err = r.enterAll(ctx, tx, entriesOf(all)); err == nil {
				err = execAny(ctx, tx, sql)
			}
			complete = complete || err == nil
			return err
		})
		switch {
		case complete && errors.Is(err, ledger.ErrEntered):
			return nil
		case errors.Is(err, endpoint.ErrConflict): // one by one they hold fewer locks
			return finalError{err}
		}
		return err
	}
	switch err := r.retry(ctx, func(error) error { return r.attemptPatiently(ctx, first.Phase, attempt) }); {
	case err == nil:
		return len(all), nil
	case passing(err) || ctx.Err() != nil || errors.Is(err, endpoint.ErrConnection):
		return 0, err
	}
	return 0, nil
}

// sendInTurn is for statements that commit by themselves. Each is followed by its entry, and the target stops at the
// first failure. So at most one can have run unentered, as when they go one by one.
func (r *run) sendInTurn(ctx context.Context, all []pending) (done int, err error) {
	first := r.plan.Statements[all[0].at]
	sql := slices.Clone(first.Setup)
	for _, p := range all {
		sql = append(append(sql, r.plan.Statements[p.at].SQL...), r.ledger.Entering(ledger.Step(p.at)))
	}
	failed := r.attemptPatiently(ctx, first.Phase, func(ctx context.Context) error { return r.session.Exec(ctx, sql...) })
	if failed == nil {
		return len(all), nil
	} else if errors.Is(failed, endpoint.ErrConnection) {
		return r.countSent(ctx, all, failed)
	}
	if stopped, ok := errors.AsType[*endpoint.ExecError](failed); ok && stopped.Done > len(first.Setup) {
		ran := stopped.Done - len(first.Setup)
		done, all[ran/2].maybe = ran/2, ran%2 == 1
	}
	return done, nil
}

// countSent asks the ledger how far sendInTurn came before it lost its connection.
func (r *run) countSent(ctx context.Context, all []pending, lost error) (done int, err error) {
	if !passing(lost) || ctx.Err() != nil || !r.pause(ctx, 0, lost) {
		return 0, lost
	}
	err = r.retry(ctx, func(error) (err error) {
		done, err = r.ledger.CountEntered(ctx, r.session, entriesOf(all))
		return err
	})
	for i := done; i < len(all); i++ {
		// A session that could not be ended may still be at work. But a table that exists may be another's.
		all[i].maybe, all[i].sent = i == done || r.plan.Statements[all[i].at].Phase != endpoint.PhaseBefore, true
	}
	return done, err
}
