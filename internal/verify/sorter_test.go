package verify

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"
)

func TestSorterMergesMoreRunsThanItReadsAtOnce(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	s := &sorter{budget: 10}
	var want, got []record
	for i := range 30 * mergeWidth {
		r := record{key: xxh3.Uint128{Hi: rand.Uint64N(3)}, row: xxh3.Uint128{Lo: rand.Uint64()}, piece: uint32(i), side: side(i % 2), unfit: i%3 == 0}
		if want = append(want, r); s.add([]record{r}) != nil || len(s.held) >= s.budget {
			t.Fatalf("record %d was not taken within the budget", i)
		}
	}
	if err := s.each(t.Context(), func(r record) { got = append(got, r) }); err != nil {
		t.Fatal(err)
	}
	if slices.SortFunc(want, compareRecords); !slices.Equal(got, want) {
		t.Error("the records came back otherwise")
	}
	s.close()
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestSorterWithoutAFolder(t *testing.T) {
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "gone"))
	s := &sorter{budget: 1}
	defer s.close()
	if err := s.add([]record{{}}); err == nil || !strings.Contains(err.Error(), "TMPDIR") {
		t.Errorf("got %v", err)
	}
}
