package duckdb

import (
	"slices"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
)

// Script returns the statements that create a design. Constraints are declared with their table, and indexes follow the rows.
func (d *Dialect) Script(design *catalog.Catalog, _ catalog.Engine) []endpoint.Statement {
	var s dialect.Script
	for _, schema := range design.Schemas {
		s.Create(dialect.StepSchemas, "schema "+schema, "DROP SCHEMA "+d.Quote(schema), "CREATE SCHEMA IF NOT EXISTS "+d.Quote(schema))
	}
	for _, q := range slices.Concat(design.Sequences, counters(design.Tables...)) {
		s.Create(dialect.StepSequences, q.Ref().String(), "DROP SEQUENCE "+d.Qualify(q.Name), d.sequence(q)...)
	}
	before, after := dialect.Order(withParents(design))
	for _, item := range before {
		if o := item.Object; o != nil {
			s.Create(dialect.StepTypes, o.String(), "", d.within(design, o.SQL...)...).Undo = d.within(design, o.Drop)
			continue
		}
		t := item.Table
		s.Table(d.Quoter, t, d.within(design, d.table(t)...)...)
		for _, x := range t.Indexes {
			if !declared(x) {
				step, object := dialect.IndexStep(t, x)
				s.Add(endpoint.PhaseTable, step, t.Name, object, d.within(design, d.index(t, x)...)...).Guard = x.Unique
			}
		}
	}
	d.catchUp(&s, design)
	for _, o := range after {
		placed := *o
		placed.SQL = d.within(design, o.SQL...)
		s.Object(&placed, d.within(design, o.Drop))
	}
	return s.Statements
}

// withParents returns a design whose tables need their parents.
func withParents(design *catalog.Catalog) *catalog.Catalog {
	ordered := *design
	ordered.Tables = dialect.Copies(design.Tables, func(t *catalog.Table) {
		for _, k := range t.ForeignKeys {
			t.Needs = append(slices.Clip(t.Needs), catalog.Ref{Kind: catalog.KindTable, Name: k.Parent})
		}
	})
	return &ordered
}

// within runs statements in the schema to which the source's Main has moved, as native text leaves that unqualified.
func (d *Dialect) within(design *catalog.Catalog, sql ...string) []string {
	if design.Schema == "" || design.Schema == Main {
		return sql
	}
	return slices.Concat([]string{"SET search_path = " + String(d.Quote(design.Schema))}, sql, []string{"SET search_path = " + String(Main)})
}

func (d *Dialect) table(t *catalog.Table) []string {
	var lines []string
	for _, c := range t.Columns {
		lines = append(lines, d.column(c))
	}
	for _, x := range t.Indexes {
		if x.Primary {
			lines = append(lines, "PRIMARY KEY ("+d.List(x.Columns())+")")
		} else if x.Constraint {
			lines = append(lines, "UNIQUE ("+d.List(x.Columns())+")")
		}
	}
	for _, c := range t.Checks {
		lines = append(lines, d.Check(c))
	}
	for _, k := range t.ForeignKeys {
		lines = append(lines, d.ForeignKey(k))
	}
	name := d.Qualify(t.Name)
	sql := comment([]string{"CREATE TABLE " + name + " " + dialect.Body(lines)}, "TABLE "+name, t.Comment)
	for _, c := range t.Columns {
		sql = comment(sql, "COLUMN "+name+"."+d.Quote(c.Name), c.Comment)
	}
	return sql
}

func (d *Dialect) column(c *catalog.Column) string {
	var source string
	switch {
	case c.Generated != nil:
		source = "GENERATED ALWAYS AS (" + c.Generated.SQL + ")"
	case c.Identity != nil:
		source = "DEFAULT " + d.nextValue(c.Identity.Counter.Name)
	case c.Default != nil:
		source = "DEFAULT (" + c.Default.SQL + ")"
	}
	return dialect.Words(d.Quote(c.Name), c.Type.Native, source, dialect.If(c.NotNull, "NOT NULL"), dialect.If(c.Generated == nil, dialect.Clause("COLLATE", c.Collation.Native)))
}

func (d *Dialect) index(t *catalog.Table, x *catalog.Index) []string {
	sql := dialect.Words("CREATE", dialect.If(x.Unique, "UNIQUE"), "INDEX", d.Quote(x.Name), "ON", d.Qualify(t.Name), "("+dialect.Join(x.Parts, d.Key)+")")
	return comment([]string{sql}, "INDEX "+d.indexName(t, x), x.Comment)
}

func (d *Dialect) indexName(t *catalog.Table, x *catalog.Index) string {
	return d.Qualify(catalog.Name{Schema: t.Name.Schema, Name: x.Name})
}

func comment(sql []string, on, text string) []string {
	if text == "" {
		return sql
	}
	return append(sql, "COMMENT ON "+on+" IS "+String(text))
}
