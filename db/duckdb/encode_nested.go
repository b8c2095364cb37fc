//go:build cgo

package duckdb

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	capi "github.com/duckdb/duckdb-go-bindings"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect/duckdb"
	"github.com/decantdb/decant/value"
)

// nestedEncoder reads an array, or JSON as jsonPrinter writes it.
func nestedEncoder(t catalog.Type, shape duckdb.Shape) encoder {
	root := newNode(shape)
	var text bytes.Buffer
	var list []byte
	in := jsontext.NewDecoder(&text)
	return func(v vector, at int, c *batch.Column, i int) (err error) {
		doc := c.Bytes(i)
		if t.Kind == catalog.Array {
			// Each element stays text.
			if list, err = value.AppendArrayJSON(list[:0], doc, catalog.Text); err != nil {
				return err
			}
			doc = list
		}
		text.Reset()
		text.Write(doc)
		in.Reset(&text)
		if err := root.fill(in, v.handle, at); err != nil {
			return fmt.Errorf("does not fit %s: %w", shape.Native, err)
		}
		return nil
	}
}

// A node fills the vectors of one part of a nested type. Those of a list move as it grows, so it is given handles.
type node struct {
	duckdb.Shape
	parts []*node
	set   func(v vector, at int, text []byte) error
}

func newNode(s duckdb.Shape) *node {
	n := &node{Shape: s, set: textSetter(duckdb.ParseType(s.Native))}
	for _, part := range s.Parts {
		n.parts = append(n.parts, newNode(part))
	}
	return n
}

var (
	errNesting = errors.New("it is nested otherwise")
	errMembers = errors.New("it has other members")
)

func child(v capi.Vector, n int) capi.Vector { return capi.StructVectorGetChild(v, capi.IdxT(n)) }

// fill puts the next value of a document in cell at.
func (n *node) fill(in *jsontext.Decoder, v capi.Vector, at int) error {
	opening := jsontext.Kind('{')
	if n.Nesting == duckdb.List || n.Nesting == duckdb.Tuple {
		opening = '['
	}
	token, err := in.ReadToken()
	switch kind := token.Kind(); {
	case err != nil:
		return err
	case kind == 'n':
		n.clear(v, at)
		return nil
	case n.Nesting == duckdb.Leaf && kind != '{' && kind != '[':
		return n.set(vectorOf(v), at, []byte(token.String()))
	case n.Nesting == duckdb.Leaf || kind != opening:
		return errNesting
	case n.Nesting == duckdb.List || n.Nesting == duckdb.Map:
		err = n.fillList(in, v, at)
	default:
		err = n.fillMembers(in, v, at)
	}
	if err == nil {
		_, err = in.ReadToken()
	}
	return err
}

func more(in *jsontext.Decoder) bool { return in.PeekKind() != ']' && in.PeekKind() != '}' }

func (n *node) fillList(in *jsontext.Decoder, v capi.Vector, at int) (err error) {
	start := capi.ListVectorGetSize(v)
	end := start
	for ; err == nil && more(in); end++ {
		if capi.ListVectorReserve(v, end+1) != capi.StateSuccess || capi.ListVectorSetSize(v, end+1) != capi.StateSuccess {
			return errMemory
		}
		items := capi.ListVectorGetChild(v)
		if n.Nesting == duckdb.List {
			err = n.parts[0].fill(in, items, int(end))
			continue
		}
		key, failed := in.ReadToken()
		if err = failed; err == nil {
			err = n.parts[0].set(vectorOf(child(items, 0)), int(end), []byte(key.String()))
		}
		if err == nil {
			err = n.parts[1].fill(in, child(items, 1), int(end))
		}
	}
	*cell[listCell](vectorOf(v), at) = listCell{uint64(start), uint64(end - start)}
	return err
}

// fillMembers makes NULL of those that the document lacks.
func (n *node) fillMembers(in *jsontext.Decoder, v capi.Vector, at int) error {
	filled, count := make([]bool, len(n.parts)), 0
	for ; more(in); count++ {
		which := count
		if n.Names != nil {
			name, err := in.ReadToken()
			if err != nil {
				return err
			}
			which = slices.Index(n.Names, name.String())
		}
		if which < 0 || which >= len(n.parts) {
			return errMembers
		}
		if filled[which] = true; n.Nesting == duckdb.Union {
			*cell[uint8](vectorOf(child(v, 0)), at) = uint8(which)
		}
		if err := n.parts[which].fill(in, n.member(v, which), at); err != nil {
			return err
		}
	}
	if n.Nesting == duckdb.Union && count != 1 {
		return errMembers
	}
	for i, part := range n.parts {
		if !filled[i] {
			part.clear(n.member(v, i), at)
		}
	}
	return nil
}

// member skips the tag of a union.
func (n *node) member(v capi.Vector, which int) capi.Vector {
	if n.Nesting == duckdb.Union {
		which++
	}
	return child(v, which)
}

// clear makes a cell NULL, and with it its members, as DuckDB requires.
func (n *node) clear(v capi.Vector, at int) {
	own := writableVector(v)
	switch own.setNull(at); n.Nesting {
	case duckdb.List, duckdb.Map:
		*cell[listCell](own, at) = listCell{}
		return
	case duckdb.Union:
		writableVector(child(v, 0)).setNull(at)
	}
	for i, part := range n.parts {
		part.clear(n.member(v, i), at)
	}
}
