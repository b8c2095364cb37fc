package mysql

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/go-mysql-org/go-mysql/client"
	wire "github.com/go-mysql-org/go-mysql/mysql"

	"github.com/decantdb/decant/endpoint"
)

type consoleAnswer struct {
	console *userConsole
	ctx     context.Context
	unwatch func()
	// statement is set if the rows are those of the binary protocol.
	statement *client.Stmt
	packets   *packets
	// counts means that the statement writes rows, and alters that it does not, whatever the server counts.
	counts, alters bool

	fields  []wire.Field
	columns []endpoint.ResultColumn
	changed int64
	// inRows means that the result has more to come, and more that another follows it.
	inRows, more, warned bool
}

var errLocalFile = errors.New("decant sends no file for LOAD DATA LOCAL: load it with decant copy")

func (a *consoleAnswer) explain(err error) error {
	a.inRows, a.more, a.warned, a.console.stale = false, false, false, true
	return cmp.Or(a.ctx.Err(), a.console.explain(err))
}

func (a *consoleAnswer) packet() ([]byte, error) {
	packet, err := a.packets.next()
	if err == nil && packet[0] == wire.ERR_HEADER {
		return nil, a.explain(a.console.client.HandleErrorPacket(slices.Clone(packet)))
	} else if err == nil {
		return packet, nil
	}
	lost := a.explain(wire.ErrBadConn)
	if a.console.broken = true; errors.Is(err, endpoint.ErrRowTooBig) {
		return nil, err
	}
	return nil, lost
}

// begin reads a result up to its rows.
func (a *consoleAnswer) begin() error {
	a.fields, a.columns, a.packets.widths, a.changed = nil, nil, nil, 0
	packet, err := a.packet()
	switch {
	case err != nil:
		return err
	case packet[0] == wire.OK_HEADER:
		changed, _, size := wire.LengthEncodedInt(packet[1:])
		_, _, idSize := wire.LengthEncodedInt(packet[1+size:])
		rest := packet[1+size+idSize:]
		a.changed = int64(changed)
		a.end(le.Uint16(rest), le.Uint16(rest[2:]))
		return nil
	case packet[0] == wire.LocalInFile_HEADER:
		// An empty packet, the third of the exchange, is an empty file.
		stream := a.console.client.Conn.Conn
		if _, err := stream.Write([]byte{0, 0, 0, 2}); err != nil {
			return a.explain(err)
		}
		return cmp.Or(a.begin(), errLocalFile)
	}
	count, _, _ := wire.LengthEncodedInt(packet)
	for range count {
		if packet, err = a.packet(); err != nil {
			return err
		}
		var field wire.Field
		if err := field.Parse(slices.Clone(packet)); err != nil {
			return a.explain(err)
		}
		a.fields, a.columns = append(a.fields, field), append(a.columns, endpoint.ResultColumn{Name: string(field.Name), Kind: resultKind(&field)})
		if a.statement != nil {
			a.packets.widths = append(a.packets.widths, widths[field.Type])
		}
	}
	_, err = a.packet() // the end of the columns
	a.inRows = err == nil
	return err
}

func (a *consoleAnswer) end(status, warnings uint16) {
	a.console.status, a.console.stale = status, false
	a.inRows, a.more, a.warned = false, status&wire.SERVER_MORE_RESULTS_EXISTS != 0, warnings > 0
}

// row returns the next row's packet, or io.EOF.
func (a *consoleAnswer) row() ([]byte, error) {
	const shortestWithLongCell = 9
	if !a.inRows {
		return nil, io.EOF
	}
	packet, err := a.packet()
	if err == nil && packet[0] == wire.EOF_HEADER && len(packet) < shortestWithLongCell {
		a.end(le.Uint16(packet[3:]), le.Uint16(packet[1:]))
		return nil, io.EOF
	}
	return packet, err
}

func (a *consoleAnswer) Columns() []endpoint.ResultColumn { return a.columns }

func (a *consoleAnswer) Next(row []any) error {
	const textNull = 0xfb
	packet, err := a.row()
	if err != nil {
		return err
	}
	if a.counts { // it has RETURNING
		a.changed++
	}
	rest := packet
	if a.statement != nil {
		rest = packet[cellsStart(len(row)):]
	}
	for i := range row {
		switch {
		case a.statement != nil && isNull(packet, i):
			row[i] = nil
		case a.statement != nil:
			row[i], rest = cutBinary(&a.fields[i], a.columns[i].Kind, rest)
		case rest[0] == textNull:
			row[i], rest = nil, rest[1:]
		default:
			row[i], rest = cutText(&a.fields[i], a.columns[i].Kind, rest)
		}
	}
	return nil
}

func (a *consoleAnswer) Changed() int64 {
	if a.counts || a.changed > 0 && !a.alters {
		return a.changed
	}
	return endpoint.NoCount
}

func (a *consoleAnswer) NextResult() error {
	if !a.more {
		return io.EOF
	}
	return a.begin()
}

func (a *consoleAnswer) Close() (err error) {
	for err == nil && (a.inRows || a.more) {
		if a.inRows {
			_, err = a.row()
		} else {
			err = a.begin()
		}
		if err == io.EOF { //nolint:errorlint // A lost connection may wrap it.
			err = nil
		}
	}
	a.unwatch()
	c := a.console
	if a.statement != nil && !c.broken {
		_ = c.explain(a.statement.Close()) // a failure shows when the session is next used
	}
	if a.warned && !c.broken {
		warnings, _ := c.query(a.ctx, "SHOW WARNINGS") // likewise
		for _, w := range warnings {
			c.Notice(w.text(0) + ": " + w.text(2))
		}
	}
	return err
}
