package parquet

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/value"
)

// An assembler puts the nested values of one column together from its leaves, as the text of arrays or as JSON.
type assembler struct {
	root *node
	// cursors and scalars are those of its leaves.
	cursors []*cursor
	scalars []scalar
	// limit is where the text passes the limit on a row.
	limit int
	// flawed and bad say what is wrong with a scalar in the value.
	flawed bool
	bad    error
	text   []byte
}

// A scalar takes the values of a leaf to their text.
type scalar struct {
	cell   *batch.Column
	format value.Formatter
}

var errNotJSON = errors.New("has a JSON value in it that is not valid")

func newAssembler(root *node) *assembler {
	a := &assembler{root: root}
	var visit func(n *node)
	visit = func(n *node) {
		if n.shape == scalarShape {
			a.scalars = append(a.scalars, scalar{batch.NewColumn(batch.Field{Type: n.typ}), value.ElementFormatter(n.typ)})
		}
		for _, child := range n.children {
			visit(child)
		}
	}
	visit(root)
	return a
}

// read appends the next row's value, and returns its size.
func (a *assembler) read(c *batch.Column) (size int, _ error) {
	n, text := a.root, c.Buffer()
	start := len(text)
	a.limit, a.flawed, a.bad = start+endpoint.MaxRowBytes, false, nil
	for _, leaf := range a.leaves(n) {
		if !leaf.repeats(0) {
			leaf.fail()
		}
	}
	if a.below(n, n.def) {
		c.AppendNull()
		return 0, a.err()
	}
	if n.typ.Kind == catalog.Array {
		text = a.appendItems(text, n, "{}", a.appendElement)
	} else {
		text = a.appendJSON(text, n)
	}
	switch {
	case len(text) > a.limit:
		return 0, endpoint.ErrRowTooBig
	case a.bad != nil:
		c.AppendBad(string(text[start:]), a.bad)
	case a.flawed && n.typ.Kind == catalog.Array:
		c.AppendFlaw(string(text[start:]))
	default:
		c.Commit(text)
	}
	return len(text) - start, a.err()
}

func (a *assembler) leaves(n *node) []*cursor {
	return a.cursors[n.first-a.root.first : n.end-a.root.first]
}

func (a *assembler) err() error {
	for _, leaf := range a.cursors {
		if leaf.err != nil {
			return leaf.err
		}
	}
	return nil
}

// below reports whether n is not defined up to a level, and then passes the one level that each of its leaves has for that.
func (a *assembler) below(n *node, def int16) bool {
	found := a.leaves(n)[0].def()
	if found >= def {
		return false
	}
	for _, leaf := range a.leaves(n) {
		if leaf.def() != found {
			leaf.fail()
		}
		leaf.take()
	}
	return true
}

// appendItems appends those of a list or a map, between two brackets.
func (a *assembler) appendItems(dst []byte, n *node, brackets string, item func([]byte, *node) []byte) []byte {
	if dst = append(dst, brackets[0]); !a.below(n, n.def+1) {
		for dst = item(dst, n); len(dst) <= a.limit && a.leaves(n)[0].repeats(n.rep); {
			dst = item(append(dst, ','), n)
		}
	}
	return append(dst, brackets[1])
}

// scalar returns the text of the next value of a leaf, until the next call. ok is false for NULL.
func (a *assembler) scalar(n *node) (text []byte, ok bool) {
	number, bytes, ok := a.leaves(n)[0].take()
	if !ok {
		return nil, false
	}
	s := a.scalars[n.first-a.root.first]
	s.cell.Reset()
	if n.decode(s.cell, number, bytes); len(s.cell.Flaws) > 0 {
		flaw := s.cell.Flaws[0]
		if a.flawed = true; flaw.Err != nil {
			a.bad = fmt.Errorf("has an element that %w", flaw.Err)
		}
		if a.text = append(a.text[:0], flaw.Text...); n.typ.Kind == catalog.Instant {
			a.text = append(a.text, "+00"...)
		}
		return a.text, true
	}
	a.text = s.format(a.text[:0], s.cell, 0)
	return a.text, !s.cell.IsNull(0)
}

func (a *assembler) appendElement(dst []byte, list *node) []byte {
	if text, ok := a.scalar(list.children[0]); ok {
		return value.AppendFormatted(dst, text, list.typ.Elem.Kind)
	}
	return append(dst, "NULL"...)
}

func (a *assembler) appendJSON(dst []byte, n *node) []byte {
	switch {
	case n.shape == scalarShape:
		return a.appendScalar(dst, n)
	case a.below(n, n.def):
		return append(dst, "null"...)
	case n.shape == listShape:
		return a.appendItems(dst, n, "[]", func(dst []byte, n *node) []byte { return a.appendJSON(dst, n.children[0]) })
	case n.shape == mapShape:
		return a.appendItems(dst, n, "{}", a.appendEntry)
	}
	separator := byte('{')
	for _, member := range n.children {
		dst = a.appendJSON(append(value.AppendJSONString(append(dst, separator), []byte(member.name)), ':'), member)
		separator = ','
	}
	return append(dst, '}')
}

// appendEntry makes a key that is no string one of its JSON text.
func (a *assembler) appendEntry(dst []byte, n *node) []byte {
	start := len(dst)
	if dst = a.appendJSON(dst, n.children[0]); len(dst) == start || dst[start] != '"' {
		a.text = append(a.text[:0], dst[start:]...)
		dst = value.AppendJSONString(dst[:start], a.text)
	}
	return a.appendJSON(append(dst, ':'), n.children[1])
}

func (a *assembler) appendScalar(dst []byte, n *node) []byte {
	switch text, ok := a.scalar(n); {
	case !ok:
		return append(dst, "null"...)
	case n.typ.Kind == catalog.JSON:
		if !json.Valid(text) {
			a.bad = errNotJSON
		}
		return append(dst, text...)
	case n.typ.Kind == catalog.Bool, n.typ.Numeric() && !value.NonFinite(text):
		return append(dst, text...)
	default:
		return value.AppendJSONString(dst, text)
	}
}
