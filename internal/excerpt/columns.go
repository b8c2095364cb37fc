package excerpt

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/job"
)

// A choice is one column of the result: the source's own, or else an expression.
type choice struct {
	column *catalog.Column
	sql    string
	// as is the name that the user gave it, if any.
	as string
	// repeats is the column of which it is a further use. derived is set for an expression of a source without SQL.
	repeats *catalog.Column
	derived *derived
	// field is what a mapping says of it. It only carries the id of a file if that field is idOf.
	field, idOf *job.Field
	embedding   *plan.Embedding
}

func (c choice) name() string {
	if c.as == "" {
		return c.column.Name
	}
	return c.as
}

// findColumn returns the column of that name, which may be quoted, or else the only one that has it without case.
func findColumn(t *catalog.Table, name string) *catalog.Column {
	if c := cmp.Or(t.Column(name), t.Column(job.Unquote(name))); c != nil {
		return c
	}
	similar := slices.DeleteFunc(slices.Clone(t.Columns), func(c *catalog.Column) bool { return !strings.EqualFold(c.Name, job.Unquote(name)) })
	if len(similar) != 1 {
		return nil
	}
	return similar[0]
}

func noColumn(flag, name string, t *catalog.Table) error {
	var names []string
	for _, c := range t.Columns {
		names = append(names, c.Name)
	}
	return plan.Refusef("%s: there is no column %q; it has %s", flag, name, plan.Some(names))
}

// parseChoices reads a table's Columns. Beside *, an item takes the place of the column that it names or is named like.
func parseChoices(t *catalog.Table, items []string) (choices []choice, err error) {
	var named []choice
	var left []*catalog.Column
	allAt := -1
	for _, item := range items {
		source, as := job.SplitColumn(item)
		minus, isMinus := strings.CutPrefix(source, "-")
		switch whole := findColumn(t, strings.TrimSpace(item)); {
		case whole != nil:
			named = append(named, choice{column: whole})
		case source == "*" && as == "":
			allAt = len(named)
		case source == "" || as == "" && source != strings.TrimSpace(item):
			return nil, job.Usagef("--columns: %q lacks a name; write NAME, NAME:NEW or EXPRESSION:NEW, with commas between them", item)
		case as != "":
			named = append(named, choice{column: findColumn(t, source), sql: source, as: as})
		case isMinus && findColumn(t, minus) != nil:
			left = append(left, findColumn(t, minus))
		default:
			return nil, fmt.Errorf("%w. An expression needs a name: EXPRESSION:NAME", noColumn("--columns", strings.TrimPrefix(source, "-"), t))
		}
	}
	if allAt < 0 && left == nil {
		return named, nil
	}
	if at := slices.IndexFunc(named, func(n choice) bool { return n.as == "" }); allAt < 0 && at >= 0 {
		return nil, job.Usagef("--columns names %s to copy and %s to leave out, but not what becomes of the others: list only those to copy, or add *", named[at].name(), left[0].Name)
	}
	placed := map[int]bool{}
	var all []choice
	for _, c := range t.Columns {
		at := slices.IndexFunc(named, func(n choice) bool { return n.column == c })
		if at < 0 {
			at = slices.IndexFunc(named, func(n choice) bool { return n.column == nil && strings.EqualFold(n.as, c.Name) })
		}
		if at >= 0 && at >= allAt {
			all, placed[at] = append(all, named[at]), true
		} else if at < 0 && !slices.Contains(left, c) {
			all = append(all, choice{column: c})
		}
	}
	for i, n := range named {
		if !placed[i] {
			choices = append(choices, n)
		}
	}
	return slices.Insert(choices, max(allAt, 0), all...), nil
}

// chooseColumns gives a table the columns that its options ask for.
func (s *Snapshot) chooseColumns(ctx context.Context, t *table) error {
	if !t.options.ChoosesColumns() {
		return nil
	}
	choices, err := parseChoices(t.whole, t.options.Columns)
	if t.mapped() {
		choices, err = s.mapChoices(t.whole, t.options.Fields)
	}
	if err != nil {
		return err
	} else if len(choices) == 0 {
		return job.Usagef("%s leaves no column", cmp.Or(dialect.If(t.mapped(), "its mapping"), "--columns"))
	}
	var expressions []*choice
	kept, names := map[string]bool{}, map[string]bool{}
	for i, c := range choices {
		if names[c.name()] {
			return job.Usagef("--columns has two columns named %q: give one another name, as in %s:other", c.name(), cmp.Or(c.sql, c.name()))
		}
		if names[c.name()] = true; c.column == nil && t.options.Since != "" && window.MatchString(c.sql) {
			return job.Usagef("--columns: the window of %s would see only the rows that --since reads: write it in a --query", c.name())
		}
		if c.column != nil && kept[c.column.Name] {
			if choices[i] = (choice{sql: c.column.Name, as: c.name(), repeats: c.column, field: c.field}); s.dialect != nil && !t.mapped() {
				choices[i].sql = s.dialect.Quote(c.column.Name)
			}
		} else if c.column != nil {
			kept[c.column.Name] = true
		}
		if choices[i].column == nil {
			expressions = append(expressions, &choices[i])
		}
	}
	computed, err := s.describe(ctx, t, expressions)
	if err != nil && t.mapped() {
		return err
	} else if err != nil {
		return fmt.Errorf("--columns: %w", err)
	}
	changes := s.selection.Change(t.whole.Name)
	t.shown.Columns, t.shown.Excerpt.Computed, t.derived = nil, map[string]string{}, map[string]*derived{}
	for _, c := range choices {
		column := c.column
		if column == nil {
			// Within the source, it needs a name that none of the kept columns has.
			if column, computed = computed[0], computed[1:]; kept[c.as] {
				column.Name = numbered(c.as, func(name string) bool { return kept[name] || names[name] })
			} else {
				column.Name = c.as
			}
			s.compute(t, column.Name, c)
		}
		if t.shown.Columns = append(t.shown.Columns, column); c.as != "" {
			changes.Renamed[column.Name] = c.as
		}
		if changes.Fields[column.Name] = c.field; c.idOf != nil {
			changes.FileIDs[c.idOf] = column.Name
		} else if c.embedding != nil {
			changes.Embeddings[column.Name] = c.embedding
		}
	}
	for _, c := range t.whole.Columns {
		if !kept[c.Name] {
			changes.Dropped = append(changes.Dropped, c.Name)
		}
	}
	if changes.Follows = t.follows(); t.mapped() {
		s.noteUnmapped(t, choices, changes.Dropped)
	}
	s.narrow(t, changes.Dropped)
	return s.settleUnasked(ctx, t)
}

func (s *Snapshot) compute(t *table, name string, c choice) {
	sql := c.sql
	if t.shown.Excerpt.Computed[name] = sql; c.derived != nil {
		t.derived[name] = c.derived
		return
	}
	if known, _ := constant(sql); known.Kind != "" {
		return
	}
	// A window would see only the rows of its chunk.
	t.single = t.single || window.MatchString(sql)
	if volatile(t.whole, sql) {
		changes := s.selection.Change(t.whole.Name)
		changes.Volatile = append(changes.Volatile, name)
	}
}

// describe returns a column for each expression.
func (s *Snapshot) describe(ctx context.Context, t *table, choices []*choice) (columns []*catalog.Column, err error) {
	if len(choices) == 0 {
		return nil, nil
	}
	if s.querier == nil || t.mapped() {
		for _, c := range choices {
			column, err := s.derive(ctx, t, c)
			if err != nil {
				return nil, err
			}
			columns = append(columns, column)
		}
		return columns, nil
	}
	list := dialect.Join(choices, func(c *choice) string { return dialect.Enclose(c.sql) })
	result, err := s.describeSQL(ctx, "SELECT "+list+" FROM "+s.dialect.Qualify(t.whole.Name))
	if err != nil {
		return nil, err
	} else if len(result.Columns) != len(choices) {
		return nil, job.Usagef("each expression must give one value")
	}
	t.shown.Needs = slices.Concat(t.shown.Needs, result.Needs)
	return result.Columns, nil
}
