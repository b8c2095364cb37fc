package records

import (
	"errors"
	"fmt"
	"math/big"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/decimal256"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/value"
)

// An encoder appends a copy of cell i, which is not NULL, to its builder. Its error follows the value in a sentence.
// Conversion has checked the cells of a column, but not the elements of its arrays.
type encoder func(c *batch.Column, i int) error

var errUnfit = errors.New("does not fit its Arrow type")

// encode appends all of a column, or says which cell it could not.
func encode(to array.Builder, cell encoder, c *batch.Column) (failed int, _ error) {
	to.Reserve(c.Len())
	for i := range c.Len() {
		if c.IsNull(i) {
			to.AppendNull()
		} else if err := cell(c, i); err != nil {
			return i, err
		}
	}
	return 0, nil
}

// encoderOf takes the builder of the field that fieldOf gives t.
func encoderOf(to array.Builder, t catalog.Type) encoder {
	switch to := to.(type) {
	case *array.BooleanBuilder:
		return func(c *batch.Column, i int) error { to.Append(c.Bool(i)); return nil }
	case *array.Int8Builder:
		return integers(to.Append)
	case *array.Int16Builder:
		return integers(to.Append)
	case *array.Int32Builder:
		return integers(to.Append)
	case *array.Int64Builder:
		return integers(to.Append)
	case *array.Uint8Builder:
		return integers(to.Append)
	case *array.Uint16Builder:
		return integers(to.Append)
	case *array.Uint32Builder:
		return integers(to.Append)
	case *array.Uint64Builder:
		return integers(to.Append)
	case *array.DurationBuilder:
		return integers(to.Append)
	case *array.Float32Builder:
		return func(c *batch.Column, i int) error { to.Append(float32(c.Float(i))); return nil }
	case *array.Float64Builder:
		return func(c *batch.Column, i int) error { to.Append(c.Float(i)); return nil }
	case *array.Decimal128Builder:
		return func(c *batch.Column, i int) error {
			high, low, ok := value.Unscale(c.Bytes(i), t.Precision, t.Scale)
			to.Append(decimal128.New(int64(high), low))
			return fits(ok)
		}
	case *array.Decimal256Builder:
		return wideDecimals(to, t)
	case *array.Date32Builder:
		return func(c *batch.Column, i int) error {
			to.Append(arrow.Date32(c.Int32(i)))
			return fits(c.Int32(i) != batch.DatePast && c.Int32(i) != batch.DateFuture)
		}
	case *array.Time64Builder:
		return func(c *batch.Column, i int) error {
			to.Append(arrow.Time64(c.Int64(i)))
			return fits(c.Int64(i) < value.Day)
		}
	case *array.TimestampBuilder:
		return func(c *batch.Column, i int) error {
			to.Append(arrow.Timestamp(c.Int64(i)))
			return fits(c.Int64(i) != batch.TimestampPast && c.Int64(i) != batch.TimestampFuture)
		}
	case *array.MonthDayNanoIntervalBuilder:
		return func(c *batch.Column, i int) error {
			v, ok := parseInterval(string(c.Bytes(i)))
			to.Append(v)
			return fits(ok)
		}
	case *array.FixedSizeBinaryBuilder:
		return func(c *batch.Column, i int) error {
			id, err := value.ParseUUID(c.Bytes(i))
			to.Append(id[:])
			return err
		}
	case *array.ListBuilder:
		return lists(to, *t.Elem)
	case *array.StringBuilder:
		return encoderOf(to.BinaryBuilder, t)
	default:
		bytes := to.(*array.BinaryBuilder)
		return func(c *batch.Column, i int) error { bytes.Append(c.Bytes(i)); return nil }
	}
}

func fits(ok bool) error {
	if !ok {
		return errUnfit
	}
	return nil
}

type integer interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

func integers[T integer](add func(T)) encoder {
	return func(c *batch.Column, i int) error {
		v := T(c.Int64(i))
		add(v)
		return fits(int64(v) == c.Int64(i))
	}
}

func wideDecimals(to *array.Decimal256Builder, t catalog.Type) encoder {
	var n big.Int
	return func(c *batch.Column, i int) error {
		negative, whole, fraction := value.SplitDecimal(c.Bytes(i))
		if fraction = value.TrimZeros(fraction); len(whole) > t.Precision-t.Scale || len(fraction) > t.Scale {
			return errUnfit
		}
		if _, ok := n.SetString("0"+string(whole)+string(fraction)+strings.Repeat("0", t.Scale-len(fraction)), 10); !ok {
			return errUnfit
		} else if negative {
			n.Neg(&n)
		}
		to.Append(decimal256.FromBigInt(&n))
		return nil
	}
}

func lists(to *array.ListBuilder, elem catalog.Type) encoder {
	parser, element := value.NewArrayParser(elem), encoderOf(to.ValueBuilder(), elem)
	return func(c *batch.Column, i int) error {
		if err := parser.Split(c.Bytes(i)); err != nil {
			return fmt.Errorf("is no list of its Arrow type, as it or an element %w", err)
		}
		to.Append(true)
		if _, err := encode(to.ValueBuilder(), element, parser.Elements); err != nil {
			return fmt.Errorf("has an element that %w", err)
		}
		return nil
	}
}
