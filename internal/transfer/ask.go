package transfer

import (
	"context"

	"github.com/decantdb/decant/internal/plan"
)

// approve lets the caller refuse the plan that is about to be carried out.
func (r *run) approve(ctx context.Context) error {
	if r.options.Approve == nil {
		return nil
	}
	return r.options.Approve(ctx, r.forReview())
}

// approveClearing lets the caller spare earlier runs. The job's plan can only be made once they are gone, so it sees one that has only their caveats.
func (r *run) approveClearing(ctx context.Context, doomed []*run) error {
	if r.options.Approve == nil || r.dry || len(doomed) == 0 {
		return nil
	}
	var clearing plan.Plan
	for _, earlier := range doomed {
		clearing.Caveats = append(clearing.Caveats, earlier.clearingCaveat())
	}
	return r.options.Approve(ctx, &clearing)
}

// decide lets the caller refuse to commit an atomic run whose work is done.
func (r *run) decide(ctx context.Context) error {
	if r.options.Decide == nil {
		return nil
	}
	if err := r.options.Decide(ctx); err != nil {
		return err
	}
	// A context that has ended meanwhile would leave the commit in doubt.
	return ctx.Err()
}
