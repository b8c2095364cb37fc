package testdb

import (
	"cmp"
	"context"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
)

// Proxy returns a URL that reaches the database through a TCP proxy on loopback. Once
// cutAfterBytes have passed, counting both directions of all connections, the proxy closes
// every connection and refuses new ones. It never cuts if cutAfterBytes is negative.
func (db *DB) Proxy(t testing.TB, cutAfterBytes int64) string {
	t.Helper()
	return db.startProxy(t, &proxy{limit: cutAfterBytes}).String()
}

// Tap returns a URL that reaches the database through a proxy, without TLS. see is called, one
// call at a time, with whatever a client sends, before the server gets it. If it returns
// true the server still gets it, but the proxy then cuts as Proxy does, so no answer arrives.
func (db *DB) Tap(t testing.TB, see func(sent string) (cut bool)) string {
	t.Helper()
	u := db.startProxy(t, &proxy{limit: -1, see: see})
	options := u.Query()
	options.Set("sslmode", "disable")
	u.RawQuery = options.Encode()
	return u.String()
}

func (db *DB) startProxy(t testing.TB, p *proxy) *url.URL {
	t.Helper()
	u, err := url.Parse(db.URL)
	if err != nil || u.Host == "" {
		t.Fatalf("this %s database is not reached over TCP", db.Engine)
	}
	defaultPort := "3306"
	if db.Engine == Postgres {
		defaultPort = "5432"
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}

	ctx, cut := context.WithCancel(context.Background())
	p.server, p.cut = net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), defaultPort)), cut
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	p.running.Go(func() { p.accept(ctx, listener) })
	t.Cleanup(func() {
		cut()
		p.running.Wait()
	})
	u.Host = listener.Addr().String()
	return u
}

type proxy struct {
	server  string
	limit   int64
	passed  atomic.Int64
	cut     context.CancelFunc
	running sync.WaitGroup

	seeing sync.Mutex
	see    func(sent string) bool
}

func (p *proxy) accept(ctx context.Context, listener net.Listener) {
	for {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		p.running.Go(func() { p.serve(ctx, client) })
	}
}

// serve relays one connection until either side closes it or the proxy cuts.
func (p *proxy) serve(ctx context.Context, client net.Conn) {
	defer client.Close()
	server, err := new(net.Dialer).DialContext(ctx, "tcp", p.server)
	if err != nil {
		return
	}
	defer server.Close()

	ctx, done := context.WithCancel(ctx)
	p.running.Go(func() { p.relay(server, client, p.see != nil); done() })
	p.running.Go(func() { p.relay(client, server, false); done() })
	<-ctx.Done()
}

func (p *proxy) relay(dst, src net.Conn, tapped bool) {
	buf := make([]byte, 32<<10)
	for {
		n, err := src.Read(buf)
		if excess := p.passed.Add(int64(n)) - p.limit; p.limit >= 0 && excess >= 0 {
			_, _ = dst.Write(buf[:max(int64(n)-excess, 0)])
			p.cut()
			return
		}
		if tapped && p.cutsAt(buf[:n]) {
			_ = src.Close() // before the server can answer
			_, _ = dst.Write(buf[:n])
			p.cut()
			return
		}
		if _, writeErr := dst.Write(buf[:n]); err != nil || writeErr != nil {
			return
		}
	}
}

func (p *proxy) cutsAt(sent []byte) bool {
	p.seeing.Lock()
	defer p.seeing.Unlock()
	return p.see(string(sent))
}
