package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/decantdb/decant/catalog"
)

// Surroundings lists what a plan has read of the tables that it replaces, other than their own definitions: who may
// use them, and what hangs or depends on them. The plan holds for a target only while that stays the same.
func (p *Plan) Surroundings(target *catalog.Catalog) (facts []string) {
	bound := map[catalog.Ref]bool{}
	for _, t := range p.Tables {
		bound[catalog.Ref{Kind: catalog.KindTable, Name: t.Target}] = t.Mode == Replace
	}
	if target.Ties == nil {
		return nil
	}
	for _, t := range target.Tables {
		if !bound[t.Ref()] {
			continue
		}
		for _, child := range t.Referrers {
			facts = append(facts, fmt.Sprint(t.Name, child))
		}
		for _, c := range t.Columns {
			if c.Identity != nil {
				bound[c.Identity.Counter.Ref()] = true
			}
		}
	}
	for _, q := range target.Sequences {
		bound[q.Ref()] = bound[q.Ref()] || q.Column != "" && bound[catalog.Ref{Kind: catalog.KindTable, Name: q.Table}]
	}
	isBound := func(ref catalog.Ref) bool { return bound[ref] }
	for grown := true; grown; {
		grown = false
		for _, o := range target.Objects {
			if !bound[o.Ref] && (bound[*cmp.Or(o.On, &o.Ref)] || slices.ContainsFunc(o.Needs, isBound)) {
				bound[o.Ref], grown, facts = true, true, append(facts, fmt.Sprint(o.Ref, o.SQL))
			}
		}
	}
	for _, link := range target.Ties.Links {
		if bound[link.To] {
			facts = append(facts, fmt.Sprint(link))
		}
	}
	for ref, access := range target.Ties.Access {
		if bound[ref] {
			facts = append(facts, fmt.Sprint(ref, access.Owner, access.Grants))
		}
	}
	slices.Sort(facts)
	return facts
}
