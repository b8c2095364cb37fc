package job

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var namelessQuery = regexp.MustCompile(`(?i)^\s*(\(|--|/\*|(select|with|values|table|from)[\s(*][^=]|[^=]*$)`)

// Queries returns the job's queries, each with only its Name and Query. One without a name has TargetTable's, or else "query".
func (c *Copy) Queries() (queries []Table) {
	add := func(name, sql string) {
		queries = append(queries, Table{Name: cmp.Or(strings.TrimSpace(name), c.TargetTable, "query"), Query: strings.TrimRight(strings.TrimSpace(sql), "; \t\r\n")})
	}
	for _, t := range c.PerTable {
		if t.Query != "" {
			add(t.Name, t.Query)
		}
	}
	for _, f := range c.TableFlags {
		if name, sql, _ := strings.Cut(f.Text, "="); f.Flag == queryFlag && namelessQuery.MatchString(f.Text) {
			add("", f.Text)
		} else if f.Flag == queryFlag {
			add(name, sql)
		}
	}
	return queries
}

func (c *Copy) validateTables() error {
	names := map[string]bool{}
	for _, q := range c.Queries() {
		switch {
		case q.Query == "" || q.Name == AllTables:
			return Usagef("--query takes NAME=SQL, as in 'big=SELECT * FROM orders WHERE total > 100'")
		case names[strings.ToLower(q.Name)]:
			return Usagef("two queries are named %q: give each a name of its own, as in --query NAME=SQL", q.Name)
		}
		names[strings.ToLower(q.Name)] = true
	}
	for _, f := range c.TableFlags {
		if !slices.Contains(TableFlags(), f.Flag) {
			return Usagef("%s is no option of a table", f.Flag)
		}
	}
	if c.Has("--update-columns") && c.IfExists != Upsert {
		return Usagef("--update-columns needs --if-exists upsert")
	}
	if tops := c.Has("--since"); tops && !c.IfExists.Keyed() && c.IfExists != Replace && c.IfExists != Truncate {
		return Usagef("--since reads some rows again, so it needs --if-exists upsert or insert-new; with replace or truncate it starts afresh")
	} else if tops && c.Only == OnlySchema {
		return Usagef("--since is about rows, and --only schema copies none")
	}
	return nil
}

// Has reports whether any table has one of TableFlags.
func (c *Copy) Has(flag string) bool { return c.tableShaping()[flag] != nil }

// tableShaping lists, by flag, all that is said of single tables.
func (c *Copy) tableShaping() map[string][]string {
	flags := map[string][]string{}
	for _, f := range c.TableFlags {
		flags[f.Flag] = append(flags[f.Flag], c.Secrets.Shown(f.Text))
	}
	for i := range c.PerTable {
		t := &c.PerTable[i]
		add := func(flag, value string) {
			flags[flag] = append(flags[flag], c.Secrets.Shown(strings.TrimPrefix(t.Name+"="+value, "=")))
		}
		for _, o := range tableOptions {
			for _, value := range o.get(t) {
				add(o.flag, value)
			}
		}
		if t.Fields != nil {
			add(FieldsOption, spellFields(t.Fields))
		}
		if t.Target != "" {
			add("--target-table", t.Target)
		}
	}
	return flags
}

var constantFirst = regexp.MustCompile(`(?is)^\s*([-+]?[\d.]+|true|false|null|'([^']|'')*')\s*($|(and|or)\b)`)

// OpensWithConstant reports whether SQL reads as the rest of a comparison, whose start may have been taken for TABLE=.
func OpensWithConstant(sql string) bool { return constantFirst.MatchString(sql) }
