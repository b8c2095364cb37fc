package transfer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/ledger"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/internal/rejects"
	"github.com/decantdb/decant/job"
)

// linger is how long the connections of an order wait for the next one like it.
const linger = time.Second

// A Helper carries out the orders of one run in another process. It is safe for concurrent use.
type Helper struct {
	job      job.Copy
	password func(address string) (string, error)
	// readers is the most that one comparison may have.
	readers int

	mu   sync.Mutex
	idle []*run

	// ledger has the plan that lies at home.
	ledgerMu sync.Mutex
	ledger   *ledger.Ledger
	home     home
}

type home struct {
	ledger ledger.Ref
	ticket string
}

// NewHelper takes the job of the run, and what Options.Password would be.
func NewHelper(j *job.Copy, password func(address string) (string, error), readers int) *Helper {
	h := &Helper{job: *j, password: password, readers: readers}
	// Whoever gives the orders repeats them.
	h.job.Jobs, h.job.Retries, h.job.Resume, h.job.Verify = 1, job.NoRetries, false, false
	h.job.Before, h.job.AfterSchema, h.job.After = nil, nil, nil
	return h
}

// helping is the part of a run that only has the connections for one order at a time.
type helping struct {
	// fit says which orders those are.
	fit fit
	// table is the only one in its snapshot.
	table *plan.Table
	annex endpoint.Annex
	// parcels takes the bad rows of the present order.
	parcels *rejects.Depot
	expiry  *time.Timer
}

type fit struct {
	home
	kind     OrderKind
	table    int
	snapshot string
}

// An obstacle is an error that holds no row, and may be told to the run.
type obstacle string

func (o obstacle) Error() string { return string(o) }

// Obstacle words for the run what has kept a Helper from an order. It is empty for an error that the run will meet itself.
func Obstacle(err error) string {
	if o, ok := errors.AsType[obstacle](err); ok {
		return string(o)
	}
	for _, known := range []error{rejects.ErrNoDepot, endpoint.ErrLogin, endpoint.ErrSnapshotLost, endpoint.ErrConnection} {
		if errors.Is(err, known) {
			return known.Error()
		}
	}
	return ""
}

// Do carries out an order. again means that it has been tried before, and progress gets the totals so far.
// An error may hold values of a row. With or without one, the reply is for the run.
func (h *Helper) Do(ctx context.Context, o Order, again bool, progress func(rows, bytes int64)) (reply Reply, err error) {
	r := h.take(fit{home{o.Ledger, o.Ticket}, o.Kind, o.Table, o.Snapshot})
	r.options.Events = func(e event.Event) {
		switch e.Kind {
		case event.Notice:
			reply.Notices = append(reply.Notices, e.Message)
		case event.Progress:
			reply.Rows, reply.Bytes = reply.Rows+e.Rows, reply.Bytes+e.Bytes
			progress(reply.Rows, reply.Bytes)
		}
	}
	err = guard(func() error {
		if o.Kind == CompareTable {
			return r.compareForOther(ctx, o, h.readers, &reply)
		} else if r.plan == nil {
			if err := h.open(ctx, r, o); err != nil {
				return err
			}
		}
		return r.loadForOther(ctx, o, again, &reply)
	})()
	if reply.Lost = errors.Is(err, endpoint.ErrSnapshotLost); err != nil || o.Kind == CompareTable {
		r.close()
	} else {
		h.putBack(r)
	}
	return reply, h.job.Secrets.HideIn(cause(ctx, err))
}

func (h *Helper) take(wanted fit) *run {
	h.mu.Lock()
	defer h.mu.Unlock()
	// One that fits, or else the oldest, whose connections make way for new ones.
	at := slices.IndexFunc(h.idle, func(r *run) bool { return r.helping.fit == wanted })
	if len(h.idle) > 0 {
		r := h.idle[max(at, 0)]
		h.idle = slices.DeleteFunc(h.idle, func(other *run) bool { return other == r })
		if r.helping.expiry.Stop(); at >= 0 {
			return r
		}
		go r.close()
	}
	j := h.job
	r := newRun(&j, Options{Password: h.password})
	r.helping = &helping{fit: wanted}
	return r
}

func (h *Helper) putBack(r *run) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.idle = append(h.idle, r)
	r.helping.expiry = time.AfterFunc(linger, func() {
		h.mu.Lock()
		at := slices.Index(h.idle, r)
		if at >= 0 {
			h.idle = slices.Delete(h.idle, at, at+1)
		}
		if h.mu.Unlock(); at >= 0 {
			r.close()
		}
	})
}

// open connects a run for orders like one.
func (h *Helper) open(ctx context.Context, r *run, o Order) (err error) {
	if err := r.parse(); err != nil {
		return err
	}
	if o.Ticket != "" {
		err = r.openSink(ctx)
	} else {
		err = r.openTarget(ctx)
	}
	if r.dialect = r.inputs.Dialect; err != nil {
		return err
	}
	l, err := h.ledgerOf(ctx, r)
	if err != nil {
		return err
	}
	r.ledger = l
	if r.setPlan(l.Header.Plan); o.Ticket != "" {
		r.helping.annex = r.sink.(endpoint.SharedSink).Join(o.Ticket, r.plan.Exported())
		r.output = r.helping.annex
	}
	if o.Kind == BuildIndex {
		return nil
	}
	return r.joinSource(ctx, o, r.plan.Tables[o.Table])
}

// ledgerOf reads the plan once for all of a helper's runs.
func (h *Helper) ledgerOf(ctx context.Context, r *run) (_ *ledger.Ledger, err error) {
	h.ledgerMu.Lock()
	defer h.ledgerMu.Unlock()
	at := r.helping.fit.home
	if h.ledger != nil && h.home == at {
		return h.ledger, nil
	}
	var l *ledger.Ledger
	if at.ticket == "" {
		l, err = ledger.Join(ctx, r.session, r.dialect, at.ledger)
	} else if packed, missing := r.sink.(endpoint.SharedSink).Posted(ctx, at.ticket, planPost); missing != nil {
		err = fmt.Errorf("%w: %w", obstacle("it does not see the folder "+r.targetAddress.String()), missing)
	} else {
		l, err = ledger.Unpack(packed)
	}
	if errors.Is(err, ledger.ErrTakenOver) {
		return nil, fmt.Errorf("%w: %w", obstacle("it does not find the run's ledger in the target"), err)
	} else if err == nil {
		h.ledger, h.home = l, at
	}
	return l, err
}

// joinSource reads one table as of the snapshot of the run that has given an order.
func (r *run) joinSource(ctx context.Context, o Order, t *plan.Table) error {
	r.token, r.helping.table = o.Snapshot, t
	err := r.openSource(ctx)
	if err == nil && r.sourceAddress.IsServer() && len(o.Identity) > 0 && !shared(o.Identity, r.identity) {
		return obstacle("the source's address leads to another database from there")
	} else if err == nil {
		r.inputs.Selection, err = r.openSnapshot(ctx)
	}
	if err != nil && r.sourceAddress.IsData() {
		return fmt.Errorf("%w: %w", obstacle("it cannot read "+r.sourceAddress.String()), err)
	} else if err == nil && r.shapeOfTable(t) != o.Shape {
		return obstacle(fmt.Sprintf("table %s is not the same from there", t.Source))
	}
	return err
}

func (r *run) loadForOther(ctx context.Context, o Order, again bool, reply *Reply) error {
	t, entry := r.plan.Tables[o.Table], ledger.Rows(o.Table, o.Piece)
	if o.Kind == BuildIndex {
		entry = ledger.Step(o.Statement)
	}
	if again && r.sink == nil {
		r.evict(ctx, entry)
	}
	if o.Kind == BuildIndex {
		err := r.attemptStatement(ctx, r.plan.Statements[o.Statement], entry, false)
		reply.Done = err == nil
		return err
	}
	piece, err := r.pieceOf(ctx, o, t)
	if err != nil {
		return err
	}
	r.helping.parcels = &rejects.Depot{Path: o.Depot}
	r.rejected.count.Store(0)
	u := &unit{load: &load{tables: []*plan.Table{t}}, entry: entry, piece: o.Piece, shares: []share{{t, []ledger.Piece{piece}}}, contested: true}
	if err := r.commit(ctx, u); err != nil {
		return err
	}
	r.noteLateCaveats()
	if reply.Done = r.ledger.Get(entry, &reply.Tallies); r.sink != nil {
		reply.Receipt = r.helping.annex.Receipt(o.Table, o.Piece)
	}
	clear(r.account.reported)
	return nil
}

// pieceOf looks up the bounds of a chunk, which are values of its key.
func (r *run) pieceOf(ctx context.Context, o Order, t *plan.Table) (piece ledger.Piece, err error) {
	var pieces []ledger.Piece
	switch entry := cutsEntry(o.Table, o.Piece/cutsPerEntry); {
	case o.Pieces == 1:
		return ledger.Piece{Part: t.Parts[0]}, nil
	case r.sink != nil:
		var data []byte
		if data, err = r.sink.(endpoint.SharedSink).Posted(ctx, o.Ticket, cutsPost(o.Table, o.Piece)); err == nil {
			err = json.Unmarshal(data, &pieces)
		}
	default:
		// What the ledger had when it was opened may be from before the table was cut anew.
		if err = r.ledger.Fetch(ctx, r.session, entry); err == nil {
			r.ledger.Get(entry, &pieces)
		}
	}
	if at := o.Piece % cutsPerEntry; err == nil && at < len(pieces) {
		return pieces[at], nil
	}
	return piece, errors.Join(fmt.Errorf("target: chunk %d of table %s is not on record", o.Piece, t.Target), err)
}

func (r *run) compareForOther(ctx context.Context, o Order, readers int, reply *Reply) (err error) {
	c := o.Comparison
	r.jobs, r.rereads = min(c.Readers, readers), true
	if err := r.parse(); err != nil {
		return err
	} else if r.inputs.Dialect, err = endpoint.DialectOf(c.Engine); err != nil {
		return err
	}
	r.setPlan(&plan.Plan{Tables: []*plan.Table{c.Table}, TimeZone: c.TimeZone})
	target, err := dial(ctx, r, "target", &r.targetAddress, endpoint.Address.OpenMirror)
	if err != nil {
		return err
	}
	defer target.Close()
	if len(c.Identity) > 0 && !shared(c.Identity, target.Identity()) {
		return obstacle("the target's address leads to another database from there")
	}
	if err := r.askZone(ctx); err != nil {
		return err
	} else if err := r.joinSource(ctx, o, c.Table); err != nil {
		return err
	}
	stored, err := snapshotOf(ctx, target, targetsOf(r.plan.Tables), exactly, r.jobs)
	if err != nil {
		return fmt.Errorf("target: %w", err)
	}
	defer stored.Close()
	result, err := r.compareTable(ctx, sides{r.snapshot, stored}, c.Table, c.Rejected, r.progressOf(c.Table))
	if reply.Done = err == nil && !result.Differs() && result.Samples == nil; reply.Done {
		reply.Result = result
	}
	return err
}
