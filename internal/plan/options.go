package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/transform"
	"github.com/decantdb/decant/job"
)

// optionsOf never returns nil.
func (s *Selection) optionsOf(table catalog.Name) *job.Table {
	return cmp.Or(s.Options[table], &job.Table{})
}

// An assigner gives each table the options that a job has for it.
type assigner struct {
	*Selection
	job *job.Copy
	// names are the tables and queries that can have options; parts are the partitions that go with one of them.
	names, parts []*catalog.Name
	all          *job.Table
}

// assign sets Queries and Options.
func (s *Selection) assign(j *job.Copy) error {
	a := &assigner{Selection: s, job: j, all: &job.Table{}}
	chosen := map[catalog.Name]bool{}
	for _, r := range s.Tables {
		chosen[r.Name] = true
	}
	for i, r := range s.Tables {
		if chosen[r.PartitionOf] {
			a.parts = append(a.parts, &s.Tables[i].Name)
		} else {
			a.names = append(a.names, &s.Tables[i].Name)
		}
	}
	s.Options = map[catalog.Name]*job.Table{}
	for _, q := range j.Queries() {
		if slices.ContainsFunc(a.names, func(n *catalog.Name) bool { return strings.EqualFold(n.Name, q.Name) }) {
			return Refusef("the query %s has the name of a table that is copied too: give it another", q.Name)
		}
		name := catalog.Name{Name: q.Name}
		s.Queries, s.Options[name], a.names = append(s.Queries, name), &q, append(a.names, &name)
	}
	for _, t := range j.PerTable {
		if err := a.add(t); err != nil {
			return err
		}
	}
	for _, f := range j.TableFlags {
		if err := a.addFlag(f); err != nil {
			return err
		}
	}
	return a.complete()
}

// findQualified finds a table by its name, with or without its schema.
func findQualified(names []*catalog.Name, name string) *catalog.Name {
	return cmp.Or(findNamed(names, name, (*catalog.Name).String), findNamed(names, name, func(n *catalog.Name) string { return n.Name }))
}

// find returns the options of the table that a name stands for, or nil.
func (a *assigner) find(name string) *job.Table {
	if name == job.AllTables {
		return a.all
	}
	found := findQualified(a.names, name)
	if len(a.names) == 1 && (name == "" || strings.EqualFold(name, a.job.TargetTable)) {
		found = a.names[0]
	}
	if found == nil {
		return nil
	}
	a.Options[*found] = a.optionsOf(*found)
	return a.Options[*found]
}

func (a *assigner) unknown(subject, name string) error {
	if findNamed(a.parts, name, func(n *catalog.Name) string { return n.Name }) != nil {
		return Refusef("%s: %s is a partition, which goes with its table: name that instead", subject, name)
	}
	var names []string
	for _, n := range a.names {
		names = append(names, n.String())
	}
	return Refusef("%s: %q is not one of the tables that are copied, or is several; they are %s", subject, name, Some(names))
}

func (a *assigner) add(t job.Table) error {
	if t.Query != "" {
		t.Name, t.Query = cmp.Or(strings.TrimSpace(t.Name), a.job.TargetTable, "query"), ""
	}
	into := a.find(t.Name)
	switch {
	case into == nil && t.Name == "":
		return job.Usagef("the options of a table need its name, as %d tables are copied", len(a.names))
	case into == nil:
		return a.unknown("the options of a table", t.Name)
	}
	if at := slices.IndexFunc(t.Flags(), func(flag string) bool { return slices.Contains(into.Flags(), flag) }); at >= 0 {
		return job.Usagef("%s is given twice for table %s", t.Flags()[at], t.Name)
	}
	into.Inherit(&t)
	return nil
}

// addFlag splits TABLE=VALUE. Either may hold an equals sign, so the table is the first start that names one.
func (a *assigner) addFlag(f job.TableFlag) error {
	if f.Flag == "--query" {
		return nil
	}
	for at, r := range f.Text {
		if name := strings.TrimSpace(f.Text[:at]); r == '=' && name != "" {
			if into := a.find(name); into != nil {
				if name != job.AllTables && takesSQL(f.Flag) {
					a.splits = append(a.splits, split{TableFlag: f, name: name, value: strings.TrimSpace(f.Text[at+1:]), options: into, alone: len(a.names) == 1})
				}
				return into.Set(f.Flag, f.Text[at+1:])
			}
		}
	}
	subject := fmt.Sprintf("%s %q", f.Flag, a.job.Secrets.Shown(f.Text))
	name, _, named := strings.Cut(f.Text, "=")
	left := slices.ContainsFunc(a.Left, func(r endpoint.Relation) bool { return strings.EqualFold(r.Name.Name, name) })
	switch {
	case len(a.names) == 1 && (!named || takesSQL(f.Flag) && !left):
		return a.find("").Set(f.Flag, f.Text)
	case named && !strings.ContainsAny(strings.TrimSpace(name), " <>!('"):
		return a.unknown(subject, strings.TrimSpace(name))
	}
	return job.Usagef("%s must start with TABLE=, or with *= for all, as %d tables are copied", subject, len(a.names))
}

// complete hands out the options for all tables, and checks what each then has.
func (a *assigner) complete() error {
	if a.all.Target != "" {
		return job.Usagef("all tables cannot have one name in the target: use --rename")
	}
	for _, name := range a.names {
		if a.all.Flags() != nil {
			a.Options[*name] = a.optionsOf(*name)
			a.Options[*name].Inherit(a.all)
		}
		if err := cmp.Or(a.optionsOf(*name).Validate(), transform.ValidateFields(a.optionsOf(*name).Fields)); err != nil {
			return fmt.Errorf("table %s: %w", name, err)
		}
	}
	return nil
}
