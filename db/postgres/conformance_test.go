package postgres_test

import (
	"testing"

	_ "github.com/decantdb/decant/db/postgres"
	"github.com/decantdb/decant/endpoint/endpointtest"
	"github.com/decantdb/decant/internal/testdb"
)

type harness struct{}

func (harness) NewDatabase(t *testing.T) string { return testdb.New(t, testdb.Postgres).URL }
func (harness) Setting() (change, show string)  { return "SET work_mem = '1234kB'", "SHOW work_mem" }

func TestConformance(t *testing.T) {
	t.Parallel()
	endpointtest.Run(t, harness{})
}
