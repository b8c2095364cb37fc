package batch_test

import (
	"math"
	"testing"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
)

func TestFlawsAreNullsWithAText(t *testing.T) {
	c := batch.NewColumn(batch.Field{Type: catalog.Type{Kind: catalog.Date}})
	c.AppendInt32(7)
	c.AppendFlaw("0000-00-00")
	c.AppendNull()
	c.AppendFlaw("2024-02-00")
	for i, want := range []string{"", "0000-00-00", "", "2024-02-00"} {
		if got, ok := c.Flaw(i); got != want || ok != (want != "") || c.IsNull(i) != (i > 0) {
			t.Errorf("cell %d: %q, %v, NULL %v", i, got, ok, c.IsNull(i))
		}
	}
}

func TestAliasKeepsItsField(t *testing.T) {
	source, alias := batch.NewColumn(batch.Field{Name: "a"}), batch.NewColumn(batch.Field{Name: "b"})
	source.AppendBytes(nil)
	source.AppendBytes([]byte("xy"))
	if alias.Alias(source); alias.Name != "b" || alias.Len() != 2 || alias.IsNull(0) || string(alias.Bytes(1)) != "xy" {
		t.Errorf("got %+v", alias)
	}
}

func TestDynamicCellsKeepTheirClass(t *testing.T) {
	c := batch.NewColumn(batch.Field{Type: catalog.Type{Kind: catalog.Dynamic}})
	c.AppendIntCell(math.MinInt64)
	c.AppendFloatCell(math.Copysign(0, -1))
	c.AppendStringCell(batch.ClassText, nil)
	c.AppendStringCell(batch.ClassBytes, []byte("i"))
	for i, want := range []batch.Class{batch.ClassInt, batch.ClassFloat, batch.ClassText, batch.ClassBytes} {
		if got := c.Cell(i).Class(); got != want {
			t.Errorf("cell %d has class %c, want %c", i, got, want)
		}
	}
	if c.Cell(0).Int() != math.MinInt64 || !math.Signbit(c.Cell(1).Float()) || len(c.Cell(2).Bytes()) != 0 || string(c.Cell(3).Bytes()) != "i" {
		t.Errorf("the cells are %q", c.Data())
	}
}
