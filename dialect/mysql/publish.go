package mysql

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
)

// patience shortens the wait for a table, unless this session has been given one of its own.
var patience = fmt.Sprintf("SET lock_wait_timeout = CAST(IF(@@lock_wait_timeout = @@GLOBAL.lock_wait_timeout, LEAST(@@lock_wait_timeout, %d), @@lock_wait_timeout) AS UNSIGNED)",
	dialect.LockSeconds)

// Replace swaps all tables with one RENAME. Grants and views go by name, and so pass to the new tables.
func (d *Dialect) Replace(r endpoint.Replacement) ([]endpoint.Statement, error) {
	var moves, retired []string
	held := map[catalog.Name]bool{}
	for _, t := range r.Old.Tables {
		aside := d.Qualify(catalog.Name{Schema: t.Name.Schema, Name: r.Retired(t.Name)})
		moves, retired = append(moves, d.Qualify(t.Name)+" TO "+aside), append(retired, aside)
		for _, c := range t.Checks {
			held[checkSlot(t, c)] = !d.maria()
		}
	}
	s := dialect.Script{Setup: []string{patience}}
	s.Add(endpoint.PhasePublish, dialect.StepPublish, catalog.Name{}, "the removal of the old tables", "DROP TABLE IF EXISTS "+strings.Join(retired, ", "))
	staged := *r.Design
	staged.Tables = dialect.Copies(r.Design.Tables, func(t *catalog.Table) {
		name := dialect.StagedName(r, t.Name)
		moves = append(moves, d.Qualify(name)+" TO "+d.Qualify(t.Name))
		d.stageChecks(&s, r, t, held)
		t.Name = name
	})
	swap := dialect.Swap([]string{patience}, []string{"RENAME TABLE " + strings.Join(moves, ", ")})
	return dialect.Splice(d.Script(&staged, r.From), slices.Insert(s.Statements, 0, swap), d.Script(r.Design, r.From)), nil
}

func checkSlot(t *catalog.Table, c *catalog.Check) catalog.Name {
	return catalog.Name{Schema: t.Name.Schema, Name: strings.ToLower(c.Name)}
}

// stageChecks renames the checks of t whose names, which MySQL has one set of for a database, the old
// tables hold. Those named TABLE_chk_… follow their table; the others can only be made again.
func (d *Dialect) stageChecks(s *dialect.Script, r endpoint.Replacement, t *catalog.Table, held map[catalog.Name]bool) {
	var changes []string
	t.Checks = dialect.Copies(t.Checks, func(c *catalog.Check) {
		if !held[checkSlot(t, c)] {
			return
		}
		follower := dialect.StagedName(r, t.Name).Name + strings.TrimPrefix(c.Name, t.Name.Name)
		if strings.HasPrefix(c.Name, t.Name.Name+"_chk_") && len(follower) <= d.Traits().MaxName {
			c.Name = follower
			return
		}
		final := dialect.Words(d.Check(c), dialect.If(c.Disabled, "NOT ENFORCED"))
		c.Name = r.Staged(catalog.KindCheck, t.Name, c.Name)
		changes = append(changes, "DROP CHECK "+d.Quote(c.Name), "ADD "+final)
	})
	if len(changes) > 0 {
		statement := s.Add(endpoint.PhasePublish, dialect.StepPublish, t.Name, "the names of the checks on "+t.Name.String(),
			"ALTER TABLE "+d.Qualify(t.Name)+" "+strings.Join(changes, ", "))
		statement.Setup = append(d.tolerance(t), patience)
	}
}

// ornament matches what one server prints and another leaves out.
var ornament = regexp.MustCompile(`\b_(utf8\w*|latin1)\b|\b(tiny|small|medium|big)?int(\(\d+\))?|\b(charset|collate) \w+|[()\s]`)

var functionNames = strings.NewReplacer("ucase(", "upper(", "lcase(", "lower(", "octet_length(", "length(")

// Essence is lenient towards another engine or version, which prints in its own way. Nothing is dropped on its word.
func (d *Dialect) Essence(o *catalog.Object, from catalog.Engine) string {
	text := strings.TrimRight(strings.Join(o.SQL, ";"), "; \n")
	if from.String() == d.engine.String() {
		return text
	}
	text = functionNames.Replace(strings.ToLower(text))
	// In the order of a view, MariaDB prints what an alias stands for.
	if at := strings.LastIndex(text, " order by "); o.Kind == catalog.KindView && at > strings.LastIndex(text, " from ") && !strings.Contains(text[at:], " limit ") {
		text = text[:at]
	}
	return ornament.ReplaceAllString(text, "$2")
}
