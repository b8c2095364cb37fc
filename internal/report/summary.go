package report

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// WriteSummary writes the table that ends a run, then what was converted and what was not carried.
func (r *Report) WriteSummary(w io.Writer) error {
	cells := func(l *Line, bytes bool) []string {
		row := []string{l.Name, humanize.Comma(l.Errors), humanize.Comma(l.Rows), "", Duration(time.Duration(l.Seconds * float64(time.Second)))}
		if bytes {
			row[3] = Size(l.Bytes)
		}
		return row
	}
	rows := [][]string{{"table", "errors", "rows", "bytes", "time"}}
	for _, section := range r.sections() {
		if len(section.lines) > 0 {
			rows = append(rows, nil, []string{section.name, "", "", "", ""})
		}
		for _, l := range section.lines {
			row := cells(l, section.name == "data")
			row[0] = "  " + row[0]
			rows = append(rows, row)
		}
	}
	total := cells(&r.Total, true)
	if r.Total.Errors == 0 {
		total[1] = "✓"
	}
	p := &page{w: w}
	p.grid("", "lrrrr", append(rows, nil, total))

	rows = nil
	for _, c := range r.Conversions {
		if c.Values > 0 {
			rows = append(rows, []string{humanize.Comma(c.Values), c.Table + "." + c.Column, c.Detail})
		}
	}
	if len(rows) > 0 {
		p.line("\nValues converted")
		p.grid("  ", "rll", rows)
	}
	if r.Plan != nil && (r.Status == Done || r.Status == Incomplete) {
		p.notes("Carried with a difference", r.Plan.Differences)
		p.notes("Not carried", r.Plan.NotCarried)
	}
	return p.err
}

type section struct {
	name  string
	lines []*Line
}

func (r *Report) sections() []section {
	return []section{{"before", r.Before}, {"data", r.Data}, {"after", r.After}}
}

// WriteJSON writes v for programs.
func WriteJSON(w io.Writer, v any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}

// WriteCSV writes the report as one table: the summary's lines, then a line for each conversion, failure and note.
func (r *Report) WriteCSV(w io.Writer) error {
	records := [][]string{{"section", "name", "errors", "rows", "bytes", "seconds", "detail", "definition"}}
	number := func(n int64) string { return strconv.FormatInt(n, 10) }
	for _, section := range append(r.sections(), section{"total", []*Line{&r.Total}}) {
		for _, l := range section.lines {
			records = append(records, []string{section.name, l.Name, number(l.Errors), number(l.Rows), number(l.Bytes), strconv.FormatFloat(l.Seconds, 'f', 3, 64), "", ""})
		}
	}
	records[len(records)-1][6] = strings.TrimSuffix(string(r.Status)+": "+r.Error, ": ")
	for _, c := range r.Conversions {
		records = append(records, []string{"converted", c.Table + "." + c.Column, "", number(c.Values), "", "", c.Detail, ""})
	}
	for _, f := range r.Failures {
		records = append(records, []string{"failed", f.Object, "", "", "", "", f.Error, ""})
	}
	if r.Plan != nil {
		for i, n := range slices.Concat(r.Plan.Differences, r.Plan.NotCarried) {
			section := "different"
			if i >= len(r.Plan.Differences) {
				section = "not carried"
			}
			records = append(records, []string{section, string(n.Kind) + " " + n.Subject(), "", "", "", "", n.Reason, n.Definition})
		}
	}
	for _, record := range records {
		for i, field := range record {
			// A spreadsheet would run such a name as a formula.
			if field != "" && strings.ContainsAny(field[:1], "=+-@\t\r") {
				record[i] = "'" + field
			}
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}
