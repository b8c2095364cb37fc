package csv

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"
)

var errTooWide = fmt.Errorf("has more cells than the limit of %d", maxColumns)

// anyRow scans a row cell by cell, and returns its end.
func (s *scanner) anyRow() (end int, err error) {
	s.cells, s.unescaped = s.cells[:0], s.unescaped[:0]
	for at := s.at; len(s.cells) < maxColumns; at += len(s.delimiter) {
		var c cell
		if s.spaced {
			before := at
			at = s.skipSpaces(at)
			c.spaced = at > before
		}
		if s.has(at, s.quote) {
			if at, err = s.quotedCell(&c, at+len(s.quote)); err != nil {
				return 0, err
			}
		} else {
			at = s.bareCell(&c, at)
		}
		s.cells = append(s.cells, c)
		switch {
		case at == len(s.buffer) || s.buffer[at] == '\n' || s.buffer[at] == '\r':
			return at, nil
		case s.has(at, s.delimiter):
		case len(s.buffer)-at < len(s.delimiter)+utf8.UTFMax && !s.exhausted():
			return 0, errMore
		default:
			return 0, fmt.Errorf("line %d: text follows the closing quote of the cell that starts with %.20q: a quote in a quoted cell is written twice; "+
				`if this file has another way, give --escape '\' or --quote none`, s.lineOf(at), c.text)
		}
	}
	return 0, fmt.Errorf("line %d %w", s.Line, errTooWide)
}

// has reports whether there is a token, and it stands at buffer[at:].
func (s *scanner) has(at int, token string) bool {
	rest := s.buffer[at:]
	return token != "" && len(rest) >= len(token) && rest[0] == token[0] && (len(token) == 1 || string(rest[:len(token)]) == token)
}

func (s *scanner) lineOf(at int) int64 { return s.Line + countLines(s.buffer[s.at:at]) }

func (s *scanner) skipSpaces(at int) int {
	for at < len(s.buffer) && s.buffer[at] == ' ' && !s.has(at, s.delimiter) {
		at++
	}
	return at
}

// bareCell scans a cell without quotes, and returns its end.
func (s *scanner) bareCell(c *cell, from int) (at int) {
	start, buffer := len(s.unescaped), s.buffer
	for at = from; at < len(buffer); at++ {
		b := buffer[at]
		if !s.stops[b] {
			continue
		}
		if b == '\n' || b == '\r' || s.has(at, s.delimiter) {
			break
		}
		if s.escapable != "" && s.has(at, s.escape) {
			if next, size := utf8.DecodeRune(buffer[at+len(s.escape):]); size > 0 && strings.ContainsRune(s.escapable, next) {
				s.unescaped, c.quoted = append(s.unescaped, buffer[from:at]...), true
				from = at + len(s.escape)
				at = from + size - 1
			}
		}
	}
	if c.text = buffer[from:at]; c.quoted {
		s.unescaped = append(s.unescaped, c.text...)
		c.text = s.unescaped[start:]
	} else if s.padded {
		c.text = bytes.TrimRight(c.text, " ")
	}
	return at
}

// quotedCell scans from after an opening quote, and returns the end of the closing one and of the spaces after it.
func (s *scanner) quotedCell(c *cell, opened int) (at int, err error) {
	start, from, buffer := len(s.unescaped), opened, s.buffer
	for at = from; ; {
		if s.escape == s.quote || s.escape == "" {
			next := bytes.IndexByte(buffer[at:], s.quote[0])
			if at += next; next < 0 {
				at = len(buffer)
			}
		} else {
			for at < len(buffer) && buffer[at] != s.quote[0] && buffer[at] != s.escape[0] {
				at++
			}
		}
		switch {
		case at == len(buffer) && s.exhausted():
			return 0, fmt.Errorf("line %d: a quote is never closed: the file is cut short, or needs --quote none", s.lineOf(opened))
		case at == len(buffer):
			return 0, errMore
		case s.has(at, s.escape) && s.has(at+len(s.escape), s.quote):
			s.unescaped = append(s.unescaped, buffer[from:at]...)
			from, at = at+len(s.escape), at+len(s.escape)+len(s.quote)
		case s.has(at, s.escape) && s.has(at+len(s.escape), s.escape):
			s.unescaped = append(s.unescaped, buffer[from:at]...)
			from, at = at+len(s.escape), at+2*len(s.escape)
		case s.has(at, s.quote):
			if c.text, c.quoted = buffer[from:at], true; from > opened {
				s.unescaped = append(s.unescaped, c.text...)
				c.text = s.unescaped[start:]
			}
			return s.skipSpaces(at + len(s.quote)), nil
		default:
			at++
		}
	}
}

// blank reports whether a cell holds nothing, not even quotes.
func (c *cell) blank() bool { return !c.quoted && len(bytes.TrimSpace(c.text)) == 0 }

func allBlank(cells []cell) bool {
	for i := range cells {
		if !cells[i].blank() {
			return false
		}
	}
	return true
}
