// Package cast reads the rules with which users choose column types, in the
// language of pgloader's CAST, and matches them to columns.
package cast

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/expr"
)

// A Rule says what becomes of the columns that it matches.
type Rule struct {
	// Text is the rule as it was written.
	Text string
	// Type is the source type that it matches. Otherwise it matches Column: [[schema,] table,] column.
	Type   string
	Column []string

	guards []guard
	// actions are the phrases of Text that follow the guards.
	actions []string
	// withIdentity and withOnUpdate must equal the column's properties.
	withIdentity, withOnUpdate bool
	// keeps means that it says to keep something.
	keeps bool

	// To is the target's native type; empty to leave the choice to decant.
	To                                                           string
	DropDefault, DropTypemod, DropNotNull, SetNotNull, DropExtra bool
	// Using is the name of a transform, or the text of a lambda.
	Using string
}

type guard func(c *catalog.Column) bool

// Acts reports whether the rule does more than name a transform.
func (r *Rule) Acts() bool {
	return r.To != "" || r.keeps || r.DropDefault || r.DropTypemod || r.DropNotNull || r.SetNotNull || r.DropExtra
}

// Besides returns those of the rule's actions that can stay beside some others, which are spelled as in a rule.
func (r *Rule) Besides(actions string) (kept string) {
	rules, err := Parse([]string{"column c " + actions})
	if err != nil {
		return ""
	}
	for _, action := range r.actions {
		// A transform was for the old type.
		switch other := rules[0]; {
		case slices.Contains(other.actions, action):
		case strings.HasPrefix(strings.ToLower(action), "using") && (other.Using != "" || other.To != ""):
		case strings.HasPrefix(strings.ToLower(action), "to") && other.To != "":
		case strings.HasSuffix(strings.ToLower(action), "null") && other.DropNotNull:
		case strings.HasSuffix(strings.ToLower(action), "extra") && other.DropExtra:
		default:
			kept += action + " "
		}
	}
	return kept
}

// Matches reports whether the rule is about a column. Names match without case.
func (r *Rule) Matches(table catalog.Name, c *catalog.Column) bool {
	if r.Type == "" {
		path := []string{table.Schema, table.Name, c.Name}
		return slices.EqualFunc(r.Column, path[len(path)-len(r.Column):], strings.EqualFold)
	}
	_, serial := expr.SequenceOf(c.Default)
	return typeName(r.Type) == typeName(c.Type.Native) &&
		r.withIdentity == (c.Identity != nil || serial) && r.withOnUpdate == (c.OnUpdate != nil) &&
		!slices.ContainsFunc(r.guards, func(g guard) bool { return !g(c) })
}

var aliases = map[string]string{
	"integer": "int", "int4": "int", "int2": "smallint", "int8": "bigint", "bool": "boolean", "numeric": "decimal",
	"character varying": "varchar", "character": "char", "double precision": "double", "float8": "double", "float4": "real",
	"timestamp without time zone": "timestamp", "timestamp with time zone": "timestamptz",
	"time without time zone": "time", "time with time zone": "timetz", "bit varying": "varbit",
}

// typeName reduces a type to the name that all its spellings share.
func typeName(native string) string {
	words := slices.DeleteFunc(strings.Fields(dialect.SplitType(native).Base), func(w string) bool { return w == "unsigned" || w == "zerofill" })
	name, _, array := strings.Cut(strings.Join(words, " "), "[")
	name = strings.TrimSpace(name)
	return cmp.Or(aliases[name], name) + dialect.If(array, "[]")
}

// TargetType returns the type that the rule gives a column, with the source's
// length or precision if the rule keeps it and the new type takes one of that sort.
func (r *Rule) TargetType(from catalog.Type, parse func(native string) catalog.Type) catalog.Type {
	to, size := parse(r.To), dialect.SplitType(from.Native).Args
	if r.DropTypemod || len(size) == 0 || strings.Contains(r.To, "(") {
		return to
	}
	name := typeName(r.To)
	sized := slices.Contains([]string{"varchar", "char", "varbinary", "binary", "bit", "varbit", "decimal"}, name) && parse(withSize(r.To, "2")).Kind == from.Kind
	if !sized && (!to.Timed() || !from.Timed() || name == "interval") {
		return to
	}
	if regular := from.Regular(); regular.Precision != from.Precision {
		size = []string{strconv.Itoa(regular.Precision), strconv.Itoa(regular.Scale)}
	} else if from.Nanos() {
		// The new type may have fewer digits.
		size = []string{strconv.Itoa(parse(withSize(r.To, strconv.Itoa(from.Scale))).Scale)}
	}
	return parse(withSize(r.To, size...))
}

// ForType writes a rule with an action for all columns of c's type. ok is false if it would not match c.
func ForType(table catalog.Name, c *catalog.Column, action string) (text string, ok bool) {
	name := typeName(c.Type.Native)
	if strings.Contains(name, " ") {
		name = `"` + name + `"`
	}
	text = "type " + name + " " + action
	rules, err := Parse([]string{text})
	return text, err == nil && len(rules) == 1 && rules[0].Matches(table, c)
}

var afterSize = regexp.MustCompile(`(?i)\s+(with|unsigned|zerofill)|$`)

// withSize puts a length or precision where SQL has it: before words such as WITH TIME ZONE.
func withSize(native string, size ...string) string {
	at := afterSize.FindStringIndex(native)[0]
	return native[:at] + "(" + strings.Join(size, ",") + ")" + native[at:]
}
