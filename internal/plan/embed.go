package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/cast"
	"github.com/decantdb/decant/internal/pgloader"
	"github.com/decantdb/decant/job"
)

// An Embedding is a table as one field of a mapping embeds it. It is the only table of its Source, and has a planner of its own.
type Embedding struct {
	// ID counts the embeddings of a job from 1.
	ID        int
	Selection *Selection
	Source    *catalog.Catalog
	// Via are its columns that refer to those of ParentKey.
	Via, ParentKey []string
}

// An Embed is the part of a plan for a column that holds the rows of another table.
type Embed struct {
	// Column is the Source of that column, and ID the Embedding's.
	Column string   `json:"column"`
	ID     int      `json:"id"`
	Via    []string `json:"via"`
	Table  *Table   `json:"table"`
	// Partial means that only some parents are copied, so that a row without one is no fault.
	Partial bool `json:"partial,omitempty"`
}

// Line returns the Source under which the parent's Columns list one of the child's.
func (e *Embed) Line(column string) string { return e.Column + "." + column }

// findEmbedded sets Embeds and Embedded. A table that is embedded is copied by itself only if the job names it.
func (s *Selection) findEmbedded(j *job.Copy, relations []endpoint.Relation) error {
	var names []*catalog.Name
	parents := map[catalog.Name]catalog.Name{}
	for i, r := range relations {
		names, parents[r.Name] = append(names, &relations[i].Name), r.PartitionOf
	}
	s.Embeds = map[*job.Field]catalog.Name{}
	for _, name := range slices.SortedFunc(maps.Keys(s.Options), func(a, b catalog.Name) int { return cmp.Compare(a.String(), b.String()) }) {
		if err := s.resolve(s.Options[name].Fields, names); err != nil {
			return fmt.Errorf("table %s: %w", name, err)
		}
	}
	if len(s.Embeds) == 0 {
		return nil
	}
	return s.setAside(j, relations, names, parents)
}

// setAside fills Embedded, and takes those out of Tables. parents has the table of each partition.
func (s *Selection) setAside(j *job.Copy, relations []endpoint.Relation, names []*catalog.Name, parents map[catalog.Name]catalog.Name) error {
	embedded, named := map[catalog.Name]bool{}, map[catalog.Name]bool{}
	for _, name := range s.Embeds {
		embedded[name] = true
	}
	for _, text := range j.Tables {
		named[*cmp.Or(findQualified(names, text), &catalog.Name{})] = true
	}
	for _, t := range j.PerTable {
		named[*cmp.Or(findQualified(names, t.Name), &catalog.Name{})] = true
	}
	within := func(set map[catalog.Name]bool, name catalog.Name) bool {
		for name != (catalog.Name{}) && !set[name] {
			name = parents[name]
		}
		return name != catalog.Name{}
	}
	for _, r := range relations {
		if !within(embedded, r.Name) {
			continue
		}
		at := slices.Index(s.Tables, r)
		if at >= 0 && (within(named, r.Name) || job.Embeds(s.optionsOf(r.Name).Fields)) {
			continue
		} else if s.Embedded = append(s.Embedded, r); at < 0 {
			continue
		}
		for _, f := range j.TableFlags {
			if name, _, _ := strings.Cut(f.Text, "="); f.Flag != "--query" && *cmp.Or(findQualified(names, strings.TrimSpace(name)), &catalog.Name{}) == r.Name {
				return Refusef("table %s is only embedded, with all its rows, so it takes no %s: to copy it by itself too, name it with --table", r.Name, f.Flag)
			}
		}
		s.Tables, s.Left = slices.Delete(s.Tables, at, at+1), append(s.Left, r)
		delete(s.Options, r.Name)
	}
	return nil
}

func (s *Selection) resolve(fields []job.Field, names []*catalog.Name) error {
	for i := range fields {
		f := &fields[i]
		if f.Embed == "" {
			continue
		}
		found := findQualified(names, f.Embed)
		if found == nil {
			return missingf("embed: %q is no table of the source, or is several", f.Embed)
		}
		s.Embeds[f] = *found
		if err := s.resolve(f.Fields, names); err != nil {
			return err
		}
	}
	return nil
}

// Read returns the relations that a snapshot must cover.
func (s *Selection) Read() []endpoint.Relation { return slices.Concat(s.Tables, s.Embedded) }

// ForChild returns the Selection of an Embedding.
func (s *Selection) ForChild(table catalog.Name, options *job.Table) *Selection {
	return &Selection{
		Tables: []endpoint.Relation{{Name: table}}, Named: true, Options: map[catalog.Name]*job.Table{table: options},
		Conventions: s.Conventions, Embeds: s.Embeds, Rules: Rules{decodings: s.decodings},
	}
}

// A child plans the rows of an embedded table as if it were a new one, with the same types, rules and conversions.
type child struct {
	*Planner
	embedding *Embedding
}

func (p *Planner) startChild(c *column, e *Embedding) error {
	in, j := p.Inputs, *p.Job
	j.TargetTable, j.Rename, j.Only, j.IfExists = "", "", "", ""
	in.Job, in.Selection, in.Source = &j, e.Selection, e.Source
	planner, err := New(in)
	c.child = &child{planner, e}
	return err
}

// eachChild visits the columns that embed a table.
func (p *Planner) eachChild(visit func(*column)) {
	for _, t := range p.tables {
		for _, c := range t.columns {
			if c.child != nil {
				visit(c)
			}
		}
	}
}

// matchChildren adds the rules that are about embedded columns to those that are used.
func (p *Planner) matchChildren(used uses) (err error) {
	p.eachChild(func(c *column) {
		c.rule, c.habit = &cast.Rule{To: p.traits.EmbeddedType}, pgloader.Choice{}
		theirs, failed := c.child.match()
		for rule, first := range theirs {
			used.add(rule, first)
		}
		err = cmp.Or(err, failed)
	})
	return err
}

func (p *Planner) askChildren() (questions []Question) {
	p.eachChild(func(c *column) {
		if c.table.mode == skip {
			return
		}
		for _, q := range c.child.ask() {
			q.Embedding = cmp.Or(q.Embedding, c.child.embedding.ID)
			questions = append(questions, q)
		}
	})
	return questions
}

// loadChildren follows the lines of a table's own columns with those of the tables that it embeds.
func (p *Planner) loadChildren(t *table) error {
	o := p.Selection.optionsOf(t.src.Name)
	for i, c := range t.columns {
		if c.child == nil {
			continue
		}
		rows, err := c.child.finish()
		if err != nil {
			return err
		}
		e := &Embed{Column: c.src.Name, ID: c.child.embedding.ID, Via: c.child.embedding.Via, Table: rows}
		if t.out.Embeds = append(t.out.Embeds, e); o.Query != "" || o.Where != "" || o.Sliced() {
			e.makePartial()
			p.plan.Caveats = append(p.plan.Caveats, fmt.Sprintf("The rows of %s whose parent is not among those of %s that are copied are left out, and not counted.", rows.Source, t.src.Name))
		}
		for _, line := range rows.Columns {
			t.out.Columns = append(t.out.Columns, &Column{
				Source: e.Line(line.Source), SourceType: line.SourceType, Target: t.out.Columns[i].Target + "[]." + line.Target, TargetType: line.TargetType, Conversions: line.Conversions,
			})
		}
		p.differs(t, catalog.KindColumn, c.src.Name, false, "it holds the rows of %s whose %s is this row's %s, without that table's indexes, constraints and defaults",
			rows.Source, strings.Join(e.Via, ", "), strings.Join(c.child.embedding.ParentKey, ", "))
		for _, n := range c.child.plan.NotCarried {
			if n.Kind == catalog.KindColumn {
				p.plan.NotCarried = append(p.plan.NotCarried, n)
			}
		}
		p.plan.Differences = append(p.plan.Differences, c.child.plan.Differences...)
	}
	return nil
}

func (e *Embed) makePartial() {
	e.Partial = true
	for _, inner := range e.Table.Embeds {
		inner.makePartial()
	}
}

func (p *child) finish() (*Table, error) {
	t := p.tables[0]
	p.chooseTypes()
	for _, c := range t.columns {
		if err := p.checkType(c); err != nil {
			return nil, err
		}
		c.dst.NotNull = c.rule != nil && c.rule.SetNotNull
		t.dst.Columns = append(t.dst.Columns, c.dst)
	}
	return t.out, p.load(t)
}
