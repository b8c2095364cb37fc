// Package tsv writes the tab-separated text that both PostgreSQL's COPY and MySQL's LOAD DATA read.
package tsv

import (
	"slices"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/value"
)

var escapes = [256]byte{'\\': '\\', '\t': 't', '\n': 'n', '\r': 'r'}

// Append appends a field with its separators escaped.
func Append(dst, field []byte) []byte {
	if len(field) > 1<<20 {
		dst = slices.Grow(dst, len(field)+len(field)/16) // growing step by step would copy it many times
	}
	start := 0
	for i, b := range field {
		if escapes[b] != 0 {
			dst, start = append(append(dst, field[start:i]...), '\\', escapes[b]), i+1
		}
	}
	return append(dst, field[start:]...)
}

// AppendCell is the formatter for a column of strings.
func AppendCell(dst []byte, c *batch.Column, i int) []byte { return Append(dst, c.Bytes(i)) }

// AppendRows appends a line for each row. The formatters do their own escaping. A flaw is written as its text.
func AppendRows(dst []byte, b *batch.Batch, formatters []value.Formatter) []byte {
	for row := range b.Len() {
		for i, c := range b.Columns {
			if !c.IsNull(row) {
				dst = formatters[i](dst, c, row)
			} else if text, flawed := c.Flaw(row); flawed {
				dst = append(dst, text...)
			} else {
				dst = append(dst, `\N`...)
			}
			dst = append(dst, '\t')
		}
		dst[len(dst)-1] = '\n'
	}
	return dst
}
