package csv

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"slices"

	"github.com/decantdb/decant/file/internal/chunking"
	"github.com/decantdb/decant/file/internal/text"
)

const (
	// maxRow is the size of the longest row of a file that anyone may have written. It bounds what an unclosed quote takes.
	maxRow = 64 << 20
	// maxColumns is as many as a spreadsheet has.
	maxColumns = 16384
	bufferSize = 128 << 10
)

// errMore means that the buffer ends within a row.
var errMore = errors.New("the row goes on")

// A cell's text is without its quotes and escapes. It is valid until the next row is scanned.
type cell struct {
	text []byte
	// quoted cells are never NULL. spaced means that spaces before it were left out.
	quoted, spaced bool
}

// A scanner divides text into rows and cells. Lines end with LF, CRLF or CR. It allocates nothing for a row.
type scanner struct {
	syntax
	// cells, start and lineEnd describe the last row. lineEnd is empty if the text ended instead.
	cells   []cell
	start   chunking.Position
	lineEnd string
	// Position is that of the next row, which is at buffer[at:].
	chunking.Position

	source io.Reader
	// failure follows the buffer's bytes.
	failure error
	buffer  []byte
	at      int
	limit   int
	// The next of each of these bytes in the buffer, once it is not before at.
	nextLF, nextCR, nextSpecial int
	// stops marks the bytes at which an unquoted cell may end.
	stops     [256]bool
	escapable string
	unescaped []byte
}

// newScanner scans source, which is at the given position, in rows of up to limit bytes.
func newScanner(source io.Reader, s syntax, from chunking.Position, limit int) *scanner {
	scan := &scanner{syntax: s, source: source, Position: from, limit: limit, escapable: s.escapable()}
	scan.stops['\r'], scan.stops['\n'] = true, true
	if s.delimiter != "" {
		scan.stops[s.delimiter[0]] = true
	}
	if scan.escapable != "" {
		scan.stops[s.escape[0]] = true
	}
	return scan
}

// next scans a row, or returns io.EOF. An empty line is a row of one cell.
func (s *scanner) next() error {
	s.start = s.Position
	for {
		if s.has(s.at, s.comment) {
			if s.endRow(min(s.find(&s.nextLF, '\n'), s.find(&s.nextCR, '\r'))) == nil {
				s.start = s.Position
				continue
			}
		} else if s.at < len(s.buffer) {
			var err error
			end := s.plainRow()
			if end < 0 {
				end, err = s.anyRow()
			}
			if err == nil {
				err = s.endRow(end)
			}
			if err == nil || !errors.Is(err, errMore) {
				return err
			}
		}
		if err := s.fill(); err != nil {
			return err
		}
	}
}

// exhausted reports whether the buffer holds the end of the text.
func (s *scanner) exhausted() bool { return errors.Is(s.failure, io.EOF) }

// fill reads on. The buffer doubles when a row takes half of it, so that scanning the row again stays linear.
func (s *scanner) fill() error {
	rest := s.buffer[s.at:]
	if failure, ok := errors.AsType[*text.DecodeError](s.failure); ok {
		return &text.DecodeError{Line: s.Line + countLines(rest), Encoding: failure.Encoding}
	} else if s.failure != nil {
		return s.failure
	} else if len(rest) > s.limit {
		return fmt.Errorf("line %d: the row is longer than the limit of %d MiB, or a quote in it is never closed", s.Line, s.limit>>20)
	}
	buffer := s.buffer[:cap(s.buffer)]
	if 2*len(rest) >= len(buffer) {
		size := max(2*len(buffer), bufferSize)
		if size >= s.limit {
			size = s.limit + len("\r\n")
		}
		if size > len(buffer) {
			buffer = make([]byte, size)
		}
	}
	n := copy(buffer, rest)
	for n < len(buffer) && s.failure == nil {
		var more int
		more, s.failure = s.source.Read(buffer[n:])
		n += more
	}
	s.buffer, s.at, s.nextLF, s.nextCR, s.nextSpecial = buffer[:n], 0, -1, -1, -1
	return nil
}

// endRow moves past the line end at buffer[end:].
func (s *scanner) endRow(end int) error {
	switch rest := s.buffer[end:]; {
	case len(rest) > 0 && rest[0] == '\n':
		s.lineEnd = "\n"
	case len(rest) > 1 && rest[1] == '\n':
		s.lineEnd = "\r\n"
	case len(rest) <= 1 && !s.exhausted():
		return errMore
	case len(rest) == 0:
		s.lineEnd = ""
	default:
		s.lineEnd = "\r"
	}
	if s.Line++; end > min(s.nextLF, s.nextCR) {
		s.Line += countLines(s.buffer[s.at:end])
	}
	end += len(s.lineEnd)
	s.Offset, s.at = s.Offset+int64(end-s.at), end
	return nil
}

func countLines(text []byte) int64 {
	if n := bytes.Count(text, []byte{'\n'}); n > 0 {
		return int64(n)
	}
	return int64(bytes.Count(text, []byte{'\r'}))
}

// find returns the place of the next b, or the end of the buffer. next remembers it.
func (s *scanner) find(next *int, b byte) int {
	if *next < s.at {
		if *next = s.at + bytes.IndexByte(s.buffer[s.at:], b); *next < s.at {
			*next = len(s.buffer)
		}
	}
	return *next
}

// plainRow scans a row without quotes or escapes, a block at a time, and returns its end. For any other row it returns -1.
func (s *scanner) plainRow() (end int) {
	end = min(s.find(&s.nextLF, '\n'), s.find(&s.nextCR, '\r'))
	special := s.quote
	if special == "" {
		special = s.escape
	}
	if len(s.delimiter) != 1 || s.spaced || end-s.at >= maxColumns || special != "" && s.find(&s.nextSpecial, special[0]) < end {
		return -1
	}
	row, cells, from := s.buffer[s.at:end], s.cells[:0], 0
	for at := 0; at < len(row); at += blockSize {
		found := matches(s.buffer[s.at+at:], s.delimiter[0]) & (1<<uint(len(row)-at) - 1)
		first := len(cells)
		cells = slices.Grow(cells, blockSize)[:first+bits.OnesCount64(found)]
		for i := first; i < len(cells); i, found = i+1, found&(found-1) {
			to := at + bits.TrailingZeros64(found)
			c := &cells[i]
			c.text, c.quoted, c.spaced, from = row[from:to], false, false, to+1
		}
	}
	cells = append(cells, cell{text: row[from:]})
	s.cells = cells
	return end
}

const blockSize = 64

// matches has bit i set where text[i] is b, for the first block of text. It does not branch on the bytes, whose pattern no processor could guess.
func matches(text []byte, b byte) (found uint64) {
	const ones, lows, gather = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f, 0x0102040810204080
	if len(text) < blockSize {
		var padded [blockSize]byte
		copy(padded[:], text)
		text = padded[:]
	}
	block, pattern := (*[blockSize]byte)(text), ones*uint64(b)
	for i := 0; i <= blockSize-8; i += 8 {
		word := binary.LittleEndian.Uint64(block[i:]) ^ pattern
		zeros := ^(word&lows + lows | word | lows)
		found = found>>8 | zeros>>7*gather&(0xff<<56)
	}
	return found
}
