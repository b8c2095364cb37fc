package pack

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/decantdb/decant/endpoint"
)

// waitsAtOnce is how many calls run side by side that only wait, for a disk or for a store's answer.
const waitsAtOnce = 8

// inParallel calls do for each number below count, so many at once, until one fails.
func inParallel(ctx context.Context, count, atOnce int, do func(ctx context.Context, i int) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(max(atOnce, 1))
	for i := 0; i < count && running.Err() == nil; i++ {
		group.Go(func() (err error) {
			defer endpoint.Recover(&err)
			return do(running, i)
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}
