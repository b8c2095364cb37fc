package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/expr"
	"github.com/decantdb/decant/job"
)

// designIndexes carries the keys and indexes of all tables. They are named
// together, as some engines have one set of index names for a whole schema.
func (p *Planner) designIndexes() {
	var claims []claim
	for _, t := range p.tables {
		for _, src := range t.src.Indexes {
			if !src.Unique && p.Job.Omits(job.Indexes) {
				continue
			}
			x, err := p.designIndex(t, src)
			if err != nil {
				p.omit(t, catalog.KindIndex, src.Name, src.String(), "%v", err)
				continue
			}
			t.dst.Indexes = append(t.dst.Indexes, x)
			kind, columns, suffix := catalog.KindIndex, t.targetNames(src.Columns()), "idx"
			switch {
			case x.Primary && !p.traits.NamedKeys:
				x.Name = ""
				continue
			case x.Primary:
				kind, columns, suffix = catalog.KindPrimaryKey, nil, "pkey"
			case x.Unique:
				suffix = "key"
			}
			claims = append(claims, p.partName(t, kind, src.Name, columns, suffix, &x.Name))
		}
	}
	p.names.grant(claims...)
}

func (p *Planner) designIndex(t *table, src *catalog.Index) (*catalog.Index, error) {
	x := *src
	x.Parts, x.Include = slices.Clone(src.Parts), t.targetNames(src.Include)
	if !p.like {
		// A hash index finds nothing that an ordinary one does not.
		if x.Method != "" && !strings.EqualFold(x.Method, "hash") {
			return nil, fmt.Errorf("%s indexes have no equivalent in the target", strings.ToLower(x.Method))
		}
		x.Method = ""
	}
	for i := range x.Parts {
		if err := p.designPart(t, src, &x.Parts[i]); err != nil {
			return nil, err
		}
	}
	if e := src.Where; e != nil {
		sql, err := p.express(t, e, nil, func(tr *expr.Translator) (string, error) { return tr.Condition(e) })
		if err != nil {
			return nil, err
		}
		x.Where = &catalog.Expr{SQL: sql}
	}
	plain := !slices.ContainsFunc(x.Parts, func(part catalog.IndexPart) bool { return part.Expr != nil })
	if x.Primary && !p.like && (!plain || p.holdsNulls(t, src)) {
		x.Primary = false
		p.differs(t, catalog.KindPrimaryKey, src.Name, false, "it becomes a unique index: a primary key can have neither NULLs nor parts of columns")
	}
	if !p.like {
		// A constraint cannot have a direction, and needs none to enforce its rule.
		descending := slices.ContainsFunc(x.Parts, func(part catalog.IndexPart) bool { return part.Descending })
		x.Constraint = x.Constraint && plain && !descending && !x.Primary
	}
	for _, part := range x.Parts {
		if x.Primary && !p.like {
			t.dst.Column(part.Column).NotNull = true
		}
	}
	x.Comment = p.comment(t, catalog.KindIndex, src.Name, src.Comment)
	x.Options = p.options(t, catalog.KindIndex, src.Name, src.Options, true)
	return &x, nil
}

func (p *Planner) holdsNulls(t *table, x *catalog.Index) bool {
	return slices.ContainsFunc(x.Columns(), func(name string) bool { return t.byName[name].profile != nil && t.byName[name].profile.Nulls })
}

func (p *Planner) designPart(t *table, x *catalog.Index, part *catalog.IndexPart) error {
	c, e := t.byName[part.Column], part.Expr
	if !p.like {
		part.Class, part.Nulls = "", ""
	}
	var own *catalog.Collation
	switch {
	case e != nil:
	case part.Prefix > 0 && !p.traits.PrefixIndexes:
		template := p.Dialect.Spelling().Ops[catalog.OpSubstring]
		if template == "" {
			return errors.New("the target cannot index the start of a column")
		}
		*part = catalog.IndexPart{Expr: &catalog.Expr{SQL: fmt.Sprintf(template, p.Dialect.Quote(c.dst.Name), 1, part.Prefix)}, Descending: part.Descending}
		return nil
	case !p.like && part.Collation != nil && x.Unique && c.settled.Kind == catalog.Text:
		e = &catalog.Expr{Tree: expr.Leaf(catalog.OpColumn, c.src.Name)}
	default:
		if part.Column = c.dst.Name; !p.like {
			part.Collation = nil
		}
		return nil
	}
	if !p.like {
		own, part.Collation = part.Collation, nil
	}
	sql, err := p.express(t, e, nil, func(tr *expr.Translator) (string, error) { return tr.Key(e, x.Unique, own) })
	if err != nil && c != nil && c.dst.Collation.Fold == catalog.FoldNone {
		// Keys that differ under the index's collation also differ when compared exactly.
		p.differs(t, catalog.KindIndex, x.Name, true, "it compares %s exactly: %v", c.src.Name, err)
		sql, err = p.Dialect.Quote(c.dst.Name), nil
	}
	if c != nil && sql == p.Dialect.Quote(c.dst.Name) {
		part.Column = c.dst.Name
	} else {
		part.Column, part.Expr = "", &catalog.Expr{SQL: sql}
	}
	return err
}
