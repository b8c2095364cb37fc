package session

import (
	"context"
	"sync"

	"github.com/decantdb/decant/endpoint"
)

// Lent is most of a Target within a transaction that someone else owns.
type Lent struct{ Calls }

// Lend makes the calls of transact take turns, as they share one connection.
func Lend(transact Calls) Lent {
	var mu sync.Mutex
	return Lent{func(ctx context.Context, work func(endpoint.Session) error) error {
		mu.Lock()
		defer mu.Unlock()
		return transact(ctx, work)
	}}
}

// Writers is part of endpoint.Target.
func (Lent) Writers() int { return 1 }

// Close leaves the connection to its owner.
func (Lent) Close() error { return nil }
