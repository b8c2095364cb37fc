package batch

import (
	"math"
	"slices"

	"github.com/decantdb/decant/catalog"
)

// The infinities of dates and timestamps.
const (
	DatePast        = math.MinInt32
	DateFuture      = math.MaxInt32
	TimestampPast   = math.MinInt64
	TimestampFuture = math.MaxInt64
)

// A Layout says which pair of methods appends to and reads a column.
type Layout uint8

// The layouts. Unsigned integers and floats lie in Int32 and Int64 columns as their bits.
const (
	LayoutBytes Layout = iota
	LayoutBool
	LayoutInt32
	LayoutInt64
)

// LayoutOf returns the layout of a type.
func LayoutOf(t catalog.Type) Layout {
	switch t.Kind {
	case catalog.Bool:
		return LayoutBool
	case catalog.Date:
		return LayoutInt32
	case catalog.Float:
		if t.Width == 32 {
			return LayoutInt32
		}
		return LayoutInt64
	case catalog.Int, catalog.Time, catalog.Duration, catalog.Timestamp, catalog.Instant:
		return LayoutInt64
	default:
		return LayoutBytes
	}
}

// IsUint64 reports whether the bits of an Int are to be read as unsigned.
func IsUint64(t catalog.Type) bool { return t.Kind == catalog.Int && t.Unsigned && t.Width == 64 }

// A Column is the buffers of one Arrow array. Only the methods of its layout may be used.
type Column struct {
	Field
	// Flaws are the cells that have no value of the column's type, in order.
	Flaws []Flaw

	layout Layout
	n      int
	nulls  int
	// missing has a bit set for each NULL: the inverse of Arrow's bitmap, so
	// that appending a value touches it not at all. It may end early.
	missing []byte
	int32s  []int32 // values, or the offsets into data
	int64s  []int64
	data    []byte // strings, or one bit for each boolean
}

// A Flaw is a cell such as the date 0000-00-00. It is NULL in its column, and
// conversion settles it, unless the target's type holds catalog.ZeroDates: such
// a target stores the Text. So does one with a Scale above 6, for a time that is finer than a microsecond.
type Flaw struct {
	Row  int
	Text string
	// Err, if set, makes its row a bad one in any case. It is a clause that follows the text in a sentence.
	Err error
}

// Advised is a reason for a bad cell that brings its own advice.
type Advised struct {
	Reason error
	Advice string
}

func (e *Advised) Error() string { return e.Reason.Error() }

// A RowError is the reason for a bad first cell that holds the text of a whole row. The row's other cells are NULL for want of values.
type RowError struct{ Reason error }

func (e *RowError) Error() string { return e.Reason.Error() }
func (e *RowError) Unwrap() error { return e.Reason }

// NewColumn returns an empty column.
func NewColumn(f Field) *Column {
	c := &Column{Field: f, layout: LayoutOf(f.Type)}
	c.Reset()
	return c
}

// Reset empties the column and keeps its memory.
func (c *Column) Reset() {
	c.n, c.nulls, c.Flaws = 0, 0, c.Flaws[:0]
	c.missing, c.int32s, c.int64s, c.data = c.missing[:0], c.int32s[:0], c.int64s[:0], c.data[:0]
	if c.layout == LayoutBytes {
		c.int32s = append(c.int32s, 0)
	}
}

// Alias makes c show the cells of another column of the same layout, under its own Field.
func (c *Column) Alias(of *Column) {
	field := c.Field
	*c = *of
	c.Field = field
}

// Len is the number of cells.
func (c *Column) Len() int { return c.n }

// Nulls is the number of cells that are NULL.
func (c *Column) Nulls() int { return c.nulls }

// IsNull reports whether cell i is NULL. Such a cell reads as zero or empty.
func (c *Column) IsNull(i int) bool {
	return i>>3 < len(c.missing) && c.missing[i>>3]&(1<<(i&7)) != 0
}

// AppendNull appends a NULL.
func (c *Column) AppendNull() {
	c.markNull(c.n)
	switch c.layout {
	case LayoutBytes:
		c.AppendBytes(nil)
	case LayoutBool:
		c.AppendBool(false)
	case LayoutInt32:
		c.AppendInt32(0)
	case LayoutInt64:
		c.AppendInt64(0)
	}
}

func (c *Column) markNull(i int) {
	for len(c.missing) <= i>>3 {
		c.missing = append(c.missing, 0)
	}
	c.missing[i>>3] |= 1 << (i & 7)
	c.nulls++
}

// AppendFlaw appends a cell that could not be decoded, as the source prints it.
func (c *Column) AppendFlaw(text string) {
	c.Flaws = append(c.Flaws, Flaw{Row: c.n, Text: text})
	c.AppendNull()
}

// AppendBad appends a cell of a file that is no value of the column's type.
func (c *Column) AppendBad(text string, reason error) {
	c.Flaws = append(c.Flaws, Flaw{Row: c.n, Text: text, Err: reason})
	c.AppendNull()
}

// Flaw returns the text of cell i if it is a flaw.
func (c *Column) Flaw(i int) (text string, ok bool) {
	if len(c.Flaws) == 0 {
		return "", false
	}
	at, ok := slices.BinarySearchFunc(c.Flaws, i, compareFlaw)
	if !ok {
		return "", false
	}
	return c.Flaws[at].Text, true
}

// Blank reports whether cell i is NULL, and no flaw.
func (c *Column) Blank(i int) bool {
	if !c.IsNull(i) {
		return false
	}
	_, flawed := c.Flaw(i)
	return !flawed
}

// Bad returns the reason why cell i was appended as bad, or nil.
func (c *Column) Bad(i int) error {
	if at, ok := slices.BinarySearchFunc(c.Flaws, i, compareFlaw); ok {
		return c.Flaws[at].Err
	}
	return nil
}

func compareFlaw(f Flaw, row int) int { return f.Row - row }

// AppendBool appends a boolean.
func (c *Column) AppendBool(v bool) {
	if c.n&7 == 0 {
		c.data = append(c.data, 0)
	}
	if v {
		c.data[c.n>>3] |= 1 << (c.n & 7)
	}
	c.n++
}

// Bool returns cell i.
func (c *Column) Bool(i int) bool { return c.data[i>>3]&(1<<(i&7)) != 0 }

// AppendInt32 appends days since 1970, or the bits of a float32.
func (c *Column) AppendInt32(v int32) {
	c.int32s = append(c.int32s, v)
	c.n++
}

// Int32 returns cell i.
func (c *Column) Int32(i int) int32 { return c.int32s[i] }

// AppendInt64 appends an integer, microseconds, or the bits of a uint64 or float64.
func (c *Column) AppendInt64(v int64) {
	c.int64s = append(c.int64s, v)
	c.n++
}

// Int64 returns cell i.
func (c *Column) Int64(i int) int64 { return c.int64s[i] }

// AppendFloat appends to a Float column of either width.
func (c *Column) AppendFloat(v float64) {
	if c.layout == LayoutInt32 {
		c.AppendInt32(int32(math.Float32bits(float32(v))))
	} else {
		c.AppendInt64(int64(math.Float64bits(v)))
	}
}

// Float returns cell i of a Float column of either width.
func (c *Column) Float(i int) float64 {
	if c.layout == LayoutInt32 {
		return float64(math.Float32frombits(uint32(c.int32s[i])))
	}
	return math.Float64frombits(uint64(c.int64s[i]))
}

// AppendBytes appends a copy of v.
func (c *Column) AppendBytes(v []byte) { c.Commit(append(c.data, v...)) }

// Buffer returns the column's bytes, so that a cell can be built in place:
// append the cell to them, and hand the result to Commit.
func (c *Column) Buffer() []byte { return c.data }

// Commit ends a cell that was built on Buffer.
func (c *Column) Commit(buffer []byte) {
	c.data = buffer
	c.int32s = append(c.int32s, int32(len(buffer)))
	c.n++
}

// Bytes returns cell i. The bytes are valid until the column is reset.
func (c *Column) Bytes(i int) []byte { return c.data[c.int32s[i]:c.int32s[i+1]] }

// Data returns all cells of a LayoutBytes column, end to end.
func (c *Column) Data() []byte { return c.data }
