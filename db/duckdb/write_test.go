//go:build cgo

package duckdb_test

import (
	"errors"
	"io"
	"testing"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect/duckdb"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/testdb/duck"
	"github.com/decantdb/decant/value"
)

type oneBatch struct{ rows *batch.Batch }

func (o *oneBatch) Next() (b *batch.Batch, _ error) {
	if b, o.rows = o.rows, nil; b == nil {
		return nil, io.EOF
	}
	return b, nil
}

// TestWriteIsExactOrFails has no conversion in front of the writer. A case without a want must be refused.
func TestWriteIsExactOrFails(t *testing.T) {
	t.Parallel()
	address, _ := endpoint.ParseAddress(duck.New(t, "").URL)
	target, err := address.OpenTarget(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer target.Close()
	for _, c := range []struct{ native, text, want string }{
		{"DECIMAL(10,2)", "1.250", "1.25"},
		{"DECIMAL(10,2)", "7", "7.00"},
		{"DECIMAL(10,2)", "1.255", ""},
		{"TINYINT", "300", ""},
		{"HUGEINT", "170141183460469231731687303715884105728", ""},
		{"VARCHAR", "a\x00b and more than twelve bytes", "a\x00b and more than twelve bytes"},
		{"VARCHAR", "caf\xe9", ""},
		{"JSON", `"once"`, `"once"`},
		{"JSON", "{", ""},
		{"INTEGER[2]", "{1}", ""},
		{"MAP(INTEGER, INTEGER)", `{"1": 1, "01": 2}`, ""},
		{"UNION(a INTEGER, b INTEGER)", `{"a": 1, "b": 2}`, ""},
		{"GEOMETRY", "\x01\x01\x00\x00\x20\xe6\x10\x00\x00" + string(make([]byte, 16)), ""},
	} {
		fields := []batch.Field{{Name: "v", Type: duckdb.ParseType(c.native)}}
		table := &catalog.Table{Name: catalog.Name{Name: "t"}, Columns: []*catalog.Column{{Name: "v", Type: fields[0].Type}}}
		rows := batch.New(fields)
		if err := errors.Join(value.ParserOf(fields[0].Type)(rows.Columns[0], []byte(c.text)), target.Exec(t.Context(), "CREATE OR REPLACE TABLE t (v "+c.native+")")); err != nil {
			t.Fatal(err)
		}
		rows.EndRow(1)
		_, err := target.Write(t.Context(), endpoint.WriteRequest{Table: table, Fields: fields}, &oneBatch{rows})
		stored, _ := target.Query(t.Context(), "FROM t")
		if c.want == "" && (err == nil || len(stored) > 0) || c.want != "" && (len(stored) != 1 || stored[0][0] != c.want) {
			t.Errorf("%q in %s gave %q, %v", c.text, c.native, stored, err)
		}
	}
}
