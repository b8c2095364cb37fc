package cli

import (
	"context"
	"fmt"
	"os"

	"golang.org/x/term"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/report"
)

// passwordPrompt asks for a missing password, if there is someone to ask.
func (a *app) passwordPrompt(ctx context.Context) decant.Option {
	if !isTerminal(os.Stdin) || !isTerminal(a.stderr) {
		return decant.WithPassword(nil)
	}
	return decant.WithPassword(func(address string) (string, error) {
		if password, asked := a.passwords[address]; asked {
			return password, nil
		}
		input := int(os.Stdin.Fd())
		state, err := term.GetState(input)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(a.stderr, "Password for %s: ", report.OneLine(address))
		defer fmt.Fprintln(a.stderr)
		var password []byte
		typed := make(chan error, 1)
		go func() {
			var err error
			password, err = term.ReadPassword(input)
			typed <- err
		}()
		select {
		case err := <-typed:
			if err == nil {
				a.passwords[address] = string(password)
			}
			return string(password), err
		case <-ctx.Done():
			// The read cannot be cancelled, and would leave the terminal without its echo.
			_ = term.Restore(input, state)
			return "", ctx.Err()
		}
	})
}
