//go:build cgo

package duckdb

import (
	"context"
	"errors"
	"fmt"
	"io"

	capi "github.com/duckdb/duckdb-go-bindings"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/kit/excerpt"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
)

// mostReserved is where a reader stops asking for more memory.
const mostReserved = 1 << 40

type reader struct {
	snapshot *snapshot
	conn     *conn
	ctx      context.Context
	sql      string
	// ordered means that the query gives its rows in the same order each time.
	ordered  bool
	reserved int64
	decoders []decoder
	batch    *batch.Batch

	cursor *cursor
	// row is the next of the cursor's chunk, and count the number of all that were taken.
	row   int
	count int64
	// err ends the rows.
	err error
}

func (s *snapshot) Read(ctx context.Context, request endpoint.ReadRequest) (endpoint.Reader, error) {
	c, err := s.Get(ctx)
	if err != nil {
		return nil, err
	}
	t, part := request.Table, excerpt.Of(request, quoter)
	r := &reader{snapshot: s, conn: c, ctx: ctx, ordered: repeatable(part), batch: request.NewBatch()}
	list := make([]string, len(request.Fields))
	for i, f := range request.Fields {
		var decode decoder
		list[i], decode = decoderOf(t, f, part.Value(f))
		r.decoders = append(r.decoders, decode)
	}
	if r.sql = part.Select(list, from(part)); t.Excerpt != nil {
		if err := checkText(r.sql); err != nil {
			s.Put(c)
			return nil, err
		}
	}
	// DuckDB holds a few vectors of rows at a time, however big those are.
	r.reserve(int64(1+len(list))*columnMemory + 4*min(t.Bytes, t.Bytes/max(t.Rows, 1)*int64(capi.VectorSize())))
	if r.err = r.fetch(); r.err != nil && !errors.Is(r.err, io.EOF) {
		_ = r.Close() // it cannot fail
		return nil, r.err
	}
	return r, nil
}

func (r *reader) reserve(bytes int64) {
	r.reserved += bytes
	r.conn.file.reserve(r.ctx, bytes)
}

// fetch gets the next chunk. If that needs more memory, the query runs again with twice as much, past the rows that were taken.
func (r *reader) fetch() (err error) {
	for r.row = 0; ; r.reserve(baseMemory + r.reserved) {
		if r.cursor == nil {
			r.cursor, err = r.conn.open(r.ctx, r.sql+dialect.If(r.count > 0, fmt.Sprint(" OFFSET ", r.count)), capi.ExecutePreparedStreaming)
		}
		if err == nil {
			err = r.cursor.next()
		}
		if err == nil && r.cursor.rows == 0 {
			return io.EOF
		} else if err == nil {
			return nil
		}
		if r.cursor != nil {
			r.cursor.close()
		}
		r.cursor = nil
		r.snapshot.revive(r.ctx, r.conn)
		if !errors.Is(err, errMemory) || r.conn.broken || r.count > 0 && !r.ordered || r.reserved > mostReserved {
			return err
		}
	}
}

func (r *reader) Next() (*batch.Batch, error) {
	b := r.batch
	for b.Reset(); r.err == nil && !b.Full(); {
		if r.row == r.cursor.rows {
			r.err = r.fetch()
			continue
		}
		size := 0
		for i, c := range b.Columns {
			if v := r.cursor.vectors[i]; v.null(r.row) {
				c.AppendNull()
			} else if size += r.decoders[i](c, v, r.row); size > endpoint.MaxRowBytes {
				return nil, endpoint.ErrRowTooBig
			}
		}
		b.EndRow(size)
		r.row, r.count = r.row+1, r.count+1
	}
	if b.Len() == 0 || r.err != nil && !errors.Is(r.err, io.EOF) {
		return nil, r.err
	}
	return b, nil
}

func (r *reader) Close() error {
	if r.cursor != nil {
		r.cursor.close()
		// Giving up a query may end its transaction.
		if r.err == nil && r.conn.exec(context.WithoutCancel(r.ctx), "SELECT 1") != nil {
			r.snapshot.revive(r.ctx, r.conn)
		}
	}
	r.reserve(-r.reserved)
	r.snapshot.Put(r.conn)
	return nil
}

// selected writes a column as its field's wire type.
func selected(t *catalog.Table, f batch.Field, name string) string {
	switch c := t.Column(f.Name); {
	case f.Type.Kind == catalog.Geometry:
		return "st_aswkb(" + name + ")"
	case f.Type.Kind == catalog.Interval:
		return name
	case f.Type.Kind == catalog.Bytes && c != nil && c.Type.Kind != catalog.Bytes:
		return "CAST(" + name + " AS VARCHAR)"
	}
	return "CAST(" + name + " AS " + wireType(f.Type, shapeOf(t, f.Name)) + ")"
}
