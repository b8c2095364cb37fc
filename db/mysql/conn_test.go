package mysql

import (
	"context"
	"net"
	"testing"
	"time"
)

// The login's failure races with the goroutine that the cancellation starts, so it takes many attempts.
func TestLoginFailsAsItIsCancelled(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	cancels := make(chan context.CancelFunc, 1)
	go func() {
		for peer, err := listener.Accept(); err == nil; peer, err = listener.Accept() {
			_ = peer.Close()
			(<-cancels)()
		}
	}()
	for range 500 {
		ctx, cancel := context.WithCancel(t.Context())
		cancels <- cancel
		if _, err := login(ctx, &config{network: "tcp", address: listener.Addr().String(), timeout: time.Minute}, false); err == nil {
			t.Fatal("logged in without a server")
		}
	}
}
