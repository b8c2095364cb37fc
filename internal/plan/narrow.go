package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/job"
)

// narrowing is what the options of single tables have done to the source's catalog.
type narrowing struct {
	// Changes has an entry for each table whose columns were chosen.
	Changes map[catalog.Name]*Changes
	// Omitted are the parts of tables that went with columns.
	Omitted []Note
	Caveats []string
}

// Changes are those to the columns of one table.
type Changes struct {
	// Renamed holds the names that the user gave.
	Renamed map[string]string
	// Fields holds what a mapping says of each column. FileIDs names the column that was added for a field's GridFSID.
	Fields  map[string]*job.Field
	FileIDs map[*job.Field]string
	// Embeddings has an entry for each column that holds the rows of another table.
	Embeddings map[string]*Embedding
	// Dropped are the source's columns that are not copied, and Volatile the computed ones that get another value each time.
	Dropped, Volatile []string
	// Follows is convert.Spec's, by column.
	Follows map[string][]string
	// Untyped means that the source's columns are, even if only computed ones are left.
	Untyped bool
}

// Change returns the entry of a table, which it makes if need be.
func (n *narrowing) Change(table catalog.Name) *Changes {
	if n.Changes == nil {
		n.Changes = map[catalog.Name]*Changes{}
	}
	n.Changes[table] = cmp.Or(n.Changes[table], &Changes{
		Renamed: map[string]string{}, Fields: map[string]*job.Field{}, FileIDs: map[*job.Field]string{}, Embeddings: map[string]*Embedding{},
	})
	return n.Changes[table]
}

// changesOf never returns nil.
func (n *narrowing) changesOf(t *catalog.Table) *Changes {
	return cmp.Or(n.Changes[t.Name], &Changes{})
}

// Reads says which of the source's rows a table gets, for people. Its SQL is as job.Shown gives it.
type Reads struct {
	Query   string `json:"query,omitempty"`
	Where   string `json:"where,omitempty"`
	OrderBy string `json:"orderBy,omitempty"`
	Offset  int64  `json:"offset,omitempty"`
	Limit   int64  `json:"limit,omitempty"`
	// Since is the column of a top-up, and From its least value that is read; "" for all.
	Since string `json:"since,omitempty"`
	From  string `json:"from,omitempty"`
}

// noteReads says in a table's part of the plan what its options are.
func (p *Planner) noteReads(t *table) error {
	o, shown := p.Selection.optionsOf(t.src.Name), p.Job.Secrets.Shown
	if reads := (Reads{Query: shown(o.Query), Where: shown(o.Where), OrderBy: shown(o.OrderBy), Offset: o.Offset, Limit: o.Limit, Since: o.Since}); reads != (Reads{}) {
		t.out.Reads = &reads
	}
	for i, c := range t.columns {
		// Most engines name an expression by its text.
		if name := p.Job.Secrets.Hide(c.src.Name); o.Query != "" && name != c.src.Name && strings.ContainsAny(name, `('"`) {
			return Refusef("the query %s has a column named %s, which would show a secret; nothing was written. Name it with AS", t.src.Name, name)
		}
		if t.src.Excerpt != nil {
			t.out.Columns[i].Expression = shown(t.src.Excerpt.Computed[c.src.Name])
		}
	}
	if t.out.Volatile = p.Selection.changesOf(t.src).Volatile; t.out.Volatile != nil {
		p.plan.Caveats = append(p.plan.Caveats, fmt.Sprintf("No comparison covers %s of %s, whose values are others each time.", Some(t.out.Volatile), t.src.Name))
	}
	p.noteKept(t)
	if o.Since != "" && t.out.Key == nil {
		return Refusef("--since reads some rows again and matches them by a key, but %s has no primary key that is copied; nothing was written. Name one with --key %s=COLUMN,…", t.src.Name, t.src.Name.Name)
	}
	return nil
}

// droppedMention returns a column of a table that is not copied, if some words have its name.
func (p *Planner) droppedMention(t *table, mention func(string) bool) (name string, found bool) {
	dropped := p.Selection.changesOf(t.src).Dropped
	if at := slices.IndexFunc(dropped, mention); at >= 0 {
		return dropped[at], true
	}
	return "", false
}

// The first top-up makes nothing that would stop the next.
const (
	stopsTopUps    = "the next top-up would fire it, which could change the rows; --fire-triggers carries it all the same"
	keyStopsTopUps = "%s cannot update every row that another refers to, which would stop the next top-up"
)

// avoidsTriggers reports whether later runs of the job would be refused for a trigger that this one makes.
func (p *Planner) avoidsTriggers() bool { return !p.Job.FireTriggers && p.Job.Has("--since") }

// warnOfOrphans is for a foreign key that is carried, whose parent may be filtered.
func (p *Planner) warnOfOrphans(t *table, src *catalog.ForeignKey) {
	if o := p.Selection.optionsOf(src.Parent); (o.Where != "" || o.Sliced()) && !src.Inherited {
		p.plan.Caveats = append(p.plan.Caveats, fmt.Sprintf("Only some rows of %s are copied. If %s (%s) refers to others, that foreign key fails; --without foreign-keys leaves it out.",
			src.Parent, t.src.Name, strings.Join(src.Columns, ", ")))
	}
}
