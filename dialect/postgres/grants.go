package postgres

import (
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
)

// conceal takes from each staged successor of a table, as it is created, what default privileges give.
func (d *Dialect) conceal(s *dialect.Script, r endpoint.Replacement) {
	if len(r.Old.Ties.Defaults) == 0 {
		return
	}
	successors := map[catalog.Name]bool{}
	for _, t := range r.Old.Tables {
		successors[dialect.StagedName(r, t.Name)] = true
	}
	for i, statement := range s.Statements {
		if statement.Step == dialect.StepTables && successors[statement.Table] {
			s.Statements[i].SQL = append(s.Statements[i].SQL, "REVOKE ALL ON TABLE "+d.Qualify(statement.Table)+" FROM "+strings.Join(r.Old.Ties.Defaults, ", "))
		}
	}
}

// regrant gives all that took the place of something its owner and its privileges.
func (d *Dialect) regrant(r endpoint.Replacement) (sql []string) {
	ties, tables, made := r.Old.Ties, map[catalog.Name]*catalog.Table{}, map[catalog.Ref]bool{}
	for _, t := range r.Design.Tables {
		tables[t.Name] = t
		for _, c := range t.Columns {
			made[catalog.Ref{Kind: catalog.KindType, Name: c.Type.Name}] = true
		}
	}
	for _, o := range r.Design.Objects {
		made[o.Ref] = true
	}
	for _, old := range r.Old.Tables {
		t := tables[old.Name]
		access, title := ties.Access[old.Ref()], "TABLE "+d.Qualify(t.Name)
		sql = slices.Concat(sql, handOver(access, title), d.grant(ties, access, title, t))
		// A sequence has its table's owner.
		for _, c := range old.Columns {
			if before, now := ownSequence(r.Old, old, c), ownSequence(r.Design, t, successor(t, c.Name)); before != nil && now != nil {
				sql = append(sql, d.grant(ties, ties.Access[before.Ref()], "SEQUENCE "+d.Qualify(now.Name), nil)...)
			}
		}
	}
	for _, o := range r.Old.Objects {
		if access := ties.Access[o.Ref]; made[o.Ref] && access != nil {
			title := strings.TrimPrefix(o.Drop, "DROP ")
			granted := "TABLE " + d.Qualify(o.Name)
			switch o.Kind {
			case catalog.KindType, catalog.KindProcedure:
				granted = title
			case catalog.KindFunction: // also an aggregate
				_, signature, _ := strings.Cut(title, " ")
				granted = "FUNCTION " + strings.Replace(signature, "(*)", "()", 1)
			}
			sql = slices.Concat(sql, handOver(access, title), d.grant(ties, access, granted, nil))
		}
	}
	return sql
}

// successor returns the column of t that takes the place of one of that name, or nil.
func successor(t *catalog.Table, name string) *catalog.Column {
	if i := slices.IndexFunc(t.Columns, func(c *catalog.Column) bool { return strings.EqualFold(c.Name, name) }); i >= 0 && t.Column(name) == nil {
		return t.Columns[i]
	}
	return t.Column(name)
}

// ownSequence returns the sequence that goes with a column. Either may be nil.
func ownSequence(in *catalog.Catalog, t *catalog.Table, c *catalog.Column) *catalog.Sequence {
	if c == nil {
		return nil
	}
	if c.Identity != nil {
		return &c.Identity.Counter
	}
	if i := slices.IndexFunc(in.Sequences, func(q *catalog.Sequence) bool { return q.Column == c.Name && q.Table == t.Name }); i >= 0 {
		return in.Sequences[i]
	}
	return nil
}

func handOver(access *catalog.Access, title string) []string {
	if access == nil || !access.Foreign {
		return nil
	}
	return []string{"ALTER " + title + " OWNER TO " + access.Owner}
}

// grant writes the privileges of access, which may be nil. t, if set, has the columns that remain.
func (d *Dialect) grant(ties *catalog.Ties, access *catalog.Access, title string, t *catalog.Table) (sql []string) {
	if access == nil {
		return nil
	}
	if access.Listed {
		sql = append(sql, "REVOKE ALL ON "+title+" FROM "+strings.Join(slices.Concat([]string{"PUBLIC", access.Owner}, ties.Defaults), ", "))
	}
	for _, g := range access.Grants {
		if g.Column != "" && t != nil {
			c := successor(t, g.Column)
			if c == nil {
				continue
			}
			g.Column = c.Name
		}
		privileges := dialect.Join(g.Privileges, func(name string) string { return name + dialect.If(g.Column != "", " ("+d.Quote(g.Column)+")") })
		sql = append(sql, dialect.Words("GRANT", privileges, "ON", title, "TO", g.To, dialect.If(g.Passable, "WITH GRANT OPTION")))
	}
	return sql
}
