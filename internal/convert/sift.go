package convert

import (
	"errors"
	"slices"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/value"
)

// Sifted is a batch in two parts, both with the target's fields. It is valid until the Converter's next call.
type Sifted struct {
	// Good may have no rows.
	Good *batch.Batch
	// Bad has a row for each of Misfits, and is nil if there are none.
	Bad     *batch.Batch
	Misfits []Misfit
}

// A Misfit is a row that has a value which the target cannot hold.
type Misfit struct {
	// Row is its position in the source's batch, and Column that of its first such value, which Err is about.
	Row, Column int
	Err         *ValueError
	// Texts holds, by column, the source's text for the cells that mean nothing in Bad.
	Texts map[int]string
	// Reasons holds, by column, what is wrong with each cell that has a fault.
	Reasons map[int]error
	// Unread lists the columns whose cells, NULL or one of Texts, only a Rereader takes the rest of their way.
	Unread []int
	// StandIns lists the columns whose Texts only show what the source could not read or compute.
	StandIns []int
}

// Sift is Convert that sets the bad rows aside. They add nothing to Count or Relaxed.
func (c *Converter) Sift(in *batch.Batch) (Sifted, error) {
	var rows []int
	for i, col := range c.columns {
		if err := col.take(in.Columns[i]); err != nil {
			return Sifted{}, err
		}
		rows = append(rows, col.faults.rows...)
	}
	all := in.With(c.out)
	if rows == nil {
		return Sifted{Good: all}, nil
	}
	slices.Sort(rows)
	rows = slices.Compact(rows)
	if c.good == nil {
		c.good, c.bad = batch.Like(all), batch.Like(in)
	}
	c.good.Reset()
	c.bad.Reset()
	next := 0
	for _, row := range rows {
		c.good.AppendRows(all, next, row)
		c.bad.AppendRows(in, row, row+1)
		next = row + 1
	}
	c.good.AppendRows(all, next, in.Len())

	// Converting the bad rows once more takes back what they have added to the counts.
	misfits := make([]Misfit, len(rows))
	for i, col := range c.columns {
		col.convert(c.bad.Columns[i], -1)
		for _, at := range col.faults.rows {
			m := &misfits[at]
			if m.Err == nil {
				*m = Misfit{Row: rows[at], Column: i, Err: c.table.valueError(c.bad, at, i, col.faults.reasons[at]), Texts: map[int]string{}, Reasons: map[int]error{}}
			}
			m.Reasons[i] = col.faults.reasons[at]
			if text, ok := col.sourceText(c.bad.Columns[i], at); ok {
				m.Texts[i] = text
			}
			if col.standsIn(c.bad.Columns[i], at) {
				m.StandIns = append(m.StandIns, i)
			} else if col.unread(c.bad.Columns[i], at) {
				m.Unread = append(m.Unread, i)
			}
		}
	}
	for at := range misfits {
		c.noteUnreadRow(&misfits[at], at)
	}
	return Sifted{Good: c.good, Bad: c.bad.With(c.out), Misfits: misfits}, nil
}

// noteUnreadRow leaves the NULLs of a row that could not be read in the source's terms, in which they are to be filled.
func (c *Converter) noteUnreadRow(m *Misfit, at int) {
	if !slices.ContainsFunc(c.bad.Columns, func(in *batch.Column) bool { return errors.As(in.Bad(at), new(*batch.RowError)) }) {
		return
	}
	for i, in := range c.bad.Columns {
		if in.Blank(at) && m.Reasons[i] == nil && c.columns[i].unread(in, at) {
			m.Unread = append(m.Unread, i)
		}
	}
}

// sourceText returns the text of a cell with a fault, unless it is NULL or was rewritten before a check failed.
func (c *column) sourceText(in *batch.Column, row int) (text string, ok bool) {
	switch {
	case in.IsNull(row):
		return in.Flaw(row)
	case c.cell != nil && !c.out.IsNull(row):
		return "", false
	}
	return string(value.FormatterOf(in.Type)(nil, in, row)), true
}

// faults are the cells of a column that the target cannot hold.
type faults struct {
	// rows are in the order of their discovery. reasons is by row, and may end early.
	rows    []int
	reasons []error
}

func (f *faults) has(row int) bool { return row < len(f.reasons) && f.reasons[row] != nil }

// add keeps the first reason for each cell.
func (f *faults) add(row int, reason error) {
	if f.has(row) {
		return
	}
	for len(f.reasons) <= row {
		f.reasons = append(f.reasons, nil)
	}
	f.rows, f.reasons[row] = append(f.rows, row), reason
}

func (f *faults) reset() { f.rows, f.reasons = f.rows[:0], f.reasons[:0] }
