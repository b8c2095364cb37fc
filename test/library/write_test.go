package library_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/db/postgres"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

func write(t *testing.T, db *testdb.DB, j decant.Job, records ...arrow.RecordBatch) error {
	t.Helper()
	j.Target, j.TargetTable = db.URL, "t"
	_, err := decant.Write(t.Context(), j, readerOf(t, records...))
	return err
}

func TestWriteModes(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, db *testdb.DB) {
		keyed := []job.Table{{Key: []string{"id"}}}
		for _, step := range []struct {
			j    decant.Job
			rows arrow.RecordBatch
			want string
		}{
			{decant.Job{}, pairs(0, 0, ""), ""},
			{decant.Job{IfExists: job.Append}, pairs(1, 3, "a"), "1|a 2|a"},
			{decant.Job{IfExists: job.Skip}, pairs(3, 4, "b"), "1|a 2|a"},
			{decant.Job{IfExists: job.Upsert, PerTable: keyed}, pairs(2, 4, "c"), "1|a 2|c 3|c"},
			{decant.Job{IfExists: job.InsertNew, PerTable: keyed}, pairs(3, 5, "d"), "1|a 2|c 3|c 4|d"},
			{decant.Job{IfExists: job.Truncate}, pairs(5, 6, "e"), "5|e"},
			{decant.Job{IfExists: job.Replace, Casts: []string{"column t.word to varchar(3)"}}, pairs(6, 7, "f"), "6|f"},
		} {
			must(t, write(t, db, step.j, step.rows))
			expect(t, db, "SELECT * FROM t ORDER BY id", strings.Fields(step.want)...)
		}
		wantIs(t, write(t, db, decant.Job{}, pairs(0, 1, "")), decant.ErrExists)
		if db.Try("INSERT INTO t VALUES (NULL, 'x')") == nil {
			t.Error("a field that is not nullable takes NULLs")
		}
	})
}

// TestWritersAtOnce has atomic writers, which keep no ledger that would refuse the others.
func TestWritersAtOnce(t *testing.T) {
	onEach(t, servers, func(t *testing.T, db *testdb.DB) {
		fill(t, db, 0)
		var writers errgroup.Group
		for i := range int64(3) {
			writers.Go(func() error {
				return write(t, db, decant.Job{IfExists: job.Append, Atomic: true}, pairs(i*5000, (i+1)*5000, "x"))
			})
		}
		must(t, writers.Wait())
		expect(t, db, "SELECT count(*) FROM t", "15000")
	})
}

func TestWriteRejects(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, db *testdb.DB) {
		fill(t, db, 2)
		err := write(t, db, decant.Job{IfExists: job.Append, OnError: job.Reject, Rejects: t.TempDir()}, pairs(1, 20_000, "x"), pairs(0, 1, "x"))
		equal(t, wantAs[*decant.IncompleteError](t, err).Rejects[0].Rows, 2)
		expect(t, db, "SELECT count(*) FROM t", "20000")
	})
}

func TestReaderErrorLeavesTheTarget(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, db *testdb.DB) {
		fill(t, db, 2)
		broken := errors.New("the stream broke")
		for mode, table := range map[job.IfExists]string{job.Fail: "new", job.Replace: "t", job.Append: "t"} {
			for cause, want := range map[error]error{broken: broken, fmt.Errorf("cut off: %w", io.EOF): io.ErrUnexpectedEOF} {
				reader := array.ReaderFromIter(pairSchema, func(yield func(arrow.RecordBatch, error) bool) {
					_ = yield(pairs(2, 40_000, "x"), nil) && yield(nil, cause)
				})
				_, err := decant.Write(t.Context(), decant.Job{Target: db.URL, TargetTable: table, IfExists: mode}, reader)
				reader.Release()
				wantIs(t, wantAs[*decant.StoppedError](t, err), want)
			}
		}
		found, err := decant.Inspect(t.Context(), decant.Job{Source: db.URL})
		must(t, err)
		equal(t, len(found.Tables), 1)
		expect(t, db, "SELECT count(*) FROM t", "2")
	})
}

// Without an unfinished run, only a comparison tells whether the rows are there already.
func TestWriteResumesWhatNeverBegan(t *testing.T) {
	onEach(t, []testdb.Engine{testdb.SQLite, testdb.Postgres}, func(t *testing.T, db *testdb.DB) {
		fill(t, db, 1)
		for range 2 {
			must(t, write(t, db, decant.Job{IfExists: job.Append, Resume: true, Verify: true}, pairs(1, 3, "new")))
			expect(t, db, "SELECT word FROM t WHERE id > 0", "new", "new")
		}
		_ = wantAs[*decant.RefusedError](t, write(t, db, decant.Job{IfExists: job.Append, Resume: true}, pairs(2, 4, "new")))
	})
}

// Verify keeps the rows in a temporary file, with the reasons of the bad ones.
func TestWriteRejectsWhatItKeeps(t *testing.T) {
	t.Parallel()
	schema := arrow.NewSchema([]arrow.Field{{Name: "at", Type: &arrow.TimestampType{Unit: arrow.Second}}}, nil)
	record, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(`[{"at": 0}, {"at": 9223372036854775}]`))
	must(t, err)
	db := testdb.New(t, testdb.SQLite)
	if bad := wantAs[*decant.ValueError](t, write(t, db, decant.Job{Verify: true}, record)); !strings.Contains(bad.Error(), "beyond the range") {
		t.Errorf("got %v", bad)
	}
	_ = wantAs[*decant.IncompleteError](t, write(t, db, decant.Job{Verify: true, OnError: job.Reject, Rejects: t.TempDir()}, record))
	expect(t, db, "SELECT count(*) FROM t", "1")
}

func TestWriteCutsAHugeRecord(t *testing.T) {
	t.Parallel()
	path := scratch(t, "out.csv")
	var most int64
	report, err := decant.Write(t.Context(), decant.Job{Target: path}, readerOf(t, pairs(0, 10_000, strings.Repeat("x", 1000))), decant.WithEvents(func(e decant.Event) {
		if e.Kind == decant.EventProgress {
			most = max(most, e.Bytes)
		}
	}))
	must(t, err)
	content, err := os.ReadFile(path)
	must(t, err)
	if report.Total.Rows != 10_000 || most > 300<<10 || strings.Count(string(content), "\n") != 10_001 {
		t.Errorf("%d rows, in batches of up to %d bytes", report.Total.Rows, most)
	}
}

func TestWriteWithinATransaction(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, testdb.Postgres)
	conn, err := pgx.Connect(t.Context(), db.URL)
	must(t, err)
	defer conn.Close(t.Context())
	for _, end := range []string{"ROLLBACK", "COMMIT"} {
		_, err = conn.Exec(t.Context(), "BEGIN")
		must(t, err)
		within, err := postgres.Within(t.Context(), conn.PgConn())
		must(t, err)
		_, err = decant.Write(t.Context(), decant.Job{TargetTable: "t"}, readerOf(t, pairs(0, 1, end)), decant.WithTransaction(within))
		must(t, err)
		_, err = conn.Exec(t.Context(), end)
		must(t, err)
	}
	expect(t, db, "SELECT * FROM t", "0|COMMIT")
}

func TestWriteUsage(t *testing.T) {
	t.Parallel()
	path, id := scratch(t, "t.db"), pairSchema.Field(0)
	try := func(j decant.Job, fields ...arrow.Field) {
		t.Helper()
		reader, err := array.NewRecordReader(arrow.NewSchema(fields, nil), nil)
		must(t, err)
		j.Target = path
		_, err = decant.Write(t.Context(), j, reader)
		_ = wantAs[*decant.UsageError](t, err)
	}
	try(decant.Job{}, id)
	try(decant.Job{TargetTable: "t", Source: "other.db"}, id)
	try(decant.Job{TargetTable: "t"})
	try(decant.Job{TargetTable: "t"}, id, id)
	try(decant.Job{TargetTable: "t"}, arrow.Field{Name: "u", Type: arrow.ListOf(arrow.DenseUnionOf([]arrow.Field{id}, []arrow.UnionTypeCode{0}))})
}
