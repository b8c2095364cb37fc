package value

import (
	"encoding/hex"
	"strconv"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/decantdb/decant/catalog"
)

// AppendAny appends the text of a value that a statement gave: a bool, an int64, a uint64, a float64, a string or []byte.
// Bytes are written as \x and hex digits, and so is a string that is not UTF-8.
func AppendAny(dst []byte, v any) []byte {
	switch v := v.(type) {
	case bool:
		return strconv.AppendBool(dst, v)
	case int64:
		return strconv.AppendInt(dst, v, 10)
	case uint64:
		return strconv.AppendUint(dst, v, 10)
	case float64:
		return AppendFloat(dst, v, 64)
	case []byte:
		return hex.AppendEncode(append(dst, `\x`...), v)
	case string:
		if !utf8.ValidString(v) {
			return AppendAny(dst, []byte(v))
		}
		return append(dst, v...)
	}
	return dst
}

// AppendAnyJSON appends such a value, or nil, as JSON on one line. A number keeps all its
// digits, and a document its own. What JSON has no type for, as NaN, is a string.
func AppendAnyJSON(dst []byte, v any, kind catalog.Kind) []byte {
	if v == nil {
		return append(dst, "null"...)
	}
	text := jsontext.Value(AppendAny(nil, v))
	bare := kind == catalog.Decimal || kind == catalog.JSON
	switch v.(type) {
	case bool, int64, uint64:
		return append(dst, text...)
	case float64:
		bare = true
	}
	if bare {
		if out, err := jsontext.AppendFormat(dst, text, jsontext.AllowDuplicateNames(true), jsontext.PreserveRawStrings(true)); err == nil {
			return out
		}
	}
	dst, _ = jsontext.AppendQuote(dst, text) // it is UTF-8
	return dst
}
