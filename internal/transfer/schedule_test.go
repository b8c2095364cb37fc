package transfer

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/decantdb/decant/batch"
	_ "github.com/decantdb/decant/db/sqlite"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

var errChunk = errors.New("this chunk fails")

// unlucky is a SQLite target whose first write fails once a second has its rows, and whose second commits after that.
type unlucky struct {
	endpoint.Target
	writes atomic.Int32
	read   chan struct{}
}

// Transact is no transaction, so that two can be open at once.
func (u *unlucky) Transact(_ context.Context, work func(endpoint.Session) error) error {
	return work(u)
}

func (u *unlucky) Exec(ctx context.Context, statements ...string) error {
	return u.Target.Exec(context.WithoutCancel(ctx), statements...)
}

func init() {
	endpoint.Register(&endpoint.Driver{
		Schemes: []string{"unlucky"}, Files: func(string) bool { return false },
		OpenTarget: func(ctx context.Context, a endpoint.Address) (endpoint.Target, error) {
			file, err := endpoint.ParseAddress(a.Path)
			if err != nil {
				return nil, err
			}
			target, err := file.OpenTarget(ctx)
			return &unlucky{Target: target, read: make(chan struct{})}, err
		},
	})
}

func (*unlucky) Writers() int { return 0 }

func (u *unlucky) Write(ctx context.Context, _ endpoint.WriteRequest, rows endpoint.Batches) (int64, error) {
	if u.writes.Add(1) == 1 {
		<-u.read
		return 0, errChunk
	}
	var count int64
	err := endpoint.Each(rows, func(b *batch.Batch) error {
		count += int64(b.Len())
		return nil
	})
	close(u.read)
	<-ctx.Done()
	return count, err
}

func TestLateChunkDoesNotCompleteAFailedTable(t *testing.T) {
	source, target := testdb.New(t, testdb.SQLite), testdb.New(t, testdb.SQLite)
	source.Exec(t, "CREATE TABLE t (word text); INSERT INTO t VALUES ('aaaa'), ('bbbb'), ('cccc')")
	err := Copy(t.Context(), &job.Copy{Source: source.URL, Target: "unlucky:" + target.URL, Jobs: 2, ChunkBytes: 8}, Options{})
	if !errors.Is(err, errChunk) || !strings.Contains(err.Error(), "Nothing of the copy is left") {
		t.Errorf("got %v", err)
	}
	if tables := target.Query(t, "SELECT name FROM sqlite_master"); len(tables) > 0 {
		t.Errorf("left %v", tables)
	}
}
