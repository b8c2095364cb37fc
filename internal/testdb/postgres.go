package testdb

import (
	"context"
	"database/sql"
	"strings"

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
	_, err := d.run(adminURL, "DROP DATABASE IF EXISTS "+name+" WITH (FORCE)")
	return err
}

func (postgresDriver) run(url, script string) ([][]sql.NullString, error) {
	config, err := postgresConfig(url)
	if err != nil {
		return nil, err
	}
	ctx := context.Background()
	conn, err := pgconn.ConnectConfig(ctx, &config.Config)
	if err != nil {
		return nil, err
	}
	defer conn.Close(ctx)

	var rows [][]sql.NullString
	for _, s := range splitPostgres(script) {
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
