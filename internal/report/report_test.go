package report_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/internal/report"
)

func samplePlan() *plan.Plan {
	name := catalog.Name{Schema: "shop", Name: "注文"}
	return &plan.Plan{
		Source: plan.Side{Address: "mysql://app@db/shop", Engine: catalog.Engine{Name: "mysql"}}, Target: plan.Side{Engine: catalog.Engine{Name: "sqlite"}},
		Tables: []*plan.Table{{Source: name, Target: catalog.Name{Name: name.Name}, Rows: 2000, Bytes: 5000, Parts: []catalog.Name{name}, Columns: []*plan.Column{
			{Source: "id", SourceType: "int", Target: "id", TargetType: "INTEGER"},
			{Source: "day", SourceType: "date", Target: "day", TargetType: "DATE", Conversions: []plan.Conversion{{Name: "zero", Detail: "zero dates become NULL", Loss: true}}},
		}}},
		Differences: []plan.Note{{Kind: "ON UPDATE", Table: "shop.注文", Name: "day", Reason: "a trigger does it"}},
		NotCarried:  []plan.Note{{Kind: "view", Name: "shop.v", Reason: "it is MySQL", Definition: "SELECT 1,\n2", Loss: true}},
		Caveats:     []string{"There is no snapshot."},
	}
}

// record runs a sample copy with the given extra events, and ends it with err.
func record(err error, extra ...event.Event) (*report.Report, error) {
	p, recorder := samplePlan(), report.NewRecorder()
	chunk := event.Event{Kind: event.ChunkDone, Table: p.Tables[0], Rows: 1000, Bytes: 2500, Converted: []event.Converted{{Column: "day", Conversion: "zero", Values: 3}}}
	index := event.Event{Kind: event.StepDone, Section: event.After, Step: "Indexes", Count: 1, Took: time.Second / 4}
	for _, e := range append([]event.Event{
		{Kind: event.Planned, Plan: p},
		{Kind: event.StepDone, Section: event.Before, Step: "Create tables", Count: 1, Took: time.Millisecond},
		{Kind: event.Progress, Table: p.Tables[0], Rows: 777},
		chunk, chunk,
		{Kind: event.Notice, Message: "day takes NULLs"}, {Kind: event.Notice, Message: "day takes NULLs"},
		{Kind: event.TableDone, Table: p.Tables[0], Took: 61 * time.Second},
		index, index,
	}, extra...) {
		recorder.Handle(e)
	}
	r, err := recorder.Finish(err)
	r.Total.Seconds = 62
	return r, err
}

// same compares text with a literal that starts with a line end.
func same(t *testing.T, got, want string) {
	t.Helper()
	if diff := cmp.Diff(strings.TrimPrefix(want, "\n"), got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestStatus(t *testing.T) {
	failure := event.Event{Kind: event.StepDone, Section: event.After, Step: "Indexes", Object: "index i", Err: errors.New("duplicate")}
	for _, c := range []struct {
		err   error
		extra []event.Event
		want  string
	}{
		{nil, nil, "done 0 "},
		{nil, []event.Event{failure}, "incomplete 1 all rows were copied, but 1 planned object failed:\n  index i: duplicate"},
		{errors.New("lost"), []event.Event{failure, failure}, "failed 2 lost"},
		{fmt.Errorf("%w\nundone", context.Canceled), nil, "interrupted 1 interrupted\nundone"},
	} {
		r, err := record(c.err, c.extra...)
		same(t, fmt.Sprintf("%s %d %s", r.Status, r.Total.Errors, r.Error), c.want)
		var incomplete *report.IncompleteError
		if errors.As(err, &incomplete) != (r.Status == report.Incomplete) || !errors.Is(err, c.err) && incomplete == nil {
			t.Errorf("%s: the error is %v", r.Status, err)
		}
	}
}

func TestAStoppedTableKeepsItsTime(t *testing.T) {
	p, recorder := samplePlan(), report.NewRecorder()
	recorder.Handle(event.Event{Kind: event.Planned, Plan: p})
	recorder.Handle(event.Event{Kind: event.TableStarted, Table: p.Tables[0], Time: time.Now().Add(-time.Hour)})
	if r, _ := recorder.Finish(context.Canceled); r.Data[0].Seconds < 3600 {
		t.Errorf("got %+v", r.Data[0])
	}
}
