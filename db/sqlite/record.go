package sqlite

import (
	"math"

	"github.com/decantdb/decant/batch"
)

// The serial types of a record's values. Those from 1 to 6 are integers, and from serialBlob on blobs and texts take turns.
const (
	serialNull, serialFloat, serialZero, serialOne = 0, 7, 8, 9
	serialBlob                                     = 12
)

var serialSizes = [...]uint8{0, 1, 2, 3, 4, 6, 8, 8, 0, 0}

// A stored is one value of a record.
type stored struct {
	serial   int64
	from, to int
}

// splitRecord appends the values of a record. ok is false if it is not sound.
func splitRecord(values []stored, record []byte) (_ []stored, ok bool) {
	end, rest := varint(record)
	start := len(record) - len(rest)
	if rest == nil || end < int64(start) || end > int64(len(record)) {
		return values, false
	}
	at := int(end)
	for header := record[start:end]; len(header) > 0; {
		var serial, size int64
		switch serial, header = varint(header); {
		case uint64(serial) < uint64(len(serialSizes)):
			size = int64(serialSizes[serial])
		case serial >= serialBlob:
			size = (serial - serialBlob) / 2
		default:
			return values, false
		}
		if header == nil || size > int64(len(record)-at) {
			return values, false
		}
		values, at = append(values, stored{serial, at, at + int(size)}), at+int(size)
	}
	return values, at == len(record) && len(values) > 0
}

// appendStored appends a value as SQLite reads it, and returns the size that appendCell would. A column of floats stores whole ones as integers.
func appendStored(c *batch.Column, serial int64, data []byte, floats bool) (size int) {
	var n int64
	switch {
	case serial >= serialBlob:
		c.AppendStringCell([...]batch.Class{batch.ClassBytes, batch.ClassText}[serial&1], data)
		return len(data)
	case serial == serialNull:
		c.AppendNull()
		return 0
	case serial == serialFloat:
		return appendFloat(c, math.Float64frombits(be.Uint64(data)))
	case serial == serialZero || serial == serialOne:
		n = serial - serialZero
	default:
		n = int64(int8(data[0]))
		for _, b := range data[1:] {
			n = n<<8 | int64(b)
		}
	}
	if floats {
		return appendFloat(c, float64(n))
	}
	c.AppendIntCell(n)
	return numberSize
}

func appendFloat(c *batch.Column, v float64) (size int) {
	if math.IsNaN(v) {
		c.AppendNull()
		return 0
	}
	c.AppendFloatCell(v)
	return numberSize
}
