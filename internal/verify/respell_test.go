package verify

import (
	"encoding/hex"
	"strings"
	"testing"

	"github.com/decantdb/decant/catalog"
)

// Each group holds spellings of one value, with ¦ between them, and no two groups are the same value.
func TestRespellings(t *testing.T) {
	geometry := func(dst, text []byte) []byte {
		raw, _ := hex.DecodeString(string(text))
		return geometryRespelling(4326)(dst, raw)
	}
	for name, test := range map[string]struct {
		respell respelling
		groups  []string
	}{
		"json": {new(document).append, []string{
			`{"a":1,"b":[1,2]}¦ { "b" : [1.0, 20e-1], "\u0061": 1 }¦{"a":0,"b":[1,2],"a":1}`, `{"a":1,"b":[2,1]}`, `{"A":1,"b":[1,2]}`, `{"a":{"b":[1,2]}}`,
			`{"x":{"q":1,"p":2},"y":{}}¦{"y":{},"x":{"p":2,"q":1}}`, `{"x":{"q":2,"p":1},"y":{}}`, `[12]`, `[1,2]`, `[[1],2]`, `["1",2]`, `["a","b"]`, `["a\",\"b"]`,
			`0¦-0.0¦0e5`, `100¦1e2¦1.00E+2`, `10`, `0.01¦1e-2`, `0.1`, `-0.1`, `10.5`, `105`, `1.0000000000000000001`, `1`, `null`, `"null"`, `true`, `false`, `""`, `" "`, `{`, ``,
		}},
		"interval": {appendInterval, []string{
			"P1Y2M3DT4H¦1 year 2 mons 3 days 04:00:00¦P14M3DT240M", "PT24H¦24:00:00", "P1D¦1 day", "P30D", "P1M¦1 month", "PT1M",
			"PT-1H-30M-0.5S¦-01:30:00.5", "PT-0.000001S¦-00:00:00.000001", "PT0.000001S", "PT0S¦00:00:00", "infinity", "",
		}},
		"array of text": {arrayRespelling(catalog.Type{Kind: catalog.Text}), []string{
			`{a,b}¦{"a", "b"}¦{ a , \b }`, `{"a,b"}`, `{ab}`, `{A,b}`, `{"a ",b}`, `{{a},{b}}`, `[0:1]={a,b}`, `{NULL}¦{null}`, `{"NULL"}`, `{""}`, `{}`,
		}},
		"array of decimals": {arrayRespelling(catalog.Type{Kind: catalog.Decimal}), []string{`{1.50,10}¦{"1.5",10.0}`, `{1.5,1}`}},
		"address":           {appendOther, []string{"10.0.0.1¦10.0.0.1/32", "10.0.0.1/8", "::1¦0:0:0:0:0:0:0:1", "(1,2)"}},
		"zoned time": {appendOther, []string{
			"12:00:00+02¦12:00:00+02:00¦12:00:00.000+02:00", "10:00:00+00", "12:00:00-02", "12:00:00+02:30", "12:00:00+02:00:30", "12:00:00.5+02¦12:00:00.500+02:00", "12:00:00.05+02",
		}},
		"geometry": {geometry, []string{
			"0101000000000000000000f03f0000000000000040¦00000000013ff00000000000004000000000000000¦0101000020e6100000000000000000f03f0000000000000040",
			"0101000020110f0000000000000000f03f0000000000000040", "01010000000000000000000040000000000000f03f",
			"0104000000010000000101000000000000000000f03f0000000000000040¦01040000000100000000000000013ff00000000000004000000000000000", "0102000000ffffffff", "",
		}},
	} {
		groupOf := map[string]string{}
		for _, group := range test.groups {
			spellings := strings.Split(group, "¦")
			first := string(test.respell(nil, []byte(spellings[0])))
			if other, taken := groupOf[first]; taken {
				t.Errorf("%s: %s passes for %s", name, group, other)
			}
			groupOf[first] = group
			for _, spelling := range spellings[1:] {
				if string(test.respell(nil, []byte(spelling))) != first {
					t.Errorf("%s: %s differs from %s", name, spelling, spellings[0])
				}
			}
		}
	}
}

// A respelling gets whatever a database holds.
func FuzzRespellings(f *testing.F) {
	for _, seed := range []string{`{"a":[1e5,"\n"],"a":null}`, `[0:1]={"a\`, "P1YT2.5S", "\x01\x07\x00\x00\x00\xff\xff\xff\xff"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(_ *testing.T, text []byte) {
		for _, respell := range []respelling{new(document).append, appendInterval, arrayRespelling(catalog.Type{Kind: catalog.Int}), geometryRespelling(0)} {
			respell(nil, text)
		}
	})
}
