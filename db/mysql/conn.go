package mysql

import (
	"bufio"
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/go-mysql-org/go-mysql/client"
	wire "github.com/go-mysql-org/go-mysql/mysql"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/kit/pool"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/dialect/mysql"
	"github.com/decantdb/decant/endpoint"
)

// patience keeps the server waiting while the other side of the copy is slow.
const patience = "SET net_read_timeout = 86400, net_write_timeout = 86400, wait_timeout = 604800"

// A conn is one session. The driver logs in and runs small statements; rows go through packet.go.
type conn struct {
	config *config
	client *client.Conn
	socket net.Conn
	// lent takes the place of those three in a transaction of the library's caller.
	lent   *sql.Tx
	engine catalog.Engine
	// database is the current one, as the server spells it.
	database string
	broken   bool
	// writes marks a target's session.
	writes bool
	// name is that of the lock by which a target's session can be found: see orphans.
	name string
	// notes is the statement that last set sql_notes.
	notes string
	// direct is what checkDirect has found.
	direct *bool

	rows *bufio.Reader
}

// dial opens a session. writes allows LOAD DATA LOCAL, and several statements at once.
func dial(ctx context.Context, config *config, writes bool) (*conn, error) {
	c, err := login(ctx, config, writes)
	if err != nil {
		return nil, err
	}
	if err = c.greet(ctx); err == nil {
		err = c.exec(ctx, patience+c.since("5.7.8", "", ", max_execution_time = 0")+c.since("", "10.1", ", max_statement_time = 0")+
			c.since("", "10.3", ", idle_transaction_timeout = 0, idle_readonly_transaction_timeout = 0")+", "+c.wholeAnswers())
	}
	if err != nil {
		_ = c.Close()
		return nil, err
	}
	return c, nil
}

// greet learns what the server is.
func (c *conn) greet(ctx context.Context) error {
	rows, err := c.query(ctx, "SELECT VERSION(), DATABASE() LIMIT 1")
	if err != nil {
		return err
	}
	version := rows[0].text(0)
	c.database, c.engine = rows[0].text(1), catalog.Engine{Name: mysql.MySQL, Family: mysql.MySQL, Version: catalog.ParseVersion(version)}
	if strings.Contains(version, "MariaDB") {
		c.engine.Name = mysql.MariaDB
	}
	return nil
}

// wholeAnswers assigns what the catalog's queries rely on. MySQL would show sizes and counters as they were up to a day ago.
func (c *conn) wholeAnswers() string {
	return "sql_select_limit = 18446744073709551615, sql_quote_show_create = 1" + c.since("8.0", "", ", information_schema_stats_expiry = 0")
}

func login(ctx context.Context, config *config, writes bool) (*conn, error) {
	ctx, cancel := context.WithTimeout(ctx, config.timeout)
	defer cancel()
	socket, err := pool.Dialer(0).DialContext(ctx, config.network, config.address)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", endpoint.ErrConnection, err)
	}
	c := &conn{config: config, socket: socket, writes: writes}
	keep := context.AfterFunc(ctx, func() { _ = socket.Close() })
	if err = c.handshake(ctx); keep() && err == nil {
		return c, nil
	}
	_ = socket.Close()
	var server *wire.MyError
	switch {
	case ctx.Err() != nil:
		err = errors.New("the server did not answer in time; check the host and the port")
	case errors.As(err, &server) && (server.Code == wire.ER_ACCESS_DENIED_ERROR || server.Code == wire.ER_ACCESS_DENIED_NO_PASSWORD_ERROR):
		return nil, fmt.Errorf("%w: %s", endpoint.ErrLogin, server.Message)
	case server != nil && server.Code == wire.ER_BAD_DB_ERROR:
		err = endpoint.Withhold(errors.New(server.Message), endpoint.ErrMissing)
	case server != nil:
		err = errors.New(server.Message)
	case config.plainAllowed && config.tls != nil && isTLSFault(err):
		plain := *config
		plain.tls = nil
		return login(ctx, &plain, writes)
	}
	return nil, fmt.Errorf("%w: %w", endpoint.ErrConnection, err)
}

// isTLSFault reports whether the server has no TLS, or none that is still safe to speak.
func isTLSFault(err error) bool {
	return strings.Contains(err.Error(), "not support TLS") || strings.Contains(err.Error(), "tls: ")
}

func (c *conn) handshake(ctx context.Context) (err error) {
	// The driver indexes into the greeting unchecked, and what answers on a wrong port sends anything.
	defer func() {
		if recover() != nil {
			err = errors.New("what answers there is not MySQL or MariaDB")
		}
	}()
	config := c.config
	c.client, err = client.ConnectWithDialer(ctx, config.network, config.address, config.user, string(config.password), config.database,
		func(context.Context, string, string) (net.Conn, error) { return c.socket, nil },
		func(driver *client.Conn) error {
			driver.SetTLSConfig(config.tls)
			driver.SetAttributes(map[string]string{"program_name": "decant"})
			// packet.go speaks the protocol as every version does.
			driver.UnsetCapability(wire.CLIENT_DEPRECATE_EOF)
			driver.UnsetCapability(wire.CLIENT_QUERY_ATTRIBUTES)
			if c.writes {
				if err := errors.Join(driver.SetCapability(wire.CLIENT_LOCAL_FILES),
					driver.SetCapability(wire.CLIENT_MULTI_STATEMENTS), driver.SetCapability(wire.CLIENT_MULTI_RESULTS),
					driver.SetCapability(wire.CLIENT_PS_MULTI_RESULTS)); err != nil {
					return err
				}
			}
			return driver.SetCollation("utf8mb4_general_ci")
		})
	return err
}

func (c *conn) maria() bool { return c.engine.Name == mysql.MariaDB }

// has reports whether the server is at least the version given for its engine; "" is never.
func (c *conn) has(mysqlVersion, mariaVersion string) bool {
	version := mysqlVersion
	if c.maria() {
		version = mariaVersion
	}
	return version != "" && c.engine.Version.AtLeast(catalog.ParseVersion(version)...)
}

// since returns sql if the server has the version, and otherwise nothing.
func (c *conn) since(mysqlVersion, mariaVersion, sql string) string {
	if c.has(mysqlVersion, mariaVersion) {
		return sql
	}
	return ""
}

// watch cuts the connection if ctx ends before the returned function is called.
func (c *conn) watch(ctx context.Context) (stop func()) {
	keep := context.AfterFunc(ctx, func() { _ = c.socket.Close() })
	return func() {
		if !keep() {
			c.broken = true
			c.kill("CONNECTION")
		}
	}
}

// kill has the server end the CONNECTION, or only its QUERY. It would not notice a closed socket until its statement is done.
func (c *conn) kill(what string) {
	const patience = 2 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if other, err := login(ctx, c.config, false); err == nil {
		_ = other.socket.SetDeadline(time.Now().Add(patience))
		_, _ = other.client.Execute(fmt.Sprintf("KILL %s %d", what, c.client.GetConnectionID())) // it may have ended by itself
		_ = other.Close()
	}
}

// A row holds the text of each cell; nil is NULL.
type row []*string

func (r row) text(i int) string {
	if r[i] == nil {
		return ""
	}
	return *r[i]
}

// A result is what the last of some statements gave.
type result struct {
	rows     []row
	affected int64
	// warned is false if there is surely no warning.
	warned bool
}

func (c *conn) run(ctx context.Context, sql string) (last result, err error) {
	if c.lent != nil && ctx.Err() == nil {
		return c.runLent(ctx, sql)
	}
	err = c.runEach(ctx, sql, func(r result) {
		if last.affected, last.warned = r.affected, r.warned; r.rows != nil {
			last.rows = r.rows
		}
	})
	if err != nil {
		return result{}, err
	}
	return last, nil
}

// runEach gives take the result of each statement in sql. The server stops at the first that fails.
func (c *conn) runEach(ctx context.Context, sql string, take func(result)) (err error) {
	// The watch would cut the connection too late to keep a quick statement, such as COMMIT, from running.
	if err := ctx.Err(); err != nil {
		return err
	}
	defer c.watch(ctx)()
	_, lost := c.client.ExecuteMultiple(sql, func(r *wire.Result, failed error) {
		if err = cmp.Or(err, failed); err == nil {
			defer r.Close()
			each := resultOf(r)
			if r.HasResultset() {
				each.rows, err = textRows(r.RowDatas)
			}
			take(each)
		}
	})
	return c.explain(cmp.Or(err, lost))
}

func textRows(packets []wire.RowData) ([]row, error) {
	rows := make([]row, len(packets))
	for i, data := range packets {
		for rest := []byte(data); len(rest) > 0; {
			cell, null, size, err := wire.LengthEncodedString(rest)
			if err != nil {
				return nil, err
			}
			if rows[i], rest = append(rows[i], nil), rest[size:]; !null {
				rows[i][len(rows[i])-1] = new(string(cell))
			}
		}
	}
	return rows, nil
}

func (c *conn) query(ctx context.Context, sql string) ([]row, error) {
	result, err := c.run(ctx, sql)
	return result.rows, err
}

// identity names the server, as its databases are schemas.
func (c *conn) identity(ctx context.Context) ([]string, error) {
	rows, err := c.query(ctx, "SHOW GLOBAL VARIABLES WHERE Variable_name IN ('hostname', 'port', 'datadir', 'server_id', 'server_uuid', 'server_uid')")
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	return []string{"mysql " + dialect.Join(rows, func(r row) string { return r.text(1) })}, nil
}

func (c *conn) exec(ctx context.Context, statements ...string) error {
	for _, sql := range statements {
		if _, err := c.query(ctx, sql); err != nil {
			return err
		}
	}
	return nil
}

func (c *conn) Broken() bool { return c.broken }

func (c *conn) Close() error {
	if !c.broken {
		_ = c.socket.SetDeadline(time.Now().Add(time.Second))
		_ = c.client.Quit() // a goodbye keeps the server's log quiet
	}
	c.broken = true
	_ = c.socket.Close()
	return nil
}
