package test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
)

// TestMain makes the property tests quick and repeatable. Flags such as -rapid.seed=0 -rapid.checks=200 search further.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "4", "rapid.nofailfile": "true", "rapid.shrinktime": "10s"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// A drawnTable is a generated table: its script, and a query that prints its rows whatever types they came back in.
type drawnTable struct{ name, script, query string }

var drawnNames = rapid.SampledFrom([]string{"a", "order", "two words", "é.ü", `q"`, "t`", "列", "user", "from", `b\`, "it's"})

func drawTable(t *rapid.T, db *testdb.DB, number int) drawnTable {
	table := drawnTable{name: fmt.Sprint(drawnNames.Draw(t, "table"), number)}
	types := rapid.SliceOfN(drawnTypes(db.Engine), 4, 12).Draw(t, "types")
	rows := make([][]string, rapid.IntRange(0, 12).Draw(t, "rows"))
	for i := range rows {
		rows[i] = []string{fmt.Sprint(i)}
	}
	definitions, printed := []string{"id int NOT NULL" + rapid.SampledFrom([]string{" PRIMARY KEY", " UNIQUE", ""}).Draw(t, "key")}, []string{"id"}
	var after []string
	for i, typ := range types {
		name, notNull := quote(db, fmt.Sprint(drawnNames.Draw(t, "column"), i)), rapid.Bool().Draw(t, "not null")
		definition := name + " " + typ.sql
		for r := range rows {
			literal := "NULL"
			if notNull || rapid.IntRange(0, 5).Draw(t, "null") > 0 {
				literal = typ.value.Draw(t, "value")
			}
			rows[r] = append(rows[r], literal)
		}
		if notNull {
			definition += " NOT NULL"
		}
		if typ.plain && rapid.Bool().Draw(t, "indexed") {
			after = append(after, fmt.Sprintf("CREATE INDEX i%d_%d ON %s (%s)", number, i, quote(db, table.name), name))
		}
		definitions, printed = append(definitions, definition), append(printed, fmt.Sprintf(typ.print, name))
	}
	for _, row := range rows {
		after = append(after, fmt.Sprintf("INSERT INTO %s VALUES (%s)", quote(db, table.name), strings.Join(row, ", ")))
	}
	table.script = fmt.Sprintf("CREATE TABLE %s (%s);\n%s", quote(db, table.name), strings.Join(definitions, ", "), strings.Join(after, ";\n"))
	table.query = fmt.Sprintf("SELECT %s FROM %s ORDER BY id", strings.Join(printed, ", "), quote(db, table.name))
	return table
}

// Generated tables go from A to B and back, and A must print the same values for them as before.
func TestRoundTrip(t *testing.T) {
	t.Parallel()
	routes(t, testdb.Engines, testdb.Engines, func(t *testing.T, a, b testdb.Engine) {
		testdb.New(t, a) // skips outside the property, if it must
		testdb.New(t, b)
		rapid.Check(t, func(r *rapid.T) {
			source, middle, back := testdb.New(t, a), testdb.New(t, b), testdb.New(t, a)
			tables := make([]drawnTable, rapid.IntRange(1, 3).Draw(r, "tables"))
			for i := range tables {
				tables[i] = drawTable(r, source, i)
				if err := source.Try(tables[i].script); err != nil {
					t.Fatalf("the generator is wrong: %v", err)
				}
				r.Log(tables[i].script)
			}
			for _, leg := range [][2]*testdb.DB{{source, middle}, {middle, back}} {
				if _, err := tryCopy(t, leg[0], leg[1], decant.Job{}); err != nil {
					r.Fatalf("%s to %s: %v", leg[0].Engine, leg[1].Engine, err)
				}
				if report, err := tryVerify(t, leg[0], leg[1], decant.Job{}); err != nil {
					r.Fatalf("%s to %s: %v\n%q", leg[0].Engine, leg[1].Engine, err, findings(report))
				}
			}
			for _, table := range tables {
				if got, want := fmt.Sprintf("%#v", back.QueryCells(t, table.query)), fmt.Sprintf("%#v", source.QueryCells(t, table.query)); got != want {
					r.Fatalf("%s\n got %q\nwant %q", table.query, back.Query(t, table.query), source.Query(t, table.query))
				}
			}
		})
	})
}
