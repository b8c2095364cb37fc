package value

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"

	"github.com/decantdb/decant/catalog"
)

var (
	errNotArray = errors.New("is not an array")
	errBounds   = errors.New("is an array that does not count from 1, which JSON cannot express")
)

// AppendArrayJSON appends the canonical text of an array as JSON. Numbers,
// booleans and documents keep their type; any other element becomes a string.
func AppendArrayJSON(dst, array []byte, elem catalog.Kind) ([]byte, error) {
	if len(array) > 0 && array[0] == '[' {
		return nil, errBounds
	}
	if len(array) == 0 || array[0] != '{' {
		return nil, errNotArray
	}
	start := len(dst)
	var unescaped []byte
	for len(array) > 0 {
		size := 1
		switch array[0] {
		case '{':
			dst = append(dst, '[')
		case '}':
			dst = append(dst, ']')
		case ',':
			dst = append(dst, ',')
		case '"':
			unescaped = unescaped[:0]
			for ; size < len(array)-1 && array[size] != '"'; size++ {
				if array[size] == '\\' {
					size++
				}
				unescaped = append(unescaped, array[size])
			}
			if size++; size > len(array) {
				return nil, errNotArray
			}
			dst = appendElement(dst, unescaped, elem)
		default:
			if size = bytes.IndexAny(array, ",}"); size < 0 {
				return nil, errNotArray
			}
			if string(array[:size]) == "NULL" {
				dst = append(dst, "null"...)
			} else {
				dst = appendElement(dst, array[:size], elem)
			}
		}
		array = array[size:]
	}
	if !json.Valid(dst[start:]) {
		return nil, errNotArray
	}
	return dst, nil
}

func appendElement(dst, text []byte, kind catalog.Kind) []byte {
	switch kind {
	case catalog.Bool:
		return strconv.AppendBool(dst, bytes.HasPrefix(text, []byte("t")))
	case catalog.JSON:
		return append(dst, text...)
	case catalog.Int, catalog.Decimal, catalog.Float:
		if !NonFinite(text) {
			return append(dst, text...)
		}
	}
	quoted := bytes.NewBuffer(dst)
	encoder := json.NewEncoder(quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(string(text)) // a string always encodes
	return bytes.TrimSuffix(quoted.Bytes(), []byte("\n"))
}

// maxParsedDepth is the least nesting that every engine with parsed JSON takes.
const maxParsedDepth = 99

// FragileJSON reports whether a valid document might not survive being stored
// parsed, with 64-bit floats for all but whole numbers: it has a number that
// such a parser may round, a key twice in one object, or very deep nesting.
func FragileJSON(doc []byte) bool {
	type key struct {
		object int
		name   string
	}
	var open []int
	var seen map[key]bool
	for i := 0; i < len(doc); i++ {
		switch b := doc[i]; {
		case b == '{' || b == '[':
			if open = append(open, i); len(open) > maxParsedDepth {
				return true
			}
		case (b == '}' || b == ']') && len(open) > 0:
			open = open[:len(open)-1]
		case b == '"':
			start := i
			for i++; i < len(doc) && doc[i] != '"'; i++ {
				if doc[i] == '\\' {
					i++
				}
			}
			if i < len(doc) && len(open) > 0 && bytes.HasPrefix(bytes.TrimLeft(doc[i+1:], " \t\r\n"), []byte(":")) {
				k := key{object: open[len(open)-1], name: keyName(doc[start : i+1])}
				if seen[k] {
					return true
				}
				if seen == nil {
					seen = map[key]bool{}
				}
				seen[k] = true
			}
		case b == '-' || b-'0' <= 9:
			size := len(doc) - i - len(bytes.TrimLeft(doc[i:], "+-.0123456789eE"))
			if fragileNumber(doc[i : i+size]) {
				return true
			}
			i += size - 1
		}
	}
	return false
}

// keyName undoes the escapes of a quoted key, as a parser does before it compares keys.
func keyName(quoted []byte) string {
	if bytes.IndexByte(quoted, '\\') >= 0 {
		var name string
		if json.Unmarshal(quoted, &name) == nil {
			return name
		}
	}
	return string(quoted[1 : len(quoted)-1])
}

// fragileNumber is false for whole 64-bit numbers, and for those that even a
// fast parser reads exactly: up to 15 digits and a power of ten up to 22.
func fragileNumber(number []byte) bool {
	if _, err := strconv.ParseInt(string(number), 10, 64); err == nil {
		return false
	}
	if _, err := strconv.ParseUint(string(number), 10, 64); err == nil {
		return false
	}
	plain, err := AppendDecimal(nil, number)
	if err != nil {
		return true
	}
	_, whole, fraction := SplitDecimal(plain)
	digits := len(whole) + len(fraction)
	if len(whole) == 0 {
		digits = len(bytes.TrimLeft(fraction, "0"))
	}
	return digits > 15 || len(fraction) > 22
}
