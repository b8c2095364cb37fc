package notation

import (
	"time"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/value"
)

func (d *dateFacts) addISO(cell []byte) bool {
	_, clock, ok := value.ParseISO(cell)
	switch {
	case !ok:
		return false
	case clock%value.Second != 0:
		d.seen |= withClock | withFraction
	case len(cell) > len(time.DateOnly):
		d.seen |= withClock
	}
	d.seen |= calendar | withoutOffset
	return true
}

// isoParser reads dates or times in UTC, and leaves other spellings to another parser.
func isoParser(kind catalog.Kind, other value.Parser) value.Parser {
	if kind == catalog.Date {
		return func(c *batch.Column, cell []byte) error {
			if days, clock, ok := value.ParseISO(cell); ok && clock == 0 {
				c.AppendInt32(days)
				return nil
			}
			return other(c, cell)
		}
	}
	return func(c *batch.Column, cell []byte) error {
		if days, clock, ok := value.ParseISO(cell); ok {
			c.AppendInt64(int64(days)*value.Day + clock)
			return nil
		}
		return other(c, cell)
	}
}
