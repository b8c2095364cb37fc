// Package pool lends connections to one goroutine at a time.
package pool

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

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
}

// NewFixed returns a pool of conns.
func NewFixed[C Conn](conns []C) *Fixed[C] {
	p := &Fixed[C]{all: conns, idle: make(chan C, len(conns))}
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
	case c, ok := <-p.idle:
		if !ok {
			err = fmt.Errorf("%w: no reader is left in the snapshot", endpoint.ErrConnection)
		}
		return c, err
	case <-ctx.Done():
		return c, ctx.Err()
	}
}

// Put gives a connection back.
func (p *Fixed[C]) Put(c C) {
	if !c.Broken() {
		p.idle <- c
	} else if int(p.broken.Add(1)) == len(p.all) {
		close(p.idle)
	}
}

// Close closes all connections. None may be lent.
func (p *Fixed[C]) Close() error {
	for _, c := range p.all {
		_ = c.Close() // they only read
	}
	return nil
}

// Growing opens connections as they are needed, and keeps those that still work.
type Growing[C Conn] struct {
	open func(ctx context.Context) (C, error)
	mu   sync.Mutex
	idle []C
}

// NewGrowing returns a pool that starts with first.
func NewGrowing[C Conn](first C, open func(ctx context.Context) (C, error)) *Growing[C] {
	return &Growing[C]{open: open, idle: []C{first}}
}

// Use calls work with a connection of its own.
func (p *Growing[C]) Use(ctx context.Context, work func(C) error) error {
	c, err := p.get(ctx)
	if err != nil {
		return err
	}
	if err = work(c); c.Broken() {
		_ = c.Close()
		if errors.Is(err, endpoint.ErrConnection) {
			// What ended this one, such as a restart, has most likely ended the idle ones too.
			_ = p.Close()
		}
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, c)
	return err
}

func (p *Growing[C]) get(ctx context.Context) (c C, err error) {
	if err := ctx.Err(); err != nil {
		return c, err
	}
	p.mu.Lock()
	last := len(p.idle) - 1
	if last >= 0 {
		c, p.idle = p.idle[last], p.idle[:last]
	}
	p.mu.Unlock()
	if last >= 0 {
		return c, nil
	}
	return p.open(ctx)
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
