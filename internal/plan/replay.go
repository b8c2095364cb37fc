package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/convert"
	"github.com/decantdb/decant/job"
)

// A Replay plans to run a script in a target. Its Inputs need no Source.
type Replay struct {
	Inputs
	Script *endpoint.Script
}

// Targets names the script's tables, in its order.
func (r *Replay) Targets() (names []catalog.Name) {
	for _, t := range r.Script.Tables {
		names = append(names, catalog.Name{Schema: cmp.Or(t.Name.Schema, r.Schema), Name: t.Name.Name})
	}
	return names
}

// Schemas lists those that the script puts something in.
func (r *Replay) Schemas() []string {
	schemas := slices.Clone(r.Script.Schemas)
	for _, name := range r.Targets() {
		schemas = append(schemas, name.Schema)
	}
	slices.Sort(schemas)
	return slices.Compact(schemas)
}

// Find returns the script's tables as a catalog has them, or nil for each that it lacks.
func (r *Replay) Find(existing *catalog.Catalog) (found []*catalog.Table) {
	for _, name := range r.Targets() {
		t := existing.Table(name)
		// Statements spell a name as the target must; a file of rows does not.
		if t == nil && (existing.FoldsTables || r.Script.Parts != nil && r.Script.Parts[0].Read != nil) {
			t = findNamed(existing.Tables, name.String(), func(t *catalog.Table) string { return t.Name.String() })
		}
		found = append(found, t)
	}
	return found
}

// Check refuses a script that is for another server.
func (r *Replay) Check() error {
	written, server := r.Script.Engine, r.Dialect.Engine()
	again := fmt.Sprintf("nothing was written. Export it again with --dialect %s:%s, or as --format parquet, which any engine takes", server.Name, server.Version)
	switch {
	case written.Family != server.Family:
		return Refusef("the package is SQL for %s, and the target is %s; %s", written, server, again)
	case r.Job.Only == job.OnlySchema && r.Script.Statements == nil:
		return Refusef("--only schema finds nothing to do: the package has only rows")
	case r.Job.Only == job.OnlyData && r.Script.Rowless:
		return Refusef("--only data finds nothing to do: the package has no rows")
	case r.Schema == "" && r.Dialect.Traits().Schemas && slices.Contains(r.Schemas(), ""):
		return job.Usagef("%s", homeless(r.Dialect))
	case r.makes() && written.Name == server.Name && len(written.Version) > 0 && !server.Version.AtLeast(written.Version[0]):
		return Refusef("the package is SQL for %s, which the target, %s, may not understand; %s. To try it as it is, give --dialect %s:%s", written, server, again, written.Name, written.Version)
	}
	return nil
}

func (r *Replay) makes() bool { return r.Script.Statements != nil && r.Job.Only != job.OnlyData }

// Plan makes the plan, whose tables are in the script's order.
func (r *Replay) Plan(existing *catalog.Catalog) (*Plan, error) {
	traits := r.Dialect.Traits()
	p := &Planner{Inputs: r.Inputs, traits: traits, existing: existing, design: &catalog.Catalog{Engine: r.Dialect.Engine()}, plan: &Plan{
		Source: Side{Engine: r.Script.Engine}, Target: Side{Engine: r.Dialect.Engine()}, Session: traits.Session, Client: dialect.ClientOf(r.Dialect),
		NotCarried: []Note{}, Differences: []Note{}, Caveats: append([]string{}, r.Script.Caveats...),
	}}
	found := r.Find(existing)
	for i, name := range r.Targets() {
		src := r.Script.Tables[i]
		t := &Table{Source: src.Name, Target: name, Mode: Create, Into: &catalog.Table{Name: name, NoRollback: src.NoRollback}}
		for _, c := range src.Columns {
			t.Columns = append(t.Columns, &Column{Source: c.Name, SourceType: c.Type.Native, Target: c.Name, TargetType: c.Type.Native})
		}
		if !r.Script.Rowless && r.Job.Only != job.OnlySchema {
			t.Rows, t.Bytes, t.Parts = src.Rows, src.Bytes, []catalog.Name{src.Name}
		}
		p.plan.Tables = append(p.plan.Tables, t)
	}
	adds := r.Job.IfExists == job.Append || r.Job.IfExists == job.Truncate
	design := r.create
	if !r.makes() || adds && !r.Script.Rowless && slices.ContainsFunc(found, func(t *catalog.Table) bool { return t != nil }) {
		design = r.fill
	}
	if err := design(p, found); err != nil {
		return nil, err
	}
	return p.plan, p.checkAtomic()
}

// create plans the script's own statements.
func (r *Replay) create(p *Planner, found []*catalog.Table) error {
	missing := slices.DeleteFunc(r.Schemas(), func(s string) bool { return s == "" || slices.Contains(p.existing.Schemas, s) })
	p.plan.Statements = r.Dialect.Script(&catalog.Catalog{Engine: p.design.Engine, Schemas: missing}, p.design.Engine)
	var taken []string
	for i, old := range found {
		if old != nil {
			taken, p.plan.Tables[i].Mode = append(taken, old.Ref().String()), Replace
		}
	}
	objects := r.Objects(p.existing)
	for _, s := range r.Script.Statements {
		switch {
		case s.Step == dialect.StepTables || !objects[s.Object]:
		case mayExist(s):
			continue
		case !slices.Contains(taken, s.Object):
			taken = append(taken, s.Object)
		}
		// The target may have it in a schema that was not looked into.
		if mayExist(s) && strings.HasPrefix(s.Object, string(catalog.KindExtension)) {
			s.Undo = nil
		}
		if s.Table.Name != "" {
			s.Table.Schema = cmp.Or(s.Table.Schema, r.Schema)
		}
		p.plan.Statements = append(p.plan.Statements, s)
	}
	if written, server := r.Script.Engine, p.design.Engine; written.Name != server.Name || len(written.Version) > 1 && !server.Version.AtLeast(written.Version[:2]...) {
		p.plan.Caveats = append(p.plan.Caveats, fmt.Sprintf("It is written for %s, so %s may refuse some of it.", written, server))
	}
	switch {
	case taken == nil:
	case r.Job.IfExists != job.Replace:
		return &RefusedError{Exists: true, Reason: "the target already has " + Some(taken) + "; nothing was written. Choose what becomes of the tables with --if-exists replace, truncate or append"}
	case !p.traits.TransactionalDDL:
		return Refusef("the package's statements would have to drop %s before they make anything, and %s could not undo that if they failed; nothing was written. "+
			"Use --if-exists truncate, or import into an empty database; "+UseTables, Some(taken), p.design.Engine.Name)
	default:
		p.plan.Tables[max(0, slices.IndexFunc(found, func(t *catalog.Table) bool { return t != nil }))].Mode = Replace
		p.plan.Caveats = append(p.plan.Caveats, "One transaction drops "+Some(taken)+", with all that is granted on them, and runs the package. Others cannot use them meanwhile.")
	}
	return nil
}

// mayExist reports whether a statement leaves alone an object that is there.
func mayExist(s endpoint.Statement) bool {
	return len(s.SQL) > 0 && strings.Contains(s.SQL[0][:min(len(s.SQL[0]), 40)], "IF NOT EXISTS")
}

// Objects returns the names by which statements know what the target has beside tables.
func (r *Replay) Objects(existing *catalog.Catalog) map[string]bool {
	names := map[string]bool{}
	add := func(ref catalog.Ref) {
		if names[ref.String()] = true; ref.Name.Schema == r.Schema {
			ref.Name.Schema = ""
			names[ref.String()] = true
		}
	}
	for _, q := range existing.Sequences {
		add(q.Ref())
	}
	for _, t := range existing.Tables {
		for _, c := range t.Columns {
			if c.Identity != nil {
				add(c.Identity.Counter.Ref())
			}
		}
	}
	for _, o := range existing.Objects {
		add(o.Ref)
	}
	return names
}

// fill plans a load into existing tables, which is one transaction.
func (r *Replay) fill(p *Planner, found []*catalog.Table) error {
	mode := Mode(r.Job.IfExists)
	switch mode {
	case "", Mode(job.Fail):
		mode = Fill
	case Replace:
		return Refusef("--if-exists replace makes new tables, and the package has only rows: --if-exists truncate replaces those")
	}
	var missing []string
	for i, out := range p.plan.Tables {
		if found[i] == nil {
			missing = append(missing, out.Target.String())
			continue
		}
		out.Mode, out.Target, out.Into = mode, found[i].Name, &catalog.Table{Name: found[i].Name, Hollow: found[i].Hollow, NoRollback: found[i].NoRollback}
		t := &table{dst: found[i], mode: mode}
		if err := cmp.Or(p.checkTriggers(t), checkRounding(r.Script.Tables[i], found[i])); err != nil {
			return err
		}
		if p.tables = append(p.tables, t); mode == Fill {
			p.plan.Conditions = append(p.plan.Conditions, Condition{
				Table: out.Target, Refusal: "the package's rows go into empty tables, but the target has rows in %s; nothing was written. Choose what becomes of them with --if-exists truncate or append",
			})
		}
	}
	if missing != nil {
		return Refusef("the package's rows need all their tables in the target, which does not have %s; nothing was written", Some(missing))
	}
	if mode == Truncate && len(Clearings(p.traits.Parents, found)) > 1 {
		return Refusef("%s cannot empty tables that refer to each other within the transaction that fills them; nothing was written. Empty them first, or use --if-exists replace", p.design.Engine.Name)
	} else if mode == Truncate {
		// Only its conditions are wanted: the old rows go in the transaction that brings the new.
		if err := p.designClear(p.tables); err != nil {
			return err
		}
	}
	p.plan.Statements = slices.Concat(r.Refill(p.existing, found), r.Script.Counters)
	return nil
}

// Refill returns what follows a load into tables that exist: it moves their counters past the rows, and checks what the load has not.
func (r *Replay) Refill(existing *catalog.Catalog, tables []*catalog.Table) []endpoint.Statement {
	p, after := &Planner{existing: existing}, &catalog.Catalog{}
	for _, t := range tables {
		after.Tables = append(after.Tables, p.withCounters(&table{dst: t}))
	}
	return r.Dialect.Refill(after)
}

// checkRounding refuses a column that would round the script's values, as servers do without a word.
func checkRounding(written, found *catalog.Table) error {
	for _, c := range written.Columns {
		there := findColumn(found, c.Name)
		if there == nil || there.Type.Native == c.Type.Native {
			continue
		}
		from, to := c.Type, there.Type
		var rounds bool
		switch {
		case from.Kind == catalog.Int && to.Kind == catalog.Float:
			rounds = from.Width >= to.Width
		case from.Numeric() && to.Numeric() && from.Kind != catalog.Int:
			rounds = from.Kind != to.Kind || to.Width < from.Width || to.Precision > 0 && (from.Precision == 0 || to.Scale < from.Scale)
		case from.Dated() && to.Dated(), from.Kind == to.Kind && (to.Kind == catalog.Time || to.Kind == catalog.Duration):
			rounds = to.Scale < from.Scale || to.Kind == catalog.Date && from.Kind != catalog.Date
		}
		if rounds || to.Rounds {
			return Refusef("column %s of %s is %s in the target, which may round the package's values of %s; nothing was written. "+
				"To have each value checked, use a package of --format parquet or csv", c.Name, found.Name, to, from)
		}
	}
	return nil
}

// Load says how fields, which are named after columns of a table that exists, travel there.
func (r *Replay) Load(fields []batch.Field, into *catalog.Table) *convert.Table {
	p := &Planner{Inputs: Inputs{Job: &job.Copy{}, Typing: r.Dialect, Source: &catalog.Catalog{}}}
	load := &convert.Table{Name: into.Name, Key: []int{0}}
	for _, f := range fields {
		s := p.spec(&column{table: &table{}, src: &catalog.Column{Name: f.Name, Type: f.Type}, dst: into.Column(f.Name), settled: f.Type})
		load.Columns = append(load.Columns, &s)
	}
	return load
}
