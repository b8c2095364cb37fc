package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/decantdb/decant/internal/plan"
)

// WritePlan writes a plan for a person to review.
func WritePlan(w io.Writer, pl *plan.Plan) error {
	p := &page{w: w}
	p.grid("", "ll", [][]string{
		{"Source", side(pl.Source)}, {"Target", side(pl.Target)},
		{"Size", extent(pl)},
	})
	for _, t := range pl.Tables {
		p.line("\n%s → %s%s", OneLine(t.Source.String()), OneLine(t.Target.String()), estimate(t))
		for _, line := range ReadsOf(t) {
			p.line("  %s", OneLine(line))
		}
		if fate := FateOf(t); fate != "" {
			p.line("  %s", fate)
		}
		var mapping [][]string
		for _, c := range t.Columns {
			mapping = append(mapping, []string{cmp.Or(c.Expression, c.Source), c.SourceType, "→", c.Target, c.TargetType})
		}
		p.grid("  ", "lllll", mapping)
	}
	list := noteList{page: p, prefix: SharedPrefix(pl)}
	list.write("Conversions", Conversions(pl))
	list.write("Carried with a difference", pl.Differences)
	list.write("Not carried", pl.NotCarried)
	if len(pl.Caveats) > 0 {
		p.line("\nCaveats")
	}
	for _, caveat := range pl.Caveats {
		p.paragraph("  ", "  ", caveat)
	}
	if losses := len(pl.Losses()); losses > 0 {
		p.line("\n! marks what --strict refuses: %s.", Count(int64(losses), "item"))
	} else if slices.ContainsFunc(pl.Caveats, func(c string) bool { return strings.HasPrefix(c, plan.DropsOthers) }) {
		p.line("\nNothing else is lost.")
	} else {
		p.line("\nNothing is lost.")
	}
	return p.err
}

// Conversions has a note for each planned change to the values of a column.
func Conversions(pl *plan.Plan) (notes []plan.Note) {
	for _, t := range pl.Tables {
		for _, c := range t.Columns {
			for _, conversion := range c.Conversions {
				notes = append(notes, plan.Note{Kind: "column", Table: t.Source.String(), Name: c.Source, Reason: conversion.Detail, Loss: conversion.Loss})
			}
		}
	}
	return notes
}

// extent adds up the source's estimates, and says how many tables have none.
func extent(pl *plan.Plan) string {
	var rows, bytes, unsized int64
	for _, t := range pl.Tables {
		if rows, bytes = rows+t.Rows, bytes+t.Bytes; t.Unsized {
			unsized++
		}
	}
	sized := int64(len(pl.Tables)) - unsized
	known := fmt.Sprintf("%s, about %s and %s", Count(sized, "table"), Count(rows, "row"), Size(bytes))
	switch {
	case unsized == 0:
		return known
	case sized == 0:
		return Count(unsized, "table") + " of unknown size"
	}
	return known + ", and " + Count(unsized, "table") + " of unknown size"
}

func estimate(t *plan.Table) string {
	reads, size := cmp.Or(t.Reads, &plan.Reads{}), Count(t.Rows, "row")+", "+Size(t.Bytes)
	switch {
	case t.Unsized || reads.Query != "" || reads.From != "":
		return ""
	case reads.Where != "":
		return " (part of about " + size + ")"
	}
	return " (about " + size + ")"
}

// ReadsOf says which rows a table gets.
func ReadsOf(t *plan.Table) (lines []string) {
	r := cmp.Or(t.Reads, &plan.Reads{})
	add := func(applies bool, format string, args ...any) {
		if applies {
			lines = append(lines, fmt.Sprintf(format, args...))
		}
	}
	add(r.Query != "", "The rows of: %s", strings.Join(strings.Fields(r.Query), " "))
	add(r.Where != "", "Only rows where %s", strings.Join(strings.Fields(r.Where), " "))
	add(r.OrderBy != "", "In the order of %s", r.OrderBy)
	add(r.Offset > 0, "Skips %s.", Count(r.Offset, "row"))
	add(r.Limit > 0, "At most %s.", Count(r.Limit, "row"))
	add(r.From != "", "Only rows whose %s is %s or more.", r.Since, r.From)
	add(r.Since != "" && r.From == "", "All rows, as there is no mark for %s to start from.", r.Since)
	return lines
}

// FateOf says what becomes of a table that the target has.
func FateOf(t *plan.Table) string {
	var key []string
	for _, at := range t.Key {
		key = append(key, OneLine(t.Load.Columns[at].Target))
	}
	return map[plan.Mode]string{
		plan.Fill:      "The table exists, and is empty.",
		plan.Replace:   "The table exists: it is replaced, with all its rows.",
		plan.Truncate:  "The table exists: all its rows are removed first.",
		plan.Append:    "The table exists: the rows are added to its own.",
		plan.Upsert:    "The table exists: its rows with the same " + strings.Join(key, ", ") + " are overwritten, and the others added.",
		plan.InsertNew: "The table exists: only the rows with a new " + strings.Join(key, ", ") + " are added.",
	}[t.Mode]
}

func side(s plan.Side) string {
	if s.Address == "" {
		return s.Engine.String()
	}
	return s.Address + " (" + s.Engine.String() + ")"
}
