package mysql

import (
	"context"
	"slices"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/kit/pool"
	"github.com/decantdb/decant/db/kit/script"
	"github.com/decantdb/decant/db/kit/session"
	"github.com/decantdb/decant/db/kit/setting"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/dialect/mysql"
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
	database string
	identity []string
	// loadsFiles says whether LOAD DATA LOCAL is allowed.
	loadsFiles bool
	maxPacket  int
}

func (s *server) Engine() catalog.Engine { return s.engine }
func (s *server) Schema() string         { return s.database }
func (s *server) Identity() []string     { return s.identity }

// queryBytes is the size up to which statements share a query.
func (s *server) queryBytes() int { return min(insertBytes, s.maxPacket/2) }

func (c *conn) describe(ctx context.Context) (server, error) {
	rows, err := c.query(ctx, "SELECT @@local_infile, @@max_allowed_packet")
	if err != nil {
		return server{}, err
	}
	s := server{engine: c.engine, database: c.database, loadsFiles: rows[0].text(0) == "1" || rows[0].text(0) == "ON", maxPacket: int(rows[0].number(1))}
	s.identity, err = c.identity(ctx)
	return s, err
}

func openTarget(ctx context.Context, a endpoint.Address) (endpoint.Target, error) {
	config, err := configure(a, setting.Target)
	if err != nil {
		return nil, err
	}
	c, err := dialWriter(ctx, config)
	if err != nil {
		return nil, err
	}
	t := &target{Growing: pool.NewGrowing(c, func(ctx context.Context) (*conn, error) { return dialWriter(ctx, c.config) })}
	t.Calls = t.transact
	if t.server, err = c.describe(ctx); err != nil {
		_ = t.Close()
		return nil, err
	}
	return t, nil
}

func dialWriter(ctx context.Context, config *config) (*conn, error) {
	c, err := dial(ctx, config, true)
	if err != nil {
		return nil, err
	}
	// A table of an engine without transactions would keep the rows of a chunk that failed.
	unsafe, err := c.query(ctx, `SELECT 1 FROM information_schema.ENGINES d, information_schema.ENGINES i
		WHERE d.SUPPORT = 'DEFAULT' AND d.TRANSACTIONS <> 'YES' AND i.ENGINE = 'InnoDB' AND i.SUPPORT = 'YES'`)
	if err == nil {
		// Chunks of one table take turns at its AUTO_INCREMENT lock on some servers, and each turn lasts a chunk.
		err = c.settle(ctx, mysql.Session, "SET autocommit = 1, completion_type = 0, innodb_lock_wait_timeout = 86400"+
			c.since("8.0", "10.10", ", explicit_defaults_for_timestamp = 1")+c.since("8.4", "", ", restrict_fk_on_non_standard_key = 0")+
			// MySQL 8 lists that many warnings by default, and lets only an administrator change it.
			dialect.If(!c.has("8.0", ""), ", max_error_count = 1024")+dialect.If(len(unsafe) > 0, ", default_storage_engine = InnoDB"))
	}
	if err == nil {
		err = c.succeed(ctx)
	}
	if err != nil {
		_ = c.Close()
		return nil, err
	}
	return c, nil
}

func (t *target) Writers() int { return 0 }

func (t *target) transact(ctx context.Context, work func(endpoint.Session) error) error {
	return t.Use(ctx, func(c *conn) error {
		tx := &transaction{conn: c, server: &t.server}
		err := c.exec(ctx, "START TRANSACTION")
		if err == nil {
			err = work(tx)
		}
		if err == nil {
			_, err = tx.run(ctx, "COMMIT")
		}
		// Closing the session rolls back too, and nothing else undoes every setting on every version.
		if err != nil && (c.broken || c.exec(ctx, "ROLLBACK") != nil) || tx.changed || tx.tidy(ctx) != nil {
			_ = c.Close()
		}
		return err
	})
}

func (t *target) Inspect(ctx context.Context, schemas []string) (found *catalog.Catalog, err error) {
	err = t.Use(ctx, func(c *conn) error {
		found, err = (&transaction{conn: c}).Inspect(ctx, schemas)
		return err
	})
	return found, err
}

func (t *target) Empty(ctx context.Context, table catalog.Name) (bool, error) {
	return session.Empty(ctx, t, quoter.Qualify(table))
}

// Query saves the round trips of a transaction.
func (t *target) Query(ctx context.Context, sql string) (rows [][]string, err error) {
	err = t.Use(ctx, func(c *conn) error {
		rows, err = (&transaction{conn: c}).Query(ctx, sql)
		return err
	})
	return rows, err
}

// Exec is no transaction, which most statements would end anyway. It closes a session that may have been changed.
func (t *target) Exec(ctx context.Context, statements ...string) error {
	return t.Use(ctx, func(c *conn) error {
		if each := syntax.Split(statements...); slices.ContainsFunc(each, changesSession) {
			defer c.Close()
		} else if len(each) > 1 && len(each) == len(statements) && arePlain(each) {
			done := 0
			for _, sql := range join(each, t.queryBytes()) {
				if err := c.runEach(ctx, sql, func(result) { done++ }); err != nil {
					return &endpoint.ExecError{Done: done, Err: err}
				}
			}
			return nil
		}
		for done, sql := range statements {
			// The server finds the statements itself, as only it knows where the body of a routine ends.
			if len(syntax.Split(sql)) > 0 {
				if err := c.exec(ctx, sql); err != nil {
					return &endpoint.ExecError{Done: done, Err: err}
				}
			}
		}
		if c.client.IsInTransaction() {
			_ = c.Close()
			return script.ErrLeftOpen
		}
		return nil
	})
}
