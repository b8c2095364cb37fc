package fields

import (
	"context"
	"slices"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/file/internal/notation"
	"github.com/decantdb/decant/internal/clause"
)

// A column says how the cells of a field are read.
type column struct {
	rule
	reading *notation.Reading
}

// Settle takes names that a Blank table does not have for all of its fields, in order.
func (t *table) Settle(ctx context.Context, wanted []batch.Field, _ int) (profiles []*catalog.Profile, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.described.Blank && slices.ContainsFunc(wanted, func(f batch.Field) bool { _, err := t.field(f.Name); return err != nil }) {
		fields := make([]clause.Field, len(wanted))
		for i, f := range wanted {
			fields[i].Name = f.Name
		}
		if err := t.borrow(ctx, fields); err != nil {
			return nil, err
		}
	}
	columns := make([]*column, len(wanted))
	for i, f := range wanted {
		if columns[i], err = t.textColumn(f); err != nil {
			return nil, err
		}
	}
	if !t.verbatim {
		if err := t.survey(ctx, wanted, columns); err != nil {
			return nil, err
		}
	}
	for i, c := range columns {
		profile := *c.reading.Profile
		if profile.Notation, profile.Cleanup = c.notation(), c.Cleanup; c.reading.Stray {
			profile.Note = "" // it is a caveat, which a copy shows too
		}
		profile.Nulls = profile.Nulls || t.verbatim // no scan has ruled them out
		t.columns[wanted[i].Name], profiles = c, append(profiles, &profile)
	}
	return profiles, nil
}

// textColumn reads a field as text, for a column of the target that has f's type.
func (t *table) textColumn(f batch.Field) (*column, error) {
	field, err := t.field(f.Name)
	return &column{rule: t.ruleOf(field, f.Type), reading: notation.Verbatim}, err
}

// survey gives columns the readings that all their values call for. Bad rows and cells have no say.
func (t *table) survey(ctx context.Context, wanted []batch.Field, columns []*column) error {
	newFacts := func() []*notation.Column {
		facts := make([]*notation.Column, len(wanted))
		for i, f := range wanted {
			o := notation.Options{Style: t.style}
			if columns[i].date != nil {
				o = notation.Options{Canonical: true}
			}
			facts[i] = notation.NewColumn(f, o)
		}
		return facts
	}
	all, walk := newFacts(), t.newWalk()
	var scratch []byte
	for n, p := range t.parts {
		facts, places := newFacts(), p.placesOf(wanted)
		var last lastRow
		err := walk.part(ctx, n, func(s *Scanner) {
			last.keep(s)
			for i, c := range columns {
				if text, null, err := c.cell(s.Cells, places[i], &scratch); null {
					facts[i].AddNull()
				} else if err == nil {
					facts[i].Add(text, s.Line())
				}
			}
		})
		if err != nil {
			return err
		} else if t.FooterRows == nil && last.rows > 1 && len(t.fields) > 1 && notation.IsTotal(last.label) {
			return p.fail(notation.TotalsError(notation.Place{Line: last.line}.String()))
		}
		for i := range all {
			all[i].Merge(facts[i], notation.Place{File: t.nameOf(p)})
		}
	}
	readings, err := notation.Settle(all)
	for i, r := range readings {
		columns[i].reading = r
	}
	t.starts = walk.starts
	return err
}

// A lastRow is what tells whether a file ends in totals.
type lastRow struct {
	rows, line int64
	// label is its first text.
	label []byte
}

func (r *lastRow) keep(s *Scanner) {
	r.rows, r.line, r.label = r.rows+1, s.Line(), r.label[:0]
	if at := slices.IndexFunc(s.Cells, hasText); at >= 0 {
		r.label = append(r.label, s.Cells[at].Text...)
	}
}

func hasText(c Cell) bool { return len(c.Text) > 0 }

func (p *part) placesOf(fields []batch.Field) []int {
	places := make([]int, len(fields))
	for i, f := range fields {
		places[i] = p.places[f.Name]
	}
	return places
}

// cell returns the text of the field at a place in a row, as rule.apply does.
func (c *column) cell(cells []Cell, place int, scratch *[]byte) (text []byte, null bool, err error) {
	switch {
	case place >= len(cells) || cells[place].Null:
		return nil, true, nil
	case c.idle:
		return cells[place].Text, false, nil
	}
	return c.apply(&cells[place], scratch)
}
