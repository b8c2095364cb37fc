package batch

import (
	"encoding/binary"
	"math"
)

// A Class is the type of one Dynamic cell.
type Class byte

// The classes.
const (
	ClassInt   Class = 'i'
	ClassFloat Class = 'f'
	ClassText  Class = 't'
	ClassBytes Class = 'b'
)

// A Cell is a value of a Dynamic column.
type Cell []byte

// Cell returns cell i of a Dynamic column. It must not be NULL.
func (c *Column) Cell(i int) Cell { return c.Bytes(i) }

// Class says which of the other methods gives the value.
func (c Cell) Class() Class { return Class(c[0]) }

// Int is the value of a ClassInt cell.
func (c Cell) Int() int64 { return int64(binary.LittleEndian.Uint64(c[1:])) }

// Float is the value of a ClassFloat cell.
func (c Cell) Float() float64 { return math.Float64frombits(binary.LittleEndian.Uint64(c[1:])) }

// Bytes is the value of a ClassText or ClassBytes cell.
func (c Cell) Bytes() []byte { return c[1:] }

// AppendIntCell appends an integer to a Dynamic column.
func (c *Column) AppendIntCell(v int64) {
	c.Commit(binary.LittleEndian.AppendUint64(append(c.data, byte(ClassInt)), uint64(v)))
}

// AppendFloatCell appends a float to a Dynamic column.
func (c *Column) AppendFloatCell(v float64) {
	c.Commit(binary.LittleEndian.AppendUint64(append(c.data, byte(ClassFloat)), math.Float64bits(v)))
}

// AppendStringCell appends text or bytes to a Dynamic column.
func (c *Column) AppendStringCell(class Class, v []byte) {
	c.Commit(append(append(c.data, byte(class)), v...))
}
