package plan

import (
	"regexp"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/job"
)

// A Selection is what a job's filters leave of a source.
type Selection struct {
	// Tables are to be copied.
	Tables []endpoint.Relation
	// Left are the tables that are not, and the views that were excluded.
	Left []endpoint.Relation
	// Named means that tables were asked for by name, so that only what they need comes along.
	Named bool
	// Queries are to be copied too. Their names have no schema.
	Queries []catalog.Name
	// Options holds those of the tables and queries that have any.
	Options map[catalog.Name]*job.Table
	// Embeds names the table of each field that embeds one. Embedded are those of them, with their partitions, that are not among Tables.
	Embeds   map[*job.Field]catalog.Name
	Embedded []endpoint.Relation
	// Conventions are the job's, by which computed columns are evaluated.
	Conventions job.Conventions

	Rules
	narrowing
	// splits are the flags whose SQL may have begun with what was taken for their table's name.
	splits []split
}

// Schemas lists the schemas whose objects matter; none means all.
func (s *Selection) Schemas(j *job.Copy) []string {
	if !s.Named {
		return j.Schemas
	}
	var schemas []string
	for _, r := range s.Read() {
		if !slices.Contains(schemas, r.Name.Schema) {
			schemas = append(schemas, r.Name.Schema)
		}
	}
	if schemas == nil {
		return j.Schemas
	}
	return schemas
}

// A filter matches a relation by its name, with or without the schema.
type filter struct {
	flag, text string
	pattern    *regexp.Regexp
	// literal is set for a filter that can name a view.
	literal bool
}

func (f filter) matches(r endpoint.Relation) bool {
	return f.text == r.Name.Name && f.flag != "--match" || f.pattern.MatchString(r.Name.Name) || f.pattern.MatchString(r.Name.String()) && f.qualified()
}

// qualified keeps a filter without a dot off the schema's name.
func (f filter) qualified() bool {
	return strings.Contains(f.text, `\.`) || f.flag != "--match" && strings.Contains(f.text, ".")
}

// globs match with case if that finds anything, and otherwise without.
func globs(flag string, texts []string, relations []endpoint.Relation) (filters []filter) {
	for _, text := range texts {
		source := "^" + strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(strings.ToValidUTF8(text, "?"))) + "$"
		f := filter{flag: flag, text: text, pattern: regexp.MustCompile("(?s)" + source), literal: !strings.ContainsAny(text, "*?")}
		if !slices.ContainsFunc(relations, f.matches) {
			f.pattern = regexp.MustCompile("(?si)" + source)
		}
		filters = append(filters, f)
	}
	return filters
}

// workTable matches the tables that decant keeps in a target, which are no part of the user's data.
var workTable = regexp.MustCompile(`^decant_(marks|ledgers?_[0-9a-f]{8}_[a-z2-7]{6,8}|(new|old)_[0-9a-f]{8}(_(?s:.*))?)$`)

// Select applies a valid job's filters. A partition goes with its table. from is the source's engine, if that is known yet.
func Select(j *job.Copy, from catalog.Engine, relations []endpoint.Relation) (*Selection, error) {
	rules, err := ParseRules(j)
	if err != nil {
		return nil, err
	}
	seen := map[catalog.Name]bool{}
	relations = slices.DeleteFunc(slices.Clone(relations), func(r endpoint.Relation) bool {
		again := seen[r.Name]
		seen[r.Name] = true
		return again || workTable.MatchString(r.Name.Name) && !slices.Contains(j.Tables, r.Name.Name)
	})
	sieve, err := newSieve(j, rules.filters, from, relations)
	if err != nil {
		return nil, err
	}
	includes, excludes := globs("--table", j.Tables, relations), globs("--exclude", j.Excludes, relations)
	for _, text := range j.Matches {
		includes = append(includes, filter{flag: "--match", text: text, pattern: regexp.MustCompile(text)})
	}
	includesIt := func(f filter, r endpoint.Relation) bool { return f.matches(r) && (!r.View || f.literal) }
	var tables []string
	byName := map[catalog.Name]endpoint.Relation{}
	for _, r := range relations {
		if byName[r.Name] = r; !r.View {
			tables = append(tables, r.Name.Name)
		}
	}
	queries := j.Queries()
	if len(queries) == 0 && (len(relations) == 0 || len(tables)+len(includes)+len(sieve.views) == 0) {
		return nil, missingf("the source has no tables, or this user may not see them")
	}
	for i, f := range slices.Concat(includes, excludes) {
		if !slices.ContainsFunc(relations, func(r endpoint.Relation) bool { return includesIt(f, r) || i >= len(includes) && f.matches(r) }) {
			return nil, missingf("%s %q matches no table in the source, which has %s", f.flag, f.text, Some(tables))
		}
	}
	var inFamily func(r endpoint.Relation, is func(endpoint.Relation) bool) bool
	inFamily = func(r endpoint.Relation, is func(endpoint.Relation) bool) bool {
		parent, ok := byName[r.PartitionOf]
		return is(r) || ok && inFamily(parent, is)
	}
	// By pgloader's conventions, queries come beside the tables.
	all := len(includes) == 0 && (len(queries) == 0 || j.Conventions == job.Pgloader)
	s := &Selection{Conventions: j.Conventions, Named: !all || sieve.includes != nil, Rules: rules}
	for _, r := range relations {
		included := all && !r.View || inFamily(r, func(r endpoint.Relation) bool {
			return slices.ContainsFunc(includes, func(f filter) bool { return includesIt(f, r) })
		})
		included = included && inFamily(r, sieve.admits) || sieve.materializes(r)
		excluded := inFamily(r, func(r endpoint.Relation) bool {
			return sieve.bars(r) || slices.ContainsFunc(excludes, func(f filter) bool { return f.matches(r) })
		})
		if included && !excluded {
			s.Tables = append(s.Tables, r)
		} else if excluded || !r.View {
			s.Left = append(s.Left, r)
		}
	}
	if len(s.Tables)+len(queries) == 0 {
		return nil, Refusef("the filters leave no table to copy")
	}
	if err := s.assign(j); err != nil {
		return nil, err
	}
	return s, s.findEmbedded(j, relations)
}
