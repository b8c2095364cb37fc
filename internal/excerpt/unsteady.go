package excerpt

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/expr"
	"github.com/decantdb/decant/job"
)

// Some SQL gives other rows or values each time it runs. Only its words tell.
var (
	chance = regexp.MustCompile(`(?i)\b(rand|random\w*|uuid(_short|_v\d|v\d|_generate_v\w+)?|gen_random_\w+)\s*\(|\b(tablesample|using\s+sample)\b`)
	clock  = regexp.MustCompile(`(?i)\b(now|sysdate|curdate|curtime|today|(clock|statement|transaction)_timestamp)\s*\(|\b(unix_timestamp|unixepoch)\s*\(\s*\)|'now'`)
	// clockWords need no parentheses, so a column may have one as its name.
	clockWords = []string{"current_timestamp", "current_date", "current_time", "localtime", "localtimestamp", "utc_timestamp", "utc_date", "utc_time"}
	firstRows  = regexp.MustCompile(`(?i)\b(limit\s+[\d(]|offset\s+[\d(]|fetch\s+(first|next)\b)`)
	window     = regexp.MustCompile(`(?i)\)[^()]*\bover\b`)
)

// volatile reports whether an expression about a table may have another value each time.
func volatile(t *catalog.Table, sql string) bool {
	words := expr.WordsOf(sql)
	return chance.MatchString(sql) || clock.MatchString(sql) || slices.ContainsFunc(clockWords, func(word string) bool { return words[word] && findColumn(t, word) == nil })
}

// steady has a table that is chosen by chance read only once. Each chunk, probe and comparison would get other rows.
func (s *Snapshot) steady(t *table) error {
	o := t.options
	if at := slices.IndexFunc(o.SplitWhere, func(sql string) bool { return volatile(t.whole, sql) }); at >= 0 {
		return job.Usagef("--split-where %q would mean other rows for each chunk, so that some were lost or doubled: write a fixed value", job.Shown(o.SplitWhere[at]))
	}
	if chance.MatchString(o.Where) || chance.MatchString(o.Query) || firstRows.MatchString(o.Query) {
		if t.single, t.shown.Once = true, o.Since == ""; splits(o) {
			s.selection.Caveats = append(s.selection.Caveats, fmt.Sprintf("%s is read as one chunk, as its SQL may give other rows each time.", t.whole.Name))
		}
	}
	return nil
}
