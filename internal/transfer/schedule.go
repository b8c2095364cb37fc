package transfer

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/ledger"
)

// A task is work for one goroutine. The scheduler calls then when it has succeeded.
type task struct {
	// loads has several only for small tables.
	loads []*load
	reads bool
	work  func(ctx context.Context) error
	then  func()
}

// A schedule keeps every job busy: with the biggest table that has work left, and
// with one table's indexes while others load. Only execute's goroutine touches it.
type schedule struct {
	*run
	// open holds the loads that are not done, biggest first.
	all, open []*load
	// width is the most tasks at once, and reading the number of those that read.
	width, reading int
	// room limits the loads of one task.
	room capacity
	// failed is the load whose rows ended the schedule.
	failed *load
}

func (r *run) newSchedule() *schedule {
	s := &schedule{run: r, all: loadsOf(r.plan), width: r.width()}
	if s.open = slices.Clone(s.all); r.sink != nil && !r.layout.Parallel {
		s.width = 1
	} else {
		slices.SortStableFunc(s.open, func(a, b *load) int { return cmp.Compare(b.bytes, a.bytes) })
	}
	small, bytes := 0, int64(bundleBytes)
	for _, l := range s.all {
		if r.sink != nil {
			l.finish = nil // they are for the files
			l.small, bytes = r.prefetches(l), prefetchBytes
		} else {
			l.small = r.bundles() && r.fitsBundle(l)
		}
		if l.small {
			small++
		}
	}
	s.room = capacityFor(small, s.width, bytes)
	return s
}

// A capacity is the tables, or their estimated size, with which a bundle is full.
type capacity struct {
	tables int
	bytes  int64
}

// capacityFor leaves some of the small tables to each of so many jobs.
func capacityFor(small, width int, bytes int64) capacity {
	return capacity{min((small+width-1)/width, bundleTables), bytes}
}

func (c capacity) reached(tables int, bytes int64) bool {
	return tables >= c.tables || bytes >= c.bytes
}

func (s *schedule) loaded() bool {
	return !slices.ContainsFunc(s.all, func(l *load) bool { return !l.loaded })
}

// execute returns the first error, once every task has ended.
func (s *schedule) execute(ctx context.Context) (first error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type result struct {
		*task
		err error
	}
	results, running := make(chan result), 0
	for {
		for first == nil && running < s.width {
			t := s.next()
			if t == nil {
				break
			}
			running++
			for _, l := range t.loads {
				l.busy++
			}
			if t.reads {
				s.reading++
			}
			go func() { results <- result{t, guard(func() error { return t.work(ctx) })()} }()
		}
		if running == 0 {
			return first
		}
		r := <-results
		running--
		for _, l := range r.loads {
			l.busy--
		}
		if r.reads {
			s.reading--
		}
		switch {
		case first != nil: // a chunk that commits late must not complete the table of the one that failed
		case r.err == nil:
			r.then()
		default:
			if first = r.err; r.reads && ctx.Err() == nil {
				s.failed = blame(r.loads, r.err)
				s.begin(s.failed, 0)
			}
			cancel()
		}
	}
}

// blame returns the load that an error names, or else the first.
func blame(loads []*load, err error) *load {
	at, _ := errors.AsType[*tableError](err)
	return loads[max(0, slices.IndexFunc(loads, func(l *load) bool { return at != nil && l.tables[0] == at.table }))]
}

// next returns the most urgent task that can start now, or nil.
func (s *schedule) next() *task {
	// With a crew, those that this process reads itself wait for their turn.
	canRead := s.reading < s.snapshot.Readers() || s.options.Crew != nil
	finishable := func(l *load) bool { return l.loaded && l.busy == 0 }
	fresh := func(l *load) bool { return !l.split && l.busy == 0 }
	for i, l := range s.open {
		switch {
		case finishable(l):
			return s.finishTask(s.group(i, finishable))
		case !canRead:
		case len(l.waiting) > 0 && (l.busy == 0 || !l.serial.Load()):
			return s.unitTask(l)
		case fresh(l) && l.small:
			return s.bundleTask(s.group(i, fresh))
		case fresh(l) && !slices.ContainsFunc(l.after, func(parent *load) bool { return !parent.done }):
			return s.splitTask(l)
		}
	}
	return nil
}

// group returns an open load, and if it is small as many of the later ones that are alike as make a bundle.
func (s *schedule) group(at int, alike func(*load) bool) []*load {
	loads, bytes := []*load{s.open[at]}, s.open[at].bytes
	for _, l := range s.open[at+1:] {
		if !loads[0].small || s.room.reached(len(loads), bytes) {
			break
		} else if l.small && alike(l) {
			loads, bytes = append(loads, l), bytes+l.bytes
		}
	}
	return loads
}

// bundleTask leaves the units that it has not loaded waiting, as splitTask does. In an export those are all, with their
// rows. They come before the next bundle in open, so that no more bundles wait in memory than there are jobs.
func (s *schedule) bundleTask(loads []*load) *task {
	waiting := make([][]*unit, len(loads))
	for _, l := range loads {
		units := len(l.tables[0].Parts)
		if s.ledger.Has(ledger.Rows(s.position(l.tables[0]), 0)) {
			units = 0
		}
		if s.sink == nil {
			s.begin(l, units)
		}
	}
	return &task{
		loads: loads, reads: true,
		work: func(ctx context.Context) error {
			return s.seated(ctx, func() (err error) {
				for i, l := range loads {
					if waiting[i], err = s.units(ctx, l); err != nil {
						return err
					}
				}
				var done bool
				if units := slices.Concat(waiting...); s.sink != nil {
					err = s.prefetchUnits(ctx, units)
				} else if len(units) > 1 {
					done, err = s.commitBundle(ctx, units)
				}
				if done {
					clear(waiting)
				}
				return err
			})
		},
		then: func() {
			for i, l := range loads {
				l.split, l.waiting = true, waiting[i]
				s.advance(l)
			}
		},
	}
}

func (s *schedule) splitTask(l *load) *task {
	var units []*unit
	return &task{
		loads: []*load{l}, reads: true,
		work: func(ctx context.Context) error {
			return s.locally(ctx, func() (err error) {
				units, err = s.units(ctx, l)
				return err
			})
		},
		then: func() {
			if l.split, l.waiting = true, units; len(units) == 0 {
				s.begin(l, 0)
				s.advance(l)
			}
		},
	}
}

// begin starts a load's clock, unless it is running.
func (s *schedule) begin(l *load, units int) {
	if !l.started.IsZero() {
		return
	}
	l.started = time.Now()
	for _, t := range l.tables {
		s.emit(event.Event{Kind: event.TableStarted, Table: t, Count: int64(units)})
	}
}

// end stops a load's clock. An error counts for the one of its tables that was being written.
func (s *schedule) end(l *load, err error) {
	at, _ := errors.AsType[*tableError](err)
	for i, t := range l.tables {
		e := event.Event{Kind: event.TableDone, Table: t, Took: time.Since(l.started)}
		if at == nil && i == 0 || at != nil && at.table == t {
			e.Err = err
		}
		if err == nil || e.Err != nil {
			s.emit(e)
		}
	}
}

func (s *schedule) unitTask(l *load) *task {
	s.begin(l, len(l.waiting))
	u := l.waiting[0]
	l.waiting = l.waiting[1:]
	return &task{loads: []*load{l}, reads: true, work: func(ctx context.Context) error { return s.carry(ctx, u) }, then: func() { s.advance(l) }}
}

func (s *schedule) advance(l *load) {
	if l.loaded = l.busy == 0 && len(l.waiting) == 0; l.loaded {
		s.end(l, nil)
	}
}

func (s *schedule) finishTask(loads []*load) *task {
	var statements []pending
	for _, l := range loads {
		for _, at := range l.finish {
			statements = append(statements, pending{at: at, of: l.tables[0]})
		}
	}
	return &task{
		loads: loads,
		work:  func(ctx context.Context) error { return s.applyAll(ctx, statements) },
		then: func() {
			for _, l := range loads {
				l.done = true
			}
			s.open = slices.DeleteFunc(s.open, func(l *load) bool { return l.done })
		},
	}
}

// guard turns a panic into an error, so that a fault in one chunk still lets the run clean up.
func guard(work func() error) func() error {
	return func() (err error) {
		defer endpoint.Recover(&err)
		return work()
	}
}
