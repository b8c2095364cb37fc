package postgres

import (
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/kit/console"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/value"
)

// numberMarks sets $n apart with spaces, as it would be part of a word before it.
func numberMarks(parts []string) string {
	var sql strings.Builder
	for i, part := range parts {
		if i > 0 {
			fmt.Fprintf(&sql, " $%d ", i)
		}
		sql.WriteString(part)
	}
	return sql.String()
}

type encodedValues struct {
	values  [][]byte
	types   []uint32
	formats []int16
}

// encodeValues types each value as the server would a constant: numbers and booleans are such, and a string's place decides.
func encodeValues(ctx context.Context, pg *pgconn.PgConn, sql string, values []any) (encodedValues, error) {
	p := encodedValues{make([][]byte, len(values)), make([]uint32, len(values)), make([]int16, len(values))}
	doubtful := false
	for i, v := range values {
		text := []byte{}
		switch v := v.(type) {
		case nil:
			text = nil
		case bool:
			text, p.types[i] = strconv.AppendBool(text, v), pgtype.BoolOID
		case int64:
			if text, p.types[i] = strconv.AppendInt(text, v, 10), pgtype.Int8OID; v == int64(int32(v)) {
				p.types[i] = pgtype.Int4OID
			}
		case float64:
			// A numeric column would keep only 15 digits of a float8.
			if text, p.types[i] = value.AppendFloat(text, v, 64), pgtype.NumericOID; value.NonFinite(text) || v == 0 && math.Signbit(v) {
				p.types[i] = pgtype.Float8OID
			}
		case string:
			text = append(text, v...)
		case endpoint.Untyped:
			text = append(text, v...)
		case time.Time:
			text = v.AppendFormat(text, console.Clock+"Z07")
		case []byte:
			if text = v; utf8.Valid(v) && bytes.IndexByte(v, 0) < 0 {
				doubtful = true
			} else {
				p.types[i], p.formats[i] = pgtype.ByteaOID, pgtype.BinaryFormatCode
			}
		}
		p.values[i] = text
	}
	if !doubtful {
		return p, nil
	}
	// Bytes that could be text, as JSON often is, are so unless the server wants a bytea.
	described, err := pg.Prepare(ctx, "", sql, p.types)
	for i := 0; i < len(values) && err == nil; i++ {
		if _, isBytes := values[i].([]byte); isBytes && !takesText(described.ParamOIDs[i]) {
			p.formats[i] = pgtype.BinaryFormatCode
		}
	}
	return p, err
}

// takesText is false for a type that is not built in: an enum or citext reads text in the binary format too, and a domain may be of bytea.
func takesText(oid uint32) bool {
	const firstUserOID = 16384
	return oid != pgtype.ByteaOID && oid < firstUserOID
}

var resultKinds = map[uint32]catalog.Kind{
	pgtype.BoolOID: catalog.Bool, pgtype.Int2OID: catalog.Int, pgtype.Int4OID: catalog.Int, pgtype.Int8OID: catalog.Int, pgtype.OIDOID: catalog.Int,
	pgtype.Float4OID: catalog.Float, pgtype.Float8OID: catalog.Float, pgtype.NumericOID: catalog.Decimal, pgtype.ByteaOID: catalog.Bytes,
	pgtype.TextOID: catalog.Text, pgtype.VarcharOID: catalog.Text, pgtype.BPCharOID: catalog.Text, pgtype.NameOID: catalog.Text,
	pgtype.DateOID: catalog.Date, pgtype.TimeOID: catalog.Time, pgtype.TimestampOID: catalog.Timestamp, pgtype.TimestamptzOID: catalog.Instant,
	pgtype.JSONOID: catalog.JSON, pgtype.JSONBOID: catalog.JSON, pgtype.UUIDOID: catalog.UUID,
}

func resultKind(oid uint32) catalog.Kind {
	if kind, ok := resultKinds[oid]; ok {
		return kind
	}
	return catalog.Other
}

// resultValue reads a cell of the text format, in which the server writes only what its type allows.
func resultValue(kind catalog.Kind, cell []byte) any {
	switch {
	case cell == nil:
		return nil
	case kind == catalog.Bool:
		return string(cell) == "t"
	case kind == catalog.Int:
		n, _ := strconv.ParseInt(string(cell), 10, 64)
		return n
	case kind == catalog.Float:
		f, _ := strconv.ParseFloat(string(cell), 64)
		return f
	case kind == catalog.Bytes:
		return unescapeBytea(cell)
	}
	return string(cell)
}

// unescapeBytea reads either kind of bytea_output.
func unescapeBytea(text []byte) []byte {
	out := make([]byte, 0, len(text)/2)
	if digits, isHex := bytes.CutPrefix(text, []byte(`\x`)); isHex {
		out, _ = hex.AppendDecode(out, digits)
		return out
	}
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] != '\\':
			out = append(out, text[i])
		case i+3 < len(text) && text[i+1] != '\\':
			out, i = append(out, (text[i+1]-'0')<<6|(text[i+2]-'0')<<3|(text[i+3]-'0')), i+3
		default:
			out, i = append(out, '\\'), i+1
		}
	}
	return out
}
