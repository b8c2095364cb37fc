package transfer

import (
	"context"
	"fmt"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/plan"
)

// isPlainAndSmall reports whether a table, among many, is no more than one small table of the source.
func (r *run) isPlainAndSmall(t *plan.Table) bool {
	return len(r.plan.Tables) >= manyTables && len(t.Parts) == 1 && t.Embeds == nil && r.isSmallPart(t.Parts[0])
}

// prefetches reports whether the rows of an export's load are read along with others.
func (r *run) prefetches(l *load) bool {
	return r.gatherer != nil && l.entry == "" && l.after == nil && r.isPlainAndSmall(l.tables[0])
}

// prefetchUnits reads the rows of some units, each of which is a whole table.
func (r *run) prefetchUnits(ctx context.Context, units []*unit) error {
	var requests []endpoint.ReadRequest
	for _, u := range units {
		requests = append(requests, r.requestFor(u.shares[0].table, u.shares[0].pieces[0]))
	}
	return r.retry(ctx, func(error) error {
		each, failed, err := prefetch(ctx, r.gatherer, r.snapshot, requests)
		if err != nil {
			t := units[failed].shares[0].table
			return &tableError{fmt.Errorf("source: read table %s: %w", t.Parts[0], err), t}
		}
		for i, u := range units {
			u.from = each[i]
		}
		return nil
	})
}
