package postgres

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
)

// A copyFormat turns batches into the data of one COPY.
type copyFormat struct {
	name            string
	header, trailer string
	appendRows      func(dst []byte, b *batch.Batch) []byte
}

// copyOf chooses binary COPY, unless a column can only be given as text.
func copyOf(request endpoint.WriteRequest) (_ copyFormat, sql string) {
	format, ok := binaryCopy(request)
	if !ok {
		format = textCopy(request)
	}
	return format, fmt.Sprintf("COPY %s (%s) FROM STDIN (FORMAT %s)", quoter.Qualify(request.Table.Name),
		dialect.Join(request.Fields, func(f batch.Field) string { return quoter.Quote(f.Name) }), format.name)
}

func (t *transaction) Write(ctx context.Context, request endpoint.WriteRequest, rows endpoint.Batches) (int64, error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	format, sql := copyOf(request)
	if t.changed {
		sql = local(exact) + "; " + sql
	}
	return t.copyFrom(ctx, request, sql, &copyData{format: format, rows: rows, pending: []byte(format.header)})
}

// Run is endpoint.Runner.
func (t *transaction) Run(ctx context.Context, _ *catalog.Table, sql string) (int64, error) {
	if err := t.prepare(ctx); err != nil {
		return 0, err
	}
	if t.changed {
		sql = local(exact) + "; " + sql
	}
	results, err := t.run(ctx, sql)
	if err != nil {
		return 0, err
	}
	return results[len(results)-1].CommandTag.RowsAffected(), nil
}

func (c *conn) copyFrom(ctx context.Context, request endpoint.WriteRequest, sql string, data *copyData) (int64, error) {
	guarded, done := c.guard(ctx)
	defer done()
	tag, err := c.pg.CopyFrom(guarded, data, c.afterQueued(sql))
	if ctx.Err() != nil && c.Broken() {
		// The driver only closes the socket of a COPY, which a server that waits for a lock may not notice.
		c.cancel(ctx)
	}
	if stopped := data.stop(); stopped != nil {
		return 0, stopped
	}
	if err != nil {
		return 0, locate(c.explainIn(ctx, err), err, request)
	}
	return tag.RowsAffected(), nil
}

// copyData encodes batches as the driver asks for them.
type copyData struct {
	// mu is needed because the driver reads in a goroutine that may outlive a failed COPY.
	mu              sync.Mutex
	format          copyFormat
	rows            endpoint.Batches
	buffer, pending []byte
	err             error
}

// errStopped is logged by the server, so it holds no value.
var errStopped = errors.New("decant stopped the load")

func (d *copyData) Read(p []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for len(d.pending) == 0 && d.err == nil {
		d.err = d.encodeNext()
	}
	if len(d.pending) == 0 && errors.Is(d.err, io.EOF) {
		return 0, io.EOF
	} else if len(d.pending) == 0 {
		return 0, errStopped
	}
	n := copy(p, d.pending)
	d.pending = d.pending[n:]
	return n, nil
}

// encodeNext sets pending, to the trailer if it returns io.EOF.
func (d *copyData) encodeNext() (err error) {
	defer endpoint.Recover(&err)
	b, err := d.rows.Next()
	if err == nil {
		d.buffer = d.format.appendRows(d.buffer[:0], b)
		d.pending = d.buffer
	} else if errors.Is(err, io.EOF) {
		d.pending = []byte(d.format.trailer)
	}
	return err
}

// stop ends all reading, and returns the error of the rows if that is what ended it.
func (d *copyData) stop() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	err := d.err
	if d.pending, d.err = nil, io.ErrClosedPipe; errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
