package sqlite

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/kit/script"
	"github.com/decantdb/decant/db/kit/session"
	"github.com/decantdb/decant/endpoint"
)

// Within returns a target that works inside the transaction which is open on db. It never ends the transaction or
// closes the connection. Each call is a savepoint, after which the settings are as before. If its context ends, the
// running statement is let finish, as SQLite would roll back all of the transaction to interrupt it.
// The connection must not be used otherwise during a call.
func Within(ctx context.Context, db *sqlite3.Conn) (endpoint.Target, error) {
	c := &conn{db: db, writes: true, lent: true}
	t := &lentTarget{Lent: session.Lend(c.borrow)}
	if err := t.Transact(ctx, func(endpoint.Session) error { return c.greet(ctx) }); err != nil {
		return nil, err
	}
	t.engine = c.engine
	return t, nil
}

type lentTarget struct {
	session.Lent
	engine catalog.Engine
}

func (t *lentTarget) Engine() catalog.Engine { return t.engine }
func (t *lentTarget) Schema() string         { return "" }
func (t *lentTarget) Identity() []string     { return nil }

// borrow runs work in a savepoint, with decant's settings. PRAGMA foreign_keys would do nothing in a transaction.
func (c *conn) borrow(ctx context.Context, work func(endpoint.Session) error) (err error) {
	if c.db.GetAutocommit() {
		return endpoint.ErrNoTransaction
	}
	for option, value := range map[sqlite3.DBConfig]bool{sqlite3.DBCONFIG_ENABLE_FKEY: false, sqlite3.DBCONFIG_DQS_DDL: true, sqlite3.DBCONFIG_DQS_DML: true} {
		before, err := c.db.Config(option)
		if err == nil {
			_, err = c.db.Config(option, value)
		}
		if err != nil {
			return explain(err)
		}
		defer c.db.Config(option, before) //nolint:errcheck // It has just taken this option.
	}
	tx := &transaction{conn: c}
	err = tx.Transact(ctx, work)
	for _, s := range slices.Backward(tx.saved) {
		err = cmp.Or(err, c.exec(context.WithoutCancel(ctx), pragma(s)))
	}
	return err
}

var setsPragma = regexp.MustCompile(`(?i)^PRAGMA\s+(?:main\.)?(\w+)\s*=`)

// savePragmas notes the settings that statements would change. Those that the file holds are part of the work.
func (t *transaction) savePragmas(ctx context.Context, statements []script.Statement) error {
	for _, s := range statements {
		m := setsPragma.FindStringSubmatch(s.Code)
		if !t.lent || m == nil || slices.Contains([]string{"user_version", "application_id", "schema_version"}, strings.ToLower(m[1])) {
			continue
		}
		rows, err := t.Query(ctx, "PRAGMA "+m[1])
		if err != nil {
			return err
		}
		if len(rows) == 1 && len(rows[0]) == 1 {
			t.saved = append(t.saved, endpoint.Setting{Name: m[1], Value: rows[0][0]})
		}
	}
	return nil
}
