package value_test

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/value"
)

func TestIntegers(t *testing.T) {
	canonical(t, catalog.Type{Kind: catalog.Int, Width: 64}, map[string]string{
		"9223372036854775807": same, "-9223372036854775808": same, "+007": "7", "-0": "0", "12.000": "12", "1.2e3": "1200", "true": "1",
		"9223372036854775808": "! is out of range", "1e1000": "! is out of range", "1.5": "! is not a whole number", "NaN": "! is not a whole number",
		"": "! is not a number", "1 2": "! is not a number", "0x10": "! is not a number", "1_000": "! is not a number",
	})
	canonical(t, catalog.Type{Kind: catalog.Int, Width: 64, Unsigned: true}, map[string]string{
		"18446744073709551615": same, "18446744073709551616": "! is out of range", "-1": "! is out of range",
	})
}

func TestDecimals(t *testing.T) {
	canonical(t, catalog.Type{Kind: catalog.Decimal}, map[string]string{
		"-12.50": same, "NaN": same, "-Infinity": same, strings.Repeat("9", 2000) + ".1": same,
		".5": "0.5", "5.": "5", "-0.00": "0.00", "+001.10": "1.10", "1.5E+2": "150", "15e-3": "0.015", "1e1000": "1" + strings.Repeat("0", 1000),
		"1e1001": "! is out of range", "1e-999999999": "! is out of range", "1e99999999999999999999": "! is out of range",
		".": "! is not a number", "-": "! is not a number", "1e": "! is not a number", "e1": "! is not a number", "1,5": "! is not a number", "1.2.3": "! is not a number",
	})
}

func TestDecimalsKeepTheirValue(t *testing.T) {
	texts := rapid.StringMatching(`[-+]?([0-9]{1,30}(\.[0-9]{0,30})?|\.[0-9]{1,30})([eE][-+]?[0-9]{1,2})?`)
	rapid.Check(t, func(t *rapid.T) {
		text := texts.Draw(t, "text")
		got, err := value.AppendDecimal([]byte("7|"), []byte(text))
		plain := strings.TrimPrefix(string(got), "7|")
		before, _ := new(big.Rat).SetString(text)
		if after, ok := new(big.Rat).SetString(plain); err != nil || !ok || after.Cmp(before) != 0 || strings.ContainsAny(plain, "eE+") {
			t.Fatalf("got %q, %v", got, err)
		}
		if !value.SameNumber([]byte(text), []byte(plain)) || value.SameNumber([]byte(plain), []byte("1"+strings.TrimPrefix(plain, "-"))) {
			t.Fatalf("SameNumber is wrong about %s", plain)
		}
	})
}

func TestFloats(t *testing.T) {
	const rounded = "! has more digits than a float keeps"
	canonical(t, catalog.Type{Kind: catalog.Float, Width: 64}, map[string]string{
		"0.1": same, "-0": same, "5e-324": same, "1.7976931348623157e+308": same, "NaN": same, "-Infinity": same,
		"0.10": "0.1", "inf": "Infinity", "1000000000000000": "1e+15", "0.00001": "1e-05",
		"1e309": "! is out of range", "1e-400": rounded, "9007199254740993": rounded, "0.1000000000000000000001": rounded, "one": "! is not a number",
	})
	canonical(t, catalog.Type{Kind: catalog.Float, Width: 32}, map[string]string{
		"0.1": same, "3.4028235e+38": same, "0.10000000149011612": "0.1", "16777217": rounded, "1e39": "! is out of range",
	})
}

func TestFloatsReadBackBitForBit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for width, v := range map[int]float64{64: rapid.Float64().Draw(t, "double"), 32: float64(rapid.Float32().Draw(t, "single"))} {
			if got, err := value.ParseFloat(value.AppendFloat(nil, v, width), width); err != nil || math.Float64bits(got) != math.Float64bits(v) {
				t.Fatalf("%v came back as %v, %v", v, got, err)
			}
		}
	})
}

func TestFloatsHaveTheirShortestText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		amount := float64(rapid.Int64Range(-1e15+1, 1e15-1).Draw(t, "digits")) / math.Pow10(rapid.IntRange(0, 6).Draw(t, "places"))
		for _, v := range []float64{amount, math.Nextafter(amount, 0), math.Nextafter(amount, 2*amount)} {
			want := strconv.FormatFloat(v, 'f', -1, 64)
			if got := string(value.AppendFloat(nil, v, 64)); got != want && math.Abs(v) >= 1e-4 {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
	})
}
