//go:build cgo

package duckdb

import (
	"strconv"

	capi "github.com/duckdb/duckdb-go-bindings"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect/duckdb"
	"github.com/decantdb/decant/value"
)

// Nested values are printed here, from leaves of text: DuckDB's own JSON has bare NaNs, and changes the numbers of documents within it.

func elements(list vector) vector { return vectorOf(capi.ListVectorGetChild(list.handle)) }

// member also gives a map's keys and values from its elements, and a union's tag and then its members.
func member(v vector, n int) vector {
	return vectorOf(capi.StructVectorGetChild(v.handle, capi.IdxT(n)))
}

// appendEach appends the elements of a list, with commas between them.
func appendEach(dst []byte, list listCell, one func(dst []byte, i int) []byte) []byte {
	for n := range int(list.length) {
		if n > 0 {
			dst = append(dst, ',')
		}
		dst = one(dst, int(list.offset)+n)
	}
	return dst
}

// arrayPrinter prints a list as the canonical text of an array.
func arrayPrinter(elem catalog.Type) printer {
	return func(dst []byte, v vector, i int) []byte {
		items := elements(v)
		return append(appendEach(append(dst, '{'), *cell[listCell](v, i), func(dst []byte, i int) []byte {
			switch {
			case items.null(i):
				return append(dst, "NULL"...)
			case elem.Kind == catalog.Bool:
				return append(dst, items.bytes(i)[0])
			case elem.Kind == catalog.Float:
				number, err := strconv.ParseFloat(string(items.bytes(i)), elem.Width)
				if err != nil { // -nan
					return appendNumber(dst, items.bytes(i))
				}
				return value.AppendFloatElement(dst, number, elem.Width)
			case elem.Numeric():
				return appendNumber(dst, items.bytes(i))
			}
			return value.AppendElement(dst, items.bytes(i))
		}), '}')
	}
}

func appendQuoted[T []byte | string](dst []byte, text T) []byte {
	dst, _ = jsontext.AppendQuote(dst, text) // DuckDB's text is UTF-8
	return dst
}

// jsonPrinter prints lists and tuples as arrays, structs and maps as objects, and a union as an object with one member.
func jsonPrinter(s duckdb.Shape) printer {
	parts := make([]printer, len(s.Parts))
	for i, part := range s.Parts {
		parts[i] = jsonPrinter(part)
	}
	named := func(dst []byte, n int, v vector, i int) []byte {
		return parts[n](append(appendQuoted(dst, s.Names[n]), ':'), v, i)
	}
	all, leaf := listCell{length: uint64(len(parts))}, leafPrinter(s)
	return func(dst []byte, v vector, i int) []byte {
		if v.null(i) {
			return append(dst, "null"...)
		}
		switch s.Nesting {
		case duckdb.List:
			items := elements(v)
			return append(appendEach(append(dst, '['), *cell[listCell](v, i), func(dst []byte, i int) []byte { return parts[0](dst, items, i) }), ']')
		case duckdb.Tuple:
			return append(appendEach(append(dst, '['), all, func(dst []byte, n int) []byte { return parts[n](dst, member(v, n), i) }), ']')
		case duckdb.Struct:
			return append(appendEach(append(dst, '{'), all, func(dst []byte, n int) []byte { return named(dst, n, member(v, n), i) }), '}')
		case duckdb.Map:
			keys, values := member(elements(v), 0), member(elements(v), 1)
			return append(appendEach(append(dst, '{'), *cell[listCell](v, i), func(dst []byte, i int) []byte {
				return parts[1](append(appendQuoted(dst, keys.bytes(i)), ':'), values, i)
			}), '}')
		case duckdb.Union:
			tag := int(*cell[uint8](member(v, 0), i))
			return append(named(append(dst, '{'), tag, member(v, 1+tag), i), '}')
		}
		return leaf(dst, v, i)
	}
}

// leafPrinter keeps the types that JSON has. A document becomes a string, which tells its null from NULL.
func leafPrinter(s duckdb.Shape) printer {
	t := duckdb.ParseType(s.Native)
	var number []byte
	return func(dst []byte, v vector, i int) []byte {
		text := v.bytes(i)
		if t.Numeric() {
			number = appendNumber(number[:0], text)
			text = number
		}
		if t.Kind == catalog.Bool || t.Numeric() && !value.NonFinite(text) {
			return append(dst, text...)
		}
		return appendQuoted(dst, text)
	}
}
