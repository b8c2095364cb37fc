package testdb

import (
	"context"
	"database/sql"
	"regexp"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

type postgresDriver struct{}

func postgresConfig(url string) (*pgx.ConnConfig, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	config.RuntimeParams["timezone"] = "UTC"
	config.RuntimeParams["client_encoding"] = "UTF8"
	return config, nil
}

func (postgresDriver) open(url string) (*sql.DB, error) {
	config, err := postgresConfig(url)
	if err != nil {
		return nil, err
	}
	return stdlib.OpenDB(*config), nil
}

func (d postgresDriver) create(adminURL, name string) error {
	_, err := d.run(adminURL, "CREATE DATABASE "+name+" TEMPLATE template0 ENCODING 'UTF8'")
	return err
}

func (d postgresDriver) drop(adminURL, name string) error {
	idle.Range(func(url, _ any) bool {
		if strings.Contains(url.(string), "/"+name) {
			hangUp(idle.LoadAndDelete(url))
		}
		return true
	})
	_, err := d.run(adminURL, "DROP DATABASE IF EXISTS "+name+" WITH (FORCE)")
	return err
}

// A new session costs the server more than most scripts do. So idle keeps one for each URL,
// from one script to the next, as long as those neither change a session nor tell it from a new one.
var (
	idle     sync.Map
	plain    = regexp.MustCompile(`^(SELECT|CREATE DATABASE|DROP DATABASE) `)
	stateful = regexp.MustCompile(`(?i)set_config|current_s|pg_settings|pg_stat|pg_temp|advisory|backend|(next|curr|last|set)val`)
)

func hangUp(conn any, there bool) {
	if there {
		_ = conn.(*pgconn.PgConn).Close(context.Background()) // the server may have ended it
	}
}

func connect(ctx context.Context, url string, reuse bool) (*pgconn.PgConn, error) {
	conn, there := idle.LoadAndDelete(url)
	if there && reuse && conn.(*pgconn.PgConn).Ping(ctx) == nil {
		return conn.(*pgconn.PgConn), nil
	}
	hangUp(conn, there)
	config, err := postgresConfig(url)
	if err != nil {
		return nil, err
	}
	return pgconn.ConnectConfig(ctx, &config.Config)
}

func (postgresDriver) run(url, script string) ([][]sql.NullString, error) {
	ctx, statements := context.Background(), splitPostgres(script)
	reuse := len(statements) == 1 && plain.MatchString(script) && !stateful.MatchString(script)
	conn, err := connect(ctx, url, reuse)
	if err != nil {
		return nil, err
	}
	defer func() {
		if reuse {
			hangUp(idle.Swap(url, conn))
		} else {
			hangUp(conn, true)
		}
	}()

	var rows [][]sql.NullString
	for _, s := range statements {
		var results []*pgconn.Result
		if s.isCopy {
			_, err = conn.CopyFrom(ctx, strings.NewReader(s.copyData), s.sql)
		} else {
			results, err = conn.Exec(ctx, s.sql).ReadAll()
		}
		if err != nil {
			return nil, inSQL(err, s.sql)
		}
		for _, result := range results {
			for _, values := range result.Rows {
				row := make([]sql.NullString, len(values))
				for i, v := range values {
					row[i] = sql.NullString{String: string(v), Valid: v != nil}
				}
				rows = append(rows, row)
			}
		}
	}
	return rows, nil
}
