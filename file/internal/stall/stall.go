// Package stall ends connections on which nothing moves, however long a transfer takes in all.
package stall

import (
	"context"
	"net"
	"net/http"
	"time"
)

// Guard makes the connections of a transport fail once no byte has passed either way for the limit.
func Guard(t *http.Transport, limit time.Duration) {
	dial := t.DialContext
	if dial == nil {
		dial = new(net.Dialer).DialContext
	}
	t.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		c, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return conn{c, limit}, nil
	}
}

type conn struct {
	net.Conn
	limit time.Duration
}

// extend also moves the deadline of a read that is waiting for the answer to what is being written.
func (c conn) extend() {
	_ = c.SetDeadline(time.Now().Add(c.limit)) // it fails only when the connection is closed
}

func (c conn) Read(p []byte) (int, error) {
	c.extend()
	return c.Conn.Read(p)
}

func (c conn) Write(p []byte) (int, error) {
	c.extend()
	return c.Conn.Write(p)
}
