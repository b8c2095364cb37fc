package cli_test

import (
	"strings"
	"testing"

	"github.com/decantdb/decant/internal/cli"
	"github.com/decantdb/decant/internal/testdb"
)

// decant runs a command line in this process, and checks its exit code.
func decant(t *testing.T, want int, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, log strings.Builder
	if code := cli.Run(t.Context(), args, &out, &log); code != want {
		t.Fatalf("decant %s: exit code %d, want %d\n%s", args[0], code, want, log.String())
	}
	return out.String(), log.String()
}

func sqliteWith(t *testing.T, script string) *testdb.DB {
	t.Helper()
	db := testdb.New(t, testdb.SQLite)
	db.Exec(t, script)
	return db
}

// endless has a view that yields some batches of rows and then never ends, so that a copy of it can only be stopped.
const endless = `CREATE TABLE t (n INTEGER); INSERT INTO t VALUES (1);
	CREATE VIEW endless AS WITH RECURSIVE c (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c) SELECT n FROM c WHERE n <= 100000`
