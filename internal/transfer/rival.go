package transfer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/internal/ledger"
)

const (
	// rivalPatience is how long a run waits for another to give way, and glance how often it looks.
	rivalPatience, glance = 3 * time.Second, 50 * time.Millisecond
	// loanPatience is how long a run waits for its ledger to be given back.
	loanPatience = time.Second
)

// meetRivals refuses the job if another run on its tables has begun since it looked for earlier ones. Each run
// looks after it has made its ledger, so of two that start together at least one sees the other.
func (r *run) meetRivals(ctx context.Context) error {
	if !r.ledger.Durable() {
		return nil
	}
	for until := time.Now().Add(rivalPatience); ; time.Sleep(glance) {
		rivals, err := r.findRivals(ctx)
		if err != nil {
			return err
		} else if len(rivals) == 0 {
			// One may have come and gone.
			return r.retry(ctx, func(error) error { return r.checkConditions(ctx) })
		}
		// If they see each other, the random names say which is to go on.
		if time.Now().After(until) || slices.ContainsFunc(rivals, func(other *run) bool { return other.ledger.Header.Run < r.ledger.Header.Run }) {
			return rivals[0].stillAtWork()
		}
	}
}

func (r *run) findRivals(ctx context.Context) (rivals []*run, err error) {
	met := slices.Clone(r.met)
	defer func() { r.met = met }()
	known := func(name catalog.Name) bool { return name == r.ledger.Table || slices.Contains(met, name) }
	err = r.retry(ctx, func(error) error {
		names, err := r.locateLedgers(ctx)
		if err != nil {
			return fmt.Errorf("target: look for other copies: %w", err)
		} else if len(slices.DeleteFunc(names, known)) == 0 {
			return nil
		}
		if r.existing, err = r.session.Inspect(ctx, r.places().Schemas()); err != nil {
			return fmt.Errorf("inspect the target: %w", err)
		}
		rivals, err = r.findEarlier(ctx)
		return err
	})
	return slices.DeleteFunc(rivals, func(other *run) bool { return known(other.ledger.Table) || r.coexists(other) }), err
}

// ledgerReturns reports whether a run that took the ledger has given it back, as it does on finding this one alive.
func (r *run) ledgerReturns(ctx context.Context) bool {
	for until := time.Now().Add(loanPatience); r.ledger != nil && time.Now().Before(until); time.Sleep(glance) {
		if err := r.ledger.Check(ctx, r.session); !errors.Is(err, ledger.ErrTakenOver) {
			return err == nil
		}
	}
	return false
}
