package mysql

import (
	"context"
	"regexp"
	"slices"
	"strconv"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/internal/pool"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/dialect/mysql"
	"github.com/decantdb/decant/endpoint"
)

type target struct {
	*pool.Growing[*conn]
	engine   catalog.Engine
	database string
	// loadsFiles says whether the server allows LOAD DATA LOCAL.
	loadsFiles bool
	maxPacket  int
}

func openTarget(ctx context.Context, a endpoint.Address) (endpoint.Target, error) {
	config, err := configure(a)
	if err != nil {
		return nil, err
	}
	c, err := dialWriter(ctx, config)
	if err != nil {
		return nil, err
	}
	rows, err := c.query(ctx, "SELECT @@local_infile, @@max_allowed_packet")
	if err != nil {
		_ = c.Close()
		return nil, err
	}
	t := &target{engine: c.engine, database: c.database, loadsFiles: rows[0].text(0) == "1" || rows[0].text(0) == "ON"}
	t.Growing = pool.NewGrowing(c, func(ctx context.Context) (*conn, error) { return dialWriter(ctx, c.config) })
	t.maxPacket, err = strconv.Atoi(rows[0].text(1))
	return t, err
}

func dialWriter(ctx context.Context, config *config) (*conn, error) {
	c, err := dial(ctx, config, true)
	if err != nil {
		return nil, err
	}
	// Chunks of one table take turns at its AUTO_INCREMENT lock on some servers, and each turn lasts a chunk.
	err = c.exec(ctx, mysql.Session, "SET autocommit = 1, innodb_lock_wait_timeout = 86400"+
		c.since("8.0", "10.10", ", explicit_defaults_for_timestamp = 1")+c.since("8.4", "", ", restrict_fk_on_non_standard_key = 0")+
		// MySQL 8 lists that many warnings by default, and lets only an administrator change it.
		dialect.If(!c.has("8.0", ""), ", max_error_count = 1024"))
	if err != nil {
		_ = c.Close()
		return nil, err
	}
	return c, nil
}

func (t *target) Engine() catalog.Engine { return t.engine }
func (t *target) Schema() string         { return t.database }
func (t *target) Writers() int           { return 0 }

func (t *target) Inspect(ctx context.Context, schemas []string) (found *catalog.Catalog, err error) {
	err = t.Use(ctx, func(c *conn) error {
		tables, err := c.relations(ctx, schemas)
		if err != nil {
			return err
		}
		in := &inspector{conn: c, ctx: ctx, schemas: schemas}
		found, err = in.inspect(slices.DeleteFunc(tables, func(r endpoint.Relation) bool { return r.View }))
		return err
	})
	return found, err
}

func (t *target) Empty(ctx context.Context, table catalog.Name) (bool, error) {
	rows, err := t.Query(ctx, "SELECT 1 FROM "+quoter.Qualify(table)+" LIMIT 1")
	return len(rows) == 0, err
}

// plainStatement matches the statements that leave their session as it was.
var plainStatement = regexp.MustCompile(`(?i)^\s*(CREATE|ALTER|DROP|ANALYZE|INSERT|UPDATE|DELETE)\s`)

// Exec closes a session that may have been changed: nothing else undoes every setting, and USE, on every version.
func (t *target) Exec(ctx context.Context, statements ...string) error {
	return t.Use(ctx, func(c *conn) error {
		if slices.ContainsFunc(statements, func(sql string) bool { return !plainStatement.MatchString(sql) }) {
			defer c.Close()
		}
		return c.exec(ctx, statements...)
	})
}

func (t *target) Query(ctx context.Context, sql string) (texts [][]string, err error) {
	err = t.Use(ctx, func(c *conn) error {
		rows, err := c.query(ctx, sql)
		for _, r := range rows {
			cells := make([]string, len(r))
			for i := range r {
				cells[i] = r.text(i)
			}
			texts = append(texts, cells)
		}
		return err
	})
	return texts, err
}
