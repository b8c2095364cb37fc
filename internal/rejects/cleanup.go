package rejects

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// People mend a value as its file spells it, so --null and a field's "null if" and "trim" apply to what they type.
// A value that has passed those once, and that they would change a second time, has the tag "exact".

// protect gives the value at dst[start:] that tag if it needs it.
func (c Column) protect(dst []byte, start int) []byte {
	written := jsontext.Value(dst[start:])
	if c.Cleanup.IsZero() || written.Kind() == '{' || written.Kind() == 'n' {
		return dst
	}
	text := []byte(written)
	if written.Kind() == '"' {
		text, _ = jsontext.AppendUnquote(nil, written) // it has just been quoted
	}
	if left, null := c.Cleanup.Apply(text); !null && len(left) == len(text) {
		return dst
	}
	return append(slices.Insert(dst, start, appendName([]byte{'{'}, tagExact)...), '}')
}

// cleaned returns what the column's Cleanup leaves of a value, unless that stands for NULL.
func (c Column) cleaned(token jsontext.Token) (_ jsontext.Token, null bool) {
	if c.Cleanup.IsZero() || token.Kind() == 'n' {
		return token, false
	}
	left, null := c.Cleanup.Apply([]byte(token.String()))
	if token.Kind() == '"' {
		token = jsontext.String(string(left))
	}
	return token, null
}
