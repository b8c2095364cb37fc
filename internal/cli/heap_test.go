package cli

import "testing"

func TestABigHeapGrowsByLess(t *testing.T) {
	for live, want := range map[uint64]int{0: 100, 32 << 20: 100, 64 << 20: 50, 8 << 30: 33} {
		if got := gcPercent(live); got != want {
			t.Errorf("%d bytes: %d%%, want %d%%", live, got, want)
		}
	}
}
