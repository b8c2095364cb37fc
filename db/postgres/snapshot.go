package postgres

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/decantdb/decant/db/kit/pool"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/dialect/postgres"
	"github.com/decantdb/decant/endpoint"
)

const (
	begin = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
	// lockPatience is how long the snapshot waits for a table that another session is altering.
	lockPatience = "SET LOCAL lock_timeout = '60s'"
	// maxLocksEach is the most tables that every reader locks in advance; more could fill the server's lock table.
	maxLocksEach = 500
)

type snapshot struct {
	pool.Snapshot[*conn]
	// keeper, if set, is the only session that has locked all tables. It also holds the advisory lock token.
	keeper *conn
	token  int64
	// inspected knows the types that the columns of a query may have.
	inspected *inspector
	// exported names the snapshot to other processes.
	exported string
}

// Share is part of endpoint.Sharer.
func (s *snapshot) Share() string { return s.exported }

// Put gives a session back. Without the keeper, the tables could change under the others.
func (s *snapshot) Put(c *conn) {
	if c == s.keeper && c.Broken() {
		s.Lose()
	}
	s.Fixed.Put(c)
}

// vouch confirms a read that c has finished: the keeper, who may have died while idle, was still there when c took its lock.
func (s *snapshot) vouch(ctx context.Context, c *conn) error {
	if s.keeper == nil || c == s.keeper {
		return nil
	}
	rows, err := c.query(ctx, fmt.Sprintf("SELECT pg_catalog.pg_try_advisory_xact_lock_shared(%d)", s.token))
	if err == nil && rows[0][0] == "t" {
		s.Lose()
		return pool.ErrLost
	}
	return err
}

var _ endpoint.Splitter = (*snapshot)(nil)

// Snapshot locks the tables before it takes its point in time: an ALTER TABLE or
// TRUNCATE after that point would otherwise make a table read as empty.
func (s *source) Snapshot(ctx context.Context, options endpoint.SnapshotOptions) (_ endpoint.Snapshot, err error) {
	if err := s.connect(ctx); err != nil {
		return nil, err
	}
	leader := s.first
	conns := []*conn{leader}
	s.first = nil
	defer func() {
		if err != nil {
			_ = pool.NewFixed(conns).Close()
		}
	}()
	// A person's listing reads no rows, and one table that this user may not lock must not hide all others.
	unlocked := options.Listing && options.Glance != nil
	tables := slices.DeleteFunc(slices.Clone(options.Tables), func(r endpoint.Relation) bool { return r.View || unlocked })
	if tables, err = leader.withTablesOf(ctx, options.Queries, tables); err != nil {
		return nil, err
	}
	lock := dialect.If(len(tables) > 0, "LOCK TABLE "+dialect.Join(tables, func(r endpoint.Relation) string { return "ONLY " + quoter.Qualify(r.Name) })+" IN ACCESS SHARE MODE")
	if err := leader.start(ctx, lock, options); err != nil {
		return nil, err
	}
	snap := &snapshot{}
	if options.Shared && !options.Loose {
		if snap.exported, err = leader.export(ctx); err != nil {
			return nil, err
		}
	}
	home, err := leader.home(ctx, options.Schemas)
	if err != nil {
		return nil, err
	}
	if snap.inspected, err = inspect(ctx, leader, home, options.Tables, true); err != nil {
		return nil, err
	}
	snap.Described = snap.inspected.catalog
	if snap.Listed, err = leader.relations(ctx, options.Schemas); err != nil {
		return nil, err
	}
	if options.Readers > 1 && len(tables) > maxLocksEach {
		snap.keeper, snap.token = leader, rand.Int64()
		if err := leader.exec(ctx, fmt.Sprintf("SELECT pg_catalog.pg_advisory_xact_lock(%d)", snap.token)); err != nil {
			return nil, err
		}
	}
	if options.Readers > 1 {
		join, err := leader.joinSQL(ctx, options.Loose, dialect.If(len(tables) <= maxLocksEach, lock))
		join += "; " + hold(options)
		for err == nil && len(conns) < options.Readers {
			var c *conn
			if c, err = s.follower(ctx, join); err == nil {
				conns = append(conns, c)
			}
		}
		if ctx.Err() != nil || leader.Broken() {
			return nil, errors.Join(ctx.Err(), err)
		} else if err != nil {
			snap.Warnings = append(snap.Warnings, fmt.Sprintf("Only %d of %d readers could share the snapshot: %v.", len(conns), options.Readers, err))
		}
	}
	if options.Loose {
		snap.Warnings = append(snap.Warnings, pool.LooseWarning)
	}
	snap.Fixed = pool.NewFixed(conns)
	return snap, nil
}

// start begins the transaction of a snapshot's first session. One that joins another process takes its locks before
// that one's point in time: if the point can still be had then, its holder has kept the tables locked all along.
func (c *conn) start(ctx context.Context, lock string, options endpoint.SnapshotOptions) error {
	statements := []string{begin, lockPatience, lock, hold(options)}
	if options.Join != "" {
		if err := c.exec(ctx, strings.Join([]string{begin, lockPatience, dialect.If(lock != "", lock+" NOWAIT")}, "; ")); err != nil {
			return fmt.Errorf("lock the tables for reading: %w", err)
		}
		if err := c.exec(ctx, "SET TRANSACTION SNAPSHOT "+postgres.String(options.Join)); errors.Is(err, endpoint.ErrConnection) {
			return err
		} else if err != nil {
			return fmt.Errorf("%w: %w", pool.ErrLost, err)
		}
		statements = []string{lockPatience, hold(options)}
	}
	if err := c.exec(ctx, strings.Join(statements, "; ")); err != nil {
		return fmt.Errorf("lock the tables for reading: %w", err)
	}
	return nil
}

// export returns the name of this session's snapshot, or "" on a standby before version 10. A failure there would end the transaction.
func (c *conn) export(ctx context.Context) (string, error) {
	rows, err := c.query(ctx, "SELECT CASE WHEN "+c.since("10", "true", "NOT pg_catalog.pg_is_in_recovery()")+" THEN pg_catalog.pg_export_snapshot() END")
	if err != nil {
		return "", err
	}
	return rows[0][0], nil
}

// hold locks views, and all that they and the queries read. LOCK TABLE refuses materialized views, and before 11 any view.
func hold(options endpoint.SnapshotOptions) string {
	var statements []string
	for _, query := range options.Queries {
		statements = append(statements, explainAll(query))
	}
	for _, r := range options.Tables {
		if r.View {
			statements = append(statements, "EXPLAIN SELECT 1 FROM "+quoter.Qualify(r.Name))
		}
	}
	return strings.Join(statements, "; ")
}

// joinSQL returns what another session runs to share this one's view. It does not wait for
// its locks: it would queue behind an ALTER TABLE that is itself waiting for this session.
func (c *conn) joinSQL(ctx context.Context, loose bool, lock string) (string, error) {
	statements := []string{begin, lockPatience, dialect.If(lock != "", lock+" NOWAIT")}
	if !loose {
		name, err := c.export(ctx)
		if err != nil {
			return "", err
		} else if name == "" {
			return "", errors.New("a standby before version 10 cannot export one")
		}
		statements = slices.Insert(statements, 1, "SET TRANSACTION SNAPSHOT "+postgres.String(name))
	}
	return strings.Join(statements, "; "), nil
}

func (s *source) follower(ctx context.Context, join string) (*conn, error) {
	c, err := dial(ctx, s.config)
	if err != nil {
		return nil, err
	}
	if err := c.exec(ctx, join); err != nil {
		_ = c.Close()
		return nil, err
	}
	return c, nil
}
