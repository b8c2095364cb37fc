package pool

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/decantdb/decant/endpoint"
)

type conn struct{ closed bool }

func (c *conn) Broken() bool { return c.closed }
func (c *conn) Close() error { c.closed = true; return nil }

func TestGrowingTrustsNoIdleConnectionAfterALoss(t *testing.T) {
	for _, failure := range []error{endpoint.ErrConnection, errors.New("a refusal")} {
		outer, inner := &conn{}, &conn{}
		p := NewGrowing(outer, func(context.Context) (*conn, error) { return inner, nil })
		err := p.Use(t.Context(), func(c *conn) error {
			return errors.Join(p.Use(t.Context(), func(*conn) error { return nil }), c.Close(), failure)
		})
		if !errors.Is(err, failure) || inner.closed != errors.Is(failure, endpoint.ErrConnection) {
			t.Errorf("after %q: got %v, and the idle connection closed = %t", failure, err, inner.closed)
		}
	}
}

func TestGrowingTakesTurnsWhenTheServerIsFull(t *testing.T) {
	only, refused := &conn{}, make(chan struct{}, 2)
	p := NewGrowing(only, func(context.Context) (*conn, error) {
		refused <- struct{}{}
		return nil, endpoint.ErrConnection
	})
	second := make(chan error)
	first := p.Use(t.Context(), func(*conn) error {
		go func() { second <- p.Use(t.Context(), (*conn).Close) }()
		<-refused
		return nil
	})
	if err := errors.Join(first, <-second); err != nil || !only.closed {
		t.Errorf("the second caller did not get the one connection: %v", err)
	}
	if err := p.Use(t.Context(), (*conn).Close); !errors.Is(err, endpoint.ErrConnection) {
		t.Errorf("with no connection to wait for, got %v", err)
	}
}

func TestGrowingRecoversForAllWhoWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var down atomic.Bool
		down.Store(true)
		p := NewGrowing(&conn{}, func(context.Context) (*conn, error) {
			if down.Load() {
				return nil, endpoint.ErrConnection
			}
			return &conn{}, nil
		})
		// The one connection stays lent, so only asking the server again can help the others.
		err := p.Use(t.Context(), func(*conn) error {
			var waiting errgroup.Group
			for range 4 {
				waiting.Go(func() error { return p.Use(t.Context(), (*conn).Close) })
			}
			time.Sleep(time.Minute)
			down.Store(false)
			return waiting.Wait()
		})
		if err != nil {
			t.Error(err)
		}
	})
}

func TestFixedIsLostWithItsLastReader(t *testing.T) {
	p := NewFixed([]*conn{{}, {}})
	for range p.Readers() {
		c, err := p.Get(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		c.closed = true
		p.Put(c)
	}
	if _, err := p.Get(t.Context()); !errors.Is(err, endpoint.ErrConnection) || !errors.Is(err, endpoint.ErrSnapshotLost) {
		t.Errorf("got %v", err)
	}
}
