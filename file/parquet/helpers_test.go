package parquet

import (
	"bytes"
	"context"
	"testing"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/format"
	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/job"
	"github.com/decantdb/decant/value"
)

// null stands for NULL among the canonical texts of a row.
const null = "∅"

var (
	textType  = catalog.Type{Kind: catalog.Text}
	int64Type = catalog.Type{Kind: catalog.Int, Width: 64}
)

func field(name string, t catalog.Type) batch.Field { return batch.Field{Name: name, Type: t} }

func listOf(elem catalog.Type) catalog.Type {
	return catalog.Type{Kind: catalog.Array, Flat: true, Elem: &elem}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func batchOf(fields []batch.Field, rows [][]string) *batch.Batch {
	b := batch.New(fields)
	for _, row := range rows {
		for i, c := range b.Columns {
			if row[i] == null {
				c.AppendNull()
			} else if err := value.ParserOf(c.Type)(c, []byte(row[i])); err != nil {
				panic(row[i] + " " + err.Error())
			}
		}
		b.EndRow(1)
	}
	return b
}

func tryWrite(old store.Object, o job.FileOptions, fields []batch.Field, batches ...*batch.Batch) ([]byte, error) {
	var out bytes.Buffer
	w := must(newWriter(context.Background(), &out, old, o))
	err := w.Start("t", fields)
	for i := 0; i < len(batches) && err == nil; i++ {
		_, err = w.Write(batches[i], 0)
	}
	if closing := w.Close(); err == nil {
		err = closing
	}
	return out.Bytes(), err
}

func written(o job.FileOptions, fields []batch.Field, rows ...[]string) []byte {
	return must(tryWrite(nil, o, fields, batchOf(fields, rows)))
}

func object(data []byte) store.Object { return store.Bytes("t.parquet", data) }

// texts gives a flaw a ~ in front, and a bad cell a !.
func texts(r endpoint.Reader, err error) (rows [][]string, _ error) {
	if err != nil {
		return nil, err
	}
	defer r.Close()
	err = endpoint.Each(r, func(b *batch.Batch) error {
		for i := range b.Len() {
			row := []string{}
			for _, c := range b.Columns {
				switch text, flawed := c.Flaw(i); {
				case c.Bad(i) != nil:
					row = append(row, "!"+text)
				case flawed:
					row = append(row, "~"+text)
				case c.IsNull(i):
					row = append(row, null)
				default:
					row = append(row, string(value.FormatterOf(c.Type)(nil, c, i)))
				}
			}
			rows = append(rows, row)
		}
		return nil
	})
	return rows, err
}

func fieldsOf(table format.Table) (fields []batch.Field) {
	for _, c := range table.Describe().Columns {
		fields = append(fields, field(c.Name, c.Type))
	}
	return fields
}

func openTable(parts ...store.Object) (format.Table, error) {
	tables, err := open(context.Background(), "t", parts, job.FileOptions{})
	if err != nil {
		return nil, err
	}
	return tables[0], nil
}

func readAll(parts ...store.Object) ([][]string, error) {
	table, err := openTable(parts...)
	if err != nil {
		return nil, err
	}
	return texts(table.Read(context.Background(), endpoint.ReadRequest{Fields: fieldsOf(table)}))
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !bytes.Contains([]byte(err.Error()), []byte(part)) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}
