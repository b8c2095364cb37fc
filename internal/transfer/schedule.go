package transfer

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/plan"
)

// A load is one table's way through its stages: split, chunks, finish.
type load struct {
	*plan.Table
	finish []endpoint.Statement

	started time.Time
	split   bool
	// waiting holds the chunks that have not begun; busy counts the table's tasks that have.
	waiting      []piece
	busy         int
	loaded, done bool
}

// A piece is a chunk of one of the source tables that fill a target table.
type piece struct {
	part  *catalog.Table
	chunk endpoint.Chunk
}

// A task is work for one goroutine. The scheduler calls then when it has succeeded.
type task struct {
	load  *load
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
	byName    map[catalog.Name]*load
	reading   int
}

func (r *run) newSchedule() *schedule {
	s := &schedule{run: r, byName: map[catalog.Name]*load{}}
	for _, t := range r.plan.Tables {
		l := &load{Table: t}
		s.all, s.byName[t.Target] = append(s.all, l), l
	}
	for _, statement := range r.plan.Statements {
		if statement.Phase == endpoint.PhaseTable {
			l := s.byName[statement.Table]
			l.finish = append(l.finish, statement)
		}
	}
	s.open = slices.Clone(s.all)
	slices.SortStableFunc(s.open, func(a, b *load) int { return cmp.Compare(b.Bytes, a.Bytes) })
	return s
}

func (s *schedule) loaded() bool {
	return !slices.ContainsFunc(s.all, func(l *load) bool { return !l.loaded })
}

// filled names the tables that may have got rows.
func (s *schedule) filled() (names []string) {
	for _, l := range s.all {
		if !l.started.IsZero() {
			names = append(names, l.Target.String())
		}
	}
	return names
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
		for first == nil && running < s.jobs {
			t := s.next()
			if t == nil {
				break
			}
			running++
			t.load.busy++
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
		r.load.busy--
		if r.reads {
			s.reading--
		}
		switch {
		case first != nil: // a chunk that commits late must not complete the table of the one that failed
		case r.err == nil:
			r.then()
		default:
			if first = r.err; r.reads && ctx.Err() == nil {
				s.begin(r.load)
				s.emit(event.Event{Kind: event.TableDone, Table: r.load.Table, Took: time.Since(r.load.started), Err: r.err})
			}
			cancel()
		}
	}
}

// next returns the most urgent task that can start now, or nil.
func (s *schedule) next() *task {
	canRead := s.reading < s.snapshot.Readers()
	for _, l := range s.open {
		switch {
		case l.loaded && l.busy == 0:
			return s.finishTask(l)
		case !canRead:
		case len(l.waiting) > 0:
			return s.chunkTask(l)
		case !l.split && l.busy == 0 && !slices.ContainsFunc(l.After, func(name catalog.Name) bool { return !s.byName[name].done }):
			return s.splitTask(l)
		}
	}
	return nil
}

func (s *schedule) splitTask(l *load) *task {
	var pieces []piece
	return &task{
		load: l, reads: true,
		work: func(ctx context.Context) (err error) {
			pieces, err = s.split(ctx, l.Table)
			return err
		},
		then: func() {
			if l.split, l.waiting = true, pieces; len(pieces) == 0 {
				s.begin(l)
				s.advance(l)
			}
		},
	}
}

// begin starts a table's clock, unless it is running.
func (s *schedule) begin(l *load) {
	if l.started.IsZero() {
		l.started = time.Now()
		s.emit(event.Event{Kind: event.TableStarted, Table: l.Table, Count: int64(len(l.waiting))})
	}
}

func (s *schedule) chunkTask(l *load) *task {
	s.begin(l)
	p := l.waiting[0]
	l.waiting = l.waiting[1:]
	return &task{load: l, reads: true, work: func(ctx context.Context) error { return s.copyChunk(ctx, l.Table, p) }, then: func() { s.advance(l) }}
}

func (s *schedule) advance(l *load) {
	if l.loaded = l.busy == 0 && len(l.waiting) == 0; l.loaded {
		s.emit(event.Event{Kind: event.TableDone, Table: l.Table, Took: time.Since(l.started)})
	}
}

func (s *schedule) finishTask(l *load) *task {
	return &task{
		load: l,
		work: func(ctx context.Context) error {
			for _, statement := range l.finish {
				if err := s.apply(ctx, statement, l.Table); err != nil {
					return err
				}
			}
			return nil
		},
		then: func() {
			l.done = true
			s.open = slices.DeleteFunc(s.open, func(other *load) bool { return other == l })
		},
	}
}

// guard turns a panic into an error, so that a fault in one chunk still lets the run clean up.
func guard(work func() error) func() error {
	return func() (err error) {
		defer func() {
			if p := recover(); p != nil {
				err = fmt.Errorf("internal error, please report it: %v\n%s", p, debug.Stack())
			}
		}()
		return work()
	}
}
