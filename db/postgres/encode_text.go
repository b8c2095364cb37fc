package postgres

import (
	"bytes"
	"encoding/hex"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/internal/tsv"
	"github.com/decantdb/decant/dialect/postgres"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/value"
)

func textCopy(request endpoint.WriteRequest) copyFormat {
	formatters := make([]value.Formatter, len(request.Fields))
	for i, f := range request.Fields {
		formatters[i] = formatterOf(f.Type)
	}
	return copyFormat{name: "text", appendRows: func(dst []byte, b *batch.Batch) []byte { return tsv.AppendRows(dst, b, formatters) }}
}

func formatterOf(t catalog.Type) value.Formatter {
	canonical := value.FormatterOf(t)
	switch {
	case t.Kind == catalog.Bytes:
		return func(dst []byte, c *batch.Column, i int) []byte {
			return hex.AppendEncode(append(dst, `\\x`...), c.Bytes(i))
		}
	case t.Kind == catalog.Geometry:
		return func(dst []byte, c *batch.Column, i int) []byte { return hex.AppendEncode(dst, c.Bytes(i)) }
	case t.Dated():
		return func(dst []byte, c *batch.Column, i int) []byte {
			dst = postgres.AppendYearZero(canonical(dst, c, i), len(dst))
			if t.Kind == catalog.Instant && !bytes.HasSuffix(dst, []byte("infinity")) {
				dst = append(dst, " UTC"...)
			}
			return dst
		}
	case batch.LayoutOf(t) == batch.LayoutBytes:
		return tsv.AppendCell
	default:
		return canonical
	}
}
