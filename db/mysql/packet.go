package mysql

import (
	"bufio"
	"errors"
	"io"
	"slices"

	wire "github.com/go-mysql-org/go-mysql/mysql"
)

const (
	headerBytes = 4
	rowBuffer   = 256 << 10
)

var errProtocol = errors.New("the server sent a packet that decant does not understand")

// send starts a command.
func (c *conn) send(command byte, payload []byte) error {
	c.client.ResetSequence()
	return c.client.WritePacket(slices.Concat(make([]byte, headerBytes), []byte{command}, payload))
}

// packets reads the answer to a command straight from the socket, without the
// two copies of each row that the driver makes. It must be read to its end.
type packets struct {
	in *bufio.Reader
	// long holds a packet that is bigger than the buffer.
	long []byte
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
		p.long = slices.Grow(p.long, size)[:start+size]
		if _, err := io.ReadFull(p.in, p.long[start:]); err != nil || size < wire.MaxPayloadLen {
			return p.long, err
		}
		if size, err = p.header(); err != nil {
			return nil, err
		}
	}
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
