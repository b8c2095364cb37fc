package report_test

import (
	"strings"
	"testing"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/internal/report"
)

func TestPlan(t *testing.T) {
	p := samplePlan()
	// With a second schema, names keep theirs.
	p.Tables = append(p.Tables, &plan.Table{Source: catalog.Name{Schema: "hr", Name: "t"}, Target: catalog.Name{Name: "t"}, Rows: 1})
	var out strings.Builder
	if err := report.WritePlan(&out, p); err != nil {
		t.Fatal(err)
	}
	same(t, out.String(), `
Source  mysql://app@db/shop (mysql)
Target  sqlite
Size    2 tables, about 2,001 rows and 5.0 kB

shop.注文 → 注文 (about 2,000 rows, 5.0 kB)
  id   int   →  id   INTEGER
  day  date  →  day  DATE

hr.t → t (about 1 row, 0 B)

Conversions
! column shop.注文.day
      zero dates become NULL

Carried with a difference
  ON UPDATE shop.注文.day
      a trigger does it

Not carried
! view shop.v
      it is MySQL

Caveats
  There is no snapshot.

! marks what --strict refuses: 2 items.
`)
}

func TestPlanOfUnknownSize(t *testing.T) {
	query := &plan.Table{Unsized: true}
	for want, tables := range map[string][]*plan.Table{
		"Size    1 table of unknown size\n":                                    {query},
		"Size    1 table, about 2 rows and 9 B, and 1 table of unknown size\n": {query, {Rows: 2, Bytes: 9}},
	} {
		var out strings.Builder
		if err := report.WritePlan(&out, &plan.Plan{Tables: tables}); err != nil || !strings.Contains(out.String(), want) || strings.Contains(out.String(), "0 rows") {
			t.Errorf("got %s, %v; want %s", &out, err, want)
		}
	}
}

func TestSQLForBatchesAndBlocks(t *testing.T) {
	p := samplePlan()
	p.NotCarried, p.Caveats, p.Session = nil, nil, []string{"SET a", "SET b"}
	p.Statements = []endpoint.Statement{
		{Phase: endpoint.PhaseBefore, SQL: []string{"CREATE VIEW v", "BEGIN x; END;", "SELECT 1 -- one\n"}},
		{Phase: endpoint.PhaseAfter, Object: "table t", SQL: []string{"COMMENT 'a;\nb'"}},
	}
	const head, rows = "\n-- Source: mysql://app@db/shop (mysql)\n-- Target: sqlite\n", "\n-- The rows are loaded here.\n\n"
	p.Client = endpoint.Client{Preamble: ":on error exit\nSET a;\n", Lexis: endpoint.Lexis{Batches: true}}
	same(t, report.SQL(p), head+":on error exit\nSET a;\nGO\nSET b\nGO\n\nCREATE VIEW v\nGO\nBEGIN x; END;\nGO\nSELECT 1 -- one\nGO\n"+rows+"COMMENT 'a;\nb'\nGO\n")
	p.Client = endpoint.Client{Preamble: "SET DEFINE OFF\n", Lexis: endpoint.Lexis{Blocks: true}}
	same(t, report.SQL(p), head+"SET DEFINE OFF\nSET a;\nSET b;\n\nCREATE VIEW v;\nBEGIN x; END;\n/\nSELECT 1 -- one\n/\n"+rows+
		"-- table t has a line that the database's own client would misread: one that is too long, or that within quotes seems to end the statement; decant runs it as it is\nCOMMENT 'a;\nb';\n")
}

func TestSQL(t *testing.T) {
	p := samplePlan()
	p.NotCarried[0].Name = "v\nDROP TABLE t;"
	p.Session, p.Client.Lexis.Delimiters, p.Statements = []string{"SET a"}, true, []endpoint.Statement{
		{Phase: endpoint.PhaseAfter, Setup: []string{"SET b"}, SQL: []string{"BEGIN x; END", "SELECT 1 -- one\n"}},
		{Phase: endpoint.PhaseAfter, Setup: []string{"SET b"}, SQL: []string{"SELECT 2 # two"}},
		{Phase: endpoint.PhaseAfter, Violations: "SELECT orphans"},
		{Phase: endpoint.PhaseTable, SQL: []string{"CREATE INDEX"}},
		{Phase: endpoint.PhaseBefore, SQL: []string{"CREATE TABLE"}},
	}
	same(t, report.SQL(p), `
-- Source: mysql://app@db/shop (mysql)
-- Target: sqlite
-- Not carried: view v\nDROP TABLE t;: it is MySQL
-- There is no snapshot.
SET a;

CREATE TABLE;

-- The rows are loaded here.

CREATE INDEX;

SET b;
DELIMITER $decant$
BEGIN x; END
$decant$
DELIMITER ;
SELECT 1 -- one
;

SELECT 2 # two
;
`)
}
