package convert

import (
	"strings"
	"testing"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
)

func TestALongValueIsCutBetweenCharacters(t *testing.T) {
	c := batch.NewColumn(batch.Field{Type: catalog.Type{Kind: catalog.Text}})
	c.AppendBytes([]byte(strings.Repeat("€", 30)))
	if got, want := Show(c, 0), `"`+strings.Repeat("€", 26)+`"… (90 bytes)`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// A message shows a tab as \t, which a shell would not read back.
func TestAdviceSpellsANameForTheShell(t *testing.T) {
	for column, want := range map[string]string{
		"total": `--cast 'column t.total to text'`,
		"it's":  `--cast 'column t."it'\''s" to text'`,
		"a\tb":  `--cast $'column t."a\011b" to text'`,
	} {
		if got := CastFlag(catalog.Name{Name: "t"}, column, "to text"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAdviceMakesWayPastTheRuleThatAColumnHas(t *testing.T) {
	for _, c := range [][3]string{
		{"", "to text", `add --cast 'column t.n to text'`},
		{"column t.n to numeric(3,1) drop default using trim", "to text", `replace --cast 'column t.n to numeric(3,1) drop default using trim' with --cast 'column t.n drop default to text'`},
		{"column t.n to date set not null", "drop not null using zero-dates-to-null", `replace --cast 'column t.n to date set not null' with --cast 'column t.n to date drop not null using zero-dates-to-null'`},
		{"type decimal to int", "to text", `put --cast 'column t.n to text' before --cast 'type decimal to int'`},
	} {
		if got := AddCast(catalog.Name{Name: "t"}, "n", c[0], c[1]); got != c[2] {
			t.Errorf("got %s, want %s", got, c[2])
		}
	}
}
