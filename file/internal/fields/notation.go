package fields

import (
	"fmt"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/file/internal/notation"
	"github.com/decantdb/decant/value"
)

// notation adds the field's date format to that of its values.
func (c *column) notation() *catalog.Notation {
	n := c.reading.Profile.Notation
	if c.date == nil {
		return n
	}
	with := catalog.Notation{Template: c.date.source}
	if n != nil {
		with.Zone = n.Zone
	}
	return &with
}

// ParserOf is endpoint.ParserOf.
func ParserOf(t catalog.Type, n catalog.Notation) (value.Parser, error) {
	parse, err := notation.ParserOf(t, n)
	if err != nil || n.Template == "" {
		return parse, err
	}
	date, err := parseDatePattern(n.Template)
	if err != nil {
		return nil, fmt.Errorf("the date format %q %w", n.Template, err)
	}
	return func(c *batch.Column, cell []byte) error {
		iso, err := date.appendISO(nil, cell)
		switch {
		case err == nil && len(iso) == 0:
			c.AppendNull()
			return nil
		case err == nil:
			return parse(c, iso)
		}
		// A cell that has failed further on is in ISO 8601 already.
		if _, notISO := value.ParseMoment(cell); notISO != nil {
			return err
		}
		return parse(c, cell)
	}, nil
}
