package transfer

import (
	"context"
	"fmt"
	"slices"

	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/ledger"
	"github.com/decantdb/decant/internal/statement"
)

// The statements of hooks are in no plan, log or report, as they may hold passwords.
// They are never retried: after a lost connection, nothing tells whether one has run.

const ranBefore = "The statements of --before have run."

// runBefore comes before the target is planned for, so that it can make or change the tables.
func (r *run) runBefore(ctx context.Context) error {
	for i, sql := range r.job.Before {
		if err := r.hook(ctx, event.Before, i, sql); err != nil {
			return err
		}
		r.ranBefore, r.existing = true, nil
	}
	return nil
}

// afterHooks adds to the error of a run that has itself written nothing that its hooks have.
func (r *run) afterHooks(err error) error {
	if !r.ranBefore {
		return err
	}
	return &StoppedError{Err: err, State: ranBefore}
}

// runAfter leaves out the statements that follow one which fails.
func (r *run) runAfter(ctx context.Context) error {
	if len(r.job.After) == 0 {
		return nil
	}
	if r.differs.Load() {
		r.notice("the statements of --after were not run, as the target differs from the source")
		return nil
	}
	// They may change the rows, which a resumed run must then not put back.
	if err := r.record(ctx, ledger.Final, nil); err != nil {
		return err
	}
	for i, sql := range r.job.After {
		entry := ledger.Hook(i, sql)
		if r.ledger.Has(entry) {
			continue
		}
		switch err := r.hook(ctx, event.After, i, sql); {
		case err != nil && (r.undecided || passing(err) || ctx.Err() != nil):
			return err
		case err != nil:
			return nil //nolint:nilerr // It is a failed step.
		}
		if err := r.record(ctx, entry, nil); err != nil {
			return err
		}
	}
	return nil
}

// hook runs a statement with foreign keys as the engine's own clients have them.
func (r *run) hook(ctx context.Context, section event.Section, position int, sql string) error {
	object := fmt.Sprintf("statement %d of --%s", position+1, section)
	statements := slices.DeleteFunc([]string{r.dialect.Traits().Enforce, sql}, func(s string) bool { return s == "" })
	err := r.step(ctx, event.Event{Section: section, Step: "Run --" + string(section), Object: object}, func() (int, error) {
		return 1, statement.Unquoted(r.session.Exec(ctx, statements...), sql)
	})
	if err != nil {
		return fmt.Errorf("target: %s: %w", object, err)
	}
	return nil
}
