package sqlite

import (
	"context"
	"io"

	"github.com/ncruces/go-sqlite3"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/endpoint"
)

// bigRow is the size from which the page cache is emptied after a row. Each cached page would
// settle in the memory that a big value has left, so that the next one needs new memory.
const bigRow = 256 << 10

// numberSize is what a number counts towards the size of its row.
const numberSize = 8

type reader struct {
	ctx      context.Context
	snapshot *snapshot
	conn     *conn
	unwatch  func()
	// statement gives all the rows, or with pages the one that is asked for.
	statement *sqlite3.Stmt
	pages     *pageScan
	batch     *batch.Batch
	ended     bool
}

// Read gives every column as Dynamic cells.
func (s *snapshot) Read(ctx context.Context, request endpoint.ReadRequest) (endpoint.Reader, error) {
	c, err := s.Get(ctx)
	if err != nil {
		return nil, err
	}
	r := &reader{ctx: ctx, snapshot: s, conn: c, batch: request.NewBatch()}
	if r.pages, err = s.newPageScan(c, &request); err == nil && r.pages != nil {
		r.statement, _, err = c.db.Prepare(selectSQL(request))
		err = explain(err)
	} else if err == nil {
		r.statement, err = c.prepareQuery(selectSQL(request))
	}
	if err != nil {
		s.Put(c)
		return nil, err
	}
	r.unwatch = c.watch(ctx)
	return r, nil
}

func (r *reader) Next() (*batch.Batch, error) {
	r.batch.Reset()
	err := r.ctx.Err()
	switch {
	case err != nil || r.ended:
	case r.pages != nil:
		err = r.fillFromPages()
	default:
		err = r.fill()
	}
	if err != nil {
		return nil, err
	}
	if r.batch.Len() == 0 {
		return nil, io.EOF
	}
	return r.batch, nil
}

// fill appends rows until the batch is full or they have ended.
func (r *reader) fill() error {
	for !r.ended && !r.batch.Full() {
		found, err := r.step()
		if r.ended = !found; err != nil {
			return err
		}
	}
	return nil
}

// step appends the statement's next row, if it has one.
func (r *reader) step() (found bool, _ error) {
	if found = r.statement.Step(); found {
		size := 0
		for i, c := range r.batch.Columns {
			if size += r.appendCell(c, i, endpoint.MaxRowBytes-size); size > endpoint.MaxRowBytes {
				return false, endpoint.ErrRowTooBig
			}
		}
		if r.batch.EndRow(size); size > bigRow {
			_ = r.conn.db.ReleaseMemory() // it cannot fail
		}
	}
	// A value that could not be fetched reads as empty, and says so only here.
	if err := r.statement.Err(); err != nil {
		return false, r.conn.explain(err)
	}
	return found, nil
}

// appendCell only measures a string that is longer than room.
func (r *reader) appendCell(c *batch.Column, i, room int) (size int) {
	switch s := r.statement; s.ColumnType(i) {
	case sqlite3.INTEGER:
		c.AppendIntCell(s.ColumnInt64(i))
		return numberSize
	case sqlite3.FLOAT:
		c.AppendFloatCell(s.ColumnFloat(i))
		return numberSize
	case sqlite3.TEXT:
		text := s.ColumnRawText(i)
		if len(text) <= room {
			c.AppendStringCell(batch.ClassText, text)
		}
		return len(text)
	case sqlite3.BLOB:
		blob := s.ColumnRawBlob(i)
		if len(blob) <= room {
			c.AppendStringCell(batch.ClassBytes, blob)
		}
		return len(blob)
	default:
		c.AppendNull()
		return 0
	}
}

func (r *reader) Close() error {
	_ = r.statement.Close() // it repeats the error that Next has returned
	r.unwatch()
	r.snapshot.Put(r.conn)
	return nil
}
