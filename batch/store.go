package batch

import (
	"encoding/gob"
	"errors"
)

type storedBatch struct {
	Rows, Bytes int
	Columns     []storedColumn
}

type storedColumn struct {
	Flaws         []storedFlaw
	Nulls         int
	Missing, Data []byte
	Int32s        []int32
	Int64s        []int64
}

// A storedFlaw has the words of its error, as gob cannot encode one.
type storedFlaw struct {
	Row          int
	Text, Reason string
}

// Store writes the rows for Load. The form is for one process's own temporary files.
func (b *Batch) Store(e *gob.Encoder) error {
	stored := storedBatch{Rows: b.rows, Bytes: b.bytes}
	for _, c := range b.Columns {
		flaws := make([]storedFlaw, len(c.Flaws))
		for i, f := range c.Flaws {
			if flaws[i] = (storedFlaw{Row: f.Row, Text: f.Text}); f.Err != nil {
				flaws[i].Reason = f.Err.Error()
			}
		}
		stored.Columns = append(stored.Columns, storedColumn{flaws, c.nulls, c.missing, c.data, c.int32s, c.int64s})
	}
	return e.Encode(stored)
}

// Load replaces the rows with the next that a batch with the same fields stored, or returns io.EOF.
func (b *Batch) Load(d *gob.Decoder) error {
	var stored storedBatch
	if err := d.Decode(&stored); err != nil {
		return err
	}
	b.rows, b.bytes = stored.Rows, stored.Bytes
	for i, s := range stored.Columns {
		c := b.Columns[i]
		c.n, c.Flaws, c.nulls, c.missing, c.data, c.int32s, c.int64s = b.rows, make([]Flaw, len(s.Flaws)), s.Nulls, s.Missing, s.Data, s.Int32s, s.Int64s
		for i, f := range s.Flaws {
			if c.Flaws[i] = (Flaw{Row: f.Row, Text: f.Text}); f.Reason != "" {
				c.Flaws[i].Err = errors.New(f.Reason)
			}
		}
	}
	return nil
}
