package convert

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/value"
)

// A Transform appends to dst what it makes of a value's canonical text. A value
// that it cannot read is an error: it never becomes NULL unless that is the transform's purpose.
type Transform func(dst, text []byte) ([]byte, error)

// errMakeNull is how a Transform gives NULL.
var errMakeNull = errors.New("becomes NULL")

const (
	zeroDatesToNull      = "zero-dates-to-null"
	cutFractionalSeconds = "cut-fractional-seconds"
)

type transform struct {
	apply Transform
	// gives is the kind of its results; empty for the kind that it was given.
	gives catalog.Kind
	does  string
}

var transforms = map[string]transform{
	zeroDatesToNull:                       {nullWhen(func(t []byte) bool { return len(t) == 0 || hasZeroPart(t) }), "", "a date that is empty or has a zero part becomes NULL"},
	"empty-string-to-null":                {nullWhen(func(t []byte) bool { return len(t) == 0 }), "", "the empty string becomes NULL"},
	"right-trim":                          {rightTrim, "", "trailing spaces are cut"},
	cutFractionalSeconds:                  {cutFraction, "", "12:00:00.75 becomes 12:00:00"},
	"remove-null-characters":              {removeNULs, "", "U+0000 is removed"},
	"date-with-no-separator":              {separated("dddd-dd-dd dd:dd:dd"), catalog.Timestamp, "20250309174501 becomes 2025-03-09 17:45:01, and a zero date NULL"},
	"time-with-no-separator":              {separated("dd:dd:dd.dd"), catalog.Time, "17450125 becomes 17:45:01.25"},
	"unix-timestamp-to-timestamptz":       {fromUnixTime("e6"), catalog.Instant, "seconds since 1970 become a moment"},
	"unix-milliseconds-to-timestamptz":    {fromUnixTime("e3"), catalog.Instant, "milliseconds since 1970 become a moment"},
	"tinyint-to-boolean":                  {numberNotZero, catalog.Bool, "0 becomes false and any other number true"},
	"bits-to-boolean":                     {anyBit, catalog.Bool, "bits that are all 0 become false and others true"},
	"hex-to-dec":                          {rebase(16, 10, 0), catalog.Decimal, "1f becomes 31"},
	"set-to-enum-array":                   {setToArray, catalog.Text, "a,b becomes the array {a,b}"},
	"binary-to-bytea":                     {nullWhen(func(t []byte) bool { return len(t) == 0 }), catalog.Bytes, "empty bytes become NULL"},
	"byte-vector-to-hexstring":            {toHex, catalog.Text, "bytes become hexadecimal digits"},
	"hex-to-bytea":                        {fromHex, catalog.Bytes, `hexadecimal digits, with or without 0x or \x, become bytes`},
	"base64-decode":                       {fromBase64, catalog.Text, "Base64 is decoded"},
	"binary-to-uuid":                      {toUUID(false), catalog.UUID, "16 bytes become a UUID"},
	"sql-server-uniqueidentifier-to-uuid": {toUUID(true), catalog.UUID, "16 bytes in Microsoft's order become a UUID"},
	"varbinary-to-inet":                   {bytesToAddress, catalog.Text, "4 or 16 bytes become an IP address, and none NULL"},
	"int-to-ip":                           {intToAddress, catalog.Text, "a 32-bit number becomes an IPv4 address"},
	"convert-mysql-point":                 {points(1, "%s"), catalog.Text, "a point becomes (1,2)"},
	"convert-mysql-linestring":            {points(2, "[%s]"), catalog.Text, "a line becomes [(1,2),(3,4)]"},
	"varbinary-to-string":                 {unchanged, catalog.Text, "bytes are read as UTF-8"},
	"byte-vector-to-bytea":                {unchanged, catalog.Bytes, "bytes stay as they are"},
	"bits-to-hex-bitstring":               {unchanged, "", "bits stay as they are"},
	"integer-to-string":                   {unchanged, "", "numbers stay as they are"},
	"float-to-string":                     {unchanged, "", "numbers stay as they are"},
}

// TransformNames lists the transforms that a cast rule can name.
func TransformNames() []string { return slices.Sorted(maps.Keys(transforms)) }

// DescribeTransform says what a transform does, and the kind of its results if that is not the kind that it is given.
func DescribeTransform(name string) (does string, gives catalog.Kind, ok bool) {
	t, ok := transforms[name]
	return t.does, t.gives, ok
}

func unchanged(dst, text []byte) ([]byte, error) { return append(dst, text...), nil }

func rightTrim(dst, text []byte) ([]byte, error) {
	return append(dst, bytes.TrimRight(text, " ")...), nil
}

func cutFraction(dst, text []byte) ([]byte, error) {
	minutes := bytes.IndexByte(text, ':')
	point := bytes.IndexByte(text, '.')
	if minutes < 0 || point < minutes {
		return append(dst, text...), nil
	}
	return append(append(dst, text[:point]...), bytes.TrimLeft(text[point+1:], "0123456789")...), nil
}

func removeNULs(dst, text []byte) ([]byte, error) {
	for part := range bytes.SplitSeq(text, []byte{0}) {
		dst = append(dst, part...)
	}
	return dst, nil
}

func nullWhen(is func([]byte) bool) Transform {
	return func(dst, text []byte) ([]byte, error) {
		if is(text) {
			return nil, errMakeNull
		}
		return append(dst, text...), nil
	}
}

func hasZeroPart(date []byte) bool {
	return len(date) >= 10 && date[4] == '-' && (string(date[:4]) == "0000" || string(date[5:7]) == "00" || string(date[8:10]) == "00")
}

// separated puts digits in the places of a pattern's d's.
func separated(pattern string) Transform {
	digits := strings.Count(pattern, "d")
	return func(dst, text []byte) ([]byte, error) {
		if len(text) != digits {
			return nil, fmt.Errorf("does not have %d digits", digits)
		}
		for _, b := range []byte(pattern) {
			if b == 'd' {
				b, text = text[0], text[1:]
			}
			dst = append(dst, b)
		}
		if hasZeroPart(dst) {
			return nil, errMakeNull
		}
		return dst, nil
	}
}

// fromUnixTime takes the exponent that turns its unit into microseconds.
func fromUnixTime(exponent string) Transform {
	return func(dst, text []byte) ([]byte, error) {
		micros, err := value.Canonical(catalog.Type{Kind: catalog.Int, Width: 64}, string(text)+exponent)
		if err != nil {
			return nil, errors.New("is not a number that counts from 1970")
		}
		n, err := strconv.ParseInt(micros, 10, 64)
		return value.AppendTimestamp(dst, n), err
	}
}

func numberNotZero(dst, text []byte) ([]byte, error) {
	if string(text) == "true" || string(text) == "false" {
		return append(dst, text...), nil
	}
	number, err := value.AppendDecimal(nil, text)
	return strconv.AppendBool(dst, len(bytes.Trim(number, "-0.")) > 0), err
}

func anyBit(dst, text []byte) ([]byte, error) {
	return strconv.AppendBool(dst, len(bytes.Trim(text, "0\x00")) > 0 && string(text) != "false"), nil
}

var arrayEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, ",", `","`)

func setToArray(dst, text []byte) ([]byte, error) {
	if len(text) == 0 {
		return append(dst, "{}"...), nil
	}
	return append(dst, `{"`+arrayEscaper.Replace(string(text))+`"}`...), nil
}

func toHex(dst, text []byte) ([]byte, error) { return hex.AppendEncode(dst, text), nil }

func fromHex(dst, text []byte) ([]byte, error) {
	dst, err := hex.AppendDecode(dst, bytes.TrimPrefix(bytes.TrimPrefix(text, []byte("0x")), []byte(`\x`)))
	if err != nil {
		return nil, errors.New("is not hexadecimal")
	}
	return dst, nil
}

func fromBase64(dst, text []byte) ([]byte, error) {
	dst, err := base64.StdEncoding.AppendDecode(dst, text)
	if err != nil {
		return nil, errors.New("is not Base64")
	}
	return dst, nil
}

func toUUID(swapped bool) Transform {
	return func(dst, text []byte) ([]byte, error) {
		if len(text) != 16 {
			return nil, errors.New("is not 16 bytes long")
		}
		id := [16]byte(text)
		if swapped {
			slices.Reverse(id[:4])
			slices.Reverse(id[4:6])
			slices.Reverse(id[6:8])
		}
		return value.AppendUUID(dst, id[:]), nil
	}
}

func bytesToAddress(dst, text []byte) ([]byte, error) {
	address, ok := netip.AddrFromSlice(text)
	switch {
	case len(text) == 0:
		return nil, errMakeNull
	case !ok:
		return nil, errors.New("is neither 4 nor 16 bytes long")
	}
	return address.AppendTo(dst), nil
}

func intToAddress(dst, text []byte) ([]byte, error) {
	n, err := strconv.ParseUint(string(text), 10, 32)
	if err != nil {
		return nil, errors.New("is not an unsigned 32-bit number")
	}
	return bytesToAddress(dst, binary.BigEndian.AppendUint32(nil, uint32(n)))
}

// points writes the coordinates of a little-endian WKB point (1) or line (2).
func points(shape uint32, format string) Transform {
	return func(dst, geometry []byte) ([]byte, error) {
		wkb, _, err := value.AppendWKB(nil, geometry)
		if err != nil || wkb[0] != 1 || binary.LittleEndian.Uint32(wkb[1:]) != shape {
			return nil, errors.New("is not a geometry of the shape that the transform takes")
		}
		var pairs []string
		coordinate := func(b []byte) []byte {
			return value.AppendFloat(nil, math.Float64frombits(binary.LittleEndian.Uint64(b)), 64)
		}
		for rest := wkb[1+4*shape:]; len(rest) >= 16; rest = rest[16:] {
			pairs = append(pairs, fmt.Sprintf("(%s,%s)", coordinate(rest), coordinate(rest[8:])))
		}
		return fmt.Appendf(dst, format, strings.Join(pairs, ",")), nil
	}
}
