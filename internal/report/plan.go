package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/plan"
)

// WritePlan writes a plan for a person to review.
func WritePlan(w io.Writer, pl *plan.Plan) error {
	p := &page{w: w}
	side := func(s plan.Side) string { return strings.TrimSpace(s.Address + " (" + s.Engine.String() + ")") }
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
	p.notes("Conversions", conversions)
	p.notes("Carried with a difference", pl.Differences)
	p.notes("Not carried", pl.NotCarried)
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

// notes writes a list in which objects of one kind with one reason share an entry.
func (p *page) notes(title string, notes []plan.Note) {
	if len(notes) == 0 {
		return
	}
	p.line("\n%s", title)
	var order []plan.Note
	subjects := map[plan.Note][]string{}
	for _, n := range notes {
		key := plan.Note{Kind: n.Kind, Reason: n.Reason, Loss: n.Loss}
		if subjects[key] == nil {
			order = append(order, key)
		}
		subjects[key] = append(subjects[key], n.Subject())
	}
	for _, key := range order {
		mark := "  "
		if key.Loss {
			mark = "! "
		}
		p.paragraph(mark, "    ", string(key.Kind)+" "+strings.Join(subjects[key], ", "))
		p.paragraph("      ", "      ", key.Reason)
	}
}

// WriteSQL writes a plan's statements as a script for the target's own client.
func WriteSQL(w io.Writer, pl *plan.Plan) error {
	var script strings.Builder
	write := func(statements ...string) {
		for _, sql := range statements {
			// A client would split the body of a routine at its semicolons.
			if pl.Delimiter != "" && strings.Contains(sql, ";") {
				fmt.Fprintf(&script, "DELIMITER %s\n%s\n%[1]s\nDELIMITER ;\n", pl.Delimiter, sql)
			} else if last := sql[strings.LastIndexByte(sql, '\n')+1:]; strings.Contains(last, "--") {
				script.WriteString(sql + "\n;\n")
			} else {
				script.WriteString(strings.TrimRight(sql, "\n") + ";\n")
			}
		}
	}
	write(pl.Session...)
	var setup []string
	for _, phase := range []endpoint.Phase{endpoint.PhaseBefore, endpoint.PhaseTable, endpoint.PhaseAfter} {
		script.WriteString(dialect.If(phase == endpoint.PhaseTable, "\n-- The rows are loaded here.\n"))
		for _, s := range pl.Statements {
			if s.Phase != phase || len(s.SQL) == 0 {
				continue
			}
			if script.WriteString("\n"); !slices.Equal(setup, s.Setup) {
				setup = s.Setup
				write(setup...)
			}
			write(s.SQL...)
		}
	}
	_, err := io.WriteString(w, strings.TrimPrefix(script.String(), "\n"))
	return err
}
