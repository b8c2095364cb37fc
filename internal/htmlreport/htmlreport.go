// Package htmlreport shows reports and plans as HTML: in a file that needs nothing else, or as part of the web page.
// It is apart from package report so that the library does not link html/template.
package htmlreport

import (
	"crypto/sha256"
	_ "embed" // the template and its styles
	"encoding/base64"
	"html/template"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/internal/report"
)

var (
	// Styles are those of Body and Plan. They apply only within the class "report".
	//go:embed report.css
	Styles string
	//go:embed file.css
	fileStyles string
	//go:embed report.html
	text string
)

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"number": humanize.Comma, "size": report.Size, "count": report.Count, "line": report.OneLine, "text": report.Printable,
	"group": report.Group, "conversions": report.Conversions, "reads": report.ReadsOf, "fate": report.FateOf, "describe": report.Describe,
	"seconds": func(s float64) string { return report.Duration(time.Duration(s * float64(time.Second))) },
	"moment":  func(t time.Time) string { return t.Format("2006-01-02 15:04:05 -07:00") },
	"losses":  func(p *plan.Plan) int64 { return int64(len(p.Losses())) },
	"lines":   func(title string, lines []*report.Line) lineList { return lineList{title, lines} },
	"extent":  extentOf, "sql": report.SQL,
}).Parse(text))

type noteList struct {
	Title string
	Notes []plan.Note
	// prefix is the schema that all tables share.
	prefix string
}

func (l noteList) Subject(n plan.Note) string { return strings.TrimPrefix(n.Subject(), l.prefix) }

type lineList struct {
	Title string
	Lines []*report.Line
}

// An extent is the source's estimate for a whole plan.
type extent struct {
	Tables, Rows, Bytes int64
	// Sized means that some table has an estimate.
	Sized bool
}

func extentOf(p *plan.Plan) (e extent) {
	for _, t := range p.Tables {
		e = extent{e.Tables + 1, e.Rows + t.Rows, e.Bytes + t.Bytes, e.Sized || !t.Unsized}
	}
	return e
}

// A view is a report, and whether it is of a run that only planned.
type view struct {
	*report.Report
	Planning bool
}

func (v view) Comparing() bool { return v.Plan != nil && v.Plan.Comparison }

func (v view) Notes(title string, notes []plan.Note) noteList {
	return noteList{title, notes, report.SharedPrefix(v.Plan)}
}

// Copied reports whether the run set out to move rows.
func (v view) Copied() bool { return !v.Planning && v.Plan != nil && !v.Plan.Comparison }

// Stopped reports whether the run ended early, and may have taken its rows back.
func (v view) Stopped() bool { return v.Status == report.Failed || v.Status == report.Interrupted }

// Converted returns the conversions that changed a value.
func (v view) Converted() []*report.Conversion {
	return slices.DeleteFunc(slices.Clone(v.Conversions), func(c *report.Conversion) bool { return c.Uncounted || c.Values == 0 })
}

// Differing counts the compared tables that differ.
func (v view) Differing() (n int64) {
	for _, table := range v.Verification {
		if table.Differs() {
			n++
		}
	}
	return n
}

// A file is a whole document, of one Report or of a Job.
type file struct {
	Title    string
	Status   report.Status
	Started  time.Time
	Report   *view
	Job      *report.Job
	Planning bool
}

func (f file) View(r *report.Report) view { return view{r, f.Planning} }
func (file) Styles() template.CSS         { return template.CSS(fileStyles + Styles) }

// Said keeps a copy that has only been planned from reading as done.
func (f file) Said(s report.Status) report.Status {
	if f.Planning && s == report.Done {
		return "planned"
	}
	return s
}

// Policy lets the file use its own styles, and nothing else.
func (f file) Policy() string {
	sum := sha256.Sum256([]byte(f.Styles()))
	return "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// Write writes a report as a document. planning says that the run only made a plan.
func Write(w io.Writer, r *report.Report, planning bool) error {
	v, title := view{r, planning}, "Copy"
	switch {
	case planning:
		title = "Plan"
	case r.Plan == nil:
		title = "Run"
	case v.Comparing():
		title = "Comparison"
	}
	return templates.ExecuteTemplate(w, "file", file{Title: title, Status: r.Status, Started: r.Started, Report: &v, Planning: planning})
}

// WriteJob is Write for a job of several steps.
func WriteJob(w io.Writer, j *report.Job, planning bool) error {
	title := "Job"
	if planning {
		title = "Plan"
	}
	return templates.ExecuteTemplate(w, "file", file{Title: title, Status: j.Status, Started: j.Started, Job: j, Planning: planning})
}

// Body is what Write shows below its heading.
func Body(r *report.Report) (template.HTML, error) { return fragment(view{Report: r}) }

// Plan shows a plan for review: its losses and conversions, and then its tables.
func Plan(p *plan.Plan) (template.HTML, error) { return fragment(view{&report.Report{Plan: p}, true}) }

func fragment(v view) (template.HTML, error) {
	var out strings.Builder
	err := templates.ExecuteTemplate(&out, "report", v)
	return template.HTML(out.String()), err
}
