package endpointtest

import (
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
)

// testStoppedWrite ends writes before their first row, and after enough rows to have reached the database.
func testStoppedWrite(t *testing.T, db *database) {
	table := db.pairs(t, "stopped")
	errRows := errors.New("the rows broke off")
	for _, count := range []int{0, 5000} {
		request, rows := writing(table, numbered(0, count))
		rows.end = func() error { return errRows }
		if _, err := db.target.Write(t.Context(), request, rows); err != errRows { //nolint:errorlint // The contract is the very same error.
			t.Errorf("after %d rows Write returned %v, not the error of the rows", count, err)
		}
		db.wantCount(t, table, "0")

		ctx, cancel := context.WithCancel(t.Context())
		request, rows = writing(table, numbered(0, count))
		rows.end = func() error { cancel(); return io.EOF }
		if _, err := db.target.Write(ctx, request, rows); err == nil {
			t.Errorf("a Write of %d rows that was cancelled before their end succeeded", count)
		}
		cancel()
		db.wantCount(t, table, "0")
	}
	// Taking the same keys also shows that no stopped write holds a lock or commits late.
	db.write(t, table, nil)
	db.write(t, table, numbered(0, 5000))
	db.wantCount(t, table, "5000")
}

// testRefusedWrite wants a row that the table cannot take to fail all of its Write, and not to be skipped or bent.
func testRefusedWrite(t *testing.T, db *database) {
	table := db.design("strict", 1, column("id", integer), column("word", word))
	table.Columns[1].NotNull = true
	db.create(t, table)
	db.write(t, table, numbered(0, 1))
	for name, bad := range map[string]row{"a taken key": {"0", "again"}, "a NULL": {"-1", null}} {
		request, rows := writing(table, slices.Concat(numbered(1, 1000), []row{bad}, numbered(1000, 2000)))
		if _, err := db.target.Write(t.Context(), request, rows); err == nil || errors.Is(err, endpoint.ErrConnection) {
			t.Errorf("a Write with %s returned %v, not a refusal", name, err)
		}
	}
	request, rows := writing(&catalog.Table{Name: db.name("missing"), Columns: table.Columns}, numbered(0, 1))
	if _, err := db.target.Write(t.Context(), request, rows); err == nil || !strings.Contains(err.Error(), "missing") {
		t.Errorf("a Write to a missing table returned %v", err)
	}
	wantRows(t, read(t, db.snapshot(t, 1), table.Name), numbered(0, 1))
}

func testConcurrentWrites(t *testing.T, db *database) {
	const writers, each = 4, 1500
	table := db.pairs(t, "busy")
	var group errgroup.Group
	for i := range writers {
		group.Go(func() error {
			request, rows := writing(table, numbered(i*each, (i+1)*each))
			_, err := db.target.Write(t.Context(), request, rows)
			return err
		})
	}
	must(t, "write", group.Wait())
	wantRows(t, read(t, db.snapshot(t, 1), table.Name), numbered(0, writers*each))
}

func testExec(t *testing.T, db *database) {
	table := db.pairs(t, "run")
	insert := func(id int) string {
		return "INSERT INTO " + db.qualify(table.Name) + " VALUES (" + strconv.Itoa(id) + ", 'é')"
	}
	query := func(sql string) [][]string {
		rows, err := db.target.Query(t.Context(), sql)
		must(t, sql, err)
		return rows
	}
	const wrong = "this is not SQL"
	if err := db.target.Exec(t.Context(), wrong, insert(1)); err == nil || errors.Is(err, endpoint.ErrConnection) {
		t.Errorf("a wrong statement returned %v, not a refusal", err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if err := db.target.Exec(ended, insert(2)); err == nil {
		t.Error("Exec succeeded with an ended context")
	}
	must(t, "run two statements", db.target.Exec(t.Context(), insert(3)+" -- a comment", "UPDATE "+db.qualify(table.Name)+" SET "+db.dialect.Quote("id")+" = 4"))
	wantEqual(t, "rows", query("SELECT * FROM "+db.qualify(table.Name)), [][]string{{"4", "é"}})

	change, show := db.harness.Setting()
	before := query(show)
	for _, statements := range [][]string{{change, insert(5)}, {change, wrong}, {change}} {
		if err := db.target.Exec(t.Context(), statements...); !slices.Contains(statements, wrong) {
			must(t, "change a setting", err)
		}
		wantEqual(t, "the setting after "+strings.Join(statements, "; "), query(show), before)
	}
}
