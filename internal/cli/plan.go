package cli

import (
	"context"
	"errors"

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
		Args: arguments(1, 2),
		RunE: a.run(func(ctx context.Context, args []string) error {
			j, err := flags.build(args)
			if err != nil {
				return err
			}
			save, err := prepareReport(out.report)
			if err != nil {
				return err
			}
			recorder := report.NewRecorder()
			design, err := decant.Plan(ctx, j, decant.WithEvents(recorder.Handle), a.passwordPrompt(ctx))
			result, err := recorder.Finish(err)
			switch err = errors.Join(err, save(result)); {
			case design == nil || out.quiet:
				return err
			case sql:
				return errors.Join(err, report.WriteSQL(a.stdout, design))
			case json:
				return errors.Join(err, report.WriteJSON(a.stdout, design))
			default:
				return errors.Join(err, report.WritePlan(a.stdout, design))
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
