package mysql_test

import (
	"testing"

	_ "github.com/decantdb/decant/db/mysql"
	"github.com/decantdb/decant/endpoint/endpointtest"
	"github.com/decantdb/decant/internal/testdb"
)

type harness testdb.Engine

func (h harness) NewDatabase(t *testing.T) string { return testdb.New(t, testdb.Engine(h)).URL }

func (harness) Setting() (change, show string) {
	return "SET div_precision_increment = 9", "SELECT @@div_precision_increment"
}

// The test server of MySQL is written to with INSERT, and that of MariaDB with LOAD DATA.
func TestConformance(t *testing.T) {
	t.Parallel()
	for _, engine := range []testdb.Engine{testdb.MySQL, testdb.MariaDB} {
		t.Run(string(engine), func(t *testing.T) {
			t.Parallel()
			endpointtest.Run(t, harness(engine))
		})
	}
}
