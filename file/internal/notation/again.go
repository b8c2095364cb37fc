package notation

import (
	"fmt"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/file/internal/text"
	"github.com/decantdb/decant/job"
	"github.com/decantdb/decant/value"
)

// ParserOf returns what reads further cells of a column whose Profile had that type and notation.
// What the notation leaves open, each cell must settle by itself.
func ParserOf(t catalog.Type, n catalog.Notation) (value.Parser, error) {
	style, err := text.StyleOf(job.FileOptions{DecimalMark: n.Mark, DateFormats: n.Dates})
	if err != nil {
		return nil, err
	}
	t.Zone = n.Zone
	return func(into *batch.Column, cell []byte) error {
		c := NewColumn(batch.Field{Name: into.Name, Type: t}, Options{Style: style})
		c.Add(cell, 1)
		readings, err := Settle([]*Column{c})
		if err != nil {
			return fmt.Errorf("cannot be read: %w", err)
		}
		return readings[0].Parse(into, cell)
	}, nil
}

// dateNotation returns nil for a column that has only ISO 8601, and no zone.
func (c *Column) dateNotation(way int) *catalog.Notation {
	n := &catalog.Notation{Zone: c.wanted.Type.Zone}
	for _, p := range c.options.Style.Dates {
		n.Dates = append(n.Dates, p.String())
	}
	for _, ways := range orderedDates {
		if way != undecided && ways != nil {
			n.Dates = append(n.Dates, ways[way].String())
		}
	}
	if n.Zone == "" && n.Dates == nil && !c.dates.has(worded) {
		return nil
	}
	return n
}
