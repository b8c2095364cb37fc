package report

import (
	"fmt"
	"io"

	"github.com/decantdb/decant/internal/plan"
)

// WritePlan writes a plan for a person to review.
func WritePlan(w io.Writer, pl *plan.Plan) error {
	p := &page{w: w}
	var rows, bytes int64
	for _, t := range pl.Tables {
		rows, bytes = rows+t.Rows, bytes+t.Bytes
	}
	p.grid("", "ll", [][]string{
		{"Source", side(pl.Source)}, {"Target", side(pl.Target)},
		{"Size", fmt.Sprintf("%s, about %s and %s", Count(int64(len(pl.Tables)), "table"), Count(rows, "row"), Size(bytes))},
	})
	var conversions []plan.Note
	for _, t := range pl.Tables {
		p.line("\n%s → %s (about %s, %s)", OneLine(t.Source.String()), OneLine(t.Target.String()), Count(t.Rows, "row"), Size(t.Bytes))
		var mapping [][]string
		for _, c := range t.Columns {
			mapping = append(mapping, []string{c.Source, c.SourceType, "→", c.Target, c.TargetType})
			for _, conversion := range c.Conversions {
				conversions = append(conversions, plan.Note{Kind: "column", Table: t.Source.String(), Name: c.Source, Reason: conversion.Detail, Loss: conversion.Loss})
			}
		}
		p.grid("  ", "lllll", mapping)
	}
	list := noteList{page: p, prefix: sharedPrefix(pl)}
	list.write("Conversions", conversions)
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
	} else {
		p.line("\nNothing is lost.")
	}
	return p.err
}

func side(s plan.Side) string {
	if s.Address == "" {
		return s.Engine.String()
	}
	return s.Address + " (" + s.Engine.String() + ")"
}
