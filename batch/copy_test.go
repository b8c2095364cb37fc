package batch

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/decantdb/decant/catalog"
)

// mixed returns rows in every layout, some cells NULL or flawed.
func mixed(t *rapid.T) *Batch {
	b := New([]Field{{Type: catalog.Type{Kind: catalog.Text}}, {Type: catalog.Type{Kind: catalog.Bool}}, {Type: catalog.Type{Kind: catalog.Date}}, {Type: catalog.Type{Kind: catalog.Int}}})
	for row := range rapid.IntRange(1, 40).Draw(t, "rows") {
		for i, c := range b.Columns {
			switch v := rapid.IntRange(0, 5).Draw(t, "cell"); {
			case v == 0:
				c.AppendNull()
			case v == 1:
				c.AppendFlaw(fmt.Sprint("flaw ", row))
			case i == 0:
				c.AppendBytes([]byte("abcde")[:v-2])
			case i == 1:
				c.AppendBool(v%2 == 0)
			case i == 2:
				c.AppendInt32(int32(row))
			default:
				c.AppendInt64(int64(row))
			}
		}
		b.EndRow(7)
	}
	return b
}

func printed(b *Batch) (rows []string) {
	for row := range b.Len() {
		text := fmt.Sprint(string(b.Columns[0].Bytes(row)), b.Columns[1].Bool(row), b.Columns[2].Int32(row), b.Columns[3].Int64(row))
		for _, c := range b.Columns {
			flaw, _ := c.Flaw(row)
			text += fmt.Sprint(" ", c.IsNull(row), flaw)
		}
		rows = append(rows, text)
	}
	return rows
}

func TestAppendRows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		src := mixed(t)
		dst := Like(src)
		var want []string
		for range 3 {
			from := rapid.IntRange(0, src.Len()).Draw(t, "from")
			to := rapid.IntRange(from, src.Len()).Draw(t, "to")
			dst.AppendRows(src, from, to)
			want = append(want, printed(src)[from:to]...)
		}
		if got := printed(dst); !slices.Equal(got, want) || dst.Size() != 7*len(want) || dst.Columns[1].Len() != len(want) {
			t.Fatalf("got %q of size %d, want %q", got, dst.Size(), want)
		}
	})
}

func TestStoreAndLoad(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var file bytes.Buffer
		src := mixed(t)
		dst := Like(src)
		if err := errors.Join(src.Store(gob.NewEncoder(&file)), dst.Load(gob.NewDecoder(&file))); err != nil || !slices.Equal(printed(dst), printed(src)) {
			t.Fatalf("got %q, %v; want %q", printed(dst), err, printed(src))
		}
	})
}
