package yamljob

import (
	"cmp"
	"slices"
	"strings"

	"github.com/decantdb/decant/job"
)

// arrange moves a job's options of tables to where a job file has them: in PerTable where the table is certain, and
// where naming it selects no other than before; else in TableFlags. It changes none of the slices that it was given.
func arrange(j *job.Copy) {
	flags, tables, queries := j.TableFlags, j.PerTable, j.Queries()
	filtered, all := len(j.Tables)+len(j.Matches) > 0, choosesAll(j)
	known := map[string]bool{job.AllTables: filtered || all}
	for _, name := range j.Tables {
		known[name] = known[name] || !strings.ContainsAny(name, "*?")
	}
	// What stands before the equals sign of a value that cannot hold one is a table, or the copy is refused.
	for _, f := range flags {
		if name, _, named := cutTable(f.Text); named && all && !mayHoldEquals(f.Flag[2:]) && strings.Count(f.Text, "=") == 1 {
			known[name] = true
		}
	}
	j.PerTable, j.TableFlags = nil, nil
	for _, q := range queries {
		known[q.Name], j.PerTable = true, append(j.PerTable, q)
	}
	table := func(name string) *job.Table {
		at := slices.IndexFunc(j.PerTable, func(t job.Table) bool { return t.Name == name })
		if at < 0 {
			at, j.PerTable = len(j.PerTable), append(j.PerTable, job.Table{Name: name})
		}
		return &j.PerTable[at]
	}
	for _, t := range tables {
		if t.Query != "" {
			t.Name = cmp.Or(strings.TrimSpace(t.Name), j.TargetTable, "query")
		}
		if t.Name != "" && (t.Name != job.AllTables || known[t.Name]) {
			table(t.Name).Inherit(&t)
			continue
		}
		j.TargetTable = cmp.Or(t.Target, j.TargetTable)
		if t.Fields != nil {
			// No flag gives a mapping, so it goes to all that is copied.
			if known[job.AllTables] {
				table(job.AllTables).Inherit(&job.Table{Fields: t.Fields})
			}
			for _, q := range queries {
				table(q.Name).Inherit(&job.Table{Fields: t.Fields})
			}
		}
		for _, flag := range t.Flags() {
			for _, text := range t.Get(flag) {
				j.TableFlags = append(j.TableFlags, job.TableFlag{Flag: flag, Text: job.AllTables + "=" + text})
			}
		}
	}
	for _, f := range flags {
		name, value, named := cutTable(f.Text)
		switch {
		case f.Flag == "--query":
		case named && known[name] && name != job.AllTables && mayHoldEquals(f.Flag[2:]) && job.OpensWithConstant(value):
			// Only the table's columns tell whether that is its name.
			j.TableFlags = append(j.TableFlags, f)
		case named && known[name] && new(job.Table).Set(f.Flag, value) == nil && table(name).Set(f.Flag, value) == nil:
		default:
			j.TableFlags = append(j.TableFlags, f)
		}
	}
}

func cutTable(text string) (name, value string, named bool) {
	name, value, named = strings.Cut(text, "=")
	name = strings.TrimSpace(name)
	return name, value, named && name != ""
}

func choosesAll(j *job.Copy) bool { return len(j.Tables)+len(j.Matches)+len(j.Queries()) == 0 }
