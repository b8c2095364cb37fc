//go:build cgo

package duckdb

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/big"
	"strings"
	"time"

	capi "github.com/duckdb/duckdb-go-bindings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/kit/console"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/value"
)

// A cellReader returns cell i, which is not NULL. A copy has DuckDB cast its columns, but a user's statement cannot be wrapped in that.
type cellReader func(v vector, i int) any

func (read cellReader) orNull(v vector, i int) any {
	if v.null(i) {
		return nil
	}
	return read(v, i)
}

func whole[T int8 | int16 | int32 | int64 | uint8 | uint16 | uint32](v vector, i int) any {
	return int64(*cell[T](v, i))
}

// printed has DuckDB write a cell that is laid out as the C API's T.
func printed[T any](create func(T) capi.Value) cellReader {
	return func(v vector, i int) any {
		one := create(*cell[T](v, i))
		defer capi.DestroyValue(&one)
		return capi.GetVarchar(one)
	}
}

func blob(v vector, i int) any { return bytes.Clone(v.bytes(i)) }

var plainReaders = map[capi.Type]struct {
	kind catalog.Kind
	read cellReader
}{
	capi.TypeSQLNull:   {catalog.Other, func(vector, int) any { return nil }},
	capi.TypeBoolean:   {catalog.Bool, func(v vector, i int) any { return *cell[byte](v, i) != 0 }},
	capi.TypeTinyInt:   {catalog.Int, whole[int8]},
	capi.TypeSmallInt:  {catalog.Int, whole[int16]},
	capi.TypeInteger:   {catalog.Int, whole[int32]},
	capi.TypeBigInt:    {catalog.Int, whole[int64]},
	capi.TypeUTinyInt:  {catalog.Int, whole[uint8]},
	capi.TypeUSmallInt: {catalog.Int, whole[uint16]},
	capi.TypeUInteger:  {catalog.Int, whole[uint32]},
	capi.TypeUBigInt:   {catalog.Int, func(v vector, i int) any { return console.Unsigned(*cell[uint64](v, i)) }},
	capi.TypeHugeInt:   {catalog.Decimal, printed(capi.CreateHugeInt)},
	capi.TypeUHugeInt:  {catalog.Decimal, printed(capi.CreateUHugeInt)},
	capi.TypeBigNum:    {catalog.Decimal, bigNumber},
	capi.TypeFloat:     {catalog.Float, func(v vector, i int) any { return console.Float32(*cell[float32](v, i)) }},
	capi.TypeDouble:    {catalog.Float, func(v vector, i int) any { return *cell[float64](v, i) }},
	capi.TypeBlob:      {catalog.Bytes, blob},
	capi.TypeGeometry:  {catalog.Bytes, blob},
	capi.TypeBit:       {catalog.Bits, bitString},
	capi.TypeUUID:      {catalog.UUID, uuidText},
	capi.TypeDate:      {catalog.Date, printed(capi.CreateDate)},
	capi.TypeTime:      {catalog.Time, printed(capi.CreateTime)},
	capi.TypeTimeNS:    {catalog.Time, printed(capi.CreateTimeNS)},
	capi.TypeTimeTZ:    {catalog.Other, printed(capi.CreateTimeTZValue)},
	capi.TypeInterval:  {catalog.Other, printed(capi.CreateInterval)},

	capi.TypeTimestamp:     {catalog.Timestamp, printed(capi.CreateTimestamp)},
	capi.TypeTimestampS:    {catalog.Timestamp, printed(capi.CreateTimestampS)},
	capi.TypeTimestampMS:   {catalog.Timestamp, printed(capi.CreateTimestampMS)},
	capi.TypeTimestampNS:   {catalog.Timestamp, printed(capi.CreateTimestampNS)},
	capi.TypeTimestampTZNS: {catalog.Instant, printed(capi.CreateTimestampTZNS)},
}

// readerOf returns no reader for a type that it does not know. Nested values become JSON.
func readerOf(t capi.LogicalType, zone *time.Location) (catalog.Kind, cellReader) {
	switch id := capi.GetTypeId(t); id {
	case capi.TypeVarchar:
		read := func(v vector, i int) any { return string(v.bytes(i)) }
		if capi.LogicalTypeGetAlias(t) == "JSON" {
			return catalog.JSON, read
		}
		return catalog.Text, read
	case capi.TypeDecimal:
		return catalog.Decimal, decimalReader(plainReaders[capi.DecimalInternalType(t)].read, int(capi.DecimalScale(t)))
	case capi.TypeTimestampTZ:
		return catalog.Instant, momentReader(zone)
	case capi.TypeEnum:
		position, labels := plainReaders[capi.EnumInternalType(t)].read, make([]string, capi.EnumDictionarySize(t))
		for i := range labels {
			labels[i] = capi.EnumDictionaryValue(t, capi.IdxT(i))
		}
		return catalog.Enum, func(v vector, i int) any { return labels[position(v, i).(int64)] }
	case capi.TypeList, capi.TypeArray, capi.TypeMap, capi.TypeStruct, capi.TypeUnion:
		if nested := nestedPrinter(t, zone); nested != nil {
			return catalog.JSON, func(v vector, i int) any { return string(nested(nil, v, i)) }
		}
		return "", nil
	default:
		return plainReaders[id].kind, plainReaders[id].read
	}
}

func decimalReader(unscaled cellReader, scale int) cellReader {
	return func(v vector, i int) any {
		digits, negative := strings.CutPrefix(fmt.Sprint(unscaled(v, i)), "-")
		if digits = strings.Repeat("0", max(0, scale+1-len(digits))) + digits; scale > 0 {
			digits = digits[:len(digits)-scale] + "." + digits[len(digits)-scale:]
		}
		return dialect.If(negative, "-") + digits
	}
}

func momentReader(zone *time.Location) cellReader {
	inUTC := printed(capi.CreateTimestampTZ)
	return func(v vector, i int) any {
		t := time.UnixMicro(*cell[int64](v, i)).In(zone)
		if _, offset := t.Zone(); t.Year() < 1 || t.Year() > 9999 || offset%60 != 0 {
			return inUTC(v, i)
		}
		return strings.TrimSuffix(t.Format(console.Clock+"-07:00"), ":00")
	}
}

// uuidText reads a HUGEINT whose top bit is flipped.
func uuidText(v vector, i int) any {
	halves := cell[[2]uint64](v, i)
	return string(value.AppendUUID(nil, binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, halves[1]^1<<63), halves[0])))
}

// bitString reads the number of bits that only pad, and then all bits.
func bitString(v vector, i int) any {
	var bits []byte
	for _, b := range v.bytes(i)[1:] {
		bits = fmt.Appendf(bits, "%08b", b)
	}
	return string(bits[v.bytes(i)[0]:])
}

// bigNumber reads three bytes of header and then the magnitude. All bits of a negative number are flipped.
func bigNumber(v vector, i int) any {
	magnitude, negative := bytes.Clone(v.bytes(i)[3:]), v.bytes(i)[0]&0x80 == 0
	for j := 0; negative && j < len(magnitude); j++ {
		magnitude[j] ^= 0xff
	}
	return dialect.If(negative, "-") + new(big.Int).SetBytes(magnitude).String()
}
