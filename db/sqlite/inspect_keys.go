package sqlite

import (
	"slices"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect/sqlite"
	"github.com/decantdb/decant/expr"
)

func (in *inspector) readIndexes(t *catalog.Table, items []span) {
	for _, r := range in.fetch(`SELECT name, "unique", origin FROM pragma_index_list(%s) ORDER BY origin <> 'pk', name`, sqlite.String(t.Name.Name)) {
		x := &catalog.Index{Unique: r[1] == "1", Primary: r[2] == "pk", Constraint: r[2] == "u"}
		var parts []span
		if r[2] == "c" {
			list, rest := spanOf(in.definitions[expr.LowerASCII(r[0])]).group()
			if x.Name, parts = r[0], list.split(","); rest.at(0).Is("where") {
				x.Where = parse(t, rest.from(1).String())
			}
		}
		for i, p := range in.fetch("SELECT cid, name, desc, coll FROM pragma_index_xinfo(%s) WHERE key ORDER BY seqno", sqlite.String(r[0])) {
			part, collation := catalog.IndexPart{Column: p[1], Descending: p[2] == "1"}, sqlite.Collation(p[3])
			var usual catalog.Collation
			if p[0] == "-2" {
				part.Expr = parse(t, withoutOrder(parts[i]).String())
			} else {
				usual = t.Column(p[1]).Collation
			}
			if collation != usual {
				if part.Collation = &collation; collation.Native == "" {
					collation.Native = "BINARY"
				}
			}
			x.Parts = append(x.Parts, part)
		}
		if x.Primary || x.Constraint {
			x.Options = conflictOf(x, items)
		}
		t.Indexes = append(t.Indexes, x)
	}
}

// withoutOrder cuts the direction and the collation off a part of an index.
func withoutOrder(s span) span {
	n := len(s.tokens)
	if s.at(n-1).Is("asc") || s.at(n-1).Is("desc") {
		n--
	}
	if s.at(n - 2).Is("collate") {
		n -= 2
	}
	return s.slice(0, n)
}

// declares reports whether an item declares a constraint with these words on just these columns.
func declares(item span, columns []string, words ...string) bool {
	at := item.find(words...)
	if at < 0 {
		return false
	}
	if !item.isConstraint() {
		return len(columns) == 1 && equalFold(item.at(0).Text, columns[0])
	}
	list, _ := item.from(at).group()
	return slices.EqualFunc(list.split(","), columns, func(part span, name string) bool { return equalFold(part.at(0).Text, name) })
}

func conflictOf(x *catalog.Index, items []span) string {
	words := []string{"unique"}
	if x.Primary {
		words = []string{"primary", "key"}
	}
	if i := slices.IndexFunc(items, func(item span) bool { return declares(item, x.Columns(), words...) }); i >= 0 {
		return items[i].conflictAfter(words...)
	}
	return ""
}

func (in *inspector) readForeignKeys(t *catalog.Table, items []span) {
	var k *catalog.ForeignKey
	for _, r := range in.fetch(`SELECT seq, "table", "from", "to", on_delete, on_update FROM pragma_foreign_key_list(%s) ORDER BY id DESC, seq`, sqlite.String(t.Name.Name)) {
		if r[0] == "0" {
			k = &catalog.ForeignKey{Parent: catalog.Name{Name: r[1]}, OnDelete: catalog.Action(r[4]), OnUpdate: catalog.Action(r[5])}
			t.ForeignKeys = append(t.ForeignKeys, k)
		}
		if k.Columns = append(k.Columns, r[2]); r[3] != "" {
			k.ParentColumns = append(k.ParentColumns, r[3])
		}
	}
	for _, k := range t.ForeignKeys {
		for _, item := range items {
			word := "references"
			if item.isConstraint() {
				word = "foreign"
			}
			if !declares(item, k.Columns, word) || !equalFold(item.at(item.find("references")+1).Text, k.Parent.Name) {
				continue
			}
			k.Name = item.slice(0, item.find(word)).nameBefore()
			if at := item.find("deferrable", "initially", "deferred"); at > 0 && !item.at(at-1).Is("not") {
				k.Deferral = catalog.Deferred
			}
		}
	}
}

// resolveParents spells out what a foreign key refers to. It names its parent as it was
// typed, and without columns it means the parent's primary key.
func (in *inspector) resolveParents(source bool) {
	for _, t := range in.catalog.Tables {
		for _, k := range t.ForeignKeys {
			parent := in.tables[expr.LowerASCII(k.Parent.Name)]
			if parent == nil {
				continue
			}
			if k.Parent = parent.Name; !source && !slices.Contains(parent.Referrers, t.Name) {
				parent.Referrers = append(parent.Referrers, t.Name)
			}
			if key := parent.PrimaryKey(); key != nil && k.ParentColumns == nil {
				k.ParentColumns = key.Columns()
			}
			for i, name := range k.ParentColumns {
				if c := findColumn(parent, name); c != nil {
					k.ParentColumns[i] = c.Name
				}
			}
		}
	}
}
