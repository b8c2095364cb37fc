package postgres

import (
	"context"
	"encoding/hex"
	"errors"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/decantdb/decant/db/kit/script"
	"github.com/decantdb/decant/db/kit/session"
	"github.com/decantdb/decant/dialect/postgres"
	"github.com/decantdb/decant/endpoint"
)

// Within returns a target that works inside the transaction which is open on pg; for a pgx.Tx, that is
// tx.Conn().PgConn(). It never ends the transaction or closes the connection. Each call is a savepoint, after which
// the settings are as before. If its context ends, the statement is cancelled and the transaction stays usable.
// The connection must not be used otherwise during a call.
func Within(ctx context.Context, pg *pgconn.PgConn) (endpoint.Target, error) {
	c := newConn(pg)
	c.writes, c.lent = true, true
	t := &lentTarget{Lent: session.Lend(c.borrow)}
	err := t.Transact(ctx, func(endpoint.Session) (err error) {
		t.server, err = c.describe(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	return t, nil
}

type lentTarget struct {
	session.Lent
	server
}

// borrow runs work in a savepoint, with decant's settings.
func (c *conn) borrow(ctx context.Context, work func(endpoint.Session) error) error {
	switch {
	case c.pg.TxStatus() == idle:
		return endpoint.ErrNoTransaction
	case c.pg.TxStatus() == aborted:
		return errAborted
	}
	tx := &transaction{conn: c, loan: &loan{local: map[string]bool{}}}
	err := tx.Transact(ctx, func(endpoint.Session) (err error) {
		if tx.loan.before, err = c.settings(ctx, allSettings); err != nil {
			return err
		}
		if err := tx.Exec(ctx, c.own()); err != nil {
			return err
		}
		tx.changed = false
		if err := work(tx); err != nil {
			return err
		}
		return tx.giveBack(ctx)
	})
	// What ends the savepoint is still queued.
	if failed := tx.prepare(context.WithoutCancel(ctx)); failed != nil && !errors.Is(err, endpoint.ErrConnection) {
		return errors.Join(err, failed)
	}
	return err
}

// A loan knows the owner's settings.
type loan struct {
	before map[string]string
	// local holds the names that were only set with SET LOCAL.
	local map[string]bool
}

const allSettings = `(SELECT name, setting FROM pg_catalog.pg_settings WHERE context IN ('user', 'superuser')
	UNION ALL SELECT 'role', pg_catalog.current_setting('role'))`

// settings reads a relation of names and values, in any client encoding.
func (c *conn) settings(ctx context.Context, from string) (map[string]string, error) {
	rows, err := c.query(ctx, "SELECT lower(name), encode(convert_to(setting, 'UTF8'), 'hex') FROM "+from+" s (name, setting)")
	values := map[string]string{}
	for _, r := range rows {
		value, _ := hex.DecodeString(r[1]) // the server encoded it
		values[r[0]] = string(value)
	}
	return values, err
}

var plainSet = regexp.MustCompile(`(?is)^(?:\s|--[^\n]*\n|/\*[^*]*\*/)*SET\s+(?:SESSION\s+|LOCAL\s+)?(([\w.]+)(?:\s*=|\s+TO\b).*)`)

// localize turns each SET into SET LOCAL. Setting the old value again would not do: if
// the owner had given that with SET LOCAL, it would then outlast the owner's transaction.
func (t *transaction) localize(ctx context.Context, statements []script.Statement) (texts []string, _ error) {
	for _, s := range statements {
		m := plainSet.FindStringSubmatch(s.Text)
		if m == nil {
			texts = append(texts, s.Text)
			continue
		}
		name := strings.ToLower(m[2])
		// An application's own settings are not listed.
		if _, known := t.loan.before[name]; !known && strings.Contains(name, ".") && t.version.AtLeast(9, 6) {
			found, err := t.settings(ctx, "(SELECT "+postgres.String(name)+"::text, pg_catalog.current_setting("+postgres.String(name)+", true))")
			if err != nil {
				return nil, err
			}
			t.loan.before[name] = found[name]
		}
		t.loan.local[name], texts = true, append(texts, "SET LOCAL "+m[1])
	}
	return texts, nil
}

// giveBack restores the settings after work that succeeded. A rollback does that by itself.
func (t *transaction) giveBack(ctx context.Context) error {
	now, err := t.settings(ctx, allSettings)
	if err != nil {
		return err
	}
	restore := func(name string) string { return setConfig(name, t.loan.before[name], t.loan.local[name]) }
	var calls []string
	// The role comes first, as it decides who may set the others.
	if now["role"] != t.loan.before["role"] {
		calls = append(calls, restore("role"))
	}
	for name, value := range t.loan.before {
		if current, listed := now[name]; name != "role" && (current != value || !listed) && (listed || t.loan.local[name]) {
			calls = append(calls, restore(name))
		}
	}
	return t.exec(ctx, "SELECT "+strings.Join(append(calls, "1"), ", "))
}

// guard returns the context in which to run a statement, and a function to call after it. The driver
// closes a connection whose context ends, so on one that is lent the statement is cancelled instead.
func (c *conn) guard(ctx context.Context) (_ context.Context, done func()) {
	if !c.lent {
		return ctx, func() {}
	}
	sent := make(chan struct{})
	keep := context.AfterFunc(ctx, func() {
		defer close(sent)
		c.cancel(ctx)
	})
	return context.WithoutCancel(ctx), func() {
		if !keep() {
			<-sent // or it might hit the next statement
		}
	}
}
