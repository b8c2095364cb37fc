//go:build cgo

package duckdb_test

import (
	"fmt"
	"testing"

	_ "github.com/decantdb/decant/db/duckdb"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/endpoint/endpointtest"
	"github.com/decantdb/decant/internal/testdb/duck"
)

type harness struct{}

func (harness) NewDatabase(t *testing.T) string { return duck.New(t, "SELECT 1").URL }

func (harness) Setting() (change, show string) {
	return "SET pivot_limit = 77", "SELECT current_setting('pivot_limit')"
}

func (harness) Choices() (allowed, refused endpoint.Setting) {
	return endpoint.Setting{Name: "pivot_limit", Value: "'55'"}, endpoint.Setting{Name: "autoinstall_known_extensions", Value: "true"}
}

func (harness) Trigger(name, event, table string) string {
	return fmt.Sprintf("CREATE TABLE IF NOT EXISTS idle_log (note text); CREATE TRIGGER %s AFTER %s ON %s FOR EACH STATEMENT DELETE FROM idle_log WHERE note = ';'", name, event, table)
}

func (harness) ForgetsConstraintNames() {}

func TestConformance(t *testing.T) {
	t.Parallel()
	endpointtest.Run(t, harness{})
}
