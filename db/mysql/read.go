package mysql

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/go-mysql-org/go-mysql/client"
	wire "github.com/go-mysql-org/go-mysql/mysql"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/kit/split"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/dialect/mysql"
	"github.com/decantdb/decant/endpoint"
)

type reader struct {
	snapshot  *snapshot
	conn      *conn
	ctx       context.Context
	unwatch   func()
	statement *client.Stmt
	packets   *packets
	decoders  []decoder
	batch     *batch.Batch
	// running means that the server has more to send.
	running bool
}

// Read uses a prepared statement for its binary rows: the text protocol cuts floats to six digits.
func (s *snapshot) Read(ctx context.Context, request endpoint.ReadRequest) (endpoint.Reader, error) {
	c, err := s.Get(ctx)
	if err != nil {
		return nil, err
	}
	r := &reader{snapshot: s, conn: c, ctx: ctx, unwatch: c.watch(ctx), batch: request.NewBatch()}
	columns := dialect.Join(request.Fields, func(f batch.Field) string { return selectColumn(request.Table.Column(f.Name), f.Type) })
	// NO_CACHE keeps an old server from filling its query cache with the table.
	sql := "SELECT " + dialect.If(!c.has("8.0", ""), "SQL_NO_CACHE ") + columns + " FROM " + quoter.Qualify(request.Table.Name) + split.Where(request.Chunk)
	if err := r.start(sql, request.Fields); err != nil {
		_ = r.Close()
		return nil, err
	}
	return r, nil
}

// Every character of these sets has a place in Unicode.
var wholeCharsets = []string{"", "latin1", "ucs2", "utf16", "utf16le", "utf32"}

func selectColumn(c *catalog.Column, as catalog.Type) string {
	name, charset := quoter.Quote(c.Name), c.Collation.Charset
	switch {
	case c.Type.Kind == catalog.Float && c.Type.Width == 64 && c.Type.Precision > 0:
		// DOUBLE(M,D) stores -0.001 as -0.0010000000000000009, but shows and compares it as -0.001.
		return "CONCAT(" + name + ") + 0e0"
	case c.Type.Kind != catalog.Text || mysql.IsUTF8(charset):
		return name
	case as.Kind == catalog.Bytes:
		return "CAST(" + name + " AS BINARY)"
	case slices.Contains(wholeCharsets, charset):
		return name
	}
	// The server turns a byte that is no character into a question mark. Such a
	// value is sent as it is stored, behind a byte that makes it fail as UTF-8.
	return fmt.Sprintf("IF(CHAR_LENGTH(REPLACE(CONVERT(%s USING utf8mb4), '?', '')) = CHAR_LENGTH(REPLACE(%[1]s, '?', '')), "+
		"CAST(CONVERT(%[1]s USING utf8mb4) AS BINARY), CONCAT(x'ff', CAST(%[1]s AS BINARY)))", name)
}

func (r *reader) start(sql string, fields []batch.Field) (err error) {
	c := r.conn
	if r.statement, err = c.client.Prepare(sql); err != nil {
		return c.explain(err)
	}
	// No cursor, one iteration.
	if err := c.send(wire.COM_STMT_EXECUTE, append(le.AppendUint32(nil, r.statement.ID), 0, 1, 0, 0, 0)); err != nil {
		return c.explain(err)
	}
	r.packets, r.running = c.packets(), true
	if _, err := r.packet(); err != nil { // the number of columns
		return err
	}
	for _, f := range fields {
		packet, err := r.packet()
		if err != nil {
			return err
		}
		var field wire.Field
		if err := field.Parse(packet); err != nil {
			return c.explain(err)
		}
		decode := decoderOf(&field, f.Type)
		if decode == nil {
			return fmt.Errorf("column %s no longer has the type %s", f.Name, f.Type)
		}
		r.decoders, r.packets.widths = append(r.decoders, decode), append(r.packets.widths, widths[field.Type])
	}
	_, err = r.packet() // the end of the columns
	return err
}

func (r *reader) packet() ([]byte, error) {
	packet, err := r.packets.next()
	if errors.Is(err, endpoint.ErrRowTooBig) {
		return nil, err
	} else if err != nil {
		return nil, r.conn.explain(wire.ErrBadConn)
	}
	if packet[0] == wire.ERR_HEADER {
		r.running = false
		return nil, r.conn.explain(r.conn.client.HandleErrorPacket(slices.Clone(packet)))
	}
	return packet, nil
}

func (r *reader) Next() (*batch.Batch, error) {
	b := r.batch
	b.Reset()
	start := cellsStart(len(r.decoders))
	for r.running && !b.Full() {
		packet, err := r.packet()
		if err != nil {
			return nil, err
		}
		if packet[0] == wire.EOF_HEADER {
			r.running = false
			if err := r.checkWarnings(le.Uint16(packet[1:])); err != nil {
				return nil, err
			}
			break
		}
		row := packet[start:]
		for i, c := range b.Columns {
			if isNull(packet, i) {
				c.AppendNull()
			} else {
				row = r.decoders[i](c, row)
			}
		}
		b.EndRow(len(packet) - start)
	}
	if b.Len() == 0 {
		return nil, io.EOF
	}
	return b, nil
}

// checkWarnings finds a value that the server gave as NULL because it was too big to compute.
func (r *reader) checkWarnings(count uint16) error {
	if count == 0 {
		return nil
	}
	warnings, err := r.conn.query(r.ctx, "SHOW WARNINGS")
	for _, w := range warnings {
		if w.text(1) == strconv.Itoa(wire.ER_WARN_ALLOWED_PACKET_OVERFLOWED) {
			return fmt.Errorf("%s; raise max_allowed_packet on the source", w.text(2))
		}
	}
	return err
}

func (r *reader) Close() error {
	c := r.conn
	if r.running {
		c.broken = true
		_ = c.Close()
	} else if r.statement != nil && !c.broken {
		_ = c.explain(r.statement.Close()) // a failure shows when the session is next used
	}
	r.unwatch()
	r.snapshot.Put(c)
	return nil
}
