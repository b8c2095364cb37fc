package rejects

import (
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/decantdb/decant/catalog"
)

// A row has the target's values, and not the fields of the file, so a reload cannot compute a column anew. Lest one keep
// what a bad field gave it, a line has "sums" of the columns that share a field, which tell those that have been mended.

// summed reports whether a column follows another, or is followed.
func (t *Table) summed(c Column) bool {
	return len(c.Follows) > 0 || slices.ContainsFunc(t.Columns, func(other Column) bool { return slices.Contains(other.Follows, c.Name) })
}

// sum is the same for all spellings of a value that a JSON tool may choose.
func (c Column) sum(v jsontext.Value) string {
	text, err := c.plain(v)
	if err != nil || text == nil {
		return "null"
	}
	if n, err := strconv.ParseFloat(*text, 64); err == nil && len(*text) <= safeLength && (catalog.Type{Kind: c.Kind}.Numeric() || c.Kind == catalog.Dynamic && v.Kind() == '0') {
		*text = strconv.FormatFloat(n, 'g', -1, 64)
	}
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(fmt.Append(nil, v.Kind() == '{', *text)))
}

// checkSums refuses a line in which a column is as it was written, but one that it follows is not.
func checkSums(columns []Column, line []byte) error {
	var members struct {
		Row  map[string]jsontext.Value `json:"row"`
		Sums map[string]string         `json:"sums"`
	}
	if json.Unmarshal(line, &members) != nil {
		return errors.New(`"sums" must be an object of strings: put it back as decant wrote it`)
	}
	changed := map[string]bool{}
	for _, c := range columns {
		if sum, ok := members.Sums[c.Name]; ok {
			changed[c.Name] = sum != c.sum(members.Row[c.Name])
		}
	}
	for _, c := range columns {
		mended, watched := changed[c.Name]
		if at := slices.IndexFunc(c.Follows, func(name string) bool { return changed[name] }); at >= 0 && watched && !mended {
			return fmt.Errorf(`column %q has been changed, but not %q, which the copy made from the same field and a reload cannot compute again: give that its new value too, or take it out of "sums" if it is right as it is`, c.Follows[at], c.Name)
		}
	}
	return nil
}
