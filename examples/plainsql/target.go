package plainsql

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/kit/script"
	"github.com/decantdb/decant/db/kit/session"
	"github.com/decantdb/decant/db/kit/setting"
	"github.com/decantdb/decant/dialect/sqlite"
	"github.com/decantdb/decant/endpoint"
)

// A target gets its Session from session.Calls, which makes each call a transaction.
type target struct {
	*database
	session.Calls
	// mu gives the one writer its turn.
	mu sync.Mutex
}

func openTarget(ctx context.Context, a endpoint.Address) (endpoint.Target, error) {
	d, err := open(ctx, a, setting.Target)
	if err != nil {
		return nil, err
	}
	t := &target{database: d}
	t.Calls = func(ctx context.Context, work func(endpoint.Session) error) error {
		return t.use(ctx, func(c *conn) error { return (&transaction{conn: c}).enclose(ctx, "BEGIN IMMEDIATE", "COMMIT", work) })
	}
	return t, nil
}

func (t *target) Engine() catalog.Engine { return t.engine }
func (*target) Schema() string           { return "" }
func (*target) Writers() int             { return 1 }

func (t *target) use(ctx context.Context, work func(*conn) error) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	c, err := t.connect(ctx)
	if err != nil {
		return err
	}
	defer c.Close()
	return work(c)
}

var (
	syntax = script.Syntax{
		Comment: regexp.MustCompile(`^(--.*|(?s:/\*.*?(\*/|$)))`),
		Quoted:  regexp.MustCompile(`^('[^']*'|"[^"]*"|\[[^\]]*\]|` + "`[^`]*`)"),
	}
	ownTransaction = regexp.MustCompile(`(?i)^(BEGIN|VACUUM)\b`)
)

// Exec lets a user's hook have a transaction of its own.
func (t *target) Exec(ctx context.Context, statements ...string) error {
	if !slices.ContainsFunc(syntax.Split(statements...), func(s script.Statement) bool { return ownTransaction.MatchString(s.Code) }) {
		return t.Calls.Exec(ctx, statements...)
	}
	return t.use(ctx, func(c *conn) error {
		err := c.exec(ctx, strings.Join(statements, "\n;"))
		if c.exec(ctx, "ROLLBACK") == nil {
			return cmp.Or(err, script.ErrLeftOpen)
		}
		return err
	})
}

// A transaction is the endpoint.Session within Transact.
type transaction struct {
	*conn
	depth int
	// ended is set once a savepoint could not be undone: SQLite has then rolled back all, and a further statement would commit.
	ended error
}

func (t *transaction) enclose(ctx context.Context, begin, commit string, work func(endpoint.Session) error) error {
	err := t.run(ctx, begin)
	if err == nil {
		err = work(t)
	}
	if err == nil {
		err = t.run(ctx, commit)
	}
	return err
}

func (t *transaction) run(ctx context.Context, statement string) error {
	if err := cmp.Or(t.ended, ctx.Err()); err != nil {
		return err
	}
	return t.exec(ctx, statement)
}

func (t *transaction) Transact(ctx context.Context, work func(endpoint.Session) error) error {
	t.depth++
	defer func() { t.depth-- }()
	savepoint := "SAVEPOINT " + session.Savepoint(t.depth)
	err := t.enclose(ctx, savepoint, "RELEASE "+savepoint, work)
	if err != nil && t.run(context.WithoutCancel(ctx), "ROLLBACK TO "+savepoint+"; RELEASE "+savepoint) != nil {
		t.ended = script.ErrEnded
	}
	return err
}

func (t *transaction) Exec(ctx context.Context, statements ...string) error {
	if err := script.RefuseEnding(syntax.Split(statements...)); err != nil {
		return err
	}
	return t.run(ctx, strings.Join(statements, "\n;"))
}

func (t *transaction) Query(ctx context.Context, statement string) ([][]string, error) {
	if t.ended != nil {
		return nil, t.ended
	}
	return t.query(ctx, statement)
}

func (t *transaction) Empty(ctx context.Context, table catalog.Name) (bool, error) {
	return session.Empty(ctx, t, sqlite.Quoter.Qualify(table))
}

func (t *transaction) Inspect(ctx context.Context, _ []string) (*catalog.Catalog, error) {
	relations, err := t.relations(ctx)
	if err != nil {
		return nil, err
	}
	found, _, err := t.inspect(ctx, slices.DeleteFunc(relations, func(r endpoint.Relation) bool { return r.View }))
	return found, err
}
