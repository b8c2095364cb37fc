package postgres

import (
	"context"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/internal/pool"
	"github.com/decantdb/decant/dialect/postgres"
	"github.com/decantdb/decant/endpoint"
)

type target struct {
	*pool.Growing[*conn]
	engine catalog.Engine
	schema string
}

func openTarget(ctx context.Context, a endpoint.Address) (endpoint.Target, error) {
	config, err := configure(a)
	if err != nil {
		return nil, err
	}
	open := func(ctx context.Context) (*conn, error) { return dial(ctx, config, postgres.Session) }
	c, err := open(ctx)
	if err != nil {
		return nil, err
	}
	t := &target{Growing: pool.NewGrowing(c, open), engine: c.engine()}
	rows, err := c.query(ctx, `SELECT current_schema(),
		EXISTS (SELECT 1 FROM pg_catalog.pg_type WHERE typname = 'geometry' AND typtype = 'b' AND pg_catalog.pg_type_is_visible(oid)), `+
		c.since("10", "EXISTS (SELECT 1 FROM pg_catalog.pg_collation WHERE collname = 'und-x-icu') AND getdatabaseencoding() = 'UTF8'", "false"))
	if err != nil {
		_ = t.Close()
		return nil, err
	}
	if t.schema = rows[0][0]; rows[0][1] == "t" {
		t.engine.Features = append(t.engine.Features, postgres.FeaturePostGIS)
	}
	if rows[0][2] != "t" {
		t.engine.Features = append(t.engine.Features, postgres.FeatureNoICU)
	}
	return t, nil
}

func (t *target) Engine() catalog.Engine { return t.engine }
func (t *target) Schema() string         { return t.schema }
func (t *target) Writers() int           { return 0 }

func (t *target) Inspect(ctx context.Context, schemas []string) (found *catalog.Catalog, err error) {
	schemas = slices.DeleteFunc(slices.Clone(schemas), func(s string) bool { return s == "" })
	err = t.Use(ctx, func(c *conn) error {
		if err := c.exec(ctx, begin); err != nil {
			return err
		}
		// The transaction only read, so it matters not how it ends.
		defer func() { _ = c.exec(ctx, "ROLLBACK") }()
		tables, err := c.relations(ctx, schemas)
		if err != nil {
			return err
		}
		home := ""
		if len(schemas) == 1 {
			home = schemas[0]
		}
		found, _, err = inspect(ctx, c, home, slices.DeleteFunc(tables, func(r endpoint.Relation) bool { return r.View }), false)
		return err
	})
	return found, err
}

func (t *target) Empty(ctx context.Context, table catalog.Name) (bool, error) {
	rows, err := t.Query(ctx, "SELECT 1 FROM "+quoter.Qualify(table)+" LIMIT 1")
	return len(rows) == 0, err
}

func (t *target) Exec(ctx context.Context, statements ...string) error {
	return t.Use(ctx, func(c *conn) error {
		// A failure undoes the settings too. The reset goes apart, as some statements must be alone in their transaction.
		err := c.exec(ctx, strings.Join(statements, "\n;"))
		if err == nil && c.exec(ctx, "RESET ROLE; RESET ALL; "+c.session) != nil {
			c.abandon()
		}
		return err
	})
}

func (t *target) Query(ctx context.Context, sql string) (rows [][]string, err error) {
	err = t.Use(ctx, func(c *conn) error {
		rows, err = c.query(ctx, sql)
		return err
	})
	return rows, err
}
