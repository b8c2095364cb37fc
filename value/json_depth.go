package value

import (
	"bytes"
	"strconv"
	"unicode/utf16"
)

// PlainJSON reports whether a valid document nests at most so deep and has no
// half of a surrogate pair. The standard allows both, but many parsers do not.
func PlainJSON(doc []byte, depth int) bool {
	if len(doc) <= 2*depth && !bytes.Contains(doc, []byte(`\u`)) {
		return true
	}
	escape := func(at int) rune {
		if at+6 > len(doc) || doc[at] != '\\' || doc[at+1] != 'u' {
			return 0
		}
		n, _ := strconv.ParseUint(string(doc[at+2:at+6]), 16, 16) // the document is valid
		return rune(n)
	}
	quoted := false
	for i := 0; i < len(doc); i++ {
		switch b := doc[i]; {
		case b == '"':
			quoted = !quoted
		case b == '\\' && utf16.IsSurrogate(escape(i)):
			if utf16.DecodeRune(escape(i), escape(i+6)) <= 0xFFFF {
				return false
			}
			i += 11
		case b == '\\':
			i++
		case quoted:
		case b == '[' || b == '{':
			if depth--; depth < 0 {
				return false
			}
		case b == ']' || b == '}':
			depth++
		}
	}
	return true
}
