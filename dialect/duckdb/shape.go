package duckdb

import (
	"slices"
	"strings"

	"github.com/decantdb/decant/expr"
)

// A Nesting is a way in which a type holds others.
type Nesting int

// The nestings. A List may have a fixed length.
const (
	Leaf Nesting = iota
	List
	Struct
	Tuple
	Map
	Union
)

// A Shape is a native type, taken apart as far as it nests.
type Shape struct {
	Nesting Nesting
	Native  string
	// Parts are a list's element, a map's key and value, or the members, which have Names except in a Tuple.
	Parts []Shape
	Names []string
}

// ShapeOf takes a native type apart. What it cannot read is a Leaf.
func ShapeOf(native string) Shape {
	native = strings.TrimSpace(native)
	s := Shape{Native: native}
	if open := strings.LastIndexByte(native, '['); open > 0 && strings.HasSuffix(native, "]") {
		s.Nesting, s.Parts = List, []Shape{ShapeOf(native[:open])}
		return s
	}
	base, _, _ := strings.Cut(native, "(")
	s.Nesting = map[string]Nesting{"struct": Struct, "tuple": Tuple, "map": Map, "union": Union}[strings.ToLower(strings.TrimSpace(base))]
	if s.Nesting == Leaf {
		return s
	}
	for _, item := range Items(native) {
		if s.Nesting == Struct || s.Nesting == Union {
			name := Tokens(item)[0]
			s.Names, item = append(s.Names, name.Text), item[name.Stop:]
		}
		s.Parts = append(s.Parts, ShapeOf(item))
	}
	if len(s.Parts) == 0 || s.Nesting == Map && len(s.Parts) != 2 {
		return Shape{Native: native}
	}
	return s
}

// IsVariant reports whether each value has a type of its own.
func (s Shape) IsVariant() bool { return strings.EqualFold(s.Native, "VARIANT") }

func (s Shape) holdsVariant() bool {
	return s.IsVariant() || slices.ContainsFunc(s.Parts, Shape.holdsVariant)
}

// Tokens splits SQL that DuckDB has printed. The last token is End.
func Tokens(sql string) []expr.Token {
	tokens, err := lexis.Tokens(sql)
	if err != nil {
		return []expr.Token{{Kind: expr.End}}
	}
	return tokens
}

// Items returns what stands between the commas of the first parentheses.
func Items(sql string) (items []string) {
	depth, start := 0, 0
	for _, t := range Tokens(sql) {
		switch {
		case t.Is("("), t.Is("["), t.Is("{"):
			if depth++; depth == 1 {
				start = t.Stop
			}
		case depth == 1 && (t.Is(",") || t.Is(")")):
			if item := strings.TrimSpace(sql[start:t.Start]); item != "" {
				items = append(items, item)
			}
			if start = t.Stop; t.Is(")") {
				return items
			}
		case t.Is(")"), t.Is("]"), t.Is("}"):
			depth--
		}
	}
	return items
}
