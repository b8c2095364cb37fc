package copytext

import (
	"bytes"
	"encoding/hex"
	"errors"
	"strings"

	"github.com/decantdb/decant/batch"
)

// Each of the letters, after a backslash, stands for the control character at its position.
const letters, controls = "bfnrtv", "\b\f\n\r\t\v"

var errNotBytea = errors.New("is no bytea value")

// escapes reports whether text ends in a backslash that applies to what follows.
func escapes(text []byte) bool {
	n := 0
	for n < len(text) && text[len(text)-1-n] == '\\' {
		n++
	}
	return n%2 == 1
}

// unescape appends the value of a cell, which does not end in half an escape.
func unescape(dst, cell []byte) []byte {
	for {
		at := bytes.IndexByte(cell, '\\')
		if at < 0 {
			return append(dst, cell...)
		}
		dst, cell = append(dst, cell[:at]...), cell[at+1:]
		b, size := number(cell, 8, 3)
		if size == 0 {
			b, size = cell[0], 1
			if i := strings.IndexByte(letters, b); i >= 0 {
				b = controls[i]
			} else if coded, digits := number(cell[1:], 16, 2); b == 'x' && digits > 0 {
				b, size = coded, 1+digits
			}
		}
		dst, cell = append(dst, b), cell[size:]
	}
}

// number reads up to most digits, and keeps the low byte of their value as PostgreSQL does.
func number(text []byte, base byte, most int) (value byte, digits int) {
	for ; digits < min(most, len(text)); digits++ {
		digit := base
		if c := text[digits]; c >= '0' && c <= '9' {
			digit = c - '0'
		} else if c |= 0x20; c >= 'a' && c <= 'f' {
			digit = c - 'a' + 10
		}
		if digit >= base {
			break
		}
		value = value*base + digit
	}
	return value, digits
}

func escape(dst, value []byte, delimiter byte) []byte {
	done := 0
	for i, b := range value {
		if b > '\r' && b != '\\' && b != delimiter {
			continue
		}
		dst, done = append(dst, value[done:i]...), i+1
		switch at := strings.IndexByte(controls, b); {
		case at >= 0:
			dst = append(dst, '\\', letters[at])
		case b == '\\' || b == delimiter:
			dst = append(dst, '\\', b)
		case b == 0:
			dst = appendOctal(dst, b)
		default:
			dst = append(dst, b)
		}
	}
	return append(dst, value[done:]...)
}

func appendOctal(dst []byte, b byte) []byte { return append(dst, '\\', '0'+b>>6, '0'+b>>3&7, '0'+b&7) }

// isBytea reports whether a value is spelled as PostgreSQL prints bytes by default.
func isBytea(value []byte) bool {
	digits, marked := bytes.CutPrefix(value, []byte(`\x`))
	return marked && len(digits)%2 == 0 && len(bytes.TrimLeft(digits, "0123456789abcdef")) == 0
}

// parseBytea reads both of PostgreSQL's spellings: \x and hexadecimal digits, or bytes with \\ and \ooo among them.
func parseBytea(c *batch.Column, value []byte) (err error) {
	buffer := c.Buffer()
	if digits, marked := bytes.CutPrefix(value, []byte(`\x`)); marked {
		if buffer, err = hex.AppendDecode(buffer, digits); err != nil {
			return errNotBytea
		}
		value = nil
	}
	for len(value) > 0 {
		b, size := value[0], 1
		if bytes.HasPrefix(value, []byte(`\\`)) {
			size = 2
		} else if b == '\\' {
			if b, size = number(value[1:], 8, 3); size != 3 || value[1] > '3' {
				return errNotBytea
			}
			size++
		}
		buffer, value = append(buffer, b), value[size:]
	}
	c.Commit(buffer)
	return nil
}
