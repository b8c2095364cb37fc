package verify

import (
	"fmt"
	"testing"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/internal/convert"
)

// orders returns a full batch of typical rows, and the target's hasher for it.
func orders(tb testing.TB) (*batch.Batch, *hasher) {
	columns, stored := &convert.Table{}, &catalog.Table{}
	for i, kind := range []catalog.Kind{catalog.Int, catalog.Int, catalog.Timestamp, catalog.Float, catalog.Decimal, catalog.Text, catalog.Text} {
		name, t := fmt.Sprint("c", i), catalog.Type{Kind: kind, Width: 64}
		columns.Columns = append(columns.Columns, &convert.Spec{Source: name, Target: name, Read: t, Write: t})
		stored.Columns = append(stored.Columns, &catalog.Column{Name: name, Type: t})
	}
	pair, err := NewPair(columns, stored)
	if err != nil {
		tb.Fatal(err)
	}
	pair.key = []int{0}
	b := batch.New(pair.fields(targetSide))
	for row := int64(0); !b.Full(); row++ {
		for _, c := range b.Columns[:4] {
			c.AppendInt64(row)
		}
		b.Columns[4].AppendBytes(fmt.Appendf(nil, "%d.50", row))
		b.Columns[5].AppendBytes([]byte("shipped"))
		b.Columns[6].AppendBytes(fmt.Appendf(nil, "%064d", row))
		b.EndRow(110)
	}
	return b, pair.newHasher(targetSide)
}

func hashAll(b *batch.Batch, h *hasher) {
	var sum Sum
	h.load(b)
	for i := range b.Len() {
		_, row := h.hashes(i)
		sum.include(row)
	}
}

func TestHashingAllocatesNothing(t *testing.T) {
	b, h := orders(t)
	if n := testing.AllocsPerRun(3, func() { hashAll(b, h) }); n > 0 {
		t.Errorf("%v allocations for a batch", n)
	}
}

func BenchmarkHash(b *testing.B) {
	rows, h := orders(b)
	b.SetBytes(int64(rows.Size()))
	b.ReportAllocs()
	for b.Loop() {
		hashAll(rows, h)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows.Len()), "ns/row")
}
