package render

import (
	"bytes"

	"github.com/decantdb/decant/value"
)

// A csvLayout writes NULL as nothing, and the empty string as "".
type csvLayout struct {
	// header is nil once it is written.
	header, cell []byte
}

func newCSV(columns []Column) layout {
	names := make([]any, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	c := &csvLayout{}
	c.header = c.row(nil, names)
	return c
}

func (c *csvLayout) row(dst []byte, values []any) []byte {
	dst = c.settle(dst)
	for i, v := range values {
		if i > 0 {
			dst = append(dst, ',')
		}
		if c.cell = value.AppendAny(c.cell[:0], v); v != nil && len(c.cell) == 0 || bytes.ContainsAny(c.cell, ",\"\r\n") {
			dst = append(append(append(dst, '"'), bytes.ReplaceAll(c.cell, []byte(`"`), []byte(`""`))...), '"')
		} else {
			dst = append(dst, c.cell...)
		}
	}
	return append(dst, '\n')
}

func (c *csvLayout) settle(dst []byte) []byte {
	dst, c.header = append(dst, c.header...), nil
	return dst
}

func (c *csvLayout) end(dst []byte, _ bool) []byte { return dst }
