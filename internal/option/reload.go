package option

import (
	"slices"
	"strings"

	"github.com/decantdb/decant/job"
)

// A bearing is what an option of a copy means for a later one, which loads the rows that it has rejected once they are mended.
type bearing int

const (
	// repeated options go to the later copy as they are.
	repeated bearing = iota + 1
	// restated options go to it as the plan has settled them for one table.
	restated
	// recorded options have shaped the names and values in the reject file, whose header says how to finish the other values.
	recorded
	// spent options have done their work, or are only about how it was done.
	spent
)

// bearings has every option but the twins of spellings. One that is missing would be lost on mended rows.
var bearings = map[bearing]string{
	repeated: "dialect driver-jar target-set",
	restated: "if-exists key update-columns target-schema without fire-triggers disable-triggers bulk",
	recorded: "columns target-columns target-table rename case alter conventions cast decode time-zone " +
		"decimal-mark date-format column-format field encoding null",
	spent: "schema table match exclude filter materialize query where order-by limit offset since overlap " +
		"split-by split-bounds split-chunks split-where collation only strict on-error rejects max-rejects " +
		"atomic resume verify before after-schema after source-set " +
		"consistency jobs chunk-size batch-size batch-timeout rate-limit retries retry-wait " +
		"format delimiter quote escape header sheet skip-lines header-rows footer-rows comment field-unit skip-bytes line-end " +
		"keep-blanks escape-any files first-file max-unpacked drop-others compression max-file-size sheet-rows single-file inline-lobs",
}

func (o *Option) bears(b bearing) bool {
	return slices.Contains(strings.Fields(bearings[b]), strings.TrimPrefix(o.Name, outPrefix))
}

// Reload returns the options of the copy that loads the rejected rows of first. settled has those that are restated.
func Reload(first, settled *job.Copy) []Given {
	return slices.Concat(
		slices.DeleteFunc(Spell(settled), func(g Given) bool { return !g.bears(restated) }),
		slices.DeleteFunc(Spell(first), func(g Given) bool { return !g.bears(repeated) }),
	)
}
