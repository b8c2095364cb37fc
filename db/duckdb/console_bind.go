//go:build cgo

package duckdb

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	capi "github.com/duckdb/duckdb-go-bindings"

	"github.com/decantdb/decant/db/kit/console"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/job"
)

var (
	errNamedMark = job.Usagef("marks have no names or numbers: write ? for each value, in their order")

	computesBefore, computesAfter = regexp.MustCompile(`[-+*/%]\s*$`), regexp.MustCompile(`^\s*([+%]|-($|[^->])|\*|/($|[^*]))`)
	plainNumber                   = regexp.MustCompile(`^-?\d+(\.\d+)?$`)
	exactNumbers                  = []capi.Type{
		capi.TypeTinyInt, capi.TypeSmallInt, capi.TypeInteger, capi.TypeBigInt, capi.TypeHugeInt,
		capi.TypeUTinyInt, capi.TypeUSmallInt, capi.TypeUInteger, capi.TypeUBigInt, capi.TypeUHugeInt, capi.TypeDecimal,
	}
)

// bindAll makes a number of an Untyped value where text would not do: DuckDB
// computes with none, and rounds '4.6' to compare it with an integer.
func bindAll(s capi.PreparedStatement, command endpoint.Command) error {
	marks := int(capi.NParams(s))
	if marks > len(command.Values) {
		return errNamedMark
	}
	for i, v := range command.Values[:marks] {
		at := capi.IdxT(i + 1)
		if text, ok := v.(endpoint.Untyped); ok && plainNumber.MatchString(string(text)) &&
			(slices.Contains(exactNumbers, capi.ParamType(s, at)) || computesBefore.MatchString(command.Parts[i]) || computesAfter.MatchString(command.Parts[i+1])) {
			v = asNumber(string(text))
		}
		if bindValue(s, at, v) != capi.StateSuccess {
			return errors.New("DuckDB refuses a value; text must be UTF-8")
		}
	}
	return nil
}

// asNumber leaves one of more digits than an int64 has as text.
func asNumber(text string) any {
	whole, fraction, _ := strings.Cut(text, ".")
	digits := len(strings.TrimPrefix(whole, "-")) + len(fraction)
	const mostDigits = 38
	switch n, err := strconv.ParseInt(whole+fraction, 10, 64); {
	case err != nil || digits > mostDigits:
		return text
	case fraction == "":
		return n
	default:
		return capi.NewDecimal(uint8(digits), uint8(len(fraction)), capi.NewHugeInt(uint64(n), n>>63))
	}
}

func bindValue(s capi.PreparedStatement, at capi.IdxT, v any) capi.State {
	switch v := v.(type) {
	case bool:
		return capi.BindBoolean(s, at, v)
	case int64:
		if v == int64(int32(v)) { // as a constant would be; some functions take no BIGINT
			return capi.BindInt32(s, at, int32(v))
		}
		return capi.BindInt64(s, at, v)
	case float64:
		return capi.BindDouble(s, at, v)
	case string:
		return capi.BindVarcharLength(s, at, v, capi.IdxT(len(v)))
	case endpoint.Untyped:
		return bindValue(s, at, string(v))
	case capi.Decimal:
		return capi.BindDecimal(s, at, v)
	case []byte:
		if capi.ParamType(s, at) == capi.TypeVarchar { // a cast would escape them
			return bindValue(s, at, string(v))
		}
		return capi.BindBlob(s, at, v)
	case time.Time:
		if capi.ParamType(s, at) == capi.TypeTimestampTZ {
			return capi.BindTimestampTZ(s, at, capi.NewTimestamp(v.UnixMicro()))
		}
		return bindValue(s, at, v.Format(console.Clock+"-07"))
	}
	return capi.BindNull(s, at)
}
