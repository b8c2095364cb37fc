package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/report"
	"github.com/decantdb/decant/job"
)

// output holds the flags that say how a run is shown.
type output struct {
	report         string
	quiet, verbose bool
}

func (out *output) register(command *cobra.Command) {
	command.Flags().StringVar(&out.report, "report", "", "write the result and the plan to this .json or .csv `file`")
	command.Flags().BoolVarP(&out.quiet, "quiet", "q", false, "print only errors and warnings")
	command.Flags().BoolVarP(&out.verbose, "verbose", "v", false, "log every statement and chunk")
	command.MarkFlagsMutuallyExclusive("quiet", "verbose")
	cobra.CheckErr(command.MarkFlagFilename("report", "json", "csv"))
}

func (a *app) copyCommand() *cobra.Command {
	var flags jobFlags
	var out output
	command := &cobra.Command{
		Use:   "copy SOURCE TARGET",
		Short: "Copy tables, with their keys, indexes and rows",
		Long: `Copy tables, with their keys, indexes and rows, as of one point in time.

The source is only read, and a table that the target already has is refused.
Exit codes: 0 done as planned; 1 failed or refused; 2 wrong usage;
3 all rows copied, but a planned object failed; 130 interrupted.`,
		Example: `  decant copy mysql://app@db1/shop postgres://app@db2/shop
  decant copy postgres://app@db2/shop shop.db --table 'order*' --without indexes`,
		Args: arguments(2, 2),
		RunE: a.run(func(ctx context.Context, args []string) error {
			j, err := flags.build(args)
			if err != nil {
				return err
			}
			return a.copy(ctx, j, out)
		}),
	}
	flags.register(command)
	out.register(command)
	return command
}

func (a *app) copy(ctx context.Context, j decant.Job, out output) error {
	save, err := prepareReport(out.report)
	if err != nil {
		return err
	}
	display := a.display(out)
	result, err := decant.Copy(ctx, j, decant.WithEvents(display.handle), a.passwordPrompt(ctx))
	display.close()
	// A run that was refused has nothing to add up.
	var refused *decant.RefusedError
	if result.Plan != nil && !out.quiet && !errors.As(err, &refused) {
		err = errors.Join(err, result.WriteSummary(a.stdout))
	}
	return errors.Join(err, save(result))
}

// prepareReport finds out before the run, and not after it, that its report cannot be written.
func prepareReport(path string) (save func(*decant.Report) error, err error) {
	var write func(*decant.Report, io.Writer) error
	switch strings.ToLower(filepath.Ext(path)) {
	case ".json":
		write = func(r *decant.Report, w io.Writer) error { return report.WriteJSON(w, r) }
	case ".csv":
		write = (*decant.Report).WriteCSV
	default:
		if path != "" {
			return nil, job.Usagef("--report %q must end in .json or .csv", path)
		}
		return func(*decant.Report) error { return nil }, nil
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, fmt.Errorf("--report: %w", err)
	}
	return func(r *decant.Report) error {
		if err := errors.Join(write(r, file), file.Close()); err != nil {
			return fmt.Errorf("--report: %w", err)
		}
		return nil
	}, nil
}
