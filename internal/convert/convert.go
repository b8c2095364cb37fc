package convert

import (
	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/value"
)

// A Table is what a Converter needs to know: the columns, and what to tell people when a value does not fit.
type Table struct {
	Name    catalog.Name `json:"name"`
	Columns []*Spec      `json:"columns"`
	// Key holds the positions of the columns that identify a row.
	Key []int `json:"key,omitempty"`
	// TextType and BytesType are the target's types that hold any text and any
	// bytes. They are empty when the target's types are not decant's to choose.
	TextType  string `json:"textType,omitempty"`
	BytesType string `json:"bytesType,omitempty"`
	// Interpreter serves the columns that have InterpretAs. Those that are Unchecked use it only if they are Compared.
	Interpreter Interpreter `json:"-"`
	Compared    bool        `json:"-"`
	// InputZone, if known, names the zone in which the Interpreter reads times without one.
	InputZone string `json:"-"`
}

// ReadFields returns the fields of the source's batches.
func (t *Table) ReadFields() []batch.Field {
	return t.fields(func(s *Spec) batch.Field { return batch.Field{Name: s.Source, Type: s.Read} })
}

// WriteFields returns the fields of the target's batches.
func (t *Table) WriteFields() []batch.Field {
	return t.fields(func(s *Spec) batch.Field { return batch.Field{Name: s.Target, Type: s.Write} })
}

func (t *Table) fields(of func(*Spec) batch.Field) []batch.Field {
	fields := make([]batch.Field, len(t.Columns))
	for i, s := range t.Columns {
		fields[i] = of(s)
	}
	return fields
}

// A Converter converts the batches of one chunk. It is not safe for concurrent use.
type Converter struct {
	table   *Table
	columns []*column
	out     []*batch.Column
	// good holds converted rows for Sift, and bad the source's.
	good, bad *batch.Batch
}

// New chooses each column's conversion and checks.
func New(t *Table) *Converter {
	c := &Converter{table: t}
	for _, spec := range t.Columns {
		col := newColumn(spec)
		if t.Interpreter != nil && (spec.asks() || spec.InterpretAs != "" && t.Compared) {
			col.interpretWith(t.Interpreter, t.InputZone)
		}
		c.columns, c.out = append(c.columns, col), append(c.out, col.out)
	}
	return c
}

// Convert returns the rows of in for the target, or a *ValueError, or the Interpreter's error.
// The result may share memory with in, and is valid until the next call.
func (c *Converter) Convert(in *batch.Batch) (*batch.Batch, error) {
	for i, col := range c.columns {
		if err := col.take(in.Columns[i]); err != nil {
			return nil, err
		} else if len(col.faults.rows) > 0 {
			row := col.faults.rows[0]
			return nil, c.table.valueError(in, row, i, col.faults.reasons[row])
		}
	}
	return in.With(c.out), nil
}

// Count returns how many values of a column a conversion has changed so far.
func (c *Converter) Count(column int, conversion string) int64 {
	return c.columns[column].counts[conversion]
}

// Relaxed returns the columns that are NOT NULL and have been given a NULL, so that they must be relaxed first.
func (c *Converter) Relaxed() (columns []*Spec) {
	for _, col := range c.columns {
		if col.relaxed > 0 {
			columns = append(columns, col.Spec)
		}
	}
	return columns
}

// Constant converts one value, as fill appends it to a column of the source's
// type. It returns the target's canonical text, or nil for NULL.
func Constant(spec Spec, fill func(*batch.Column) error) (*string, error) {
	spec.NotNull = false
	in, col := batch.NewColumn(batch.Field{Type: spec.Read}), newColumn(&spec)
	if err := fill(in); err != nil {
		return nil, err
	}
	if col.convert(in, 1); col.faults.has(0) {
		return nil, col.faults.reasons[0]
	}
	text, flawed := col.out.Flaw(0)
	if !flawed {
		if col.out.IsNull(0) {
			return nil, nil
		}
		text = string(value.FormatterOf(spec.Write)(nil, col.out, 0))
	}
	return &text, nil
}
