package text

import (
	"bytes"
	"strings"

	"github.com/decantdb/decant/value"
)

var (
	months   = strings.Fields("January February March April May June July August September October November December")
	weekdays = strings.Fields("Monday Tuesday Wednesday Thursday Friday Saturday Sunday")
)

// ParseClock reads a time of day before 24:00, which may have AM or PM, as microseconds.
func ParseClock(text []byte) (int64, bool) {
	s := scanner{rest: text}
	micros, ok := s.clock().sinceMidnight()
	return micros, ok && !s.failed && len(s.rest) == 0
}

// A clock is a time of day as it was written. half is 'a', 'p' or 0.
type clock struct {
	hour, minute, second, micros int
	half                         byte
}

func (c clock) sinceMidnight() (int64, bool) {
	ok := c.hour < 24 && c.minute < 60 && c.second < 60
	if c.half != 0 {
		ok = ok && c.hour >= 1 && c.hour <= 12
		if c.hour %= 12; c.half == 'p' {
			c.hour += 12
		}
	}
	return int64((c.hour*60+c.minute)*60+c.second)*value.Second + int64(c.micros), ok
}

// A scanner reads the parts of a date or time, and remembers if one was wrong.
type scanner struct {
	rest   []byte
	failed bool
}

func (s *scanner) accept(b byte) bool {
	if len(s.rest) == 0 || s.rest[0] != b {
		return false
	}
	s.rest = s.rest[1:]
	return true
}

// word accepts text in any case.
func (s *scanner) word(text string) bool {
	if len(s.rest) < len(text) || !bytes.EqualFold(s.rest[:len(text)], []byte(text)) {
		return false
	}
	s.rest = s.rest[len(text):]
	return true
}

func (s *scanner) number(least, most int) (n int) {
	i := 0
	for ; i < most && i < len(s.rest) && s.rest[i]-'0' <= 9; i++ {
		n = n*10 + int(s.rest[i]-'0')
	}
	s.rest, s.failed = s.rest[i:], s.failed || i < least
	return n
}

// name reads one of names, or its first three letters.
func (s *scanner) name(names []string) int {
	for i, name := range names {
		if s.word(name) || s.word(name[:3]) {
			return i
		}
	}
	s.failed = true
	return 0
}

// fraction reads the digits after the point of seconds. Those past a microsecond must be zeros.
func (s *scanner) fraction() int {
	before := len(s.rest)
	micros := s.number(1, 6)
	for range 6 - (before - len(s.rest)) {
		micros *= 10
	}
	for s.accept('0') {
	}
	return micros
}

func (s *scanner) half() byte {
	switch {
	case s.word("am"):
		return 'a'
	case s.word("pm"):
		return 'p'
	}
	return 0
}

// space accepts a space, or the narrow one that some systems put before AM and PM.
func (s *scanner) space() {
	if !s.accept(' ') {
		s.word("\u202f")
	}
}

func (s *scanner) clock() (c clock) {
	c.hour = s.number(1, 2)
	s.failed = s.failed || !s.accept(':')
	c.minute = s.number(2, 2)
	if s.accept(':') {
		if c.second = s.number(2, 2); s.accept('.') || s.accept(',') {
			c.micros = s.fraction()
		}
	}
	if before := s.rest; len(before) > 0 {
		s.space()
		if c.half = s.half(); c.half == 0 {
			s.rest = before
		}
	}
	return c
}

func (s *scanner) offset() int64 {
	s.space()
	if s.accept('Z') || s.word("UTC") || s.word("GMT") {
		return 0
	}
	sign := int64(1)
	if s.accept('-') {
		sign = -1
	} else if !s.accept('+') {
		s.failed = true
	}
	hours, minutes := s.number(2, 2), 0
	if s.accept(':') || len(s.rest) > 0 && s.rest[0]-'0' <= 9 {
		minutes = s.number(2, 2)
	}
	s.failed = s.failed || hours > 23 || minutes > 59
	return sign * int64(hours*60+minutes) * value.Minute
}
