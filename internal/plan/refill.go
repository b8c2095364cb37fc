package plan

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/expr"
)

// findNamed returns the item with that name, or else the only one that has it without case.
func findNamed[T any](items []*T, name string, nameOf func(*T) string) *T {
	var similar []*T
	for _, item := range items {
		if nameOf(item) == name {
			return item
		}
		if strings.EqualFold(nameOf(item), name) {
			similar = append(similar, item)
		}
	}
	if len(similar) != 1 {
		return nil
	}
	return similar[0]
}

// matchExisting finds each table and column in the target, whose types then stand.
func (p *Planner) matchExisting() error {
	var missing []string
	claimed := map[*catalog.Table]*table{}
	for _, t := range p.tables {
		found := findNamed(p.existing.Tables, t.dst.Name.String(), func(e *catalog.Table) string { return e.Name.String() })
		switch {
		case found == nil:
			missing = append(missing, t.dst.Name.String())
			continue
		case claimed[found] != nil:
			return Refusef("%s and %s would both be loaded into %s", claimed[found].src.Name, t.src.Name, found.Name)
		case len(found.InsertTriggers) > 0 && !p.Job.FireTriggers:
			return Refusef("table %s has triggers that could change or add rows as they are loaded (%s); nothing was written. Add --fire-triggers if that is wanted, or create the tables with --without triggers",
				found.Name, Some(found.InsertTriggers))
		case found.HiddenTriggers && !p.Job.FireTriggers:
			return Refusef("this user may not see whether table %s has triggers that could change or add rows as they are loaded; nothing was written. Grant TRIGGER on it, or add --fire-triggers", found.Name)
		}
		claimed[found], t.dst = t, found
		if err := p.matchColumns(t); err != nil {
			return err
		}
	}
	if len(missing) > 0 {
		return Refusef("--only data needs its tables in the target, which does not have %s; --only schema creates them", Some(missing))
	}
	return nil
}

func (p *Planner) matchColumns(t *table) error {
	filled := map[*catalog.Column]bool{}
	for _, c := range t.columns {
		found := findNamed(t.dst.Columns, c.dst.Name, func(e *catalog.Column) string { return e.Name })
		switch {
		case found == nil || filled[found]:
			return Refusef("column %s of %s has no place in the target's table %s; nothing was written", c.src.Name, t.src.Name, t.dst.Name)
		case found.Generated != nil && c.src.Generated == nil:
			return Refusef("column %s of %s has values of its own, but the target computes it; nothing was written", c.src.Name, t.src.Name)
		}
		c.dst, filled[found] = found, true
	}
	for _, c := range t.dst.Columns {
		if !filled[c] && c.NotNull && c.Default == nil && c.Identity == nil && c.Generated == nil {
			return Refusef("column %s of the target's table %s is NOT NULL and has no default, and the source has nothing for it; nothing was written", c.Name, t.dst.Name)
		}
	}
	return nil
}

// designRefill plans a load into existing tables, whose definitions it never alters.
func (p *Planner) designRefill() error {
	for _, t := range p.tables {
		if err := p.checkRenumbering(t); err != nil {
			return err
		}
		stands := map[*catalog.Column]*big.Int{}
		for _, c := range t.dst.Columns {
			if q := expr.CounterOf(p.existing, c); q != nil {
				stands[c], c.Identity = q.Next, &catalog.Identity{Counter: *q}
				c.Identity.Counter.Next = nil
			}
		}
		for _, c := range t.columns {
			if q := expr.CounterOf(p.Source, c.src); q != nil && c.dst.Identity != nil && !p.renumbered(c) {
				advance(&c.dst.Identity.Counter, stands[c.dst], q.Next)
			}
		}
		p.design.Tables = append(p.design.Tables, t.dst)
	}
	if stager, ok := p.Dialect.(endpoint.Stager); ok {
		p.orderLoads(stager)
	}
	p.plan.Statements = append(p.plan.Statements, p.Dialect.Refill(p.design)...)
	return nil
}

// advance has a counter moved on to next, unless it is known to stand there or further.
func advance(q *catalog.Sequence, stands, next *big.Int) {
	if next != nil && (stands == nil || next.Cmp(stands) == cmp.Compare(q.Step, 0)) {
		q.Next = next
	}
}

// parentsOf returns, for each table, the loaded tables that its rows or its partitions' refer to.
func (p *Planner) parentsOf() map[*table][]*table {
	owner := map[catalog.Name]*table{}
	for _, t := range p.tables {
		owner[t.dst.Name] = t
	}
	for grown := true; grown; {
		grown = false
		for _, e := range p.existing.Tables {
			if e.Bound != "" && owner[e.Name] == nil && owner[e.Parents[0]] != nil {
				owner[e.Name], grown = owner[e.Parents[0]], true
			}
		}
	}
	parents := map[*table][]*table{}
	for _, e := range p.existing.Tables {
		for _, k := range e.ForeignKeys {
			if child, parent := owner[e.Name], owner[k.Parent]; child != nil && parent != nil {
				parents[child] = append(parents[child], parent)
			}
		}
	}
	return parents
}

// orderLoads makes tables wait for their parents. Tables that refer to each other
// are staged in turn; the last one's statements move them all.
func (p *Planner) orderLoads(stager endpoint.Stager) {
	// A run that was killed may have left its stages.
	p.names.reserve(p.existing, nil)
	parents := p.parentsOf()
	last := map[*table]*table{}
	for _, group := range cycles(p.tables, parents) {
		first := group[0]
		for _, t := range group {
			last[t] = group[len(group)-1]
		}
		for _, t := range group {
			for _, parent := range parents[t] {
				if name := last[parent].dst.Name; !slices.Contains(group, parent) && !slices.Contains(first.after, name) {
					first.after = append(first.after, name)
				}
			}
		}
		if selfish := slices.Contains(parents[first], first); len(group) == 1 && (!selfish || len(first.parts) <= 1) {
			first.whole = selfish
			continue
		}
		var stages []endpoint.Stage
		for i, t := range group {
			if i > 0 {
				t.after = []catalog.Name{group[i-1].dst.Name}
			}
			t.stage = &catalog.Name{Schema: t.dst.Name.Schema}
			p.names.grant(p.partName(t, catalog.KindTable, "", nil, "decant_stage", &t.stage.Name))
			stage := endpoint.Stage{Name: *t.stage, For: t.dst.Name}
			for _, c := range p.loaded(t) {
				stage.Columns = append(stage.Columns, c.dst.Name)
			}
			stages = append(stages, stage)
		}
		create, publish := stager.Stage(stages)
		publish.Table = last[first].dst.Name
		p.plan.Statements = append(append(p.plan.Statements, create...), publish)
	}
}

// cycles groups the tables that can reach each other through their parents, parents' groups first (Tarjan's algorithm).
func cycles(tables []*table, parents map[*table][]*table) (groups [][]*table) {
	var stack []*table
	low := map[*table]int{}
	var visit func(t *table)
	visit = func(t *table) {
		position := len(stack)
		stack, low[t] = append(stack, t), position
		for _, parent := range parents[t] {
			if _, seen := low[parent]; !seen {
				visit(parent)
			}
			low[t] = min(low[t], low[parent])
		}
		if low[t] == position {
			groups = append(groups, slices.Clone(stack[position:]))
			for _, member := range stack[position:] {
				low[member] = len(tables)
			}
			stack = stack[:position]
		}
	}
	for _, t := range tables {
		if _, seen := low[t]; !seen {
			visit(t)
		}
	}
	return groups
}
