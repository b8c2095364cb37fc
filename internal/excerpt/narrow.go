package excerpt

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/expr"
	"github.com/decantdb/decant/internal/plan"
)

// omit lists a part of a table as not carried. The user's choice is its cause, so it is no loss.
func (s *Snapshot) omit(t *table, kind catalog.ObjectKind, name, definition, format string, args ...any) {
	s.selection.Omitted = append(s.selection.Omitted, plan.Note{
		Kind: kind, Table: t.whole.Name.String(), Name: name, Definition: definition, Reason: fmt.Sprintf(format, args...),
	})
}

// firstUsed returns the first of some columns that is among names or in one of the expressions, or "".
func firstUsed(columns, names []string, expressions ...*catalog.Expr) string {
	for _, column := range columns {
		uses := func(e *catalog.Expr) (found bool) {
			if e == nil || e.Tree == nil {
				return e != nil && expr.WordsOf(e.SQL).Mention(column)
			}
			e.Tree.Walk(func(n *catalog.Node) { found = found || n.Op == catalog.OpColumn && n.Text == column })
			return found
		}
		if slices.Contains(names, column) || slices.ContainsFunc(expressions, uses) {
			return column
		}
	}
	return ""
}

// narrow takes from a table all that uses a column which is not copied.
func (s *Snapshot) narrow(t *table, dropped []string) {
	goes := func(kind catalog.ObjectKind, name, definition string, names []string, expressions ...*catalog.Expr) bool {
		column := firstUsed(dropped, names, expressions...)
		if column != "" {
			s.omit(t, kind, name, definition, "it uses %s, which is not copied", column)
		}
		return column != ""
	}
	shown := t.shown
	shown.Definition, shown.RowID = "", ""
	shown.Indexes = slices.DeleteFunc(slices.Clone(shown.Indexes), func(x *catalog.Index) bool {
		names, expressions, kind := slices.Clone(x.Include), []*catalog.Expr{x.Where}, catalog.KindIndex
		for _, part := range x.Parts {
			names, expressions = append(names, part.Column), append(expressions, part.Expr)
		}
		if x.Primary {
			kind = catalog.KindPrimaryKey
		}
		return goes(kind, cmp.Or(x.Name, x.String()), x.String(), names, expressions...)
	})
	shown.Checks = slices.DeleteFunc(slices.Clone(shown.Checks), func(c *catalog.Check) bool {
		if c.FromType {
			return firstUsed(dropped, nil, &c.Expr) != ""
		}
		return goes(catalog.KindCheck, cmp.Or(c.Name, "("+c.Expr.SQL+")"), c.Expr.SQL, nil, &c.Expr)
	})
	shown.ForeignKeys = slices.DeleteFunc(slices.Clone(shown.ForeignKeys), func(k *catalog.ForeignKey) bool {
		return goes(catalog.KindForeignKey, k.Label(), "", k.Columns)
	})
	for i, c := range shown.Columns {
		column := *c
		if c.Generated != nil && goes("generation of column", c.Name, c.Generated.SQL, nil, c.Generated) {
			column.Generated, column.Virtual = nil, false
		}
		if c.Default != nil && goes("default", c.Name, c.Default.SQL, nil, c.Default) {
			column.Default = nil
		}
		shown.Columns[i] = &column
	}
	if shown.PartitionBy != "" && !shown.Hollow && goes("partitioning", "", shown.PartitionBy, nil, &catalog.Expr{SQL: shown.PartitionBy}) {
		shown.PartitionBy = ""
	}
	if shown.PrimaryKey() == nil && t.whole.PrimaryKey() != nil {
		s.loseKey(t)
	}
	s.described.Sequences = slices.DeleteFunc(s.described.Sequences, func(q *catalog.Sequence) bool { return q.Table == shown.Name && slices.Contains(dropped, q.Column) })
}

// loseKey takes from a table what some engines have only with a primary key.
func (s *Snapshot) loseKey(t *table) {
	if t.shown.Options != "" {
		s.omit(t, "options", "", t.shown.Options, "they may need the primary key")
		t.shown.Options = ""
	}
}

// untie takes from all tables their bonds to columns that are not copied.
func (s *Snapshot) untie() {
	for i, original := range s.described.Tables {
		changed := func(name catalog.Name) bool { return s.selection.Changes[name] != nil }
		t := &table{whole: original}
		keys := slices.DeleteFunc(slices.Clone(original.ForeignKeys), func(k *catalog.ForeignKey) bool { return s.cutsOff(t, k) })
		disinherited := original.Bound == "" && len(original.Parents) > 0 && (changed(original.Name) || slices.ContainsFunc(original.Parents, changed))
		if len(keys) == len(original.ForeignKeys) && !disinherited {
			continue
		}
		loose := *original
		if loose.ForeignKeys, loose.Definition = keys, ""; disinherited {
			s.omit(t, "inheritance", "", "", "it would bring columns that are not copied")
			loose.Parents = nil
		}
		if s.described.Tables[i] = &loose; s.tables[loose.Name] != nil {
			s.tables[loose.Name].shown = &loose
		}
	}
}

// cutsOff reports whether a foreign key of t has lost its parent.
func (s *Snapshot) cutsOff(t *table, k *catalog.ForeignKey) bool {
	parent := s.tables[k.Parent]
	if parent == nil {
		return false
	}
	if changes := s.selection.Changes[k.Parent]; parent.options.Query != "" {
		s.omit(t, catalog.KindForeignKey, k.Label(), "", "its parent %s is not among the tables that are copied", k.Parent)
		return true
	} else if changes != nil && (firstUsed(changes.Dropped, k.ParentColumns) != "" || hasKey(parent.whole, k.ParentColumns) && !hasKey(parent.shown, k.ParentColumns)) {
		s.omit(t, catalog.KindForeignKey, k.Label(), "", "the key of %s that it refers to is not copied", k.Parent)
		return true
	}
	return false
}

func hasKey(t *catalog.Table, columns []string) bool {
	return slices.ContainsFunc(t.Indexes, func(x *catalog.Index) bool {
		return x.Unique && slices.Equal(slices.Sorted(slices.Values(x.Columns())), slices.Sorted(slices.Values(columns)))
	})
}
