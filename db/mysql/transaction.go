package mysql

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/kit/script"
	"github.com/decantdb/decant/db/kit/session"
	"github.com/decantdb/decant/endpoint"
)

// A transaction is the endpoint.Session within Transact.
type transaction struct {
	*conn
	server *server
	depth  int
	// over is why the transaction has ended early. A further statement would commit by itself.
	over error
	// changed means that the session may no longer have its settings.
	changed bool
	// checksKeys means that foreign_key_checks was set; temporary names the tables that were made. No rollback undoes either.
	checksKeys bool
	temporary  []string
	// saved names the settings that a lent session must get back.
	saved []string
}

func (t *transaction) run(ctx context.Context, sql string) (result, error) {
	if t.over != nil {
		return result{}, t.over
	}
	r, err := t.conn.run(ctx, sql)
	return r, t.note(err)
}

// note remembers an error that has ended the transaction, and returns any.
func (t *transaction) note(err error) error {
	if errors.Is(err, endpoint.ErrConflict) {
		t.over = err
	}
	return err
}

func (t *transaction) Transact(ctx context.Context, work func(endpoint.Session) error) error {
	t.depth++
	defer func() { t.depth-- }()
	savepoint, made := "SAVEPOINT "+session.Savepoint(t.depth), len(t.temporary)
	if _, err := t.run(ctx, savepoint); err != nil {
		return err
	}
	err := work(t)
	// The savepoint is not released: the next of its name takes its place.
	if err == nil {
		if err = cmp.Or(t.over, ctx.Err()); err == nil {
			return nil
		}
	}
	undo := context.WithoutCancel(ctx)
	if failed := t.exec(undo, "ROLLBACK TO "+savepoint); failed == nil {
		t.over = t.dropTemporary(undo, made)
	} else if t.over = cmp.Or(t.over, fmt.Errorf("the transaction has ended: %w", unclassed(failed))); errors.As(err, new(*endpoint.RowError)) {
		return t.over // its other rows are gone too
	}
	return err
}

// unclassed keeps a missing savepoint from passing for a missing object of the caller's.
func unclassed(err error) error {
	if refused, ok := errors.AsType[*serverError](err); ok {
		return refused
	}
	return err
}

// dropTemporary drops the temporary tables but for the first few.
func (t *transaction) dropTemporary(ctx context.Context, keep int) error {
	names := t.temporary[keep:]
	if t.temporary = t.temporary[:keep]; len(names) == 0 {
		return nil
	}
	return t.exec(ctx, "DROP TEMPORARY TABLE IF EXISTS "+strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", "))
}

// tidy undoes the changes to the session that are known.
func (t *transaction) tidy(ctx context.Context) error {
	if t.checksKeys {
		if err := t.settle(ctx, "SET foreign_key_checks = 0"); err != nil {
			return err
		}
	}
	return t.dropTemporary(ctx, 0)
}

func (t *transaction) Exec(ctx context.Context, statements ...string) error {
	each := syntax.Split(statements...)
	if i := slices.IndexFunc(each, commits); i >= 0 {
		return each[i].Refuse("MySQL and MariaDB may commit it; only statements on rows, SET, DO and those on temporary tables can")
	}
	if t.lent == nil && arePlain(each) {
		for _, sql := range join(each, t.server.queryBytes()) {
			if _, err := t.run(ctx, sql); err != nil {
				return err
			}
		}
		return nil
	}
	for _, s := range each {
		if err := t.execOne(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

func (t *transaction) execOne(ctx context.Context, s script.Statement) error {
	t.saveAssigned(ctx, s)
	made := createsTemporary.FindStringSubmatch(s.Code)
	switch {
	case setsKeyChecks.MatchString(s.Code):
		t.checksKeys = true
	case made == nil || made[1] == "":
		t.changed = t.changed || changesSession(s)
	}
	_, err := t.run(ctx, s.Text)
	if err == nil && made != nil && made[1] != "" {
		t.temporary = append(t.temporary, made[1])
	}
	return err
}

func (t *transaction) Query(ctx context.Context, sql string) (texts [][]string, err error) {
	result, err := t.run(ctx, sql)
	for _, r := range result.rows {
		cells := make([]string, len(r))
		for i := range r {
			cells[i] = r.text(i)
		}
		texts = append(texts, cells)
	}
	return texts, err
}

func (t *transaction) Empty(ctx context.Context, table catalog.Name) (bool, error) {
	return session.Empty(ctx, t, quoter.Qualify(table))
}

func (t *transaction) Inspect(ctx context.Context, schemas []string) (*catalog.Catalog, error) {
	tables, err := t.relations(ctx, schemas)
	if err != nil {
		return nil, err
	}
	in := &inspector{conn: t.conn, ctx: ctx, schemas: schemas}
	return in.inspect(slices.DeleteFunc(tables, func(r endpoint.Relation) bool { return r.View }))
}
