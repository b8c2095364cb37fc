package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
)

// inside reports whether a link is part of a table that goes.
func (r *replacement) inside(link catalog.Link) bool {
	return r.gone[catalog.Ref{Kind: catalog.KindTable, Name: link.Table}]
}

// denial says why this user cannot replace something, if the catalog tells.
func (r *replacement) denial(ref catalog.Ref) string {
	if access := r.whole.Ties.Access[ref]; access != nil {
		return access.Denied
	}
	return ""
}

// alike reports whether the target's object is what a copy of the source's would be.
func (p *Planner) alike(src, present *catalog.Object) bool {
	bare := func(o *catalog.Object) string {
		return unqualified(p.Dialect.Essence(o, p.Source.Engine), src.Name.Schema, present.Name.Schema, p.design.Schema)
	}
	return len(present.SQL) > 0 && bare(src) == bare(present)
}

// matchObjects compares the target's objects with those of the source that can be carried. Those that are
// alike and bound to the old tables go and are made again, as do the types of those tables that have changed.
func (p *Planner) matchObjects(carried []*catalog.Object) error {
	r := p.replacing
	present, used := map[catalog.Ref]*catalog.Object{}, map[catalog.Ref]bool{}
	for _, o := range r.whole.Objects {
		present[o.Ref] = o
	}
	for _, t := range r.part(true).Tables {
		for _, ref := range t.Needs {
			used[ref] = true
		}
	}
	r.alike = map[catalog.Ref]bool{}
	for _, src := range carried {
		if o := present[p.refs([]catalog.Ref{src.Ref})[0]]; o != nil {
			r.alike[o.Ref] = p.alike(src, o)
			r.gone[o.Ref] = r.gone[o.Ref] || o.Kind == catalog.KindType && used[o.Ref] && !r.alike[o.Ref]
		}
	}
	err := p.untie()
	p.existing = r.part(false)
	return err
}

// untie refuses the job if anything that it does not bring itself relies on what goes.
func (p *Planner) untie() error {
	r, alike := p.replacing, p.replacing.alike
	goes := func(ref catalog.Ref) bool { return r.gone[ref] }
	for grown := !r.whole.Ties.ByName; grown; {
		grown = false
		for _, o := range r.whole.Objects {
			if alike[o.Ref] && !r.gone[o.Ref] && slices.ContainsFunc(o.Needs, goes) {
				r.gone[o.Ref], grown = true, true
			}
		}
	}
	var outside []string
	for _, o := range r.whole.Objects {
		if at := slices.IndexFunc(o.Needs, goes); at >= 0 && !r.gone[o.Ref] && !alike[o.Ref] {
			_, namesake := alike[o.Ref]
			outside = append(outside, fmt.Sprintf("%s (needs %s%s)", o.Ref, o.Needs[at].Name, dialect.If(namesake, ", and differs from the source's")))
		}
	}
	seen := map[string]bool{}
	for _, link := range r.links() {
		if once := cmp.Or(link.Table.String(), link.What); r.gone[link.To] && !r.inside(link) && !seen[once] {
			outside, seen[once] = append(outside, fmt.Sprintf("%s (needs %s)", link.What, link.To.Name)), true
		}
	}
	if len(outside) > 0 {
		return refuseReplace("the target has objects that depend on the old tables and are no part of this copy: " + Some(outside))
	}
	return r.checkRights()
}

// links adds the foreign keys that the catalog has to those of the Ties.
func (r *replacement) links() []catalog.Link {
	var named, nameless []catalog.Link
	for _, t := range r.whole.Tables {
		for _, k := range t.ForeignKeys {
			named = append(named, catalog.Link{What: dialect.Describe(catalog.KindForeignKey, k.Label(), t.Name), Table: t.Name, To: catalog.Ref{Kind: catalog.KindTable, Name: k.Parent}})
		}
		for _, child := range t.Referrers {
			nameless = append(nameless, catalog.Link{What: dialect.Describe(catalog.KindForeignKey, "", child), Table: child, To: t.Ref()})
		}
	}
	return slices.Concat(named, r.whole.Ties.Links, nameless)
}

func (r *replacement) checkRights() error {
	var denied []string
	for ref, gone := range r.gone {
		if why := r.denial(ref); gone && why != "" && ref.Kind != catalog.KindSequence {
			denied = append(denied, fmt.Sprintf("%s (%s)", ref, why))
		}
	}
	if slices.Sort(denied); len(denied) > 0 {
		return refuseReplace("this user may not replace " + Some(denied))
	}
	return nil
}

// noteDiscarded names what the old tables have, and the new ones will not have as it is.
func (p *Planner) noteDiscarded() {
	r := p.replacing
	var triggers, others []string
	attached := map[catalog.Name][]*catalog.Object{}
	for _, o := range r.whole.Objects {
		if o.On != nil && !r.alike[o.Ref] {
			attached[o.On.Name] = append(attached[o.On.Name], o)
		}
	}
	for _, t := range p.tables {
		if t.old == nil {
			continue
		}
		made := map[string]bool{"": true}
		eachPart(t.dst, false, func(_ catalog.ObjectKind, name string) { made[strings.ToLower(name)] = true })
		eachPart(t.old, true, func(kind catalog.ObjectKind, name string) {
			if !made[strings.ToLower(name)] {
				others = append(others, dialect.Describe(kind, name, t.old.Name))
			}
		})
		for _, o := range attached[t.old.Name] {
			switch standIn := func(c *catalog.Column) bool { return c.OnUpdate != nil && c.OnUpdate.Trigger == o.Name.Name }; {
			case o.Kind != catalog.KindTrigger:
				others = append(others, o.String())
			case !slices.ContainsFunc(t.dst.Columns, standIn):
				triggers = append(triggers, o.Name.Name+" on "+t.old.Name.String())
			}
		}
		if t.old.HiddenTriggers {
			triggers = append(triggers, "any on "+t.old.Name.String()+" that this user may not see")
		}
	}
	if len(triggers) > 0 {
		p.plan.Caveats = append(p.plan.Caveats, "These triggers go with the old tables, and the source has no equal of them: "+strings.Join(triggers, ", ")+".")
	}
	if len(others) > 0 {
		p.plan.Caveats = append(p.plan.Caveats, "These go with the old tables, and the source has no equal of them: "+strings.Join(others, ", ")+".")
	}
}

// eachPart visits what a table has of its own. In one that was read from a catalog, the checks of its types are not.
func eachPart(t *catalog.Table, read bool, visit func(kind catalog.ObjectKind, name string)) {
	for _, c := range t.Columns {
		visit(catalog.KindColumn, c.Name)
	}
	for _, x := range t.Indexes {
		if !x.Primary {
			visit(catalog.KindIndex, x.Name)
		}
	}
	for _, k := range t.ForeignKeys {
		if !k.Inherited {
			visit(catalog.KindForeignKey, k.Name)
		}
	}
	for _, c := range t.Checks {
		if !c.Inherited && (!c.FromType || !read) {
			visit(catalog.KindCheck, c.Name)
		}
	}
}
