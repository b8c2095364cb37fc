//go:build cgo

// Package duckdb runs whole copies to and from DuckDB, and checks them through each engine's own driver.
package duckdb

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/decantdb/decant"
	_ "github.com/decantdb/decant/db/all"
	_ "github.com/decantdb/decant/file/all"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/internal/testdb"
)

func onEach(t *testing.T, engines []testdb.Engine, test func(t *testing.T, e testdb.Engine)) {
	t.Parallel()
	for _, e := range engines {
		t.Run(string(e), func(t *testing.T) {
			t.Parallel()
			test(t, e)
		})
	}
}

func database(t *testing.T, e testdb.Engine, script string) *testdb.DB {
	t.Helper()
	db := testdb.New(t, e)
	db.Exec(t, script)
	return db
}

func tryCopy(t *testing.T, from, to string, j decant.Job) (*decant.Report, error) {
	j.Source, j.Target = from, to
	return decant.Copy(t.Context(), j)
}

// mustCopy also verifies, as a command of its own.
func mustCopy(t *testing.T, from, to string, j decant.Job) *decant.Report {
	t.Helper()
	report, err := tryCopy(t, from, to, j)
	if err != nil {
		t.Fatalf("copy: %v %v", err, report.Failures)
	}
	mustVerify(t, from, to, j)
	return report
}

func mustVerify(t *testing.T, from, to string, j decant.Job) {
	t.Helper()
	j.Source, j.Target, j.Resume, j.Atomic = from, to, false, false
	if report, err := decant.Verify(t.Context(), j); err != nil {
		t.Fatalf("verify: %v\n%.3000s", err, cmp.Diff(nil, report.Verification))
	}
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

type querier interface {
	Query(t testing.TB, query string) []string
}

func expect(t *testing.T, db querier, query string, want ...string) {
	t.Helper()
	equal(t, query, db.Query(t, query), want)
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error; want one with %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the error lacks %q: %v", part, err)
		}
	}
}

func subjects(notes []plan.Note) (list []string) {
	for _, n := range notes {
		list = append(list, string(n.Kind)+" "+n.Name)
	}
	return list
}

const countForeignKeys = "SELECT count(*) FROM duckdb_constraints() WHERE constraint_type = 'FOREIGN KEY'"
