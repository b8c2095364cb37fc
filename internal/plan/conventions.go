package plan

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/cast"
	"github.com/decantdb/decant/internal/pgloader"
	"github.com/decantdb/decant/job"
)

// This file has the planner follow pgloader's conventions. Planner.habits is nil under decant's own, and each column's habit zero.

func (p *Planner) adoptConventions() error {
	switch {
	case p.Job.Conventions != job.Pgloader:
	case p.Dialect == nil || p.design.Engine.Family != pgloader.Target:
		return job.Usagef("--conventions pgloader needs PostgreSQL as the target, not %s", p.design.Engine.Name)
	case p.Job.Case == job.CaseUpper:
		return job.Usagef("--conventions pgloader has no --case upper: choose from lower, keep and snake")
	default:
		p.habits = pgloader.SourceOf(p.Source.Engine)
	}
	return nil
}

// originOf returns the name by which rules know a table. pgloader would make a query a view, in a schema that its name may give.
func (p *Planner) originOf(source catalog.Name) catalog.Name {
	if p.habits == nil || !slices.Contains(p.Selection.Queries, source) {
		return source
	}
	if schema, name, qualified := strings.Cut(source.Name, "."); qualified && schema != "" && name != "" {
		return catalog.Name{Schema: schema, Name: name}
	}
	return catalog.Name{Schema: cmp.Or(p.habits.ViewSchema, p.Source.Schema), Name: source.Name}
}

// given spells a name that a rule gives. pgloader treats it as it does the source's, and leaves the server to cut it.
func (p *Planner) given(name string) string {
	if p.habits == nil {
		return name
	}
	return p.names.cut(p.habits.Spell(name, p.Job.Case), 0)
}

// checkCollisions refuses two columns of one name, which decant itself would tell apart. claims are those of the table's columns.
func (p *Planner) checkCollisions(t *table, claims []claim) error {
	first := map[string]string{}
	for i, c := range claims {
		name, source := c.wishes[0], t.columns[i].src.Name
		if other, taken := first[name]; taken && p.habits != nil {
			return Refusef("the columns %s and %s of %s would both be %s in the target, whose names have at most %d bytes; nothing was written. Rename one with --columns",
				other, source, t.src.Name, name, p.traits.MaxName)
		}
		first[name] = source
	}
	return nil
}

// matchHabits is matchCasts with pgloader's defaults. It returns the user's rules that match a column.
func (p *Planner) matchHabits() (used uses) {
	used = uses{}
	overruled := map[*cast.Rule][]string{}
	for _, t := range p.tables {
		names := []catalog.Name{t.origin}
		if p.habits.OneTable {
			names = append(names, t.dst.Name)
		}
		for _, c := range t.columns {
			c.habit = p.habits.Cast(p.Casts, names, c.src, p.Typing.ParseType)
			// Rules that only name a transform let the search go on.
			var acting *cast.Rule
			for _, rule := range c.habit.Matched {
				if used.add(rule, acting); acting == nil && rule.Acts() {
					acting = rule
				}
			}
			overruled[c.habit.Overruled] = append(overruled[c.habit.Overruled], t.origin.Name+"."+c.src.Name)
			p.takeHabit(c)
		}
	}
	for _, rule := range p.Casts {
		if columns := overruled[rule]; columns != nil {
			p.plan.Caveats = append(p.plan.Caveats, fmt.Sprintf("The cast rule %q yields to a later rule's transform for %s, as in pgloader: give it a type with \"to\".", rule.Text, Some(columns)))
		}
	}
	return used
}

func (p *Planner) takeHabit(c *column) {
	// Any other waits for a scan.
	if c.habit.Fit == 0 || !c.src.Type.Loose {
		c.rule = c.habit.Rule
	}
	if p.roundAsHabit(c); c.habit.DefaultUsing {
		if c.yields = p.Typing.ParseType(c.habit.Rule.To).Kind; c.habit.Labelled {
			c.yields = catalog.Array
		}
	}
	switch {
	case c.habit.Serial && c.identity == nil && (!p.like || c.src.Default == nil):
		c.identity = &catalog.Identity{Serial: true, Counter: catalog.Sequence{Start: 1, Step: 1, Min: 1, Max: math.MaxInt64}}
	case p.like || !p.habits.Casts():
	case c.habit.Serial:
		c.identity = &catalog.Identity{Serial: true, Grouped: c.identity.Grouped, Counter: c.identity.Counter}
	default:
		c.identity = nil
	}
}

// settleHabit follows the scan of a column.
func (p *Planner) settleHabit(c *column) {
	if c.habit.Fit == 0 || c.rule != nil {
		return
	}
	if to := p.Typing.ParseType(c.habit.Rule.To); c.habit.Fit.Holds(to, c.src.Type, c.profile) {
		c.rule = c.habit.Rule
	} else {
		p.differs(c.table, catalog.KindColumn, c.src.Name, false, "it is not %s, which would not keep all its values", to)
	}
}

// designHabit lists what a column loses as it would with pgloader. It reports whether that includes being generated.
func (p *Planner) designHabit(c *column) (plain bool) {
	if p.habits == nil {
		return false
	}
	const reason = "pgloader's conventions leave it out"
	t, src, rule := c.table, c.src, c.habit.Rule
	c.dst.NotNull = c.dst.NotNull || c.habit.Serial
	if src.Identity != nil && c.identity == nil && (rule == nil || !rule.DropExtra) {
		p.omit(t, "numbering of column", src.Name, "", "%s; a cast rule to serial or bigserial carries it", reason)
	}
	if rule != nil && c.habit.Default && rule.DropDefault && src.Default != nil {
		p.omit(t, "default", src.Name, src.Default.SQL, reason)
	}
	if rule != nil && c.habit.Default && rule.DropNotNull && src.NotNull {
		p.differs(t, catalog.KindColumn, src.Name, false, "it takes NULLs, by pgloader's conventions")
	}
	if plain = src.Generated != nil && !p.like; plain {
		p.omit(t, "generation of column", src.Name, src.Generated.SQL, "%s; it arrives as a plain column with its values", reason)
	}
	return plain
}

// nameTrigger names what stands in for ON UPDATE. pgloader's names go to the first such column of a table.
func (p *Planner) nameTrigger(c *column) {
	t, made := c.table, c.dst.OnUpdate
	if p.habits != nil && !slices.ContainsFunc(t.columns, func(other *column) bool { return other != c && other.dst.OnUpdate != nil }) {
		made.Trigger = pgloader.OnUpdate
		p.names.grant(claim{kind: catalog.KindFunction, owner: t.dst.Name, wishes: []string{habitualFunction(t.dst)}, seed: t.src.Name.String(), result: &made.Function})
		return
	}
	p.names.grant(p.partName(t, catalog.KindTrigger, "", []string{c.dst.Name}, onUpdateSuffix, &made.Trigger))
	// The statements that follow a load often change the columns.
	if p.habits != nil {
		made.Function = made.Trigger
	}
}

func habitualFunction(t *catalog.Table) string { return pgloader.OnUpdate + "_" + t.Name.Name }

// habitualIndex turns an index with a method of the source's into what pgloader would build, and reports whether there is such a thing.
func (p *Planner) habitualIndex(t *table, x *catalog.Index) bool {
	if p.habits == nil || p.like || len(x.Columns()) != 1 {
		return false
	}
	c := t.byName[x.Parts[0].Column].dst
	method, key := pgloader.Index(x.Method, p.Dialect.Quote(c.Name), c.Type)
	if method == "" {
		return false
	}
	if x.Method, x.Parts, x.Options = method, []catalog.IndexPart{{Column: c.Name}}, ""; key != "" {
		x.Parts[0] = catalog.IndexPart{Expr: &catalog.Expr{SQL: key}}
		p.differs(t, catalog.KindIndex, x.Name, false, "it indexes %s, and serves only searches for that", key)
	}
	x.Comment = p.comment(t, catalog.KindIndex, x.Name, x.Comment)
	return true
}

// extendPath lets the target database's sessions find tables that were in their default database.
func (p *Planner) extendPath() {
	if p.habits == nil || !p.habits.OnPath || p.single == nil {
		return
	}
	schema := p.schemaFor(*p.single)
	if slices.ContainsFunc(p.plan.Tables, func(t *Table) bool { return t.Target.Schema == schema }) && schema != p.traits.UsualSchema {
		p.plan.Statements = append(p.plan.Statements, p.Dialect.(endpoint.Placer).AddToPath(schema))
	}
}
