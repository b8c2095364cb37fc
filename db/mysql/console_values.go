package mysql

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"time"
	"unicode/utf8"

	wire "github.com/go-mysql-org/go-mysql/mysql"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/kit/console"
	"github.com/decantdb/decant/endpoint"
)

var (
	beforeCount = regexp.MustCompile(`(?i)\b(LIMIT(\s*\d+\s*,)?|OFFSET|FETCH\s+(FIRST|NEXT))\s*$`)
	onlyComma   = regexp.MustCompile(`^\s*,\s*$`)
)

// appendExecute appends the payload of COM_STMT_EXECUTE. Untyped values are text, which the server converts
// to suit a number; the other way round, 7 would equal '007'. Only a count of rows must be a number.
func appendExecute(dst []byte, id uint32, command endpoint.Command) []byte {
	dst = append(le.AppendUint32(dst, id), 0, 1, 0, 0, 0) // no cursor, one iteration
	if len(command.Values) == 0 {
		return dst
	}
	nulls := len(dst)
	dst = append(append(dst, make([]byte, (len(command.Values)+7)/8)...), 1) // the types follow
	types := len(dst)
	dst = append(dst, make([]byte, 2*len(command.Values))...)
	isCount := false
	for i, v := range command.Values {
		isCount = beforeCount.MatchString(command.Parts[i]) || isCount && onlyComma.MatchString(command.Parts[i])
		if text, ok := v.(endpoint.Untyped); ok {
			v = string(text)
			if n, err := strconv.ParseInt(string(text), 10, 64); isCount && err == nil {
				v = n
			}
		}
		if v == nil {
			dst[nulls+i/8] |= 1 << (i % 8)
		}
		var kind byte
		dst, kind = appendParameter(dst, v)
		dst[types+2*i] = kind
	}
	return dst
}

func appendParameter(dst []byte, v any) (_ []byte, kind byte) {
	switch v := v.(type) {
	case bool:
		if v {
			return append(dst, 1), wire.MYSQL_TYPE_TINY
		}
		return append(dst, 0), wire.MYSQL_TYPE_TINY
	case int64:
		return le.AppendUint64(dst, uint64(v)), wire.MYSQL_TYPE_LONGLONG
	case float64:
		return le.AppendUint64(dst, math.Float64bits(v)), wire.MYSQL_TYPE_DOUBLE
	case string:
		return append(wire.AppendLengthEncodedInteger(dst, uint64(len(v))), v...), wire.MYSQL_TYPE_STRING
	case []byte:
		// Bytes that could be text go as such, as a JSON column takes no others. A binary column keeps them as they are.
		if kind = wire.MYSQL_TYPE_BLOB; utf8.Valid(v) {
			kind = wire.MYSQL_TYPE_STRING
		}
		return append(wire.AppendLengthEncodedInteger(dst, uint64(len(v))), v...), kind
	case time.Time:
		return appendParameter(dst, v.Truncate(time.Microsecond).Format(console.Clock))
	}
	return dst, wire.MYSQL_TYPE_NULL
}

func resultKind(field *wire.Field) catalog.Kind {
	const binaryCharset = 63
	switch field.Type {
	case wire.MYSQL_TYPE_TINY, wire.MYSQL_TYPE_SHORT, wire.MYSQL_TYPE_INT24, wire.MYSQL_TYPE_LONG, wire.MYSQL_TYPE_LONGLONG, wire.MYSQL_TYPE_YEAR:
		return catalog.Int
	case wire.MYSQL_TYPE_FLOAT, wire.MYSQL_TYPE_DOUBLE:
		return catalog.Float
	case wire.MYSQL_TYPE_DECIMAL, wire.MYSQL_TYPE_NEWDECIMAL:
		return catalog.Decimal
	case wire.MYSQL_TYPE_DATE, wire.MYSQL_TYPE_NEWDATE:
		return catalog.Date
	case wire.MYSQL_TYPE_DATETIME, wire.MYSQL_TYPE_TIMESTAMP:
		return catalog.Timestamp
	case wire.MYSQL_TYPE_TIME:
		return catalog.Duration
	case wire.MYSQL_TYPE_JSON:
		return catalog.JSON
	}
	if field.Charset == binaryCharset {
		return catalog.Bytes
	}
	return catalog.Text
}

// cutText takes a cell off a row of the text protocol.
func cutText(field *wire.Field, kind catalog.Kind, row []byte) (_ any, rest []byte) {
	cell, rest := cutString(row)
	switch kind {
	case catalog.Int:
		if n, err := strconv.ParseInt(string(cell), 10, 64); err == nil {
			return n, rest
		} else if n, err := strconv.ParseUint(string(cell), 10, 64); err == nil {
			return n, rest
		}
	case catalog.Float:
		if f, err := strconv.ParseFloat(string(cell), 64); err == nil {
			return f, rest
		}
	case catalog.Decimal:
		for field.Flag&wire.ZEROFILL_FLAG != 0 && len(cell) > 1 && cell[0] == '0' && cell[1] != '.' {
			cell = cell[1:]
		}
	case catalog.Bytes:
		return bytes.Clone(cell), rest
	}
	return string(cell), rest
}

// cutBinary takes a cell off a row of the binary protocol, and writes a time as the text protocol would.
func cutBinary(field *wire.Field, kind catalog.Kind, row []byte) (_ any, rest []byte) {
	switch width := widths[field.Type]; {
	case field.Type == wire.MYSQL_TYPE_FLOAT:
		return console.Float32(math.Float32frombits(le.Uint32(row))), row[width:]
	case field.Type == wire.MYSQL_TYPE_DOUBLE:
		return math.Float64frombits(le.Uint64(row)), row[width:]
	case width > 0:
		n := wire.FixedLengthInt(row[:width])
		if field.Flag&wire.UNSIGNED_FLAG != 0 {
			return console.Unsigned(n), row[width:]
		}
		spare := 64 - 8*width
		return int64(n<<spare) >> spare, row[width:]
	case kind == catalog.Duration:
		p, rest := cutMoment(row)
		return fmt.Sprintf("%s%02d:%02d:%02d%s", "-"[:min(p[0], 1)], le.Uint32(p[1:])*24+uint32(p[5]), p[6], p[7], secondsFraction(field, le.Uint32(p[8:]))), rest
	case kind == catalog.Date || kind == catalog.Timestamp:
		p, rest := cutMoment(row)
		text := fmt.Sprintf("%04d-%02d-%02d", le.Uint16(p[:]), p[2], p[3])
		if kind == catalog.Timestamp {
			text += fmt.Sprintf(" %02d:%02d:%02d%s", p[4], p[5], p[6], secondsFraction(field, le.Uint32(p[7:])))
		}
		return text, rest
	}
	return cutText(field, kind, row)
}

// secondsFraction has the column's digits. An expression may not know them.
func secondsFraction(field *wire.Field, micros uint32) string {
	const most = 6
	if field.Decimal == 0 || field.Decimal > most && micros == 0 {
		return ""
	}
	return fmt.Sprintf(".%06d", micros)[:1+min(field.Decimal, most)]
}
