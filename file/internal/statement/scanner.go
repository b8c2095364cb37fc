// Package statement reads scripts of any size, one statement at a time.
package statement

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/decantdb/decant/endpoint"
)

// MaxBytes is the size of the longest statement.
const MaxBytes = 256 << 20

// A scanner holds no more than one statement.
type scanner struct {
	in    *bufio.Reader
	lexis endpoint.Lexis
	limit int

	// text is the statement so far, and start the line of its first byte. line is that of the next byte.
	text        []byte
	start, line int
	// blank means that the line has had only spaces.
	blank bool
	// routine is set once the statement turns out to make one, in which depth counts the open blocks. last is the word before.
	routine bool
	depth   int
	last    string
}

// Each calls use for every statement, without the comments before it and what ends it, and returns an error of use as it is.
// A statement ends at a semicolon outside the blocks of a routine or trigger, or at a line with only / or GO. Lines for the client are left out.
func Each(script io.Reader, lexis endpoint.Lexis, use func(line int, sql string) error) error {
	return each(script, lexis, MaxBytes, use)
}

func each(script io.Reader, lexis endpoint.Lexis, limit int, use func(line int, sql string) error) error {
	s := &scanner{in: bufio.NewReaderSize(script, 64<<10), lexis: lexis, limit: limit, line: 1, blank: true}
	if s.follows("\ufeff") {
		_, _ = s.in.Discard(len("\ufeff")) // it is in the buffer
	}
	for {
		err := s.scan()
		if err != nil && !errors.Is(err, io.EOF) {
			return &Error{Line: s.start, Err: err}
		}
		if sql := bytes.TrimRight(s.text, spaces); len(sql) > 0 {
			if err := use(s.start, string(sql)); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
	}
}

// An Error is a script that cannot be read.
type Error struct {
	// Line is where the statement starts.
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("the statement at line %d: %v", e.Line, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

const spaces = " \t\r\n\f"

var errOpen = errors.New("a quote or a comment in it is never closed")

// scan reads up to the end of a statement, or returns io.EOF at that of the script.
func (s *scanner) scan() error {
	s.text, s.routine, s.depth, s.last = s.text[:0], false, 0, ""
	for {
		at, blank := len(s.text), s.blank
		if at == 0 {
			s.start = s.line
		}
		b, err := s.take()
		space := strings.IndexByte(spaces, b) >= 0
		s.blank = b == '\n' || blank && space
		switch {
		case err != nil:
			return err
		case b == ';' && s.depth <= 0, blank && s.separates(b):
			s.text = s.text[:at]
			return nil
		case b == '-' && s.follows("-") && (!s.lexis.Hashes || at == 0 || s.follows("- ") || s.follows("-\t") || s.follows("-\r") || s.follows("-\n")),
			b == '#' && s.lexis.Hashes, at == 0 && strings.IndexByte(s.lexis.Commands, b) >= 0:
			space, s.blank, err = true, true, s.restOfLine()
		case b == '/' && s.follows("*"):
			space, err = true, s.comment()
		case b == '\'':
			err = s.quoted(b, s.lexis.Backslashes)
		case strings.IndexByte(s.lexis.NameQuotes, b) >= 0:
			err = s.quoted(closerOf(b), s.lexis.Backslashes && b == '"')
		case b == '$' && s.lexis.Dollars:
			err = s.dollars()
		case isWordByte(b):
			err = s.word(at)
		case b == ';':
			s.last = ""
		}
		if space && at == 0 {
			s.text = s.text[:0]
		}
		if err != nil {
			return err
		}
	}
}

// take moves a byte from the script to the statement.
func (s *scanner) take() (byte, error) {
	b, err := s.in.ReadByte()
	switch {
	case err != nil:
		return 0, err
	case len(s.text) > s.limit:
		return 0, fmt.Errorf("it is longer than the %d MiB that one may be", s.limit>>20)
	case b == '\n':
		s.line++
	}
	s.text = append(s.text, b)
	return b, nil
}

// inside is take where the script must not end.
func (s *scanner) inside() (byte, error) {
	b, err := s.take()
	if err != nil && errors.Is(err, io.EOF) {
		err = errOpen
	}
	return b, err
}

// ahead returns up to n bytes that follow. An error shows again when they are taken.
func (s *scanner) ahead(n int) []byte {
	next, _ := s.in.Peek(n)
	return next
}

func (s *scanner) follows(text string) bool { return string(s.ahead(len(text))) == text }

var afterSlash, afterG = regexp.MustCompile(`^[ \t\r]*(\n|$)`), regexp.MustCompile(`^[Oo][ \t\r]*(\n|$)`)

// separates reports whether b starts a line with only / or GO, and then takes its second letter.
func (s *scanner) separates(b byte) bool {
	const longest = 256
	switch {
	case b == '/':
		return afterSlash.Match(s.ahead(longest))
	case b|0x20 == 'g' && afterG.Match(s.ahead(longest)):
		_, _ = s.in.Discard(1) // it is in the buffer
		return true
	}
	return false
}

func (s *scanner) restOfLine() error {
	for {
		if b, err := s.take(); err != nil || b == '\n' {
			return err
		}
	}
}

func (s *scanner) comment() error {
	_, err := s.inside()
	for depth := 1; depth > 0 && err == nil; {
		var b byte
		switch b, err = s.inside(); {
		case b == '*' && s.follows("/"):
			depth--
			_, err = s.inside()
		case b == '/' && s.lexis.Nested && s.follows("*"):
			depth++
			_, err = s.inside()
		}
	}
	return err
}

func closerOf(opener byte) byte {
	if opener == '[' {
		return ']'
	}
	return opener
}

func (s *scanner) quoted(closer byte, backslashes bool) error {
	for {
		b, err := s.inside()
		if backslashes && b == '\\' || b == closer && closer != ']' && s.follows(string(rune(closer))) {
			_, err = s.inside()
		} else if b == closer {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

var dollarTag = regexp.MustCompile(`^([\pL_][\pL\w]*)?\$`)

func (s *scanner) dollars() error {
	const longest = 256
	rest := dollarTag.Find(s.ahead(longest))
	if rest == nil {
		return nil
	}
	tag := append([]byte("$"), rest...)
	for taken := 1; taken < 2*len(tag) || !bytes.HasSuffix(s.text, tag); taken++ {
		if _, err := s.inside(); err != nil {
			return err
		}
	}
	return nil
}

func isWordByte(b byte) bool { return b-'0' <= 9 || (b|0x20)-'a' < 26 || b == '_' || b >= 0x80 }

var startsRoutine = regexp.MustCompile(`(?i)^CREATE\s+(OR\s+REPLACE\s+|TEMP\w*\s+|DEFINER\s*=\s*\S+\s+)*(TRIGGER|PROCEDURE|FUNCTION)$`)

// word takes the rest of the word that starts at a position.
func (s *scanner) word(at int) error {
	for next := s.ahead(1); len(next) > 0 && (isWordByte(next[0]) || next[0] == '$'); next = s.ahead(1) {
		if _, err := s.take(); err != nil {
			return err
		}
	}
	const longestStart = 200
	switch {
	case s.lexis.EStrings && len(s.text) == at+1 && s.text[at]|0x20 == 'e' && s.follows("'"):
		_, _ = s.take() // a failure shows again
		return s.quoted('\'', true)
	case s.routine && s.text[at-1] != '.':
		s.count(strings.ToUpper(string(s.text[at:])))
	case !s.routine && s.text[0]|0x20 == 'c' && len(s.text) < longestStart:
		s.routine = startsRoutine.Match(s.text)
	}
	return nil
}

// count follows the blocks of a routine. Only BEGIN and CASE count, so the END of any other is taken back.
func (s *scanner) count(word string) {
	switch ended := s.last == "END"; {
	case word == "END":
		s.depth--
	case ended && (word == "IF" || word == "LOOP" || word == "WHILE" || word == "REPEAT"), word == "BEGIN", word == "CASE" && !ended:
		s.depth++
	}
	s.last = word
}
