//go:build cgo

package duckdb_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/testdb/duck"
	"github.com/decantdb/decant/value"
)

func TestQueries(t *testing.T) {
	t.Parallel()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	address, err := endpoint.ParseAddress(duck.New(t, `CREATE TYPE mood AS ENUM ('sad'); CREATE SEQUENCE s;
		CREATE TABLE t (w VARCHAR COLLATE NOCASE, m mood, p DECIMAL(8,2), l INTEGER[]); INSERT INTO t VALUES ('a', 'sad', 1.5, [1]);
		CREATE TABLE long AS SELECT range AS n FROM range(300000)`).URL)
	check(err)
	source, err := address.OpenSource(t.Context())
	check(err)
	defer source.Close()
	snapshot, err := source.Snapshot(t.Context(), endpoint.SnapshotOptions{})
	check(err)
	defer snapshot.Close()

	// run returns the names and types of a query's columns, and its cells.
	run := func(sql string) (columns, cells []string, _ error) {
		table, err := snapshot.(endpoint.Querier).Describe(t.Context(), sql)
		if err != nil {
			return nil, nil, err
		}
		table.Excerpt = &catalog.Excerpt{Query: sql}
		request := endpoint.ReadRequest{Table: table}
		for i, c := range table.Columns {
			columns, c.Name = append(columns, strings.TrimSpace(fmt.Sprint(c.Name, " ", c.Type, " ", c.Collation.Native))), fmt.Sprint("c", i)
			request.Fields = append(request.Fields, batch.Field{Name: c.Name, Type: c.Type})
		}
		reader, err := snapshot.Read(t.Context(), request)
		if err != nil {
			return columns, nil, err
		}
		defer reader.Close()
		err = endpoint.Each(reader, func(b *batch.Batch) error {
			for i := range b.Len() {
				for _, c := range b.Columns {
					if !c.IsNull(i) {
						cells = append(cells, string(value.FormatterOf(c.Type)(nil, c, i)))
					}
				}
			}
			return nil
		})
		return columns, cells, err
	}

	for sql, want := range map[string]string{
		"FROM t": "[w VARCHAR NOCASE m ENUM('sad') p DECIMAL(8,2) l INTEGER[]] [a sad 1.50 {1}]",
		"SELECT m AS a, NULL AS a, {'k': 1} AS a FROM t":        `[a ENUM('sad') a VARCHAR a STRUCT(k INTEGER)] [sad {"k":1}]`,
		"PIVOT (SELECT w, p FROM t) ON w IN ('a') USING max(p)": "[a DECIMAL(8,2)] [1.50]",
		"SELECT [] AS a":  "[a VARCHAR[]] [{}]",
		"VALUES (1), (2)": "[col0 INTEGER] [1 2]",
	} {
		if columns, cells, err := run(sql); fmt.Sprint(columns, cells) != want || err != nil {
			t.Errorf("%s gives %v %v, %v; want %s", sql, columns, cells, err, want)
		}
	}
	if columns, _, err := run("SELECT max(error('run')::int) FROM long"); len(columns) != 1 || err == nil {
		t.Errorf("a query that fails when it is run gives %v, %v", columns, err)
	}

	_, cells, err := run("FROM long ORDER BY n % 2, n DESC")
	check(err)
	for i, cell := range cells {
		if want := fmt.Sprint(299998 - 2*(i%150000) + i/150000); cell != want {
			t.Fatalf("row %d is %s, want %s", i, cell, want)
		}
	}

	file := filepath.Join(t.TempDir(), "written")
	for _, sql := range []string{
		"COPY t TO '%s'", "ATTACH '%s'", "EXPORT DATABASE '%s'", "SET log_query_path = '%s'", "FROM enable_logging(storage = 'file', storage_path = '%s')",
		"SELECT nextval('s'), '%s'", "WITH c AS (COPY t TO '%s') SELECT 1", "WITH c AS (COPY t TO '%s') FROM c",
	} {
		if _, _, err := run(fmt.Sprintf(sql, file)); err == nil {
			t.Errorf("%s is taken", sql)
		}
		if _, err := os.Stat(file); err == nil {
			t.Fatalf("%s has written", sql)
		}
	}
}
