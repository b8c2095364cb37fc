package sqlserver

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/batch/batchtest"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect/sqlserver"
	"github.com/decantdb/decant/value"
)

// All stop at the driver's values. The driver itself allocates for each of them.
var codecs = batchtest.Codecs{
	"decode": decodeSample,
	"encode": func(t testing.TB) func() error {
		table, b, rows := sampleBulk(t)
		vetter := sqlserver.NewVetter(table, sampleFields())
		return func() (err error) {
			for i := 0; i < rows.Len() && err == nil; i++ {
				if refused := vetter.Refusal(rows, i); refused != nil {
					return refused
				}
				err = b.encode(rows, i)
			}
			return err
		}
	},
	"insert": func(t testing.TB) func() error {
		in, rows := sampleInserter(t)
		return func() (err error) {
			for i := 0; i < rows.Len() && err == nil; i++ {
				if in.full() {
					in.reset()
				}
				err = in.encode(rows, i)
			}
			return err
		}
	},
}

func BenchmarkCodecs(b *testing.B) { codecs.Benchmark(b) }

// The driver takes each cell as an any: that is a box for each of the sample's cells but the boolean.
func TestCodecsAllocateOnlyForTheDriver(t *testing.T) {
	codecs.CheckAllocations(t, map[string]int{"encode": 10, "insert": 10})
}

func TestParametersOutlastLaterRows(t *testing.T) {
	in, rows := sampleInserter(t)
	for i := range rows.Len() {
		if err := in.encode(rows, i); err != nil {
			t.Fatal(err)
		}
	}
	args := in.args
	for i := range rows.Len() {
		for _, c := range rows.Columns {
			if c.IsNull(i) {
				continue
			}
			switch v := args[0].Value; c.Type.Kind {
			case catalog.Text, catalog.Bytes, catalog.Date, catalog.Timestamp, catalog.UUID:
				if got, want := fmt.Sprintf("%s", v), value.FormatterOf(c.Type)(nil, c, i); got != string(want) {
					t.Fatalf("row %d, column %s: got %q, want %q", i, c.Name, got, want)
				}
			}
			args = args[1:]
		}
	}
	if new(keeper).bytes(nil) == nil {
		t.Error("no bytes are taken for NULL")
	}
}

func sampleInserter(t testing.TB) (*inserter, *batch.Batch) {
	in := new(inserter)
	for _, c := range batchtest.Table(sampleFields()).Columns {
		in.binders = append(in.binders, in.kept.binderOf(c, c.Type))
	}
	return in, batchtest.Sample(t, sampleFields())
}

func sampleFields() []batch.Field {
	fields := batchtest.Fields()
	for i, native := range []string{"bigint", "int", "bit", "float", "decimal(12,2)", "nvarchar(100)", "varbinary(16)", "date", "datetime2(6)", "uniqueidentifier", "nvarchar(max)"} {
		fields[i].Type = sqlserver.ParseType(native)
	}
	return fields
}

func sampleBulk(t testing.TB) (*catalog.Table, *bulk, *batch.Batch) {
	table := batchtest.Table(sampleFields())
	b := &bulk{cells: make([]any, len(table.Columns))}
	for _, c := range table.Columns {
		b.encoders = append(b.encoders, encoderOf(c, c.Type))
	}
	return table, b, batchtest.Sample(t, sampleFields())
}

// decodeSample relies on the driver giving nearly the values that it takes.
func decodeSample(t testing.TB) func() error {
	table, b, rows := sampleBulk(t)
	r, given := &reader{batch: batch.Like(rows)}, make([]row, rows.Len())
	for i, c := range table.Columns {
		_, decode := new(conn).selectColumn(c.Name, c, c.Type)
		r.cells, r.decoders = append(r.cells, i), append(r.decoders, decode)
	}
	for i := range given {
		if err := b.encode(rows, i); err != nil {
			t.Fatal(err)
		}
		for at, cell := range b.cells {
			switch v := cell.(type) {
			case []byte:
				cell = bytes.Clone(v)
			case string:
				cell = rows.Columns[at].Bytes(i)
			}
			given[i] = append(given[i], cell)
		}
	}
	return batchtest.Decoder(t, func() (_ *batch.Batch, err error) {
		r.batch.Reset()
		for i := 0; i < len(given) && err == nil; i++ {
			r.row = given[i]
			err = r.decode()
		}
		return r.batch, err
	}, rows)
}
