package mysql

import (
	"context"
	"errors"

	"github.com/decantdb/decant/endpoint"
)

var _ endpoint.Scatterer = (*transaction)(nil)

// Scatter sends the rows as INSERT statements, many in one query: LOAD DATA has to wait until it is asked for its file.
// Any warning fails it, also one that a Write would have foreseen.
func (t *transaction) Scatter(ctx context.Context, requests []endpoint.WriteRequest, feed func(func(endpoint.Batches) error) error) ([]int64, error) {
	q, at := &inserts{transaction: t, written: make([]int64, len(requests))}, 0
	err := feed(func(rows endpoint.Batches) error {
		request := requests[at]
		// The settings hold for all that waits.
		if at == 0 || t.notes != notesFor(request.Table) {
			if err := q.flush(ctx); err != nil {
				return err
			} else if err := t.prepare(ctx, request.Table); err != nil {
				return err
			}
		}
		w := &writer{conn: t.conn, ctx: ctx, request: request, rows: rows}
		err := w.insert(t.server.maxPacket, func(buffer []byte) error { return q.add(ctx, at, buffer[commandBytes:]) })
		at++
		return err
	})
	if err == nil {
		err = q.flush(ctx)
	}
	return q.written, err
}

// inserts are statements that wait to be sent together.
type inserts struct {
	*transaction
	sql []byte
	// owners has the position of each one's request, and written the rows of each request.
	owners  []int
	written []int64
}

func (q *inserts) add(ctx context.Context, owner int, sql []byte) error {
	if len(q.sql)+len(sql) >= q.server.queryBytes() {
		if err := q.flush(ctx); err != nil {
			return err
		}
	}
	if len(q.sql) > 0 {
		q.sql = append(q.sql, ';')
	}
	q.sql, q.owners = append(q.sql, sql...), append(q.owners, owner)
	return nil
}

func (q *inserts) flush(ctx context.Context) error {
	if len(q.owners) == 0 {
		return nil
	}
	var results []result
	if err := q.note(q.runEach(ctx, string(q.sql), func(r result) { results = append(results, r) })); err != nil {
		return err
	} else if len(results) != len(q.owners) {
		return errors.New("the server has not answered all statements")
	}
	for i, r := range results {
		if q.written[q.owners[i]] += r.affected; r.warned {
			return errWarned
		}
	}
	q.sql, q.owners = q.sql[:0], q.owners[:0]
	return nil
}
