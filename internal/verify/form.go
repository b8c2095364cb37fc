package verify

import (
	"bytes"
	"net/netip"
	"regexp"
	"strings"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/internal/convert"
	"github.com/decantdb/decant/value"
)

// A form says how one side's cells of a column are hashed. It evens out only what the target's type
// does not keep apart. A form has buffers of its own, and is not safe for concurrent use.
type form struct {
	// hashed is false if both sides' cells fit 64 bits, and mean the same by them.
	hashed bool
	// canonical gives the bytes to hash; nil for the cell's own.
	canonical value.Formatter
	// signedZero keeps the float -0 apart from 0.
	signedZero bool
	// flawsAreText means that the target stores a flaw as any other text.
	flawsAreText bool
}

func (f form) width() int {
	if f.hashed {
		return hashedSlot
	}
	return fixedSlot
}

// A respelling appends the one spelling of a text's value, or else the text as it is.
type respelling func(dst, text []byte) []byte

// readType is the type in which the target hands over a column.
func readType(s *convert.Spec, stored catalog.Type) catalog.Type {
	switch {
	case stored.Cells:
		return catalog.Type{Kind: catalog.Dynamic}
	case (s.Verbatim || s.Write.Kind == catalog.Dynamic) && s.Write.Kind != stored.Kind:
		return s.Write
	default:
		return stored
	}
}

func formOf(s *convert.Spec, column *catalog.Column, of side) form {
	if column.Type.Cells {
		return cellForm(s, column, of)
	}
	written, stored := s.Write, readType(s, column.Type)
	fixed := func(t catalog.Type) bool { return batch.LayoutOf(t) != batch.LayoutBytes }
	if fixed(written) && fixed(stored) {
		// Engines do not agree on when a computed zero has a sign.
		return form{signedZero: stored.Can(catalog.NegativeZero) && column.Generated == nil}
	}
	mine := [...]catalog.Type{written, stored}[of]
	var respell respelling
	switch {
	case fixed(stored):
		respell = reparse(stored)
	case !s.Verbatim:
		respell = respellingOf(s, column)
	}
	if respell == nil && !fixed(mine) {
		return form{hashed: true}
	}
	return form{hashed: true, canonical: respelled(mine, respell)}
}

func respellingOf(s *convert.Spec, column *catalog.Column) respelling {
	stored := column.Type
	switch stored.Kind {
	case catalog.Decimal:
		return func(dst, text []byte) []byte { return append(dst, trimDecimal(text)...) }
	case catalog.Text:
		if stored.Fixed {
			return func(dst, text []byte) []byte { return append(dst, bytes.TrimRight(text, " ")...) }
		}
	case catalog.Interval:
		return appendInterval
	case catalog.Array:
		return arrayRespelling(*stored.Elem)
	case catalog.Geometry:
		return geometryRespelling(uint32(stored.SRID))
	case catalog.Other:
		return appendOther
	}
	if parsesJSON(s, column) {
		return new(document).append
	}
	return nil
}

// parsesJSON reports whether a column holds documents that one of the sides stores without their spelling, or prints itself.
func parsesJSON(s *convert.Spec, column *catalog.Column) bool {
	return column.Type.Binary || s.Write.Kind == catalog.JSON && (s.Read.Binary || column.Generated != nil)
}

// respelled formats the cells of a type, and hands their text to respell if there is one.
func respelled(t catalog.Type, respell respelling) value.Formatter {
	format := value.FormatterOf(t)
	if respell == nil {
		return format
	}
	if batch.LayoutOf(t) == batch.LayoutBytes {
		return func(dst []byte, c *batch.Column, i int) []byte { return respell(dst, c.Bytes(i)) }
	}
	var text []byte
	return func(dst []byte, c *batch.Column, i int) []byte {
		text = format(text[:0], c, i)
		return respell(dst, text)
	}
}

// reparse respells text as the canonical text of a type.
func reparse(t catalog.Type) respelling {
	one, parse, format := batch.NewColumn(batch.Field{Type: t}), value.ParserOf(t), value.FormatterOf(t)
	return func(dst, text []byte) []byte {
		if one.Reset(); parse(one, text) != nil {
			return append(dst, text...)
		}
		return format(dst, one, 0)
	}
}

// trimDecimal cuts off the zeros that only fill a scale.
func trimDecimal(text []byte) []byte {
	if bytes.IndexByte(text, '.') < 0 || bytes.IndexByte(text, 'e') >= 0 {
		return text
	}
	return bytes.TrimSuffix(value.TrimZeros(text), []byte("."))
}

// trimMidnight makes a flawed date equal to the flawed timestamp that it becomes.
func trimMidnight(flaw string) string { return strings.TrimSuffix(flaw, " 00:00:00") }

// zonedClock captures a time of day with an offset, without the parts that are only zeros.
var zonedClock = regexp.MustCompile(`^(\d\d:\d\d:\d\d)(?:(\.\d*[1-9])0*|\.0+)?([-+]\d\d)(?::00|(:\d\d))?$`)

// appendOther respells the values outside the model that have standard spellings, of which each engine
// prints its own: times of day with an offset, and IP addresses.
func appendOther(dst, text []byte) []byte {
	if parts := zonedClock.FindSubmatchIndex(text); parts != nil {
		return zonedClock.Expand(dst, []byte("$1$2$3$4"), text, parts)
	}
	if prefix, err := netip.ParsePrefix(string(text)); err == nil && prefix.IsSingleIP() {
		return prefix.Addr().AppendTo(dst)
	} else if err == nil {
		return prefix.AppendTo(dst)
	}
	if address, err := netip.ParseAddr(string(text)); err == nil {
		return address.AppendTo(dst)
	}
	return append(dst, text...)
}
