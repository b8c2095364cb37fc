package convert

import (
	"bytes"
	"errors"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/internal/transform"
	"github.com/decantdb/decant/job"
	"github.com/decantdb/decant/value"
)

// A column converts and checks the cells of one.
type column struct {
	*Spec
	out *batch.Column
	// cell converts one cell that is not NULL into out; nil if the cells can stay as they are.
	cell func(in *batch.Column, i int) error
	// spares, if set, reports whether cell would change nothing in a batch. borrowed means that out has then been given its memory.
	spares   func(in *batch.Column) bool
	borrowed bool
	checks   []check
	faults   faults
	// Each cell that a conversion changes adds weight to its count, and each that needs the column relaxed to relaxed.
	counts          map[string]int64
	relaxed, weight int64
	// shifted spares each cell that a zone moves a look into counts.
	shifted int64

	format      value.Formatter
	parse       value.Parser
	steps       []step
	origin      *transform.Origin
	text, spare []byte
	// fillsNulls means that a step may make something of NULL.
	fillsNulls  bool
	interpreter *interpreter
	// altered is where alter builds the cells of out, and alteredBefore holds those that it has built last.
	altered, alteredBefore *batch.Column
	// emptied are the rows whose empty values it has made NULL.
	emptied []int
	// kept holds the flaws of out, where its cells are the source's.
	kept []batch.Flaw
}

// A step rewrites canonical text. Those with a name are counted when they change it.
type step struct {
	name  string
	apply transform.Func
	// null, if set, is what it makes of NULL.
	null transform.Func
}

func newColumn(s *Spec) *column {
	c := &column{Spec: s, out: batch.NewColumn(batch.Field{Name: s.Target, Type: s.Write}), counts: map[string]int64{}}
	if s.Verbatim {
		return c
	}
	c.origin = s.origin()
	c.format, c.parse, c.steps, c.checks = value.FormatterOf(s.Read), value.ParserOf(s.Write), stepsOf(s, c.origin), checksOf(s)
	c.fillsNulls = slices.ContainsFunc(c.steps, func(s step) bool { return s.null != nil })
	switch from, to := s.Read, s.Write; {
	case s.Zone != "" && c.shifting() != nil:
		c.cell = c.shifting()
	case c.only(transform.RemoveNULs) && (from.Kind == catalog.Text || from.Kind == catalog.JSON) && to.Kind == catalog.Text:
		c.cell, c.spares = c.viaText, func(in *batch.Column) bool { return bytes.IndexByte(in.Data(), 0) < 0 }
	case c.only(transform.TinyintToBoolean) && from.Kind == catalog.Int && to.Kind == catalog.Bool && s.Conventions == job.Pgloader:
		// As a default cast it counts only the values that the boolean does not tell.
		c.cell = c.intToBool
	case c.only(transform.Base64Decode) && from.Kind == catalog.Dynamic && to.Kind == catalog.Bytes && s.Conventions == job.Pgloader:
		c.cell = c.textViaSteps
	case len(c.steps) == 1 && transform.Coarsens(c.steps[0].name) && from.Timed() && sameCells(from, to):
		c.cell, c.spares = c.copyTime, func(in *batch.Column) bool { return len(in.Flaws) == 0 }
	case len(c.steps) > 0:
		c.cell = c.viaText
	case sameCells(from, to):
	case from.Kind == catalog.Int && to.Kind == catalog.Bool:
		c.cell = c.intToBool
	case from.Kind == catalog.Float && to.Kind == catalog.Float && to.Width == 64:
		c.cell = c.widenFloat
	case from.Kind == catalog.Dynamic && to.Kind == catalog.Int && !batch.IsUint64(to):
		c.cell = c.dynamicToInt
	case from.Kind == catalog.Dynamic && to.Kind == catalog.Float:
		c.cell = c.dynamicToFloat
	case from.Kind == catalog.Dynamic:
		c.cell = c.fromDynamic
	default:
		c.cell = c.viaText
	}
	return c
}

// only reports whether a transform is the column's one step.
func (c *column) only(name string) bool { return len(c.steps) == 1 && c.steps[0].name == name }

// sameCells reports whether the cells of one type are already cells of the other.
func sameCells(from, to catalog.Type) bool {
	clocks := func(t catalog.Type) bool { return t.Kind == catalog.Timestamp || t.Kind == catalog.Instant }
	spans := func(t catalog.Type) bool { return t.Kind == catalog.Time || t.Kind == catalog.Duration }
	switch {
	case from.Kind == to.Kind:
		return batch.LayoutOf(from) == batch.LayoutOf(to)
	case clocks(from) && clocks(to), spans(from) && spans(to):
		return true
	case from.Kind == catalog.Dynamic || to.Kind == catalog.Dynamic || to.Kind == catalog.Decimal || to.Kind == catalog.UUID || from.Dated():
		return false
	default:
		return batch.LayoutOf(from) == batch.LayoutBytes && batch.LayoutOf(to) == batch.LayoutBytes
	}
}

func stepsOf(s *Spec, of *transform.Origin) (steps []step) {
	if s.unpads() {
		steps = append(steps, step{name: Padding, apply: transform.RightTrim})
	}
	for _, name := range s.Transforms {
		steps = append(steps, s.using(name, of))
	}
	if s.Zone != "" {
		steps = append(steps, step{name: TimeZone, apply: s.zoning()})
	}
	switch from, to := s.Read, s.Write; {
	case s.Input:
		steps = append(steps, inputSteps(to)...)
	case len(s.Transforms) > 0 && s.given() == catalog.Array && from.Kind != catalog.Array && to.Kind == catalog.JSON:
		steps = append(steps, step{apply: func(dst, text []byte) ([]byte, error) { return value.AppendArrayJSON(dst, text, catalog.Text) }})
	case len(s.Transforms) > 0:
	case from.Kind == catalog.Array && to.Kind == catalog.JSON:
		steps = append(steps, step{apply: func(dst, text []byte) ([]byte, error) { return value.AppendArrayJSON(dst, text, from.Elem.Kind) }})
	case (from.Kind == catalog.JSON || from.Kind == catalog.Text || from.Kind == catalog.Dynamic) && to.Kind == catalog.Array:
		steps = append(steps, step{apply: fromJSONArray(to.Elem.Kind)})
	case from.Kind == catalog.Bits && to.Numeric():
		steps = append(steps, step{apply: rebase(2, 10, 0)})
	case (from.Numeric() || from.Kind == catalog.Bool) && to.Kind == catalog.Bits:
		steps = append(steps, step{apply: rebase(10, 2, int(to.Length))})
	case from.Kind == catalog.Instant && to.Kind == catalog.Text:
		steps = append(steps, step{apply: transform.MarkUTC})
	}
	return steps
}

// fromJSONArray reads an array as engines without arrays and most files hold it. It leaves other text, such as an array's own.
func fromJSONArray(elem catalog.Kind) transform.Func {
	reader := &value.ArrayReader{Elem: elem}
	return func(dst, text []byte) ([]byte, error) {
		if len(text) > 0 && text[0] == '[' && jsontext.Value(text).IsValid() {
			return reader.Append(dst, text)
		}
		return append(dst, text...), nil
	}
}

// take converts the cells of a new batch.
func (c *column) take(in *batch.Column) error {
	if c.interpreter != nil {
		return c.interpreter.convert(in)
	}
	c.convert(in, 1)
	return nil
}

// convert fills or aliases out, and finds the faults.
func (c *column) convert(in *batch.Column, weight int64) {
	c.weight = weight
	c.faults.reset()
	if c.cell == nil || c.spares != nil && c.spares(in) {
		c.out.Alias(in)
		c.borrowed = true
		c.settleFlaws()
	} else {
		c.rewrite(in)
	}
	if c.shifted != 0 {
		c.counts[TimeZone], c.shifted = c.counts[TimeZone]+c.shifted, 0
	}
	values := weight * int64(in.Len()-in.Nulls())
	if c.Read.Nanos() {
		values += weight * int64(len(in.Flaws))
	}
	if c.counts[Retype] += values; c.Read.Offsets {
		c.counts[Offset] += values
	}
	if c.dropsSign() && !c.Verbatim {
		c.countNegativeZeros()
	}
	if c.reparses() && !c.Verbatim {
		c.countLongNumbers()
	}
	if c.Write.Alters != 0 && !c.Verbatim {
		c.alter()
	}
	for _, check := range c.checks {
		check(c.out, &c.faults)
	}
	c.checkNulls(in)
}

func (c *column) rewrite(in *batch.Column) {
	if c.borrowed {
		*c.out, c.borrowed = *batch.NewColumn(c.out.Field), false
	}
	c.out.Reset()
	flaws := in.Flaws
	for i := range in.Len() {
		var err error
		if !in.IsNull(i) {
			err = c.cell(in, i)
		} else if len(flaws) > 0 && flaws[0].Row == i {
			if err = flaws[0].Err; err == nil {
				err = c.fromFlaw(flaws[0].Text)
			}
			flaws = flaws[1:]
		} else if c.fillsNulls {
			err = c.store(true)
		} else {
			c.out.AppendNull()
		}
		if err != nil {
			c.faults.add(i, err)
			c.out.AppendNull()
		}
	}
}

func (c *column) intToBool(in *batch.Column, i int) error {
	if v := in.Int64(i); v == 0 || v == 1 {
		c.out.AppendBool(v == 1)
		return nil
	}
	return c.viaText(in, i)
}

func (c *column) copyTime(in *batch.Column, i int) error {
	c.out.AppendInt64(in.Int64(i))
	return nil
}

func (c *column) widenFloat(in *batch.Column, i int) error {
	c.out.AppendFloat(in.Float(i))
	return nil
}

func (c *column) dynamicToInt(in *batch.Column, i int) error {
	if cell := in.Cell(i); cell.Class() == batch.ClassInt {
		c.out.AppendInt64(cell.Int())
		return nil
	}
	return c.fromDynamic(in, i)
}

func (c *column) dynamicToFloat(in *batch.Column, i int) error {
	if cell := in.Cell(i); cell.Class() == batch.ClassFloat && (c.Write.Width == 64 || float64(float32(cell.Float())) == cell.Float()) {
		c.out.AppendFloat(cell.Float())
		return nil
	}
	return c.fromDynamic(in, i)
}

func (c *column) fromDynamic(in *batch.Column, i int) error {
	if cell := in.Cell(i); cell.Class() == batch.ClassText || cell.Class() == batch.ClassBytes {
		return c.parse(c.out, cell.Bytes())
	}
	return c.viaText(in, i)
}

// textViaSteps spares the cells that are bytes already.
func (c *column) textViaSteps(in *batch.Column, i int) error {
	if in.Cell(i).Class() == batch.ClassBytes {
		return c.fromDynamic(in, i)
	}
	return c.viaText(in, i)
}

func (c *column) viaText(in *batch.Column, i int) error {
	if c.Read.Kind == catalog.Dynamic {
		if c.origin.Kind = catalog.Text; in.Cell(i).Class() == batch.ClassBytes {
			c.origin.Kind = catalog.Bytes
		}
	}
	c.text = c.format(c.text[:0], in, i)
	return c.store(false)
}

// store takes c.text, or else NULL, through the steps into out.
func (c *column) store(null bool) error {
	for _, s := range c.steps {
		apply := s.apply
		if null {
			if apply = s.null; apply == nil {
				continue
			}
		}
		result, err := apply(c.spare[:0], c.text)
		nulled := errors.Is(err, transform.ErrNull)
		if err != nil && !nulled {
			return err
		}
		if s.name != "" && (nulled != null || !nulled && !bytes.Equal(result, c.text)) {
			c.counts[s.name] += c.weight
		}
		if null = nulled; !null {
			c.text, c.spare = result, c.text
		}
	}
	if null {
		c.out.AppendNull()
		return nil
	}
	return c.parse(c.out, c.text)
}

func (c *column) countNegativeZeros() {
	for i := range c.out.Len() {
		if v := c.out.Float(i); v == 0 && math.Signbit(v) {
			c.counts[NegativeZero] += c.weight
		}
	}
}

func (c *column) countLongNumbers() {
	for i := range c.out.Len() {
		if value.FragileJSON(c.out.Bytes(i)) {
			c.counts[LongNumbers] += c.weight
		}
	}
}

func (c *column) checkNulls(in *batch.Column) {
	if !c.NotNull || c.out.Nulls() == len(c.out.Flaws) {
		return
	}
	for i := range c.out.Len() {
		if _, kept := c.out.Flaw(i); kept || !c.out.IsNull(i) {
			continue
		}
		if _, flawed := in.Flaw(i); !flawed && in.IsNull(i) {
			c.faults.add(i, errNull)
		} else if c.Relax {
			c.relaxed += c.weight
		} else if _, empty := slices.BinarySearch(c.emptied, i); empty {
			c.faults.add(i, errEmpty)
		} else {
			c.faults.add(i, errBecomesNull)
		}
	}
}

// rebase rewrites a whole number in another base, with at least so many digits.
func rebase(from, to, digits int) transform.Func {
	return func(dst, text []byte) ([]byte, error) {
		n, ok := new(big.Int).SetString(strings.NewReplacer("true", "1", "false", "0").Replace(string(text)), from)
		if !ok || n.Sign() < 0 {
			return nil, errNotUnsigned
		}
		out := n.Text(to)
		return append(append(dst, strings.Repeat("0", max(0, digits-len(out)))...), out...), nil
	}
}
