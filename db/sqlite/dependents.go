package sqlite

import (
	"context"
	"slices"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect/sqlite"
	"github.com/decantdb/decant/expr"
)

// FindTies takes no transaction, as the text of the objects tells all.
func (t *target) FindTies(_ context.Context, _ []string, found *catalog.Catalog) error {
	findTies(found)
	return nil
}

func (t *transaction) FindTies(_ context.Context, _ []string, found *catalog.Catalog) error {
	findTies(found)
	return nil
}

func findTies(found *catalog.Catalog) {
	found.Ties = &catalog.Ties{ByName: true}
	tables := map[string]catalog.Ref{}
	for _, t := range found.Tables {
		tables[expr.LowerASCII(t.Name.Name)] = t.Ref()
	}
	for _, o := range found.Objects {
		var names []string
		switch s := spanOf(slices.Concat(o.SQL, []string{""})[0]); o.Kind {
		case catalog.KindView:
			names = s.sources()
		case sqlite.KindVirtualTable:
			names = []string{s.content()}
		}
		for _, name := range names {
			if ref, ok := tables[expr.LowerASCII(name)]; ok && !slices.Contains(o.Needs, ref) {
				o.Needs = append(o.Needs, ref)
			}
		}
	}
}

// sources lists the names that stand where a query takes a table.
func (s span) sources() (names []string) {
	// from says, for each depth of parentheses, whether it is within a FROM clause.
	from, expected := []bool{false}, false
	for i, t := range s.tokens {
		last := len(from) - 1
		switch {
		case t.Is("("):
			from = append(from, expected)
		case t.Is(")"):
			from, expected = from[:max(last, 1)], false
		case t.Is("from") && !s.at(i-1).Is("distinct"), t.Is("join"):
			from[last], expected = true, true
		case t.Is(","):
			expected = from[last]
		case t.Is("in"):
			expected = !s.at(i + 1).Is("(")
		case slices.ContainsFunc([]string{"select", "values", "with", "where", "group", "window", "order", "limit"}, t.Is):
			from[last], expected = false, false
		case expected && !t.Is(".") && !s.at(i+1).Is("."):
			names, expected = append(names, t.Text), false
		}
	}
	return names
}
