package convert

import (
	"errors"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/value"
)

// A rejected value that has not been converted is mended in the source's terms, and must then go the way of its neighbours.

// Rereads reports whether a text may mean something else in the source's column than in the target's.
func (s *Spec) Rereads() bool {
	return !s.Verbatim && (s.Notation != nil || s.asks() || len(stepsOf(s, s.origin())) > 0)
}

// asks reports whether a load has the Interpreter read some of its values.
func (s *Spec) asks() bool {
	return s.InterpretAs != "" && (!Unchecked(s.Write) || s.Write.Kind == catalog.Geometry)
}

// unread reports whether a cell with a fault is still in the source's terms.
func (c *column) unread(in *batch.Column, row int) bool {
	if in.IsNull(row) {
		return c.Notation != nil || len(c.steps) > 0 || c.asks()
	}
	return (len(c.steps) > 0 || c.asks()) && c.out.IsNull(row)
}

// standsIn reports whether a cell is a bad one whose text would pass for a value, which it is not.
func (c *column) standsIn(in *batch.Column, row int) bool {
	if in.Bad(row) == nil {
		return false
	}
	text, _ := in.Flaw(row)
	parse, err := c.sourceParser()
	return err == nil && parse(batch.NewColumn(in.Field), []byte(text)) == nil
}

// sourceParser reads a text as the source spells its values.
func (s *Spec) sourceParser() (value.Parser, error) {
	if s.Notation != nil {
		return endpoint.ParserOf(s.Read, *s.Notation)
	}
	return value.ParserOf(s.Read), nil
}

// A Rereader converts single texts of a source's column. It is not safe for concurrent use.
type Rereader struct {
	column *column
	in     *batch.Column
	parse  value.Parser
}

// NewRereader serves the only column of a table.
func NewRereader(t *Table) (_ *Rereader, err error) {
	s := t.Columns[0]
	r := &Rereader{column: New(t).columns[0], in: batch.NewColumn(batch.Field{Name: s.Source, Type: s.Read})}
	r.parse, err = s.sourceParser()
	return r, err
}

// Convert returns a column with the cell that a text, or NULL, becomes, or else the reason why there is none. Whether
// the cell fits the target's limits is left to its load. The column is valid until the next call. err is the Interpreter's.
func (r *Rereader) Convert(text *string) (out *batch.Column, reason, err error) {
	c := r.column
	if r.in.Reset(); text == nil {
		r.in.AppendNull()
	} else if reason = r.parse(r.in, []byte(*text)); reason != nil && c.Notation == nil && c.Read.Can(catalog.ZeroDates) {
		r.in.AppendFlaw(*text)
	} else if reason != nil {
		return nil, reason, nil
	}
	if err := c.take(r.in); err != nil {
		return nil, nil, err
	} else if c.faults.has(0) && c.out.Blank(0) && !becomesNull(c.faults.reasons[0]) {
		return nil, c.faults.reasons[0], nil
	}
	return c.out, nil, nil
}

func becomesNull(reason error) bool {
	return errors.Is(reason, errNull) || errors.Is(reason, errBecomesNull) || errors.Is(reason, errEmpty)
}
