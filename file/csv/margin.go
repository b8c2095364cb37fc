package csv

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/internal/notation"
	"github.com/decantdb/decant/value"
)

// cutMargins leaves out the further rows of a header, and a footer.
func (o *options) cutMargins(ctx context.Context, p *part) (err error) {
	if n := o.given.HeaderRows; n != nil && *n > 1 && len(p.first) > 0 {
		p.data = p.first[min(*n-1, len(p.first))-1].end
	} else if n == nil && p.headed && len(p.first) > 2 {
		var cells [][]byte
		for _, c := range p.first[0].cells {
			cells = append(cells, c.text)
		}
		// The last of the rows may be one of totals.
		below := p.first[1:max(3, len(p.first)-1)]
		if notation.IsUnits(cells, func(column int) bool { return o.kindBelow(below, column) != "" }, o.notation()) {
			return notation.UnitsError(fmt.Sprint("line ", p.first[0].start.Line))
		}
	}
	if n := o.given.FooterRows; n != nil && *n > 0 {
		p.end, err = p.findFooter(ctx, *n)
	}
	return err
}

// findFooter returns the offset after the row that n more follow. Blank rows do not count.
func (p *part) findFooter(ctx context.Context, n int) (int64, error) {
	rows, file, err := p.scan(ctx, p.data, maxRow)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	for ends := []int64{p.data.Offset}; ; {
		if err := rows.next(); errors.Is(err, io.EOF) {
			return ends[0], nil
		} else if err != nil {
			return 0, err
		}
		if !allBlank(rows.cells) {
			ends = append(ends, rows.Offset)
			ends = ends[max(0, len(ends)-1-n):]
		}
	}
}

// repeatsHeader reports whether a row is the header again, as in files that were joined.
func (p *part) repeatsHeader(cells []cell) bool {
	for i := len(p.header) - 1; i > 0; i-- {
		if string(cells[i].text) != p.header[i] {
			return false
		}
	}
	return p.headed && len(p.header) > 1 && string(bytes.TrimPrefix(cells[0].text, []byte("\ufeff"))) == p.header[0]
}

// refuseTotals looks at the last row of a part, once fields have their readings.
func (t *table) refuseTotals(ctx context.Context, part int, fields []batch.Field) error {
	p, last := t.parts[part], t.surveys[part].last
	if t.given.FooterRows != nil || t.literal || len(p.header) == 1 || last.Offset <= p.data.Offset {
		return nil
	}
	rows, file, err := p.scan(ctx, last, maxRow)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := rows.next(); err != nil {
		return err
	}
	var labels [][]byte
	var numbers bool
	for _, c := range rows.cells {
		if notation.Looks(c.text, t.notation()) == catalog.Decimal {
			numbers = true
		} else if !c.blank() {
			labels = append(labels, c.text)
		}
	}
	first := rows.cells[0]
	totals := numbers && len(labels) > 0 && notation.IsTotal(labels[0]) && (first.blank() || notation.IsTotal(first.text))
	if numbers && labels == nil && first.blank() {
		totals, err = t.sumsUp(ctx, part, fields)
	}
	if totals {
		return notation.TotalsError(fmt.Sprint("line ", last.Line))
	}
	return err
}

// sumsUp reports whether the last number of some column is the sum of several above it.
func (t *table) sumsUp(ctx context.Context, part int, fields []batch.Field) (bool, error) {
	p := t.parts[part]
	r := &reader{options: t.options, ctx: ctx, limit: maxRow}
	var numeric []batch.Field
	for _, f := range fields {
		if reading := t.readings[f.Name]; reading.Profile.Type.Numeric() {
			numeric, r.parsers = append(numeric, batch.Field{Name: f.Name, Type: reading.Profile.Type}), append(r.parsers, reading.Parser())
		}
	}
	r.batch, r.spans = batch.New(numeric), []span{{part: p, from: p.data, to: p.end, places: t.placesOf(part, numeric)}}
	defer r.Close()
	type tally struct{ above, last, terms float64 }
	tallies := make([]tally, len(numeric))
	var text []byte
	err := endpoint.Each(r, func(b *batch.Batch) error {
		for i, c := range b.Columns {
			format, sum := value.FormatterOf(c.Type), &tallies[i]
			for row := range c.Len() {
				if sum.above, sum.last = sum.above+sum.last, 0; !c.IsNull(row) {
					text = format(text[:0], c, row)
					sum.last, _ = strconv.ParseFloat(string(text), 64) // it is a number's canonical text
				}
				if sum.last != 0 {
					sum.terms++
				}
			}
		}
		return nil
	})
	return err == nil && slices.ContainsFunc(tallies, func(s tally) bool { return s.terms > 2 && math.Abs(s.above-s.last) < 1e-9*math.Abs(s.last) }), err
}
