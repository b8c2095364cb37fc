package postgres

import (
	"regexp"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/expr"
)

const varcharConstant = `'(?:[^']|'')*'::character varying`

// A list for IN that is read back has its cast to text on each item, not on the whole.
var (
	listCast = regexp.MustCompile(`\((ARRAY\[(?:` + varcharConstant + `(?:, )?)+\])\)::text\[\]`)
	itemCast = regexp.MustCompile(`\((` + varcharConstant + `)\)::text\b`)
)

// Essence leaves out comments and privileges, and evens out what the server prints otherwise once it has read its own text.
func (d *Dialect) Essence(o *catalog.Object, from catalog.Engine) string {
	statements := slices.DeleteFunc(slices.Clone(o.SQL), func(sql string) bool {
		return strings.HasPrefix(sql, "COMMENT ON ") || strings.HasPrefix(sql, "REVOKE ")
	})
	for i, sql := range statements {
		statements[i] = itemCast.ReplaceAllString(listCast.ReplaceAllString(strings.TrimSuffix(sql, " WITH NO DATA"), "$1"), "$1")
	}
	text := strings.Join(statements, ";")
	tokens, err := Syntax("").Tokens(text)
	if err != nil || o.LateBound {
		return text
	}
	// Before 16, a column had its table in front even if there was just one.
	qualifiers := from.Version.AtLeast(16) == d.since(16)
	var out strings.Builder
	for i, t := range flatten(tokens) {
		dotted := t.Is(".") || i+1 < len(tokens) && tokens[i+1].Is(".")
		if qualifiers || !dotted {
			out.WriteString(text[t.Start:t.Stop])
			if !dotted && t.Stop > t.Start {
				out.WriteByte(' ')
			}
		}
	}
	return out.String()
}

// flatten empties the inner parentheses of ((a AND b) AND c), which BETWEEN gives and the parser takes away.
func flatten(tokens []expr.Token) []expr.Token {
	type group struct {
		at  int
		and bool
	}
	var open []group
	for i, t := range tokens {
		switch last := len(open) - 1; {
		case t.Is("("):
			open = append(open, group{at: i})
		case last < 0:
		case t.Is("and"):
			open[last].and = true
		case t.Is(")"):
			if g := open[last]; g.and && last > 0 && open[last-1].at == g.at-1 && tokens[i+1].Is("and") {
				tokens[g.at], tokens[i] = expr.Token{}, expr.Token{}
			}
			open = open[:last]
		}
	}
	return tokens
}
