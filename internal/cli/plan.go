package cli

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/report"
)

func (a *app) planCommand() *cobra.Command {
	var flags jobFlags
	var out output
	var sql, json bool
	command := &cobra.Command{
		Use:   "plan SOURCE [TARGET]",
		Short: "Show what a copy would do, and write nothing",
		Long: `Show what a copy would do, and write nothing: each table's size and columns, then
the values that would be converted, then what would not be carried, and why.

It takes the flags of copy. With --dialect it needs no target.`,
		Example: `  decant plan mysql://app@db1/shop postgres://app@db2/shop
  decant plan shop.db --dialect mysql:5.7 --sql`,
		Args: arguments(1),
		RunE: a.run(func(ctx context.Context, args []string) error {
			j, err := flags.build(args)
			if err != nil {
				return err
			}
			switch {
			case sql:
				return a.plan(ctx, j, out, writeSQL)
			case json:
				return a.plan(ctx, j, out, func(w io.Writer, design *decant.Design) error { return report.WriteJSON(w, design) })
			case out.quiet:
				return a.plan(ctx, j, out, func(io.Writer, *decant.Design) error { return nil })
			default:
				return a.plan(ctx, j, out, report.WritePlan)
			}
		}),
	}
	flags.register(command)
	out.register(command)
	command.Flags().BoolVar(&sql, "sql", false, "print the statements")
	command.Flags().BoolVar(&json, "json", false, "print the plan as JSON")
	command.MarkFlagsMutuallyExclusive("sql", "json")
	return command
}

func (a *app) plan(ctx context.Context, j decant.Job, out output, write func(io.Writer, *decant.Design) error) error {
	save, err := a.prepareReport(out.report, j)
	if err != nil {
		return err
	}
	// Scanning values can take minutes, which a terminal shows. A log would only stand in the plan's way.
	out.quiet = out.quiet || !out.verbose && !canDraw(a.stderr)
	recorder, display := report.NewRecorder(), a.display(ctx, out)
	design, err := decant.Plan(ctx, j, a.passwordPrompt(ctx), decant.WithEvents(func(e decant.Event) {
		recorder.Handle(e)
		display.handle(e)
	}))
	display.close()
	result, err := recorder.Finish(err)
	if design != nil {
		err = errors.Join(err, unlessUnread(write(a.stdout, design)))
	}
	return errors.Join(err, save(result))
}

// writeSQL writes the exact script, unless a terminal would obey the control characters in its names.
func writeSQL(w io.Writer, design *decant.Design) error {
	script := report.SQL(design)
	if isTerminal(w) {
		script = report.Printable(script)
	}
	_, err := io.WriteString(w, script)
	return err
}
