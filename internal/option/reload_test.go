package option

import (
	"strings"
	"testing"
)

func TestEachOptionHasOneBearingOnAReload(t *testing.T) {
	for _, o := range All {
		count := 0
		for b := range bearings {
			if o.bears(b) {
				count++
			}
		}
		if count != 1 {
			t.Errorf("--%s is in %d lists of bearings: decide whether a mended row needs it to arrive as a good one would have", o.Name, count)
		}
	}
	for _, names := range bearings {
		for name := range strings.FieldsSeq(names) {
			if Named(name) == nil {
				t.Errorf("--%s is no option", name)
			}
		}
	}
}
