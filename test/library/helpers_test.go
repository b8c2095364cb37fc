// Package library_test tests what only a Go program sees: Arrow records, and the types of errors.
package library_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/google/go-cmp/cmp"

	"github.com/decantdb/decant"
	_ "github.com/decantdb/decant/db/all"
	_ "github.com/decantdb/decant/file/all"
	"github.com/decantdb/decant/internal/testdb"
)

var servers = []testdb.Engine{testdb.Postgres, testdb.MySQL, testdb.MariaDB}

func onEach(t *testing.T, engines []testdb.Engine, test func(*testing.T, *testdb.DB)) {
	t.Parallel()
	for _, e := range engines {
		t.Run(string(e), func(t *testing.T) {
			t.Parallel()
			test(t, testdb.New(t, e))
		})
	}
}

func database(t *testing.T, e testdb.Engine, script string) *testdb.DB {
	t.Helper()
	db := testdb.New(t, e)
	db.Exec(t, script)
	return db
}

func csvFile(t *testing.T, content string) string {
	t.Helper()
	path := scratch(t, "t.csv")
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func expect(t *testing.T, db *testdb.DB, query string, want ...string) {
	t.Helper()
	equal(t, strings.Join(db.Query(t, query), "\n"), strings.Join(want, "\n"))
}

func wantIs(t *testing.T, err, kind error) {
	t.Helper()
	if !errors.Is(err, kind) {
		t.Errorf("got %v, want %q", err, kind)
	}
}

func wantAs[E error](t *testing.T, err error) E {
	t.Helper()
	found, ok := errors.AsType[E](err)
	if !ok {
		t.Fatalf("got %v, want a %T", err, found)
	}
	return found
}

// read returns each column as "name type: values", with a ! after the type if it is not nullable.
func read(t *testing.T, j decant.Job) ([]string, error) {
	t.Helper()
	reader, err := decant.Read(t.Context(), j)
	if err != nil {
		return nil, err
	}
	defer reader.Release()
	var columns []string
	for _, f := range reader.Schema().Fields() {
		columns = append(columns, f.Name+" "+f.Type.String()+map[bool]string{true: ":", false: "!:"}[f.Nullable])
	}
	for reader.Next() {
		must(t, array.ValidateRecordFull(reader.RecordBatch()))
		for i, c := range reader.RecordBatch().Columns() {
			for row := range c.Len() {
				columns[i] += " " + strings.TrimSpace(c.ValueStr(row))
			}
		}
	}
	return columns, reader.Err()
}

func expectRead(t *testing.T, j decant.Job, want ...string) {
	t.Helper()
	got, err := read(t, j)
	must(t, err)
	equal(t, got, want)
}

func readerOf(t *testing.T, records ...arrow.RecordBatch) array.RecordReader {
	t.Helper()
	reader, err := array.NewRecordReader(records[0].Schema(), records)
	must(t, err)
	t.Cleanup(reader.Release)
	return reader
}

var pairSchema = arrow.NewSchema([]arrow.Field{{Name: "id", Type: arrow.PrimitiveTypes.Int64}, {Name: "word", Type: arrow.BinaryTypes.String, Nullable: true}}, nil)

// pairs returns the rows from <= id < to.
func pairs(from, to int64, word string) arrow.RecordBatch {
	b := array.NewRecordBuilder(memory.DefaultAllocator, pairSchema)
	defer b.Release()
	for id := from; id < to; id++ {
		b.Field(0).(*array.Int64Builder).Append(id)
		b.Field(1).(*array.StringBuilder).Append(word)
	}
	return b.NewRecordBatch()
}

// fill gives a database the table t with so many pairs.
func fill(t *testing.T, db *testdb.DB, rows int64) {
	t.Helper()
	db.Exec(t, "CREATE TABLE t (id bigint NOT NULL PRIMARY KEY, word varchar(60))")
	_, err := decant.Write(t.Context(), decant.Job{Target: db.URL, TargetTable: "t", IfExists: "append"}, readerOf(t, pairs(0, rows, "a word of some length")))
	must(t, err)
}
