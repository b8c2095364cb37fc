package rejects

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/internal/transform"
	"github.com/decantdb/decant/value"
)

// A Reject is a bad row, and what is wrong with it.
type Reject struct {
	// Column and Constraint are each set where they are known.
	Key, Column, Constraint, Reason string
	// Row is one of Batch, which has the fields that the Table was described by.
	Batch *batch.Batch
	Row   int
	// Texts stand in for the cells at their positions.
	Texts map[int]string
	// Reasons say what is wrong with those, and with other cells.
	Reasons map[int]error
	// Unread lists the positions of the Texts and NULLs that are still in the source's terms.
	Unread []int
	// StandIns lists those of the Texts that are no values, though they would pass for some.
	StandIns []int
}

// The tags. A value that no plain JSON value can stand for is an object with one of them,
// or with the name of the converter that is still to read it.
const (
	tagHex     = "hex"     // bytes
	tagPercent = "percent" // text that is not UTF-8, with %XX for each stray byte and each %
	tagDate    = "date"    // a date that no calendar has, for a target that stores it
	tagFloat   = "float"   // an infinity in a Dynamic column
	tagSource  = "source"  // a value that the column's Origin is still to convert
	tagExact   = "exact"   // a value that the column's Cleanup is to leave alone
	tagInstead = "instead" // what stands in for a value that the source could not read or compute
)

// An encoder writes the lines of one table.
type encoder struct {
	table *Table
	// positions, formatters and summed are by column, and made for the first row.
	positions  []int
	formatters []value.Formatter
	summed     []bool
	text       []byte
}

func (e *encoder) appendLine(dst []byte, r Reject) []byte {
	for _, c := range e.table.Columns[len(e.positions):] {
		at := slices.IndexFunc(r.Batch.Columns, func(b *batch.Column) bool { return b.Name == c.Name })
		e.positions, e.formatters = append(e.positions, at), append(e.formatters, value.FormatterOf(r.Batch.Columns[at].Type))
		e.summed = append(e.summed, e.table.summed(c))
	}
	dst = append(dst, '{')
	for _, member := range [...][2]string{{"key", r.Key}, {"column", r.Column}, {"constraint", r.Constraint}, {"reason", r.Reason}} {
		if member[1] != "" {
			dst = append(appendQuoted(appendName(dst, member[0]), member[1]), ',')
		}
	}
	dst = append(appendName(dst, "row"), '{')
	var sums []byte
	for i, c := range e.table.Columns {
		dst = appendName(dst, c.Name)
		start := len(dst)
		if dst = c.protect(e.appendValue(dst, i, r), start); e.summed[i] {
			sums = append(appendQuoted(appendName(sums, c.Name), c.sum(dst[start:])), ',')
		}
		dst = append(dst, ',')
	}
	if sums != nil {
		dst = append(append(dst[:len(dst)-1], `},"sums":{`...), sums...)
	}
	return append(dst[:len(dst)-1], "}}\n"...)
}

func (e *encoder) appendValue(dst []byte, column int, r Reject) []byte {
	c, cells := e.table.Columns[column], r.Batch.Columns[e.positions[column]]
	at := e.positions[column]
	text, unconverted := r.Texts[at]
	switch unread, _ := errors.AsType[*transform.UnreadError](r.Reasons[at]); {
	case unread != nil:
		return appendUnread(dst, unread, []byte(text))
	case slices.Contains(r.StandIns, at) && !errors.As(r.Reasons[at], new(*unmendedError)):
		return append(appendString(appendName(append(dst, '{'), tagInstead), []byte(text)), '}')
	case c.unread(r, at):
		return c.appendSource(dst, r, at)
	case unconverted:
		return c.appendText(dst, c.marked([]byte(text)))
	}
	if text, flawed := cells.Flaw(r.Row); flawed && value.Places(text) > catalog.MicroScale {
		return appendString(dst, c.marked([]byte(text)))
	} else if flawed {
		return appendTagged(dst, tagDate, []byte(text))
	}
	switch {
	case cells.IsNull(r.Row):
		return append(dst, "null"...)
	case c.Kind == catalog.Dynamic:
		return appendCell(dst, cells.Cell(r.Row))
	}
	e.text = e.formatters[column](e.text[:0], cells, r.Row)
	switch t := cells.Type; {
	case t.Kind == catalog.Bool:
		return append(dst, e.text...)
	case t.Fixed && t.Can(catalog.Padding):
		return appendString(dst, bytes.TrimRight(e.text, " "))
	}
	return c.appendText(dst, c.marked(e.text))
}

var number = regexp.MustCompile(`^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?$`)

// safeLength is that of the longest number that survives a tool which reads all numbers as floats.
const safeLength = 15

func (c Column) appendText(dst, text []byte) []byte {
	switch {
	case c.binary():
		return appendTagged(dst, tagHex, hex.AppendEncode(nil, text))
	case catalog.Type{Kind: c.Kind}.Numeric() && len(text) <= safeLength && number.Match(text):
		return append(dst, text...)
	}
	return appendString(dst, text)
}

func appendCell(dst []byte, cell batch.Cell) []byte {
	switch cell.Class() {
	case batch.ClassText:
		return appendString(dst, cell.Bytes())
	case batch.ClassBytes:
		return appendTagged(dst, tagHex, hex.AppendEncode(nil, cell.Bytes()))
	}
	switch text := value.AppendCell(nil, cell); {
	case value.NonFinite(text):
		return appendTagged(dst, tagFloat, text)
	case cell.Class() == batch.ClassFloat && !bytes.ContainsAny(text, ".e"):
		return append(append(dst, text...), ".0"...)
	default:
		return append(dst, text...)
	}
}

// appendUnread spells bytes with percent signs, so that the document can be mended in an editor.
func appendUnread(dst []byte, unread *transform.UnreadError, document []byte) []byte {
	spell := appendString
	if unread.Bytes {
		spell = appendPercent
	}
	return append(spell(appendName(append(dst, '{'), unread.Converter), document), '}')
}

func appendString(dst, text []byte) []byte {
	if utf8.Valid(text) {
		return appendQuoted(dst, text)
	}
	return appendPercent(dst, text)
}

func appendPercent(dst, text []byte) []byte {
	var escaped []byte
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if r == '%' || r == utf8.RuneError && size == 1 {
			escaped = fmt.Appendf(escaped, "%%%02X", text[0])
		} else {
			escaped = append(escaped, text[:size]...)
		}
		text = text[size:]
	}
	return appendTagged(dst, tagPercent, escaped)
}

func appendTagged(dst []byte, tag string, text []byte) []byte {
	return append(appendQuoted(appendName(append(dst, '{'), tag), text), '}')
}

func appendName(dst []byte, name string) []byte { return append(appendQuoted(dst, name), ':') }

func appendQuoted[T string | []byte](dst []byte, text T) []byte {
	dst, _ = jsontext.AppendQuote(dst, text) // only a message can be other than UTF-8, and is then mended
	return dst
}
