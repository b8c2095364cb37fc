package csv

import (
	"bytes"
	"errors"
	"slices"

	"github.com/decantdb/decant/file/internal/notation"
)

// delimiters are those that are looked for. Of two that do equally well the earlier wins, as cells hold it more rarely.
const delimiters = "\t;,|"

// A division is a sample in one syntax.
type division struct {
	syntax
	rows []row
	// err is what ended the rows early.
	err error
	// cells is the most usual number of them above 1, and agreeing the number of rows that have it.
	cells, agreeing int
	// title is the number of rows above the table.
	title int
}

// divide finds the syntax of a sample. Where no delimiter makes a table of it, it has one column and no delimiter.
func (o *options) divide(s *sample) *division {
	in := o.syntax
	if named := s.cutSeparator(); named != "" && o.given.Delimiter == "" {
		in.delimiter = named
		return o.divideBy(s, in)
	} else if o.given.Delimiter != "" {
		return o.divideBy(s, in)
	}
	var best *division
	for _, delimiter := range delimiters {
		if in.delimiter = string(delimiter); in.delimiter == in.quote || in.delimiter == in.escape {
			continue
		}
		d := o.divideBy(s, in)
		if errors.Is(d.err, errTooWide) && len(d.rows) == 0 {
			return d
		} else if !o.tabular(s, d) {
			continue
		}
		if in.delimiter == o.delimiter && o.delimiter != "," {
			return d
		}
		if best == nil || d.score() > best.score() {
			best = d
		}
	}
	if best == nil {
		in.delimiter = ""
		return o.divideBy(s, in)
	}
	return best
}

// score prefers a delimiter whose rows agree, and then one that needs no title.
func (d *division) score() (score int) {
	for _, r := range d.rows[d.title:] {
		if len(r.cells) == d.cells {
			score += 2
		}
	}
	if len(d.rows) > 0 && len(d.rows[d.title].cells) > 1 {
		score += 4 * sampleRows
	}
	if d.title == 0 && d.err == nil {
		score++
	}
	return score
}

// tabular reports whether a delimiter makes a table of the sample, if a faulty one, and is not just found in the values of one column.
func (o *options) tabular(s *sample, d *division) bool {
	if len(d.rows) == 0 {
		return false
	}
	lines := d.rows[min(1, len(d.rows)-1):]
	if !slices.ContainsFunc(lines, func(r row) bool { return notation.Looks(s.line(r), o.notation()) == "" }) && len(d.rows[0].cells) == 1 {
		return false // 1,5
	}
	if len(d.rows[d.title].cells) > 1 {
		return d.title == 0 || !d.spaced || d.rows[d.title].apart || o.typed(d.rows[d.title+1:]) // Doe, Jane
	}
	return d.agreeing > 1 && d.agreeing == len(d.rows)-1 && o.typed(d.rows[1:]) && d.delimiter != ","
}

// divideBy divides a sample by a delimiter, and finds out about titles and spaces.
func (o *options) divideBy(s *sample, in syntax) *division {
	plain := o.divideIn(s, in)
	if in.delimiter == "" || !bytes.Contains(s.text, []byte(in.delimiter+" ")) {
		return plain
	}
	in.spaced = true
	spaced := o.divideIn(s, in)
	table := spaced.rows[spaced.title:]
	if len(table) == 0 || !slices.ContainsFunc(table[0].cells[1:], func(c cell) bool { return c.spaced && !c.blank() }) {
		return plain
	}
	for _, r := range table {
		if slices.ContainsFunc(r.cells[1:], func(c cell) bool { return !c.spaced && !c.quoted && !c.blank() }) {
			return plain
		}
	}
	// Columns that are lined up have spaces after the names too.
	if in.padded = slices.ContainsFunc(table[0].cells, func(c cell) bool { return !c.quoted && bytes.HasSuffix(c.text, []byte{' '}) }); in.padded {
		return o.divideIn(s, in)
	}
	return spaced
}

func (o *options) divideIn(s *sample, in syntax) *division {
	d := &division{syntax: in}
	d.rows, d.err = s.rows(in)
	counts := map[int]int{}
	// Labels with their values may outnumber the rows of a short table below them.
	labels := slices.IndexFunc(d.rows, func(r row) bool { return !bytes.HasSuffix(r.cells[0].text, []byte{':'}) })
	if labels < 0 || !d.rows[labels].apart {
		labels = 0
	}
	for _, r := range d.rows[labels:] {
		n := len(r.cells)
		if counts[n]++; n > 1 && (counts[n] > d.agreeing || counts[n] == d.agreeing && n > d.cells) {
			d.cells, d.agreeing = n, counts[n]
		}
	}
	if o.given.SkipLines == nil && o.headed() {
		d.title = o.titleRows(d)
	}
	return d
}
