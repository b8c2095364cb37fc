package library_test

import (
	"context"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

func copyError(t *testing.T, j decant.Job) error {
	t.Helper()
	_, err := decant.Copy(t.Context(), j)
	return err
}

func scratch(t *testing.T, name string) string { return filepath.Join(t.TempDir(), name) }

func TestExistsAndMissing(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, db *testdb.DB) {
		fill(t, db, 1)
		csv := csvFile(t, "id\n1\n")
		wantIs(t, copyError(t, decant.Job{Source: csv, Target: db.URL}), decant.ErrExists)
		wantIs(t, copyError(t, decant.Job{Source: db.URL, Target: csv}), decant.ErrExists)
		wantIs(t, copyError(t, decant.Job{Source: csv, Target: db.URL, Only: job.OnlyData, TargetTable: "absent"}), decant.ErrMissing)
		wantIs(t, copyError(t, decant.Job{Source: db.URL, Target: scratch(t, "t.db"), Tables: []string{"absent"}}), decant.ErrMissing)
		wantIs(t, copyError(t, decant.Job{Source: csv + ".csv", Target: db.URL}), decant.ErrMissing)
		absent := strings.Replace(db.URL, db.Name, "absent", 1)
		if db.Engine == testdb.SQLite {
			absent = scratch(t, "absent.db")
		}
		wantIs(t, copyError(t, decant.Job{Source: absent, Target: scratch(t, "t.db")}), decant.ErrMissing)
		if db.Engine != testdb.SQLite {
			_, err := decant.Open(t.Context(), absent)
			wantIs(t, err, decant.ErrMissing)
		}
	})
}

func TestLoginPrivilegesAndConnection(t *testing.T) {
	onEach(t, servers, func(t *testing.T, db *testdb.DB) {
		fill(t, db, 20_000)
		csv, user := csvFile(t, "id\n-1\n"), db.User(t, "right", "SELECT")
		wantIs(t, copyError(t, decant.Job{Source: csv, Target: user.URL, IfExists: job.Append, FireTriggers: true}), decant.ErrDenied)
		wantIs(t, copyError(t, decant.Job{Source: db.User(t, "right", "INSERT").URL, Target: scratch(t, "t.db")}), decant.ErrDenied)

		wrong, err := url.Parse(user.URL)
		must(t, err)
		wrong.User = url.UserPassword(user.Login(), "wrong")
		wantIs(t, copyError(t, decant.Job{Source: csv, Target: wrong.String()}), decant.ErrLogin)
		_, err = read(t, decant.Job{Source: wrong.String()})
		wantIs(t, err, decant.ErrLogin)

		_, err = read(t, decant.Job{Source: db.Proxy(t, 400_000)})
		wantIs(t, err, decant.ErrConnection)
		_, err = decant.Write(t.Context(), decant.Job{Target: db.Proxy(t, 400_000), TargetTable: "t", IfExists: job.Append}, readerOf(t, pairs(20_000, 90_000, "more")))
		wantIs(t, err, decant.ErrConnection)
		expect(t, db, "SELECT count(*) FROM t", "20000")
	})
}

func TestErrorsOfRows(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, db *testdb.DB) {
		fill(t, db, 2)
		load := func(rows string) error {
			return copyError(t, decant.Job{Source: csvFile(t, "id,word\n"+rows), Target: db.URL, IfExists: job.Append})
		}
		_ = wantAs[*decant.RowError](t, load("1,again\n"))
		bad := wantAs[*decant.ValueError](t, load("7,fine\n,nameless\n"))
		equal(t, []string{bad.Table, bad.Column, bad.Value}, []string{"t", "id", "NULL"})

		_, err := decant.Verify(t.Context(), decant.Job{Source: csvFile(t, "id,word\n0,other\n"), Target: db.URL})
		found := wantAs[*decant.DifferencesError](t, err).Tables[0]
		equal(t, []int64{found.Changed, found.Extra}, []int64{1, 1})
	})
}

func TestOtherErrors(t *testing.T) {
	t.Parallel()
	err := copyError(t, decant.Job{Source: csvFile(t, "id,day\n1,01/02/2026\n"), Target: scratch(t, "t.db")})
	equal(t, wantAs[*decant.AmbiguousError](t, err).Column, "day")
	_ = wantAs[*decant.UsageError](t, copyError(t, decant.Job{Source: "a.db", Target: "b.db", IfExists: "perhaps"}))

	j := decant.Job{Target: scratch(t, "t.db"), TargetTable: "t", TargetSettings: []string{"max_page_count=35"}}
	_, err = decant.Write(t.Context(), j, readerOf(t, pairs(0, 50_000, "a word")))
	wantIs(t, err, decant.ErrFull)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	report, err := decant.Write(ctx, decant.Job{Target: scratch(t, "t.db"), TargetTable: "t"}, readerOf(t, pairs(0, 50_000, "a word")), decant.WithEvents(func(e decant.Event) {
		if e.Kind == decant.EventProgress {
			cancel()
		}
	}))
	wantIs(t, wantAs[*decant.StoppedError](t, err), context.Canceled)
	equal(t, report.Status, decant.StatusInterrupted)
}
