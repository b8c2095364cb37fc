package db2

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/dialect/standard"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/value"
)

const (
	maxDigits, floatDigits = 31, 34
	// These are in bytes. A key has no more in the usual pages of 4 kB.
	maxVarchar, maxChar, maxKey = 32672, 255, 1000
	// A constant has at most 32,672 bytes, and escapes take up to five for one.
	maxLiteral, maxBinary = 6000, 8000
	characterBytes        = 4
)

var types = standard.Types{
	{Code: standard.Boolean, Name: "BOOLEAN"}, {Code: standard.SmallInt, Name: "SMALLINT"}, {Code: standard.Integer, Name: "INTEGER"}, {Code: standard.BigInt, Name: "BIGINT"},
	{Code: standard.Decimal, Name: "DECIMAL", Most: maxDigits, Scale: maxDigits, Sized: true}, {Code: standard.Real, Name: "REAL"}, {Code: standard.Double, Name: "DOUBLE"},
	{Code: standard.VarChar, Name: "VARCHAR", Most: maxVarchar, Sized: true}, {Code: standard.Clob, Name: "CLOB(2G)"},
	{Code: standard.Char, Name: "GRAPHIC", Sized: true}, {Code: standard.VarChar, Name: "VARGRAPHIC", Sized: true},
	{Code: standard.Clob, Name: "DBCLOB"}, {Code: standard.LongVarChar, Name: "LONG VARGRAPHIC"},
	{Code: standard.VarBinary, Name: "VARBINARY", Most: maxVarchar, Sized: true}, {Code: standard.Blob, Name: "BLOB(2G)"},
	{Code: standard.Date, Name: "DATE"}, {Code: standard.Time, Name: "TIME"}, {Code: standard.Timestamp, Name: "TIMESTAMP", Scale: catalog.NanoScale, Sized: true},
}

func parse(name dialect.TypeName, t *catalog.Type) {
	switch {
	case name.Base == "decfloat":
		*t = catalog.Type{Kind: catalog.Decimal, Native: t.Native, Holds: catalog.NonFinite}
	case t.Kind == catalog.Decimal && t.Precision == 0:
		t.Precision = 5
	case t.Kind == catalog.Time:
		t.Bounds = catalog.Bounds{}
	case t.Kind == catalog.Text && len(name.Args) > 0:
		digits, unit, _ := strings.Cut(strings.ToUpper(name.Args[0]), " ")
		t.Length, _ = strconv.ParseInt(digits, 10, 64) // 2G and the like are as good as no limit
		graphic := strings.Contains(name.Base, "graphic") || name.Base == "dbclob"
		if t.UTF16 = graphic && unit != "CODEUNITS32"; !graphic && unit != "CODEUNITS32" {
			t.MaxBytes = t.Length
		}
	}
}

func curious(c endpoint.ColumnRequest) bool { return c.Column.Type.Kind == catalog.Text && tight(c) }

// tight reports text that a key might not hold at 4 bytes for each character.
func tight(c endpoint.ColumnRequest) bool {
	return dialect.Indexed(c) && (c.Column.Type.Length == 0 || c.Column.Type.Length*characterBytes > share(c))
}

func share(c endpoint.ColumnRequest) int64 { return maxKey / int64(max(c.KeyParts, 1)) }

func choose(d *standard.Dialect, c endpoint.ColumnRequest) (m endpoint.Mapping) {
	t, p := c.Column.Type.Regular(), cmp.Or(c.Profile, &catalog.Profile{})
	switch {
	case t.Kind == catalog.Decimal && (t.Precision == 0 || t.Precision > maxDigits && p.Whole+p.Fraction > 0) && p.Whole+p.Fraction <= floatDigits:
		return d.Native("DECFLOAT(34)")
	case t.Kind != catalog.Text:
	case tight(c) && p.LongestBytes <= maxVarchar:
		m = d.Native(fmt.Sprintf("VARCHAR(%d OCTETS)", max(share(c), p.LongestBytes)))
		return dialect.Noted(m, "it is indexed, and an index takes about 1,000 bytes, so it becomes "+m.Type.Native+", which holds all values that are there")
	case t.Length == 0 || t.Length*characterBytes > maxVarchar:
		return d.Native("CLOB(2G)")
	case t.Fixed && t.Length*characterBytes <= maxChar:
		return d.Native(fmt.Sprintf("CHAR(%d CODEUNITS32)", t.Length))
	default:
		return d.Native(fmt.Sprintf("VARCHAR(%d CODEUNITS32)", t.Length))
	}
	return m
}

func constant(t catalog.Type, usual standard.Speller) standard.Speller {
	switch {
	case t.Kind == catalog.Decimal:
		return decimalConstant(t, usual)
	case t.Kind == catalog.Bytes && !strings.Contains(strings.ToLower(t.Native), "for bit data"):
		return func(dst, content []byte) []byte {
			if len(content) > maxBinary {
				return usual(dst, content)
			}
			return standard.AppendHex(append(dst, 'B'), content)
		}
	}
	return usual
}

func decimalConstant(t catalog.Type, usual standard.Speller) standard.Speller {
	floating, decfloat := t.Precision == 0 || t.Precision > maxDigits, standard.Between("DECFLOAT('", "')")
	return func(dst, number []byte) []byte {
		if floating && (value.NonFinite(number) || len(bytes.Trim(number, "-")) > maxDigits+bytes.Count(number, []byte("."))) {
			return decfloat(dst, number)
		} else if at := bytes.Index(number, []byte("0.")); t.Scale == maxDigits && at >= 0 {
			return append(append(dst, number[:at]...), number[at+1:]...) // a leading zero would be a digit too many
		}
		return usual(dst, number)
	}
}
