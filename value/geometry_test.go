package value_test

import (
	"bytes"
	"encoding/hex"
	"testing"

	"github.com/decantdb/decant/value"
)

func TestGeometryCarriesItsSRID(t *testing.T) {
	const little, big = "000000000000f03f0000000000000040", "3ff00000000000004000000000000000" // the point (1 2)
	for _, c := range []struct {
		srid      uint32
		wkb, want string
	}{
		{0, "0101000000" + little, "0101000000" + little},
		{4326, "0101000000" + little, "0101000020e6100000" + little},
		{4326, "0000000001" + big, "0020000001000010e6" + big},
		{3857, "010700000000000000", "0107000020110f000000000000"},
	} {
		wkb, _ := hex.DecodeString(c.wkb)
		geometry := value.AppendGeometry(nil, c.srid, wkb)
		if got := hex.EncodeToString(geometry); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
		if back, srid, err := value.AppendWKB(nil, geometry); err != nil || srid != c.srid || !bytes.Equal(back, wkb) {
			t.Errorf("%s came back as %x, %d, %v", c.wkb, back, srid, err)
		}
	}
	for _, text := range []string{"", "\x01\x01\x00\x00\x20\xe6", "POINT(1 2)"} {
		if _, _, err := value.AppendWKB(nil, []byte(text)); err == nil {
			t.Errorf("%q passes for a geometry", text)
		}
	}
}
