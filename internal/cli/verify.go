package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/decantdb/decant"
)

func (a *app) verifyCommand() *cobra.Command {
	var flags jobFlags
	var out output
	command := &cobra.Command{
		Use:   "verify SOURCE TARGET",
		Short: "Compare every value of a copy with its source",
		Long: `Compare every value of a copy with its source, and show the rows that differ.

Give it the flags that the copy had. Both sides are only read.
Exit codes: 0 no differences; 1 failed; 2 wrong usage; 4 differences; 130 interrupted.`,
		Example: `  decant verify mysql://app@db1/shop postgres://app@db2/shop
  decant verify shop.db postgres://app@db2/shop --table orders --if-exists upsert`,
		Args: arguments(2),
		RunE: a.run(func(ctx context.Context, args []string) error {
			j, err := flags.build(args)
			if err != nil {
				return err
			}
			return a.carryOut(ctx, decant.Verify, j, out)
		}),
	}
	flags.register(command)
	out.register(command)
	return command
}
