//go:build cgo

package duckdb

import (
	"slices"
	"time"

	capi "github.com/duckdb/duckdb-go-bindings"

	"github.com/decantdb/decant/value"
)

// nestedPrinter prints lists and tuples as arrays, structs and maps as objects, and a union as an object with one member.
// It is nil if some part has no reader.
func nestedPrinter(t capi.LogicalType, zone *time.Location) printer {
	var parts []printer
	var names []string
	add := func(name string, part capi.LogicalType) {
		defer capi.DestroyLogicalType(&part)
		parts, names = append(parts, nestedPrinter(part, zone)), append(names, name)
	}
	named := func(dst []byte, n int, v vector, i int) []byte {
		return parts[n](append(appendQuoted(dst, names[n]), ':'), v, i)
	}
	array := func(dst []byte, items vector, span listCell) []byte {
		return append(appendEach(append(dst, '['), span, func(dst []byte, i int) []byte { return parts[0](dst, items, i) }), ']')
	}
	var whole printer
	switch capi.GetTypeId(t) {
	case capi.TypeList:
		add("", capi.ListTypeChildType(t))
		whole = func(dst []byte, v vector, i int) []byte { return array(dst, elements(v), *cell[listCell](v, i)) }
	case capi.TypeArray:
		add("", capi.ArrayTypeChildType(t))
		size := uint64(capi.ArrayTypeArraySize(t))
		whole = func(dst []byte, v vector, i int) []byte {
			return array(dst, vectorOf(capi.ArrayVectorGetChild(v.handle)), listCell{uint64(i) * size, size})
		}
	case capi.TypeMap:
		add("", capi.MapTypeKeyType(t))
		add("", capi.MapTypeValueType(t))
		whole = func(dst []byte, v vector, i int) []byte {
			keys, values := member(elements(v), 0), member(elements(v), 1)
			return append(appendEach(append(dst, '{'), *cell[listCell](v, i), func(dst []byte, i int) []byte {
				key := parts[0](nil, keys, i)
				if key[0] != '"' {
					key = appendQuoted(nil, key)
				}
				return parts[1](append(append(dst, key...), ':'), values, i)
			}), '}')
		}
	case capi.TypeStruct:
		for n := range capi.StructTypeChildCount(t) {
			add(capi.StructTypeChildName(t, n), capi.StructTypeChildType(t, n))
		}
		all := listCell{length: uint64(len(parts))}
		whole = func(dst []byte, v vector, i int) []byte {
			if len(names) > 0 && names[0] == "" {
				return append(appendEach(append(dst, '['), all, func(dst []byte, n int) []byte { return parts[n](dst, member(v, n), i) }), ']')
			}
			return append(appendEach(append(dst, '{'), all, func(dst []byte, n int) []byte { return named(dst, n, member(v, n), i) }), '}')
		}
	case capi.TypeUnion:
		for n := range capi.UnionTypeMemberCount(t) {
			add(capi.UnionTypeMemberName(t, n), capi.UnionTypeMemberType(t, n))
		}
		whole = func(dst []byte, v vector, i int) []byte {
			tag := int(*cell[uint8](member(v, 0), i))
			return append(named(append(dst, '{'), tag, member(v, 1+tag), i), '}')
		}
	default:
		if kind, read := readerOf(t, zone); read != nil {
			whole = func(dst []byte, v vector, i int) []byte { return value.AppendAnyJSON(dst, read(v, i), kind) }
		}
	}
	if whole == nil || slices.ContainsFunc(parts, func(part printer) bool { return part == nil }) {
		return nil
	}
	return func(dst []byte, v vector, i int) []byte {
		if v.null(i) {
			return append(dst, "null"...)
		}
		return whole(dst, v, i)
	}
}
