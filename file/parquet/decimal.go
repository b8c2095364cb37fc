package parquet

import (
	"encoding/binary"
	"fmt"
	"math/big"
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
			switch high, low, ok := value.Unscale(c.Bytes(i), t.Precision, t.Scale); {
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
		if text = value.AppendScaled(text, rest, t.Scale); len(rest) > t.Precision {
			c.AppendBad(string(text[start:]), errNotOfType)
		} else {
			c.Commit(text)
		}
	}
}
