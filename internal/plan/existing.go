package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/internal/shell"
	"github.com/decantdb/decant/job"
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

func findColumn(t *catalog.Table, name string) *catalog.Column {
	return findNamed(t.Columns, name, func(c *catalog.Column) string { return c.Name })
}

// modeOfExisting is what the job does with a table that the target has; "" if it may not touch one.
func (p *Planner) modeOfExisting() Mode {
	switch mode := cmp.Or(p.Job.IfExists, job.Fail); {
	case mode != job.Fail:
		return Mode(mode)
	case p.Job.Only == job.OnlyData:
		return Fill
	}
	return ""
}

// counterparts finds the tables in the target: by their exact names, and what is left of both without case.
func (p *Planner) counterparts(existing *catalog.Catalog) map[*table]*catalog.Table {
	found, taken := map[*table]*catalog.Table{}, map[*catalog.Table]bool{}
	for _, key := range []func(catalog.Name) catalog.Name{
		func(n catalog.Name) catalog.Name { return n },
		catalog.Name.Folded,
	} {
		free := map[catalog.Name][]*catalog.Table{}
		for _, e := range existing.Tables {
			if !taken[e] {
				free[key(e.Name)] = append(free[key(e.Name)], e)
			}
		}
		for _, t := range p.tables {
			if same := free[key(t.dst.Name)]; found[t] == nil && len(same) == 1 && !taken[same[0]] {
				found[t], taken[same[0]] = same[0], true
			}
		}
	}
	return found
}

// mustFold returns the partitioned tables that are planned with their partitions, but will be loaded as the target has them.
func (p *Planner) mustFold(existing *catalog.Catalog) map[catalog.Name]bool {
	folded := map[catalog.Name]bool{}
	if mode := p.modeOfExisting(); mode != "" && mode != Replace {
		for t := range p.counterparts(existing) {
			if t.src.Hollow && t.src.Bound == "" && p.keepsPartitions(t.src) {
				folded[t.src.Name] = true
			}
		}
	}
	return folded
}

// matchExisting gives each table its mode. One that is not made anew takes the target's names and types.
func (p *Planner) matchExisting() error {
	p.standing = map[catalog.Name]bool{}
	mode, found := p.modeOfExisting(), p.counterparts(p.existing)
	if p.Source.Rowless && len(found) > 0 && mode != "" && mode != skip && p.Job.Only != job.OnlySchema {
		return Refusef("the package was exported with --only schema, and has no rows for the target's tables; nothing was written. To replace them with empty ones, add --only schema")
	}
	var missing []string
	for _, t := range p.tables {
		switch {
		case mode == "":
		case found[t] == nil:
			missing = append(missing, t.dst.Name.String())
		case mode == Replace:
			t.mode, t.old = mode, found[t]
		default:
			if err := p.adopt(t, found[t], mode); err != nil {
				return err
			}
		}
	}
	if len(missing) > 0 && p.Job.Only == job.OnlyData && p.Job.Conventions == job.Pgloader {
		return missingf("the target has no table %s, and this load makes none", Some(missing))
	} else if len(missing) > 0 && p.Job.Only == job.OnlyData {
		return missingf("--only data needs its tables in the target, which does not have %s; --only schema creates them", Some(missing))
	}
	if err := p.vacate(); err != nil {
		return err
	}
	taken := p.names.reserve(p.existing, p.created())
	switch {
	case len(taken) == 0:
		return nil
	case mode != "":
		return Refusef("the target has %s in the place of a table; nothing was written. Drop it, or choose another name with --rename", Some(taken))
	}
	return &RefusedError{Exists: true, Reason: "the target already has " + Some(taken) + "; nothing was written. " +
		"Choose what becomes of such tables with --if-exists replace, truncate, append, upsert, insert-new or skip, or copy beside them with --rename '{table}_copy'"}
}

// adopt makes an existing table the one that t goes to.
func (p *Planner) adopt(t *table, found *catalog.Table, mode Mode) error {
	t.mode, t.dst, p.standing[t.src.Name] = mode, found, true
	for _, part := range t.parts {
		p.standing[part.Name] = true
	}
	var err error
	if p.documents() {
		t.dst = &catalog.Table{Name: found.Name, HasFiles: found.HasFiles}
	} else {
		p.borrowColumns(t, found)
		p.dropSurplus(t, found)
		if err = p.nameByOrder(t, found); err == nil {
			err = p.matchColumns(t)
		}
	}
	if mode != skip {
		return cmp.Or(p.checkTriggers(t), err)
	}
	if err != nil {
		delete(p.bySource, t.src.Name) // nothing that refers to its columns can be carried
	}
	p.plan.NotCarried = append(p.plan.NotCarried, note(t, catalog.KindTable, "", "the target has it already, and --if-exists skip leaves it alone"))
	return nil
}

func (p *Planner) checkTriggers(t *table) error {
	fired := t.dst.InsertTriggers
	switch t.mode {
	case Upsert:
		fired = slices.Concat(fired, t.dst.UpdateTriggers)
	case Truncate:
		fired = slices.Concat(fired, t.dst.DeleteTriggers)
	}
	switch {
	case p.Job.FireTriggers || p.Job.Bulk.FireTriggers || p.Job.DisableTriggers:
	case len(fired) > 0:
		return Refusef("table %s has triggers that could change or add rows as they are loaded (%s); nothing was written. Add --fire-triggers if that is wanted, %sor create the tables with --without triggers",
			t.dst.Name, Some(slices.Compact(slices.Sorted(slices.Values(fired)))), dialect.If(p.canSilence(), "--disable-triggers if not, "))
	case t.dst.HiddenTriggers:
		return Refusef("this user or driver cannot see whether table %s has triggers that could change or add rows as they are loaded; nothing was written. Add --fire-triggers, or grant TRIGGER on it if the user lacks that", t.dst.Name)
	}
	return nil
}

// borrowColumns gives a Blank table the target's columns in place of its own, unless some of those were chosen.
// The source's catalog stays as it is, for a resumed run to compare.
func (p *Planner) borrowColumns(t *table, found *catalog.Table) {
	if !t.src.Blank || p.Selection.optionsOf(t.src.Name).ChoosesColumns() {
		return
	}
	t.src = new(*t.src)
	t.src.Columns, t.columns, t.byName = nil, nil, map[string]*column{}
	for _, stored := range found.Columns {
		if stored.Generated == nil {
			src := &catalog.Column{Name: stored.Name, Type: catalog.Type{Kind: catalog.Text, Untyped: true}}
			c := &column{table: t, src: src, dst: &catalog.Column{Name: src.Name}, settled: src.Type, wanted: src.Type}
			t.src.Columns, t.columns, t.byName[src.Name] = append(t.src.Columns, src), append(t.columns, c), c
		}
	}
}

// nameByOrder gives the columns of a file without a header, or those that go by position, the names of the target's, but for those that it computes.
func (p *Planner) nameByOrder(t *table, found *catalog.Table) error {
	unplaced := slices.ContainsFunc(t.columns, func(c *column) bool { return found.Column(c.dst.Name) == nil })
	if !p.inTargetOrder(t) && (!t.src.Nameless || !unplaced || p.targetColumns(t) != nil) {
		return nil
	}
	places := found.Columns
	if len(places) != len(t.columns) {
		places = slices.DeleteFunc(slices.Clone(places), func(c *catalog.Column) bool { return c.Generated != nil })
	}
	if len(places) != len(t.columns) && p.inTargetOrder(t) {
		return Refusef("%s has %d columns, which go to those of %s in order, but that has %d; nothing was written. Name the target's columns", t.src.Name, len(t.columns), found.Name, len(places))
	} else if len(places) != len(t.columns) {
		return Refusef("%s has no header and %d columns, which go to those of %s in order, but that has %d; nothing was written. Name them with --target-columns, or in a header",
			t.src.Name, len(t.columns), found.Name, len(places))
	}
	for i, c := range t.columns {
		c.dst.Name = places[i].Name
	}
	return nil
}

// named reports whether a column has more of a name than the number that a file without a header gives it.
func named(c *catalog.Column) bool { return strings.TrimRight(c.Name, "0123456789") != "column_" }

// firstColumns is a word for a shell that lists some of a table's columns.
func firstColumns(t *catalog.Table, count int) string {
	var names []string
	for _, c := range t.Columns[:min(count, len(t.Columns))] {
		names = append(names, c.Name)
	}
	return shell.Quote(strings.Join(names, ","))
}

func (p *Planner) matchColumns(t *table) error {
	filled := map[*catalog.Column]bool{}
	for _, c := range t.columns {
		found := findColumn(t.dst, c.dst.Name)
		switch {
		case found == nil && c.src.Type.Untyped && c.dst.Name == c.src.Name && !slices.ContainsFunc(t.src.Columns, named):
			return Refusef("%s has no header, so its columns have no place in the target's table %s; nothing was written. "+
				"Name the table's columns in the file's order, as in --target-columns %s, or give --target-columns '*' for all", t.src.Name, t.dst.Name, firstColumns(t.dst, len(t.columns)))
		case found == nil && !strings.EqualFold(c.dst.Name, c.src.Name):
			return Refusef("column %s of %s has no place in the target's table %s, which has no column %s; nothing was written", c.src.Name, t.src.Name, t.dst.Name, c.dst.Name)
		case found == nil || filled[found]:
			return Refusef("column %s of %s has no place in the target's table %s; nothing was written. --columns can leave it out or give it another name", c.src.Name, t.src.Name, t.dst.Name)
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

// checkAtomic refuses an atomic job that a rollback would not undo.
func (p *Planner) checkAtomic() error {
	for _, t := range p.plan.Tables {
		switch {
		case p.Job.Atomic && t.Mode.New() && !p.traits.TransactionalDDL:
			return Refusef("one transaction cannot hold this copy, as %s commits when it creates a table, such as %s; nothing was written. "+
				"Create the tables with --only schema first, or leave out --atomic: --if-exists replace publishes all tables together too", p.design.Engine.Name, t.Target)
		case p.Job.Atomic && t.Into.NoRollback:
			return Refusef("one transaction cannot hold this copy, as the storage engine of %s has no transactions; nothing was written", t.Target)
		case t.Into.NoRollback && !t.Mode.Exclusive():
			p.plan.Caveats = append(p.plan.Caveats, "Table "+t.Target.String()+" has no transactions: if the copy fails, the rows that it has got stay.")
		}
	}
	return nil
}
