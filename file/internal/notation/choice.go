package notation

import (
	"cmp"
	"fmt"
)

// A sample is a cell to show in a message.
type sample struct {
	text string
	at   Place
}

func (s *sample) keep(cell []byte, line int64) {
	if s.text == "" {
		*s = sample{string(cell), Place{Line: line}}
	}
}

func (s *sample) merge(later sample, from Place) {
	if s.text == "" {
		*s = sample{later.text, Place{cmp.Or(from.File, later.at.File), from.Line + later.at.Line}}
	}
}

func (s sample) String() string { return fmt.Sprintf("%q in %s", s.text, s.at) }

// A choice is the evidence for each of two ways to read a column: 0 and 1.
type choice struct {
	// only counts the cells that can be read in just that way.
	only [2]int64
	// doubt is the first cell that has another value in each.
	doubt sample
}

// undecided is neither way.
const undecided = -1

func (c *choice) merge(later *choice, from Place) {
	c.only[0], c.only[1] = c.only[0]+later.only[0], c.only[1]+later.only[1]
	c.doubt.merge(later.doubt, from)
}

// mixed reports whether neither way reads all cells.
func (c *choice) mixed() bool { return c.only[0] > 0 && c.only[1] > 0 }

// way is the one that the cells call for. Where they are mixed, it is that of most, unless a cell is in doubt.
func (c *choice) way() int {
	switch {
	case c.doubt.text != "" && (c.only[0] > 0) == (c.only[1] > 0):
		return undecided
	case c.only[1] > c.only[0]:
		return 1
	}
	return 0
}

// A precedent is what the other columns of a table prove: for each way, a column that needs it.
type precedent [2]string

func (p *precedent) add(column string, c *choice) {
	for way, cells := range c.only {
		if cells > 0 && p[way] == "" {
			p[way] = column
		}
	}
}

// decide returns the way to read a column, and a clause that names the other column which has decided it, if one has.
func (p *precedent) decide(c *choice) (way int, because string) {
	if way = c.way(); way != undecided || c.mixed() || (p[0] == "") == (p[1] == "") {
		return way, ""
	}
	if way = 0; p[1] != "" {
		way = 1
	}
	return way, fmt.Sprintf(", as in column %q", p[way])
}
