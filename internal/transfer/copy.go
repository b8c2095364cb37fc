package transfer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/ledger"
	"github.com/decantdb/decant/internal/verify"
	"github.com/decantdb/decant/job"
)

// Copy carries out a job. Objects that fail once the rows are in do not stop it; they are events with an Err.
func Copy(ctx context.Context, j *job.Copy, options Options) error {
	if j.Target == "" && options.Transaction == nil && options.Sink == nil {
		return job.Usagef("a copy needs a target")
	}
	r := newRun(j, options)
	defer r.close()
	defer r.reportRejects()
	switch err := r.parse(); {
	case err != nil:
		return err
	case options.Decide != nil && !r.job.Atomic:
		return job.Usagef("only an atomic copy can wait for a decision: any other commits as it goes")
	case r.targetAddress.IsData():
		return r.export(ctx)
	case r.job.Atomic:
		return r.copyAtomically(ctx)
	}
	err := guard(func() error { return r.begin(ctx) })()
	if errors.Is(err, errNothingLeft) {
		return nil
	} else if err != nil {
		return r.stopEarly(ctx, err)
	} else if r.replaces() {
		return r.replaceByScript(ctx)
	}
	if err := guard(func() error { return r.persist(ctx) })(); err != nil {
		return r.stop(ctx, err)
	}
	patient, cancel := outlasting(ctx)
	defer cancel()
	if err := r.reach(patient, Finishing, r.lastRecovery()); err != nil {
		return r.stop(ctx, err)
	}
	r.closeLedger(ctx)
	return nil
}

// begin finds the run to go on with, or else plans a new one.
func (r *run) begin(ctx context.Context) error {
	if err := r.open(ctx); err != nil {
		return err
	}
	found, err := r.meetEarlier(ctx)
	switch {
	case err != nil:
		return err
	case r.ledger != nil:
		return r.approve(ctx)
	case !found && r.inherits(Conclude):
		r.notice("that worker had finished the copy without a fault, and only its summary is lost")
		return errNothingLeft
	case !found:
		// The earlier run's ledger shows that it got past these.
		if err := r.endedBeforeHooks(ctx); err != nil {
			return err
		}
		if err := r.runBefore(ctx); err != nil {
			return err
		} else if r.ranBefore {
			if err := r.reach(ctx, Preparing, Replan); err != nil {
				return err
			}
		}
	}
	if err = r.design(ctx); r.job.Resume && !found {
		err = r.resumeWithoutLedger(ctx, err)
	}
	if err == nil {
		err = r.approve(ctx)
	}
	if err != nil {
		return err
	}
	r.ledger = ledger.InMemory(r.header())
	return r.tryWrites(ctx)
}

// persist carries the plan out. Work that fails for a passing reason is tried again where it stands. What that
// cannot mend, such as a lost snapshot, is dealt with as a crash would be: a new pass goes on from the ledger.
func (r *run) persist(ctx context.Context) error {
	if !r.resumed {
		if err := r.openLedger(ctx); err != nil {
			return err
		}
		if err := r.meetRivals(ctx); err != nil {
			return err
		}
	}
	err := r.pass(ctx)
	for failures := 0; restartable(err) && r.ledger.Durable() && !r.loaded; failures++ {
		if !r.pause(ctx, failures, err) {
			return gaveUp(err, failures)
		}
		before := len(committedUnits(r.ledger))
		if err = r.regroup(ctx); err == nil {
			err = r.pass(ctx)
		}
		if len(committedUnits(r.ledger)) > before {
			failures = -1
		}
	}
	return err
}

// regroup readies a new pass.
func (r *run) regroup(ctx context.Context) error {
	if err := r.takeOver(ctx); err != nil {
		return err
	}
	r.settleDoubts()
	r.resumed, r.findings, r.stood, r.existing = true, nil, nil, nil
	err := r.renewSnapshot(ctx)
	if err == nil {
		r.findings, err = r.survey(ctx)
	}
	if passing(err) {
		return endpoint.Mark(err, endpoint.ErrSnapshotLost)
	}
	return err
}

// pass does all that the ledger does not have yet.
func (r *run) pass(ctx context.Context) error {
	if err := r.reach(ctx, Preparing, r.recovery()); err != nil {
		return err
	}
	if err := r.readyMarks(ctx); err != nil {
		return err
	}
	if r.failed = nil; r.resumed {
		if err := r.mend(ctx); err != nil {
			return err
		}
		if err := r.discardRejects(r); err != nil {
			return err
		}
		r.reportKept()
	}
	if err := r.applyPhase(ctx, endpoint.PhaseBefore); err != nil {
		return err
	}
	if err := r.runAfterSchema(ctx); err != nil {
		return err
	}
	if err := r.loadAll(ctx); err != nil {
		return err
	}
	if err := r.reach(ctx, Finishing, r.recovery()); err != nil {
		return err
	} else if r.job.Atomic {
		return r.finishWithin(ctx)
	}
	return r.finish(ctx)
}

func (r *run) loadAll(ctx context.Context) error {
	if err := r.reach(ctx, Loading, r.recovery()); err != nil {
		return err
	}
	done, err := r.readyCrew(ctx)
	if err != nil {
		return err
	}
	defer done()
	if r.replay != nil {
		return r.replayRows(ctx)
	}
	if err := r.sortEmbedded(ctx); err != nil {
		return err
	}
	r.claimPairs(ctx)
	loads := r.newSchedule()
	if err = loads.execute(ctx); err != nil && errors.Is(r.recall(ctx), ledger.ErrTakenOver) {
		err = ledger.ErrTakenOver
	}
	if r.loaded = loads.loaded(); err != nil && loads.failed != nil {
		r.failed = func() { loads.end(loads.failed, err) }
	} else if err == nil {
		r.noteLateCaveats()
		r.reportOrphans()
	}
	return err
}

// noteLateCaveats tells what the source has found out only by reading its rows.
func (r *run) noteLateCaveats() {
	if r.snapshot == nil {
		return
	}
	for _, caveat := range r.snapshot.Caveats() {
		if !slices.Contains(r.plan.Caveats, caveat) {
			r.notice("%s", caveat)
		}
	}
}

// finish follows the rows.
func (r *run) finish(ctx context.Context) error {
	if err := r.checkRows(ctx); err != nil {
		return err
	}
	if r.releaseSource(); r.differs.Load() && r.staging() {
		return fmt.Errorf("%w, so they were not published", verify.ErrDiffers)
	}
	if err := r.publish(ctx); err != nil {
		return err
	}
	if err := r.applyPhase(ctx, endpoint.PhaseAfter); err != nil {
		return err
	}
	if err := r.catchUpCounters(ctx); err != nil {
		return err
	}
	if err := r.moveMarks(ctx); err != nil {
		return err
	}
	return r.runAfter(ctx)
}

// publish gives staged tables their names.
func (r *run) publish(ctx context.Context) error {
	if changed, err := r.tiesChanged(ctx); err != nil {
		return err
	} else if changed {
		return errors.New(tiesChanged + " during the copy, so they were not replaced; run it again")
	}
	// Where the swap cannot commit with its entry, this one shows that the staged tables are complete, and still this run's.
	if r.staging() && !r.dialect.Traits().TransactionalDDL {
		if err := r.record(ctx, ledger.Publishing, nil); err != nil {
			return err
		}
	}
	if err := r.applyPhase(ctx, endpoint.PhasePublish); err != nil {
		return err
	}
	r.notePublished()
	return nil
}

// checkRows compares with the source what the target may hold otherwise.
func (r *run) checkRows(ctx context.Context) error {
	switch {
	case r.resumed && r.ledger.Has(ledger.Final):
		if r.job.Verify {
			r.notice("the rows are not compared again, as the statements of --after have begun and may have changed them")
		}
		return nil
	case r.job.Verify:
		return r.verifyCopy(ctx)
	}
	return r.compareComputed(ctx)
}

func (r *run) header() ledger.Header {
	return ledger.Header{Run: r.inputs.Run, Rejecting: r.rejecting(), Started: time.Now().UTC(), Job: r.identify(), Shape: r.shape(), Ties: r.ties(), Probes: r.probes, Plan: r.plan}
}

// openLedger gives the run's ledger a table beside the first that it writes, unless this user may not create one.
func (r *run) openLedger(ctx context.Context) error {
	if len(r.plan.Tables) == 0 {
		return nil
	}
	var schemas []string
	for at, s := range r.plan.Statements {
		if s.Step == dialect.StepSchemas {
			if err := r.apply(ctx, pending{at: at}); err != nil {
				return err
			}
			schemas = append(schemas, ledger.Step(at))
		}
	}
	home := r.plan.Tables[0].Target.Schema
	if r.dialect.Traits().SchemasAreUsers {
		home = r.inputs.Schema
	}
	var failed []*ledger.Ledger
	err := r.retry(ctx, func(error) error {
		patient, cancel := outlasting(ctx)
		defer cancel()
		l, err := ledger.Create(patient, r.session, r.dialect, home, r.ledger.Header)
		if err != nil {
			failed = append(failed, l)
			return err
		}
		r.ledger = l
		return nil
	})
	for _, l := range failed {
		_ = l.Drop(ctx, r.session) // it holds nothing, and the job's next run removes it
	}
	switch {
	case errors.Is(err, endpoint.ErrDenied):
		r.notice("this copy cannot be resumed if it is cut off, as this user may not create a table for its ledger: %v", err)
		r.forgoJournal()
		return nil
	case err != nil:
		return fmt.Errorf("target: create the ledger: %w", err)
	}
	for _, entry := range schemas {
		r.ledger.Committed(entry, nil)
		if err := r.ledger.Enter(ctx, r.session, entry, nil); err != nil {
			return fmt.Errorf("target: %w", err)
		}
	}
	return nil
}

// closeLedger ends a run that has done everything. A ledger that it cannot drop holds up no later one.
func (r *run) closeLedger(ctx context.Context) {
	ctx, cancel := outlasting(ctx)
	defer cancel()
	if err := r.retry(ctx, func(error) error { return r.ledger.Drop(ctx, r.session) }); err != nil {
		_ = r.ledger.Put(ctx, r.session, ledger.Finished, nil) // failing that, --resume finds nothing left to do
		r.notice("the copy is done, but its ledger %s could not be dropped: %v", r.ledger.Table, err)
	}
}

// record writes an entry on its own.
func (r *run) record(ctx context.Context, entry string, data any) error {
	return r.inTarget(ctx, func() error { return r.ledger.Put(ctx, r.session, entry, data) })
}

func (r *run) forget(ctx context.Context, entries ...string) error {
	return r.inTarget(ctx, func() error { return r.ledger.Forget(ctx, r.session, entries...) })
}

func (r *run) takeOver(ctx context.Context) error {
	take := r.ledger.Takeover()
	return r.inTarget(ctx, func() error { return take(ctx, r.session) })
}

// inTarget retries work that may be done twice.
func (r *run) inTarget(ctx context.Context, work func() error) error {
	if err := r.retry(ctx, func(error) error { return work() }); err != nil {
		return fmt.Errorf("target: %w", err)
	}
	return nil
}
