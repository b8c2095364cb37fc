package expr_test

import (
	"strings"
	"testing"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect/mysql"
	"github.com/decantdb/decant/dialect/postgres"
	"github.com/decantdb/decant/dialect/sqlite"
	"github.com/decantdb/decant/expr"
)

// toPostgres translates a condition on an integer n, an exact text s and a text c that the source compares without case.
func toPostgres(t *testing.T, syntax *expr.Syntax, sql string) string {
	t.Helper()
	d, err := postgres.New(catalog.Engine{})
	if err != nil {
		t.Fatal(err)
	}
	text := catalog.Type{Kind: catalog.Text}
	translator := &expr.Translator{Spelling: d.Spelling(), Columns: map[string]expr.Binding{
		"n": {SQL: "n", Type: catalog.Type{Kind: catalog.Int, Width: 32}},
		"s": {SQL: "s", Type: text},
		"c": {SQL: "c", Type: text, From: catalog.Collation{Fold: catalog.FoldCase}},
	}}
	table := &catalog.Table{Columns: []*catalog.Column{{Name: "n"}, {Name: "s"}, {Name: "c"}}}
	out, err := translator.Condition(syntax.Parse(sql, expr.Columns(table)))
	if err != nil {
		return "refused: " + err.Error()
	}
	return out
}

func TestTranslate(t *testing.T) {
	my, lite := mysql.Syntax(""), sqlite.Syntax
	for _, c := range []struct {
		syntax    *expr.Syntax
		sql, want string
	}{
		{my, "`N` not between -1 and 2 or n", "((NOT ((n >= -1) AND (n <= 2))) OR (n <> 0))"},
		{my, "n DIV 2 = 1", "(((n)::bigint / 2) = 1)"},
		{my, "n / 2 = 1", "refused: it uses /, which has no known equivalent"},
		{my, "length(s) = char_length(s)", "(octet_length(s) = char_length(s))"},
		{my, `s = 'a\'b\\'`, `(s = E'a''b\\')`},
		{my, "c = 'a'", `((c COLLATE "without_case") = ('a' COLLATE "without_case"))`},
		{my, "c <> ''", "(c <> '')"},
		{my, "s = 1", "refused: engines compare text with integer differently"},
		{my, "s < 'b'", "refused: engines order text differently"},
		{lite, "s LIKE 'A%'", `(lower(s COLLATE "C") LIKE 'a%')`},
		{lite, "[n] == 1 /* one */ -- or more", "(n = 1)"},
		{lite, "n / n", "refused: engines treat division by zero differently"},
		{lite, "n = 1 = 1", "refused: engines group a chain of comparisons differently"},
		{lite, "n = ", "refused: the expression ends too early"},
	} {
		if got := toPostgres(t, c.syntax, c.sql); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.sql, got, c.want)
		}
	}
}

func TestHugeExpressionsAreRefused(t *testing.T) {
	nest := func(before, after string, times int) string {
		return strings.Repeat(before, times) + "n" + strings.Repeat(after, times)
	}
	for _, sql := range []string{nest("(", ")", 100_000), nest("nullif(", ", 1)", 60), nest("(", " BETWEEN 0 AND 1)", 60)} {
		if got := toPostgres(t, sqlite.Syntax, sql); got != "refused: the expression has more than 20000 terms" {
			t.Errorf("%.30s…: %.100s", sql, got)
		}
	}
}
