// Package transfer carries out a job: it connects, has the plan made, creates
// the schema, moves the rows in parallel chunks, and builds what comes after them.
package transfer

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/embed"
	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/excerpt"
	"github.com/decantdb/decant/internal/ledger"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/internal/rejects"
	"github.com/decantdb/decant/job"
)

// Options connect a run to its caller. Any may be nil.
type Options struct {
	// Events receives what happens.
	Events event.Handler
	// Password is asked when a server refuses a login for which the address gave no password.
	Password func(address string) (string, error)
	// Transaction stands in for the job's Target, and makes it Atomic. Its owner commits.
	Transaction endpoint.Target
	// Approve gets the plan that Copy is about to carry out, and Decide is asked before an Atomic job commits. An error of either ends the run.
	Approve func(context.Context, *plan.Plan) error
	Decide  func(context.Context) error
	// Crew shares the work of Copy and Verify.
	Crew Crew
	// Settings, Jars and ReadOnly are only for a connection that runs the user's own statements.
	Settings, Jars []string
	ReadOnly       bool
	// Listing spares Inspect the columns that only a scan can tell.
	Listing bool
	// Source and Sink stand in for the job's Source and Target, where that side is in this process.
	Source, Sink *endpoint.Address
}

// A run is one job on its way.
type run struct {
	job     *job.Copy
	options Options
	jobs    int
	emitMu  sync.Mutex
	// dry means that nothing may be written, and expanded that job's hooks hold the files which they include.
	dry, expanded bool

	// The addresses have any password that was asked for.
	sourceAddress, targetAddress endpoint.Address
	source                       endpoint.Source
	identity                     []string
	snapshot                     endpoint.Snapshot
	// excerpts is the snapshot. rereads means that all tables are read more than once.
	excerpts *excerpt.Snapshot
	// gatherer is what lies within it, if that is one, and if the job has whole tables read as it gives them.
	gatherer endpoint.Gatherer
	// embedded is around it, and embedder is the target or its mirror, if that is one.
	embedded *embed.Snapshot
	embedder endpoint.Embedder
	rereads  bool
	tables   map[catalog.Name]*catalog.Table
	target   endpoint.Target
	dialect  endpoint.Dialect
	// session is the target, or while undecided the one transaction that holds all the work.
	session   endpoint.Session
	undecided bool
	// clearing means that the run has begun to empty tables that commit one by one, so that a failure may come half-way.
	clearing bool
	// restore undoes the settings that the plan's statements make within that transaction.
	restore []string

	inputs  plan.Inputs
	planner *plan.Planner
	// stepper is the planner, or the exporter that holds it.
	stepper interface {
		Begin(existing *catalog.Catalog) ([]plan.Question, error)
		Finish(answers [][]*catalog.Profile) (*plan.Plan, error)
	}
	// replay stands in for the snapshot and the planner if the source is SQL.
	replay *plan.Replay
	// existing is what the target holds; nil once that may have changed.
	existing  *catalog.Catalog
	probes    []ledger.Probe
	caveats   []string
	plan      *plan.Plan
	positions map[*plan.Table]int
	byTarget  map[catalog.Name]*plan.Table

	exporting
	toppingUp
	sharing
	// helping is set if the run only carries out another's orders.
	helping    *helping
	consultant consultant

	// met names the ledgers of other runs that this one has looked into.
	met      []catalog.Name
	ledger   *ledger.Ledger
	account  account
	rejected rejected
	pairs    map[*plan.Table]*rejects.Pair
	// resumed means that the ledger has work from before the present snapshot, of which findings says what cannot stay.
	resumed  bool
	findings []*finding
	// stood holds the target's tables as an earlier run had left them.
	stood map[catalog.Name]*catalog.Table
	// interrupted is the statement of PhaseBefore that may have run without its entry, or -1. unsure means that one of this process has.
	interrupted int
	unsure      bool
	// refused holds the positions of the statements that have failed without ending the run.
	refused sync.Map
	// loaded means that all rows are in, and ranBefore that a hook has run.
	loaded, ranBefore bool
	// differs means that a comparison has found a difference.
	differs atomic.Bool
	// failed tells of the table whose error ended the last pass.
	failed func()
}

// maxDefaultJobs keeps a big machine from taking more connections than a server is likely to spare.
const maxDefaultJobs = 8

func newRun(j *job.Copy, options Options) *run {
	r := &run{job: j, options: options, jobs: j.Jobs, rereads: j.Verify, interrupted: -1, account: account{reported: map[string][]ledger.Tally{}}}
	if options.Transaction != nil {
		lent := *j
		lent.Atomic, r.job = true, &lent
	}
	if r.job.Atomic {
		r.jobs = 1
	} else if r.jobs == 0 {
		r.jobs = min(max(runtime.GOMAXPROCS(0), 2), maxDefaultJobs)
	}
	return r
}

func (r *run) setPlan(p *plan.Plan) {
	r.plan, r.positions, r.byTarget = p, map[*plan.Table]int{}, map[catalog.Name]*plan.Table{}
	for i, t := range p.Tables {
		r.positions[t], r.byTarget[t.Target] = i, t
	}
}

// position is a table's place in the plan, by which the ledger knows it.
func (r *run) position(t *plan.Table) int { return r.positions[t] }

func (r *run) notice(format string, args ...any) {
	r.emit(event.Event{Kind: event.Notice, Message: fmt.Sprintf(format, args...)})
}

// Plan says what Copy would do, and writes nothing. With a job's Dialect, its Target may be empty.
// A plan that Strict refuses is returned beside the error.
func Plan(ctx context.Context, j *job.Copy, options Options) (*plan.Plan, error) {
	r := newRun(j, options)
	defer r.close()
	r.dry = true
	err := guard(func() error { return r.makePlan(ctx) })()
	return r.forReview(), cause(ctx, err)
}

// Inspect describes the tables that a job selects. Its Target is ignored.
func Inspect(ctx context.Context, j *job.Copy, options Options) (*catalog.Catalog, error) {
	r := newRun(j, options)
	defer r.close()
	if err := j.Validate(); err != nil {
		return nil, err
	}
	_, err := plan.ParseRules(j)
	if err != nil {
		return nil, err
	}
	if r.sourceAddress, err = r.parseAddress("source", j.Source, j.SourceSettings, j.Reading()); err != nil {
		return nil, err
	}
	r.jobs = 1
	if err := r.openSource(ctx); err != nil {
		return nil, cause(ctx, err)
	}
	err = guard(func() error {
		if _, err := r.openSnapshot(ctx); err != nil {
			return err
		}
		return r.settleAll(ctx)
	})()
	if err != nil {
		return nil, cause(ctx, err)
	}
	return r.snapshot.Catalog(), nil
}

// cause readies the error that ends a run for its caller: it puts a cancellation in place of the errors that it caused.
func cause(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return endpoint.Reveal(err)
}

func (r *run) releaseSource() {
	// The source was only read, so an error in closing it loses nothing.
	if r.snapshot != nil {
		_ = r.snapshot.Close()
	}
	if r.source != nil {
		_ = r.source.Close()
	}
	r.snapshot, r.source = nil, nil
}

func (r *run) close() {
	r.releaseSource()
	if r.sink != nil {
		_ = r.sink.Close() // what it wrote was committed or removed before
	}
	if r.consultant.target != nil {
		_ = r.consultant.target.Close() // it was only asked
	}
	if r.target != nil {
		_ = r.target.Close() // every write was committed or undone before
	}
}

func (r *run) emit(e event.Event) {
	if e.Kind == event.StepDone && e.Err != nil || e.Rejected > 0 {
		r.flawed.Store(true)
	}
	if r.options.Events == nil {
		return
	}
	r.emitMu.Lock()
	defer r.emitMu.Unlock()
	e.Time, e.Message, e.Err = time.Now(), r.job.Secrets.Hide(e.Message), r.job.Secrets.HideIn(e.Err)
	r.options.Events(e)
}

// step runs work between two events that are like e. work returns how many things it dealt with.
func (r *run) step(ctx context.Context, e event.Event, work func() (int, error)) error {
	e.Kind = event.StepStarted
	r.emit(e)
	start := time.Now()
	count, err := work()
	e.Kind, e.Took = event.StepDone, time.Since(start)
	if err == nil {
		e.Count = int64(count)
	} else if ctx.Err() == nil {
		e.Err = err
	}
	r.emit(e)
	return err
}
