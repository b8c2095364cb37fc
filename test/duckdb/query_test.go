//go:build cgo

package duckdb

import (
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/internal/testdb/duck"
	"github.com/decantdb/decant/job"
)

const readings = `CREATE TYPE mood AS ENUM ('low', 'high');
	CREATE TABLE reading (id INTEGER PRIMARY KEY, mood mood, level DOUBLE, tag UUID, secret TEXT, changed TIMESTAMPTZ);
	INSERT INTO reading SELECT n, CASE n % 2 WHEN 0 THEN 'low' ELSE 'high' END, CASE n WHEN 1 THEN 'NaN'::DOUBLE WHEN 2 THEN NULL ELSE n / 7 END,
	  md5(n::TEXT)::UUID, 'x', TIMESTAMPTZ '2024-01-01 00:00:00.25+02' + to_days(n::INTEGER) FROM range(1, 101) r(n)`

func TestQueriesAndPartsOfTables(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source, target := duck.New(t, readings), testdb.New(t, e)
		mustCopy(t, source.URL, target.URL, decant.Job{Tables: []string{"reading"}, PerTable: []job.Table{
			{Name: "reading", Columns: []string{"id:nr", "mood", "id * 2:twice"}, Where: "secret = 'x' AND id <= 50", SplitBy: "level", SplitChunks: 4},
			{Name: "moods", Query: "SELECT mood, count(*) AS n, mood FROM reading GROUP BY ALL"},
			{Name: "tags", Query: "FROM reading SELECT id, tag", SplitBy: "tag", SplitChunks: 3},
		}})
		expect(t, target, "SELECT count(*), sum(nr), sum(twice) FROM reading", "50|1275|2550")
		expect(t, target, "SELECT n, mood_2 FROM moods WHERE mood = 'low'", "50|low")
		expect(t, target, "SELECT count(*), count(DISTINCT id) FROM tags", "100|100")
	})
}

func TestTopUps(t *testing.T) {
	t.Parallel()
	source, middle, target := duck.New(t, readings), testdb.New(t, testdb.Postgres), duck.New(t, "")
	topUp := func(atomic bool, rows int64) {
		t.Helper()
		j := decant.Job{IfExists: job.Upsert, Atomic: atomic, PerTable: []job.Table{{Name: "reading", Since: "changed"}}}
		equal(t, "rows read from DuckDB", mustCopy(t, source.URL, middle.URL, j).Total.Rows, rows)
		equal(t, "rows written to DuckDB", mustCopy(t, middle.URL, target.URL, j).Total.Rows, rows)
		mustVerify(t, middle.URL, target.URL, decant.Job{})
	}
	topUp(false, 100)
	topUp(false, 1)
	source.Exec(t, "UPDATE reading SET secret = 'y', changed = '2024-06-01 12:00:00.5+02' WHERE id IN (3, 4)")
	topUp(true, 3)
	topUp(false, 2)
	expect(t, middle, "SELECT mark FROM decant_marks", "2024-06-01 10:00:00.5")
	expect(t, target, "SELECT id FROM reading WHERE secret = 'y' ORDER BY id", "3", "4")
}

func TestTopUpsChangeAParent(t *testing.T) {
	t.Parallel()
	source, target := database(t, testdb.SQLite, family+"INSERT INTO parent VALUES (1, 'a', 'old'); INSERT INTO child VALUES (1, 1)"), duck.New(t, "")
	j := decant.Job{IfExists: job.Upsert, PerTable: []job.Table{{Name: job.AllTables, Since: "id"}}}
	mustCopy(t, source.URL, target.URL, j)
	source.Exec(t, "UPDATE parent SET code = 'b'")
	mustCopy(t, source.URL, target.URL, j)
	expect(t, target, "SELECT code FROM parent", "b")
}
