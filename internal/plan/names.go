package plan

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/expr"
	"github.com/decantdb/decant/job"
)

// The names of what stands in for another engine's enums and ON UPDATE end so.
const (
	enumSuffix     = "enum"
	onUpdateSuffix = "on_update"
)

func isView(kind catalog.ObjectKind) bool {
	return strings.HasSuffix(string(kind), string(catalog.KindView))
}

// spell applies the job's Case. folded says that the source matches the name without case.
func (p *Planner) spell(name string, folded bool) string {
	if p.habits != nil {
		return p.given(name)
	}
	switch p.Job.Case {
	case job.CaseLower:
		return strings.ToLower(name)
	case job.CaseUpper:
		return strings.ToUpper(name)
	case job.CaseSnake:
		return snake(name)
	case job.CaseKeep:
		return name
	}
	switch {
	case p.like, p.Source.Prepared:
	case p.traits.LowerCase && (folded || name == strings.ToUpper(name) && p.fromUpperCase()):
		// Only A to Z, as the target itself folds a name that is not quoted.
		return expr.LowerASCII(name)
	case p.traits.UpperCase && (folded || name == strings.ToLower(name)):
		// A name in lower case needed no quotes in the source, and would need them everywhere in the target.
		return strings.ToUpper(name)
	}
	return name
}

// fromUpperCase reports whether the source's names are in upper case unless they were quoted.
func (p *Planner) fromUpperCase() bool {
	d, err := endpoint.DialectOf(p.Source.Engine)
	return err == nil && d.Traits().UpperCase
}

// snake turns OrderID, order id and HTTPStatus into order_id and http_status.
func snake(name string) string {
	runes := []rune(name)
	var out []rune
	for i, r := range runes {
		if r == ' ' || r == '-' {
			r = '_'
		}
		if i > 0 && unicode.IsUpper(r) && out[len(out)-1] != '_' {
			before := runes[i-1]
			if unicode.IsLower(before) || unicode.IsDigit(before) || unicode.IsUpper(before) && i+1 < len(runes) && unicode.IsLower(runes[i+1]) {
				out = append(out, '_')
			}
		}
		out = append(out, unicode.ToLower(r))
	}
	return string(out)
}

// nameTables names the tables and their columns.
func (p *Planner) nameTables() error {
	var claims []claim
	for _, t := range p.tables {
		source := t.origin
		t.dst.Name.Schema = p.schemaOf(t)
		name, schema := p.spell(source.Name, p.Source.FoldsTables), p.spell(source.Schema, p.Source.FoldsTables)
		switch own := p.Selection.optionsOf(t.src.Name).Target; {
		case own != "":
			name = own
		case p.Job.TargetTable != "":
			name = p.Job.TargetTable
		case t.altered.name != "":
			name = p.given(t.altered.name)
		case p.Job.Rename != "":
			name = strings.NewReplacer("{table}", name, "{schema}", schema).Replace(p.Job.Rename)
		}
		c := claim{kind: catalog.KindTable, owner: t.dst.Name, wishes: []string{name}, seed: source.String(), exact: p.like && name == source.Name, result: &t.dst.Name.Name}
		if p.single == nil && !p.like {
			c.wishes = append(c.wishes, schema+"_"+name)
		}
		claims = append(claims, c)
	}
	if err := p.checkAltered(claims); err != nil {
		return err
	}
	p.grantNoting(claims, func(i int) (*table, string) { return p.tables[i], "" })
	for _, t := range p.tables {
		renamed := p.Selection.changesOf(t.src).Renamed
		claims = claims[:0]
		for _, c := range t.columns {
			claims = append(claims, claim{
				kind: catalog.KindColumn, owner: t.src.Name, wishes: []string{cmp.Or(renamed[c.src.Name], p.spell(c.src.Name, p.Source.FoldsColumns))}, seed: c.src.Name, result: &c.dst.Name,
			})
		}
		if err := p.checkCollisions(t, claims); err != nil {
			return err
		}
		p.grantNoting(claims, func(i int) (*table, string) { return t, t.columns[i].src.Name })
	}
	return nil
}

// grantNoting grants claims, and lists each name that could not be the one wished for.
func (p *Planner) grantNoting(claims []claim, subject func(i int) (*table, string)) {
	p.names.grant(claims...)
	for i, c := range claims {
		if *c.result != c.wishes[0] {
			t, name := subject(i)
			why := "taken"
			if wish := c.wishes[0]; p.names.cut(wish, 0) != wish {
				why = "too long"
			} else if p.Typing.Legal(c.kind, wish) != wish {
				why = "not allowed"
			}
			p.differs(t, c.kind, name, false, "it is named %s, as its own name is %s in the target", *c.result, why)
		}
	}
}

// partName is the claim for an index or a constraint. Without a name of its own, it gets one from its table and columns.
func (p *Planner) partName(t *table, kind catalog.ObjectKind, source string, columns []string, suffix string, result *string) claim {
	c := claim{kind: kind, owner: t.dst.Name, result: result, seed: fmt.Sprint(t.src.Name, kind, source, columns)}
	table := t.dst.Name.Name
	if source == "" {
		c.wishes = []string{strings.Join(append(append([]string{table}, columns...), p.names.natural(suffix)), "_")}
		return c
	}
	name := p.spell(source, p.Source.FoldsColumns)
	c.wishes, c.exact = []string{name, table + "_" + name}, p.like && name == source
	if rest, ok := strings.CutPrefix(source, t.src.Name.Name+"_"); ok && table != t.src.Name.Name {
		c.wishes[1] = table + "_" + p.spell(rest, p.Source.FoldsColumns)
	}
	return c
}
