package records

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal"
	"github.com/apache/arrow-go/v18/arrow/float16"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/value"
)

// A decoder appends value i of the array that a binder has made it for.
type (
	decoder func(c *batch.Column, i int)
	binder  func(arrow.Array) decoder
)

const (
	// Nothing but convention keeps an Arrow string valid.
	textHolds  = catalog.NUL | catalog.Malformed
	floatHolds = catalog.NonFinite | catalog.NegativeZero
)

var errNotOfType = errors.New("is no value of its Arrow type")

// columnOf returns the type of a field, and how its arrays are read.
func columnOf(f arrow.Field) (t catalog.Type, _ binder, err error) {
	storage, extension := storageOf(f)
	var bind binder
	switch storage := storage.(type) {
	case *arrow.DictionaryType:
		t, bind, err = indirect(f, storage.ValueType, func(a *array.Dictionary) (arrow.Array, func(int) int) { return a.Dictionary(), a.GetValueIndex })
	case *arrow.RunEndEncodedType:
		t, bind, err = indirect(f, storage.Encoded(), func(a *array.RunEndEncoded) (arrow.Array, func(int) int) { return a.Values(), a.GetPhysicalIndex })
	case *arrow.StructType, arrow.ListLikeType:
		t, bind, err = nestedOf(storage)
	default:
		if t, bind = scalarOf(storage, extension); bind == nil {
			err = fmt.Errorf("no column holds the type %s", storage)
		}
		t.Native = storage.String()
	}
	return t, func(a arrow.Array) decoder {
		if extended, ok := a.(array.ExtensionArray); ok {
			a = extended.Storage()
		}
		decode := bind(a)
		if len(a.NullBitmapBytes()) == 0 {
			return decode
		}
		return func(c *batch.Column, i int) {
			if a.IsNull(i) {
				c.AppendNull()
			} else {
				decode(c, i)
			}
		}
	}, err
}

// indirect reads an array that points into another.
func indirect[A arrow.Array](f arrow.Field, of arrow.DataType, open func(A) (values arrow.Array, index func(int) int)) (catalog.Type, binder, error) {
	t, bind, err := columnOf(arrow.Field{Type: of, Metadata: f.Metadata})
	return t, func(a arrow.Array) decoder {
		values, index := open(a.(A))
		decode := bind(values)
		return func(c *batch.Column, i int) { decode(c, index(i)) }
	}, err
}

// each makes a binder for the arrays whose values are of type T.
func each[T any](add func(*batch.Column, T)) binder {
	return func(a arrow.Array) decoder {
		values := a.(interface{ Value(int) T })
		return func(c *batch.Column, i int) { add(c, values.Value(i)) }
	}
}

func intsOf[T integer](width int, unsigned bool) (catalog.Type, binder) {
	return catalog.Type{Kind: catalog.Int, Width: width, Unsigned: unsigned}, each(func(c *batch.Column, v T) { c.AppendInt64(int64(v)) })
}

// scalarOf returns no binder for a type that it does not know.
func scalarOf(t arrow.DataType, extension string) (catalog.Type, binder) {
	switch t := t.(type) {
	case *arrow.NullType:
		return catalog.Type{Kind: catalog.Text}, func(arrow.Array) decoder { return func(c *batch.Column, _ int) { c.AppendNull() } }
	case *arrow.BooleanType:
		return catalog.Type{Kind: catalog.Bool}, each((*batch.Column).AppendBool)
	case *arrow.Int8Type:
		if extension == bool8Extension {
			return catalog.Type{Kind: catalog.Bool}, each(func(c *batch.Column, v int8) { c.AppendBool(v != 0) })
		}
		return intsOf[int8](8, false)
	case *arrow.Int16Type:
		return intsOf[int16](16, false)
	case *arrow.Int32Type:
		return intsOf[int32](32, false)
	case *arrow.Int64Type:
		return intsOf[int64](64, false)
	case *arrow.Uint8Type:
		return intsOf[uint8](8, true)
	case *arrow.Uint16Type:
		return intsOf[uint16](16, true)
	case *arrow.Uint32Type:
		return intsOf[uint32](32, true)
	case *arrow.Uint64Type:
		return intsOf[uint64](64, true)
	case *arrow.Float16Type:
		return catalog.Type{Kind: catalog.Float, Width: 32, Holds: floatHolds}, each(func(c *batch.Column, v float16.Num) { c.AppendFloat(value.Float16(v.Uint16())) })
	case *arrow.Float32Type:
		return catalog.Type{Kind: catalog.Float, Width: 32, Holds: floatHolds}, each(func(c *batch.Column, v float32) { c.AppendFloat(float64(v)) })
	case *arrow.Float64Type:
		return catalog.Type{Kind: catalog.Float, Width: 64, Holds: floatHolds}, each((*batch.Column).AppendFloat)
	case *arrow.Decimal32Type:
		return decimalsOf(t, func(dst []byte, v decimal.Decimal32) []byte { return strconv.AppendInt(dst, int64(v), 10) })
	case *arrow.Decimal64Type:
		return decimalsOf(t, func(dst []byte, v decimal.Decimal64) []byte { return strconv.AppendInt(dst, int64(v), 10) })
	case *arrow.Decimal128Type:
		return decimalsOf(t, func(dst []byte, v decimal.Decimal128) []byte {
			if low := int64(v.LowBits()); v.HighBits() == low>>63 {
				return strconv.AppendInt(dst, low, 10)
			}
			return v.BigInt().Append(dst, 10)
		})
	case *arrow.Decimal256Type:
		return decimalsOf(t, func(dst []byte, v decimal.Decimal256) []byte { return v.BigInt().Append(dst, 10) })
	case *arrow.StringType, *arrow.LargeStringType, *arrow.StringViewType:
		text := catalog.Type{Kind: catalog.Text, Holds: textHolds}
		if extension == jsonExtension {
			text.Kind = catalog.JSON
		}
		return text, each(func(c *batch.Column, v string) { c.Commit(append(c.Buffer(), v...)) })
	case *arrow.BinaryType, *arrow.LargeBinaryType, *arrow.BinaryViewType:
		return catalog.Type{Kind: catalog.Bytes}, each((*batch.Column).AppendBytes)
	case *arrow.FixedSizeBinaryType:
		if extension == uuidExtension && t.ByteWidth == 16 {
			return catalog.Type{Kind: catalog.UUID}, each(func(c *batch.Column, v []byte) { c.Commit(value.AppendUUID(c.Buffer(), v)) })
		}
		return catalog.Type{Kind: catalog.Bytes, Length: int64(t.ByteWidth), Fixed: true}, each((*batch.Column).AppendBytes)
	}
	return temporalOf(t)
}

// decimalsOf takes a function that appends a number without its scale.
func decimalsOf[T any](of arrow.DecimalType, unscaled func([]byte, T) []byte) (catalog.Type, binder) {
	precision, scale := int(of.GetPrecision()), int(of.GetScale())
	zeros := strings.Repeat("0", max(-scale, 0))
	t := catalog.Type{Kind: catalog.Decimal, Precision: max(precision+len(zeros), scale), Scale: max(scale, 0)}
	var number []byte
	return t, each(func(c *batch.Column, v T) {
		number = unscaled(number[:0], v)
		text, digits := c.Buffer(), number
		start := len(text)
		if digits[0] == '-' {
			text, digits = append(text, '-'), digits[1:]
		}
		if text = value.AppendScaled(text, digits, t.Scale); digits[0] != '0' {
			text = append(text, zeros...)
		}
		if len(digits) > precision {
			c.AppendBad(string(text[start:]), errNotOfType)
		} else {
			c.Commit(text)
		}
	})
}
