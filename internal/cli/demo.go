package cli

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/endpoint"
)

//go:embed shop.sql
var shop string

func (a *app) demoCommand() *cobra.Command {
	var keep bool
	command := &cobra.Command{
		Use:   "demo",
		Short: "Copy a small shop database; needs no server",
		Args:  cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, _ []string) error {
			folder, err := os.MkdirTemp("", "decant-demo-")
			if err != nil {
				return err
			}
			if !keep {
				defer os.RemoveAll(folder)
			}
			j := decant.Job{Source: filepath.Join(folder, "shop.db"), Target: filepath.Join(folder, "copy.db")}
			if err := makeShop(ctx, j.Source); err != nil {
				return fmt.Errorf("make the shop: %w", err)
			}
			fmt.Fprintf(a.stdout, "$ decant copy %s %s\n", j.Source, j.Target)
			if err := a.copy(ctx, j, output{}); err != nil {
				return err
			}
			if keep {
				fmt.Fprintf(a.stdout, "\nTry next:\n  decant inspect %s orders\n  decant plan %[1]s --dialect postgres\n", j.Source)
			} else {
				fmt.Fprintln(a.stdout, "\nBoth files have been removed again; --keep leaves them to try other commands on.")
			}
			return nil
		}),
	}
	command.Flags().BoolVar(&keep, "keep", false, "keep the two databases")
	return command
}

func makeShop(ctx context.Context, path string) error {
	address, err := endpoint.ParseAddress(path)
	if err != nil {
		return err
	}
	target, err := address.OpenTarget(ctx)
	if err != nil {
		return err
	}
	return errors.Join(target.Exec(ctx, shop), target.Close())
}
