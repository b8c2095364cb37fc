package batch_test

import (
	"math"
	"strings"
	"testing"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
)

// Each column gets 9 values, a NULL and a value: that crosses a byte of every bitmap.
func TestArrowReadsWhatWasAppended(t *testing.T) {
	for _, c := range []struct {
		of          catalog.Type
		add         func(*batch.Column)
		arrow, want string
	}{
		{catalog.Type{Kind: catalog.Bool}, func(c *batch.Column) { c.AppendBool(true) }, "bool", "true"},
		{catalog.Type{Kind: catalog.Int, Width: 32, Unsigned: true}, func(c *batch.Column) { c.AppendInt64(math.MaxUint32) }, "int64", "4294967295"},
		{catalog.Type{Kind: catalog.Int, Width: 64, Unsigned: true}, func(c *batch.Column) { c.AppendInt64(-1) }, "uint64", "18446744073709551615"},
		{catalog.Type{Kind: catalog.Float, Width: 32}, func(c *batch.Column) { c.AppendFloat(0.1) }, "float32", "0.1"},
		{catalog.Type{Kind: catalog.Float, Width: 64}, func(c *batch.Column) { c.AppendFloat(math.Inf(-1)) }, "float64", "-Inf"},
		{catalog.Type{Kind: catalog.Date}, func(c *batch.Column) { c.AppendInt32(-1) }, "date32", "1969-12-31"},
		{catalog.Type{Kind: catalog.Instant}, func(c *batch.Column) { c.AppendInt64(1) }, "timestamp[us, tz=UTC]", "1970-01-01T00:00:00.000001Z"},
		{catalog.Type{Kind: catalog.Time}, func(c *batch.Column) { c.AppendInt64(5) }, "duration[us]", "5us"},
		{catalog.Type{Kind: catalog.Decimal}, func(c *batch.Column) { c.Commit(append(c.Buffer(), "NaN"...)) }, "utf8", "NaN"},
		{catalog.Type{Kind: catalog.Bytes}, func(c *batch.Column) { c.AppendBytes([]byte{0xff}) }, "binary", "/w=="},
	} {
		b := batch.New([]batch.Field{{Name: "c", Type: c.of}})
		column := b.Columns[0]
		// What a batch held before must not show through.
		for range 20 {
			column.AppendFlaw("old")
			b.EndRow(1)
		}
		b.Reset()
		for row := range 11 {
			if row == 9 {
				column.AppendNull()
			} else {
				c.add(column)
			}
			b.EndRow(2)
		}
		array := b.Record().Column(0)
		var got strings.Builder
		for i := range array.Len() {
			if got.WriteString(array.ValueStr(i) + " "); column.IsNull(i) != (i == 9) {
				t.Errorf("%s: IsNull(%d) is wrong", c.arrow, i)
			}
		}
		if want := strings.Repeat(c.want+" ", 9) + "(null) " + c.want + " "; got.String() != want || array.DataType().String() != c.arrow {
			t.Errorf("got %s %s, want %s %s", array.DataType(), &got, c.arrow, want)
		}
		if b.Len() != 11 || b.Size() != 22 || column.Nulls() != 1 || len(column.Flaws) != 0 {
			t.Errorf("%s: %d rows, %d bytes, %d NULLs, flaws %v", c.arrow, b.Len(), b.Size(), column.Nulls(), column.Flaws)
		}
	}
}

func TestFullBoundsBytesAndCells(t *testing.T) {
	for rowSize, want := range map[int]int{1 << 30: 1, 1024: 256, 0: 32768} {
		b := batch.New(make([]batch.Field, 2))
		for !b.Full() {
			b.EndRow(rowSize)
		}
		if b.Len() != want {
			t.Errorf("rows of %d bytes: full at %d, want %d", rowSize, b.Len(), want)
		}
	}
}
