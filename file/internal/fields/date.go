package fields

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// A unit is what a token of a date pattern stands for.
type unit uint8

const (
	year unit = iota
	month
	day
	hour
	minute
	second
	fraction
	half
	// A filler stands for a character between numbers, and a wildcard for any at all.
	filler
	wildcard
)

type token struct {
	spelling string
	unit     unit
	// width is its number of characters, or the most for a fraction.
	width int
}

// tokens has each spelling before those that it starts with.
var tokens = []token{
	{"YYYY", year, 4}, {"YYY", year, 3}, {"YY", year, 2}, {"MM", month, 2}, {"DD", day, 2},
	{"HH24", hour, 2}, {"HH12", hour, 2}, {"HH", hour, 2}, {"MI", minute, 2}, {"SS", second, 2}, {"MS", fraction, 4}, {"US", fraction, 6},
	{"AM", half, 2}, {"PM", half, 2}, {"am", half, 2}, {"pm", half, 2}, {"A.M.", half, 4}, {"P.M.", half, 4}, {"a.m.", half, 4}, {"p.m.", half, 4},
	{":", filler, 1}, {"-", filler, 1}, {".", filler, 1}, {"/", filler, 1}, {`\`, filler, 1}, {"T", filler, 1}, {" ", filler, 1},
	{"*", wildcard, 1}, {"#", wildcard, 1}, {"@", wildcard, 1},
}

// A datePattern cuts a date or a time by position, as pgloader's DATE FORMAT does.
type datePattern struct {
	source string
	tokens []token
	has    [half + 1]bool
	timed  bool
	// closing is the first token after the last whole number.
	closing       int
	unfit, unreal error
}

// parseDatePattern's error follows the pattern in a sentence.
func parseDatePattern(source string) (*datePattern, error) {
	p := &datePattern{
		source: source,
		unfit:  fmt.Errorf("does not fit the date format %q", source),
		unreal: fmt.Errorf("is no real date or time by the date format %q", source),
	}
	for rest := source; rest != ""; {
		at := slices.IndexFunc(tokens, func(t token) bool { return strings.HasPrefix(rest, t.spelling) })
		if at < 0 {
			return nil, fmt.Errorf(`is not understood from %q on: use YYYY, YY, MM, DD, HH24, HH12, MI, SS, MS, US and AM, with any of : - . / \ T * # @ and spaces between them`, rest)
		}
		t := tokens[at]
		if t.unit <= half {
			if p.has[t.unit] {
				return nil, fmt.Errorf("has a second %s; minutes are MI", t.spelling)
			}
			p.has[t.unit], p.timed = true, p.timed || t.unit >= hour
		}
		if t.unit <= second {
			p.closing = len(p.tokens) + 1
		}
		p.tokens, rest = append(p.tokens, t), rest[len(t.spelling):]
	}
	switch {
	case p.has[year] != p.has[month] || p.has[month] != p.has[day] || !p.has[day] && !p.timed:
		return nil, errors.New("needs a year, a month and a day, or else only a time")
	case p.has[half] && !p.has[hour]:
		return nil, errors.New("has AM or PM, but no hour")
	}
	return p, nil
}

// A reading is the numbers in a date's text. That of half is 12 after noon.
type reading struct {
	numbers  [half + 1]int
	fraction []byte
}

// appendISO appends the date or time in text as ISO 8601 has it, with a space for the T. It appends nothing for blanks and for a zero date.
func (p *datePattern) appendISO(dst, text []byte) ([]byte, error) {
	if text = bytes.TrimRight(text, " "); len(text) == 0 {
		return dst, nil
	}
	r, ok := p.read(text)
	n := &r.numbers
	switch {
	case !ok:
		return nil, p.unfit
	case p.has[day] && (n[year] == 0 || n[month] == 0 || n[day] == 0):
		return dst, nil
	case p.has[half] && n[hour] > 12 && n[half] == 0:
		return nil, p.unreal
	case p.has[half] && n[hour] <= 12:
		n[hour] = n[hour]%12 + n[half]
	}
	if n[hour] > 24 || n[minute] > 59 || n[second] > 60 || p.has[day] && (n[month] > 12 || n[day] > 28 && n[day] > lastDay(n[year], n[month])) {
		return nil, p.unreal
	}
	if p.has[day] {
		dst = appendThree(appendTwo(dst, n[year]/100), n[year]%100, n[month], n[day], '-')
	}
	if p.has[day] && p.timed {
		dst = append(dst, ' ')
	}
	if p.timed {
		dst = appendThree(dst, n[hour], n[minute], n[second], ':')
	}
	if len(r.fraction) > 0 {
		dst = append(append(dst, '.'), r.fraction...)
	}
	return dst, nil
}

// read takes all of text apart. The text may end before fillers and a fraction.
func (p *datePattern) read(text []byte) (r reading, ok bool) {
	for i, t := range p.tokens {
		size := t.width
		switch {
		case t.unit >= filler:
			if _, size = utf8.DecodeRune(text); t.unit == filler && size > 0 && !p.skips(i, text[0]) {
				return r, false
			}
		case t.unit == fraction:
			size = countDigits(text[:min(size, len(text))])
			r.fraction = text[:size]
		case len(text) < size:
			return r, false
		case t.unit == half:
			if r.numbers[half], ok = readHalf(text[:size]); !ok {
				return r, false
			}
		default:
			if r.numbers[t.unit], ok = readNumber(text[:size]); !ok {
				return r, false
			} else if t.unit == year && size == 2 {
				r.numbers[year] += 2000
			}
		}
		text = text[size:]
	}
	return r, len(text) == 0
}

// skips reports whether the filler at a place may stand for a character. It never hides a digit, or the start of a zone after the time.
func (p *datePattern) skips(place int, c byte) bool {
	return c-'0' > 9 && (c == p.tokens[place].spelling[0] || place < p.closing || !strings.ContainsRune("+-Zz", rune(c)))
}

func readHalf(text []byte) (hours int, ok bool) {
	if text[0]|0x20 == 'p' {
		hours = 12
	}
	return hours, (hours > 0 || text[0]|0x20 == 'a') && (bytes.EqualFold(text[1:], []byte("m")) || bytes.EqualFold(text[1:], []byte(".m.")))
}

// readNumber takes digits, which spaces may pad on the left.
func readNumber(text []byte) (n int, ok bool) {
	text = bytes.TrimLeft(text, " ")
	for _, digit := range text {
		n = 10*n + int(digit-'0')
	}
	return n, len(text) > 0 && countDigits(text) == len(text)
}

func countDigits(text []byte) (n int) {
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return n
}

func lastDay(year, month int) int {
	return time.Date(year, time.Month(month+1), 0, 0, 0, 0, 0, time.UTC).Day()
}

func appendTwo(dst []byte, n int) []byte { return append(dst, byte('0'+n/10), byte('0'+n%10)) }

func appendThree(dst []byte, a, b, c int, between byte) []byte {
	return appendTwo(append(appendTwo(append(appendTwo(dst, a), between), b), between), c)
}
