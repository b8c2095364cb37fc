package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/render"
	"github.com/decantdb/decant/internal/report"
	"github.com/decantdb/decant/internal/saved"
	"github.com/decantdb/decant/job"
)

func (a *app) connectionsCommand() *cobra.Command {
	list := a.withStore(a.listConnections)
	command := &cobra.Command{
		Use:   "connections",
		Short: "List, add and remove the names that stand for addresses",
		Long: `List, add and remove saved connections. A name works wherever a command or a job file
takes an address, and in decant ui. Passwords go into the system's keyring, or are asked for.`,
		Example: `  decant connections add prod postgres://app@db1/shop --ask-password
  decant connections add warehouse ./shop.duckdb
  decant copy prod warehouse`,
		Args: cobra.NoArgs,
		RunE: list,
	}
	command.AddCommand(&cobra.Command{Use: "list", Short: "List them, without passwords", Args: cobra.NoArgs, RunE: list}, a.addConnectionCommand(), &cobra.Command{
		Use: "remove NAME", Short: "Forget one, and its password", Args: cobra.ExactArgs(1),
		RunE: a.withStore(func(_ context.Context, store *saved.Store, args []string) error {
			return a.warnOfKeyring(store.Remove(args[0]))
		}),
	})
	return command
}

func (a *app) withStore(work func(context.Context, *saved.Store, []string) error) func(*cobra.Command, []string) error {
	return a.run(func(ctx context.Context, args []string) error {
		store, err := saved.Default()
		if err != nil {
			return err
		}
		return work(ctx, store, args)
	})
}

func (a *app) listConnections(_ context.Context, store *saved.Store, _ []string) error {
	all, err := store.List()
	if err != nil {
		return err
	} else if len(all) == 0 {
		fmt.Fprintln(a.stderr, "None is saved. To add one: decant connections add NAME ADDRESS")
		return nil
	}
	out, _ := render.New(a.stdout, "table", isTerminal(a.stdout)) // it is a format
	out.Begin([]render.Column{{Name: "name"}, {Name: "password"}, {Name: "address"}})
	for _, c := range all {
		password := ""
		if c.Item != "" {
			password = "keyring"
		} else if c.HasLogin() || c.Secrets() != nil {
			password = "asked for"
		}
		_ = out.Row([]any{c.Name, password, c.Address}) // End returns it
	}
	return unlessUnread(out.End(true))
}

func (a *app) addConnectionCommand() *cobra.Command {
	var ask, replace bool
	command := &cobra.Command{
		Use: "add NAME ADDRESS", Short: "Save an address under a name", Args: arguments(2),
		RunE: a.withStore(func(ctx context.Context, store *saved.Store, args []string) (err error) {
			draft := saved.Draft{Name: args[0], Address: args[1], Keep: true}
			_, unknown := store.Get(draft.Name)
			if unknown == nil && replace {
				draft.Replaces = draft.Name
			}
			if ask {
				if draft.Password, err = a.newPassword(ctx); err != nil {
					return err
				}
			}
			c, err := store.Save(draft)
			if errors.Is(err, endpoint.ErrExists) && unknown != nil {
				return fmt.Errorf("%w: choose another name, or spell it as it is saved to --replace it", err)
			} else if errors.Is(err, endpoint.ErrExists) {
				return fmt.Errorf("%w: --replace puts this one in its place", err)
			} else if c.Name != "" {
				fmt.Fprintf(a.stderr, "saved %s as %s\n", report.OneLine(c.Address), c.Name)
			}
			return a.warnOfKeyring(err)
		}),
	}
	command.Flags().BoolVar(&ask, "ask-password", false, "read the password from the terminal, or from the first line of standard input")
	command.Flags().BoolVar(&replace, "replace", false, "replace a connection of that name; its password stays only if the address does")
	return command
}

const maxPasswordBytes = 64 << 10

func (a *app) newPassword(ctx context.Context) (string, error) {
	if isTerminal(os.Stdin) {
		return a.askSecret(ctx, "Password")
	}
	line, err := bufio.NewReaderSize(os.Stdin, maxPasswordBytes).ReadSlice('\n')
	if password := strings.TrimRight(string(line), "\r\n"); password != "" && (err == nil || errors.Is(err, io.EOF)) {
		return password, nil
	}
	return "", job.Usagef("--ask-password found no line of up to %d kB on standard input", maxPasswordBytes>>10)
}

// warnOfKeyring returns any other error.
func (a *app) warnOfKeyring(err error) error {
	if !errors.As(err, new(*saved.KeyringError)) {
		return err
	}
	fmt.Fprintln(a.stderr, "warning:", report.OneLine(err.Error()))
	return nil
}
