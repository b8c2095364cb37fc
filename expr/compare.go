package expr

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/decantdb/decant/catalog"
)

func (t *Translator) compare(op catalog.Op, terms []term) term {
	if len(terms) < 2 {
		refuse("IN has an empty list")
	}
	ordered := op != catalog.OpEqual && op != catalog.OpUnequal && op != catalog.OpIn
	lead := t.unify(terms)
	operands := sqlOf(terms)
	switch lead.kind {
	case catalog.Text:
		if ordered {
			refuse("engines order text differently")
		}
		from := lead.from
		if !slices.ContainsFunc(terms[1:], minds) {
			from.Fold = lead.to.Fold
		}
		for i, operand := range terms {
			operands[i] = t.comparable(operand, from, lead.to)
		}
	case catalog.Enum, catalog.UUID:
		if ordered {
			refuse("engines order %s values differently", lead.kind)
		}
	case catalog.Bool, catalog.Int, catalog.Decimal, catalog.Float, catalog.Bytes, catalog.Date, catalog.Time, catalog.Timestamp, catalog.Instant, "":
	default:
		refuse("the values that it compares are stored differently in the target")
	}
	if op == catalog.OpIn {
		return truth("(%s IN (%s))", operands[0], strings.Join(operands[1:], ", "))
	}
	return truth("(%s %s %s)", operands[0], op, operands[1])
}

// minds reports whether case can matter when something is compared with v.
func minds(v term) bool {
	return v.literal == nil || strings.ContainsFunc(v.literal.Text, unicode.IsLetter)
}

// comparable writes text so that the target's collation compares it as the source's did.
func (t *Translator) comparable(v term, from, to catalog.Collation) string {
	sql := v.sql
	switch {
	case to.Pad && !from.Pad:
		refuse("the target ignores trailing spaces when it compares text")
	case from.Pad && !to.Pad && (v.literal == nil || strings.HasSuffix(v.literal.Text, " ")):
		sql = fmt.Sprintf(t.Ops[catalog.OpTrimRight], sql)
	}
	if from.Fold == to.Fold {
		return sql
	}
	fold := t.Folds[from.Fold]
	if fold == "" {
		refuse("the source compares this text without %s, and the target cannot", from.Fold)
	}
	return fmt.Sprintf(fold, sql)
}

// unify brings terms to one kind, and returns a term that describes them all.
func (t *Translator) unify(terms []term) term {
	first := slices.IndexFunc(terms, func(v term) bool { return v.literal == nil })
	if first < 0 {
		first = max(0, slices.IndexFunc(terms, func(v term) bool { return v.kind != "" }))
	}
	lead := terms[first]
	lead.literal = nil
	for _, v := range terms {
		if lead.kind == catalog.Bool && v.kind != catalog.Bool && v.kind != "" && !isBit(v) {
			lead.kind = catalog.Int
		}
	}
	for i, v := range terms {
		typ := lead.column
		typ.Kind = lead.kind
		switch {
		case v.kind == "":
		case v.kind == catalog.Bool && typ.Numeric():
			terms[i] = t.asNumber(v)
		case v.literal != nil:
			if typ.Kind == catalog.Enum && !slices.Contains(typ.Labels, v.literal.Text) {
				refuse("%q is not a label of the column that it is compared with", v.literal.Text)
			}
			if typ.Kind == catalog.Text && v.kind != catalog.Text {
				refuse("engines compare text with %s differently", v.kind)
			}
			terms[i] = t.retype(v, typ)
		case typ.Numeric() && (catalog.Type{Kind: v.kind}).Numeric():
		case v.kind != lead.kind || v.kind == catalog.Enum && i != first:
			refuse("engines compare %s with %s differently", lead.kind, v.kind)
		case v.from.Fold != lead.from.Fold || v.from.Pad != lead.from.Pad:
			refuse("it mixes two collations")
		}
		if typ.Numeric() {
			lead.kind, lead.scale = wider(lead.kind, terms[i].kind), max(lead.scale, terms[i].scale)
		}
	}
	return lead
}

func isBit(v term) bool { return v.literal != nil && (v.literal.Text == "0" || v.literal.Text == "1") }

func sqlOf(terms []term) []string {
	sql := make([]string, len(terms))
	for i, v := range terms {
		sql[i] = v.sql
	}
	return sql
}

func (t *Translator) like(n *catalog.Node) term {
	subject, pattern := t.text(t.term(n.Args[0])), t.term(n.Args[1])
	if pattern.literal == nil || pattern.kind != catalog.Text || strings.Contains(pattern.literal.Text, `\`) {
		refuse("engines treat escapes in a LIKE pattern differently")
	}
	if subject.column.Fixed {
		refuse("engines match padded text differently")
	}
	sql, text := subject.sql, pattern.literal.Text
	switch {
	case subject.to.Fold != catalog.FoldNone:
		refuse("engines match text without case differently")
	case !minds(pattern):
	case n.Op == catalog.OpLikeASCII:
		sql = fmt.Sprintf(spelled(t.Ops[catalog.OpLowerASCII], "%s", n.Op), sql)
		text = LowerASCII(text)
	case subject.from.Fold != catalog.FoldNone:
		refuse("engines match text without case differently")
	}
	return truth("(%s)", t.Match(sql, text))
}

// choose writes the operations that give one of their arguments.
func (t *Translator) choose(n *catalog.Node) term {
	var conditions []string
	var results []term
	switch n.Op {
	case catalog.OpCoalesce:
		results = t.terms(n.Args)
	case catalog.OpNullIf:
		return t.choose(New(catalog.OpCase, New(catalog.OpEqual, n.Args...), New(catalog.OpNull), n.Args[0]))
	default:
		for i, arg := range n.Args {
			if i%2 == 0 && i < len(n.Args)-1 {
				conditions = append(conditions, t.condition(arg).sql)
			} else {
				results = append(results, t.term(arg))
			}
		}
	}
	out := t.unify(results)
	if out.kind == catalog.Other {
		refuse("the values that it chooses between are stored differently in the target")
	}
	if n.Op == catalog.OpCoalesce {
		out.sql = "COALESCE(" + strings.Join(sqlOf(results), ", ") + ")"
		return out
	}
	var sql strings.Builder
	for i, condition := range conditions {
		fmt.Fprintf(&sql, " WHEN %s THEN %s", condition, results[i].sql)
	}
	out.sql = "(CASE" + sql.String() + " ELSE " + results[len(results)-1].sql + " END)"
	return out
}
