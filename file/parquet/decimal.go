package parquet

import (
	"encoding/binary"
	"fmt"
	"math/big"
	"math/bits"
	"strconv"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/value"
)

func decimalForm(t catalog.Type) form {
	f := form{physical: pq.Types.FixedLenByteArray, logical: schema.NewDecimalLogicalType(int32(t.Precision), int32(t.Scale)), width: 16}
	if t.Precision <= int32Digits {
		f.physical, f.width = pq.Types.Int32, 4
	} else if t.Precision <= int64Digits {
		f.physical, f.width = pq.Types.Int64, 8
	}
	width := f.width
	f.encode = func(dst []byte, c *batch.Column, from, to int) ([]byte, error) {
		for i := from; i < to; i++ {
			if c.IsNull(i) {
				continue
			}
			switch high, low, ok := unscale(c.Bytes(i), t.Precision, t.Scale); {
			case !ok:
				return nil, fmt.Errorf("%.60s does not fit decimal(%d,%d)", c.Bytes(i), t.Precision, t.Scale)
			case width == 4:
				dst = le.AppendUint32(dst, uint32(low))
			case width == 8:
				dst = le.AppendUint64(dst, low)
			default:
				dst = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(dst, high), low)
			}
		}
		return dst, nil
	}
	return f
}

// unscale returns a decimal's canonical text times 10^scale, in two's complement. ok is false unless that is exact, within precision.
func unscale(text []byte, precision, scale int) (high, low uint64, ok bool) {
	negative, whole, fraction := value.SplitDecimal(text)
	if len(fraction) > scale {
		fraction = value.TrimZeros(fraction)
	}
	if len(whole) > precision-scale || len(fraction) > scale {
		return 0, 0, false
	}
	ok = true
	push := func(digit byte) {
		carry, product := bits.Mul64(low, 10)
		sum, over := bits.Add64(product, uint64(digit), 0)
		high, low, ok = high*10+carry+over, sum, ok && digit <= 9
	}
	for _, b := range whole {
		push(b - '0')
	}
	for _, b := range fraction {
		push(b - '0')
	}
	for range scale - len(fraction) {
		push(0)
	}
	if negative {
		if high, low = ^high, -low; low == 0 {
			high++
		}
	}
	return high, low, ok
}

// decimalDecoder reads integers, or with wide big-endian ones of any length.
func decimalDecoder(t catalog.Type, wide bool) decoder {
	var digits []byte
	var number, bound big.Int
	return func(c *batch.Column, n int64, b []byte) {
		switch {
		case !wide:
			digits = strconv.AppendInt(digits[:0], n, 10)
		case len(b) == 0 || len(b) > maxDigits:
			c.AppendBad(fmt.Sprintf("%.20x", b), errNotOfType)
			return
		default:
			if number.SetBytes(b); b[0] >= 0x80 {
				number.Sub(&number, bound.Lsh(bound.SetInt64(1), uint(8*len(b))))
			}
			digits = number.Append(digits[:0], 10)
		}
		text, rest := c.Buffer(), digits
		start := len(text)
		if rest[0] == '-' {
			text, rest = append(text, '-'), rest[1:]
		}
		if text = appendScaled(text, rest, t.Scale); len(rest) > t.Precision {
			c.AppendBad(string(text[start:]), errNotOfType)
		} else {
			c.Commit(text)
		}
	}
}

// appendScaled appends digits with a point before the last scale of them.
func appendScaled(dst, digits []byte, scale int) []byte {
	point := len(digits) - scale
	switch {
	case scale == 0:
		return append(dst, digits...)
	case point > 0:
		return append(append(append(dst, digits[:point]...), '.'), digits[point:]...)
	}
	dst = append(dst, "0."...)
	for range -point {
		dst = append(dst, '0')
	}
	return append(dst, digits...)
}
