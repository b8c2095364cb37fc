package postgres

import (
	"encoding/binary"
	"math"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/value"
)

var be = binary.BigEndian

// An encoder appends cell i, which is not NULL, with its length in front. The cell has been checked against its type.
type encoder func(dst []byte, c *batch.Column, i int) []byte

func binaryCopy(request endpoint.WriteRequest) (_ copyFormat, ok bool) {
	encoders := make([]encoder, len(request.Fields))
	for i, f := range request.Fields {
		if encoders[i] = encoderOf(f.Type, request.Table.Column(f.Name).Type); encoders[i] == nil {
			return copyFormat{}, false
		}
	}
	return copyFormat{
		name: "binary", header: "PGCOPY\n\xff\r\n\x00\x00\x00\x00\x00\x00\x00\x00\x00", trailer: "\xff\xff",
		appendRows: func(dst []byte, b *batch.Batch) []byte {
			for row := range b.Len() {
				dst = be.AppendUint16(dst, uint16(len(encoders)))
				for i, c := range b.Columns {
					if c.IsNull(row) {
						dst = be.AppendUint32(dst, math.MaxUint32)
					} else {
						dst = encoders[i](dst, c, row)
					}
				}
			}
			return dst
		},
	}, true
}

// encoderOf returns the encoder for cells of type t in a column of type column, or nil if they must go as text.
func encoderOf(t, column catalog.Type) encoder {
	if t.Kind != column.Kind && t.Kind != catalog.Raw {
		return nil
	}
	switch t.Kind {
	case catalog.Raw, catalog.Text, catalog.Bytes, catalog.Enum, catalog.Geometry:
		return encodeBytes
	case catalog.Bool:
		return encodeBool
	case catalog.Int:
		return map[int]encoder{16: encodeInt16, 32: encodeInt32, 64: encodeInt64}[t.Width]
	case catalog.Float:
		return map[int]encoder{32: encodeFloat32, 64: encodeInt64}[t.Width]
	case catalog.Decimal:
		if t.Can(catalog.NonFinite) { // numeric, not money
			return encodeNumeric
		}
	case catalog.Date:
		return encodeDate
	case catalog.Time:
		return encodeInt64
	case catalog.Timestamp, catalog.Instant:
		return encodeTimestamp
	case catalog.Duration:
		return encodeInterval
	case catalog.UUID:
		return encodeUUID
	case catalog.Bits:
		return encodeBits
	case catalog.JSON:
		if t.Binary {
			return encodeJSONB
		}
		return encodeBytes
	}
	return nil
}

func encodeBytes(dst []byte, c *batch.Column, i int) []byte {
	cell := c.Bytes(i)
	return append(be.AppendUint32(dst, uint32(len(cell))), cell...)
}

func encodeJSONB(dst []byte, c *batch.Column, i int) []byte {
	const version = 1
	cell := c.Bytes(i)
	return append(append(be.AppendUint32(dst, uint32(len(cell)+1)), version), cell...)
}

func encodeBool(dst []byte, c *batch.Column, i int) []byte {
	if c.Bool(i) {
		return append(dst, 0, 0, 0, 1, 1)
	}
	return append(dst, 0, 0, 0, 1, 0)
}

func encodeInt16(dst []byte, c *batch.Column, i int) []byte {
	v := c.Int64(i)
	return append(dst, 0, 0, 0, 2, byte(v>>8), byte(v))
}

func append32(dst []byte, v int32) []byte { return be.AppendUint64(dst, 4<<32|uint64(uint32(v))) }
func append64(dst []byte, v int64) []byte { return be.AppendUint64(be.AppendUint32(dst, 8), uint64(v)) }

func encodeInt32(dst []byte, c *batch.Column, i int) []byte   { return append32(dst, int32(c.Int64(i))) }
func encodeInt64(dst []byte, c *batch.Column, i int) []byte   { return append64(dst, c.Int64(i)) }
func encodeFloat32(dst []byte, c *batch.Column, i int) []byte { return append32(dst, c.Int32(i)) }

func encodeDate(dst []byte, c *batch.Column, i int) []byte {
	days := c.Int32(i)
	if days != batch.DatePast && days != batch.DateFuture {
		days -= epochDays
	}
	return append32(dst, days)
}

func encodeTimestamp(dst []byte, c *batch.Column, i int) []byte {
	micros := c.Int64(i)
	if micros != batch.TimestampPast && micros != batch.TimestampFuture {
		micros -= epochMicros
	}
	return append64(dst, micros)
}

// encodeInterval writes microseconds, and no days or months.
func encodeInterval(dst []byte, c *batch.Column, i int) []byte {
	return be.AppendUint64(be.AppendUint64(be.AppendUint32(dst, 16), uint64(c.Int64(i))), 0)
}

func encodeUUID(dst []byte, c *batch.Column, i int) []byte {
	id, _ := value.ParseUUID(c.Bytes(i)) // a UUID column holds only canonical text
	return append(be.AppendUint32(dst, 16), id[:]...)
}

func encodeBits(dst []byte, c *batch.Column, i int) []byte {
	bits := c.Bytes(i)
	dst = be.AppendUint32(be.AppendUint32(dst, uint32(4+(len(bits)+7)/8)), uint32(len(bits)))
	for at, bit := range bits {
		if at%8 == 0 {
			dst = append(dst, 0)
		}
		dst[len(dst)-1] |= (bit & 1) << (7 - at%8)
	}
	return dst
}

// The signs of a numeric.
const (
	numericNegative = 0x4000
	numericNaN      = 0xC000
	numericInfinity = 0xD000
	numericMinusInf = 0xF000
)

// encodeNumeric writes digits in groups of four, after their count, the weight of the first, the sign and the scale.
func encodeNumeric(dst []byte, c *batch.Column, i int) []byte {
	text := c.Bytes(i)
	if value.NonFinite(text) {
		sign := map[byte]uint64{'N': numericNaN, 'I': numericInfinity, '-': numericMinusInf}[text[0]]
		return be.AppendUint64(be.AppendUint32(dst, 8), sign<<16)
	}
	negative, whole, fraction := value.SplitDecimal(text)
	before, after := (len(whole)+3)/4, (len(fraction)+3)/4
	header := uint64(before+after)<<48 | uint64(uint16(before-1))<<32 | uint64(uint16(len(fraction)))
	if negative {
		header |= numericNegative << 16
	}
	dst = be.AppendUint64(be.AppendUint32(dst, uint32(8+2*(before+after))), header)
	if odd := len(whole) % 4; odd > 0 {
		dst, whole = be.AppendUint16(dst, fewDigits(whole[:odd])), whole[odd:]
	}
	dst = appendGroups(appendGroups(dst, whole), fraction)
	if odd := len(fraction) % 4; odd > 0 {
		dst = be.AppendUint16(dst, fewDigits(fraction[len(fraction)-odd:])*[...]uint16{1: 1000, 2: 100, 3: 10}[odd])
	}
	return dst
}

// appendGroups appends digits four at a time, and leaves out any that remain.
func appendGroups(dst, digits []byte) []byte {
	for ; len(digits) >= 4; digits = digits[4:] {
		dst = be.AppendUint16(dst, uint16(digits[0]&15)*1000+uint16(digits[1]&15)*100+uint16(digits[2]&15)*10+uint16(digits[3]&15))
	}
	return dst
}

func fewDigits(digits []byte) (n uint16) {
	for _, digit := range digits {
		n = n*10 + uint16(digit&15)
	}
	return n
}
