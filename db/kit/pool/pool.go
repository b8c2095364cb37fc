// Package pool lends connections to one goroutine at a time.
package pool

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/decantdb/decant/endpoint"
)

// A Conn is a connection that knows when it is of no more use.
type Conn interface {
	Broken() bool
	Close() error
}

// Fixed holds the connections of a snapshot, which cannot be replaced.
type Fixed[C Conn] struct {
	all    []C
	idle   chan C
	broken atomic.Int32
	// lost is closed when the snapshot can be read no more.
	lost chan struct{}
	lose func()
}

// ErrLost is what all reads fail with once the snapshot is lost.
var ErrLost = fmt.Errorf("%w: %w", endpoint.ErrConnection, endpoint.ErrSnapshotLost)

// NewFixed returns a pool of conns.
func NewFixed[C Conn](conns []C) *Fixed[C] {
	p := &Fixed[C]{all: conns, idle: make(chan C, len(conns)), lost: make(chan struct{})}
	p.lose = sync.OnceFunc(func() { close(p.lost) })
	for _, c := range conns {
		p.idle <- c
	}
	return p
}

// Readers is the number of connections.
func (p *Fixed[C]) Readers() int { return len(p.all) }

// Get waits for a connection, which must be given back with Put.
func (p *Fixed[C]) Get(ctx context.Context) (c C, err error) {
	select {
	case <-p.lost:
		return c, ErrLost
	default:
	}
	select {
	case c = <-p.idle:
		return c, nil
	case <-p.lost:
		return c, ErrLost
	case <-ctx.Done():
		return c, ctx.Err()
	}
}

// Put gives a connection back. The snapshot is lost with its last one.
func (p *Fixed[C]) Put(c C) {
	if !c.Broken() {
		p.idle <- c
	} else if int(p.broken.Add(1)) == len(p.all) {
		p.lose()
	}
}

// Lose gives up the snapshot, though it may have connections left.
func (p *Fixed[C]) Lose() { p.lose() }

// Close closes all connections. None may be lent.
func (p *Fixed[C]) Close() error {
	for _, c := range p.all {
		_ = c.Close() // they only read
	}
	return nil
}

// Growing opens connections as they are needed, and keeps those that still work.
// If the server allows no more, callers take turns with those that it has.
type Growing[C Conn] struct {
	open func(ctx context.Context) (C, error)

	mu   sync.Mutex
	idle []C
	lent int
	// returned is closed, and replaced, whenever a connection comes back.
	returned chan struct{}
}

// redial is how long a caller waits for its turn before it asks the server again.
const redial = 3 * time.Second

// NewGrowing returns a pool that starts with first.
func NewGrowing[C Conn](first C, open func(ctx context.Context) (C, error)) *Growing[C] {
	return &Growing[C]{open: open, idle: []C{first}, returned: make(chan struct{})}
}

// Use calls work with a connection of its own.
func (p *Growing[C]) Use(ctx context.Context, work func(C) error) error {
	c, err := p.get(ctx)
	if err != nil {
		return err
	}
	keep := false
	// After a panic the connection is closed too, so that its locks do not hold up the clean-up.
	defer func() { p.put(c, keep) }()
	err = work(c)
	if keep = !c.Broken(); errors.Is(err, endpoint.ErrConnection) {
		// What ended this one, such as a restart, has most likely ended the idle ones too.
		_ = p.Close()
	}
	return err
}

func (p *Growing[C]) get(ctx context.Context) (c C, err error) {
	for ctx.Err() == nil {
		p.mu.Lock()
		if last := len(p.idle) - 1; last >= 0 {
			c, p.idle, p.lent = p.idle[last], p.idle[:last], p.lent+1
			p.mu.Unlock()
			return c, nil
		}
		returned := p.returned
		p.mu.Unlock()
		c, err = p.open(ctx)
		p.mu.Lock()
		alone := p.lent == 0 && len(p.idle) == 0
		if err == nil {
			p.lent++
		}
		p.mu.Unlock()
		if err == nil || alone {
			return c, err
		}
		select {
		case <-returned:
		case <-time.After(redial):
		case <-ctx.Done():
		}
	}
	return c, ctx.Err()
}

func (p *Growing[C]) put(c C, keep bool) {
	if !keep {
		_ = c.Close()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lent--; keep {
		p.idle = append(p.idle, c)
	}
	close(p.returned)
	p.returned = make(chan struct{})
}

// Close closes the connections that are not in use.
func (p *Growing[C]) Close() error {
	p.mu.Lock()
	idle := p.idle
	p.idle = nil
	p.mu.Unlock()
	for _, c := range idle {
		_ = c.Close() // nothing is uncommitted on an idle connection
	}
	return nil
}
