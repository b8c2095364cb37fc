package mysql

import (
	"bufio"
	"errors"
	"io"
	"slices"

	wire "github.com/go-mysql-org/go-mysql/mysql"

	"github.com/decantdb/decant/endpoint"
)

const (
	headerBytes = 4
	rowBuffer   = 256 << 10
)

var errProtocol = errors.New("the server sent a packet that decant does not understand")

// commandBytes is the room that a command needs in front of its payload.
const commandBytes = headerBytes + 1

// send starts a command.
func (c *conn) send(command byte, payload []byte) error {
	return c.sendInPlace(command, slices.Concat(make([]byte, commandBytes), payload))
}

// sendInPlace is send for a payload that follows commandBytes of room. It spoils the buffer.
func (c *conn) sendInPlace(command byte, buffer []byte) error {
	c.client.ResetSequence()
	buffer[headerBytes] = command
	return c.client.WritePacket(buffer)
}

// packets reads the answer to a command straight from the socket, without the
// two copies of each row that the driver makes. It must be read to its end.
type packets struct {
	in *bufio.Reader
	// long holds a packet that is bigger than the buffer.
	long []byte
	// widths holds the size of each column's cells, or 0 if they start with their length.
	widths []int
}

func (c *conn) packets() *packets {
	if c.rows == nil {
		c.rows = bufio.NewReaderSize(c.client.Conn.Conn, rowBuffer)
	}
	return &packets{in: c.rows}
}

// next returns a packet that is not empty. It is valid until the next call.
func (p *packets) next() ([]byte, error) {
	size, err := p.header()
	switch {
	case err != nil:
		return nil, err
	case size == 0:
		return nil, errProtocol
	case size <= rowBuffer:
		packet, err := p.in.Peek(size)
		_, _ = p.in.Discard(len(packet)) // they are in the buffer
		return packet, err
	}
	// A packet of the greatest size goes on in the next.
	for p.long = p.long[:0]; ; {
		start := len(p.long)
		least := max(start+size, p.leastSize(p.long))
		if least > endpoint.MaxRowBytes {
			return nil, endpoint.ErrRowTooBig
		}
		if least > cap(p.long) {
			p.long = slices.Grow(p.long, least-start+rowBuffer) // with room for the small cells that may follow
		}
		p.long = p.long[:start+size]
		if _, err := io.ReadFull(p.in, p.long[start:]); err != nil || size < wire.MaxPayloadLen {
			return p.long, err
		}
		if size, err = p.header(); err != nil {
			return nil, err
		}
	}
}

// leastSize tells from the start of a row where the cell ends that it breaks off in. The protocol gives no size for the whole.
func (p *packets) leastSize(row []byte) int {
	const longestLength = 9
	end := cellsStart(len(p.widths))
	for i := 0; i < len(p.widths) && end+longestLength <= len(row); i++ {
		switch {
		case isNull(row, i):
		case p.widths[i] > 0:
			end += p.widths[i]
		default:
			size, _, prefix := wire.LengthEncodedInt(row[end:])
			end += prefix + int(min(size, endpoint.MaxRowBytes))
		}
	}
	return end
}

// The bitmap of NULLs follows a row's header byte, and starts at its third bit.
func cellsStart(columns int) int { return 1 + (columns+9)/8 }

func isNull(row []byte, column int) bool {
	bit := column + 10
	return row[bit>>3]&(1<<(bit&7)) != 0
}

var widths = map[byte]int{
	wire.MYSQL_TYPE_TINY: 1, wire.MYSQL_TYPE_SHORT: 2, wire.MYSQL_TYPE_YEAR: 2, wire.MYSQL_TYPE_LONG: 4, wire.MYSQL_TYPE_INT24: 4,
	wire.MYSQL_TYPE_FLOAT: 4, wire.MYSQL_TYPE_LONGLONG: 8, wire.MYSQL_TYPE_DOUBLE: 8,
}

func (p *packets) header() (size int, err error) {
	header, err := p.in.Peek(headerBytes)
	if err != nil {
		return 0, err
	}
	size = int(header[0]) | int(header[1])<<8 | int(header[2])<<16
	_, err = p.in.Discard(headerBytes)
	return size, err
}
