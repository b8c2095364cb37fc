package library_test

import (
	"context"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

const postgresTypes = `CREATE TABLE t (id int2 PRIMARY KEY, i4 int4, f real, d numeric(6,2), wide numeric(50,3), free numeric, nan numeric, day date, clock time,
	wall timestamp, moment timestamptz, span interval, u uuid, doc jsonb, b bytea, ints int4[], words text[], grid int4[]);
INSERT INTO t VALUES (1, -7, 0.5, -12.5, -12345678901234567890123456789012345678901234567.891, 1.25, 'NaN', '2024-02-29', '23:59:59.999999',
	'1969-12-31 23:59:59.5', '2024-01-01 05:30+05:30', '-1 year -2 mons 3 days -00:00:01.5', '00000000-0000-0000-0000-0000000000ff', '{"a": 1}', 'hi', '{1,NULL}', '{"a,b","\"",""}', '{{1},{2}}');
INSERT INTO t (id) VALUES (2)`

func TestReadPostgresTypes(t *testing.T) {
	t.Parallel()
	db := database(t, testdb.Postgres, postgresTypes)
	expectRead(t, decant.Job{Source: db.URL},
		"id int16!: 1 2", "i4 int32: -7 (null)", "f float32: 0.5 (null)", "d decimal(6, 2): -12.5 (null)",
		"wide decimal256(50, 3): -12345678901234567890123456789012345678901234567.891 (null)", "free decimal(38, 2): 1.25 (null)", "nan utf8: NaN (null)",
		"day date32: 2024-02-29 (null)", "clock time64[us]: 23:59:59.999999 (null)",
		"wall timestamp[us]: 1969-12-31T23:59:59.5 (null)", "moment timestamp[us, tz=UTC]: 2024-01-01T00:00:00Z (null)",
		`span month_day_nano_interval: {"months":-14,"days":3,"nanoseconds":-1500000000} (null)`,
		"u fixed_size_binary[16]: AAAAAAAAAAAAAAAAAAAA/w== (null)", `doc utf8: {"a": 1} (null)`, "b binary: aGk= (null)",
		"ints list<item: int32, nullable>: [1,null] (null)", `words list<item: utf8, nullable>: ["a,b","\"",""] (null)`, "grid utf8: {{1},{2}} (null)")

	reader, err := decant.Read(t.Context(), decant.Job{Source: db.URL})
	must(t, err)
	defer reader.Release()
	_, err = decant.Write(t.Context(), decant.Job{Target: db.URL, TargetTable: "back"}, reader)
	must(t, err)
	expect(t, db, "SELECT * FROM back ORDER BY id", db.Query(t, "SELECT * FROM t ORDER BY id")...)
	expect(t, db, "SELECT pg_typeof(u), pg_typeof(doc), pg_typeof(span), pg_typeof(ints) FROM back LIMIT 1", "uuid|json|interval|integer[]")
}

func TestReadOtherSources(t *testing.T) {
	t.Parallel()
	lite := database(t, testdb.SQLite, `CREATE TABLE t (id INTEGER PRIMARY KEY, d DECIMAL(8,2), day DATE, any, mixed INT);
		INSERT INTO t VALUES (1, 9.5, '2024-02-29', 7, 1), (2, 20, NULL, 8, 'two')`)
	want := []string{"d decimal(8, 2): 9.5 20", "day date32: 2024-02-29 (null)", "any int64: 7 8", "mixed utf8: 1 two"}
	pack := t.TempDir() + "/out/"
	must(t, copyError(t, decant.Job{Source: lite.URL, Target: pack}))
	for _, source := range []string{lite.URL, pack} {
		got, err := read(t, decant.Job{Source: source})
		must(t, err)
		equal(t, got[1:], want)
	}
	csv := csvFile(t, "id,price,at,zip\n1,1.50,2024-01-02 03:04:05,007\n")
	expectRead(t, decant.Job{Source: csv, Casts: []string{"column t.id to smallint"}},
		"id int16: 1", "price decimal(15, 2): 1.5", "at timestamp[us]: 2024-01-02T03:04:05", "zip utf8: 007")
}

func TestReadZeroDates(t *testing.T) {
	onEach(t, []testdb.Engine{testdb.MySQL, testdb.MariaDB}, func(t *testing.T, db *testdb.DB) {
		db.Exec(t, `SET sql_mode = ''; CREATE TABLE t (n mediumint unsigned, big bigint unsigned, day date NOT NULL, span time);
			INSERT INTO t VALUES (16777215, 18446744073709551615, '0000-00-00', '-100:00:00')`)
		expectRead(t, decant.Job{Source: db.URL}, "n uint32: 16777215", "big uint64: 18446744073709551615", "day date32: (null)", "span duration[us]: -360000000000us")
		reader, err := decant.Read(t.Context(), decant.Job{Source: db.URL})
		must(t, err)
		defer reader.Release()
		for reader.Next() {
		}
		counted := reader.Report().Conversions[0]
		equal(t, *counted, decant.ConversionCount{Table: db.Name + ".t", Column: "day", Detail: "zero dates become NULL", Values: 1})
		_, err = read(t, decant.Job{Source: db.URL, Strict: true})
		_ = wantAs[*decant.RefusedError](t, err)
	})
}

func TestReadValuesThatArrowLacks(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, testdb.Postgres)
	for of, text := range map[string]string{
		"numeric(6,2)": "NaN", "date": "infinity", "timestamptz": "-infinity", "time": "24:00:00", "interval": "3000000 hours", "date[]": "{infinity}", "time[]": "{24:00:00}",
	} {
		db.Exec(t, "DROP TABLE IF EXISTS t; CREATE TABLE t (id int PRIMARY KEY, v "+of+"); INSERT INTO t VALUES (7, '"+text+"')")
		_, err := read(t, decant.Job{Source: db.URL})
		bad := wantAs[*decant.ValueError](t, err)
		equal(t, []string{bad.Column, bad.Key, bad.Advice}, []string{"v", "id=7", "to keep it as text, add --cast 'column t.v to string'"})
		_, err = read(t, decant.Job{Source: db.URL, Casts: []string{"column t.v to string"}})
		must(t, err)
	}
	db.Exec(t, "DROP TABLE t; CREATE TABLE t (v date); INSERT INTO t VALUES ('infinity'), ('2024-02-29')")
	got, err := read(t, decant.Job{Source: db.URL, OnError: job.Reject, Rejects: t.TempDir()})
	equal(t, got, []string{"v date32: 2024-02-29"})
	equal(t, wantAs[*decant.IncompleteError](t, err).Rejects[0].Rows, 1)
}

func TestReadChoosesOneTable(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, db *testdb.DB) {
		db.Exec(t, "CREATE TABLE a (id bigint); CREATE TABLE b (id bigint)")
		expectRead(t, decant.Job{Source: db.URL, Tables: []string{"a"}}, "id int64:")
		for _, j := range []decant.Job{{Source: db.URL}, {Source: db.URL, Tables: []string{"a"}, Target: "x.db"}} {
			_, err := read(t, j)
			_ = wantAs[*decant.UsageError](t, err)
		}
	})
}

func TestRetainedRecordsStayValid(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, db *testdb.DB) {
		const rows = 30_000
		fill(t, db, rows)
		for _, j := range []decant.Job{{Source: db.URL, BatchRows: 1000}, {Source: db.URL, BatchRows: 1000, Jobs: 3, ChunkBytes: 64 << 10}} {
			reader, err := decant.Read(t.Context(), j)
			must(t, err)
			var kept []arrow.RecordBatch
			for reader.Next() {
				reader.RecordBatch().Retain()
				kept = append(kept, reader.RecordBatch())
			}
			must(t, reader.Err())
			reader.Release()
			seen, count := map[int64]bool{}, 0
			for _, record := range kept {
				for _, id := range record.Column(0).(*array.Int64).Int64Values() {
					seen[id], count = true, count+1
				}
				record.Release()
			}
			equal(t, []int{len(seen), count}, []int{rows, rows})
		}
	})
}

// TestStoppedReadLeavesNothing is not parallel, as it looks at all goroutines.
func TestStoppedReadLeavesNothing(t *testing.T) {
	db := testdb.New(t, testdb.Postgres)
	fill(t, db, 30_000)
	for _, cancelled := range []bool{false, true} {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		reader, err := decant.Read(ctx, decant.Job{Source: db.URL, BatchRows: 100})
		must(t, err)
		reader.Retain()
		reader.Release()
		equal(t, reader.Next(), true)
		if cancelled {
			for cancel(); reader.Next(); {
			}
			wantIs(t, reader.Err(), context.Canceled)
		} else {
			reader.Release()
		}
		for deadline, stacks := time.Now().Add(10*time.Second), make([]byte, 1<<20); ; time.Sleep(20 * time.Millisecond) {
			all := string(stacks[:runtime.Stack(stacks, true)])
			sessions := db.Query(t, "SELECT query FROM pg_stat_activity WHERE datname = current_database() AND application_name LIKE 'decant%'")
			if len(sessions) == 0 && !strings.Contains(all, "decant/internal/transfer") && !strings.Contains(all, "decant/db/") {
				break
			} else if time.Now().After(deadline) {
				t.Fatalf("these are left: %q\n%s", sessions, all)
			}
		}
	}
}

func TestReadPartsAndQueries(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, db *testdb.DB) {
		const rows = 3000
		fill(t, db, rows)
		part := job.Table{Columns: []string{"id + 1:n"}, Where: "id < 10", OrderBy: "id DESC", Limit: 2}
		expectRead(t, decant.Job{Source: db.URL, PerTable: []job.Table{part}}, "n int64: 10 9")
		expectRead(t, decant.Job{Source: db.URL, PerTable: []job.Table{{Query: "SELECT id, id FROM t WHERE id < 0"}}}, "id int64:", "id_2 int64:")

		for _, split := range []job.Table{{SplitBy: "id", SplitChunks: 3}, {Query: "SELECT id FROM t", SplitWhere: []string{"id < 5", "id < 50"}}} {
			var chunks int64
			reader, err := decant.Read(t.Context(), decant.Job{Source: db.URL, PerTable: []job.Table{split}}, decant.WithEvents(func(e decant.Event) {
				if e.Kind == decant.EventTableStarted {
					chunks = e.Count
				}
			}))
			must(t, err)
			var count int64
			for reader.Next() {
				count += reader.RecordBatch().NumRows()
			}
			must(t, reader.Err())
			reader.Release()
			equal(t, []int64{count, chunks}, []int64{rows, 3})
		}
	})
}

func TestReadPartOfAFile(t *testing.T) {
	t.Parallel()
	got, err := read(t, decant.Job{Source: csvFile(t, "id,word\n1,a\n2,b\n"), PerTable: []job.Table{{Columns: []string{"word:w"}, Limit: 1}}})
	must(t, err)
	equal(t, got, []string{"w utf8: a"})
}
