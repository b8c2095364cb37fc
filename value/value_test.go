package value_test

import (
	"flag"
	"math"
	"os"
	"testing"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/value"
)

// TestMain seeds the properties; -rapid.seed on the command line still wins.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// same stands for a text that is canonical already.
const same = "="

// canonical checks the canonical spelling of each text, or "! " and its error.
func canonical(t *testing.T, of catalog.Type, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		got, err := value.Canonical(of, text)
		if err != nil {
			got = "! " + err.Error()
		}
		if want == same {
			want = text
		}
		if got != want {
			t.Errorf("%s %q: got %q, want %q", of.Kind, text, got, want)
		}
	}
}

func TestBooleans(t *testing.T) {
	canonical(t, catalog.Type{Kind: catalog.Bool}, map[string]string{
		"true": same, "F": "false", "1": "true", "0": "false", "Yes": "true", "n": "false",
		"2": "! is neither true nor false", "": "! is neither true nor false",
	})
}

func TestUUIDs(t *testing.T) {
	const id, wrong = "00112233-4455-6677-8899-aabbccddeeff", "! is not a UUID"
	canonical(t, catalog.Type{Kind: catalog.UUID}, map[string]string{
		id: same, "00112233445566778899AABBCCDDEEFF": id,
		"": wrong, id[1:]: wrong, id + "0": wrong, "g" + id[1:]: wrong, "001122334-455-6677-8899-aabbccddeeff": wrong,
	})
}

func TestAnErrorLeavesTheColumnUnchanged(t *testing.T) {
	for kind, text := range map[catalog.Kind]string{catalog.Decimal: "1.5", catalog.UUID: "00112233-4455-6677-8899-aabbccddeeff", catalog.Date: "2024-02-29"} {
		of := catalog.Type{Kind: kind}
		c, parse := batch.NewColumn(batch.Field{Type: of}), value.ParserOf(of)
		if parse(c, []byte("1x")) == nil || parse(c, []byte(text)) != nil {
			t.Fatalf("%s: wrong verdict", kind)
		}
		if got := string(value.FormatterOf(of)(nil, c, 0)); got != text || c.Len() != 1 {
			t.Errorf("%s: %d cells, the first %q", kind, c.Len(), got)
		}
	}
}

func TestDynamicCells(t *testing.T) {
	of := catalog.Type{Kind: catalog.Dynamic}
	c := batch.NewColumn(batch.Field{Type: of})
	c.AppendIntCell(math.MinInt64)
	c.AppendFloatCell(math.Inf(1))
	c.AppendStringCell(batch.ClassBytes, []byte("\xff"))
	for i, want := range []string{"-9223372036854775808", "Infinity", "\xff"} {
		if got := string(value.FormatterOf(of)(nil, c, i)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
