//go:build cgo

package duckdb

import (
	"context"
	"errors"
	"strconv"
	"strings"

	capi "github.com/duckdb/duckdb-go-bindings"

	"github.com/decantdb/decant/db/kit/setting"
	"github.com/decantdb/decant/endpoint"
)

// A conn is one connection. Only one goroutine may use it at a time.
type conn struct {
	file   *file
	handle capi.Connection
	// writes marks a target's connection, and broken a snapshot's that has lost its point in time.
	writes, broken bool
}

func (f *file) dial() (*conn, error) {
	c := &conn{file: f}
	if capi.Connect(f.db, &c.handle) != capi.StateSuccess {
		return nil, errors.New("DuckDB gives no connection")
	}
	return c, nil
}

// connect returns a connection that is in the file's database, and has the user's settings.
func (f *file) connect(ctx context.Context, side setting.Side, settings []endpoint.Setting) (*conn, error) {
	c, err := f.dial()
	if err != nil {
		return nil, err
	}
	c.writes = side == setting.Target
	if err = c.exec(ctx, "USE "+quoter.Quote(f.name)+"; SET max_streaming_buffer_size = '2MB'"); err == nil {
		err = c.settle(ctx, side, settings)
	}
	if err != nil {
		_ = c.Close()
		return nil, err
	}
	return c, nil
}

// watch lets ctx interrupt statements until the returned function is called.
func (c *conn) watch(ctx context.Context) (stop func()) {
	done := make(chan struct{})
	unwatch := context.AfterFunc(ctx, func() {
		defer close(done)
		capi.Interrupt(c.handle)
	})
	return func() {
		if !unwatch() {
			<-done
		}
	}
}

var errNUL = errors.New("a statement holds the character U+0000, at which DuckDB would take it to end")

func sendable(ctx context.Context, sql string) error {
	if strings.Contains(sql, "\x00") {
		return errNUL
	}
	return ctx.Err()
}

// exec runs any number of statements.
func (c *conn) exec(ctx context.Context, sql string) error {
	_, err := c.change(ctx, sql)
	return err
}

// change returns the number of rows that a statement has written.
func (c *conn) change(ctx context.Context, sql string) (int64, error) {
	if err := sendable(ctx, sql); err != nil {
		return 0, err
	}
	defer c.watch(ctx)()
	var result capi.Result
	defer capi.DestroyResult(&result)
	if capi.Query(c.handle, sql, &result) != capi.StateSuccess {
		return 0, c.explain(ctx, capi.ResultError(&result))
	}
	return int64(capi.RowsChanged(&result)), nil
}

// prepare binds one statement, which the caller must destroy.
func (c *conn) prepare(ctx context.Context, sql string) (statement capi.PreparedStatement, err error) {
	if err := sendable(ctx, sql); err != nil {
		return statement, err
	}
	if capi.Prepare(c.handle, sql, &statement) != capi.StateSuccess {
		err = c.explain(ctx, capi.PrepareError(statement))
		capi.DestroyPrepare(&statement)
	}
	return statement, err
}

// A cursor fetches the result of a statement.
type cursor struct {
	conn      *conn
	ctx       context.Context
	unwatch   func()
	statement capi.PreparedStatement
	result    *capi.Result
	chunk     capi.DataChunk
	// vectors and rows are those of the present chunk.
	vectors []vector
	rows    int
}

// open runs a statement. With capi.ExecutePrepared, DuckDB holds the whole result, whatever its memory_limit.
func (c *conn) open(ctx context.Context, sql string, execute func(capi.PreparedStatement, *capi.Result) capi.State) (*cursor, error) {
	statement, err := c.prepare(ctx, sql)
	if err != nil {
		return nil, err
	}
	r := &cursor{conn: c, ctx: ctx, unwatch: c.watch(ctx), statement: statement, result: new(capi.Result)}
	if execute(statement, r.result) != capi.StateSuccess {
		defer r.close()
		return nil, c.explain(ctx, capi.ResultError(r.result))
	}
	r.vectors = make([]vector, capi.ColumnCount(r.result))
	return r, nil
}

// next fetches a chunk. At the end there are no rows.
func (r *cursor) next() error {
	capi.DestroyDataChunk(&r.chunk)
	if r.rows, r.chunk = 0, capi.FetchChunk(*r.result); r.chunk.Ptr == nil {
		if message := capi.ResultError(r.result); message != "" {
			return r.conn.explain(r.ctx, message)
		}
		return r.ctx.Err()
	}
	r.rows = int(capi.DataChunkGetSize(r.chunk))
	for i := range r.vectors {
		r.vectors[i] = vectorOf(capi.DataChunkGetVector(r.chunk, capi.IdxT(i)))
	}
	return nil
}

func (r *cursor) close() {
	r.unwatch()
	capi.DestroyDataChunk(&r.chunk)
	capi.DestroyResult(r.result)
	capi.DestroyPrepare(&r.statement)
}

// query returns rows as text, with NULL as empty. Of a statement that is no SELECT, it gives the count of rows.
func (c *conn) query(ctx context.Context, sql string) (rows [][]string, err error) {
	if each := syntax.Split(sql); len(each) == 1 && selects.MatchString(each[0].Code) {
		sql = "SELECT CAST(COLUMNS(*) AS VARCHAR) FROM (\n" + each[0].Text + "\n)"
	}
	r, err := c.open(ctx, sql, capi.ExecutePrepared)
	if err != nil {
		return nil, err
	}
	defer r.close()
	for err = r.next(); err == nil && r.rows > 0; err = r.next() {
		for i := range r.rows {
			row := make([]string, len(r.vectors))
			for j, v := range r.vectors {
				switch kind := capi.ColumnType(r.result, capi.IdxT(j)); {
				case v.null(i):
				case kind == capi.TypeVarchar:
					row[j] = string(v.bytes(i))
				case kind == capi.TypeBigInt:
					row[j] = strconv.FormatInt(*cell[int64](v, i), 10)
				default:
					return nil, errors.New("only a SELECT can return values that are not text")
				}
			}
			rows = append(rows, row)
		}
	}
	return rows, err
}

func (c *conn) Broken() bool { return c.broken }

func (c *conn) Close() error {
	capi.Disconnect(&c.handle)
	return nil
}
