package postgres

import (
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
	switch {
	case t.Kind == catalog.Bytes:
		return func(dst []byte, c *batch.Column, i int) []byte {
			return hex.AppendEncode(append(dst, `\\x`...), c.Bytes(i))
		}
	case t.Kind == catalog.Geometry:
		return func(dst []byte, c *batch.Column, i int) []byte { return hex.AppendEncode(dst, c.Bytes(i)) }
	case t.Dated():
		return postgres.DateFormatter(t)
	case batch.LayoutOf(t) == batch.LayoutBytes:
		return tsv.AppendCell
	default:
		return value.FormatterOf(t)
	}
}
