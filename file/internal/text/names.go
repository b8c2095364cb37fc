package text

import (
	"fmt"
	"strings"
)

// Names makes column names of a header's cells. They are trimmed, a blank one becomes column_N,
// and one that repeats another in any case gets a number that no other has: id, id_2.
func Names(header []string) []string {
	names := make([]string, len(header))
	taken, placed := map[string]bool{}, make([]bool, len(header))
	take := func(name string) bool {
		key := strings.ToLower(name)
		free := !taken[key]
		taken[key] = true
		return free
	}
	for i, cell := range header {
		names[i] = strings.TrimSpace(cell)
		placed[i] = names[i] != "" && take(names[i])
	}
	repeats := map[string]int{}
	for i, stem := range names {
		if stem == "" {
			stem = fmt.Sprintf("column_%d", i+1)
			names[i], placed[i] = stem, take(stem)
		}
		for key := strings.ToLower(stem); !placed[i]; placed[i] = take(names[i]) {
			repeats[key]++
			names[i] = fmt.Sprintf("%s_%d", stem, repeats[key]+1)
		}
	}
	return names
}
