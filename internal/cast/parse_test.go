package cast_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/decantdb/decant/internal/cast"
	"github.com/decantdb/decant/job"
)

func TestParse(t *testing.T) {
	want := []*cast.Rule{
		{Text: "type tinyint when (= precision 1) to smallint drop typemod", Type: "tinyint", To: "smallint", DropTypemod: true},
		{Text: "column lead.token to uuid using binary-to-uuid", Column: []string{"lead", "token"}, To: "uuid", Using: "binary-to-uuid"},
		{Text: "TYPE datetime TO timestamp with time zone DROP DEFAULT DROP NOT NULL USING Zero-Dates-To-Null", Type: "datetime", To: "timestamp with time zone", DropDefault: true, DropNotNull: true, Using: "zero-dates-to-null"},
		{Text: `column s."a.""b".c to "interval day to second" set not null`, Column: []string{"s", `a."b`, "c"}, To: "interval day to second", SetNotNull: true},
		{Text: "type decimal(10, 2) to numeric(12, 4) keep typemod keep default", Type: "decimal(10, 2)", To: "numeric(12, 4)"},
		{Text: "type set to text[] using set-to-enum-array", Type: "set", To: "text[]", Using: "set-to-enum-array"},
		{Text: "type int with extra auto_increment drop extra", Type: "int", DropExtra: true},
		{Text: "column t.c to enum('to', 'a,b')", Column: []string{"t", "c"}, To: "enum('to', 'a,b')"},
		{Text: "column t.c using base64-decode", Column: []string{"t", "c"}, Using: "base64-decode"},
	}
	var texts []string
	for _, r := range want {
		texts = append(texts, r.Text)
	}
	for _, given := range [][]string{texts, {strings.Join(texts, ",\n  ")}} {
		got, err := cast.Parse(given)
		if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(cast.Rule{})); err != nil || diff != "" {
			t.Errorf("%v (-want +got):\n%s", err, diff)
		}
	}
}

func TestParseErrors(t *testing.T) {
	for text, want := range map[string]string{
		``:                                                 `expected "type" or "column" at the end`,
		`int to text`:                                      `expected "type" or "column" at position 1, not "int"`,
		`type int`:                                         `expected to, drop, keep, set not null or using at the end`,
		`type int to`:                                      `expected a type at the end`,
		`type "" to text`:                                  `expected a type at position 6`,
		`type int to 'text'`:                               `expected a type at position 13`,
		`type int to numeric(10`:                           `expected a type at the end`,
		`type int to text,`:                                `expected "type" or "column" at the end`,
		`type int to "text`:                                `the quote at position 13 is never closed`,
		`type int to text drop nothing`:                    `at position 18, not "drop"`,
		`type time to interval day to second`:              `put a type such as interval day to second in double quotes`,
		`column total to text`:                             `expected TABLE.COLUMN`,
		`column t.1st to text`:                             `unusual names in double quotes`,
		`type int when big to text`:                        `expected a test in parentheses, default, signed or unsigned at position 15`,
		`type int when default 0 to text`:                  `expected a default in quotes`,
		`type int when (+ 1 2) to text`:                    `expected and, or, not or a comparison`,
		`type int when (= length 1) to text`:               `expected precision, scale or a whole number at position 18, not "length"`,
		`type int using`:                                   `expected the name of a transform at the end`,
		`type int using (lambda (v) v)`:                    `expected the name of a transform at position 16`,
		`type int using trim`:                              `there is no transform "trim": choose from base64-decode, `,
		`type int using right-trim using hex-to-dec`:       `a rule takes one transform`,
		`type int when ` + strings.Repeat("(not ", 10_000): `expected a test in parentheses`,
		`type int when ` + strings.Repeat("(not ", 1_000_000): `--cast takes at most 65536 bytes`,
	} {
		var usage *job.UsageError
		if _, err := cast.Parse([]string{text}); !errors.As(err, &usage) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50s: got %.200v, want %s", text, err, want)
		}
	}
}

func TestParseSurvivesAnyOrderOfWords(t *testing.T) {
	words := strings.Fields(`type column int t . "" "q" 's' 1 , ( ) when and or not null = / precision default with extra auto_increment to drop keep set using right-trim`)
	rapid.Check(t, func(t *rapid.T) {
		text := "type int " + strings.Join(rapid.SliceOf(rapid.SampledFrom(words)).Draw(t, "words"), " ")
		if rules, err := cast.Parse([]string{text}); (err == nil) == (len(rules) == 0) {
			t.Fatalf("%d rules and %v", len(rules), err)
		}
	})
}
