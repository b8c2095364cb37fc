package mysql

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	wire "github.com/go-mysql-org/go-mysql/mysql"

	"github.com/decantdb/decant/db/kit/script"
	"github.com/decantdb/decant/db/kit/session"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/dialect/mysql"
	"github.com/decantdb/decant/endpoint"
)

// Within returns a target that works inside tx, which may be of any driver for MySQL. It never ends the transaction,
// and so refuses the statements that would, such as CREATE TABLE. Each call is a savepoint, after which the settings
// are as before. If its context ends, the running statement is let finish, and the transaction stays usable.
// tx must not be used otherwise during a call.
func Within(ctx context.Context, tx *sql.Tx) (endpoint.Target, error) {
	c := &conn{lent: tx, writes: true}
	t := &lentTarget{}
	t.Lent = session.Lend(func(ctx context.Context, work func(endpoint.Session) error) error {
		return (&transaction{conn: c, server: &t.server}).borrow(ctx, work)
	})
	// Outside a transaction, a savepoint is gone at once.
	err := c.exec(ctx, "SAVEPOINT decant_probe", "RELEASE SAVEPOINT decant_probe")
	if errors.Is(err, endpoint.ErrMissing) || errors.Is(err, sql.ErrTxDone) {
		return nil, endpoint.ErrNoTransaction
	}
	if err == nil {
		err = c.greet(ctx)
	}
	if err == nil {
		err = t.Transact(ctx, func(endpoint.Session) (err error) {
			if err := c.greet(ctx); err != nil { // again, for the database's name in UTF-8
				return err
			}
			t.server, err = c.describe(ctx)
			return err
		})
	}
	if err != nil {
		return nil, err
	}
	t.loadsFiles = false
	return t, nil
}

type lentTarget struct {
	session.Lent
	server
}

// borrow runs work in a savepoint, with decant's settings.
func (t *transaction) borrow(ctx context.Context, work func(endpoint.Session) error) error {
	t.notes = ""
	err := t.save(ctx, "character_set_client", "character_set_results", "collation_connection", "time_zone", "foreign_key_checks", "sql_mode",
		"sql_notes", "sql_select_limit", "sql_quote_show_create", dialect.If(t.has("8.0", ""), "information_schema_stats_expiry"))
	if err != nil {
		return err
	}
	if err = t.exec(ctx, mysql.Session+", "+t.wholeAnswers()); err == nil {
		err = t.Transact(ctx, work)
	}
	ctx = context.WithoutCancel(ctx)
	restore := dialect.Join(t.saved, func(name string) string { return fmt.Sprintf("%s = @decant_%[1]s", name) })
	forget := dialect.Join(t.saved, func(name string) string { return "@decant_" + name + " = NULL" })
	return cmp.Or(err, t.dropTemporary(ctx, 0), t.exec(ctx, "SET SESSION "+restore, "SET "+forget))
}

// save keeps settings in user variables, which keep their types too.
func (t *transaction) save(ctx context.Context, names ...string) error {
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" || slices.Contains(t.saved, name) })
	if len(names) == 0 {
		return nil
	}
	err := t.exec(ctx, "SET "+dialect.Join(names, func(name string) string { return fmt.Sprintf("@decant_%s = @@session.%[1]s", name) }))
	if err == nil {
		t.saved = append(t.saved, names...)
	}
	return err
}

var assigned = regexp.MustCompile(`(?i)(?:^SET\s|,)\s*(?:SESSION\s+|LOCAL\s+|@@(?:session\.|local\.)?)?(\w+)\s*:?=`)

// saveAssigned saves the settings that a statement would change. What only looks like one cannot be saved, and need not be.
func (t *transaction) saveAssigned(ctx context.Context, s script.Statement) {
	if t.lent != nil && strings.EqualFold(s.Code[:min(3, len(s.Code))], "SET") {
		for _, m := range assigned.FindAllStringSubmatch(s.Code, -1) {
			_ = t.save(ctx, strings.ToLower(m[1]))
		}
	}
}

var (
	givesRows = regexp.MustCompile(`(?i)^[(\s]*(SELECT|SHOW|WITH)\b`)
	// Drivers have no type of error in common, but print them alike.
	serverText = regexp.MustCompile(`(?is)\berror (\d+)(?: \((\w{5})\))?: (.*)`)
)

// runLent lets a statement outlive ctx: drivers stop one by closing the connection.
func (c *conn) runLent(ctx context.Context, statement string) (r result, err error) {
	ctx = context.WithoutCancel(ctx)
	if givesRows.MatchString(statement) {
		r.rows, err = queryLent(ctx, c.lent, statement)
	} else {
		var done sql.Result
		if done, err = c.lent.ExecContext(ctx, statement); err == nil {
			r.affected, err = done.RowsAffected()
		}
	}
	if err == nil {
		r.warned = true // database/sql does not tell
		return r, nil
	}
	if m := serverText.FindStringSubmatch(err.Error()); m != nil {
		code, _ := strconv.ParseUint(m[1], 10, 16)
		err = &wire.MyError{Code: uint16(code), State: cmp.Or(m[2], wire.MySQLState[uint16(code)]), Message: m[3]}
	} else if c.alive() {
		return result{}, err // the driver's own refusal, as of a statement that is too big
	}
	return result{}, c.explain(err)
}

func queryLent(ctx context.Context, tx *sql.Tx, statement string) (list []row, _ error) {
	rows, err := tx.QueryContext(ctx, statement)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	for err == nil && rows.Next() {
		r, cells := make(row, len(columns)), make([]any, len(columns))
		for i := range r {
			cells[i] = &r[i]
		}
		list, err = append(list, r), rows.Scan(cells...)
	}
	return list, cmp.Or(err, rows.Err())
}

// alive asks the server whether the session is still there.
func (c *conn) alive() bool {
	if c.lent == nil {
		return c.client.Ping() == nil
	}
	_, err := c.lent.ExecContext(context.Background(), "DO 0")
	return err == nil
}
