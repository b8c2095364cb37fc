package xlsx

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"
)

// A character that XML cannot hold is written as _xHHHH_, by its UTF-16 code.
const escapeSize = len("_x0000_")

// escapeAt returns the code of an escape at the start of s, whether or not its last underscore follows.
func escapeAt(s []byte) (code rune, ok bool) {
	var unit [2]byte
	if len(s) < escapeSize || s[0] != '_' || s[1] != 'x' {
		return 0, false
	}
	_, err := hex.Decode(unit[:], s[2:6])
	return rune(unit[0])<<8 | rune(unit[1]), err == nil
}

func needsEscape(s []byte) bool {
	r, _ := utf8.DecodeRune(s)
	return r < ' ' && r != '\t' && r != '\n' || r == 0xFFFE || r == 0xFFFF
}

// appendEscaped appends UTF-8 text as the content of an XML element.
func appendEscaped(dst, s []byte) []byte {
	for len(s) > 0 {
		size := 1
		switch b := s[0]; {
		case b == '<':
			dst = append(dst, "&lt;"...)
		case b == '>':
			dst = append(dst, "&gt;"...)
		case b == '&':
			dst = append(dst, "&amp;"...)
		case b == '_':
			if _, ok := escapeAt(s); ok && (s[6] == '_' || needsEscape(s[6:])) {
				dst = append(dst, "_x005F"...)
			}
			dst = append(dst, b)
		case (b < ' ' || b == 0xEF) && needsEscape(s):
			var r rune
			r, size = utf8.DecodeRune(s)
			dst = fmt.Appendf(dst, "_x%04X_", r)
		default:
			dst = append(dst, b)
		}
		s = s[size:]
	}
	return dst
}

var errSurrogate = errors.New("its text has half a surrogate pair, which is no character")

// appendUnescaped appends the text that the content of an element stands for.
func appendUnescaped(dst, s []byte) ([]byte, error) {
	for {
		at := bytes.Index(s, []byte("_x"))
		if at < 0 {
			return append(dst, s...), nil
		}
		dst, s = append(dst, s[:at]...), s[at:]
		r, ok := escapeAt(s)
		if !ok || s[6] != '_' {
			dst, s = append(dst, '_'), s[1:]
			continue
		}
		if s = s[escapeSize:]; utf16.IsSurrogate(r) {
			low, ok := escapeAt(s)
			if r = utf16.DecodeRune(r, low); !ok || s[6] != '_' || r == utf8.RuneError {
				return nil, errSurrogate
			}
			s = s[escapeSize:]
		}
		dst = utf8.AppendRune(dst, r)
	}
}
