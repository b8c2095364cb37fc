package notation

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/value"
)

// wideDigits is the greatest precision that all engines with decimals have, and maxScale the greatest scale.
const wideDigits, maxScale = 38, 30

var errNotNumber = [2]error{point: errors.New("is not a number"), comma: errors.New("is not a number with a decimal comma")}

// numeric reports whether the column is one of numbers.
func (c *Column) numeric() bool {
	n := &c.numbers
	if c.open&numbers == 0 || !c.infer {
		return c.open&numbers != 0
	}
	f := n.figures(max(point, n.way()))
	has := func(t trait) bool { return f.seen&t != 0 }
	return has(finite) && !c.dated() && !n.mixed() && !has(code) && (!has(plus) || has(negative)) &&
		(!has(huge) || f.fraction > 0 || has(exponent|typed)) && (!has(address) || has(grouped))
}

func (n *numberFacts) figures(way int) figures {
	f := n.plain
	f.merge(n.by[way])
	return f
}

// numberWay is precedent.decide for numbers.
func (c *Column) numberWay(others *precedent) (way int, because string) {
	if way, because = others.decide(&c.numbers.choice); c.options.Style.Mark == ',' {
		way = comma
	}
	return way, because
}

func (c *Column) settleNumbers(r *Reading, others *precedent) error {
	n, p := &c.numbers, r.Profile
	way, because := c.numberWay(others)
	if way == undecided {
		asPoint, _ := appendPlain(nil, []byte(n.doubt.text), '.')
		asComma, _ := appendPlain(nil, []byte(n.doubt.text), ',')
		return &endpoint.AmbiguousError{
			Column:   c.wanted.Name,
			Doubt:    fmt.Sprintf("%s may be %s or %s", n.doubt, asPoint, asComma),
			Advice:   "choose with --decimal-mark . or --decimal-mark ," + c.orText(),
			Readings: c.answers("--decimal-mark", string(asPoint), ".", string(asComma), ","),
		}
	}
	f := n.figures(way)
	p.Whole, p.Fraction, p.Huge = f.whole, f.fraction, f.seen&huge != 0
	if p.Type = f.inferredType(); !c.infer {
		p.Type = catalog.Type{Kind: c.wanted.Type.Kind, Width: 64, Unsigned: batch.IsUint64(c.wanted.Type)}
		if p.Type.Kind != catalog.Int {
			p.Type.Width = c.wanted.Type.Width
		}
	}
	if f.seen&nonFinite != 0 && p.Type.Kind != catalog.Int {
		p.Seen, p.Type.Holds = catalog.NonFinite, catalog.NonFinite
	}
	if p.Type.Kind == catalog.Float {
		p.Type.Holds |= catalog.NegativeZero
	}
	switch {
	case way == comma && f.fraction > 0:
		p.Note = "numbers have a decimal comma" + because
	case f.seen&(grouped|address) != 0:
		p.Note = "numbers have thousands marks" + because
	case because != "":
		p.Note = "numbers have a decimal point" + because
	case c.infer && p.Type.Kind == catalog.Float:
		p.Note = "numbers have exponents, and become the nearest 64-bit floats"
	}
	if f.seen&ledger != 0 {
		p.Note = strings.TrimPrefix(p.Note+"; numbers in brackets, or with a minus after them, are negative", "; ")
	}
	if way == comma || f.seen&(grouped|address|ledger) != 0 {
		p.Notation = &catalog.Notation{Mark: string(marks[way])}
	}
	r.parse = c.numberParser(p.Type, way)
	return nil
}

// inferredType leaves room for bigger values, within what engines keep as native numbers.
func (f figures) inferredType() catalog.Type {
	switch digits := f.whole + f.fraction; {
	case f.seen&exponent != 0 && f.seen&unfloatable == 0:
		return catalog.Type{Kind: catalog.Float, Width: 64}
	case f.seen&nonFinite != 0 || digits > wideDigits || f.fraction > maxScale:
		return catalog.Type{Kind: catalog.Decimal}
	case f.fraction == 0 && f.seen&huge == 0:
		return catalog.Type{Kind: catalog.Int, Width: 64}
	case digits <= exactDigits:
		return catalog.Type{Kind: catalog.Decimal, Precision: exactDigits, Scale: f.fraction}
	}
	return catalog.Type{Kind: catalog.Decimal, Precision: wideDigits, Scale: f.fraction}
}

// A numberReader appends the cells of a column of numbers. Each kind has a fast way for its usual spelling.
type numberReader struct {
	catalog.Type
	way int
	// exact reads a number without marks. It is not used for floats, which are the nearest if their type was inferred.
	exact   value.Parser
	nearest bool
	// flags means that the column is where an engine without booleans keeps them.
	canonical, flags bool
}

func (c *Column) numberParser(t catalog.Type, way int) value.Parser {
	n := &numberReader{Type: t, way: way, exact: value.ParserOf(t), nearest: c.infer, canonical: c.options.Canonical, flags: c.wanted.Type.Width == 8}
	switch t.Kind {
	case catalog.Int:
		return n.parseInt
	case catalog.Decimal:
		return n.parseDecimal
	}
	return n.parseFloat
}

func (n *numberReader) parseInt(c *batch.Column, cell []byte) error {
	if v, ok := smallInt(cell); ok && (v >= 0 || !n.Unsigned) {
		c.AppendInt64(v)
		return nil
	}
	return n.parseAny(c, cell)
}

func (n *numberReader) parseDecimal(c *batch.Column, cell []byte) error {
	at, ok := simpleDecimal(cell, marks[n.way])
	if !ok {
		return n.parseAny(c, cell)
	}
	buffer := append(c.Buffer(), cell...)
	if at < len(cell) {
		buffer[len(buffer)-len(cell)+at] = '.'
	}
	c.Commit(buffer)
	return nil
}

func (n *numberReader) parseFloat(c *batch.Column, cell []byte) error {
	if _, ok := simpleDecimal(cell, '.'); ok && n.way == point {
		return n.appendFloat(c, cell)
	}
	return n.parseAny(c, cell)
}

func (n *numberReader) appendFloat(c *batch.Column, plain []byte) (err error) {
	var v float64
	if n.nearest {
		v, err = strconv.ParseFloat(string(plain), n.Width)
	} else {
		v, err = parseFloat(plain, n.Width)
	}
	if err == nil {
		c.AppendFloat(v)
	}
	return err
}

// parseAny reads all spellings.
func (n *numberReader) parseAny(c *batch.Column, cell []byte) error {
	var room [64]byte
	plain, seen := appendPlain(room[:0], cell, marks[n.way])
	var word wordFacts
	switch {
	case seen == 0 && n.Kind == catalog.Int && word.addBoolean(cell) && (n.flags || word == trueOrFalse):
		c.AppendInt64(int64(strings.Count("tTyY", string(cell[:1]))))
		return nil
	case seen == 0 || n.canonical && seen&(grouped|ledger) != 0:
		return errNotNumber[n.way]
	case n.Kind == catalog.Float:
		return n.appendFloat(c, plain)
	}
	if v, ok := smallInt(plain); ok && n.Kind == catalog.Int && !n.Unsigned {
		c.AppendInt64(v)
	} else if _, ok := simpleDecimal(plain, '.'); ok && n.Kind == catalog.Decimal {
		c.AppendBytes(plain)
	} else if bytes.Equal(plain, cell) {
		return n.exact(c, cell)
	} else {
		return n.exact(c, bytes.Clone(plain)) // the copy keeps room on the stack
	}
	return nil
}

// smallInt reads up to intDigits, which may follow a minus.
func smallInt(cell []byte) (v int64, ok bool) {
	digits := cell
	if cell[0] == '-' {
		digits = cell[1:]
	}
	for _, b := range digits {
		if b-'0' > 9 {
			return 0, false
		}
		v = v*10 + int64(b-'0')
	}
	if cell[0] == '-' {
		v = -v
	}
	return v, len(digits) > 0 && len(digits) <= intDigits
}

// simpleDecimal reports whether cell is canonical but for its mark, and where its whole part ends.
func simpleDecimal(cell []byte, mark byte) (at int, ok bool) {
	start := 0
	if cell[0] == '-' {
		start = 1
	}
	at = start + countDigits(cell[start:])
	if at == start || cell[start] == '0' && at > 1 {
		return 0, false
	}
	return at, at == len(cell) || cell[at] == mark && at+1 < len(cell) && at+1+countDigits(cell[at+1:]) == len(cell)
}
