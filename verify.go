package decant

import (
	"context"

	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/report"
	"github.com/decantdb/decant/internal/transfer"
)

// A DifferencesError is a comparison that ran to its end, and found tables that differ.
type DifferencesError = report.DifferencesError

// EventVerified is the kind of Event that tells how one table compares.
const EventVerified = event.Verified

// Verify compares every value that a job would copy with what its target holds. It only reads both.
// The report is never nil, and the error is nil only if no table differs.
func Verify(ctx context.Context, j Job, options ...Option) (*Report, error) {
	o, recorder := recorded(options)
	return recorder.Finish(transfer.Verify(ctx, &j, o))
}
