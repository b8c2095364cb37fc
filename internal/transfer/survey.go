package transfer

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/convert"
	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/ledger"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/internal/verify"
)

// A finding says what a resumed run must take back of a table: the earlier snapshot is gone, and rows that differ from the new one cannot stay.
type finding struct {
	table *plan.Table
	// stale are the entries to forget.
	stale []string
	// ranges are the rows to delete, by the target's key. With restart, that is all of them.
	ranges  []endpoint.Chunk
	restart bool
}

func (f *finding) removes() bool { return f.restart || len(f.ranges) > 0 }

// survey compares what the run has loaded with the source as it is now. It writes nothing.
func (r *run) survey(ctx context.Context) (findings []*finding, err error) {
	if r.settled() {
		return nil, nil
	}
	if err := r.checkPremises(ctx); err != nil {
		return nil, err
	}
	if err := r.readMarks(ctx); err != nil || !r.phaseDone(endpoint.PhaseBefore) || r.replay != nil {
		return nil, err
	}
	var names []catalog.Name
	for _, t := range r.plan.Tables {
		if t.Mode.Exclusive() {
			names = append(names, t.Into.Name)
		}
		if len(t.Parts) > 0 {
			findings = append(findings, &finding{table: t})
		}
	}
	err = r.step(ctx, event.Event{Section: event.Before, Step: "Compare kept rows", Object: "rows of the earlier run"}, func() (int, error) {
		return len(names), r.compareKept(ctx, names, findings)
	})
	if err == nil && r.published() && slices.ContainsFunc(findings, func(f *finding) bool { return len(f.stale) > 0 }) {
		// The tables are in use, and must not be seen half-loaded.
		return nil, &outdatedError{"the new tables were published, but the source has changed since or had rows rejected"}
	}
	return findings, err
}

func (r *run) compareKept(ctx context.Context, names []catalog.Name, findings []*finding) error {
	var target endpoint.Snapshot
	stored := map[catalog.Name]*catalog.Table{}
	if len(names) > 0 {
		var err error
		if target, err = r.readTarget(ctx, names, r.jobs); err != nil {
			return err
		}
		defer target.Close()
		for _, t := range target.Catalog().Tables {
			stored[t.Name] = t
		}
	}
	if at := slices.IndexFunc(names, func(name catalog.Name) bool { return stored[name] == nil }); at >= 0 {
		return &outdatedError{fmt.Sprintf("table %s is gone from the target", names[at])}
	}
	units := r.unitsByTable()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(r.jobs)
	for _, f := range findings {
		if !f.table.Mode.Exclusive() {
			// An upsert cannot be told from the old rows, but does no harm when it is done again.
			f.stale = slices.Concat(units[f.table], []string{ledger.Cuts(r.position(f.table))})
			continue
		}
		group.Go(guard(func() error {
			if err := r.compareTableKept(ctx, target, stored[f.table.Into.Name], f, units[f.table]); err != nil {
				return fmt.Errorf("compare the rows of %s with the source: %w", f.table.Target, err)
			}
			return nil
		}))
	}
	return group.Wait()
}

// unitsByTable lists the committed entries that hold rows of each table.
func (r *run) unitsByTable() map[*plan.Table][]string {
	units := map[*plan.Table][]string{}
	for entry, tallies := range committedUnits(r.ledger) {
		for _, t := range tallies {
			units[r.plan.Tables[t.Table]] = append(units[r.plan.Tables[t.Table]], entry)
		}
	}
	return units
}

// A kept piece is one that the ledger has.
type kept struct {
	ledger.Piece
	// entry is "" for a piece that has not been loaded, or must be again for its rejected rows to be written down.
	entry string
	sum   verify.Sum
}

func (r *run) keptPieces(t *plan.Table, units []string) (pieces []kept) {
	whole := func(entry string) string {
		var tallies []ledger.Tally
		if !r.ledger.Get(entry, &tallies) || slices.ContainsFunc(tallies, func(t ledger.Tally) bool { return t.Rejected > 0 }) {
			return ""
		}
		return entry
	}
	if t.Cycle > 0 && len(units) > 0 {
		for _, part := range t.Parts {
			pieces = append(pieces, kept{Piece: ledger.Piece{Part: part}, entry: whole(units[0])})
		}
		return pieces
	}
	for i, p := range r.recordedPieces(t) {
		pieces = append(pieces, kept{Piece: p, entry: whole(ledger.Rows(r.position(t), i))})
	}
	return pieces
}

// compareTableKept fills in a finding. The pieces still divide the source's rows among them, wherever rows have moved,
// so a target that holds just what the committed pieces hold now can be finished with the others.
func (r *run) compareTableKept(ctx context.Context, target endpoint.Snapshot, stored *catalog.Table, f *finding, units []string) error {
	t, columns := f.table, &f.table.Load
	if stored = r.withFields(stored, t); t.Into.File() != nil {
		columns, _ = t.Compared(r.tables[t.Source])
	}
	pair, err := verify.NewPair(r.respelled(ctx, columns, target, stored, nil), stored)
	if err != nil {
		return err
	}
	pieces := r.keptPieces(t, units)
	column, cuts := r.integerCuts(t, pieces)
	held := make([]verify.Sum, len(cuts)+1)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(r.jobs + 1)
	group.Go(guard(func() error {
		for _, part := range verify.Parts(target.Catalog(), stored) {
			sums, err := sumPart(ctx, pair, target, part, column, cuts)
			if err != nil {
				return fmt.Errorf("target: %w", err)
			}
			for i, sum := range sums {
				held[i] = held[i].Add(sum)
			}
		}
		return nil
	}))
	for i := range pieces {
		if p := &pieces[i]; p.entry != "" {
			group.Go(guard(func() error {
				return r.retry(ctx, func(error) (err error) {
					p.sum, err = pair.SumSource(ctx, r.snapshot, r.tables[p.Part], p.Chunk)
					return err
				})
			}))
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	var wanted verify.Sum
	good := map[string]bool{}
	for i, p := range pieces {
		switch wanted = wanted.Add(p.sum); {
		case p.entry != "" && (cuts == nil || p.sum == held[i]):
			good[p.entry] = true
		case cuts != nil && held[i].Rows > 0:
			f.ranges = append(f.ranges, endpoint.Chunk{By: r.dialect.Quote(t.Load.Columns[column].Target), From: p.Chunk.From, To: p.Chunk.To})
		}
	}
	if cuts == nil && wanted != held[0] {
		f.restart, good = held[0].Rows > 0, nil
	}
	f.stale = slices.DeleteFunc(slices.Clone(units), func(entry string) bool { return good[entry] })
	return nil
}

func sumPart(ctx context.Context, pair *verify.Pair, target endpoint.Snapshot, part *catalog.Table, column int, cuts []int64) ([]verify.Sum, error) {
	if cuts != nil {
		return pair.SumTargetBy(ctx, target, part, column, cuts)
	}
	sum, err := pair.SumTarget(ctx, target, part, endpoint.Chunk{})
	return []verify.Sum{sum}, err
}

// integerCuts returns the column and the values at which pieces divide a table, if the target has the same numbers there.
// Only then can the rows of one piece be found again: text sorts otherwise from engine to engine, and positions are not copied.
func (r *run) integerCuts(t *plan.Table, pieces []kept) (column int, cuts []int64) {
	if len(t.Parts) != 1 || len(pieces) < 2 {
		return 0, nil
	}
	column = slices.IndexFunc(t.Load.Columns, func(s *convert.Spec) bool { return s.Source == pieces[0].Chunk.Column && s.Transforms == nil })
	if column < 0 {
		return 0, nil
	}
	if into := t.Into.Column(t.Load.Columns[column].Target); into == nil || into.Type.Kind != catalog.Int && (into.Type.Kind != catalog.Decimal || into.Type.Inexact) {
		return 0, nil
	}
	// A range of documents must be one that a statement can name, and would leave their files behind.
	if d, ok := r.dialect.(endpoint.Documenter); ok && (t.Into.File() != nil || !d.Addressable(t.Into.Column(t.Load.Columns[column].Target))) {
		return 0, nil
	}
	for _, p := range pieces[1:] {
		cut, err := strconv.ParseInt(p.Chunk.From, 10, 64)
		if err != nil {
			return 0, nil
		}
		cuts = append(cuts, cut)
	}
	return column, cuts
}
