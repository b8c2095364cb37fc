package transfer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/decantdb/decant/internal/convert"
	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/internal/verify"
)

// compareComputed reads, on both sides, the generated columns that the target has computed anew. The
// same function can differ on rare values: each engine has its own table of upper and lower case.
// A difference is a failed step; only the end of ctx is returned.
func (r *run) compareComputed(ctx context.Context) error {
	tables := slices.DeleteFunc(slices.Clone(r.plan.Tables), func(t *plan.Table) bool { return t.Computed == nil })
	if len(tables) == 0 {
		return nil
	}
	_ = r.step(ctx, event.Event{Section: event.After, Step: "Generated values", Object: "generated columns"}, func() (int, error) {
		stored, err := r.readTarget(ctx, targetsOf(tables), 1)
		if err != nil {
			return 0, err
		}
		defer stored.Close()
		var faults []error
		loaded := totals(r.ledger)
		for _, t := range tables {
			table, err := r.comparison(stored, t, loaded[t].Rejected)
			if err == nil {
				err = compareColumns(ctx, table, t, t.Computed.Columns)
			}
			faults = append(faults, err)
		}
		return len(tables), errors.Join(faults...)
	})
	return ctx.Err()
}

// compareColumns compares columns together, and only if they differ one by one.
func compareColumns(ctx context.Context, table verify.Table, t *plan.Table, columns []*convert.Spec) error {
	table.Columns = &convert.Table{Name: t.Source, Columns: columns}
	if result, err := verify.Compare(ctx, table); err != nil || !result.Differs() {
		return err
	}
	if len(columns) > 1 {
		var faults []error
		for one := range slices.Chunk(columns, 1) {
			faults = append(faults, compareColumns(ctx, table, t, one))
		}
		return errors.Join(faults...)
	}
	advice := "to copy those into a plain column, " + convert.AddCast(t.Source, columns[0].Source, columns[0].Rule, "drop extra")
	if !t.Mode.New() {
		advice = "compare the two expressions"
	}
	return fmt.Errorf("the target computes other values for %s.%s than the source holds; %s", t.Target.Name, columns[0].Target, advice)
}
