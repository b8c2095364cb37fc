// Package postgres reads and writes PostgreSQL. Importing it registers postgres:// and postgresql://.
package postgres

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/kit/pool"
	"github.com/decantdb/decant/db/kit/setting"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/dialect/postgres"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/job"
)

func init() {
	endpoint.Register(&endpoint.Driver{
		Schemes: []string{postgres.Name, "postgresql"}, Dialect: postgres.New, OpenSource: openSource, OpenTarget: openTarget, OpenConsole: openConsole,
		Server: serverOf,
	})
}

const (
	connectTimeout = 10 * time.Second
	closePatience  = 2 * time.Second
	readBuffer     = 128 << 10
	quoter         = postgres.Quoter
)

// A config says how to open the sessions of one side.
type config struct {
	*pgconn.Config
	side     setting.Side
	settings []endpoint.Setting
}

// configure reads an address as libpq would: what it leaves out comes from the PG* variables, .pgpass and the service file.
func configure(a endpoint.Address, side setting.Side) (*config, error) {
	if a.Mirrored {
		a.Settings = slices.DeleteFunc(slices.Clone(a.Settings), func(s endpoint.Setting) bool { return strings.EqualFold(s.Name, "timezone") })
	}
	asked, err := side.Check(a.Settings, refused)
	if err != nil {
		return nil, err
	}
	var hosts, ports []string
	for pair := range strings.SplitSeq(a.Host, ",") {
		host, port, err := net.SplitHostPort(pair)
		if err != nil {
			host = strings.Trim(pair, "[]")
		}
		if socket, err := url.PathUnescape(host); err == nil {
			host = socket
		}
		hosts, ports = append(hosts, host), append(ports, port)
	}
	settings := map[string]string{"user": a.User, "dbname": a.Path, "host": strings.Join(hosts, ","), "application_name": "decant"}
	if strings.Join(ports, "") != "" {
		for i, port := range ports {
			ports[i] = cmp.Or(port, "5432")
		}
		settings["port"] = strings.Join(ports, ",")
	}
	if _, err := pool.Timeout("connect_timeout", a.Options.Get("connect_timeout"), connectTimeout); err != nil {
		return nil, err
	}
	for key := range a.Options {
		settings[key] = a.Options.Get(key)
	}
	for key := range a.Secrets {
		if key != "sslpassword" {
			return nil, job.Usagef("there is no option %q: the passwords are password and sslpassword", key)
		}
	}
	var text strings.Builder
	for key, v := range settings {
		if v != "" {
			fmt.Fprintf(&text, "%s='%s' ", key, strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(v))
		}
	}
	// No secret goes into that text, which errors repeat.
	parsed, err := pgconn.ParseConfigWithOptions(text.String(), pgconn.ParseConfigOptions{
		GetSSLPassword: func(context.Context) string { return string(a.Secrets["sslpassword"]) },
	})
	if err != nil {
		_, reason, _ := strings.Cut(err.Error(), "`: ")
		return nil, job.Usagef("%s", reason)
	}
	if a.Password != "" {
		parsed.Password = string(a.Password)
	}
	parsed.ConnectTimeout = cmp.Or(parsed.ConnectTimeout, connectTimeout)
	parsed.DialFunc = pool.Dialer(parsed.ConnectTimeout).DialContext
	parsed.BuildFrontend = func(r io.Reader, w io.Writer) *pgproto3.Frontend {
		frontend := pgproto3.NewFrontend(bufio.NewReaderSize(r, readBuffer), w)
		frontend.SetMaxBodyLen(endpoint.MaxRowBytes)
		return frontend
	}
	return &config{Config: parsed, side: side, settings: asked}, nil
}

// serverOf leaves out the options of TLS, whose files have no say in it and may be missing.
func serverOf(a endpoint.Address) string {
	options := url.Values{"sslmode": {"disable"}}
	for _, name := range []string{"host", "port", "service", "servicefile"} {
		if a.Options.Has(name) {
			options[name] = a.Options[name]
		}
	}
	c, err := configure(endpoint.Address{Host: a.Host, Options: options}, setting.Console)
	if err != nil {
		return "no known server"
	}
	hosts := append([]*pgconn.FallbackConfig{{Host: c.Host, Port: c.Port}}, c.Fallbacks...)
	return dialect.Join(hosts, func(h *pgconn.FallbackConfig) string {
		_, address := pgconn.NetworkAddress(h.Host, h.Port)
		return address
	})
}

// A conn is one session.
type conn struct {
	pg      *pgconn.PgConn
	version catalog.Version
	// session restores decant's settings.
	session string
	// writes marks a target's session, and lent one that belongs to the library's caller.
	writes, lent bool
	// queued goes to the server with the next statement, to save a round trip.
	queued []string
}

func newConn(pg *pgconn.PgConn) *conn {
	return &conn{pg: pg, version: catalog.ParseVersion(pg.ParameterStatus("server_version"))}
}

// dial opens a session with decant's settings and the user's.
func dial(ctx context.Context, config *config) (*conn, error) {
	pg, err := pgconn.ConnectConfig(ctx, config.Config)
	if err != nil {
		return nil, connectError(err)
	}
	c := newConn(pg)
	c.writes = config.side == setting.Target
	if err := c.settle(ctx, config.side, config.settings); err != nil {
		_ = c.Close()
		return nil, err
	}
	return c, nil
}

// connectError picks the one cause that matters from the driver's list of attempts.
func connectError(err error) error {
	var server *pgconn.PgError
	var network *net.OpError
	switch {
	case errors.As(err, &server) && strings.HasPrefix(server.Code, "28"):
		return fmt.Errorf("%w: %s", endpoint.ErrLogin, server.Message)
	case server != nil && server.Code == "3D000":
		return endpoint.Withhold(fmt.Errorf("%w: %s", endpoint.ErrConnection, server.Message), endpoint.ErrMissing)
	case server != nil:
		return fmt.Errorf("%w: %s", endpoint.ErrConnection, server.Message)
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("%w: the server did not answer in time; check the host and the port", endpoint.ErrConnection)
	case errors.As(err, &network):
		return fmt.Errorf("%w: %w", endpoint.ErrConnection, network)
	}
	lines := strings.Split(errors.Unwrap(err).Error(), "\n")
	return fmt.Errorf("%w: %s", endpoint.ErrConnection, lines[len(lines)-1])
}

// since chooses between two pieces of SQL by the server's version.
func (c *conn) since(version, then, before string) string {
	if c.version.AtLeast(catalog.ParseVersion(version)...) {
		return then
	}
	return before
}

func (c *conn) engine() catalog.Engine {
	return catalog.Engine{Name: postgres.Name, Family: postgres.Name, Version: c.version}
}

// afterQueued returns sql with the queued statements in front, which the caller must send.
func (c *conn) afterQueued(sql string) string {
	sql, c.queued = strings.Join(append(c.queued, sql), "; "), nil
	return sql
}

// run runs statements, which the server takes as one transaction unless one is open.
// It returns the results of those that ran, queued ones included.
func (c *conn) run(ctx context.Context, sql string) ([]*pgconn.Result, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	guarded, done := c.guard(ctx)
	defer done()
	results, err := c.pg.Exec(guarded, c.afterQueued(sql)).ReadAll()
	return results, c.explainIn(ctx, err)
}

func (c *conn) exec(ctx context.Context, sql string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	guarded, done := c.guard(ctx)
	defer done()
	return c.explainIn(ctx, c.pg.Exec(guarded, c.afterQueued(sql)).Close())
}

func (c *conn) query(ctx context.Context, sql string) ([][]string, error) {
	results, err := c.run(ctx, sql)
	if err != nil || len(results) == 0 {
		return nil, err
	}
	var rows [][]string
	for _, row := range results[len(results)-1].Rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = string(cell)
		}
		rows = append(rows, cells)
	}
	return rows, nil
}

// records runs a query whose columns are named like the fields of T.
func records[T any](ctx context.Context, c *conn, sql string) ([]T, error) {
	rows, err := c.query(ctx, "SELECT pg_catalog.row_to_json(q) FROM ("+sql+") q")
	list := make([]T, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		err = json.Unmarshal([]byte(rows[i][0]), &list[i])
	}
	return list, err
}

// Broken is true also of a reader whose transaction has failed, and with that lost its snapshot and its locks.
func (c *conn) Broken() bool { return c.pg.IsClosed() || !c.writes && c.pg.TxStatus() == aborted }

// cancel asks the server to stop the running statement, which may have ended by itself.
func (c *conn) cancel(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closePatience)
	defer cancel()
	_ = c.pg.CancelRequest(ctx)
}

// abandon ends a session of decant's own that may be in the middle of a statement.
func (c *conn) abandon() {
	if c.lent {
		return
	}
	_ = c.pg.Conn().SetDeadline(time.Now().Add(time.Second))
	_ = c.Close()
}

// Close waits a moment for the driver, which cancels an interrupted statement in the background.
func (c *conn) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), closePatience)
	defer cancel()
	err := c.pg.Close(ctx)
	select {
	case <-c.pg.CleanupDone():
	case <-ctx.Done():
	}
	return err
}
