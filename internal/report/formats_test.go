package report_test

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/report"
)

func TestCSV(t *testing.T) {
	r, _ := record(errors.New("lost"), event.Event{Kind: event.StepDone, Section: event.After, Step: "Indexes", Object: "index i", Err: errors.New("duplicate")})
	var out strings.Builder
	if err := r.WriteCSV(&out); err != nil {
		t.Fatal(err)
	}
	same(t, out.String(), `
section,name,errors,rows,bytes,seconds,detail,definition
version,1,,,,,,
before,Create tables,0,1,0,0.001,,
data,注文,0,2000,5000,61.000,,
after,Indexes,1,2,0,0.500,,
total,Total,1,2000,5000,62.000,failed: lost,
converted,shop.注文.day,,6,,,zero dates become NULL,
failed,index i,,,,,duplicate,
warning,,,,,,There is no snapshot.,
warning,,,,,,day takes NULLs,
different,ON UPDATE shop.注文.day,,,,,a trigger does it,
not carried,view shop.v,,,,,it is MySQL,"SELECT 1,
2"
`)
}

func TestCSVCellsAreNoFormulas(t *testing.T) {
	for name, want := range map[string]string{"=1+1": "'=1+1", "+a": "'+a", "-a": "'-a", "@a": "'@a", "\t=a": "'\t=a", "\n =a": "'\n =a", "a=1": "a=1", " ": " "} {
		var out strings.Builder
		if err := (&report.Report{Data: []*report.Line{{Name: name}}}).WriteCSV(&out); err != nil {
			t.Fatal(err)
		}
		if records, err := csv.NewReader(strings.NewReader(out.String())).ReadAll(); err != nil || records[2][1] != want {
			t.Errorf("%q: got %q, %v", name, records, err)
		}
	}
}

func TestJSON(t *testing.T) {
	r, _ := record(nil)
	r.Started, r.Plan, r.Before, r.After, r.Warnings = time.Unix(0, 0).UTC(), nil, r.Before[:0], r.After[:0], []string{"<\x1b\x7f\u009b\u202e>"}
	var out strings.Builder
	if err := report.WriteJSON(&out, r); err != nil || !json.Valid([]byte(out.String())) {
		t.Fatal(err, out.String())
	}
	same(t, strings.Join(strings.Fields(out.String()), " "), `{ "version": 1, "status": "done", "started": "1970-01-01T00:00:00Z", "before": [], `+
		`"data": [ { "name": "注文", "errors": 0, "rows": 2000, "bytes": 5000, "seconds": 61 } ], "after": [], `+
		`"total": { "name": "Total", "errors": 0, "rows": 2000, "bytes": 5000, "seconds": 62 }, `+
		`"conversions": [ { "table": "shop.注文", "column": "day", "detail": "zero dates become NULL", "values": 6 } ], `+
		`"failures": [], "rejects": [], "warnings": [ "<\u001b\u007f\u009b\u202e>" ] }`)
}
