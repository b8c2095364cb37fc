package decant

import (
	"context"

	"github.com/decantdb/decant/internal/transfer"
)

// Verify compares every value that a job would copy with what its target holds. It only reads both.
// The report is never nil, and the error is nil only if no table differs.
func Verify(ctx context.Context, j Job, options ...Option) (*Report, error) {
	o, recorder := recorded(options)
	return recorder.Finish(j.Secrets.HideIn(transfer.Verify(ctx, &j, o)))
}
