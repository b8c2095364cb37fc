package postgres

import (
	"context"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/kit/pool"
	"github.com/decantdb/decant/db/kit/script"
	"github.com/decantdb/decant/db/kit/session"
	"github.com/decantdb/decant/db/kit/setting"
	"github.com/decantdb/decant/dialect/postgres"
	"github.com/decantdb/decant/endpoint"
)

type target struct {
	*pool.Growing[*conn]
	session.Calls
	server
}

// A server is what a target knows of its server.
type server struct {
	engine   catalog.Engine
	schema   string
	identity []string
}

func (s *server) Engine() catalog.Engine { return s.engine }
func (s *server) Schema() string         { return s.schema }
func (s *server) Identity() []string     { return s.identity }

func (c *conn) describe(ctx context.Context) (server, error) {
	rows, err := c.query(ctx, `SELECT current_schema(),
		EXISTS (SELECT 1 FROM pg_catalog.pg_type WHERE typname = 'geometry' AND typtype = 'b' AND pg_catalog.pg_type_is_visible(oid)), `+
		c.since("10", "EXISTS (SELECT 1 FROM pg_catalog.pg_collation WHERE collname = 'und-x-icu') AND getdatabaseencoding() = 'UTF8'", "false"))
	if err != nil {
		return server{}, err
	}
	s := server{engine: c.engine(), schema: rows[0][0]}
	if rows[0][1] == "t" {
		s.engine.Features = append(s.engine.Features, postgres.FeaturePostGIS)
	}
	if rows[0][2] != "t" {
		s.engine.Features = append(s.engine.Features, postgres.FeatureNoICU)
	}
	s.identity, err = c.identity(ctx)
	return s, err
}

func openTarget(ctx context.Context, a endpoint.Address) (endpoint.Target, error) {
	config, err := configure(a, setting.Target)
	if err != nil {
		return nil, err
	}
	open := func(ctx context.Context) (*conn, error) { return dial(ctx, config) }
	c, err := open(ctx)
	if err != nil {
		return nil, err
	}
	t := &target{Growing: pool.NewGrowing(c, open)}
	t.Calls = t.transact
	if t.server, err = c.describe(ctx); err != nil {
		_ = t.Close()
		return nil, err
	}
	return t, nil
}

func (t *target) Writers() int { return 0 }

func (t *target) transact(ctx context.Context, work func(endpoint.Session) error) error {
	return t.Use(ctx, func(c *conn) error {
		c.queued = []string{"BEGIN"}
		tx := &transaction{conn: c}
		err := work(tx)
		if err == nil {
			err = tx.commit(ctx)
		}
		if err != nil {
			c.rollBack(ctx)
		}
		return err
	})
}

// rollBack ends the transaction, if one is open.
func (c *conn) rollBack(ctx context.Context) {
	if c.queued = nil; !c.Broken() && c.pg.TxStatus() != idle && c.exec(ctx, "ROLLBACK") != nil {
		c.abandon() // closing the session rolls back too
	}
}

// reset undoes what statements may have done to the session.
func (c *conn) reset() string { return "RESET ROLE; RESET ALL; DISCARD TEMP; " + c.session }

// Inspect sees the catalog at one moment.
func (t *target) Inspect(ctx context.Context, schemas []string) (found *catalog.Catalog, err error) {
	err = t.Use(ctx, func(c *conn) error {
		defer c.rollBack(ctx)
		c.queued = []string{begin}
		found, err = (&transaction{conn: c}).Inspect(ctx, schemas)
		return err
	})
	return found, err
}

func (t *target) Empty(ctx context.Context, table catalog.Name) (bool, error) {
	return session.Empty(ctx, t, quoter.Qualify(table))
}

// Query saves the round trip of a COMMIT.
func (t *target) Query(ctx context.Context, sql string) (rows [][]string, err error) {
	err = t.Use(ctx, func(c *conn) error {
		rows, err = c.query(ctx, sql)
		return err
	})
	return rows, err
}

// Exec sends no BEGIN, as a statement such as VACUUM must be alone. The server takes several as one transaction.
func (t *target) Exec(ctx context.Context, statements ...string) error {
	return t.Use(ctx, func(c *conn) error {
		err := c.exec(ctx, strings.Join(statements, "\n;"))
		if err == nil && c.pg.TxStatus() != idle {
			err = script.ErrLeftOpen
		}
		if c.rollBack(ctx); !c.Broken() && c.exec(ctx, c.reset()) != nil {
			c.abandon()
		}
		return err
	})
}
