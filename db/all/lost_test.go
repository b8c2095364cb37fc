package all_test

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/testdb"
)

func TestCommitLost(t *testing.T) {
	onEach(t, servers, "CREATE TABLE t (w text)", func(t *testing.T, db *testdb.DB) {
		to := target(t, db.Tap(t, func(sent string) bool { return strings.Contains(sent, "COMMIT") }))
		wantIs(t, write(t, to, describe(t, to, "t"), "a"), endpoint.ErrConnection)
	})
}

func TestReadersLost(t *testing.T) {
	onEach(t, servers, "CREATE TABLE t (w text)", func(t *testing.T, db *testdb.DB) {
		reading := make(chan struct{}, 1)
		taken := snapshot(t, source(t, db.Tap(t, func(string) bool { return len(reading) > 0 })), 2)
		table := taken.Catalog().Tables[0]
		reading <- struct{}{}
		for range taken.Readers() {
			if err := readAll(t, taken, table); !errors.Is(err, endpoint.ErrConnection) || errors.Is(err, endpoint.ErrSnapshotLost) {
				t.Errorf("while a reader was left: %v", err)
			}
		}
		wantIs(t, readAll(t, taken, table), endpoint.ErrSnapshotLost)
	})
}

func TestReaderOutlivesItsWriter(t *testing.T) {
	onEach(t, servers, "CREATE TABLE t (w varchar(9) PRIMARY KEY); INSERT INTO t VALUES ('a')", func(t *testing.T, db *testdb.DB) {
		taken, to := snapshot(t, source(t, db.URL), 1), target(t, db.URL)
		table := taken.Catalog().Tables[0]
		reader, err := taken.Read(t.Context(), endpoint.ReadRequest{Table: table, Fields: fieldsOf(table)})
		must(t, err)
		_, err = to.Write(t.Context(), endpoint.WriteRequest{Table: table, Fields: fieldsOf(table)}, reader)
		rowError(t, err)
		for err = nil; err == nil; {
			_, err = reader.Next()
		}
		wantIs(t, err, io.EOF)
		must(t, reader.Close())
		must(t, readAll(t, taken, table))
	})
}

// Of so many tables only the first reader holds the locks. It dies while it is idle.
func TestPostgresKeeperLost(t *testing.T) {
	t.Parallel()
	db := database(t, testdb.Postgres, "DO $$ BEGIN FOR i IN 0..500 LOOP EXECUTE format('CREATE TABLE t%s (id int)', i); END LOOP; END $$; INSERT INTO t0 VALUES (1)")
	taken := snapshot(t, source(t, db.URL), 2)
	table := taken.Catalog().Tables[0]
	// The readers take turns, so after three reads it is the second's.
	for _, other := range taken.Catalog().Tables[1:4] {
		must(t, readAll(t, taken, other))
	}
	db.Exec(t, "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE relation = 't0'::regclass AND database = (SELECT oid FROM pg_database WHERE datname = current_database()); TRUNCATE t0")
	wantIs(t, readAll(t, taken, table), endpoint.ErrSnapshotLost)
	wantIs(t, readAll(t, taken, table), endpoint.ErrSnapshotLost)
}

// halfCutter returns a URL through a proxy, and what cuts its clients off without a word to the server.
func halfCutter(t *testing.T, db *testdb.DB) (string, func()) {
	u, err := url.Parse(db.URL)
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	var mu sync.Mutex
	var clients, all []net.Conn
	closeAll := func(conns *[]net.Conn) {
		mu.Lock()
		defer mu.Unlock()
		for _, c := range *conns {
			_ = c.Close()
		}
	}
	t.Cleanup(func() { _ = listener.Close(); closeAll(&all) })
	go func(host string) {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			if server, err := net.Dial("tcp", host); err == nil {
				mu.Lock()
				clients, all = append(clients, client), append(all, client, server)
				mu.Unlock()
				go func() { _, _ = io.Copy(server, client) }()
				go func() { _, _ = io.Copy(client, server) }()
			}
		}
	}(u.Host)
	u.Host = listener.Addr().String()
	return u.String(), func() { closeAll(&clients) }
}

func TestLostSessionHoldsUpNoRetry(t *testing.T) {
	onEach(t, mysqlFamily, "CREATE TABLE t (id int PRIMARY KEY)", func(t *testing.T, db *testdb.DB) {
		through, cut := halfCutter(t, db)
		to := target(t, through, endpoint.Setting{Name: "innodb_lock_wait_timeout", Value: "10"})
		insert := func(id int) string { return fmt.Sprintf("INSERT INTO t VALUES (%d)", id) }
		wantIs(t, to.Transact(t.Context(), func(s endpoint.Session) error {
			must(t, s.Exec(t.Context(), insert(1)))
			cut()
			return s.Exec(t.Context(), insert(2))
		}), endpoint.ErrConnection)
		must(t, to.Exec(t.Context(), insert(1)))
	})
}

func TestSourceConnectsAgain(t *testing.T) {
	onEach(t, servers, "CREATE TABLE t (id int)", func(t *testing.T, db *testdb.DB) {
		through, cut := halfCutter(t, db)
		from := source(t, through)
		cut()
		_, err := from.Relations(t.Context(), nil)
		wantIs(t, err, endpoint.ErrConnection)
		snapshot(t, from, 1)
	})
}
