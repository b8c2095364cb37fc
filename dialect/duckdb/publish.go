package duckdb

import (
	"fmt"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/expr"
)

// Replace stages tables without foreign keys and indexes, and makes those within the swap. DuckDB renames
// no index, no sequence, and no table that has an index or is part of a foreign key.
func (d *Dialect) Replace(r endpoint.Replacement) ([]endpoint.Statement, error) {
	p := publisher{Dialect: d, Replacement: r, linked: map[catalog.Name]bool{}, stages: map[catalog.Name]*catalog.Table{}}
	for _, t := range r.Design.Tables {
		for _, k := range t.ForeignKeys {
			p.linked[t.Name], p.linked[k.Parent] = true, true
		}
	}
	staged := *r.Design
	staged.Tables = dialect.Copies(r.Design.Tables, p.stage)
	swap := p.dropOld()
	tables, _ := dialect.Order(withParents(r.Design))
	for _, item := range tables {
		if item.Table != nil {
			swap = append(swap, p.publish(item.Table)...)
		}
	}
	return dialect.Splice(d.Script(&staged, r.From), []endpoint.Statement{dialect.Swap(nil, d.within(r.Design, swap...))}, d.Script(r.Design, r.From)), nil
}

type publisher struct {
	*Dialect
	endpoint.Replacement
	// linked are the tables that are part of a foreign key, and stages the tables that take the rows.
	linked map[catalog.Name]bool
	stages map[catalog.Name]*catalog.Table
}

// stage turns a copy of a table into the one that takes its rows. That has only the keys which it keeps, or which must find bad rows.
func (p publisher) stage(t *catalog.Table) {
	final := t.Name
	p.stages[final], t.Name, t.ForeignKeys = t, dialect.StagedName(p.Replacement, final), nil
	t.Indexes = slices.DeleteFunc(slices.Clone(t.Indexes), func(x *catalog.Index) bool {
		return (!x.Unique || !p.GuardsFirst) && (!declared(x) || p.linked[final])
	})
	t.Indexes = dialect.Copies(t.Indexes, func(x *catalog.Index) {
		if !declared(x) {
			x.Name = p.Staged(catalog.KindIndex, final, x.Name)
		}
	})
	t.Columns = dialect.Copies(t.Columns, func(c *catalog.Column) {
		if c.Identity != nil {
			c.Identity = new(*c.Identity)
			c.Identity.Counter.Name.Name = p.Staged(catalog.KindSequence, final, c.Identity.Counter.Name.Name)
		}
	})
}

// dropOld removes the old tables, children first, with their triggers and counters.
func (p publisher) dropOld() (sql []string) {
	// A trigger keeps the other tables that it uses from being dropped.
	for _, o := range p.Old.Objects {
		sql = append(sql, o.Drop)
	}
	tables, _ := dialect.Order(withParents(p.Old))
	for _, item := range slices.Backward(tables) {
		if item.Table != nil {
			sql = append(sql, "DROP TABLE "+p.Qualify(item.Table.Name))
		}
	}
	for _, q := range counters(p.Old.Tables...) {
		sql = append(sql, "DROP SEQUENCE "+p.Qualify(q.Name))
	}
	return sql
}

// publish renames a table's stage, or else copies the rows to a table that has the foreign keys.
func (p publisher) publish(t *catalog.Table) (sql []string) {
	stage, name := p.stages[t.Name], p.Qualify(t.Name)
	for _, q := range counters(t) {
		sql = append(sql, p.sequence(q)...)
	}
	if p.linked[t.Name] {
		stored := slices.DeleteFunc(slices.Clone(t.Columns), func(c *catalog.Column) bool { return c.Generated != nil })
		columns, from := dialect.Join(stored, func(c *catalog.Column) string { return p.Quote(c.Name) }), p.Qualify(stage.Name)
		sql = append(append(sql, p.table(t)...), fmt.Sprintf("INSERT INTO %s (%s) SELECT %[2]s FROM %s", name, columns, from), "DROP TABLE "+from)
	} else {
		for _, x := range stage.Indexes {
			if !declared(x) {
				sql = append(sql, "DROP INDEX "+p.indexName(stage, x))
			}
		}
		sql = append(sql, p.Rename(stage.Name, t.Name.Name))
		for _, c := range t.Columns {
			if c.Identity != nil {
				sql = append(sql, fmt.Sprintf("ALTER TABLE %s ALTER %s SET DEFAULT %s", name, p.Quote(c.Name), p.nextValue(c.Identity.Counter.Name)))
			}
		}
	}
	for _, q := range counters(stage) {
		sql = append(sql, "DROP SEQUENCE "+p.Qualify(q.Name))
	}
	for _, x := range t.Indexes {
		if !declared(x) {
			sql = append(sql, p.index(t, x)...)
		}
	}
	return sql
}

// Essence is the text as DuckDB prints it, without its quotes.
func (d *Dialect) Essence(o *catalog.Object, _ catalog.Engine) string {
	var words []string
	for _, t := range Tokens(strings.Join(o.SQL, ";")) {
		if t.Kind == expr.String {
			t.Text = String(t.Text)
		}
		words = append(words, t.Text)
	}
	return strings.ReplaceAll(strings.Join(words, " "), " . ", ".")
}
