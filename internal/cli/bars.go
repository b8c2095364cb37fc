package cli

import (
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/mattn/go-runewidth"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/internal/report"
)

const (
	nameWidth = 22
	barWidth  = 20
)

// bars shows a bar for the whole copy, one for each table that is loading, and a line for each running step.
type bars struct {
	out io.Writer
	// screen starts with the first event, after any prompt for a password.
	screen *mpb.Progress
	total  *tableBar
	tables map[*plan.Table]*tableBar
	steps  map[string]*mpb.Bar
	left   int
}

type tableBar struct {
	bar         *mpb.Bar
	expected    int64
	rows, bytes atomic.Int64
}

func (b *bars) handle(e event.Event) {
	if b.screen == nil {
		b.screen, b.steps = mpb.New(mpb.WithOutput(b.out)), map[string]*mpb.Bar{}
	}
	if e.Kind == event.Planned {
		fmt.Fprintln(b.screen, report.OneLine(headline(e.Plan)))
	}
	for _, warning := range warnings(e, false) {
		fmt.Fprintln(b.screen, report.OneLine(warning))
	}
	switch e.Kind {
	case event.StepStarted:
		b.steps[e.Step+e.Object] = b.screen.New(0, mpb.SpinnerStyle().PositionLeft(), mpb.BarWidth(1),
			mpb.AppendDecorators(decor.Name(report.OneLine(e.Step+": "+e.Object)+" "), decor.Elapsed(decor.ET_STYLE_GO)))
	case event.StepDone:
		b.steps[e.Step+e.Object].Abort(true)
		delete(b.steps, e.Step+e.Object)
	case event.Planned:
		var rows int64
		for _, t := range e.Plan.Tables {
			rows += t.Rows
		}
		b.total, b.left = b.add("all tables", rows), len(e.Plan.Tables)
	case event.TableStarted:
		b.tables[e.Table] = b.add(e.Table.Target.String(), e.Table.Rows)
	case event.Progress:
		b.total.advance(e)
		b.tables[e.Table].advance(e)
	case event.TableDone:
		if t := b.tables[e.Table]; t != nil {
			t.bar.Abort(true)
			delete(b.tables, e.Table)
		}
		if b.left--; b.left == 0 {
			b.total.bar.Abort(true)
		}
	}
}

func (b *bars) add(name string, expected int64) *tableBar {
	t, started := &tableBar{expected: expected}, time.Now()
	name = runewidth.FillRight(runewidth.Truncate(report.OneLine(name), nameWidth, "…"), nameWidth)
	t.bar = b.screen.New(0, mpb.BarStyle(), mpb.BarWidth(barWidth), mpb.PrependDecorators(decor.Name(name)),
		mpb.AppendDecorators(decor.Any(func(decor.Statistics) string {
			return pace(t.rows.Load(), expected, t.bytes.Load(), time.Since(started))
		})))
	return t
}

// advance keeps the bar short of its end: the number of rows is only an estimate.
func (t *tableBar) advance(e event.Event) {
	rows := t.rows.Add(e.Rows)
	t.bytes.Add(e.Bytes)
	t.bar.SetTotal(max(t.expected, rows+1), false)
	t.bar.SetCurrent(rows)
}

func (b *bars) close() {
	if b.screen == nil {
		return
	}
	for _, t := range b.tables {
		t.bar.Abort(true)
	}
	if b.total != nil {
		b.total.bar.Abort(true)
	}
	b.screen.Wait()
}
