package profile

import (
	"bytes"
	"encoding/json"
	"unicode/utf8"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/value"
)

// cellStats is what has been seen in a column whose cells each have their own type.
type cellStats struct {
	ints, floats, texts, blobs bool
	// clocks and offsets say what the dates among the texts came with, and far that one is beyond the range of timestamps.
	clocks, offsets, far bool
	number               []byte
	// spellings holds how each value was written, in a key whose values can be written in several ways.
	spellings map[string]string
}

// maxSpellings bounds the memory of a scan. A key whose later values merge fails in the target.
const maxSpellings = 100_000

// respelled reports whether an earlier cell had the same value as other text, which is another key in the source.
func (p *Profiler) respelled(text []byte) bool {
	t := p.declared
	if t.Dated() {
		t = catalog.Type{Kind: catalog.Instant}
	}
	meaning, err := value.Canonical(t, string(text))
	earlier, seen := p.cells.spellings[meaning]
	if err == nil && !seen && len(p.cells.spellings) < maxSpellings {
		p.cells.spellings[meaning] = string(text)
	}
	return seen && earlier != string(text)
}

// addCells looks only at the least and the greatest of the integers: what holds for both holds for those between.
func (p *Profiler) addCells(c *batch.Column) {
	var least, greatest batch.Cell
	for i := range c.Len() {
		if c.IsNull(i) {
			continue
		}
		switch cell := c.Cell(i); {
		case cell.Class() != batch.ClassInt:
			p.addCell(cell)
		case least == nil:
			least, greatest = cell, cell
		case cell.Int() < least.Int():
			least = cell
		case cell.Int() > greatest.Int():
			greatest = cell
		}
	}
	if least != nil {
		p.addCell(least)
		p.addCell(greatest)
	}
}

func (p *Profiler) addCell(cell batch.Cell) {
	s := &p.cells
	text := cell.Bytes()
	switch cell.Class() {
	case batch.ClassBytes:
		s.blobs = true
	case batch.ClassText:
		s.texts = true
		s.blobs = s.blobs || !utf8.Valid(text)
	default:
		s.ints, s.floats = s.ints || cell.Class() == batch.ClassInt, s.floats || cell.Class() == batch.ClassFloat
		p.scratch = value.AppendCell(p.scratch[:0], cell)
		if text = p.scratch; bytes.IndexByte(text, 'e') < 0 {
			p.addDecimal(text)
		} else {
			s.number, _ = value.AppendDecimal(s.number[:0], text) // the text of a number always reads
			p.addDecimal(s.number)
		}
		if p.found.Width < 64 {
			p.found.Width = max(p.found.Width, widthOf(cell, text))
		}
	}
	p.measure(text, true)
	// fits takes notes, which must not depend on the order of the rows.
	p.misfit = !p.fits(cell.Class(), text) || p.misfit || s.spellings != nil && p.respelled(text)
}

// narrowDigits is the most digits that any decimal keeps as a float of 32 bits.
const narrowDigits = 6

// widthOf returns the size of the smallest type of its class that keeps a number.
func widthOf(cell batch.Cell, text []byte) int {
	if cell.Class() == batch.ClassFloat {
		if len(text) <= narrowDigits && bytes.IndexByte(text, 'e') < 0 {
			return 32
		}
		if _, err := value.ParseFloat(text, 32); err == nil {
			return 32
		}
		return 64
	}
	switch n := cell.Int(); n {
	case int64(int16(n)):
		return 16
	case int64(int32(n)):
		return 32
	}
	return 64
}

// fits reports whether a cell is what its column's declared type suggests.
func (p *Profiler) fits(class batch.Class, text []byte) bool {
	s, number := &p.cells, class != batch.ClassText
	switch kind := p.declared.Kind; kind {
	case catalog.Text, catalog.Bytes:
		return true
	case catalog.Int:
		return class == batch.ClassInt
	case catalog.Float:
		return class == batch.ClassFloat || string(text) == "NaN"
	case catalog.Decimal:
		if number {
			return true
		}
		var err error
		if s.number, err = value.AppendDecimal(s.number[:0], text); err != nil || !bytes.Equal(s.number, text) {
			return false
		}
		p.addDecimal(text)
		return true
	case catalog.Bool:
		switch string(text) {
		case "0", "1", "t", "f", "true", "false":
			return true
		}
	case catalog.Date, catalog.Timestamp, catalog.Instant:
		m, err := value.ParseFineMoment(text)
		s.clocks, s.offsets, s.far = s.clocks || m.HasClock, s.offsets || m.HasOffset, s.far || m.Far
		return err == nil && p.fitsScale(text, m.Nanos) && (!m.Far || kind == catalog.Date)
	case catalog.Time, catalog.Duration:
		micros, nanos, err := value.ParseFine(kind, text)
		return err == nil && p.fitsScale(text, nanos) && (kind == catalog.Duration || micros >= 0 && micros <= value.Day)
	case catalog.UUID:
		id, err := value.ParseUUID(text)
		s.number = value.AppendUUID(s.number[:0], id[:])
		return err == nil && bytes.Equal(s.number, text)
	case catalog.JSON:
		p.addJSON(text)
		return json.Valid(text)
	}
	return false
}

// fitsScale reports whether the declared type has room for the nanoseconds of a time.
func (p *Profiler) fitsScale(text []byte, nanos int64) bool {
	if !p.declared.Nanos() {
		return nanos == 0
	}
	p.addTime(text)
	return p.found.Fraction <= p.declared.Scale
}

// settleCells returns the declared type if every cell fits it, and otherwise the narrowest type that holds them all.
func (p *Profiler) settleCells() catalog.Type {
	s, t := p.cells, p.declared
	plain := catalog.Type{Native: t.Native, Holds: t.Holds, Cells: true}
	switch {
	case s.blobs || t.Kind == catalog.Bytes:
		plain.Kind = catalog.Bytes
	case !p.misfit && (!s.far || !s.clocks) && t.Kind != catalog.Dynamic:
		return p.widen(t)
	case s.texts || !s.ints && !s.floats:
		plain.Kind = catalog.Text
	case s.ints && s.floats:
		plain.Kind, plain.Inexact = catalog.Decimal, true
	case s.floats:
		plain.Kind, plain.Width = catalog.Float, 64
	default:
		plain.Kind, plain.Width = catalog.Int, 64
	}
	return plain
}

// widen lifts the limits of a declared type that its values pass.
func (p *Profiler) widen(t catalog.Type) catalog.Type {
	switch found := p.found; {
	case t.Kind == catalog.Text && found.Longest > t.Length:
		t.Length = 0
	case t.Kind == catalog.Decimal && (found.Fraction > t.Scale || found.Whole > t.Precision-t.Scale || found.Seen&catalog.NonFinite != 0):
		t.Precision, t.Scale = 0, 0
	case t.Dated() && p.cells.offsets:
		t.Kind, t.Scale = catalog.Instant, max(t.Scale, catalog.MicroScale)
	case t.Kind == catalog.Date && p.cells.clocks:
		t.Kind, t.Scale = catalog.Timestamp, 6
	}
	return t
}
