package plainsql

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"

	_ "github.com/ncruces/go-sqlite3/driver"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/kit/setting"
	"github.com/decantdb/decant/endpoint"
)

// A database keeps no idle connection, so settings and temporary tables end with the work that made them.
type database struct {
	db     *sql.DB
	engine catalog.Engine
	writes bool
}

func open(ctx context.Context, a endpoint.Address, side setting.Side) (*database, error) {
	d := &database{writes: side == setting.Target}
	options, err := optionsOf(a, side)
	if err != nil {
		return nil, err
	}
	path, err := filepath.Abs(a.Path)
	if err != nil {
		return nil, err
	} else if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, endpoint.ErrNoFile
	}
	uri := url.URL{Scheme: "file", Path: filepath.ToSlash(path), RawQuery: options.Encode()}
	if d.db, err = sql.Open("sqlite3", uri.String()); err != nil {
		return nil, err
	}
	d.db.SetMaxIdleConns(0)
	var version string
	if err := d.db.QueryRowContext(ctx, "SELECT sqlite_version()").Scan(&version); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	d.engine = engineAt(catalog.ParseVersion(version))
	return d, nil
}

// optionsOf gives each connection the user's settings. Only one is known to be harmless.
func optionsOf(a endpoint.Address, side setting.Side) (url.Values, error) {
	// The dialect checks foreign keys once all tables are in.
	options := url.Values{"mode": {"ro"}, "_pragma": {"busy_timeout(10000)", "foreign_keys(0)"}}
	if side == setting.Target {
		options.Set("mode", "rw")
	}
	settings, err := side.Check(a.Settings, nil)
	for _, s := range settings {
		if _, notNumber := strconv.Atoi(s.Value); s.Name != "cache_size" || notNumber != nil {
			return nil, side.Refuse(s, "the only setting is cache_size, a number")
		}
		options.Add("_pragma", s.Name+"("+s.Value+")")
	}
	return options, err
}

// Identity has no names, as decant knows a file by its path.
func (*database) Identity() []string { return nil }
func (d *database) Close() error     { return d.db.Close() }

// A conn is one connection. Closing it undoes what it has not committed.
type conn struct {
	*sql.Conn
	of *database
}

func (d *database) connect(ctx context.Context) (*conn, error) {
	c, err := d.db.Conn(ctx)
	return &conn{Conn: c, of: d}, err
}

func (*conn) Broken() bool { return false }

func (c *conn) exec(ctx context.Context, statement string) error {
	_, err := c.ExecContext(ctx, statement)
	return c.explain(err)
}

// query returns rows as text, in which NULL is empty.
func (c *conn) query(ctx context.Context, statement string, args ...any) (all [][]string, _ error) {
	rows, err := c.QueryContext(ctx, statement, args...)
	if err != nil {
		return nil, c.explain(err)
	}
	defer rows.Close()
	names, err := rows.Columns()
	cells := make([]sql.NullString, len(names))
	for err == nil && rows.Next() {
		err = rows.Scan(pointers(cells)...)
		row := make([]string, len(cells))
		for i, cell := range cells {
			row[i] = cell.String
		}
		all = append(all, row)
	}
	return all, c.explain(errors.Join(err, rows.Err()))
}

func pointers[T any](cells []T) []any {
	all := make([]any, len(cells))
	for i := range cells {
		all[i] = &cells[i]
	}
	return all
}
