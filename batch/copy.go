package batch

import "slices"

// Like returns an empty batch with the columns of b.
func Like(b *Batch) *Batch {
	fields := make([]Field, len(b.Columns))
	for i, c := range b.Columns {
		fields[i] = c.Field
	}
	return New(fields)
}

// AppendRows appends copies of the rows from <= i < to of a batch with the same layouts.
// They bring their share of its Size.
func (b *Batch) AppendRows(src *Batch, from, to int) {
	if from == to {
		return
	}
	for i, c := range b.Columns {
		c.AppendCells(src.Columns[i], from, to)
	}
	share := func(rows int) int { return int(int64(src.bytes) * int64(rows) / int64(src.rows)) }
	b.rows, b.bytes = b.rows+to-from, b.bytes+share(to)-share(from)
}

// AppendCells appends copies of the cells from <= i < to of a column with the same layout, flaws included.
func (c *Column) AppendCells(src *Column, from, to int) {
	shift := c.n - from
	for i := from; i < min(to, len(src.missing)*8); i++ {
		if src.IsNull(i) {
			c.markNull(i + shift)
		}
	}
	first, _ := slices.BinarySearchFunc(src.Flaws, from, compareFlaw)
	for _, flaw := range src.Flaws[first:] {
		if flaw.Row >= to {
			break
		}
		c.Flaws = append(c.Flaws, Flaw{Row: flaw.Row + shift, Text: flaw.Text, Err: flaw.Err})
	}
	switch c.layout {
	case LayoutBytes:
		offset := int32(len(c.data)) - src.int32s[from]
		c.data = append(c.data, src.data[src.int32s[from]:src.int32s[to]]...)
		for _, end := range src.int32s[from+1 : to+1] {
			c.int32s = append(c.int32s, end+offset)
		}
	case LayoutBool:
		for i := from; i < to; i++ {
			c.AppendBool(src.Bool(i))
		}
	case LayoutInt32:
		c.int32s = append(c.int32s, src.int32s[from:to]...)
	case LayoutInt64:
		c.int64s = append(c.int64s, src.int64s[from:to]...)
	}
	c.n = to + shift
}

// Memory is the number of bytes that the cells take here.
func (b *Batch) Memory() (bytes int) {
	for _, c := range b.Columns {
		bytes += len(c.data) + 4*len(c.int32s) + 8*len(c.int64s)
	}
	return bytes
}
