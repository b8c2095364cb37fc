//go:build cgo

package library_test

import (
	"testing"

	"github.com/decantdb/decant"
)

func TestDuckDB(t *testing.T) {
	t.Parallel()
	path := scratch(t, "t.duckdb")
	_, err := decant.Write(t.Context(), decant.Job{Target: path, TargetTable: "t", Verify: true}, readerOf(t, allSamples(t)))
	must(t, err)
	columns, err := read(t, decant.Job{Source: path})
	must(t, err)
	equal(t, len(columns), len(samples))
	equal(t, columns[1], "c1 int8: -128 (null)")
}
