package copytext

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/decantdb/decant/file/internal/chunking"
)

const (
	// maxRow bounds the memory that a file without line ends can take.
	maxRow     = 64 << 20
	maxColumns = 16384

	endMarker = `\.`
)

type cell struct {
	value []byte
	null  bool
	// malformed means that its escapes spell bytes which are not UTF-8.
	malformed bool
}

// A scanner cuts text into rows. A row's bytes and cells are valid until the next is read.
type scanner struct {
	options
	text *bufio.Reader
	// end is the last byte of a line, and limit the size of the longest row.
	end   byte
	limit int
	// Position is that of the next row, and start that of this one.
	chunking.Position
	start chunking.Position

	// row is as it is in the file, without lineEnd.
	row, lineEnd []byte
	cells        []cell
	long, values []byte
}

// lineEndOf returns the last byte of the line end that a file's first row has.
func lineEndOf(head []byte) byte {
	for i := 0; i < len(head)-1 && head[i] != '\n'; i++ {
		if head[i] == '\\' {
			i++
		} else if head[i] == '\r' && head[i+1] != '\n' {
			return '\r'
		}
	}
	return '\n'
}

// next reads a row, or returns io.EOF.
func (s *scanner) next() error {
	if err := s.readRow(); err != nil {
		return err
	}
	if string(s.row) != endMarker {
		return s.split()
	}
	// PostgreSQL would ignore the rest, and so half of two files that were joined.
	for marker := s.start; ; {
		if err := s.readRow(); err != nil {
			return err
		} else if len(s.row) > 0 {
			return fmt.Errorf(`line %d is \., which ends the data, but line %d has more`, marker.Line, s.start.Line)
		}
	}
}

func (s *scanner) readRow() error {
	s.start, s.long = s.Position, s.long[:0]
	for {
		piece, err := s.text.ReadSlice(s.end)
		if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
		if len(s.long)+len(piece) > s.limit {
			return fmt.Errorf("the row in line %d is longer than decant's limit of %d MiB", s.start.Line, s.limit>>20)
		}
		s.Offset += int64(len(piece))
		if s.row = piece; len(s.long) > 0 || err != nil || escapes(piece[:len(piece)-1]) {
			s.long = append(s.long, piece...)
			s.row = s.long
		}
		size := len(s.row)
		switch {
		case err == nil:
			s.Line++
			if size--; escapes(s.row[:size]) {
				continue
			}
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case size == 0:
			return io.EOF
		case escapes(s.row):
			return fmt.Errorf("line %d ends in a backslash: the file is cut short", s.Line)
		}
		if size > 0 && s.row[size-1] == '\r' && !escapes(s.row[:size-1]) {
			size--
		}
		s.row, s.lineEnd = s.row[:size], s.row[size:]
		return nil
	}
}

func (s *scanner) split() error {
	if indexUnescaped(s.row, '\r'+'\n'-s.end) >= 0 {
		return fmt.Errorf(`line %d has a line break unlike the file's others; in a value, it must be written \r or \n`, s.start.Line)
	}
	s.cells, s.values = s.cells[:0], s.values[:0]
	plain := bytes.IndexByte(s.row, '\\') < 0
	for rest := s.row; len(s.cells) < maxColumns; {
		at := indexUnescaped(rest, s.delimiter)
		c := cell{value: rest}
		if at >= 0 {
			c.value, rest = rest[:at], rest[at+1:]
		}
		if c.null = string(c.value) == s.null; !plain && !c.null && bytes.IndexByte(c.value, '\\') >= 0 {
			start := len(s.values)
			s.values = unescape(s.values, c.value)
			c.value = s.values[start:]
			c.malformed = !utf8.Valid(c.value)
		}
		if s.cells = append(s.cells, c); at < 0 {
			return nil
		}
	}
	return fmt.Errorf("line %d has more columns than decant's limit of %d", s.start.Line, maxColumns)
}

func indexUnescaped(text []byte, b byte) int {
	for from := 0; ; {
		at := bytes.IndexByte(text[from:], b)
		if at < 0 {
			return -1
		}
		if from += at + 1; !escapes(text[:from-1]) {
			return from - 1
		}
	}
}
