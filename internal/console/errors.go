package console

import (
	"context"
	"errors"
	"fmt"
)

// ErrUncommitted is a connection that was closed within a transaction.
var ErrUncommitted = errors.New("a transaction was left open, so it was rolled back: add COMMIT")

var (
	errClosed = errors.New("the connection is closed")
	errBusy   = errors.New("the connection still has the rows of a query: close them first")
)

const rolledBackNote = "The open transaction was rolled back."

// A StatementError is the statement at which a script stopped. Those after it have not run.
type StatementError struct {
	// Number and Line count from 1. Line is where the statement starts.
	Number, Line int
	Err          error
	// RolledBack means that the transaction which the script had begun was rolled back.
	RolledBack bool
	// Ended means that the engine itself ended the open transaction, as on a deadlock, a failed COMMIT or a lost connection.
	Ended bool
}

func (e *StatementError) Error() string {
	reason := e.Err.Error()
	if errors.Is(e.Err, context.Canceled) {
		reason = "interrupted"
	}
	switch {
	case e.RolledBack:
		reason += "\n" + rolledBackNote
	case e.Ended:
		reason += "\nThe database ended the open transaction at this statement."
	}
	return fmt.Sprintf("statement %d at line %d: %s", e.Number, e.Line, reason)
}

func (e *StatementError) Unwrap() error { return e.Err }
