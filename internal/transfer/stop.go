package transfer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/ledger"
	"github.com/decantdb/decant/internal/plan"
)

const (
	// undoPatience is how long one step of a clean-up may take.
	undoPatience = 20 * time.Second
	// worthResuming is the size from which the rows of a failed copy are kept. Fewer take a second or two to copy again.
	worthResuming = 100 << 20
)

// A StoppedError is a copy that ended early, with the state that it left the target in.
type StoppedError struct {
	Err   error
	State string
	// Resumable means that the same job with Resume goes on from there.
	Resumable bool
}

func (e *StoppedError) Error() string { return e.Err.Error() + "\n" + e.State }
func (e *StoppedError) Unwrap() error { return e.Err }

// stop ends a run that has failed. It keeps what is worth resuming or cannot be undone, and removes the rest.
func (r *run) stop(ctx context.Context, err error) error {
	if r.failed != nil {
		r.failed()
	}
	r.releaseSource()
	cutOff := ctx.Err() != nil || errors.Is(err, endpoint.ErrConnection) || errors.Is(err, endpoint.ErrConflict)
	stopped := &StoppedError{Err: cause(ctx, err)}
	var bytes int64
	for _, t := range totals(r.ledger) {
		bytes += t.Bytes
	}
	switch changed := r.changedTables(); {
	case r.recoverJournal(ctx, err):
		stopped.State, stopped.Resumable = "The copy is unfinished, and some of its rows could not be taken back. "+r.describeResuming(), true
	case errors.Is(err, ledger.ErrTakenOver):
		stopped.State = "What this run has written is left as it is. Once the other run has ended, decant verify shows whether the target is complete."
	case !r.ledger.Durable() && len(changed) > 0:
		stopped.State = "The copy is unfinished, and has no ledger to resume from. These tables may hold some of its rows: " + plan.Some(changed) + "."
	case r.ledger.Durable() && (len(changed) > 0 || r.unsure || r.resumed || r.handsOver() || r.loaded && !r.staging() || bytes >= worthResuming || bytes > 0 && cutOff):
		stopped.State, stopped.Resumable = r.describeUnfinished(), true
	default:
		stopped.State = r.describeRemains(r.abandon(context.WithoutCancel(ctx), nil))
	}
	return stopped
}

// stopEarly ends a run that has itself written nothing. Its hooks may have, and a signal leaves the user wondering.
func (r *run) stopEarly(ctx context.Context, err error) error {
	state := "Nothing was written to the target."
	switch {
	case r.ranBefore:
		state = ranBefore
	case ctx.Err() == nil:
		return cause(ctx, err)
	case len(r.met) > 0 || len(r.job.Before) > 0: // it may have been clearing up after another run, or within a hook
		state = "This run had not begun to copy rows."
	}
	return &StoppedError{Err: cause(ctx, err), State: state}
}

// changedTables names the tables that were there before and may have got rows, or have been replaced.
func (r *run) changedTables() (names []string) {
	sums := totals(r.ledger)
	for _, a := range r.account.doubts {
		for _, s := range a.unit.shares {
			sums[s.table] = ledger.Tally{Rows: 1}
		}
	}
	published, begun := r.published(), r.phaseDone(endpoint.PhaseBefore)
	for _, t := range r.plan.Tables {
		if t.Mode == plan.Replace && published || !t.Mode.New() && (sums[t].Rows > 0 || t.Into.NoRollback && begun) {
			names = append(names, t.Target.String())
		}
	}
	return names
}

// published reports whether the ledger has the statement that gives staged tables their names.
func (r *run) published() bool {
	at := slices.IndexFunc(r.plan.Statements, func(s endpoint.Statement) bool { return s.Phase == endpoint.PhasePublish })
	return at >= 0 && r.ledger.Has(ledger.Step(at))
}

// staging reports whether the run's tables are still under other names.
func (r *run) staging() bool {
	return slices.ContainsFunc(r.plan.Tables, func(t *plan.Table) bool { return t.Into.Name != t.Target }) && !r.published()
}

func (r *run) notePublished() {
	for _, t := range r.plan.Tables {
		t.Into.Name = t.Target
	}
}

func (r *run) describeUnfinished() string {
	state := "The copy is unfinished, and its tables may lack rows."
	switch appends := slices.ContainsFunc(r.plan.Tables, joins); {
	case r.staging() && r.unsure && r.loaded:
		state = "Whether the new tables have replaced the old is not known."
	case r.staging():
		state = "The old tables are as they were, and the new ones are unfinished."
	case r.dialect.Traits().DocumentID != "" && r.published() && !r.phaseDone(endpoint.PhasePublish):
		state = "Only some of the new tables, or of their files, have replaced the old."
	case r.loaded:
		state = "All rows are in the target, but not all keys, indexes, counters and other objects have been made."
	case appends && !r.ledger.Has(ledger.Appended) && len(r.changedTables()) == 0:
		state = "The copy is unfinished. The tables that were there before are as they were."
	}
	return state + " " + r.describeResuming()
}

func (r *run) describeResuming() string {
	return fmt.Sprintf("Run the same command with --resume to go on; its ledger is the table %s.", r.ledger.Table)
}

// remains is what a clean-up leaves in the target.
type remains struct {
	// kept are the objects that are never removed, and stuck those that could not be, for the reason in err.
	kept, stuck []string
	err         error
	// cleared means that tables may have lost their old rows.
	cleared bool
}

// abandon removes what the run has made, but for the tables in spared, and its ledger.
// An abandoned ledger that outlives this is not resumed: the next run goes on removing.
func (r *run) abandon(ctx context.Context, spared map[catalog.Name]bool) (left remains) {
	var lost bool
	try := func(object string, work func(context.Context) error) {
		ctx, cancel := context.WithTimeout(ctx, undoPatience)
		defer cancel()
		if lost {
			left.stuck = append(left.stuck, object)
		} else if err := work(ctx); err != nil {
			left.stuck, left.err = append(left.stuck, object), err
			lost = errors.Is(err, endpoint.ErrConnection) || errors.Is(err, ledger.ErrTakenOver) || ctx.Err() != nil
		}
	}
	if r.mayBeHalfSwapped() {
		// Until the old tables are back, the ledger is all that tells where they are.
		if try("the swap of the old tables for the new", r.unswap); left.err != nil {
			return left
		}
	}
	// A full disk may refuse this entry, and must not keep the tables from being dropped.
	if err := r.ledger.Put(ctx, r.session, ledger.Abandoned, nil); errors.Is(err, endpoint.ErrConnection) || errors.Is(err, ledger.ErrTakenOver) {
		lost, left.err = true, err
	}
	var schemas []endpoint.Statement
	for _, phase := range []endpoint.Phase{endpoint.PhaseAfter, endpoint.PhaseBefore} {
		unentered := r.inFlight(phase)
		for at, s := range slices.Backward(r.plan.Statements) {
			switch {
			case s.Phase != phase || !r.ledger.Has(ledger.Step(at)) && at != unentered || spared[s.Table]:
			case s.Step == dialect.StepClear:
				left.cleared = true
			case s.Step == dialect.StepSchemas:
				schemas = append(schemas, s)
			case len(s.Undo) > 0:
				try(s.Object, func(ctx context.Context) error { return r.unmake(ctx, at) })
			}
		}
	}
	// While it stays, no later run takes what is stuck for finished work.
	if r.ledger.Durable() && (len(left.stuck) == 0 || lost) {
		try("ledger "+r.ledger.Table.String(), func(ctx context.Context) error { return r.ledger.Drop(ctx, r.session) })
	}
	for _, s := range schemas {
		if len(s.Undo) == 0 {
			left.kept = append(left.kept, s.Object)
		} else if !r.resumed {
			try(s.Object, func(ctx context.Context) error { return r.session.Exec(ctx, s.Undo...) })
		}
	}
	return left
}

func (r *run) describeRemains(left remains) string {
	var sentences []string
	switch {
	case len(left.stuck) > 0:
		sentences = append(sentences, "These could not be removed from the target: "+plan.Some(slices.Concat(left.stuck, left.kept))+".")
		if r.ledger.Durable() && errors.Is(left.err, endpoint.ErrConnection) {
			sentences = append(sentences, "The same command with --resume deals with them.")
		}
	case len(left.kept) > 0:
		sentences = append(sentences, "Nothing of the copy is left in the target but "+plan.Some(left.kept)+".")
	default:
		sentences = append(sentences, "Nothing of the copy is left in the target.")
	}
	if left.cleared {
		sentences = append(sentences, "The tables' old rows have been removed.")
	} else if r.clearing {
		sentences = append(sentences, "Some tables may have lost their old rows.")
	}
	if r.ranBefore {
		sentences = append(sentences, ranBefore)
	}
	if len(r.ledger.List(ledger.AfterSchemaPrefix)) > 0 {
		sentences = append(sentences, "Statements of --after-schema have run.")
	}
	return strings.Join(sentences, " ")
}
