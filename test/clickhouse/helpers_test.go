// Package clickhouse tests whole copies to and from ClickHouse.
package clickhouse

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/decantdb/decant"
	_ "github.com/decantdb/decant/db/clickhouse"
	_ "github.com/decantdb/decant/db/mysql"
	_ "github.com/decantdb/decant/db/postgres"
	_ "github.com/decantdb/decant/db/sqlite"
	_ "github.com/decantdb/decant/file/all"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/internal/testdb/clicktest"
)

// house returns a database after some statements, and lets the test run beside others.
func house(t *testing.T, statements ...string) *clicktest.DB {
	t.Helper()
	t.Parallel()
	db := clicktest.New(t)
	db.Exec(t, statements...)
	return db
}

func other(t *testing.T, e testdb.Engine, script string) *testdb.DB {
	t.Helper()
	db := testdb.New(t, e)
	db.Exec(t, script)
	return db
}

// pour copies, and verifies as a command of its own.
func pour(t *testing.T, j decant.Job) *decant.Report {
	t.Helper()
	report, err := decant.Copy(t.Context(), j)
	if err != nil {
		t.Fatalf("copy: %v", err)
	}
	verify(t, j)
	return report
}

func verify(t *testing.T, j decant.Job) {
	t.Helper()
	j.Resume = false
	if report, err := decant.Verify(t.Context(), j); err != nil {
		found, _ := json.Marshal(report)
		t.Fatalf("verify: %v\n%.3000s", err, found)
	}
}

// fails wants an error with all of some texts.
func fails(t *testing.T, j decant.Job, texts ...string) {
	t.Helper()
	_, err := decant.Copy(t.Context(), j)
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Fatalf("got %v, want an error with %q", err, text)
		}
	}
}

func same(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%.3000s", what, diff)
	}
}

// mentions wants some texts in a report.
func mentions(t *testing.T, report *decant.Report, texts ...string) {
	t.Helper()
	all, _ := json.Marshal(report)
	for _, text := range texts {
		if !strings.Contains(string(all), text) {
			t.Errorf("the report lacks %q:\n%.4000s", text, all)
		}
	}
}
