package value

import (
	"strings"
	"testing"
)

// FuzzParseISO checks the fast way to read a date against the general one.
func FuzzParseISO(f *testing.F) {
	for _, seed := range strings.Split("0000-01-01|2024-02-29|2025-02-29|9999-12-31T23:59:59|1969-12-31 23:59:59.5|2025-01-01 00:00:00.000001|"+
		"2025-01-01 24:00:00|2025-01-01 00:60:00|2025-01-01 00:00:00.|2025-01-01 00:00:00.1Z|2025-01-01 00:00:00+01|2025-01-01 00:00:00.0000001|2025-01-01 BC", "|") {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, cell []byte) {
		days, clock, ok := ParseISO(cell)
		got := Moment{Days: days, Clock: clock, HasClock: len(cell) > isoDate}
		if want, err := scanMoment(cell); ok && (err != nil || got != want) {
			t.Errorf("%q: got %v, want %v, %v", cell, got, want, err)
		}
	})
}
