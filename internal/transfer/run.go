// Package transfer carries out a job: it connects, has the plan made, creates
// the schema, moves the rows in parallel chunks, and builds what comes after them.
package transfer

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/job"
)

// Options connect a run to its caller. Any may be nil.
type Options struct {
	// Events receives what happens.
	Events event.Handler
	// Password is asked when a server refuses a login for which the address gave no password.
	Password func(address string) (string, error)
}

// A run is one job on its way.
type run struct {
	job     *job.Copy
	options Options
	jobs    int
	emitMu  sync.Mutex

	source   endpoint.Source
	snapshot endpoint.Snapshot
	target   endpoint.Target
	dialect  endpoint.Dialect
	tables   map[catalog.Name]*catalog.Table
	plan     *plan.Plan
	// targetAddress has any password that was asked for.
	targetAddress endpoint.Address
}

// maxDefaultJobs keeps a big machine from taking more connections than a server is likely to spare.
const maxDefaultJobs = 8

func newRun(j *job.Copy, options Options) *run {
	r := &run{job: j, options: options, jobs: j.Jobs}
	if r.jobs == 0 {
		r.jobs = min(max(runtime.GOMAXPROCS(0), 2), maxDefaultJobs)
	}
	return r
}

// Plan says what Copy would do, and writes nothing. With a job's Dialect, its Target may be empty.
// A plan that Strict refuses is returned beside the error.
func Plan(ctx context.Context, j *job.Copy, options Options) (*plan.Plan, error) {
	r := newRun(j, options)
	defer r.close()
	err := guard(func() error { return r.makePlan(ctx) })()
	return r.plan, cause(ctx, err)
}

// Copy carries out a job. Objects that fail once the rows are in do not stop it; they are events with an Err.
func Copy(ctx context.Context, j *job.Copy, options Options) error {
	if j.Target == "" {
		return job.Usagef("a copy needs a target")
	}
	r := newRun(j, options)
	defer r.close()
	if err := guard(func() error { return r.makePlan(ctx) })(); err != nil {
		return cause(ctx, err)
	}
	return r.execute(ctx)
}

// Inspect describes the tables that a job selects. Its Target is ignored.
func Inspect(ctx context.Context, j *job.Copy, options Options) (*catalog.Catalog, error) {
	r := newRun(j, options)
	defer r.close()
	if err := j.Validate(); err != nil {
		return nil, err
	}
	address, err := parseAddress("source", j.Source)
	if err != nil {
		return nil, err
	}
	r.jobs = 1
	if r.source, err = connect(ctx, r, "source", &address, endpoint.Address.OpenSource); err != nil {
		return nil, cause(ctx, err)
	}
	err = guard(func() error {
		_, err := r.openSnapshot(ctx)
		return err
	})()
	if err != nil {
		return nil, cause(ctx, err)
	}
	return r.snapshot.Catalog(), nil
}

// cause puts a cancellation in place of the errors that it caused.
func cause(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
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
	if r.target != nil {
		_ = r.target.Close() // every write was committed or undone before
	}
}

func (r *run) emit(e event.Event) {
	if r.options.Events == nil {
		return
	}
	r.emitMu.Lock()
	defer r.emitMu.Unlock()
	e.Time = time.Now()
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

func parseAddress(side, text string) (endpoint.Address, error) {
	address, err := endpoint.ParseAddress(text)
	if err != nil {
		return address, fmt.Errorf("%s: %w", side, err)
	}
	return address, nil
}

func connect[T any](ctx context.Context, r *run, side string, address *endpoint.Address, open func(endpoint.Address, context.Context) (T, error)) (T, error) {
	opened, err := open(*address, ctx)
	if errors.Is(err, endpoint.ErrLogin) && address.Password == "" && r.options.Password != nil {
		password, askErr := r.options.Password(address.String())
		if askErr != nil {
			return opened, askErr
		}
		address.Password = endpoint.Secret(password)
		opened, err = open(*address, ctx)
	}
	if err != nil {
		return opened, fmt.Errorf("%s %s: %w", side, address, err)
	}
	return opened, nil
}
