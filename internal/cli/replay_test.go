package cli_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/decantdb/decant/internal/testdb"
)

func TestPlanSQLMakesTheSchemaOfACopy(t *testing.T) {
	awkward := func(t testing.TB, e testdb.Engine) *testdb.DB {
		db := testdb.New(t, e)
		db.Exec(t, `CREATE TABLE "a;b" (id INTEGER PRIMARY KEY AUTOINCREMENT, "c -- d" VARCHAR(9) DEFAULT '; # \' UNIQUE);
			CREATE TABLE child (id INTEGER REFERENCES "a;b", n INTEGER CHECK (n > 0));
			CREATE INDEX "by#n" ON child (n DESC);
			CREATE VIEW "v`+"\n"+`DROP TABLE child;" AS SELECT 1 -- one`+"\n"+`;
			CREATE TRIGGER two AFTER INSERT ON child BEGIN SELECT 1; SELECT 2; END`)
		return db
	}
	for _, c := range []struct {
		from, to testdb.Engine
		load     func(testing.TB, testdb.Engine) *testdb.DB
		has      string
	}{
		{testdb.SQLite, testdb.SQLite, awkward, "CREATE TRIGGER two"},
		{testdb.SQLite, testdb.Postgres, awkward, `"by#n"`},
		{testdb.SQLite, testdb.MySQL, awkward, "`by#n`"},
		{testdb.MariaDB, testdb.MariaDB, testdb.LoadSakila, "rewards_report"},
		{testdb.MariaDB, testdb.Postgres, testdb.LoadSakila, "film_rating_enum"},
		{testdb.Postgres, testdb.Postgres, testdb.LoadPagila, "rewards_report"},
	} {
		t.Run(string(c.from+"-"+c.to), func(t *testing.T) {
			t.Parallel()
			copied, replayed, source := testdb.New(t, c.to), testdb.New(t, c.to), c.load(t, c.from)
			decant(t, 0, "copy", source.URL, copied.URL, "--only", "schema")
			script, _ := decant(t, 0, "plan", source.URL, replayed.URL, "--only", "schema", "--sql")
			replayed.Exec(t, script)

			want, got := schemaOf(t, copied), schemaOf(t, replayed)
			if diff := cmp.Diff(want, got); diff != "" || !strings.Contains(got, c.has) {
				t.Errorf("the script's schema lacks %s, or differs (-copied +replayed):\n%s", c.has, diff)
			}
		})
	}
}

// schemaOf has a database's whole schema written out for its own engine.
func schemaOf(t *testing.T, db *testdb.DB) string {
	t.Helper()
	script, _ := decant(t, 0, "plan", db.URL, "--dialect", string(db.Engine), "--sql")
	_, script, _ = strings.Cut(script, "\n") // the address
	return strings.ReplaceAll(script, db.Name, "")
}
