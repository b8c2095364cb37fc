package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/internal/report"
)

// A display shows a run as it goes.
type display interface {
	handle(event.Event)
	close()
}

func (a *app) display(out output) display {
	if isTerminal(a.stderr) && os.Getenv("TERM") != "dumb" && !out.quiet && !out.verbose {
		return &bars{out: a.stderr, tables: map[*plan.Table]*tableBar{}}
	}
	return &log{out: a.stderr, output: out, moved: map[*plan.Table]*progress{}}
}

// heartbeat is how often a table that is still loading gets a line.
const heartbeat = 10 * time.Second

// A log tells the story in lines with the time in front.
type log struct {
	out io.Writer
	output
	moved map[*plan.Table]*progress
	// step is the last one that was announced for work that runs in order.
	step string
}

type progress struct {
	rows, bytes   int64
	started, told time.Time
}

func (l *log) close() {}

func (l *log) say(e event.Event, format string, args ...any) {
	fmt.Fprintln(l.out, e.Time.Format("2006-01-02T15:04:05.000Z07:00"), report.OneLine(fmt.Sprintf(format, args...)))
}

func (l *log) handle(e event.Event) {
	if e.Kind == event.Planned && !l.quiet {
		l.say(e, "%s", headline(e.Plan))
	}
	for _, warning := range warnings(e, l.quiet) {
		l.say(e, "%s", warning)
	}
	if l.quiet {
		return
	}
	p := l.moved[e.Table]
	switch e.Kind {
	case event.StepStarted:
		if l.verbose {
			l.say(e, "%s: %s", strings.ToLower(e.Step), e.Object)
		} else if e.Step != l.step && e.Table == nil {
			l.say(e, "%s", strings.ToLower(e.Step))
			l.step = e.Step
		}
	case event.StepDone:
		if e.Err == nil && (l.verbose || e.Table != nil && e.Took > time.Second) {
			l.say(e, "%s: done in %s", e.Object, report.Duration(e.Took))
		}
	case event.TableStarted:
		if l.moved[e.Table] = (&progress{started: e.Time, told: e.Time}); e.Count > 1 || l.verbose {
			l.say(e, "%s: copying about %s in %s", e.Table.Target, report.Count(e.Table.Rows, "row"), report.Count(e.Count, "chunk"))
		}
	case event.Progress:
		if p.rows, p.bytes = p.rows+e.Rows, p.bytes+e.Bytes; e.Time.Sub(p.told) >= heartbeat {
			p.told = e.Time
			l.say(e, "%s: %s so far, %s", e.Table.Target, report.Count(p.rows, "row"), pace(p.rows, e.Table.Rows, p.bytes, e.Time.Sub(p.started)))
		}
	case event.ChunkDone:
		if l.verbose {
			l.say(e, "%s: committed a chunk of %s", e.Table.Target, report.Count(e.Rows, "row"))
		}
	case event.TableDone:
		if e.Err == nil && len(e.Table.Parts) > 0 {
			l.say(e, "%s: copied %s (%s) in %s", e.Table.Target, report.Count(p.rows, "row"), report.Size(p.bytes), report.Duration(e.Took))
		}
	}
}

func headline(p *plan.Plan) string {
	return fmt.Sprintf("copying %s from %s (%s) to %s (%s)",
		report.Count(int64(len(p.Tables)), "table"), p.Source.Address, p.Source.Engine, p.Target.Address, p.Target.Engine)
}

// warnings returns what a person must be told at once. A quiet run has no summary, so it is told of losses too.
func warnings(e event.Event, quiet bool) (lines []string) {
	switch {
	case e.Kind == event.Planned:
		for _, caveat := range e.Plan.Caveats {
			lines = append(lines, "warning: "+caveat)
		}
		if n := len(e.Plan.NotCarried); n > 0 && quiet {
			lines = append(lines, "warning: the plan lists "+report.Count(int64(n), "object")+" as not carried")
		}
	case e.Kind == event.Notice:
		lines = append(lines, "warning: "+e.Message)
	case e.Kind == event.StepDone && e.Err != nil && e.Section == event.After && !quiet:
		lines = append(lines, e.Object+" failed")
	}
	return lines
}

// pace writes the rate and, while the estimate of the rows holds, the time left.
func pace(rows, expected, bytes int64, took time.Duration) string {
	if rows <= 0 || took <= 0 {
		return ""
	}
	text := fmt.Sprintf("%s/s, %s/s", report.Count(int64(float64(rows)/took.Seconds()), "row"), report.Size(int64(float64(bytes)/took.Seconds())))
	if rows < expected {
		text += fmt.Sprintf(", %s left", (time.Duration(float64(took)*float64(expected-rows)/float64(rows)) + time.Second/2).Round(time.Second))
	}
	return text
}
