package cli

import (
	"fmt"
	"io"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/render"
	"github.com/decantdb/decant/internal/report"
)

// A resultPrinter writes rows to out, and counts to log. If the reader of out goes away, the script goes on without it.
type resultPrinter struct {
	out   *render.Writer
	log   io.Writer
	quiet bool
}

func (p *resultPrinter) print(rows *decant.Rows) error {
	var count int64
	var err error
	names := rows.Columns()
	if len(names) > 0 {
		count, err = p.write(rows, names)
	}
	if unlessUnread(err) != nil {
		return fmt.Errorf("write the rows: %w", err)
	}
	if err != nil && rows.Abandon() {
		p.say("the query was stopped, as its output was closed")
		return nil
	}
	p.count(rows, count, len(names) > 0 && err == nil)
	return nil
}

// count says what a statement did. shown means that all its rows were written.
func (p *resultPrinter) count(rows *decant.Rows, count int64, shown bool) {
	switch changed, counts := rows.Changed(); {
	case rows.Err() != nil: // the script ends with it
	case counts:
		p.say(report.Count(changed, "row") + " changed")
	case shown:
		p.say(report.Count(count, "row"))
	default:
		p.say("done")
	}
}

func (p *resultPrinter) write(rows *decant.Rows, names []string) (count int64, err error) {
	columns := make([]render.Column, len(names))
	for i, kind := range rows.Kinds() {
		columns[i] = render.Column{Name: names[i], Kind: kind}
	}
	// A statement that fails before its first row prints nothing.
	more := rows.Next()
	if rows.Err() != nil {
		return 0, nil //nolint:nilerr // The script ends with it.
	}
	for p.out.Begin(columns); more && p.out.Row(rows.Values()) == nil; more = rows.Next() {
		count++
	}
	return count, p.out.End(rows.Err() == nil)
}

func (p *resultPrinter) say(line string) {
	if !p.quiet {
		fmt.Fprintln(p.log, line)
	}
}
