package notation

import (
	"bytes"
	"fmt"
	"math/bits"
)

// A grouping tells amounts with thousands marks from the codes that look like them:
// phone numbers such as 555 123 456, lists such as 101,205,300, identity numbers such as 12.345.678, and 192.168.100.
type grouping struct {
	// first is the first cell with such marks.
	first sample
	// lengths has a bit for each number of digits that those cells have.
	lengths uint32
	// amount means that one is spelled as only an amount is, and uneven that one does not end in 000.
	amount, uneven bool
	// beyondDoubt means that one has marks which cannot be a decimal mark.
	beyondDoubt bool
}

// add takes note of a cell with thousands marks, whose whole part has so many digits.
func (g *grouping) add(cell []byte, digits int, line int64) {
	g.first.keep(cell, line)
	if g.amount {
		return
	}
	lead := countDigits(cell)
	mark, groups := cell[lead], cell[lead:]
	// Spreadsheets put a no-break space or an apostrophe, which nobody types into a code.
	if mark != ',' && mark != '.' && mark != ' ' {
		g.amount = true
		return
	}
	single := digits <= 6
	g.uneven, g.beyondDoubt = g.uneven || !bytes.HasSuffix(cell, []byte("000")), g.beyondDoubt || mark == ' ' || !single
	if mark == '.' && !single && octets(cell) {
		return
	}
	g.lengths |= 1 << min(digits, 31)
	// The items of a list are alike, and none starts with a zero. A phone or identity number is longer than one group.
	switch padded := bytes.Contains(groups, []byte{mark, '0'}); mark {
	case ',':
		g.amount = lead < 3 || padded
	case '.':
		g.amount = (lead < 3 || padded) && single
	default:
		g.amount = lead < 3 && single
	}
}

// octets reports whether the groups between dots could all be those of an address.
func octets(cell []byte) bool {
	for group := range bytes.SplitSeq(cell, []byte{'.'}) {
		if len(group) == 3 && (group[0] == '0' || string(group) > "255") {
			return false
		}
	}
	return true
}

func (g *grouping) merge(later *grouping, from Place) {
	g.first.merge(later.first, from)
	g.lengths |= later.lengths
	g.amount, g.uneven, g.beyondDoubt = g.amount || later.amount, g.uneven || later.uneven, g.beyondDoubt || later.beyondDoubt
}

// Sets of lengths: those of numbers below 100 and 1,000, and those that lists of three digits each have.
const belowHundred, belowThousand, triples = 0b110, 0b1110, 0x49249249

// varied reports whether the magnitudes differ as those of codes do not. unmarked has the lengths of the cells that are only digits.
func (g *grouping) varied(unmarked uint32) bool {
	all := g.lengths | unmarked&belowThousand
	return g.lengths != 0 && all&^triples != 0 && (bits.OnesCount32(all) >= 3 || all&belowHundred != 0 && bits.Len32(all) <= 7)
}

// coded reports whether a column whose type is inferred could as well hold codes, if its numbers are read in that way.
func (c *Column) coded(way int) bool {
	n, g := &c.numbers, &c.numbers.grouping
	if !c.infer || way == undecided || g.first.text == "" {
		return false
	}
	f := n.figures(way)
	// --decimal-mark is the answer to whether 123,456 is a fraction or thousands.
	answered := c.options.Style.Mark != 0 && !g.beyondDoubt
	return f.fraction == 0 && f.seen&(negative|exponent) == 0 && !answered && !g.amount && g.uneven && !g.varied(n.lengths)
}

func (c *Column) codedNote() string {
	return fmt.Sprintf("it stays text, as %s could be a code or a list; --cast 'column NAME to bigint' reads it as a number with thousands marks", c.numbers.grouping.first)
}
