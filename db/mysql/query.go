package mysql

import (
	"context"

	wire "github.com/go-mysql-org/go-mysql/mysql"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/kit/excerpt"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
)

// Between these two the server sends text as it is stored, and reports each column's own collation.
const (
	resultsAsStored = "SET character_set_results = NULL"
	resultsAsUTF8   = "SET character_set_results = utf8mb4"
)

var _ endpoint.Querier = (*snapshot)(nil)

func (s *snapshot) Describe(ctx context.Context, sql string) (*catalog.Table, error) {
	c, err := s.Get(ctx)
	if err != nil {
		return nil, err
	}
	defer s.Put(c)
	if err := c.checkQuery(ctx, sql); err != nil {
		return nil, err
	}
	fields, err := c.storedFields(ctx, sql)
	if err != nil {
		return nil, err
	}
	in := &inspector{conn: c, ctx: ctx, source: true, catalog: &catalog.Catalog{}}
	t := in.result(sql, fields, s.Described)
	return t, in.err
}

// checkQuery refuses what is not one query, and holds the tables of one that is until the transaction ends.
func (c *conn) checkQuery(ctx context.Context, query string) error {
	if err := excerpt.Check(syntax, query); err != nil {
		return err
	}
	if _, err := c.fields(ctx, query); err != nil {
		return err
	}
	err := c.holdQuery(ctx, query)
	if hasCode(err, wire.ER_PARSE_ERROR) {
		return excerpt.ErrNoQuery
	}
	return err
}

// holdQuery is holdTables for all that a query reads, which the server opens without running it.
// In the other's form each server would plan it, and for that compute its derived tables of one row.
func (c *conn) holdQuery(ctx context.Context, query string) error {
	if c.maria() {
		return c.exec(ctx, "DO IF(FALSE, EXISTS "+dialect.Enclose(query)+", 0)")
	}
	return c.exec(ctx, "SELECT 1 FROM DUAL WHERE FALSE AND EXISTS "+dialect.Enclose(query))
}

// fields returns the columns of a statement without running it. SELECT … INTO has none.
func (c *conn) fields(ctx context.Context, sql string) ([]*wire.Field, error) {
	defer c.watch(ctx)()
	statement, err := c.prepareQuery(sql)
	if err != nil {
		return nil, err
	}
	fields, err := statement.GetColumnFields()
	if err == nil {
		err = statement.Close()
	}
	return fields, c.explain(err)
}

func (c *conn) storedFields(ctx context.Context, sql string) ([]*wire.Field, error) {
	if err := c.exec(ctx, resultsAsStored); err != nil {
		return nil, err
	}
	defer c.restoreResults(ctx)
	return c.fields(ctx, sql)
}

func (c *conn) restoreResults(ctx context.Context) {
	c.broken = c.broken || c.exec(context.WithoutCancel(ctx), resultsAsUTF8) != nil
}
