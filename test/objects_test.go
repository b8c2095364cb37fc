package test

import (
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
)

func fixture(t *testing.T, e testdb.Engine, name string) *testdb.DB {
	t.Helper()
	script, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return database(t, e, string(script))
}

// twin copies a database within its engine, and wants the server to describe both alike.
func twin(t *testing.T, source *testdb.DB) *testdb.DB {
	t.Helper()
	target := testdb.New(t, source.Engine)
	allCarried(t, mustCopy(t, source, target, decant.Job{}))
	equal(t, "definitions", definitions(t, target), definitions(t, source))
	sameRows(t, source, target, tablesOf(t, source), nil)
	return target
}

func TestPostgresObjects(t *testing.T) {
	t.Parallel()
	source := fixture(t, testdb.Postgres, "objects.postgres.sql")
	target := twin(t, source)
	expect(t, target, "TABLE totals", "1|3")
	expect(t, target, "INSERT INTO item (name) VALUES ('New') RETURNING id, slug; SELECT count(*) FROM audit.log", "3|new", "3")
	expect(t, target, "INSERT INTO event (at, item) VALUES ('2025-03-01', 1) RETURNING id, tableoid::regclass", "4|event_2025_a")
	refuses(t, target, "INSERT INTO booking VALUES (1, '[3,9)')")
	refuses(t, target, "INSERT INTO item (name) VALUES ('NEW')")

	for _, to := range []testdb.Engine{testdb.MariaDB, testdb.MySQL, testdb.SQLite} {
		t.Run("to "+string(to), func(t *testing.T) {
			target := testdb.New(t, to)
			report := mustCopy(t, source, target, decant.Job{Schemas: []string{"public"}})
			expect(t, target, "SELECT count(*) FROM event; SELECT count(*) FROM animal; SELECT count(*) FROM dog", "3", "1", "1")
			for _, want := range []string{"partitioning event", "inheritance dog", "view named", "materialized view totals", "function slug(text)", "trigger logged on item", "policy mine on item", "constraint no_overlap on booking"} {
				if !slices.Contains(subjects(report.Plan.NotCarried), want) {
					t.Errorf("%s is not listed in %q", want, subjects(report.Plan.NotCarried))
				}
			}
		})
	}
}

func TestMySQLObjects(t *testing.T) {
	onEach(t, mysqlFamily, func(t *testing.T, from testdb.Engine) {
		source := fixture(t, from, "objects.mysql.sql")
		works := func(target *testdb.DB) {
			expect(t, target, "SELECT * FROM a_last ORDER BY 1", "ONE", "TWO")
			expect(t, target, "CALL add_item('three'); SELECT what FROM log ORDER BY id", "first one", "second one", "first two", "second two", "first three", "second three")
			expect(t, target, "SELECT count(*) FROM event PARTITION (old)", "1")
		}
		for _, to := range mysqlFamily {
			if to != from {
				target := testdb.New(t, to)
				allCarried(t, mustCopy(t, source, target, decant.Job{}))
				works(target)
			}
		}
		works(twin(t, source))

		target := testdb.New(t, testdb.Postgres)
		mustCopy(t, source, target, decant.Job{})
		expect(t, target, "INSERT INTO log (what) VALUES ('new') RETURNING id; SELECT count(*) FROM event", "5", "2")
	})
}

func TestSQLiteObjects(t *testing.T) {
	t.Parallel()
	target := twin(t, fixture(t, testdb.SQLite, "objects.sqlite.sql"))
	expect(t, target, "INSERT INTO a_last VALUES ('three'); SELECT id, what FROM log", "1|one", "2|two", "3|three")
	expect(t, target, "SELECT typeof(v) FROM loose WHERE rowid < 9", "integer", "real", "text", "blob", "null")
	expect(t, target, "SELECT v FROM loose WHERE rowid = 70; PRAGMA user_version", "far", "42")
}

func TestSQLiteVirtualTables(t *testing.T) {
	t.Parallel()
	// match runs a script with the module, and returns the rows that it then finds.
	match := func(db *testdb.DB, script string) (n int) {
		conn, err := sqlite3.Open(db.URL)
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		if err := errors.Join(fts5.Register(conn), conn.Exec(script)); err != nil {
			t.Fatal(err)
		}
		count, _, err := conn.Prepare("SELECT count(*) FROM words WHERE words MATCH 'hello'")
		if err != nil {
			t.Fatal(err)
		}
		defer count.Close()
		count.Step()
		return count.ColumnInt(0)
	}
	source, target := testdb.New(t, testdb.SQLite), testdb.New(t, testdb.SQLite)
	match(source, "CREATE VIRTUAL TABLE words USING fts5(body); INSERT INTO words VALUES ('hello world'), ('other')")
	allCarried(t, mustCopy(t, source, target, decant.Job{}))
	equal(t, "matches", match(target, "INSERT INTO words VALUES ('hello again')"), 2)
}

func TestSpatialValuesWithPostGIS(t *testing.T) {
	t.Parallel()
	withPostGIS := func(t *testing.T) *testdb.DB {
		db := testdb.New(t, testdb.Postgres)
		if err := db.Try("CREATE EXTENSION postgis"); err != nil {
			t.Skipf("no PostGIS: %v", err)
		}
		return db
	}
	source := withPostGIS(t)
	source.Exec(t, `CREATE TABLE t (id int PRIMARY KEY, place geometry(Point, 4326), shape geometry, globe geography(Point), high geometry(PointZ));
		CREATE INDEX ON t USING gist (place);
		INSERT INTO t VALUES (1, 'SRID=4326;POINT(120 45)', 'GEOMETRYCOLLECTION(POINT(1 2),LINESTRING(0 0,1 1))', 'POINT(10 20)', 'POINT(1 2 3)'), (2, NULL, NULL, NULL, NULL)`)
	const query = "SELECT ST_AsEWKT(place::geometry), ST_AsEWKT(shape::geometry), ST_AsEWKT(globe::geometry), ST_AsEWKT(high::geometry) FROM t ORDER BY id"
	want := source.Query(t, query)
	toEachEngine(t, source, func(t *testing.T, target *testdb.DB, _ *decant.Report) {
		if target.Engine == testdb.MySQL {
			expect(t, target, "SELECT ST_Longitude(place), ST_Latitude(place) FROM t WHERE id = 1", "120|45")
		}
		back := withPostGIS(t)
		mustCopy(t, target, back, decant.Job{})
		expect(t, back, query, want...)
	})
}
