package endpoint

import (
	"errors"
	"fmt"
	"io/fs"
	"runtime/debug"
	"strings"
)

// Errors that endpoints wrap, so that the core can act on them.
var (
	// ErrLogin is a server's refusal of the user or the password.
	ErrLogin = errors.New("login refused")
	// ErrConnection is a connection that could not be made, or was lost.
	ErrConnection = errors.New("connection failed")
	// ErrSnapshotLost, beside ErrConnection, means that a snapshot can be read no more.
	ErrSnapshotLost = errors.New("the snapshot is lost")
	// ErrGone, beside ErrConnection, means that no new connection will work either, so that only a new run can go on.
	ErrGone = errors.New("the way to the database is gone")
	// ErrConflict is a deadlock or the like: the transaction is over, and may succeed when it runs again.
	ErrConflict = errors.New("conflict with another transaction")
	// ErrDenied is a missing privilege, or a database that is read-only.
	ErrDenied = errors.New("not permitted")
	// ErrFull is a lack of disk space.
	ErrFull = errors.New("out of space")
	// ErrExists is an object that was to be made and is there; ErrMissing one that was named and is not.
	ErrExists  = errors.New("exists already")
	ErrMissing = errors.New("does not exist")
	// ErrNoFile is the ErrMissing of a database that is a path.
	ErrNoFile = Mark(Mark(errors.New("there is no such file"), fs.ErrNotExist), ErrMissing)
	// ErrNoTransaction is a connection that was to be used within its owner's transaction, and has none open.
	ErrNoTransaction = errors.New("the connection has no open transaction: begin one first")
	// ErrRowTooBig is a row of more than MaxRowBytes.
	ErrRowTooBig = fmt.Errorf("a row is bigger than decant's limit of %d MiB: leave out the table with --exclude, "+
		"or copy a view of it that omits or divides its biggest values", MaxRowBytes>>20)
)

// MaxRowBytes is the size of the biggest row that can be read, as its source sends it.
const MaxRowBytes = 512 << 20

// Mark returns an error that reads as err, and is also kind.
func Mark(err, kind error) error { return &marked{err, kind} }

type marked struct{ err, kind error }

func (m *marked) Error() string   { return m.err.Error() }
func (m *marked) Unwrap() []error { return []error{m.err, m.kind} }

// Recover, when it is deferred, makes a panic an error, so that a run can still clean up and report.
// Each goroutine that handles rows needs it: a panic there is beyond its caller's reach, and would end the process.
func Recover(err *error) {
	if p := recover(); p != nil {
		*err = fmt.Errorf("internal error, please report it: %v\n%s", p, debug.Stack())
	}
}

// Withhold returns err, which gets the kind of classified only from Reveal. It is for an error that the core must not
// take for a target's refusal of a statement: that of a source, which passes through Write, or of a new connection.
func Withhold(err, classified error) error {
	for _, kind := range []error{ErrDenied, ErrMissing} {
		if errors.Is(classified, kind) {
			return &withheld{err, kind}
		}
	}
	return err
}

type withheld struct {
	error
	kind error
}

func (w *withheld) Unwrap() error { return w.error }

// Reveal marks the error that has ended a run with the kind that was withheld, if any.
func Reveal(err error) error {
	if w, ok := errors.AsType[*withheld](err); ok {
		return Mark(err, w.kind)
	}
	return err
}

// A RowError is a target's refusal of a row for its values: the same statement would succeed without that row.
type RowError struct {
	// Row counts from 1 among the rows of a Write; 0 if the target does not say.
	Row int64
	// Column is the one at fault, or Constraint the rule, as far as the target says.
	Column, Constraint string
	// Orphan means that the row's parent is missing.
	Orphan  bool
	Message string
}

func (e *RowError) Error() string { return e.Message }

// An AmbiguousError is a column of a file whose values can be read in two ways.
type AmbiguousError struct {
	Column string
	// Doubt gives a value with its line and both readings, and Advice the flag that chooses.
	Doubt, Advice string
	// Readings are the same advice for a program.
	Readings []Reading
}

// A Reading is a Flag with the Value that settles a doubt, and the Meaning that the doubtful value then has.
type Reading struct{ Meaning, Flag, Value string }

// AsText is the Reading that keeps a column as it is written.
func AsText(column string) Reading {
	return Reading{"Text, as it is written", "--cast", `column "` + strings.ReplaceAll(column, `"`, `""`) + `" to text`}
}

func (e *AmbiguousError) Error() string {
	return fmt.Sprintf("column %q: %s; %s", e.Column, e.Doubt, e.Advice)
}
