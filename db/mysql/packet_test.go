package mysql

import (
	"bufio"
	"bytes"
	"errors"
	"slices"
	"testing"

	wire "github.com/go-mysql-org/go-mysql/mysql"

	"github.com/decantdb/decant/endpoint"
)

// Only the first packet of the row is there, so reading on would be another error.
func TestRowIsRefusedByTheLengthOfACell(t *testing.T) {
	t.Parallel()
	const secondIsNull = 1 << 3
	full := []byte{0xff, 0xff, 0xff, 0}
	for size, tooBig := range map[uint64]bool{endpoint.MaxRowBytes: true, 32 << 20: false} {
		row := wire.AppendLengthEncodedInteger([]byte{0, secondIsNull, 0xfe, 0xfe, 0xfe, 0xfe, 2, 'a', 'b'}, size)
		stream := slices.Concat(full, row, make([]byte, wire.MaxPayloadLen-len(row)), full)
		p := &packets{in: bufio.NewReaderSize(bytes.NewReader(stream), rowBuffer), widths: []int{4, 8, 0, 0}}
		if _, err := p.next(); errors.Is(err, endpoint.ErrRowTooBig) != tooBig {
			t.Errorf("a cell of %d bytes: %v", size, err)
		}
	}
}
