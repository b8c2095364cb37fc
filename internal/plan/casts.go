package plan

import (
	"cmp"
	"fmt"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/internal/cast"
	"github.com/decantdb/decant/internal/convert"
)

// uses holds the rules that are about any column: each with nil if one takes it, and else with an earlier rule that one takes instead.
type uses map[*cast.Rule]*cast.Rule

// add notes that a rule is about a column, which has taken the first.
func (u uses) add(rule, first *cast.Rule) {
	if _, seen := u[rule]; first == nil || first.Text == rule.Text {
		u[rule] = nil
	} else if !seen {
		u[rule] = first
	}
}

func (p *Planner) matchCasts() error {
	used, err := p.match()
	if err != nil {
		return err
	}
	for _, rule := range p.Casts {
		strict := rule.Type == "" && p.habits == nil
		switch first, matches := used[rule]; {
		case !matches && strict:
			return Refusef("--cast %q matches no column of the tables that are copied", rule.Text)
		case !matches:
			p.plan.Caveats = append(p.plan.Caveats, fmt.Sprintf("The cast rule %q matches no column.", rule.Text))
		case first != nil && strict:
			return Refusef("--cast %q never applies, as a column takes only its first rule, here %q: put it before that one, or make one rule of the two", rule.Text, first.Text)
		case first != nil && (rule.Type == "" || first.Type != ""):
			p.plan.Caveats = append(p.plan.Caveats, fmt.Sprintf("The cast rule %q never applies, as %q comes before it.", rule.Text, first.Text))
		}
	}
	return nil
}

// match gives each column its rule.
func (p *Planner) match() (used uses, err error) {
	match := p.matchRules
	if p.habits != nil {
		match = p.matchHabits
	}
	used = match()
	return used, cmp.Or(p.applyConverters(), p.matchChildren(used))
}

// matchRules gives each column the first rule that is about it.
func (p *Planner) matchRules() uses {
	used := uses{}
	for _, rule := range p.Casts {
		for _, t := range p.tables {
			for _, c := range t.columns {
				if rule.Matches(t.src.Name, c.src) {
					used.add(rule, c.rule)
					c.rule = cmp.Or(c.rule, rule)
				}
			}
		}
	}
	return used
}

// ruleText returns the user's rule that the column has, or "".
func (c *column) ruleText() string {
	if c.rule == nil {
		return ""
	}
	return c.rule.Text
}

func (c *column) cast() bool { return c.rule != nil && c.rule.To != "" }

func (c *column) transforms() []string {
	// That of a default cast is of no use for a column that the target has with another type.
	if c.rule == nil || c.rule.Using == "" || c.yields != "" && c.dst.Type.Kind != "" && c.dst.Type.Kind != c.yields || c.rounded && c.dst.Type.Kind != "" && !c.dst.Type.Timed() {
		return nil
	}
	return []string{c.rule.Using}
}

// converter returns what gives the type of a column whose transform is a converter, or nil.
func (c *column) converter() func(from catalog.Type) (_ catalog.Type, kept bool) {
	for _, name := range c.transforms() {
		return convert.Using(name, "").Type
	}
	return nil
}
