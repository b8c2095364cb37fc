package parquet

import (
	"bytes"
	"hash/maphash"
	"math"
	"math/bits"
)

// freeEntries is how many entries a dictionary takes before it must prove its worth. From then on, one value in four may be new.
const freeEntries = 2048

// A dictionary numbers the distinct values of one column of a row group.
type dictionary struct {
	// plain has the entries in the PLAIN encoding, and starts where each begins, and where the last ends.
	plain  []byte
	starts []uint32
	// slots is a hash table of entries, each plus 1, with linear probing. It is never more than half full.
	slots []uint16
	seen  int
	// closed means that the rest of the row group goes without it.
	closed bool
}

var dictionarySeed = maphash.MakeSeed()

func (d *dictionary) entries() int { return max(len(d.starts)-1, 0) }

func (d *dictionary) entry(n int) []byte { return d.plain[d.starts[n]:d.starts[n+1]] }

func (d *dictionary) reset() {
	clear(d.slots)
	*d = dictionary{plain: d.plain[:0], starts: d.starts[:0], slots: d.slots}
}

// encode appends the numbers of a page's PLAIN values, whose width is 0 if each has its length in front.
// If that would not be shorter, or the dictionary would pass limit bytes, it closes instead, with the entries that it had.
func (d *dictionary) encode(dst, values []byte, width, limit int, s *scratch) (_ []byte, ok bool) {
	if d.closed {
		return dst, false
	}
	if len(d.starts) == 0 {
		d.starts = append(d.starts, 0)
	}
	had, start := d.entries(), len(dst)
	if s.numbers, ok = d.number(s.numbers[:0], values, width, limit); ok {
		dst = appendNumbers(dst, s.numbers, d.entries())
	}
	grown := len(d.plain) - int(d.starts[had])
	if !ok || len(dst)-start+grown >= len(values) && (had == 0 || len(values) > 0) {
		d.plain, d.starts, d.closed = d.plain[:d.starts[had]], d.starts[:had+1], true
		return dst[:start], false
	}
	return dst, true
}

func (d *dictionary) number(numbers []uint16, values []byte, width, limit int) (_ []uint16, ok bool) {
	for d.grow(); len(values) > 0; d.seen++ {
		size := width
		if width == 0 {
			size = 4 + int(le.Uint32(values))
		}
		slot := d.find(values[:size])
		n := *slot
		if n == 0 {
			if d.entries() >= min(freeEntries+d.seen/4, math.MaxUint16) || len(d.plain)+size > limit {
				return numbers, false
			}
			d.plain = append(d.plain, values[:size]...)
			d.starts = append(d.starts, uint32(len(d.plain)))
			n = uint16(d.entries())
			*slot = n
			d.grow()
		}
		numbers, values = append(numbers, n-1), values[size:]
	}
	return numbers, true
}

// find returns the slot that has the value, or else the empty one that it belongs in.
func (d *dictionary) find(value []byte) *uint16 {
	for at := maphash.Bytes(dictionarySeed, value); ; at++ {
		if slot := &d.slots[at&uint64(len(d.slots)-1)]; *slot == 0 || bytes.Equal(d.entry(int(*slot)-1), value) {
			return slot
		}
	}
}

func (d *dictionary) grow() {
	if 2*d.entries() < len(d.slots) {
		return
	}
	d.slots = make([]uint16, max(4*len(d.slots), 16))
	for n := range d.entries() {
		*d.find(d.entry(n)) = uint16(n + 1)
	}
}

// appendNumbers appends their width, and one bit-packed run of them. The width is a power of two,
// so that a number lies alike in its bytes wherever it recurs, and compresses better.
func appendNumbers(dst []byte, numbers []uint16, entries int) []byte {
	width := 1 << bits.Len(uint(bits.Len(uint(max(entries, 2)-1))-1))
	if dst = append(dst, byte(width)); len(numbers) == 0 {
		return dst
	}
	return appendPackedRun(dst, numbers, width)
}
