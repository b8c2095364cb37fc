package mysql

import (
	"fmt"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
)

const maxKeyParts = 16

func (f *fitter) index(x *catalog.Index) (drop bool) {
	f.comment(&x.Comment, catalog.KindIndex, x.Name, 1024)
	f.PlainIndex(x)
	if !f.has(descendingIndexes) && slices.ContainsFunc(x.Parts, func(p catalog.IndexPart) bool { return p.Descending }) {
		f.Keep(catalog.KindIndex, x.Name, "it is ascending: %s has no descending indexes", f.engine)
	}
	if f.sameEngine() && (x.Columns() != nil || f.has(expressionIndexes)) || x.Method != "" && x.Method != "HASH" {
		return false
	}
	if x.Options != "" {
		f.Keep(catalog.KindIndex, x.Name, "it loses the option %s", x.Options)
	}
	x.Method, x.Options = "", ""
	if x.Where != nil && !x.Unique {
		f.Keep(catalog.KindIndex, x.Name, "it covers all rows: the target has no partial indexes")
		x.Where = nil
	}
	for _, p := range x.Parts {
		if c := f.Table.Column(p.Column); c != nil && (c.Type.Kind == catalog.JSON || c.Type.Kind == catalog.Geometry) {
			return f.DropIndex(x, "the target cannot index %s values in order", c.Type)
		}
	}
	switch {
	case len(x.Parts) > maxKeyParts:
		return f.DropIndex(x, "it has more than %d parts", maxKeyParts)
	case x.Unique:
		return f.uniqueIndex(x)
	default:
		return f.plainIndex(x)
	}
}

// width is the most bytes that a part takes. An expression is taken to be as long as all columns in it.
func (f *fitter) width(p catalog.IndexPart) (total int64) {
	for _, c := range f.Table.Columns {
		width := storedWidth(c)
		switch {
		case c.Name == p.Column && p.Prefix > 0:
			return min(width, p.Prefix*unitOf(c.Type))
		case c.Name == p.Column || p.Expr != nil && strings.Contains(p.Expr.SQL, f.Quote(c.Name)):
			total += width
		}
	}
	if p.Expr != nil && total > maxKeyExpression {
		return unbounded
	}
	return total
}

func (f *fitter) tooWide(x *catalog.Index) bool {
	var total int64
	if x.Where != nil {
		total = filterBytes
	}
	for _, p := range x.Parts {
		if total += f.width(p); f.width(p) > f.maxKeyPart() {
			return true
		}
	}
	return total > maxKey
}

func (f *fitter) plainIndex(x *catalog.Index) (drop bool) {
	if x.Columns() == nil {
		usable := !slices.ContainsFunc(x.Parts, func(p catalog.IndexPart) bool { return p.Expr != nil && f.obstacle(p.Expr.SQL) != "" })
		return (!f.has(expressionIndexes) || f.tooWide(x) || !usable) && f.DropIndex(x, "%s cannot index this expression", f.engine)
	}
	if !f.tooWide(x) {
		return false
	}
	share := min(maxKey/int64(len(x.Parts)), f.maxKeyPart())
	for i, p := range x.Parts {
		if f.width(p) > share {
			x.Parts[i].Prefix = share / unitOf(f.Table.Column(p.Column).Type)
		}
	}
	f.Keep(catalog.KindIndex, x.Name, "it indexes only the start of long values")
	return false
}

// uniqueIndex enforces the same rule by other means where the key cannot be built as it is: a
// part that is too long becomes its hash, and a filter becomes a part that is NULL for other rows.
func (f *fitter) uniqueIndex(x *catalog.Index) (drop bool) {
	wide := f.tooWide(x)
	if x.Primary {
		return wide && f.DropIndex(x, "its values are longer than the %d bytes that a key can have", maxKey)
	}
	if !wide && x.Where == nil && x.Columns() != nil {
		return false
	}
	// hidden holds the type of each part that may need a column of its own.
	parts, hidden := slices.Clone(x.Parts), make([]catalog.Column, len(x.Parts))
	for i, p := range parts {
		if c := f.retouched(p); c != nil && !wide {
			hidden[i] = catalog.Column{Type: f.ParseType(fmt.Sprintf("varchar(%d)", c.Type.Length)), Collation: c.Collation}
		} else if wide && f.width(p) > maxKey/maxKeyParts || p.Expr != nil && !f.has(expressionIndexes) {
			if f.folded(p) {
				return f.DropIndex(x, "the target can enforce it only on a hash, which would not ignore case")
			}
			parts[i], hidden[i].Type = catalog.IndexPart{Expr: &catalog.Expr{SQL: fmt.Sprintf("unhex(sha2(%s, 256))", f.Key(p))}}, f.ParseType("binary(32)")
		}
	}
	if x.Where != nil {
		parts = append(parts, catalog.IndexPart{Expr: &catalog.Expr{SQL: "if(" + x.Where.SQL + ", 1, NULL)"}})
		hidden = append(hidden, catalog.Column{Type: f.ParseType("tinyint")})
	}
	for _, p := range parts {
		if p.Expr == nil {
			continue
		}
		if obstacle := f.obstacle(p.Expr.SQL); obstacle != "" {
			return f.DropIndex(x, "the target cannot index an expression on %s", obstacle)
		}
	}
	switch {
	case f.has(expressionIndexes):
	case f.has(invisibleColumns):
		f.hide(x, parts, hidden)
	default:
		return f.DropIndex(x, "%s has no indexes on expressions", f.engine)
	}
	if slices.ContainsFunc(hidden, func(c catalog.Column) bool { return c.Type.Kind != "" }) {
		f.Keep(catalog.KindIndex, x.Name, "it enforces the same rule on computed values, which may not serve the same searches")
	}
	x.Parts, x.Where, x.Constraint = parts, nil, false
	return false
}

// retouched returns the text column that a part only trims or changes the case of, where that needs a column like it.
func (f *fitter) retouched(p catalog.IndexPart) *catalog.Column {
	for _, c := range f.Table.Columns {
		for _, function := range []string{"lower", "upper", "trim"} {
			if p.Expr != nil && !f.has(expressionIndexes) && c.Type.Kind == catalog.Text && p.Expr.SQL == function+"("+f.Quote(c.Name)+")" {
				return c
			}
		}
	}
	return nil
}

func (f *fitter) folded(p catalog.IndexPart) bool {
	if p.Expr != nil && (strings.HasPrefix(p.Expr.SQL, "lower(") || strings.HasPrefix(p.Expr.SQL, "upper(")) && f.from.Family != MySQL {
		return false
	}
	return slices.ContainsFunc(f.Table.Columns, func(c *catalog.Column) bool {
		return c.Collation.Fold != catalog.FoldNone && c.Type.Textual() && strings.Contains(f.Key(p), f.Quote(c.Name))
	})
}

// hide moves the expressions among parts into invisible columns, which MariaDB can index.
func (f *fitter) hide(x *catalog.Index, parts []catalog.IndexPart, hidden []catalog.Column) {
	for i, p := range parts {
		if p.Expr == nil {
			continue
		}
		stem := []rune(x.Name)
		name := ""
		for n := 1; name == "" || f.Table.Column(name) != nil; n++ {
			name = fmt.Sprintf("%s_%d", string(stem[:min(len(stem), 56)]), n)
		}
		c := &hidden[i]
		c.Name, c.Generated, c.Virtual, c.Options = name, &catalog.Expr{SQL: f.unpadded(p.Expr.SQL)}, true, "INVISIBLE"
		f.Table.Columns = append(f.Table.Columns, c)
		f.Keep(catalog.KindIndex, x.Name, "it needs the invisible column %s", name)
		parts[i] = catalog.IndexPart{Column: name}
	}
}
