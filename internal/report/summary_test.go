package report_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/internal/report"
)

func TestSummary(t *testing.T) {
	r, _ := record(nil)
	var out strings.Builder
	if err := r.WriteSummary(&out); err != nil {
		t.Fatal(err)
	}
	same(t, out.String(), `
table            errors   rows   bytes    time
---------------  ------  -----  ------  ------
before
  Create tables       0      1          0.001s
---------------  ------  -----  ------  ------
data
  注文                0  2,000  5.0 kB    1m1s
---------------  ------  -----  ------  ------
after
  Indexes             0      2          0.500s
---------------  ------  -----  ------  ------
Total                 ✓  2,000  5.0 kB    1m2s

Values converted
  6  注文.day  zero dates become NULL

Carried with a difference
  ON UPDATE 注文.day
      a trigger does it

Not carried
! view v
      it is MySQL

! marks what --strict refuses.
`)
}

func TestTheSummaryIsShortAndThePlanWhole(t *testing.T) {
	r, _ := record(nil)
	for i := range 20 {
		r.Plan.Differences = append(r.Plan.Differences,
			plan.Note{Kind: "index", Name: fmt.Sprint("shop.i", i), Reason: fmt.Sprint("reason ", i)},
			plan.Note{Kind: "collation", Name: fmt.Sprint("shop.c", i), Reason: "exact", Loss: true})
	}
	var summary, whole strings.Builder
	if r.WriteSummary(&summary) != nil || report.WritePlan(&whole, r.Plan) != nil {
		t.Fatal("not written")
	}
	for _, want := range []string{
		"difference\n! collation c0, c1, c2, c3, c4, c5, c6, c7 and 12 more\n", "reason 9\n  and 10 more objects\n", "decant plan and --report list everything.\n",
	} {
		if !strings.Contains(summary.String(), want) {
			t.Errorf("no %q in:\n%s", want, &summary)
		}
	}
	if text := whole.String(); !strings.Contains(text, "c19") || !strings.Contains(text, "index i19\n") {
		t.Errorf("the plan is cut:\n%s", text)
	}
}
