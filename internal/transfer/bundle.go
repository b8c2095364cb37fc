package transfer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/convert"
	"github.com/decantdb/decant/internal/ledger"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/job"
)

// A bundle is the units of several small tables, in one transaction and a few round trips. It is only a short cut:
// it writes the entries that they would, and whatever goes wrong in it is left to them, one by one.
const (
	// manyTables is the number from which a run bundles. Fewer gain little, and keep a time of their own in the summary.
	manyTables = 10
	// smallBytes is the size up to which a table's round trips may take as long as its rows.
	smallBytes = 1 << 20
	// bundleTables and bundleBytes limit a bundle, and with that the locks that it holds.
	bundleTables, bundleBytes = 50, minChunkBytes
)

// bundles reports whether small tables and their statements share transactions.
func (r *run) bundles() bool {
	return len(r.plan.Tables) >= manyTables && r.sink == nil && r.replay == nil && !r.job.Atomic && r.ledger.Durable() && r.dialect.Traits().Bundles
}

// isSmall reports whether a table is one that the run makes, and that is known to get few rows.
func (r *run) isSmall(t *plan.Table) bool {
	return t.Mode.New() && (r.job.Only == job.OnlySchema || len(t.Parts) == 1 && r.isSmallPart(t.Parts[0]))
}

// isSmallPart is that for a table of the source. Only a Gatherer's size of 0 is sure to be no unknown one.
func (r *run) isSmallPart(name catalog.Name) bool {
	part, most := r.tables[name], int64(smallBytes)
	if r.job.ChunkBytes > 0 {
		most = min(most, r.job.ChunkBytes)
	}
	return part != nil && !part.View && r.excerpts.Whole(name) && part.Bytes <= most && (part.Bytes > 0 || r.gatherer != nil)
}

// fitsBundle reports whether a load is no more than a plain write of a small table, which no hook has given a trigger.
func (r *run) fitsBundle(l *load) bool {
	t := l.tables[0]
	return r.isSmall(t) && !r.rejecting() && l.entry == "" && l.after == nil && t.Stage == nil && t.Setup == nil && t.Embeds == nil && !t.Silent && !t.Into.NoRollback &&
		len(r.job.AfterSchema) == 0 && !r.ledger.Has(ledger.Cuts(r.position(t)))
}

// commitBundle reports whether it has loaded the units. If not, and without an error, each is to be loaded by itself.
func (r *run) commitBundle(ctx context.Context, units []*unit) (done bool, err error) {
	b := &bundle{run: r}
	for _, u := range units {
		b.attempts = append(b.attempts, &attempt{run: r, unit: u, tallies: []ledger.Tally{{Table: r.position(u.shares[0].table)}}})
	}
	err = r.session.Transact(ctx, func(tx endpoint.Session) error { return b.load(ctx, tx) })
	for _, a := range b.attempts {
		switch {
		case err == nil:
			a.confirm()
		case b.complete && (errors.Is(err, endpoint.ErrConnection) || ctx.Err() != nil):
			a.unit.doubtful = a
			r.doubt(a)
		default:
			a.retract()
		}
	}
	switch {
	case err == nil:
		return true, nil
	case ctx.Err() != nil:
		return false, err
	case b.unread != nil && !passing(b.unread):
		return false, b.unread // it may have cost the reader, so that another try would not meet it again
	case passing(err) && !r.pause(ctx, 0, err):
		return false, fmt.Errorf("load table %s and %d more: %w", units[0].shares[0].table.Target, len(units)-1, err)
	}
	return false, nil
}

type bundle struct {
	*run
	attempts []*attempt
	// unread is the source's error, and complete means that only the commit was left.
	unread   error
	complete bool
}

func (b *bundle) load(ctx context.Context, tx endpoint.Session) error {
	var entries []string
	var tallies []any
	var writes []endpoint.WriteRequest
	for _, a := range b.attempts {
		t := a.unit.shares[0].table
		entries, tallies = append(entries, a.unit.entry), append(tallies, a.tallies)
		writes = append(writes, endpoint.WriteRequest{Table: t.Into, Fields: t.Load.WriteFields(), Bulk: t.Bulk})
	}
	if err := b.enterAll(ctx, tx, entries); err != nil {
		return err
	}
	written, err := scatter(ctx, tx, writes, func(write func(endpoint.Batches) error) error { return b.feed(ctx, write) })
	if err != nil {
		return err
	} else if !slices.EqualFunc(written, b.attempts, func(rows int64, a *attempt) bool { return rows == a.tallies[0].Rows }) {
		return errors.New("the target has not taken all rows")
	}
	err = b.ledger.AmendAll(ctx, tx, entries, tallies)
	b.complete = err == nil
	return err
}

// feed gives write the rows of each table, converted and counted.
func (b *bundle) feed(ctx context.Context, write func(endpoint.Batches) error) error {
	var reads []endpoint.ReadRequest
	for _, a := range b.attempts {
		t := a.unit.shares[0].table
		reads = append(reads, endpoint.ReadRequest{Table: b.tables[t.Parts[0]], Fields: t.Load.ReadFields()})
	}
	// own is an error that is not the source's, and next the first table that is not done.
	var own error
	var next int
	err := b.readAll(ctx, reads, func(at int, rows endpoint.Batches) error {
		a, source := b.attempts[at], &watched{Batches: rows}
		t := a.unit.shares[0].table
		s := &stream{attempt: a, table: t, source: source, converter: convert.New(a.interpreted(ctx, &t.Load, nil)), tally: &a.tallies[0]}
		err := write(s)
		if source.err != nil {
			return source.err
		} else if err == nil && (!errors.Is(s.err, io.EOF) || s.read != s.tally.Rows) {
			err = errors.New("not all rows were written")
		}
		if own = err; err == nil {
			s.countConversions()
			next++
		}
		return err
	})
	if err != nil && !errors.Is(err, own) && !errors.Is(err, errors.ErrUnsupported) {
		t := b.attempts[min(next, len(reads)-1)].unit.shares[0].table
		if own == nil {
			b.unread = &tableError{fmt.Errorf("source: read table %s: %w", t.Parts[0], err), t}
		} else { // it came while the rest was being dropped
			b.unread = fmt.Errorf("source: read the small tables from %s on: %w", t.Parts[0], err)
		}
	}
	return err
}

// watched remembers the error of its rows.
type watched struct {
	endpoint.Batches
	err error
}

func (w *watched) Next() (*batch.Batch, error) {
	b, err := w.Batches.Next()
	if !errors.Is(err, io.EOF) {
		w.err = err
	}
	return b, err
}

// readAll is endpoint.Gatherer for any source. It returns errors.ErrUnsupported only after rows.
func (r *run) readAll(ctx context.Context, requests []endpoint.ReadRequest, use func(at int, rows endpoint.Batches) error) error {
	if r.gatherer != nil {
		var begun bool
		err := r.gatherer.Gather(ctx, requests, func(at int, rows endpoint.Batches) error {
			begun = true
			return use(at, rows)
		})
		if begun || !errors.Is(err, errors.ErrUnsupported) {
			return err
		}
	}
	for at, request := range requests {
		reader, err := r.snapshot.Read(ctx, request)
		if err != nil {
			return err
		}
		rows := &watched{Batches: reader}
		if err = use(at, rows); err != nil && rows.err == nil {
			_ = endpoint.Drain(reader) // a reader that stops half-way leaves its snapshot
		}
		if _ = reader.Close(); err != nil { // it has only read
			return err
		}
	}
	return nil
}

// scatter is endpoint.Scatterer for any target.
func scatter(ctx context.Context, tx endpoint.Session, requests []endpoint.WriteRequest, feed func(func(endpoint.Batches) error) error) (written []int64, err error) {
	if scatterer, ok := tx.(endpoint.Scatterer); ok {
		return scatterer.Scatter(ctx, requests, feed)
	}
	err = feed(func(rows endpoint.Batches) error {
		count, err := tx.Write(ctx, requests[len(written)], rows)
		written = append(written, count)
		return err
	})
	return written, err
}
