package notation

import "github.com/decantdb/decant/value"

// AddNumber takes note of a cell that its format marks as a number, and spells as JSON does. It says nothing about the
// marks of the cells that are text. float means that it is no decimal, as a number with an exponent is not.
func (c *Column) AddNumber(number []byte, float bool) {
	c.longest, c.longestBytes = max(c.longest, len(number)), max(c.longestBytes, len(number))
	if c.infer {
		c.open, c.values = c.open&numbers, c.values+1
	}
	if c.open&numbers == 0 {
		return
	}
	seen := finite | typed
	for _, b := range number {
		if b|0x20 == 'e' {
			seen |= exponent
		}
	}
	if number[0] == '-' {
		seen |= negative
	}
	f, ok := measure(number, seen)
	if !ok && c.infer {
		c.open = 0
	}
	if float {
		f.seen |= exponent
	}
	if len(number) > exactDigits && c.numbers.plain.seen&unfloatable == 0 {
		if _, err := value.ParseFloat(number, 64); err != nil {
			f.seen |= unfloatable
		}
	}
	c.numbers.plain.merge(f)
}

// AddText takes note of a cell that its format marks as text, whatever it looks like.
func (c *Column) AddText(cell []byte, line int64) {
	if c.infer {
		c.open = 0
	}
	c.Add(cell, line)
}
