package postgres

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/kit/script"
	"github.com/decantdb/decant/db/kit/session"
	"github.com/decantdb/decant/endpoint"
)

// The states of a session, other than within a sound transaction.
const (
	idle    = 'I'
	aborted = 'E'
)

var syntax = script.Syntax{
	Comment: regexp.MustCompile(`^--.*`),
	Quoted:  regexp.MustCompile(`(?s)^([Ee]'([^'\\]|\\.|'')*'|'[^']*'|"[^"]*")`),
	Nested:  true, Dollars: true,
}

// A transaction is the endpoint.Session within Transact.
type transaction struct {
	*conn
	depth int
	// changed means that the session may no longer have its settings.
	changed bool
	// loan is set if the transaction belongs to the library's caller.
	loan *loan
}

var errAborted = errors.New("the transaction cannot go on after a failed statement")

// sound fails if a failure has not been undone. COMMIT would roll back then, without an error.
func (t *transaction) sound() error {
	if t.pg.TxStatus() == aborted && len(t.queued) == 0 {
		return errAborted
	}
	return nil
}

func (t *transaction) commit(ctx context.Context) error {
	if err := t.sound(); err != nil {
		return err
	}
	if !t.changed {
		return t.exec(ctx, "COMMIT")
	}
	commitAt := len(t.queued)
	results, err := t.run(ctx, "COMMIT; "+t.reset())
	if err != nil && len(results) > commitAt && results[commitAt].CommandTag.String() == "COMMIT" {
		t.abandon() // only the reset failed
		return nil
	}
	return err
}

func (t *transaction) Transact(ctx context.Context, work func(endpoint.Session) error) error {
	if err := t.sound(); err != nil {
		return err
	}
	t.depth++
	defer func() { t.depth-- }()
	savepoint := "SAVEPOINT " + session.Savepoint(t.depth)
	t.queued = append(t.queued, savepoint)
	err := work(t)
	if err == nil {
		err = errors.Join(t.sound(), ctx.Err())
	}
	switch last := len(t.queued) - 1; {
	case last >= 0 && t.queued[last] == savepoint:
		t.queued = t.queued[:last]
	case err == nil:
		t.queued = append(t.queued, "RELEASE "+savepoint)
	default:
		t.queued = append(t.queued, "ROLLBACK TO "+savepoint, "RELEASE "+savepoint)
	}
	return err
}

// prepare readies the session for the caller's SQL. A syntax error in that keeps all that is sent
// with it from running, which must not happen to a savepoint.
func (t *transaction) prepare(ctx context.Context) error {
	if slices.ContainsFunc(t.queued, func(sql string) bool { return strings.Contains(sql, "SAVEPOINT") }) {
		return t.exec(ctx, "")
	}
	return nil
}

var rowStatement = regexp.MustCompile(`(?i)^(INSERT|UPDATE|DELETE)\b`)

func (t *transaction) Exec(ctx context.Context, statements ...string) error {
	each := syntax.Split(statements...)
	if err := script.RefuseEnding(each); err != nil {
		return err
	}
	if err := t.prepare(ctx); err != nil {
		return err
	}
	t.changed = t.changed || slices.ContainsFunc(each, func(s script.Statement) bool {
		return !rowStatement.MatchString(s.Code) || strings.Contains(strings.ToLower(s.Code), "set_config")
	})
	var err error
	if t.loan != nil {
		if statements, err = t.localize(ctx, each); err != nil {
			return err
		}
	}
	err = t.exec(ctx, strings.Join(statements, "\n;"))
	if err == nil && t.pg.TxStatus() == idle {
		t.abandon() // whatever followed would commit
		return script.ErrEnded
	}
	return err
}

func (t *transaction) Query(ctx context.Context, sql string) ([][]string, error) {
	if err := t.prepare(ctx); err != nil {
		return nil, err
	}
	return t.query(ctx, sql)
}

func (t *transaction) Empty(ctx context.Context, table catalog.Name) (bool, error) {
	return session.Empty(ctx, t, quoter.Qualify(table))
}

func (t *transaction) Inspect(ctx context.Context, schemas []string) (*catalog.Catalog, error) {
	schemas = slices.DeleteFunc(slices.Clone(schemas), func(s string) bool { return s == "" })
	tables, err := t.relations(ctx, schemas)
	if err != nil {
		return nil, err
	}
	home := ""
	if len(schemas) == 1 {
		home = schemas[0]
	}
	in, err := inspect(ctx, t.conn, home, slices.DeleteFunc(tables, func(r endpoint.Relation) bool { return r.View }), false)
	if err != nil {
		return nil, err
	}
	return in.catalog, nil
}
