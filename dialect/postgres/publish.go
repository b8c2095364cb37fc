package postgres

import (
	"fmt"
	"slices"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
)

// patience limits the wait for a table, unless there is a limit already.
var patience = fmt.Sprintf("SELECT set_config('lock_timeout', '%ds', false) WHERE current_setting('lock_timeout') = '0'", dialect.LockSeconds)

// Replace swaps the tables in one transaction, which also makes again the objects that are bound to the old ones.
func (d *Dialect) Replace(r endpoint.Replacement) ([]endpoint.Statement, error) {
	if err := checkRowSecurity(r); err != nil {
		return nil, err
	}
	stage := newStaging(d, r)
	staged, err := stage.design()
	if err != nil {
		return nil, err
	}
	s, parents := d.build(staged, r.From)
	d.conceal(s, r)

	// No moment comes between the children's keys and the swap, so a parent's begin the swap, before it takes any lock.
	var first []string
	finish := dialect.Script{Setup: s.Setup}
	for _, t := range parents {
		d.finishTable(&finish, endpoint.PhaseTable, t)
	}
	for _, statement := range finish.Statements {
		if statement.Guard && r.GuardsFirst {
			s.Statements = append(s.Statements, statement)
		} else if statement.Step != dialect.StepStatistics {
			first = append(first, statement.SQL...)
		}
	}
	swap := slices.Concat(first, d.drop(r.Old), stage.renames)
	for _, q := range r.Design.Sequences {
		if q.Column != "" {
			swap = append(swap, d.own(q))
		}
	}

	final, parents := d.build(r.Design, r.From)
	for _, t := range parents {
		d.analyze(final, endpoint.PhaseAfter, t)
	}
	d.link(final, r.Design)
	d.unforce(final, r.Design)
	early, late := splitObjects(r)
	for _, o := range early {
		swap = append(swap, d.backdate(o).SQL...)
	}
	for _, o := range late {
		final.Object(d.backdate(o), d.undo(o))
	}
	publish := dialect.Swap(append(slices.Clone(s.Setup), patience), append(swap, d.regrant(r)...))
	return dialect.Splice(s.Statements, []endpoint.Statement{publish}, final.Statements), nil
}

// drop removes all of old, each thing before what it needs.
func (d *Dialect) drop(old *catalog.Catalog) (sql []string) {
	objects := map[catalog.Ref]bool{}
	for _, o := range old.Objects {
		objects[o.Ref] = true
	}
	if old.Schema != "" && len(objects) > 0 {
		sql = append(sql, d.searchFirst(old.Schema))
	}
	before, after := dialect.Order(old)
	for _, o := range slices.Backward(after) {
		// What is attached goes with its table, unless it holds up an object that must go sooner.
		if o.Drop != "" && (o.On == nil || slices.ContainsFunc(o.Needs, func(ref catalog.Ref) bool { return objects[ref] })) {
			sql = append(sql, o.Drop)
		}
	}
	sql = append(sql, "DROP TABLE "+dialect.Join(old.Tables, func(t *catalog.Table) string { return d.Qualify(t.Name) }))
	for _, item := range slices.Backward(before) {
		if item.Object != nil {
			sql = append(sql, item.Object.Drop)
		}
	}
	return sql
}

// splitObjects divides those that wait for the rows. The early ones must be there as soon as
// the tables are: those that were there before, those that hide rows, and all that these need.
func splitObjects(r endpoint.Replacement) (early, late []*catalog.Object) {
	urgent := map[catalog.Ref]bool{}
	for _, o := range r.Old.Objects {
		urgent[o.Ref] = o.On == nil || o.On.Kind != catalog.KindTable
	}
	_, objects := dialect.Order(r.Design)
	// A materialized view cannot be filled once rows are hidden from its owner.
	if slices.ContainsFunc(objects, forced) {
		for _, o := range objects {
			urgent[o.Ref] = urgent[o.Ref] || o.Kind == "materialized view"
		}
	}
	for _, o := range slices.Backward(objects) {
		if !urgent[o.Ref] && o.Kind != KindRowSecurity && o.Kind != KindPolicy {
			late = append(late, o)
			continue
		}
		early = append(early, o)
		for _, ref := range o.Needs {
			urgent[ref] = true
		}
	}
	slices.Reverse(early)
	slices.Reverse(late)
	return early, late
}
