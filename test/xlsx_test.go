package test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
)

func TestXLSXKeepsEveryKind(t *testing.T) { thereAndBack(t, "t.xlsx") }

func TestXLSXHoldsSeveralTables(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.Postgres, `CREATE TABLE a AS SELECT 1 AS n; CREATE TABLE "A" AS SELECT 2 AS n; CREATE TABLE "../x" AS SELECT 3 AS n; CREATE TABLE empty (n int)`)
	file := &testdb.DB{URL: filepath.Join(t.TempDir(), "all.xlsx")}
	mustCopy(t, source, file, decant.Job{Verify: true})
	mustCopy(t, source, file, appendRows)
	equal(t, "the rows", mustCopy(t, file, testdb.New(t, testdb.Postgres), decant.Job{}).Total.Rows, int64(6))

	_, err := tryCopy(t, source, &testdb.DB{URL: filepath.Join(t.TempDir(), "all.xlsm")}, decant.Job{})
	wantError(t, err, ".xlsm files are not written")
}

func TestXLSXRejectsLongText(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.Postgres, `CREATE TABLE t (id int PRIMARY KEY, v varchar(32767));
		INSERT INTO t VALUES (1, repeat('é', 32767)), (2, repeat('😀', 16384))`)
	_, lines := mustReject(t, source, &testdb.DB{URL: filepath.Join(t.TempDir(), "t.xlsx")}, rejecting(t, decant.Job{}))
	equal(t, "the rejected rows", rejectedIDs(lines), []int{2})
}

func TestXLSXRejectsBadCells(t *testing.T) {
	t.Parallel()
	book, day := excelize.NewFile(), time.Date(2024, 2, 29, 0, 0, 0, 0, time.UTC)
	for cell, row := range map[string][]any{
		"A1": {"Orders"}, "A3": {"id", "total", "day"}, "A4": {1, 0.30000000000000004, day}, "A5": {2, "much", day}, "A6": {3}, "A7": {4, "1.234,50", "31.12.2025"},
	} {
		if err := book.SetSheetRow("Sheet1", cell, &row); err != nil {
			t.Fatal(err)
		}
	}
	if err := book.SetCellFormula("Sheet1", "B6", "B4*2"); err != nil {
		t.Fatal(err)
	}
	content, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	file, target := dataFile(t, "t.xlsx", content.Bytes()), database(t, testdb.Postgres, "CREATE TABLE t (id int, total numeric(8,2), day date)")
	_, err = tryCopy(t, file, target, appendRows)
	wantError(t, err, "much", "cell B5", "t.xlsx")
	_, lines := mustReject(t, file, target, rejecting(t, appendRows))
	equal(t, "the rejected rows", rejectedIDs(lines), []int{2, 3})
	expect(t, target, "SELECT * FROM t ORDER BY id", "1|0.30|2024-02-29", "4|1234.50|2025-12-31")
}

func TestNotationIsNotCounted(t *testing.T) {
	t.Parallel()
	report := mustCopy(t, csvFile(t, "id\n1\n2\n"), &testdb.DB{URL: filepath.Join(t.TempDir(), "t.xlsx")}, decant.Job{})
	c := report.Conversions[0]
	equal(t, "the conversion", []any{c.Detail, c.Uncounted, c.Values}, []any{"numbers of over 15 digits are written as text", true, int64(0)})
}
