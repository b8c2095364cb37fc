package jsonl

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/internal/notation"
	"github.com/decantdb/decant/value"
)

// A shape is a set of things that were seen among a key's values.
type shape uint8

const (
	null shape = 1 << iota
	boolean
	number
	nested
	// Strings are empty, or the name of a number such as NaN, or words.
	empty
	nonFinite
	words

	quoted = empty | nonFinite | words
)

// parsedDepth is the nesting that every engine which stores documents parsed can take.
const parsedDepth = 100

// A column is what the scan found under one key.
type column struct {
	key string
	// given counts the objects that have the key.
	given            int64
	seen             shape
	numbers, strings *notation.Column
	// These describe the values as they are written.
	longest, longestBytes int
	fragile               bool
}

func newColumn(key string, o notation.Options) *column {
	c := &column{key: key, numbers: notation.NewColumn(batch.Field{Name: key}, o)}
	o.Strings = true
	c.strings = notation.NewColumn(batch.Field{Name: key}, o)
	return c
}

func (c *column) add(raw []byte, buffer *[]byte) {
	if c.given++; len(raw) > c.longest {
		c.longest, c.longestBytes = max(c.longest, utf8.RuneCount(raw)), max(c.longestBytes, len(raw))
	}
	switch raw[0] {
	case 'n':
		c.seen |= null
	case 't', 'f':
		c.seen |= boolean
	case '{', '[':
		c.seen |= nested
		c.fragile = c.fragile || value.FragileJSON(raw) || !value.PlainJSON(raw, parsedDepth)
	case '"':
		text := unquote(buffer, raw)
		switch c.strings.Add(text, 0); string(text) {
		case "":
			c.seen |= empty
		case "NaN", "Infinity", "-Infinity":
			c.seen |= nonFinite
			c.numbers.Add(text, 0)
		default:
			c.seen |= words
		}
	default:
		c.seen |= number
		c.numbers.AddNumber(raw, string(raw) == "-0" || string(raw) == "-0.0")
		c.fragile = c.fragile || (len(raw) > 15 || slices.Contains(raw, 'e') || slices.Contains(raw, 'E')) && value.FragileJSON(raw)
	}
}

func settleOne(c *notation.Column) *notation.Reading {
	readings, _ := notation.Settle([]*notation.Column{c}) // canonical cells are never ambiguous
	return readings[0]
}

// infer returns the reading of a column's numbers or strings, if that is all it has. Otherwise it names the kind that holds its values.
func (c *column) infer() (*notation.Reading, catalog.Kind) {
	switch seen := c.seen &^ null; {
	case seen == boolean:
		return nil, catalog.Bool
	case seen&^nonFinite == number:
		if r := settleOne(c.numbers); r.Profile.Type.Numeric() {
			return r, r.Profile.Type.Kind
		}
	case seen&^quoted == 0:
		if r := settleOne(c.strings); seen&empty == 0 && r.Profile.Type.Kind != catalog.Text {
			return r, r.Profile.Type.Kind
		}
		return nil, catalog.Text
	}
	return nil, catalog.JSON
}

// Settle reads the files again only for strings that are wanted as numbers or dates of another kind than they look like.
func (t *table) Settle(ctx context.Context, wanted []batch.Field, _ int) ([]*catalog.Profile, error) {
	found, fresh := make([]*notation.Reading, len(wanted)), make([]*notation.Column, len(wanted))
	again := map[string]*notation.Column{}
	for i, f := range wanted {
		c, err := t.column(f.Name)
		if err != nil {
			return nil, err
		}
		inferred, kind := c.infer()
		if f.Type.Kind == "" {
			found[i], f.Type.Kind = inferred, kind
		} else if f.Type.Kind == kind && !f.Type.Numeric() {
			found[i] = inferred
		}
		if fresh[i] = notation.NewColumn(f, t.options); found[i] == nil && c.seen&quoted != 0 && (f.Type.Numeric() || f.Type.Dated()) {
			again[c.key] = fresh[i]
		}
	}
	if err := t.rescan(ctx, again); err != nil {
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	profiles := make([]*catalog.Profile, len(wanted))
	for i, f := range wanted {
		if found[i] == nil {
			found[i] = settleOne(fresh[i])
		}
		t.readings[f.Name] = t.columns[f.Name].reading(found[i], f.Type, t.described.Rows)
		profiles[i] = t.readings[f.Name].profile
	}
	return profiles, nil
}

func (t *table) rescan(ctx context.Context, columns map[string]*notation.Column) error {
	if len(columns) == 0 {
		return nil
	}
	var keys []string
	for key := range columns {
		keys = append(keys, key)
	}
	c, err := newCursor(ctx, t.parts, t.encoding, endpoint.Chunk{}, keys)
	if err != nil {
		return err
	}
	var buffer []byte
	return c.each(func(int) {
		for _, at := range c.given {
			if raw := c.values[at]; raw[0] == '"' {
				columns[keys[at]].Add(unquote(&buffer, raw), c.records.line)
			}
		}
	})
}

// reading completes a notation with what the scan found, and names what is not kept as it is written.
func (c *column) reading(base *notation.Reading, wanted catalog.Type, rows int64) *reading {
	p := *base.Profile
	r := &reading{profile: &p, parse: base.Parse}
	p.Longest, p.LongestBytes, p.FragileJSON = int64(c.longest), int64(c.longestBytes), c.fragile
	p.Nulls = c.seen&null != 0 || c.given < rows
	var notes []string
	note := func(applies bool, text string) {
		if applies {
			notes = append(notes, text)
		}
	}
	note(p.Note != "" && !p.Type.Numeric(), p.Note)
	texts, others := c.seen&quoted != 0, c.seen&(boolean|number|nested) != 0
	switch kind := p.Type.Kind; {
	case wanted.Kind == catalog.Array:
		r.elem = wanted.Elem
	case kind == catalog.JSON:
		r.keepsNull, p.Type.Holds = c.given < rows, catalog.NUL
		note(wanted.Kind == "" && c.seen&^null != nested, "no other type holds all its values as they are, so each is kept as JSON")
		note(c.seen&null != 0 && r.keepsNull, "null is the JSON null, and a missing key NULL")
		note(c.seen&null != 0 && !r.keepsNull, "null becomes NULL, not the JSON null")
	case kind == catalog.Text:
		p.Seen |= settleOne(c.strings).Profile.Seen & catalog.NUL
		note(texts && others, "values that are not strings become their JSON text, so that 1 and \"1\" are the same")
	case p.Type.Numeric():
		numbers := settleOne(c.numbers).Profile
		p.Whole, p.Fraction, p.Huge = max(p.Whole, numbers.Whole), max(p.Fraction, numbers.Fraction), p.Huge || numbers.Huge
		note(c.seen&words != 0, "strings are read as numbers")
	}
	if c.seen&empty != 0 && p.Type.Kind != catalog.JSON {
		probe := batch.NewColumn(batch.Field{Type: p.Type})
		note(base.Parse(probe, nil) == nil && probe.IsNull(0), "empty strings become NULL")
	}
	p.Note = strings.Join(notes, "; ")
	return r
}
