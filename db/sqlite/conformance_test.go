package sqlite_test

import (
	"testing"

	_ "github.com/decantdb/decant/db/sqlite"
	"github.com/decantdb/decant/endpoint/endpointtest"
	"github.com/decantdb/decant/internal/testdb"
)

type harness struct{}

// NewDatabase chooses the one journal mode in which a writer does not wait for readers.
func (harness) NewDatabase(t *testing.T) string {
	db := testdb.New(t, testdb.SQLite)
	db.Exec(t, "PRAGMA journal_mode = WAL")
	return db.URL
}

func (harness) Setting() (change, show string) { return "PRAGMA cache_size = 77", "PRAGMA cache_size" }

func TestConformance(t *testing.T) {
	t.Parallel()
	endpointtest.Run(t, harness{})
}
