package mysql

import (
	"slices"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/internal/tsv"
	"github.com/decantdb/decant/dialect/mysql"
	"github.com/decantdb/decant/value"
)

// storedAsSent reports whether a column takes the bytes of a field of type t as they are.
func storedAsSent(t catalog.Type, c *catalog.Column) bool {
	return mysql.IsBinary(t) || batch.LayoutOf(t) != batch.LayoutBytes || t.Kind == catalog.Decimal || c.Collation.Charset == "utf8mb4"
}

// escaped makes a formatter's output pass through escape.
func escaped(t catalog.Type, escape func(dst, text []byte) []byte) value.Formatter {
	if t.Kind != catalog.Bits && t.Kind != catalog.Geometry && batch.LayoutOf(t) == batch.LayoutBytes {
		return func(dst []byte, c *batch.Column, i int) []byte { return escape(dst, c.Bytes(i)) }
	}
	format := mysql.FormatterOf(t)
	var scratch []byte
	return func(dst []byte, c *batch.Column, i int) []byte {
		scratch = format(scratch[:0], c, i)
		return escape(dst, scratch)
	}
}

// fileFormatter writes a field for LOAD DATA.
func fileFormatter(t catalog.Type) value.Formatter {
	if t.Kind == catalog.Decimal || batch.LayoutOf(t) != batch.LayoutBytes {
		return mysql.FormatterOf(t)
	}
	return escaped(t, tsv.Append)
}

// literalFormatter writes a constant for INSERT. Numbers are strings too, which the server reads as LOAD DATA does.
func literalFormatter(t catalog.Type) value.Formatter {
	if mysql.IsBinary(t) {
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
