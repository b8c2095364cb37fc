package test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

// grammar holds the forms of each sort of expression. A capital in braces stands for
// one of that sort, and "engine:" in front keeps a form to one family. Leaves have no braces.
var grammar = map[string][]string{
	"I": {"i", "j", "2", "-3", "NULLIF(i, j)", "({I} + {I})", "({I} - {I})", "({I} * {I})", "({I} / 2)", "({I} % 3)", "({I} / j)", "abs({I})", "(- i)", "length({S})",
		"coalesce({I}, 0)", "CASE WHEN {B} THEN {I} ELSE {I} END", "CASE WHEN {B} THEN 1 WHEN NOT {B} THEN 0 END", "CASE i WHEN 5 THEN 1 ELSE 0 END",
		"mysql:({I} DIV 2)", "mysql:char_length({S})", "mysql:({B})", "sqlite:({B})", "postgres:octet_length({S})", "mysql:if({B}, 1, 2)", "postgres:({B})::int", "postgres:num_nonnulls(i, s, day)",
		"mysql:cast(year(day) AS signed)", "mysql:month(day)", "mysql:day(day)", "postgres:extract(year FROM day)::int", "postgres:date_part('day', day)::int",
		"mysql:instr({S}, ' ')", "mysql:instr({S}, 'a')", "sqlite:instr({S}, 'b')", "postgres:position('b' IN {S})"},
	"D": {"d", "1.5", "({D} + {D})", "({D} * {I})", "({D} * {D})", "({D} / 3)", "round({D})", "round({D}, 1)", "abs({D})", "coalesce(d, 0)", "({D} - 0.1)"},
	"S": {"s", "u", "lower({S})", "upper({S})", "trim({S})", "ltrim({S})", "rtrim({S})", "substr({S}, 2, 2)", "substr({S}, 0, 2)", "replace({S}, 'a', 'b')",
		"coalesce({S}, 'none')", "nullif({S}, 'a')", "CASE WHEN {B} THEN {S} ELSE {S} END", "mysql:concat({S}, {S})", "mysql:concat({S}, {I})", "mysql:left({S}, 1)",
		"postgres:({S} || {S})", "postgres:({S} || ({I})::text)", "postgres:left({S}, 1)", "sqlite:({S} || {S})", "sqlite:({S} || {I})"},
	// MySQL cannot compare a digest in a table of another collation than its own, so it stands alone.
	"H": {"s", "mysql:md5({S})", "postgres:md5({S})"},
	"B": {"(i > 0)", "(s = u)", "(s = 'a')", "({I} < {I})", "({I} = {I})", "({D} >= {D})", "({D} = {D})", "({S} = {S})", "({S} <> {S})", "({S} = 'É ')", "({S} <> '')", "('A' = {S})", "({S} < {S})", "({B} AND {B})", "({B} OR {B})",
		"(NOT {B})", "({S} IS NULL)", "({I} IS NOT NULL)", "({I} BETWEEN 0 AND 5)", "({I} NOT IN (1, 5))", "({S} IN ('a', 'é', ''))",
		"({S} LIKE 'a%')", "({S} NOT LIKE '_')", "({S} LIKE '% ')", "(day > '2024-01-01')", "(f > 0.1)", "(f * 2 = {I})",
		"({B} IS TRUE)", "({B} IS NOT FALSE)", "mysql:({I} <=> {I})", "postgres:({S} IS DISTINCT FROM {S})", "sqlite:({I} IS NOT {I})", "mysql:json_valid({S})"},
}

var placeholder = regexp.MustCompile(`\{[A-Z]\}`)

func drawExpression(t *rapid.T, family, sort string, depth int) string {
	var forms []string
	for _, form := range grammar[sort] {
		if only, rest, found := strings.Cut(form, ":"); found && !strings.Contains(only, "(") {
			if form = rest; only != family {
				continue
			}
		}
		if depth > 0 || !strings.Contains(form, "{") {
			forms = append(forms, form)
		}
	}
	return placeholder.ReplaceAllStringFunc(evenly(t, forms), func(part string) string {
		return drawExpression(t, family, part[1:2], rapid.IntRange(0, depth-1).Draw(t, "depth"))
	})
}

const operands = `(1, 5, 2, 1.25, 0.1, 'a', 'A', '2024-01-01'), (2, -7, -2, -0.35, 2.5, 'É ', 'é', '2024-01-02'), (3, NULL, 1, NULL, NULL, NULL, '', NULL),
	(4, 0, 3, 0.10, -1, ' ab', 'a ', '1999-12-31'), (5, 1, 1, 2.50, 0.5, 'Ab😀', 'ab😀', '2030-01-01'), (6, 100, NULL, 99.99, 50, '', ' ', '2024-01-01')`

// A generated column either computes in the target what it does in the source, or is listed as not carried.
func TestExpressionsMeanTheSame(t *testing.T) {
	const columns = "id, i, j, d, f, s, u, day"
	onEach(t, testdb.Engines, func(t *testing.T, from testdb.Engine) {
		testdb.New(t, from) // skips outside the property, if it must
		family, translated := strings.Replace(string(from), "mariadb", "mysql", 1), 0
		rapid.Check(t, func(r *rapid.T) {
			expressions, definitions := make([]string, 40), ""
			for i := range expressions {
				sort := evenly(r, []string{"I", "I", "D", "D", "S", "S", "B", "B", "B", "H"})
				if expressions[i] = drawExpression(r, family, sort, 3); sort == "B" {
					expressions[i] = fmt.Sprintf("CASE WHEN %s THEN 1 WHEN NOT %[1]s THEN 0 END", expressions[i])
				}
				typ := map[string]string{"I": "bigint", "B": "int", "D": "decimal(15,4)", "S": "varchar(90)", "H": "varchar(90)"}[sort]
				definitions += fmt.Sprintf(", g%d %s GENERATED ALWAYS AS (%s) STORED", i, typ, expressions[i])
			}
			source := testdb.New(t, from)
			fill := "INSERT INTO t (" + columns + ") VALUES " + operands
			if err := source.Try("CREATE TABLE t (id int, i int, j int, d decimal(6,2), f double precision, s varchar(9), u varchar(9), day date" + definitions + ");" + fill); err != nil {
				r.Fatalf("the generator is wrong: %v", err)
			}
			for _, to := range testdb.Engines {
				target := testdb.New(t, to)
				report, err := tryCopy(t, source, target, decant.Job{Only: job.OnlySchema})
				if err == nil {
					err = target.Try(fill)
				}
				if err != nil {
					r.Fatalf("to %s: %v", to, err)
				}
				for i, expression := range expressions {
					column := fmt.Sprint("g", i)
					if slices.Contains(subjects(report.Plan.NotCarried), "generation of column t."+column) {
						continue
					}
					if to != from {
						translated++
					}
					if got, want := rowsOf(t, target, "t", "id, "+column), rowsOf(t, source, "t", "id, "+column); !slices.Equal(got, want) {
						r.Errorf("to %s: %s\n got %q\nwant %q", to, expression, got, want)
					}
				}
			}
		})
		if translated < 100 {
			t.Errorf("only %d expressions were translated", translated)
		}
	})
}
