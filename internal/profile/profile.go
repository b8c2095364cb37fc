// Package profile learns from a column's values what its declared type does not
// tell. It reads the same batches and uses the same parsers as the copy, so the
// two cannot disagree, and no engine needs probing SQL of its own.
package profile

import (
	"bytes"
	"maps"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/value"
)

// A Profiler looks at the values of one column. It is not safe for concurrent use.
type Profiler struct {
	declared catalog.Type
	found    catalog.Profile
	// misfit means that a value is not what a loose type promised.
	misfit bool
	empty  bool
	// strangers are enum values that are not labels.
	strangers map[string]bool
	cells     cellStats
	scratch   []byte
}

// New returns a profiler for a column of the declared type. keyed says that it is part of a unique key.
func New(declared catalog.Type, keyed bool) *Profiler {
	p := &Profiler{declared: declared, strangers: map[string]bool{}}
	if keyed && (declared.Dated() || declared.Kind == catalog.Time || declared.Kind == catalog.Duration) {
		p.cells.spellings = map[string]string{}
	}
	return p
}

// Add looks at more values.
func (p *Profiler) Add(c *batch.Column) {
	for _, flaw := range c.Flaws {
		if value.Places(flaw.Text) <= catalog.MicroScale {
			p.found.Seen |= catalog.ZeroDates
		} else {
			p.scratch = append(p.scratch[:0], flaw.Text...)
			p.addTime(p.scratch)
		}
	}
	nanos := c.Type.Nanos()
	p.found.Nulls = p.found.Nulls || c.Nulls() > len(c.Flaws)
	if c.Type.Kind == catalog.Dynamic {
		p.addCells(c)
		return
	}
	for i := range c.Len() {
		switch {
		case c.IsNull(i):
		case c.Type.Kind == catalog.Int:
			v := c.Int64(i)
			p.misfit = p.misfit || v != 0 && v != 1
			p.found.Huge = p.found.Huge || v < 0 && batch.IsUint64(c.Type)
		case nanos:
			p.addMicros(c.Int64(i))
		case batch.LayoutOf(c.Type) == batch.LayoutBytes:
			p.addString(c.Bytes(i))
		}
	}
}

// addTime takes the text of a time that may be finer than a microsecond.
func (p *Profiler) addTime(text []byte) {
	from, to := value.Fraction(text)
	if places := len(value.TrimZeros(text[from:to])); places > catalog.MicroScale {
		p.found.Fraction = max(p.found.Fraction, places)
	}
	if micros, _, err := value.ParseFine(catalog.Instant, text); err == nil {
		p.addMicros(micros)
	}
}

func (p *Profiler) addMicros(micros int64) {
	finite := micros != batch.TimestampPast && micros != batch.TimestampFuture
	p.found.Distant = p.found.Distant || finite && (micros < value.NanoBounds.Least || micros >= value.NanoBounds.Greatest)
}

func (p *Profiler) addString(text []byte) {
	p.measure(text, p.declared.Kind != catalog.Bytes)
	switch p.declared.Kind {
	case catalog.Decimal:
		p.addDecimal(text)
	case catalog.JSON:
		p.addJSON(text)
	case catalog.Enum:
		if !slices.ContainsFunc(p.declared.Labels, func(label string) bool { return label == string(text) }) {
			p.strangers[string(text)] = true
		}
	case catalog.Array:
		doc, err := value.AppendArrayJSON(p.scratch[:0], text, p.declared.Elem.Kind)
		p.scratch, p.misfit = doc, p.misfit || err != nil
		p.found.Nested = p.found.Nested || bytes.HasPrefix(text, []byte("{{"))
		p.addJSON(doc)
		if p.declared.Elem.Kind == catalog.Decimal && (bytes.Contains(text, []byte("NaN")) || bytes.Contains(text, []byte("Infinity"))) {
			p.found.Seen |= catalog.NonFinite
		}
	}
}

func (p *Profiler) measure(text []byte, characters bool) {
	size := int64(len(text))
	p.empty = p.empty || size == 0 || p.declared.Can(catalog.Padding) && len(bytes.TrimRight(text, " ")) == 0
	p.found.LongestBytes = max(p.found.LongestBytes, size)
	if characters && size > p.found.Longest {
		size = int64(utf8.RuneCount(text))
	}
	p.found.Longest = max(p.found.Longest, size)
}

// parsedDepth is the nesting that every engine which stores documents parsed can take.
const parsedDepth = 100

func (p *Profiler) addJSON(doc []byte) {
	p.found.FragileJSON = p.found.FragileJSON || value.FragileJSON(doc) || !value.PlainJSON(doc, parsedDepth)
}

func (p *Profiler) addDecimal(number []byte) {
	if p.declared.Loose && !p.declared.Cells && !p.misfit {
		_, err := strconv.ParseInt(string(number), 10, 64)
		p.misfit = err != nil
	}
	if value.NonFinite(number) {
		p.found.Seen |= catalog.NonFinite
		return
	}
	_, whole, fraction := value.SplitDecimal(number)
	p.found.Whole = max(p.found.Whole, len(whole))
	p.found.Fraction = max(p.found.Fraction, len(value.TrimZeros(fraction)))
}

// Result says what the values so far are like.
func (p *Profiler) Result() *catalog.Profile {
	found, t := p.found, p.declared
	switch {
	case !t.Loose:
	case t.Cells:
		t = p.settleCells()
		if t.Kind == catalog.Bytes {
			found.Longest = found.LongestBytes
		}
	case t.Kind == catalog.Int && !p.misfit:
		t = catalog.Type{Kind: catalog.Bool, Native: t.Native}
	case t.Kind == catalog.Decimal && !p.misfit:
		t = catalog.Type{Kind: catalog.Int, Width: 64, Native: t.Native}
	case t.Kind == catalog.Enum:
		t.Labels = append(slices.Sorted(maps.Keys(p.strangers)), t.Labels...)
	case t.Kind == catalog.Array && p.misfit:
		t = catalog.Type{Kind: catalog.Other, Native: t.Native}
	}
	t.Loose = false
	found.Type, found.Filled = t, !p.empty
	return &found
}
