package fields

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/decantdb/decant/file/internal/chunking"
)

const (
	// maxRow is the size of the longest row. A quote that is not closed within it counts as never closed.
	maxRow     = 64 << 20
	bufferSize = 128 << 10
)

var errTooWide = fmt.Errorf("has more fields than the limit of %d", MaxCells)

// A Scanner goes through the rows of a file. It allocates nothing for a row.
type Scanner struct {
	Row
	// Text is the row as the file has it, with its line end.
	Text []byte

	// start is the position of the row, and next that of the one after it, which is at buffer[at:].
	start, next chunking.Position
	ctx         context.Context
	file        *File
	cutter      Cutter
	source      io.Reader
	closer      io.Closer
	buffer      []byte
	at          int
	// failure follows the buffer's bytes.
	failure error
}

// Line is the one in which the row starts.
func (s *Scanner) Line() int64 { return s.start.Line }

// scan goes to the next row that is data, or returns io.EOF if none starts before the given offset.
func (s *Scanner) scan(before int64) error {
	for s.next.Offset < before {
		if err := s.cut(); err != nil {
			return err
		}
		if !utf8.Valid(s.Text) {
			s.Fault = s.file.undecodable
		}
		if s.isData() {
			return nil
		}
	}
	return io.EOF
}

// cut goes to the next row of any kind.
func (s *Scanner) cut() error {
	for {
		if rest := s.buffer[s.at:]; len(rest) > 0 {
			// A row is cut alike wherever the buffer starts, or chunks would not fit together.
			full := len(rest) > s.file.limit
			rest = rest[:min(len(rest), s.file.limit)]
			s.Reset()
			switch size := s.cutter.Cut(&s.Row, rest, full || errors.Is(s.failure, io.EOF)); {
			case full && size == len(rest):
				return fmt.Errorf("the row in line %d is longer than the limit of %d MiB", s.next.Line, s.file.limit>>20)
			case size > 0:
				s.Text, s.start, s.at = rest[:size], s.next, s.at+size
				s.next.Offset += int64(size)
				s.next.Line += int64(max(1, bytes.Count(s.Text, s.file.lineBreak)))
				return nil
			}
		}
		if err := s.fill(); err != nil {
			return err
		}
	}
}

// fill reads on. The buffer doubles when a row takes half of it, so that cutting the row again stays linear.
func (s *Scanner) fill() error {
	if s.failure != nil {
		return s.failure
	} else if err := s.ctx.Err(); err != nil {
		return err
	}
	rest, buffer := s.buffer[s.at:], s.buffer[:cap(s.buffer)]
	if most := s.file.limit + s.file.limit/4; 2*len(rest) >= len(buffer) && len(buffer) < most {
		buffer = make([]byte, min(max(2*len(buffer), s.file.buffer), most))
	}
	n := copy(buffer, rest)
	for n < len(buffer) && s.failure == nil {
		var more int
		more, s.failure = s.source.Read(buffer[n:])
		n += more
	}
	s.buffer, s.at = buffer[:n], 0
	return nil
}
