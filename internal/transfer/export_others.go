package transfer

import (
	"context"
	"fmt"

	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/job"
)

// checkOthers refuses to write files in the place of some that hold more than the plan's tables.
// If the job lets that go, it returns the caveat which says so.
func (r *run) checkOthers(ctx context.Context, p *plan.Plan) (caveats []string, _ error) {
	container, ok := r.sink.(endpoint.Container)
	mode := r.job.IfExists
	if !ok || mode != job.Replace && mode != job.Truncate && mode != job.Append {
		return nil, nil
	}
	others, err := container.Others(ctx, p.Exported(), mode)
	switch drop := r.job.TargetFile.DropOthers; {
	case err != nil && drop:
		return []string{plan.DropsOthers + "all that it holds, which cannot be listed."}, nil
	case err != nil && mode == job.Append:
		return nil, r.onTarget(err)
	case err != nil:
		return nil, fmt.Errorf("%w. What it holds is not known, so it is not replaced: write to another name, delete it, or add --drop-others", r.onTarget(err))
	case len(others) == 0:
		return nil, nil
	case drop:
		return []string{plan.DropsOthers + plan.Some(others) + "."}, nil
	}
	return nil, plan.Refusef("the target %s is written anew as a whole, and would lose what this copy does not write: %s; nothing was written. Write to another name%s",
		r.targetAddress, plan.Some(others), dialect.If(mode != job.Append, ", delete the target first, or add --drop-others to let that go"))
}
