package standard_test

import (
	"strings"
	"testing"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect/db2"
	"github.com/decantdb/decant/dialect/h2"
	"github.com/decantdb/decant/dialect/standard"
)

func TestConstantsOfH2(t *testing.T) {
	d, err := h2.New(catalog.Engine{})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		of         catalog.Type
		text, want string
	}{
		{catalog.Type{Kind: catalog.Bool}, "false", "FALSE"},
		{catalog.Type{Kind: catalog.Float, Width: 32}, "0.1", "1.0000000149011612E-01"},
		{catalog.Type{Kind: catalog.Float, Width: 64}, "-Infinity", "'-Infinity'"},
		{catalog.Type{Kind: catalog.Text}, `it's \`, `'it''s \'`},
		{catalog.Type{Kind: catalog.Text}, "it's\\\r\n\x00", `U&'it''s\\\000D\000A\0000'`},
		{catalog.Type{Kind: catalog.Bytes}, "", "X''"},
		{catalog.Type{Kind: catalog.Date}, "0044-03-15 BC", "DATE '-043-03-15'"},
		{catalog.Type{Kind: catalog.Instant}, "2024-01-02 03:04:05", "TIMESTAMP WITH TIME ZONE '2024-01-02 03:04:05+00'"},
		{catalog.Type{Kind: catalog.Interval}, "P-1Y-2M", "INTERVAL '-14' MONTH"},
		{catalog.Type{Kind: catalog.Interval}, "P1M2D", "'P1M2D'"},
		{catalog.Type{Kind: catalog.JSON, Binary: true}, `"'"`, `'"''"' FORMAT JSON`},
		{catalog.Type{Kind: catalog.Array, Elem: &catalog.Type{Kind: catalog.Text}}, `{a',NULL,"NULL"}`, "ARRAY['a''', NULL, 'NULL']"},
	} {
		if got := d.Spelling().Literal(c.of, c.text); got != c.want {
			t.Errorf("%q is %s, want %s", c.text, got, c.want)
		}
	}
}

func TestLongTextIsCutBetweenCharacters(t *testing.T) {
	d, err := db2.New(catalog.Engine{})
	if err != nil {
		t.Fatal(err)
	}
	first := strings.Repeat("a", d.Traits().MaxLiteral-1)
	got := d.Spelling().Literal(catalog.Type{Kind: catalog.Text}, first+"é'")
	if got, want := strings.Replace(got, first, "…", 1), "(CAST('…' AS CLOB(2G)) ||\nCAST('é''' AS CLOB(2G)))"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestMonths(t *testing.T) {
	for text, want := range map[string]int{"P1Y2M": 14, "P-3M": -3, "P2Y": 24, "P0D": 0, "PT0S": 0, "P999999999M": 999999999} {
		if got, err := standard.Months([]byte(text)); got != want || err != nil {
			t.Errorf("%s is %d, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "1Y", "P1D", "PT1M", "P1M1Y", "PY", "P-M", "P1000000000M"} {
		if got, err := standard.Months([]byte(text)); err == nil {
			t.Errorf("%s is %d", text, got)
		}
	}
}
