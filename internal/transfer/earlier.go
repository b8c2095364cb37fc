package transfer

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/ledger"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/job"
)

// meetEarlier deals with the unfinished runs that write to this job's tables. It resumes the job's own, if that is asked for,
// which sets r.ledger, and reports whether there was one. The others are cleared away, left alone, or refuse the job.
func (r *run) meetEarlier(ctx context.Context) (found bool, err error) {
	runs, err := r.findEarlier(ctx)
	if err != nil {
		return false, err
	}
	var own *run
	if r.job.Resume {
		if own, err = r.chooseOwn(runs); err != nil {
			return false, err
		}
	}
	var doomed []*run
	for _, earlier := range runs {
		if earlier == own {
			continue
		}
		if clears, err := r.judge(ctx, earlier); err != nil {
			return false, err
		} else if clears {
			doomed = append(doomed, earlier)
		}
	}
	for _, earlier := range doomed {
		if err := r.clear(ctx, earlier); err != nil {
			return false, err
		}
	}
	if own == nil {
		return false, nil
	}
	return true, r.resume(ctx, own)
}

func foldName(n catalog.Name) catalog.Name {
	return catalog.Name{Schema: strings.ToLower(n.Schema), Name: strings.ToLower(n.Name)}
}

// writes returns a test for the tables that the job is about.
func (r *run) writes() func(catalog.Name) bool {
	targets := map[catalog.Name]bool{}
	for _, name := range r.planner.Targets() {
		targets[foldName(name)] = true
	}
	return func(name catalog.Name) bool { return targets[foldName(name)] }
}

// findEarlier reads the ledgers in the job's schemas, and returns the runs that share a table with it, oldest first.
func (r *run) findEarlier(ctx context.Context) (runs []*run, err error) {
	me, writes := r.identify(), r.writes()
	for _, table := range r.existing.Tables {
		if !ledger.Is(table.Name) {
			continue
		}
		var l *ledger.Ledger
		// Within a transaction, a ledger that cannot be read must not end it.
		err := r.session.Transact(ctx, func(tx endpoint.Session) (err error) {
			l, err = ledger.Open(ctx, tx, r.dialect, table)
			return err
		})
		switch {
		case ctx.Err() != nil || passing(err):
			return nil, fmt.Errorf("target: read the ledger %s: %w", table.Name, errors.Join(err, ctx.Err()))
		case errors.Is(err, endpoint.ErrMissing): // its run has just ended
		case errors.Is(err, ledger.ErrBlank) || err == nil && l.Has(ledger.Finished):
			if me.Owns(table.Name) && !r.dry && !r.undecided {
				_ = l.Drop(ctx, r.session) // it holds up nothing
			}
		case err != nil && (me.Owns(table.Name) || errors.Is(err, ledger.ErrNewer)):
			return nil, plan.Refusef("the ledger %s of an unfinished copy cannot be used: %v; nothing was written. Finish that copy as it was started, or drop the ledger and what the copy has left", table.Name, err)
		case err != nil:
			r.notice("the target has an unfinished copy whose ledger %s cannot be used: %v", table.Name, err)
		case l.Header.Claims(writes):
			runs = append(runs, r.revive(l))
		}
	}
	slices.SortFunc(runs, func(a, b *run) int { return a.ledger.Header.Started.Compare(b.ledger.Header.Started) })
	return runs, nil
}

// revive returns an earlier run as far as it can be cleared away or finished: it has no source, and tells of nothing.
func (r *run) revive(l *ledger.Ledger) *run {
	earlier := newRun(&job.Copy{Retries: r.job.Retries}, Options{})
	earlier.session, earlier.dialect = r.session, r.dialect
	earlier.adopt(l)
	return earlier
}

func (r *run) adopt(l *ledger.Ledger) {
	r.ledger, r.resumed = l, true
	r.setPlan(l.Header.Plan)
	r.interrupted = r.inFlight(endpoint.PhaseBefore)
}

func (r *run) describe() string {
	h := r.ledger.Header
	return fmt.Sprintf("an unfinished copy from %s, started at %s,", h.Plan.Source.Address, h.Started.Local().Format(time.DateTime))
}

// chooseOwn returns the latest run of the same job, or nil. It refuses a job that differs from the one that it must have meant.
func (r *run) chooseOwn(runs []*run) (*run, error) {
	me := r.identify()
	for _, earlier := range slices.Backward(runs) {
		if r.sameJob(earlier) {
			return earlier, nil
		}
	}
	for _, earlier := range slices.Backward(runs) {
		if r.sameSource(earlier) && len(committedUnits(earlier.ledger)) > 0 {
			return nil, plan.Refusef("--resume needs the flags of the run that it goes on with, but %s had %s; nothing was written",
				earlier.describe(), strings.Join(me.Differences(&earlier.ledger.Header.Job), ", and "))
		}
	}
	return nil, nil
}

func (r *run) sameJob(earlier *run) bool {
	return r.sameSource(earlier) && maps.Equal(r.job.Shaping(), earlier.ledger.Header.Job.Flags)
}

// sameSource reports whether an earlier run read what this one does. Its name is enough where all rows that were kept are compared with it.
func (r *run) sameSource(earlier *run) bool {
	me, other := r.identify(), &earlier.ledger.Header.Job
	return me.Address == other.Address || me.Database == other.Database && (shared(me.Identity, other.Identity) ||
		!slices.ContainsFunc(earlier.plan.Tables, func(t *plan.Table) bool { return !t.Mode.Exclusive() }))
}

func shared(a, b []string) bool {
	return slices.ContainsFunc(a, func(name string) bool { return slices.Contains(b, name) })
}

// judge says whether an earlier run is to be cleared away. It refuses the job if that run has left rows that this one would not remove.
func (r *run) judge(ctx context.Context, earlier *run) (clears bool, err error) {
	mode, writes := plan.Mode(r.job.IfExists), r.writes()
	sweeps := mode == plan.Replace || mode == plan.Truncate
	// Jobs that only add rows may run side by side.
	if !sweeps && !slices.ContainsFunc(earlier.plan.Tables, func(t *plan.Table) bool { return t.Mode.Exclusive() }) && !r.sameJob(earlier) {
		return false, nil
	}
	left, err := earlier.rowsLeft(ctx)
	if err != nil {
		return false, err
	}
	blocking := slices.DeleteFunc(left, func(t *plan.Table) bool {
		if !writes(t.Target) || r.undecided {
			return false
		}
		return sweeps && (r.job.Only != job.OnlyData || !t.Mode.New()) || mode == plan.Upsert && t.Mode == plan.Upsert
	})
	if len(blocking) == 0 {
		return !r.undecided, nil
	}
	names := make([]string, len(blocking))
	for i, t := range blocking {
		names[i] = t.Target.String()
	}
	return false, plan.Refusef("%s has left rows in %s; nothing was written. If it no longer runs, finish it by adding --resume to its command, "+
		"or start again with --if-exists replace or truncate for all these tables. Its ledger is the table %s", earlier.describe(), plan.Some(names), earlier.ledger.Table)
}

// rowsLeft returns the tables, under their own names, that hold rows of an earlier run.
func (r *run) rowsLeft(ctx context.Context) (tables []*plan.Table, err error) {
	if err := r.detectPublished(ctx); err != nil || r.staging() || r.ledger.Has(ledger.Abandoned) {
		return nil, err
	}
	sums := totals(r.ledger)
	for _, t := range r.plan.Tables {
		if sums[t].Rows == 0 && (!t.Into.NoRollback || !r.phaseDone(endpoint.PhaseBefore) || joins(t) && !r.ledger.Has(ledger.Appending)) {
			continue
		}
		var empty bool
		err := r.session.Transact(ctx, func(tx endpoint.Session) (err error) {
			empty, err = tx.Empty(ctx, t.Target)
			return err
		})
		if err != nil && !errors.Is(err, endpoint.ErrMissing) && !errors.Is(err, endpoint.ErrDenied) {
			return nil, fmt.Errorf("look into the target's table %s: %w", t.Target, err)
		} else if !empty && !errors.Is(err, endpoint.ErrMissing) {
			tables = append(tables, t)
		}
	}
	return tables, nil
}

// detectPublished finds a swap that has committed without its entry.
func (r *run) detectPublished(ctx context.Context) error {
	if at := r.inFlight(endpoint.PhasePublish); at >= 0 && r.staging() && r.ledger.Has(ledger.Publishing) && !r.ledger.Has(ledger.Abandoned) {
		staged := slices.IndexFunc(r.plan.Tables, func(t *plan.Table) bool { return t.Into.Name != t.Target })
		switch _, err := r.session.Empty(ctx, r.plan.Tables[staged].Into.Name); {
		case errors.Is(err, endpoint.ErrMissing):
			r.ledger.Committed(ledger.Step(at), nil)
		case err != nil:
			return fmt.Errorf("target: %w", err)
		}
	}
	if r.published() {
		r.notePublished()
	}
	return nil
}

// clear takes an earlier run out of the way.
func (r *run) clear(ctx context.Context, earlier *run) error {
	if r.dry {
		r.overlook(earlier)
		return nil
	}
	return r.step(ctx, event.Event{Section: event.Before, Step: "Clear unfinished runs", Object: "ledger " + earlier.ledger.Table.String()}, func() (int, error) {
		if err := earlier.takeOver(ctx); errors.Is(err, ledger.ErrTakenOver) {
			return 0, plan.Refusef("another copy has just written to these tables; nothing was written. Run this one again if that is wanted")
		} else if err != nil {
			return 0, err
		}
		// It may have been alive, and have committed meanwhile.
		if _, err := r.judge(ctx, earlier); err != nil {
			return 0, err
		}
		return 1, r.remove(ctx, earlier)
	})
}

// remove undoes a run that has been taken over, or finishes one that is past undoing, and drops its ledger.
func (r *run) remove(ctx context.Context, earlier *run) error {
	r.existing = nil
	if earlier.published() || earlier.settled() {
		for _, phase := range []endpoint.Phase{endpoint.PhasePublish, endpoint.PhaseAfter} {
			if err := earlier.applyPhase(ctx, phase); err != nil {
				return fmt.Errorf("finish %s first: %w", earlier.describe(), err)
			}
		}
		return r.inTarget(ctx, func() error { return earlier.ledger.Drop(ctx, r.session) })
	}
	strangers, err := earlier.writtenByOthers(ctx, func(t *plan.Table) bool { return t.Mode.New() })
	if err != nil {
		return err
	}
	if left := earlier.abandon(ctx, strangers); len(left.stuck) > 0 {
		return fmt.Errorf("target: %s left %s, which cannot be removed: %w", earlier.describe(), plan.Some(left.stuck), left.err)
	}
	return nil
}

// settled reports whether the run's rows are beyond its reach.
func (r *run) settled() bool { return r.ledger.Has(ledger.Appended) || r.ledger.Has(ledger.Final) }

// writtenByOthers returns those of some tables that have more rows than the run gave them, and so are no longer its own.
func (r *run) writtenByOthers(ctx context.Context, some func(*plan.Table) bool) (map[catalog.Name]bool, error) {
	strangers, sums := map[catalog.Name]bool{}, totals(r.ledger)
	for _, t := range r.plan.Tables {
		if !some(t) || t.Into.Name != t.Target || t.Into.NoRollback && r.phaseDone(endpoint.PhaseBefore) || t.Into.Hollow && t.Mode.New() {
			continue
		}
		rows, err := r.session.Query(ctx, r.dialect.Exceeds(t.Into, sums[t].Rows))
		if err != nil && !errors.Is(err, endpoint.ErrMissing) {
			return nil, fmt.Errorf("look into the target's table %s: %w", t.Target, err)
		} else if len(rows) > 0 {
			strangers[t.Target] = true
		}
	}
	return strangers, nil
}

// overlook lets a plan that writes nothing take the target as it will be once an earlier run has been cleared away.
func (r *run) overlook(earlier *run) {
	r.caveats = append(r.caveats, "The copy would first clear away "+strings.TrimSuffix(earlier.describe(), ",")+".")
	made := map[catalog.Name]bool{}
	for _, t := range earlier.plan.Tables {
		made[t.Into.Name] = t.Mode.New() && !earlier.published() && !earlier.settled()
	}
	r.existing.Tables = slices.DeleteFunc(r.existing.Tables, func(t *catalog.Table) bool { return made[t.Name] })
}
