package sqlite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
)

// A target makes its file only when something is written, and removes it again if nothing is left in it.
type target struct {
	path   string
	engine catalog.Engine

	mu   sync.Mutex
	conn *conn
	// missing means that conn is an empty database in memory; made that the file is this target's work.
	missing, made bool
	// changed means that conn may no longer have its settings, which only a new connection brings back.
	changed bool
}

func openTarget(ctx context.Context, a endpoint.Address) (endpoint.Target, error) {
	t := &target{path: a.Path}
	mode := "rw"
	if info, err := os.Stat(a.Path); err == nil && info.IsDir() {
		return nil, errFolder
	} else if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(filepath.Dir(a.Path)); err != nil {
			return nil, fmt.Errorf("there is no folder %s", filepath.Dir(a.Path))
		}
		t.missing, mode = true, "memory"
	}
	if err := t.open(ctx, mode); err != nil {
		return nil, err
	}
	t.engine = t.conn.engine
	return t, nil
}

func (t *target) open(ctx context.Context, mode string) error {
	c, err := open(ctx, t.path, mode)
	if err != nil {
		return err
	}
	// Foreign keys are checked once all tables are in.
	if err := c.exec(ctx, "PRAGMA foreign_keys = OFF; PRAGMA cache_size = -32768"); err != nil {
		_ = c.Close()
		return err
	}
	if t.conn != nil {
		_ = t.conn.Close()
	}
	t.conn, t.changed = c, false
	return nil
}

func (t *target) Engine() catalog.Engine { return t.engine }
func (t *target) Schema() string         { return "" }
func (t *target) Writers() int           { return 1 }

func (t *target) Inspect(ctx context.Context, _ []string) (*catalog.Catalog, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	tables, err := t.conn.relations(ctx)
	if err != nil {
		return nil, err
	}
	return inspect(ctx, t.conn, slices.DeleteFunc(tables, func(r endpoint.Relation) bool { return r.View }), false)
}

func (t *target) Empty(ctx context.Context, table catalog.Name) (bool, error) {
	rows, err := t.Query(ctx, "SELECT 1 FROM "+quoter.Qualify(table)+" LIMIT 1")
	return len(rows) == 0, err
}

func (t *target) Query(ctx context.Context, sql string) ([][]string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.conn.query(ctx, sql)
}

var pragma = regexp.MustCompile(`(?i)\bPRAGMA\s`)

func (t *target) Exec(ctx context.Context, statements ...string) error {
	return t.transact(ctx, func(c *conn) error {
		for _, sql := range statements {
			t.changed = t.changed || pragma.MatchString(sql)
			if err := c.exec(ctx, sql); err != nil {
				return err
			}
		}
		return nil
	})
}

func (t *target) transact(ctx context.Context, work func(*conn) error) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.missing {
		if err := t.open(ctx, "rwc"); err != nil {
			return err
		}
		t.missing, t.made = false, true
	}
	c := t.conn
	err := c.exec(ctx, "BEGIN IMMEDIATE")
	if err == nil {
		err = work(c)
	}
	if err == nil {
		err = c.exec(ctx, "COMMIT")
	}
	if !c.db.GetAutocommit() {
		_ = c.exec(context.WithoutCancel(ctx), "ROLLBACK") // failing that, the journal undoes it when the file is next opened
	}
	if t.changed {
		err = cmp.Or(err, t.open(context.WithoutCancel(ctx), "rw"))
	}
	return err
}

func (t *target) Close() error {
	rows, err := t.conn.query(context.Background(), "SELECT 1 FROM sqlite_master WHERE name <> 'sqlite_sequence' LIMIT 1")
	if err = errors.Join(err, t.conn.Close()); err == nil && t.made && len(rows) == 0 {
		return os.Remove(t.path)
	}
	return err
}
