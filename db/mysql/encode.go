package mysql

import (
	"fmt"
	"slices"
	"strings"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/internal/tsv"
	"github.com/decantdb/decant/value"
)

func isYear(t catalog.Type) bool { return strings.HasPrefix(strings.ToLower(t.Native), "year") }

// isBinary reports whether the server takes values of t as bytes, not as text.
func isBinary(t catalog.Type) bool {
	return t.Kind == catalog.Bytes || t.Kind == catalog.Geometry || t.Kind == catalog.Bits ||
		t.Kind == catalog.Bool && strings.HasPrefix(strings.ToLower(t.Native), "bit")
}

// storedAsSent reports whether a column takes the bytes of a field of type t as they are.
func storedAsSent(t catalog.Type, c *catalog.Column) bool {
	return isBinary(t) || batch.LayoutOf(t) != batch.LayoutBytes || t.Kind == catalog.Decimal || c.Collation.Charset == "utf8mb4"
}

// formatterOf returns what writes a value as the server reads it, before any escaping.
func formatterOf(t catalog.Type) value.Formatter {
	switch {
	case t.Kind == catalog.Bool:
		zero := byte('0')
		if isBinary(t) {
			zero = 0
		}
		return func(dst []byte, c *batch.Column, i int) []byte {
			if c.Bool(i) {
				return append(dst, zero+1)
			}
			return append(dst, zero)
		}
	case t.Kind == catalog.Float:
		// The server reads a double and then narrows it, so only all the digits give back the same float.
		return func(dst []byte, c *batch.Column, i int) []byte { return value.AppendFloat(dst, c.Float(i), 64) }
	case t.Kind == catalog.Bits:
		return appendBits
	case t.Kind == catalog.Geometry:
		return appendGeometry
	case isYear(t):
		// As a string, 0 is the year 2000.
		return func(dst []byte, c *batch.Column, i int) []byte { return fmt.Appendf(dst, "%04d", c.Int64(i)) }
	default:
		return value.FormatterOf(t)
	}
}

func appendBits(dst []byte, c *batch.Column, i int) []byte {
	bits := c.Bytes(i)
	var b byte
	for at, bit := range bits {
		if b = b<<1 | bit&1; (len(bits)-at)%8 == 1 {
			dst, b = append(dst, b), 0
		}
	}
	return dst
}

// appendGeometry writes the server's own form: an SRID, then WKB.
func appendGeometry(dst []byte, c *batch.Column, i int) []byte {
	start := len(dst)
	out, srid, err := value.AppendWKB(append(dst, 0, 0, 0, 0), c.Bytes(i))
	if err != nil {
		return append(dst, 0) // too short for a geometry, so the server refuses it
	}
	le.PutUint32(out[start:], srid)
	return out
}

// escaped makes a formatter's output pass through escape.
func escaped(t catalog.Type, escape func(dst, text []byte) []byte) value.Formatter {
	if t.Kind != catalog.Bits && t.Kind != catalog.Geometry && batch.LayoutOf(t) == batch.LayoutBytes {
		return func(dst []byte, c *batch.Column, i int) []byte { return escape(dst, c.Bytes(i)) }
	}
	format := formatterOf(t)
	var scratch []byte
	return func(dst []byte, c *batch.Column, i int) []byte {
		scratch = format(scratch[:0], c, i)
		return escape(dst, scratch)
	}
}

// fileFormatter writes a field for LOAD DATA.
func fileFormatter(t catalog.Type) value.Formatter {
	if t.Kind == catalog.Decimal || batch.LayoutOf(t) != batch.LayoutBytes {
		return formatterOf(t)
	}
	return escaped(t, tsv.Append)
}

// literalFormatter writes a constant for INSERT. Numbers are strings too, which the server reads as LOAD DATA does.
func literalFormatter(t catalog.Type) value.Formatter {
	if isBinary(t) {
		return escaped(t, func(dst, text []byte) []byte { return appendString(append(dst, "_binary"...), text) })
	}
	return escaped(t, appendString)
}

func appendString(dst, text []byte) []byte {
	dst = append(slices.Grow(dst, len(text)+len(text)/16+2), '\'')
	start := 0
	for i, b := range text {
		if b == '\'' || b == '\\' {
			dst, start = append(append(dst, text[start:i]...), '\\'), i
		}
	}
	return append(append(dst, text[start:]...), '\'')
}

// appendTuple appends a row of an INSERT, and a comma.
func appendTuple(dst []byte, b *batch.Batch, row int, formatters []value.Formatter) []byte {
	dst = append(dst, '(')
	for i, c := range b.Columns {
		if !c.IsNull(row) {
			dst = formatters[i](dst, c, row)
		} else if text, flawed := c.Flaw(row); flawed {
			dst = appendString(dst, []byte(text))
		} else {
			dst = append(dst, "NULL"...)
		}
		dst = append(dst, ',')
	}
	return append(dst[:len(dst)-1], ')', ',')
}
