package records

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/value"
)

// A printer appends the text of value i of the array that it was made for.
type printer func(dst []byte, i int) []byte

// A nesting prints the values of one nested column, and notes what is wrong with the scalars in the last.
type nesting struct {
	flawed bool
	bad    error
}

var errNotJSON = errors.New("has a JSON value in it that is not valid")

// nestedOf makes a list of scalars an array, and any other nested value JSON.
func nestedOf(of arrow.DataType) (catalog.Type, binder, error) {
	t, n := catalog.Type{Kind: catalog.JSON, Native: of.String(), Holds: textHolds}, &nesting{}
	bind, err := n.jsonOf(arrow.Field{Type: of})
	if list, ok := of.(arrow.ListLikeType); ok && err == nil && !nested(list.ElemField()) {
		elem, bindElem, _ := columnOf(list.ElemField()) // jsonOf has taken it
		if listable(elem) {
			t.Kind, t.Flat, t.Elem, bind = catalog.Array, true, &elem, n.arrayOf(elem, bindElem)
		}
	}
	return t, func(a arrow.Array) decoder {
		appendValue := bind(a)
		return func(c *batch.Column, i int) {
			*n = nesting{}
			switch start, text := len(c.Buffer()), appendValue(c.Buffer(), i); {
			case n.bad != nil:
				c.AppendBad(string(text[start:]), n.bad)
			case n.flawed && t.Kind == catalog.Array:
				c.AppendFlaw(string(text[start:]))
			default:
				c.Commit(text)
			}
		}
	}, err
}

func nested(f arrow.Field) bool {
	storage, _ := storageOf(f)
	_, isList := storage.(arrow.ListLikeType)
	return isList || storage.ID() == arrow.STRUCT
}

// scalars returns what gives the text of a value, which is valid until the next call. ok is false for NULL.
func (n *nesting) scalars(t catalog.Type, decode decoder) func(i int) (text []byte, ok bool) {
	cell, format := batch.NewColumn(batch.Field{Type: t}), value.ElementFormatter(t)
	var text []byte
	return func(i int) ([]byte, bool) {
		cell.Reset()
		if decode(cell, i); len(cell.Flaws) > 0 {
			flaw := cell.Flaws[0]
			if n.flawed = true; flaw.Err != nil {
				n.bad = fmt.Errorf("has an element that %w", flaw.Err)
			}
			if text = append(text[:0], flaw.Text...); t.Kind == catalog.Instant {
				text = append(text, "+00"...)
			}
			return text, true
		} else if cell.IsNull(0) {
			return nil, false
		}
		text = format(text[:0], cell, 0)
		return text, true
	}
}

// items prints those of a list or a map, between two brackets.
func items(list array.ListLike, brackets string, item printer) printer {
	return func(dst []byte, i int) []byte {
		dst = append(dst, brackets[0])
		start, end := list.ValueOffsets(i)
		for at := start; at < end; at++ {
			if at > start {
				dst = append(dst, ',')
			}
			dst = item(dst, int(at))
		}
		return append(dst, brackets[1])
	}
}

func (n *nesting) arrayOf(elem catalog.Type, bind binder) func(arrow.Array) printer {
	return func(a arrow.Array) printer {
		list := a.(array.ListLike)
		textOf := n.scalars(elem, bind(list.ListValues()))
		return items(list, "{}", func(dst []byte, i int) []byte {
			if text, ok := textOf(i); ok {
				return value.AppendFormatted(dst, text, elem.Kind)
			}
			return append(dst, "NULL"...)
		})
	}
}

// jsonOf prints lists as arrays, and structs and maps as objects.
func (n *nesting) jsonOf(f arrow.Field) (func(arrow.Array) printer, error) {
	if !nested(f) {
		t, bind, err := columnOf(f)
		return func(a arrow.Array) printer { return n.jsonScalars(t, bind(a)) }, err
	}
	storage, _ := storageOf(f)
	fields := storage.(arrow.NestedType).Fields()
	if m, ok := storage.(*arrow.MapType); ok {
		fields = []arrow.Field{m.KeyField(), m.ItemField()}
	}
	parts := make([]func(arrow.Array) printer, len(fields))
	for i, part := range fields {
		var err error
		if parts[i], err = n.jsonOf(part); err != nil {
			return nil, err
		}
	}
	return func(a arrow.Array) printer {
		if extended, ok := a.(array.ExtensionArray); ok {
			a = extended.Storage()
		}
		var appendValue printer
		switch a := a.(type) {
		case *array.Struct:
			appendValue = members(a, fields, parts)
		case *array.Map:
			pairs := a.ListValues().(*array.Struct)
			appendValue = items(a, "{}", entries(parts[0](pairs.Field(0)), parts[1](pairs.Field(1))))
		case array.ListLike:
			appendValue = items(a, "[]", parts[0](a.ListValues()))
		}
		return func(dst []byte, i int) []byte {
			if a.IsNull(i) {
				return append(dst, "null"...)
			}
			return appendValue(dst, i)
		}
	}, nil
}

func members(a *array.Struct, fields []arrow.Field, parts []func(arrow.Array) printer) printer {
	names, printers := make([][]byte, len(parts)), make([]printer, len(parts))
	for m, part := range parts {
		if m > 0 {
			names[m] = []byte{','}
		}
		names[m], printers[m] = append(value.AppendJSONString(names[m], []byte(fields[m].Name)), ':'), part(a.Field(m))
	}
	return func(dst []byte, i int) []byte {
		dst = append(dst, '{')
		for m, member := range printers {
			dst = member(append(dst, names[m]...), i)
		}
		return append(dst, '}')
	}
}

// entries makes a key that is no string one of its JSON text.
func entries(keys, values printer) printer {
	var key []byte
	return func(dst []byte, i int) []byte {
		if key = keys(key[:0], i); len(key) > 0 && key[0] == '"' {
			dst = append(dst, key...)
		} else {
			dst = value.AppendJSONString(dst, key)
		}
		return values(append(dst, ':'), i)
	}
}

func (n *nesting) jsonScalars(t catalog.Type, decode decoder) printer {
	textOf := n.scalars(t, decode)
	return func(dst []byte, i int) []byte {
		switch text, ok := textOf(i); {
		case !ok:
			return append(dst, "null"...)
		case t.Kind == catalog.JSON:
			if !json.Valid(text) {
				n.bad = errNotJSON
			}
			return append(dst, text...)
		case t.Kind == catalog.Bool, t.Numeric() && !value.NonFinite(text):
			return append(dst, text...)
		default:
			return value.AppendJSONString(dst, text)
		}
	}
}
