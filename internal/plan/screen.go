package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/expr"
	"github.com/decantdb/decant/job"
)

// A Screen finds many of the rows that a table would refuse at once, in a stage of its own.
type Screen struct {
	endpoint.Screen
	Stage Stage `json:"stage"`
	// Columns holds the positions, among the table's Load, of those that the stage has.
	Columns []int `json:"columns"`
}

// planRefusals plans how the rows that the target refuses are told from the others.
func (p *Planner) planRefusals(t *table) {
	if p.Job.OnError != job.Reject || len(t.out.Parts) == 0 {
		return
	}
	triggered := t.dst.HiddenTriggers || len(t.dst.InsertTriggers) > 0 || t.mode == Upsert && len(t.dst.UpdateTriggers) > 0
	if p.traits.Immediate != "" && (triggered || t.dst.Hollow || defers(t.dst)) {
		t.out.Setup = append(t.out.Setup, p.traits.Immediate)
	}
	// A trigger may mend a row before any rule sees it.
	if screener, ok := p.Dialect.(endpoint.Screener); ok && !triggered && t.out.Cycle == 0 && !t.out.Into.NoRollback {
		t.out.Screen = p.screen(t, screener)
	}
}

func defers(t *catalog.Table) bool {
	return slices.ContainsFunc(t.Indexes, func(x *catalog.Index) bool { return x.Deferral == catalog.Deferred }) ||
		slices.ContainsFunc(t.ForeignKeys, func(k *catalog.ForeignKey) bool { return k.Deferral == catalog.Deferred })
}

func (p *Planner) screen(t *table, screener endpoint.Screener) *Screen {
	into, stage := *t.dst, p.stageOf(t)
	into.Name, stage.For, stage.Name = t.out.Into.Name, &into, "decant_screen"
	parents := map[catalog.Name]*catalog.Table{}
	if t.mode.New() {
		// These are made after the rows, as are its foreign keys unless it waits for their parents.
		into.Checks = slices.DeleteFunc(slices.Clone(into.Checks), func(c *catalog.Check) bool { return c.Unchecked })
		for _, name := range t.out.After {
			parent := *p.byTarget(name).dst
			if parents[name] = &parent; p.replacing != nil {
				parent.Name.Name = p.replacing.staged(catalog.KindTable, name, name.Name)
			}
		}
	} else if !slices.Contains(t.out.Setup, p.traits.Overlook) {
		for _, k := range into.ForeignKeys {
			parents[k.Parent] = p.existing.Table(k.Parent)
		}
	}
	s := &Screen{Screen: screener.Screen(stage, parents)}
	var queries strings.Builder
	for _, rule := range slices.Concat(s.Rules, s.Lineage) {
		fmt.Fprintln(&queries, rule.Query)
	}
	words, loaded := expr.WordsOf(queries.String()), stage.Columns
	stage.Columns, stage.Key = nil, nil
	for i, name := range loaded {
		if words.Mention(name) {
			s.Columns, stage.Columns = append(s.Columns, i), append(stage.Columns, name)
		}
	}
	if s.Columns == nil {
		return nil
	}
	s.Stage = Stage{Staging: p.Dialect.Stage(stage), Order: stage.Order}
	return s
}
