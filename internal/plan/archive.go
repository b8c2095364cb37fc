package plan

import (
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/expr"
	"github.com/decantdb/decant/job"
)

// archive returns the source's structure as a package keeps it: what the job selects, under the names that it gives. An import
// plans from that as a copy would from the source. Native text holds only while nothing that it may name has changed.
func (p *Exporter) archive() *catalog.Catalog {
	out := &catalog.Catalog{Engine: p.Source.Engine, Schema: p.Source.Schema, FoldsTables: p.Source.FoldsTables, FoldsColumns: p.Source.FoldsColumns, Archived: true}
	intact := !slices.ContainsFunc(p.tables, func(t *table) bool {
		return t.dst.Name != t.src.Name && t.src.Name.Schema != "" || t.dst.Name.Name != t.src.Name.Name || p.Selection.changesOf(t.src).Dropped != nil ||
			slices.ContainsFunc(t.columns, func(c *column) bool { return c.dst.Name != c.src.Name || c.rule != nil })
	})
	if !intact {
		out.Engine.Family, out.Schema = p.design.Engine.Family, ""
	}
	if p.Job.Case != "" && p.Job.Case != job.CaseAuto {
		out.FoldsTables, out.FoldsColumns = out.FoldsTables && intact, out.FoldsColumns && intact
	}
	for _, t := range p.tables {
		out.Tables = append(out.Tables, p.archiveTable(t))
	}
	wanted := p.wantedObjects()
	for _, src := range p.Source.Sequences {
		owner := p.bySource[src.Table]
		if q := *src; wanted[src.Ref()] && (owner != nil || !p.Job.Omits(job.Sequences)) {
			if q.Table, q.Column = (catalog.Name{}), ""; owner != nil {
				q.Table, q.Column = owner.dst.Name, owner.byName[src.Column].dst.Name
			}
			p.rewind(&q)
			out.Sequences = append(out.Sequences, &q)
		}
	}
	for _, o := range p.Source.Objects {
		switch name, text := o.Name.String()+o.Detail, strings.Join(o.SQL, ";\n"); {
		case !wanted[o.Ref] || !intact && o.Folded:
		case o.Unusable != "":
			p.omit(nil, o.Kind, name, text, "%s", o.Unusable)
		case !intact:
			p.omit(nil, o.Kind, name, text, "its text is written for the source's names and types; give --rename, --case or --cast when the package is imported instead")
		default:
			out.Objects = append(out.Objects, o)
		}
	}
	return out
}

func (p *Exporter) archiveTable(t *table) *catalog.Table {
	out := *t.src
	out.Name, out.View, out.Nameless, out.RowID, out.Columns, out.Indexes, out.Checks, out.ForeignKeys = t.dst.Name, false, false, "", nil, nil, nil, nil
	out.Excerpt, out.Once = nil, false
	if out.Parents = nil; slices.ContainsFunc(p.Job.Without, func(part job.Part) bool { return part != job.Statistics }) {
		out.Definition = ""
	}
	for _, name := range t.src.Parents {
		if parent := p.bySource[name]; parent != nil {
			out.Parents = append(out.Parents, parent.dst.Name)
		}
	}
	if out.Parents == nil {
		out.Bound = ""
	}
	for _, c := range t.columns {
		out.Columns = append(out.Columns, p.archiveColumn(c))
	}
	if p.Job.Omits(job.Comments) {
		out.Comment = ""
	}
	for _, src := range t.src.Indexes {
		if x := p.archiveIndex(t, src); x != nil {
			out.Indexes = append(out.Indexes, x)
		}
	}
	for _, src := range t.src.Checks {
		if c := *src; !p.Job.Omits(job.Checks) {
			if e := p.archiveExpr(t, &src.Expr, catalog.KindCheck, src.Name); e != nil {
				c.Expr, out.Checks = *e, append(out.Checks, &c)
			}
		}
	}
	for _, src := range t.src.ForeignKeys {
		switch parent := p.bySource[src.Parent]; {
		case p.Job.Omits(job.ForeignKeys):
		case parent == nil:
			out.Definition = ""
			p.omit(t, catalog.KindForeignKey, src.Label(), "", "its parent %s is not among the tables that are copied", src.Parent)
		default:
			p.warnOfOrphans(t, src)
			k := *src
			k.Columns, k.DeleteColumns, k.Parent, k.ParentColumns = t.targetNames(src.Columns), t.targetNames(src.DeleteColumns), parent.dst.Name, parent.targetNames(src.ParentColumns)
			out.ForeignKeys = append(out.ForeignKeys, &k)
		}
	}
	return &out
}

func (p *Exporter) archiveColumn(c *column) *catalog.Column {
	out, t := *c.src, c.table
	if out.Name = c.dst.Name; c.rule != nil || c.src.Type.Untyped {
		out.Type, out.Type.Native = c.dst.Type, ""
	}
	if p.Job.Omits(job.Comments) {
		out.Comment = ""
	}
	out.Default, out.Generated = p.archiveExpr(t, c.src.Default, "default", c.src.Name), p.archiveExpr(t, c.src.Generated, "generation of column", c.src.Name)
	if out.Identity != nil {
		out.Identity = new(*out.Identity)
		p.rewind(&out.Identity.Counter)
	}
	if r := c.rule; r != nil {
		out.NotNull = r.SetNotNull || out.NotNull && !r.DropNotNull
		if r.DropDefault {
			out.Default = nil
		}
		if r.DropExtra {
			out.Identity, out.OnUpdate, out.Generated = nil, nil, nil
		}
	}
	return &out
}

func (p *Exporter) archiveIndex(t *table, src *catalog.Index) *catalog.Index {
	if p.omitsIndex(src) {
		return nil
	}
	x := *src
	x.Parts, x.Include = slices.Clone(src.Parts), t.targetNames(src.Include)
	if x.Where = p.archiveExpr(t, src.Where, catalog.KindIndex, src.Name); x.Where == nil && src.Where != nil {
		return nil
	}
	for i, part := range src.Parts {
		if part.Expr == nil {
			x.Parts[i].Column = t.byName[part.Column].dst.Name
		} else if x.Parts[i].Expr = p.archiveExpr(t, part.Expr, catalog.KindIndex, src.Name); x.Parts[i].Expr == nil {
			return nil
		}
	}
	return &x
}

// archiveExpr gives an expression the package's names. It lists the object and returns nil if a column that it uses has become another kind of value.
func (p *Exporter) archiveExpr(t *table, e *catalog.Expr, kind catalog.ObjectKind, name string) *catalog.Expr {
	if e == nil {
		return nil
	}
	for _, used := range columnsOf(e) {
		if c := t.byName[used]; c != nil && c.rule != nil && p.kindOf(c).Kind == catalog.Other {
			p.omit(t, kind, name, e.SQL, "it uses %s, whose values are cast", used)
			return nil
		}
	}
	return &catalog.Expr{SQL: e.SQL, Unknown: e.Unknown, Tree: expr.RenameColumns(e.Tree, func(name string) string {
		if c := t.byName[name]; c != nil {
			return c.dst.Name
		}
		return name
	})}
}
