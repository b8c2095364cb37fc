// Package render writes the results of statements as they arrive: as a table, CSV, JSON or Markdown.
package render

import (
	"bufio"
	"io"
	"sync"
	"time"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/internal/report"
	"github.com/decantdb/decant/job"
)

// Formats are the names that New takes. The first is the default.
var Formats = []string{"table", "csv", "json", "markdown"}

// A Column is one of a result.
type Column struct {
	Name string
	Kind catalog.Kind
}

// A layout appends the text of one result.
type layout interface {
	row(dst []byte, values []any) []byte
	// settle gives up what the layout is holding back.
	settle(dst []byte) []byte
	// end must not let a result that was cut short pass for a whole one.
	end(dst []byte, whole bool) []byte
}

var layouts = map[string]func([]Column) layout{"table": newTable, "csv": newCSV, "json": newJSON, "markdown": newMarkdown}

// patience is the longest that a row waits for others before it is shown.
const patience = 500 * time.Millisecond

// A Writer writes one result after another. Its first error is returned from then on.
type Writer struct {
	format   string
	terminal bool

	// mu guards the rest against timer.
	mu     sync.Mutex
	out    *bufio.Writer
	timer  *time.Timer
	layout layout
	text   []byte
	begun  bool
}

// New returns a Writer that escapes what a terminal would obey, if out is one.
func New(out io.Writer, format string, terminal bool) (*Writer, error) {
	if layouts[format] == nil {
		return nil, job.Usagef("--format does not take %q: choose from table, csv, json and markdown", format)
	}
	return &Writer{format: format, terminal: terminal, out: bufio.NewWriterSize(out, 64<<10)}, nil
}

// Begin starts a result, which End must follow.
func (w *Writer) Begin(columns []Column) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.begun && w.format != "json" {
		_ = w.write([]byte("\n")) // it shows again
	}
	w.layout, w.begun = layouts[w.format](columns), true
}

// Row takes values as a statement gives them.
func (w *Writer) Row(values []any) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.timer == nil {
		w.timer = time.AfterFunc(patience, w.show)
	}
	w.text = w.layout.row(w.text[:0], values)
	return w.write(w.text)
}

func (w *Writer) show() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.timer = nil; w.layout != nil && w.write(w.layout.settle(nil)) == nil {
		_ = w.out.Flush() // it shows again
	}
}

// End writes out the result, which is whole or was cut short.
func (w *Writer) End(whole bool) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.timer != nil {
		w.timer.Stop()
	}
	text := w.layout.end(w.layout.settle(nil), whole)
	w.layout, w.timer = nil, nil
	_ = w.write(text) // it shows again
	return w.out.Flush()
}

func (w *Writer) write(text []byte) error {
	if w.terminal {
		text = []byte(report.Printable(string(text)))
	}
	_, err := w.out.Write(text)
	return err
}

func isNumber(v any, kind catalog.Kind) bool {
	switch v.(type) {
	case int64, uint64, float64:
		return true
	}
	return kind == catalog.Int || kind == catalog.Float || kind == catalog.Decimal
}
