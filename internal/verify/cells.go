package verify

import (
	"math"
	"strconv"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/internal/convert"
	"github.com/decantdb/decant/value"
)

// cellForm is the form of a column whose cells each have their own type. The source's values are hashed as the
// cells that they become: numbers and bytes as such, and all else as its canonical text.
func cellForm(s *convert.Spec, column *catalog.Column, of side) form {
	f := form{hashed: true, flawsAreText: true}
	if s.Verbatim {
		return f
	}
	w := &cellWriter{coerces: column.Type.Coerces}
	switch kind := s.Write.Kind; {
	case kind == catalog.Decimal:
		w.respell = func(dst, text []byte) []byte { return append(dst, trimDecimal(text)...) }
	case parsesJSON(s, column):
		w.respell = new(document).append
	case column.Generated != nil && batch.LayoutOf(s.Write) != batch.LayoutBytes:
		// The engine's functions print times in their own way.
		w.respell = reparse(s.Write)
	}
	if of == sourceSide {
		f.canonical = w.formatterOf(s.Write)
	} else if w.coerces || w.respell != nil {
		f.canonical = w.cell
	}
	return f
}

// A cellWriter appends cells, in the layout of batch.Cell.
type cellWriter struct {
	// coerces means that the column has one cell for a whole number, however it is given.
	coerces bool
	respell respelling
}

func (w *cellWriter) formatterOf(t catalog.Type) value.Formatter {
	switch {
	case t.Kind == catalog.Dynamic:
		return w.cell
	case t.Kind == catalog.Bool:
		return func(dst []byte, c *batch.Column, i int) []byte { return w.integer(dst, int64(bit(c.Bool(i)))) }
	case t.Kind == catalog.Int:
		return func(dst []byte, c *batch.Column, i int) []byte { return w.integer(dst, c.Int64(i)) }
	case t.Kind == catalog.Float:
		return func(dst []byte, c *batch.Column, i int) []byte { return w.float(dst, c.Float(i)) }
	case t.Kind == catalog.Decimal && t.Inexact:
		return w.decimal
	case t.Kind == catalog.Bytes:
		return func(dst []byte, c *batch.Column, i int) []byte {
			return append(append(dst, byte(batch.ClassBytes)), c.Bytes(i)...)
		}
	default:
		return respelled(t, w.text)
	}
}

func (w *cellWriter) cell(dst []byte, c *batch.Column, i int) []byte {
	switch cell := c.Cell(i); cell.Class() {
	case batch.ClassFloat:
		return w.float(dst, cell.Float())
	case batch.ClassText:
		return w.text(dst, cell.Bytes())
	default:
		return append(dst, cell...)
	}
}

func (w *cellWriter) integer(dst []byte, v int64) []byte {
	return le.AppendUint64(append(dst, byte(batch.ClassInt)), uint64(v))
}

func (w *cellWriter) float(dst []byte, v float64) []byte {
	switch {
	case math.IsNaN(v):
		return w.text(dst, []byte("NaN"))
	case w.coerces && v == math.Trunc(v) && math.Abs(v) < 1<<63:
		return w.integer(dst, int64(v))
	}
	return le.AppendUint64(append(dst, byte(batch.ClassFloat)), math.Float64bits(v))
}

func (w *cellWriter) decimal(dst []byte, c *batch.Column, i int) []byte {
	text := c.Bytes(i)
	if v, err := strconv.ParseFloat(string(text), 64); err == nil && !value.NonFinite(text) {
		return w.float(dst, v)
	}
	return w.text(dst, text)
}

func (w *cellWriter) text(dst, text []byte) []byte {
	if w.coerces && isDigits(text) {
		if v, err := strconv.ParseInt(string(text), 10, 64); err == nil {
			return w.integer(dst, v)
		}
	}
	if dst = append(dst, byte(batch.ClassText)); w.respell != nil {
		return w.respell(dst, text)
	}
	return append(dst, text...)
}

// isDigits reports whether text is only digits, after any minus sign.
func isDigits(text []byte) bool {
	for i, b := range text {
		if b-'0' > 9 && (i > 0 || b != '-') {
			return false
		}
	}
	return len(text) > 0
}
