package notation

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/internal/text"
	"github.com/decantdb/decant/value"
)

var errNotJSON = errors.New("is not valid JSON")

// A Reading is how the cells of a column are understood. It is safe for concurrent use.
type Reading struct {
	// Profile's Type is that of the batch columns that it appends to.
	Profile *catalog.Profile
	// Stray means that the column is text only because of a few cells, as the Profile's Note says.
	Stray bool
	// Gapped means that all those cells are such as N/A.
	Gapped bool
	// Zoned reads the canonical text of a time, if the wanted type has a Zone.
	Zoned value.Parser

	options Options
	// parse gets cells that are trimmed and not empty. It is nil for text, which stays as it is.
	parse value.Parser
}

// Verbatim reads cells as text, for a column that has not been settled or is asked for as text.
var Verbatim = &Reading{Profile: &catalog.Profile{Type: textType}}

var textType = catalog.Type{Kind: catalog.Text, Holds: catalog.NUL}

// Settle decides how to read the columns of one table. One whose own cells leave that open follows
// the others, if they agree. Otherwise the error is an *endpoint.AmbiguousError for each such column, joined.
func Settle(columns []*Column) ([]*Reading, error) {
	var marks, orders precedent
	for _, c := range columns {
		if c.stray.text != "" {
			continue
		} else if c.dated() {
			// Dates with dots say nothing about those with slashes.
			if c.dates.has(undotted) {
				orders.add(c.wanted.Name, &c.dates.choice)
			}
		} else if c.numeric() && !c.coded(c.numbers.way()) {
			marks.add(c.wanted.Name, &c.numbers.choice)
		}
	}
	readings, errs := make([]*Reading, len(columns)), make([]error, len(columns))
	for i, c := range columns {
		readings[i], errs[i] = c.settle(&marks, &orders)
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return readings, nil
}

func (c *Column) settle(marks, orders *precedent) (r *Reading, err error) {
	p := &catalog.Profile{Longest: int64(c.longest), LongestBytes: int64(c.longestBytes), Nulls: c.nulls, Filled: !c.blanks, FragileJSON: c.fragile}
	r = &Reading{Profile: p, options: c.options}
	kind := c.kind()
	switch way, _ := c.numberWay(marks); {
	case kind == catalog.Decimal && c.coded(way):
		kind, p.Note = catalog.Text, c.codedNote()
	case c.stray.text != "":
		if r.Stray = kind != catalog.Text && c.strays <= maxStrays && c.values > c.strays; r.Stray {
			p.Note = fmt.Sprintf("it stays text because of %s", c.stray)
			if isPlaceholder([]byte(c.stray.text)) {
				p.Note += ", which --null can make NULL"
			}
		}
		r.Gapped, kind = kind != catalog.Text && c.strays == 0, catalog.Text
	case kind == catalog.Text && c.open&dates != 0 && c.dates.obstacle() != "":
		p.Note = "it stays text, as " + c.dates.obstacle()
	}
	switch p.Type.Kind = kind; kind {
	case catalog.Int, catalog.Decimal, catalog.Float:
		err = c.settleNumbers(r, marks)
	case catalog.Date, catalog.Timestamp, catalog.Instant:
		err = c.settleDates(r, orders)
	case catalog.Time, catalog.Duration:
		if r.parse = parseTime; !c.infer || c.words&fineClock != 0 {
			p.Type.Scale = 6
		}
		if c.options.fine {
			r.parse, p.Type.Scale = parseFineTime, c.wanted.Type.Scale
		}
	case catalog.Bool, catalog.UUID:
		r.parse = value.ParserOf(p.Type)
	case catalog.Bytes, catalog.Geometry:
		p.Longest, p.Notation, r.parse = p.LongestBytes, &catalog.Notation{}, binaryParser(kind)
	case catalog.JSON:
		r.parse = parseJSON
	case catalog.Array, catalog.Interval, catalog.Bits:
		// No bits are a value too, where their number may vary.
		if p.Type = textType; kind != catalog.Bits || c.wanted.Type.Fixed {
			r.parse = value.ParserOf(textType)
		}
	default:
		if p.Type = textType; c.nul {
			p.Seen = catalog.NUL
		}
	}
	p.Nulls = p.Nulls || c.blanks && r.parse != nil && kind != catalog.Bytes
	return r, err
}

// kind is the wanted one, or else what the cells look like: Decimal for all numbers, and Date for all dates.
func (c *Column) kind() catalog.Kind {
	switch {
	case !c.infer:
		return c.wanted.Type.Kind
	case c.values == 0:
	case c.dated():
		return catalog.Date
	case c.numeric():
		return catalog.Decimal
	case c.open&clocks != 0 && c.words&fullClock != 0:
		return catalog.Time
	case c.open&booleans != 0 && c.words.boolean():
		return catalog.Bool
	case c.open&uuids != 0:
		return catalog.UUID
	}
	return catalog.Text
}

// orText ends the advice for an ambiguous column.
func (c *Column) orText() string {
	if !c.infer {
		return ""
	}
	return " (or keep it as it is written, with a --cast to text)"
}

// answers takes two readings, each with the value of the flag that chooses it.
func (c *Column) answers(flag, one, choosesOne, other, choosesOther string) []endpoint.Reading {
	answers := []endpoint.Reading{{Meaning: one, Flag: flag, Value: choosesOne}, {Meaning: other, Flag: flag, Value: choosesOther}}
	if c.infer {
		answers = append(answers, endpoint.AsText(c.wanted.Name))
	}
	return answers
}

// Parse appends a cell to c. On an error, which says what is wrong with the cell, c is unchanged.
func (r *Reading) Parse(c *batch.Column, cell []byte) error {
	switch {
	case r.parse == nil:
		c.AppendBytes(cell)
		return nil
	case r.Profile.Type.Kind == catalog.Bytes:
		return r.parse(c, cell)
	}
	trimmed := r.options.trim(cell)
	switch {
	case len(trimmed) == 0:
		c.AppendNull()
		return nil
	case r.Profile.Type.Kind == catalog.JSON:
		return r.parse(c, cell)
	}
	return r.parse(c, trimmed)
}

// Parser returns a function that does as Parse does, with less to decide for each cell.
func (r *Reading) Parser() value.Parser {
	if r.parse == nil {
		return value.ParserOf(textType)
	}
	parse := r.parse
	return func(c *batch.Column, cell []byte) error {
		if isBare(cell) {
			return parse(c, cell)
		}
		return r.Parse(c, cell)
	}
}

// Append appends a cell to c, as a bad one if it is no value of the type.
func (r *Reading) Append(c *batch.Column, cell []byte, at Place) {
	if err := r.Parse(c, cell); err != nil {
		AppendBad(c, cell, at, err)
	}
}

// AppendBad appends a cell that a parser has refused, with its place in the reason.
func AppendBad(c *batch.Column, cell []byte, at Place, reason error) {
	c.AppendBad(string(cell), fmt.Errorf("%w (%s)", reason, at))
}

func parseTime(c *batch.Column, cell []byte) error {
	micros, err := value.ParseDuration(cell)
	if err != nil {
		var ok bool
		if micros, ok = text.ParseClock(cell); !ok {
			return err
		}
	}
	c.AppendInt64(micros)
	return nil
}

func parseFineTime(c *batch.Column, cell []byte) error {
	micros, nanos, err := value.ParseFine(catalog.Duration, cell)
	if err != nil {
		return parseTime(c, cell)
	}
	value.AppendTime(c, micros, nanos)
	return nil
}

func parseJSON(c *batch.Column, cell []byte) error {
	if !json.Valid(cell) {
		return errNotJSON
	}
	c.AppendBytes(cell)
	return nil
}

// binaryParser reads \x and hexadecimal digits. Other text is its own bytes, or for a geometry bare digits, as PostGIS prints them.
func binaryParser(kind catalog.Kind) value.Parser {
	marked := text.Style{}.Parser(catalog.Type{Kind: kind})
	return func(c *batch.Column, cell []byte) error {
		if !bytes.HasPrefix(cell, []byte(`\x`)) {
			if kind == catalog.Bytes {
				c.AppendBytes(cell)
				return nil
			}
			if buffer, err := hex.AppendDecode(c.Buffer(), cell); err == nil {
				c.Commit(buffer)
				return nil
			}
		}
		return marked(c, cell)
	}
}
