package standard

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"errors"
	"strconv"
	"unicode/utf8"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/value"
)

// A Speller appends the constant for a value's canonical text. It is not safe for concurrent use.
type Speller func(dst, text []byte) []byte

// Constant writes values of a type.
func (d *Dialect) Constant(t catalog.Type) value.Formatter {
	if t.Kind == catalog.Int {
		return value.FormatterOf(t)
	}
	return dialect.Enclosed(value.FormatterOf(t), d.speller(t))
}

// Literal writes a constant of type t, given as canonical text.
func (d *Dialect) Literal(t catalog.Type, text string) string {
	return string(d.speller(t)(nil, []byte(text)))
}

func (d *Dialect) speller(t catalog.Type) Speller {
	if d.Product.Constant != nil {
		return d.Product.Constant(t, d.usualSpeller(t))
	}
	return d.usualSpeller(t)
}

// usualSpeller makes a date a plain string, which more engines take than the standard's DATE '…'.
func (d *Dialect) usualSpeller(t catalog.Type) Speller {
	text := d.inPieces(Clob, d.Product.Traits.MaxLiteral, false, d.AppendString)
	switch t.Kind {
	case catalog.Bool:
		return appendUpper
	case catalog.Int, catalog.Decimal, catalog.Float:
		return func(dst, number []byte) []byte {
			if value.NonFinite(number) {
				return text(dst, number)
			} else if t.Kind == catalog.Float {
				return appendFloat(dst, number, cmp.Or(t.Width, 64))
			}
			return append(dst, number...)
		}
	case catalog.Bytes, catalog.Geometry:
		// Some engines convert no bytes to a large object unasked, however few.
		return d.inPieces(Blob, d.Product.Client.MaxBinary, t.Native == "" || d.IsLarge(t), AppendHex)
	case catalog.Instant:
		return Between("TIMESTAMP '", "+00:00'")
	}
	return text
}

// Between puts text that needs no escapes between two others.
func Between(before, after string) Speller {
	return func(dst, text []byte) []byte { return append(append(append(dst, before...), text...), after...) }
}

func appendUpper(dst, word []byte) []byte {
	for _, b := range word {
		if 'a' <= b && b <= 'z' {
			b -= 'a' - 'A'
		}
		dst = append(dst, b)
	}
	return dst
}

// appendFloat gives a number an exponent, and all digits of 64 bits: the shortest text of the greatest REAL lies above it.
func appendFloat(dst, number []byte, width int) []byte {
	if v, err := strconv.ParseFloat(string(number), width); err == nil {
		return strconv.AppendFloat(dst, v, 'E', -1, 64)
	}
	return append(dst, number...)
}

// AppendHex appends the standard's constant for bytes.
func AppendHex(dst, content []byte) []byte {
	return append(hex.AppendEncode(append(dst, "X'"...), content), '\'')
}

// inPieces joins constants of at most so many bytes into a large object. One that is enough stays as it is, unless always is set.
func (d *Dialect) inPieces(large, most int, always bool, spell Speller) Speller {
	info, ok := d.Product.Types.First(large)
	if !ok || most == 0 {
		return spell
	}
	as := " AS " + info.With() + ")"
	cast := func(dst, piece []byte) []byte { return append(spell(append(dst, "CAST("...), piece), as...) }
	var pieces [][]byte
	return func(dst, content []byte) []byte {
		if len(content) <= most && !always {
			return spell(dst, content)
		}
		for pieces = pieces[:0]; len(pieces) == 0 || len(content) > 0; {
			size := min(most, len(content))
			for large == Clob && size < len(content) && size > 1 && !utf8.RuneStart(content[size]) {
				size--
			}
			pieces, content = append(pieces, content[:size]), content[size:]
		}
		return appendJoined(dst, pieces, cast)
	}
}

// appendJoined concatenates by halves, as a parser recurses for each part of a chain.
func appendJoined(dst []byte, pieces [][]byte, spell Speller) []byte {
	if len(pieces) == 1 {
		return spell(dst, pieces[0])
	}
	dst = appendJoined(append(dst, '('), pieces[:len(pieces)/2], spell)
	return append(appendJoined(append(dst, " ||\n"...), pieces[len(pieces)/2:], spell), ')')
}

var (
	noEscapes      dialect.Escapes
	unicodeEscapes = dialect.Escapes{'\\': `\\`, '\r': `\000D`, '\n': `\000A`, 0: `\0000`}
)

// AppendString appends a string constant. One with a character that clients change is the standard's Unicode string.
func (d *Dialect) AppendString(dst, text []byte) []byte {
	if bytes.ContainsAny(text, "\r\x00") || d.Product.OneLine && bytes.IndexByte(text, '\n') >= 0 {
		return unicodeEscapes.Append(append(dst, "U&"...), text)
	}
	return noEscapes.Append(dst, text)
}

// String writes a string constant.
func (d *Dialect) String(text string) string { return string(d.AppendString(nil, []byte(text))) }

var errNotMonths = errors.New("is not only years and months")

// Months reads an interval that has only years and months.
func Months(text []byte) (int, error) {
	rest, ok := bytes.CutPrefix(text, []byte("P"))
	years, rest := cutCount(rest, "Y")
	months, rest := cutCount(rest, "M")
	if !ok || len(rest) > 0 && string(rest) != "0D" && string(rest) != "T0S" {
		return 0, errNotMonths
	}
	return 12*years + months, nil
}

// cutCount takes a number of up to nine digits and its unit from the start of text, if they are there.
func cutCount(text []byte, unit string) (int, []byte) {
	unsigned := bytes.TrimPrefix(text, []byte("-"))
	after := bytes.TrimLeft(unsigned, "0123456789")
	rest, found := bytes.CutPrefix(after, []byte(unit))
	if digits := len(unsigned) - len(after); !found || digits == 0 || digits > 9 {
		return 0, text
	}
	count, _ := strconv.Atoi(string(text[:len(text)-len(after)])) // it is a number, and fits
	return count, rest
}
