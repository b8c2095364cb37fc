package mysql

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	wire "github.com/go-mysql-org/go-mysql/mysql"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/testdb"
)

type oneBatch struct{ *batch.Batch }

func (o *oneBatch) Next() (b *batch.Batch, err error) {
	if b, o.Batch = o.Batch, nil; b == nil {
		return nil, io.EOF
	}
	return b, nil
}

// blobs is a table of one column, which is loaded with INSERT.
type blobs struct {
	*target
	db *testdb.DB
	// overhead is what the packet of an INSERT holds beside one value.
	overhead int
}

func newBlobs(t *testing.T, address func(*testdb.DB) string) *blobs {
	t.Helper()
	db := testdb.New(t, testdb.MySQL)
	db.Exec(t, "CREATE TABLE t (b longblob)")
	a, err := endpoint.ParseAddress(address(db))
	if err != nil {
		t.Fatal(err)
	}
	opened, err := a.OpenTarget(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = opened.Close() })
	b := &blobs{target: opened.(*target), db: db, overhead: len("\x03INSERT IGNORE INTO `t` (`b`) VALUES (_binary'')")}
	b.loadsFiles = false
	return b
}

func (b *blobs) write(t *testing.T, sizes ...int) error {
	fields := []batch.Field{{Name: "b", Type: catalog.Type{Kind: catalog.Bytes}}}
	rows := batch.New(fields)
	for _, size := range sizes {
		rows.Columns[0].AppendBytes(slices.Repeat([]byte("x"), size))
		rows.EndRow(size)
	}
	table := &catalog.Table{Name: catalog.Name{Name: "t"}, Columns: []*catalog.Column{{Name: "b", Type: fields[0].Type}}}
	_, err := b.Write(t.Context(), endpoint.WriteRequest{Table: table, Fields: fields}, &oneBatch{rows})
	return err
}

func (b *blobs) wantSizes(t *testing.T, sizes ...int) {
	t.Helper()
	got := b.db.Query(t, "SELECT length(b) FROM t WHERE b = repeat('x', length(b)) ORDER BY 1")
	if slices.Sort(sizes); fmt.Sprint(got) != fmt.Sprint(sizes) {
		t.Errorf("got values of %v bytes, want %v", got, sizes)
	}
}

// The limit is lowered on the client alone, as the servers are shared.
func TestInsertStaysBelowMaxAllowedPacket(t *testing.T) {
	t.Parallel()
	const limit = 1024
	b := newBlobs(t, func(db *testdb.DB) string {
		return db.Tap(t, func(sent string) bool {
			if size := len(sent) - headerBytes; strings.Contains(sent, "INSERT") && size >= limit {
				t.Errorf("sent a packet of %d bytes", size)
			}
			return false
		})
	})
	b.maxPacket = limit
	most := limit - 1 - b.overhead
	if err := b.write(t, 1, most+1); err == nil || !strings.Contains(err.Error(), "max_allowed_packet is 1024") {
		t.Errorf("a row that is too big: %v", err)
	}
	// The last two would together fill a packet exactly.
	sizes := []int{1, most, 2, most, 500, most + 1 - 500 - len(",(_binary'')")}
	if err := b.write(t, sizes...); err != nil {
		t.Fatal(err)
	}
	b.wantSizes(t, sizes...)
}

// A statement of the greatest size of one packet needs an empty packet after it.
func TestInsertAcrossPackets(t *testing.T) {
	t.Parallel()
	b := newBlobs(t, func(db *testdb.DB) string { return db.URL })
	if b.maxPacket < 2*wire.MaxPayloadLen {
		t.Skip("max_allowed_packet is too small")
	}
	sizes := []int{wire.MaxPayloadLen - b.overhead, wire.MaxPayloadLen, 1}
	if err := b.write(t, sizes...); err != nil {
		t.Fatal(err)
	}
	b.wantSizes(t, sizes...)
}
