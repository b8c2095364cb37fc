package postgres

import (
	"cmp"
	"context"
	"encoding/binary"
	"io"
	"math"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/value"
)

// The server counts from the year 2000.
const (
	epochDays   = 10957
	epochMicros = epochDays * value.Day
)

// The formats in which the server can send a column.
const (
	textFormat   = 0
	binaryFormat = 1
)

// A decoder appends a cell that is not NULL.
type decoder func(c *batch.Column, cell []byte)

// decoderOf chooses the binary form where the model has one, and otherwise the
// server's text, which is the canonical text. cast settles types that share a kind.
func decoderOf(t catalog.Type) (_ decoder, format int16, cast string) {
	switch t.Kind {
	case catalog.Bool:
		return func(c *batch.Column, cell []byte) { c.AppendBool(cell[0] != 0) }, binaryFormat, ""
	case catalog.Int:
		return decodeInt, binaryFormat, dialect.If(t.Unsigned, "::bigint")
	case catalog.Float:
		if t.Width == 32 {
			return func(c *batch.Column, cell []byte) { c.AppendInt32(int32(binary.BigEndian.Uint32(cell))) }, binaryFormat, ""
		}
		return decodeInt, binaryFormat, ""
	case catalog.Time:
		return decodeInt, binaryFormat, ""
	case catalog.Date:
		return decodeDate, binaryFormat, ""
	case catalog.Timestamp, catalog.Instant:
		return decodeTimestamp, binaryFormat, ""
	case catalog.Bytes, catalog.Geometry, catalog.Raw:
		return (*batch.Column).AppendBytes, binaryFormat, ""
	case catalog.Decimal:
		return (*batch.Column).AppendBytes, textFormat, "::numeric"
	default:
		return (*batch.Column).AppendBytes, textFormat, ""
	}
}

func decodeInt(c *batch.Column, cell []byte) {
	switch len(cell) {
	case 2:
		c.AppendInt64(int64(int16(binary.BigEndian.Uint16(cell))))
	case 4:
		c.AppendInt64(int64(int32(binary.BigEndian.Uint32(cell))))
	default:
		c.AppendInt64(int64(binary.BigEndian.Uint64(cell)))
	}
}

func decodeDate(c *batch.Column, cell []byte) {
	days := int32(binary.BigEndian.Uint32(cell))
	if days != batch.DatePast && days != batch.DateFuture {
		days += epochDays
	}
	c.AppendInt32(days)
}

func decodeTimestamp(c *batch.Column, cell []byte) {
	switch micros := int64(binary.BigEndian.Uint64(cell)); {
	case micros == batch.TimestampPast || micros == batch.TimestampFuture:
		c.AppendInt64(micros)
	case micros >= math.MaxInt64-epochMicros:
		// The server's last thirty years pass 64 bits when counted from 1970.
		days, clock := value.SplitTimestamp(micros)
		c.AppendFlaw(string(value.AppendDuration(append(value.AppendDate(nil, days+epochDays), ' '), clock)))
	default:
		c.AppendInt64(micros + epochMicros)
	}
}

type reader struct {
	snapshot *snapshot
	conn     *conn
	rows     *pgconn.ResultReader
	ctx      context.Context
	cancel   context.CancelFunc
	decoders []decoder
	batch    *batch.Batch
	ended    bool
	// foreign means that the statement holds a user's SQL.
	foreign bool
}

func (s *snapshot) Read(ctx context.Context, request endpoint.ReadRequest) (endpoint.Reader, error) {
	c, err := s.Get(ctx)
	if err != nil {
		return nil, err
	}
	r := &reader{snapshot: s, conn: c, batch: request.NewBatch(), foreign: request.Table.Excerpt != nil}
	if r.foreign {
		if err := c.exec(ctx, enterQuery); err != nil {
			s.Put(c)
			return nil, err
		}
	}
	var casts []string
	var formats []int16
	for _, f := range request.Fields {
		decode, format, cast := decoderOf(f.Type)
		r.decoders, formats, casts = append(r.decoders, decode), append(formats, format), append(casts, cast)
	}
	r.ctx, r.cancel = context.WithCancel(ctx)
	r.rows = c.pg.ExecParams(r.ctx, selectSQL(request, casts), nil, nil, nil, formats)
	return r, nil
}

func (r *reader) Next() (*batch.Batch, error) {
	b := r.batch
	b.Reset()
	for !r.ended && !b.Full() {
		if r.ended = !r.rows.NextRow(); r.ended {
			if err := r.finish(); err != nil {
				return nil, err
			}
			break
		}
		size := 0
		for i, cell := range r.rows.Values() {
			if size += len(cell); cell == nil {
				b.Columns[i].AppendNull()
			} else {
				r.decoders[i](b.Columns[i], cell)
			}
		}
		if b.EndRow(size); size > readBuffer {
			clear(r.rows.Values()) // or the driver would keep the row's buffer while the session is idle
		}
	}
	if b.Len() == 0 {
		return nil, io.EOF
	}
	return b, nil
}

// finish tells whether the rows that have ended were all.
func (r *reader) finish() error {
	_, err := r.rows.Close()
	if err = r.conn.explain(err); r.foreign && !r.conn.pg.IsClosed() {
		err = cmp.Or(err, r.conn.exec(context.WithoutCancel(r.ctx), leaveQuery))
	}
	if err != nil {
		return err
	}
	return r.snapshot.vouch(r.ctx, r.conn)
}

func (r *reader) Close() error {
	if r.cancel(); !r.ended {
		// The cancellation makes this return at once, and may take the session with it.
		_, _ = r.rows.Close()
		r.conn.abandon()
	}
	r.snapshot.Put(r.conn)
	return nil
}
