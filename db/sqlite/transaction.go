package sqlite

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/kit/script"
	"github.com/decantdb/decant/db/kit/session"
	"github.com/decantdb/decant/endpoint"
)

var syntax = script.Syntax{
	Comment: regexp.MustCompile(`^(--.*|(?s:/\*.*?(\*/|$)))`),
	Quoted:  regexp.MustCompile(`^('[^']*'|"[^"]*"|\[[^\]]*\]|` + "`[^`]*`)"),
}

// A transaction is the endpoint.Session within Transact.
type transaction struct {
	*conn
	depth int
	// changed means that the connection may no longer be as it was opened.
	changed bool
	// saved holds the settings that a lent connection must get back.
	saved []endpoint.Setting
}

// usable fails once SQLite has rolled back by itself, as on a full disk: a further statement would commit.
func (t *transaction) usable(ctx context.Context) error {
	if err := ctx.Err(); err != nil || !t.db.GetAutocommit() {
		return err
	}
	return script.ErrEnded
}

func (t *transaction) run(ctx context.Context, sql string) error {
	if err := t.usable(ctx); err != nil {
		return err
	}
	return t.exec(ctx, sql)
}

func (t *transaction) Transact(ctx context.Context, work func(endpoint.Session) error) error {
	t.depth++
	defer func() { t.depth-- }()
	savepoint := "SAVEPOINT " + session.Savepoint(t.depth)
	if err := t.run(ctx, savepoint); err != nil {
		return err
	}
	err := work(t)
	if err == nil {
		if err = t.run(ctx, "RELEASE "+savepoint); err == nil {
			return nil
		}
	}
	failed := t.run(context.WithoutCancel(ctx), "ROLLBACK TO "+savepoint+"; RELEASE "+savepoint)
	if refused, ok := errors.AsType[*endpoint.RowError](err); ok && failed != nil {
		return fmt.Errorf("%s: %w", refused.Message, failed) // the other rows are gone too
	}
	return err
}

var changesConnection = regexp.MustCompile(`(?i)^(PRAGMA|ATTACH|CREATE\s+TEMP)`)

func (t *transaction) Exec(ctx context.Context, statements ...string) error {
	each := syntax.Split(statements...)
	if err := script.RefuseEnding(each); err != nil {
		return err
	}
	if err := t.savePragmas(ctx, each); err != nil {
		return err
	}
	t.changed = t.changed || slices.ContainsFunc(each, func(s script.Statement) bool { return changesConnection.MatchString(s.Code) })
	for _, sql := range statements {
		if err := t.run(ctx, sql); err != nil {
			return err
		}
	}
	return t.usable(ctx)
}

func (t *transaction) Query(ctx context.Context, sql string) ([][]string, error) {
	if err := t.usable(ctx); err != nil {
		return nil, err
	}
	return t.query(ctx, sql)
}

func (t *transaction) Empty(ctx context.Context, table catalog.Name) (bool, error) {
	return session.Empty(ctx, t, quoter.Qualify(table))
}

func (t *transaction) Inspect(ctx context.Context, _ []string) (*catalog.Catalog, error) {
	return t.inspectTarget(ctx)
}

func (c *conn) inspectTarget(ctx context.Context) (*catalog.Catalog, error) {
	tables, err := c.relations(ctx)
	if err != nil {
		return nil, err
	}
	described, _, err := inspect(ctx, c, slices.DeleteFunc(tables, func(r endpoint.Relation) bool { return r.View }), false)
	return described, err
}
