package sqlite

import (
	"errors"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/batch/batchtest"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
)

// SQLite has no wire, so decode and encode include its own work on a database in memory.
var codecs = batchtest.Codecs{
	"decode": decodeSample,
	"pages":  decodePages,
	"encode": func(t testing.TB) func() error {
		_, fill := sampleTable(t)
		return fill
	},
}

func BenchmarkCodecs(b *testing.B) { codecs.Benchmark(b) }

func TestCodecsAllocateNothingPerRow(t *testing.T) { codecs.CheckAllocations(t, nil) }

func prepared(t testing.TB, c *conn, sql string) *sqlite3.Stmt {
	statement, _, err := c.db.Prepare(sql)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = statement.Close() })
	return statement
}

// sampleTable makes the table sample. fill replaces its rows with those of the sample.
func sampleTable(t testing.TB) (c *conn, fill func() error) {
	c, err := open(t.Context(), "sample", "memory")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Close() })
	fields := batchtest.Fields()
	if err := c.db.Exec("BEGIN; CREATE TABLE sample (" + dialect.Join(fields, func(f batch.Field) string { return f.Name }) + ")"); err != nil {
		t.Fatal(err)
	}
	var binders []binder
	for _, f := range fields {
		binders = append(binders, binderOf(f.Type))
	}
	rows, statement := batchtest.Sample(t, fields), prepared(t, c, "INSERT INTO sample VALUES (?"+strings.Repeat(", ?", len(fields)-1)+")")
	return c, func() error {
		defer c.watch(t.Context())()
		err := c.db.Exec("DELETE FROM sample")
		for row := 0; row < rows.Len() && err == nil; row++ {
			err = insert(statement, binders, rows, row)
		}
		return err
	}
}

const selectSample = "SELECT id, quantity, iif(paid, 'true', 'false') AS paid, weight, price, note, digest, due, placed, token, details FROM sample"

func decodeSample(t testing.TB) func() error {
	c, fill := sampleTable(t)
	if err := fill(); err != nil {
		t.Fatal(err)
	}
	fields := batchtest.Fields()
	for i := range fields {
		fields[i].Type = catalog.Type{Kind: catalog.Dynamic}
	}
	r := &reader{ctx: t.Context(), conn: c, batch: batch.New(fields), statement: prepared(t, c, selectSample)}
	return batchtest.Decoder(t, func() (*batch.Batch, error) {
		defer c.watch(t.Context())()
		r.ended = false
		b, err := r.Next()
		return b, errors.Join(err, r.statement.Reset())
	}, batchtest.Sample(t, batchtest.Fields()))
}
