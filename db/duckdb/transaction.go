//go:build cgo

package duckdb

import (
	"context"
	"fmt"
	"regexp"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/kit/script"
	"github.com/decantdb/decant/db/kit/session"
	"github.com/decantdb/decant/endpoint"
)

var (
	syntax = script.Syntax{
		Comment: regexp.MustCompile(`^--.*`), Quoted: regexp.MustCompile(`^([eE]'(?s:[^'\\]|\\.|'')*'|'[^']*'|"[^"]*")`), Nested: true, Dollars: true,
	}
	selects           = regexp.MustCompile(`(?i)^(\(|(SELECT|FROM|WITH|VALUES|DESCRIBE|SHOW|SUMMARIZE)\b)`)
	changesConnection = regexp.MustCompile(`(?i)^(SET|RESET|PRAGMA|USE|PREPARE|CREATE\s+(OR\s+REPLACE\s+)?TEMP)`)
)

// A transaction is the endpoint.Session within Transact.
type transaction struct {
	*conn
	// failed is the error of an inner Transact, whose work only the end of the whole can undo.
	failed error
	// changed means that the connection may no longer be as it was opened; restore, if set, brings back the instance's settings.
	changed bool
	restore func()
}

// whole runs work between BEGIN and COMMIT.
func (t *transaction) whole(ctx context.Context, work func(endpoint.Session) error) (err error) {
	committed := false
	defer func() {
		if !committed {
			_ = t.exec(context.WithoutCancel(ctx), "ROLLBACK") // a failed commit has ended it already
		}
	}()
	if err = t.exec(ctx, "BEGIN"); err == nil {
		err = work(t)
	}
	// COMMIT would roll back a transaction in which a statement has failed, and say nothing.
	if err == nil {
		err = t.run(ctx, "SELECT 1")
	}
	if err == nil {
		err = t.commit(context.WithoutCancel(ctx), "COMMIT")
	}
	committed = err == nil
	return err
}

// commit runs SQL that may commit, while no snapshot begins.
func (t *transaction) commit(ctx context.Context, sql string) error {
	t.file.mu.Lock()
	defer t.file.mu.Unlock()
	t.file.commits++
	return t.exec(ctx, sql)
}

func (t *transaction) usable() error {
	if t.failed != nil {
		return fmt.Errorf("%w, as DuckDB cannot take back a part of one: %s", script.ErrEnded, t.failed.Error())
	}
	return nil
}

func (t *transaction) run(ctx context.Context, sql string) error {
	if err := t.usable(); err != nil {
		return err
	}
	return t.exec(ctx, sql)
}

// Transact has no savepoint to go back to.
func (t *transaction) Transact(_ context.Context, work func(endpoint.Session) error) error {
	if err := t.usable(); err != nil {
		return err
	}
	t.failed = work(t)
	return t.failed
}

// admit refuses statements, or notes what they will change beside the database.
func (t *transaction) admit(ctx context.Context, statements []script.Statement) (err error) {
	for _, s := range statements {
		if t.changed = t.changed || changesConnection.MatchString(s.Code); err == nil && t.restore == nil && changesSettings.MatchString(s.Code) {
			t.restore, err = t.file.saveSettings(ctx)
		}
	}
	if err != nil {
		return err
	}
	return refuseExtensions(statements)
}

func (t *transaction) Exec(ctx context.Context, statements ...string) error {
	each := syntax.Split(statements...)
	if err := script.RefuseEnding(each); err != nil {
		return err
	}
	if err := t.admit(ctx, each); err != nil {
		return err
	}
	for _, sql := range statements {
		if err := t.run(ctx, sql); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (t *transaction) Query(ctx context.Context, sql string) ([][]string, error) {
	if err := t.usable(); err != nil {
		return nil, err
	}
	if err := t.admit(ctx, syntax.Split(sql)); err != nil {
		return nil, err
	}
	return t.query(ctx, sql)
}

func (t *transaction) Empty(ctx context.Context, table catalog.Name) (bool, error) {
	return session.Empty(ctx, t, quoter.Qualify(table))
}

// Inspect describes all schemas, as any may hold a view of the tables.
func (t *transaction) Inspect(ctx context.Context, _ []string) (*catalog.Catalog, error) {
	return t.inspectTarget(ctx)
}

// FindTies has little to add, as Inspect gives the objects their text and their needs.
func (t *transaction) FindTies(_ context.Context, _ []string, found *catalog.Catalog) error {
	found.Ties = &catalog.Ties{ByName: true}
	return nil
}
