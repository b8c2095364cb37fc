package endpoint

import (
	"context"

	"github.com/decantdb/decant/batch"
)

// Thousands of small tables cost round trips rather than bytes. These abilities, and Traits.Bundles, let many share each.

// A Gatherer is a Snapshot that can ask for several tables at once.
type Gatherer interface {
	// Gather calls use with the rows of each request in turn, on one reader. The requests are for whole tables without an
	// Excerpt. Rows that use leaves are dropped. If it fails it is not called again, and its error is returned once the
	// rest has been dropped. Rows count only if Gather returns nil. errors.ErrUnsupported calls for a Read of each.
	Gather(ctx context.Context, requests []ReadRequest, use func(at int, rows Batches) error) error
}

// A Scatterer is a Session within Transact that can write to several tables without waiting for each.
type Scatterer interface {
	// Scatter is a Write for each request, but its errors need not tell the row. feed calls write with the rows of each
	// in turn, and returns the first error of that. The tables have no triggers.
	Scatter(ctx context.Context, requests []WriteRequest, feed func(write func(Batches) error) error) (written []int64, err error)
}

// An ExecError is how a target with Bundles and without TransactionalDDL fails in Exec.
type ExecError struct {
	// Done counts the statements that have run. After ErrConnection, more may have.
	Done int
	Err  error
}

func (e *ExecError) Error() string { return e.Err.Error() }
func (e *ExecError) Unwrap() error { return e.Err }

// Drain drops the rest of some rows.
func Drain(rows Batches) error { return Each(rows, func(*batch.Batch) error { return nil }) }
