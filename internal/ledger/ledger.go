// Package ledger keeps the state of a run in a table of its target, so that the
// record of each step commits with the step itself. docs/resume.md gives the format.
package ledger

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
)

// Errors of an entry.
var (
	// ErrEntered is an entry that is there already: its work has been committed.
	ErrEntered = errors.New("the ledger has this work already")
	// ErrTakenOver is a ledger that is gone.
	ErrTakenOver = errors.New("another run has taken over this one's work, or its ledger was dropped")
)

// A Ledger is a set of entries, each a name with some data. It is safe for concurrent use.
// One without a table only remembers, and writes nothing.
type Ledger struct {
	// Table is where it is kept.
	Table  catalog.Name
	Header Header
	// Unfenced means that a takeover could not shut out the earlier process.
	Unfenced bool

	dialect endpoint.Dialect
	// digest is that of the header.
	digest string
	mu     sync.Mutex
	// entries holds the JSON of those that are committed.
	entries map[string][]byte
}

// InMemory returns a ledger without a table.
func InMemory(header Header) *Ledger {
	return &Ledger{Header: header, entries: map[string][]byte{}}
}

// Durable reports whether the ledger outlives the process.
func (l *Ledger) Durable() bool { return l.Table.Name != "" }

// Has reports whether an entry is committed.
func (l *Ledger) Has(entry string) bool { return l.Get(entry, nil) }

// Get reads an entry's data into v, unless that is nil. It reports whether there is such an entry that can be read.
func (l *Ledger) Get(entry string, v any) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	data, ok := l.entries[entry]
	return ok && (v == nil || json.Unmarshal(data, v) == nil)
}

// List returns the entries that start with prefix, in order.
func (l *Ledger) List(prefix string) []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(l.entries)), func(entry string) bool { return !strings.HasPrefix(entry, prefix) })
}

// Enter writes an entry. As the first statement of a transaction it also waits for any other
// attempt at the same work to end, and keeps the ledger from being taken over until its own does.
func (l *Ledger) Enter(ctx context.Context, s endpoint.Session, entry string, data any) error {
	if !l.Durable() {
		return nil
	}
	var err error
	if journal, ok := s.(endpoint.Journal); ok {
		err = l.explain(journal.Enter(ctx, l.Table, entry, text(encode(data))))
	} else {
		first, rest := l.divide(entry, encode(data))
		err = l.exec(ctx, s, append([]string{l.insert(entry, first)}, rest...)...)
	}
	return entered(err)
}

// EnterAll is Enter for entries without data, in one call of a session whose dialect has Bundles.
func (l *Ledger) EnterAll(ctx context.Context, s endpoint.Session, entries []string) error {
	sql := make([]string, len(entries))
	for i, entry := range entries {
		sql[i] = l.Entering(entry)
	}
	return entered(l.exec(ctx, s, sql...))
}

// Entering returns the statement that writes an entry without data.
func (l *Ledger) Entering(entry string) string { return l.insert(entry, text(encode(nil))) }

// CountEntered asks the target how many of some entries it has.
func (l *Ledger) CountEntered(ctx context.Context, s endpoint.Session, entries []string) (int, error) {
	r := sqlRecorder{l.dialect}
	rows, err := s.Query(ctx, fmt.Sprintf("%s WHERE %s IN (%s)", r.Select(l.Table, []string{entryColumn}), l.dialect.Quote(entryColumn), dialect.Join(entries, r.literal)))
	return len(rows), l.explain(err)
}

func entered(err error) error {
	if _, taken := errors.AsType[*endpoint.RowError](err); taken {
		return ErrEntered
	}
	return err
}

// Amend gives new data to an entry that the same transaction has entered.
func (l *Ledger) Amend(ctx context.Context, s endpoint.Session, entry string, data any) error {
	if !l.Durable() {
		return nil
	} else if journal, ok := s.(endpoint.Journal); ok {
		journal.Amend(text(encode(data)))
		return nil
	}
	return l.AmendAll(ctx, s, []string{entry}, []any{data})
}

// AmendAll is to Amend what EnterAll is to Enter.
func (l *Ledger) AmendAll(ctx context.Context, s endpoint.Session, entries []string, data []any) error {
	var sql []string
	for i, entry := range entries {
		first, rest := l.divide(entry, encode(data[i]))
		sql = append(append(sql, rest...), sqlRecorder{l.dialect}.amend(l.Table, entry, first))
	}
	return l.exec(ctx, s, sql...)
}

// Check returns ErrTakenOver if the ledger is no longer this run's.
func (l *Ledger) Check(ctx context.Context, s endpoint.Session) error {
	if !l.Durable() {
		return nil
	}
	_, err := s.Empty(ctx, l.Table)
	if errors.Is(err, endpoint.ErrMissing) {
		return ErrTakenOver
	}
	return err
}

// Committed takes note that the transaction which wrote an entry has committed.
func (l *Ledger) Committed(entry string, data any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.entries[entry] = encode(data)
}

// Put writes an entry on its own, unless it is there.
func (l *Ledger) Put(ctx context.Context, s endpoint.Session, entry string, data any) error {
	if l.Has(entry) {
		return nil
	}
	err := l.Enter(ctx, s, entry, data)
	if err != nil && !errors.Is(err, ErrEntered) {
		return err
	}
	l.Committed(entry, data)
	return nil
}

// Forget removes entries.
func (l *Ledger) Forget(ctx context.Context, s endpoint.Session, entries ...string) error {
	const atOnce = 500
	for some := range slices.Chunk(entries, atOnce) {
		if l.Durable() {
			if err := l.exec(ctx, s, recorderOf(l.dialect).Remove(l.Table, entryColumn, some)); err != nil {
				return err
			}
		}
		l.mu.Lock()
		for _, entry := range some {
			delete(l.entries, entry)
		}
		l.mu.Unlock()
	}
	return nil
}

// Recover undoes the work that is not committed, in a target that does not do so by itself.
func (l *Ledger) Recover(ctx context.Context, s endpoint.Session) error {
	if journal, ok := s.(endpoint.Journal); ok && l.Durable() {
		return journal.Recover(ctx, l.Table)
	}
	return nil
}

func (l *Ledger) exec(ctx context.Context, s endpoint.Session, sql ...string) error {
	return l.explain(s.Exec(ctx, sql...))
}

func (l *Ledger) explain(err error) error {
	switch {
	case errors.Is(err, endpoint.ErrMissing):
		return ErrTakenOver
	case err != nil:
		return fmt.Errorf("write the ledger %s: %w", l.Table, err)
	}
	return nil
}

func (l *Ledger) insert(entry, data string) string {
	return recorderOf(l.dialect).Insert(l.Table, entryColumns, []string{entry, data})
}

// text writes data so that no character set or setting of the session can change it.
func text(data []byte) string { return base64.StdEncoding.EncodeToString(data) }

func encode(data any) []byte {
	text, err := json.Marshal(data)
	if err != nil {
		panic(err) // entries are plain data
	}
	return text
}
