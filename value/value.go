// Package value gives every logical type one canonical text. A conversion
// between two types formats with one and parses with the other, so each type
// needs two functions and not one for every other type.
//
//	Bool       true, false
//	Int        -12
//	Decimal    -12.50, NaN, Infinity, -Infinity; never an exponent
//	Float      the shortest text that reads back the same; NaN, Infinity, -Infinity
//	Bits       0101
//	Date       2024-02-29, 0000-01-01 (which is 1 BC), 0044-03-15 BC, infinity, -infinity
//	Timestamp  2024-02-29 23:30:00.25; an Instant the same, in UTC
//	Time       23:30:00.25; a Duration the same, with a sign and any number of hours
//	Interval   ISO 8601: P1Y2M3DT4H
//	UUID       lower case, with dashes
//	Array      {1,NULL,"a b"}, with [0:2]= in front when it does not count from 1
//
// The text of Bytes and Geometry is the bytes themselves.
package value

import (
	"bytes"
	"errors"
	"math"
	"strconv"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
)

// A Formatter appends the canonical text of cell i, which is not NULL, to dst. That of a type with a Scale above 6 takes flaws too.
type Formatter func(dst []byte, c *batch.Column, i int) []byte

// FormatterOf returns the formatter for columns of type t.
func FormatterOf(t catalog.Type) Formatter {
	if t.Nanos() {
		return fineFormatter(t.Kind)
	}
	switch t.Kind {
	case catalog.Bool:
		return func(dst []byte, c *batch.Column, i int) []byte { return strconv.AppendBool(dst, c.Bool(i)) }
	case catalog.Int:
		if batch.IsUint64(t) {
			return func(dst []byte, c *batch.Column, i int) []byte {
				return strconv.AppendUint(dst, uint64(c.Int64(i)), 10)
			}
		}
		return func(dst []byte, c *batch.Column, i int) []byte { return strconv.AppendInt(dst, c.Int64(i), 10) }
	case catalog.Float:
		return func(dst []byte, c *batch.Column, i int) []byte { return AppendFloat(dst, c.Float(i), t.Width) }
	case catalog.Date:
		return func(dst []byte, c *batch.Column, i int) []byte { return AppendDate(dst, c.Int32(i)) }
	case catalog.Timestamp, catalog.Instant:
		return func(dst []byte, c *batch.Column, i int) []byte { return AppendTimestamp(dst, c.Int64(i)) }
	case catalog.Time, catalog.Duration:
		return func(dst []byte, c *batch.Column, i int) []byte { return AppendDuration(dst, c.Int64(i)) }
	case catalog.Dynamic:
		return func(dst []byte, c *batch.Column, i int) []byte { return AppendCell(dst, c.Cell(i)) }
	default:
		return func(dst []byte, c *batch.Column, i int) []byte { return append(dst, c.Bytes(i)...) }
	}
}

// AppendCell appends the text of a Dynamic cell.
func AppendCell(dst []byte, c batch.Cell) []byte {
	switch c.Class() {
	case batch.ClassInt:
		return strconv.AppendInt(dst, c.Int(), 10)
	case batch.ClassFloat:
		return AppendFloat(dst, c.Float(), 64)
	default:
		return append(dst, c.Bytes()...)
	}
}

// AppendFloat appends a float of the given width in bits.
func AppendFloat(dst []byte, v float64, width int) []byte {
	switch size := math.Abs(v); {
	case math.IsInf(v, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(v, -1):
		return append(dst, "-Infinity"...)
	case width == 64 && size >= 1e-4 && size < 1e11 && float64(int64(size*1e4+0.5))/1e4 == size:
		return appendShort(dst, v < 0, uint64(size*1e4+0.5))
	case size == 0 || size >= 1e-4 && size < 1e15:
		return strconv.AppendFloat(dst, v, 'f', -1, width)
	default:
		return strconv.AppendFloat(dst, v, 'g', -1, width)
	}
}

// appendShort appends ten-thousandths of up to 15 digits, as most amounts are. No two such numbers
// are the same float, so there is no shorter text to search for.
func appendShort(dst []byte, negative bool, n uint64) []byte {
	if negative {
		dst = append(dst, '-')
	}
	if dst = strconv.AppendUint(dst, n/1e4, 10); n%1e4 == 0 {
		return dst
	}
	return TrimZeros(appendPair(appendPair(append(dst, '.'), int64(n%1e4/100)), int64(n%100)))
}

// A Parser appends to c the value that text stands for. It reads canonical text
// and the other spellings that have just one meaning, and it never rounds: on an
// error, which says what is wrong with the text, c is unchanged.
type Parser func(c *batch.Column, text []byte) error

// ParserOf returns the parser for columns of type t. It does not check t's limits,
// but only a type with a Scale above 6 takes a time that is finer than a microsecond, as a flaw.
func ParserOf(t catalog.Type) Parser {
	if t.Nanos() {
		return fineParser(t.Kind)
	}
	switch t.Kind {
	case catalog.Bool:
		return parser(parseBool, (*batch.Column).AppendBool)
	case catalog.Int:
		return parser(intParser(batch.IsUint64(t)), (*batch.Column).AppendInt64)
	case catalog.Float:
		return parser(func(text []byte) (float64, error) { return ParseFloat(text, t.Width) }, (*batch.Column).AppendFloat)
	case catalog.Decimal:
		return rewriter(AppendDecimal)
	case catalog.Date:
		return parser(parseDate, (*batch.Column).AppendInt32)
	case catalog.Timestamp:
		return parser(parseWallClock, (*batch.Column).AppendInt64)
	case catalog.Instant:
		return parser(parseInstant, (*batch.Column).AppendInt64)
	case catalog.Time, catalog.Duration:
		return parser(ParseDuration, (*batch.Column).AppendInt64)
	case catalog.UUID:
		return rewriter(appendUUIDText)
	case catalog.Dynamic:
		return func(c *batch.Column, text []byte) error {
			c.AppendStringCell(batch.ClassText, text)
			return nil
		}
	default:
		return func(c *batch.Column, text []byte) error {
			c.AppendBytes(text)
			return nil
		}
	}
}

func parser[T any](parse func([]byte) (T, error), add func(*batch.Column, T)) Parser {
	return func(c *batch.Column, text []byte) error {
		v, err := parse(text)
		if err == nil {
			add(c, v)
		}
		return err
	}
}

func rewriter(rewrite func(dst, text []byte) ([]byte, error)) Parser {
	return func(c *batch.Column, text []byte) error {
		buffer, err := rewrite(c.Buffer(), text)
		if err == nil {
			c.Commit(buffer)
		}
		return err
	}
}

// Canonical returns the canonical spelling of text as a value of type t.
func Canonical(t catalog.Type, text string) (string, error) {
	c := batch.NewColumn(batch.Field{Type: t})
	if err := ParserOf(t)(c, []byte(text)); err != nil {
		return "", err
	}
	return string(FormatterOf(t)(nil, c, 0)), nil
}

var errNotBool = errors.New("is neither true nor false")

func parseBool(text []byte) (bool, error) {
	for i, word := range [...]string{"0", "1", "false", "true", "f", "t", "no", "yes", "n", "y"} {
		if bytes.EqualFold(text, []byte(word)) {
			return i%2 == 1, nil
		}
	}
	return false, errNotBool
}
