package sqlite

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/kit/excerpt"
	"github.com/decantdb/decant/dialect/sqlite"
	"github.com/decantdb/decant/endpoint"
)

var _ endpoint.Querier = (*snapshot)(nil)

func (s *snapshot) Describe(ctx context.Context, sql string) (*catalog.Table, error) {
	c, err := s.Get(ctx)
	if err != nil {
		return nil, err
	}
	defer s.Put(c)
	return c.describe(ctx, sql)
}

func (c *conn) describe(ctx context.Context, query string) (*catalog.Table, error) {
	defer c.watch(ctx)()
	if err := c.checkQuotes(query); err != nil {
		return nil, err
	}
	agreed := c.agreedTypes(ctx, query)
	statement, err := c.prepareQuery(query)
	if err != nil {
		return nil, err
	}
	defer statement.Close()
	t := &catalog.Table{}
	for i := range statement.ColumnCount() {
		declared := statement.ColumnDeclType(i)
		if i < len(agreed) && !strings.EqualFold(agreed[i][0], declared) {
			declared = ""
		}
		column := &catalog.Column{Name: statement.ColumnName(i), Type: sqlite.ParseType(declared)}
		if table := statement.ColumnTableName(i); table != "" {
			// A table-valued function has no such metadata.
			if _, name, _, _, _, err := c.db.TableColumnMetadata(statement.ColumnDatabaseName(i), table, statement.ColumnOriginName(i)); err == nil && !equalFold(name, "BINARY") {
				column.Collation = sqlite.Collation(name)
			}
		}
		t.Columns = append(t.Columns, column)
	}
	return t, nil
}

// agreedTypes returns the types that a view of the query has, or none if it cannot be made. A statement reports
// those of one side of a UNION; a view has them only if their affinity suits all sides.
func (c *conn) agreedTypes(ctx context.Context, query string) [][]string {
	if _, err := c.query(ctx, `CREATE TEMP VIEW "decant view" AS `+query); err != nil {
		return nil
	}
	types, _ := c.query(ctx, `SELECT type FROM pragma_table_info('decant view', 'temp')`)
	_ = c.exec(context.WithoutCancel(ctx), `DROP VIEW temp."decant view"`) // it goes with the connection
	return types
}

var quotedName = regexp.MustCompile(`(?s)^no such column: (".*") - should this be a string`)

// checkQuotes refuses a mistyped name in double quotes, which this connection takes for a string for the sake of old views.
func (c *conn) checkQuotes(query string) error {
	if _, err := c.db.Config(sqlite3.DBCONFIG_DQS_DML, false); err != nil {
		return err
	}
	statement, err := c.prepareQuery(query)
	if err == nil {
		err = statement.Close()
	} else if m := quotedName.FindStringSubmatch(err.Error()); m != nil && !strings.Contains(query, m[1]) {
		err = nil
	}
	_, errRestore := c.db.Config(sqlite3.DBCONFIG_DQS_DML, true)
	return errors.Join(err, errRestore)
}

// prepareQuery compiles one statement that only reads. The check comes first, as a PRAGMA acts when it is compiled.
func (c *conn) prepareQuery(sql string) (*sqlite3.Stmt, error) {
	if err := excerpt.Check(syntax, sql); err != nil {
		return nil, err
	}
	statement, _, err := c.db.Prepare(sql)
	switch {
	case err != nil:
		return nil, explain(err)
	case statement == nil:
		return nil, excerpt.ErrNoQuery
	case !statement.ReadOnly() || statement.ColumnCount() == 0:
		err = excerpt.ErrNoQuery
	case statement.BindCount() > 0:
		err = excerpt.ErrParameters
	default:
		return statement, nil
	}
	_ = statement.Close() // it has not run
	return nil, err
}

func selectSQL(request endpoint.ReadRequest) string {
	r := excerpt.Of(request, quoter)
	if r.Bare() {
		return r.Query
	}
	values := make([]string, len(r.Fields))
	for i, f := range r.Fields {
		values[i] = r.Value(f)
	}
	if r.Query != "" {
		return r.With() + r.Select(values, r.Name())
	}
	return r.Select(values, r.Stored())
}
