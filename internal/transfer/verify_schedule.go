package transfer

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/internal/verify"
)

// sides are what the two sides of a table are read from.
type sides struct{ source, stored endpoint.Snapshot }

// eachTable compares tables side by side, the biggest first. The snapshots' readers limit how many chunks are read at once.
func (r *run) eachTable(ctx context.Context, stored endpoint.Snapshot, tables []*plan.Table, compare func(context.Context, sides, *plan.Table) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(r.width())
	for _, some := range r.bundleComparisons(stored, tables) {
		if ctx.Err() != nil {
			return cmp.Or(group.Wait(), ctx.Err())
		}
		group.Go(guard(func() error {
			from, err := r.prefetchSides(ctx, stored, some)
			for i := 0; i < len(some) && err == nil; i++ {
				err = comparisonError(some[i], compare(ctx, from[i], some[i]))
			}
			return err
		}))
	}
	return group.Wait()
}

func comparisonError(t *plan.Table, err error) error {
	if err != nil {
		return fmt.Errorf("compare table %s: %w", t.Target, err)
	}
	return nil
}

// bundleComparisons returns the tables one by one, biggest first, and then those that are small on both sides in bundles.
func (r *run) bundleComparisons(stored endpoint.Snapshot, tables []*plan.Table) (bundles [][]*plan.Table) {
	var small []*plan.Table
	for _, t := range slices.SortedStableFunc(slices.Values(tables), func(a, b *plan.Table) int { return cmp.Compare(b.Bytes, a.Bytes) }) {
		if r.isSmallComparison(stored, t) {
			small = append(small, t)
		} else {
			bundles = append(bundles, []*plan.Table{t})
		}
	}
	room := capacityFor(len(small), r.width(), prefetchBytes)
	for len(small) > 0 {
		var n int
		for bytes := int64(0); n < len(small) && !room.reached(n, bytes); n++ {
			bytes += small[n].Bytes
		}
		bundles, small = append(bundles, small[:n]), small[n:]
	}
	return bundles
}

// isSmallComparison asks both sides, as a table that has just been loaded may still have the estimates of an empty one.
func (r *run) isSmallComparison(stored endpoint.Snapshot, t *plan.Table) bool {
	if r.gatherer == nil && gathererOf(stored) == nil || !r.isPlainAndSmall(t) || r.comparesNothing(t) {
		return false
	}
	table := stored.Catalog().Table(t.Into.Name)
	return table != nil && !table.Hollow && table.Bytes <= smallBytes
}

// prefetchSides gathers a bundle on both sides at once, and returns what to read each table from. Where a connection is lost,
// the other readers may still do. Any other error would cost each of them in turn.
func (r *run) prefetchSides(ctx context.Context, stored endpoint.Snapshot, tables []*plan.Table) ([]sides, error) {
	from := slices.Repeat([]sides{{r.snapshot, stored}}, len(tables))
	if len(tables) == 1 {
		return from, nil
	}
	var ofSource, ofStored []endpoint.ReadRequest
	for _, t := range tables {
		table, err := r.comparisonOfAll(sides{r.snapshot, stored}, t, 0)
		if err != nil {
			return nil, comparisonError(t, err)
		}
		source, target, err := verify.FirstReads(table)
		if err != nil {
			return nil, comparisonError(t, err)
		}
		ofSource, ofStored = append(ofSource, source), append(ofStored, target)
	}
	var sources, targets []endpoint.Snapshot
	group, ctx := errgroup.WithContext(ctx)
	start := func(side string, each *[]endpoint.Snapshot, gatherer endpoint.Gatherer, whole endpoint.Snapshot, requests []endpoint.ReadRequest) {
		group.Go(guard(func() (err error) {
			var failed int
			if *each, failed, err = prefetch(ctx, gatherer, whole, requests); err == nil || passing(err) {
				return nil
			}
			return comparisonError(tables[failed], fmt.Errorf("%s: %w", side, err))
		}))
	}
	start("source", &sources, r.gatherer, r.snapshot, ofSource)
	start("target", &targets, gathererOf(stored), stored, ofStored)
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for i := range from {
		from[i] = sides{sources[i], targets[i]}
	}
	return from, nil
}
