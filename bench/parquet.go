//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const parquet = "parquet"

func (b *bench) packageFolder() string { return filepath.Join(b.scratch, "package") }

func (b *bench) decantPackage(from, _ server) string {
	return b.copy(from.url(b.source), b.packageFolder()+"/")
}

func (b *bench) copyToNowhere(from, _ server) string {
	return perTable(b.tables, func(t table) string {
		return from.client(b.source, "COPY "+t.name+" TO STDOUT (FORMAT binary)") + " >/dev/null"
	})
}

// measureParquet times one export, and fails unless DuckDB finds the source's rows in the files.
func (b *bench) measureParquet(ctx context.Context, c contender, from server) (_ sample, err error) {
	defer func() { err = errors.Join(err, os.RemoveAll(b.packageFolder())) }()
	if c.from == csv {
		err = os.MkdirAll(filepath.Dir(b.convertedFile()), 0o755)
	}
	if err = errors.Join(err, b.settle(ctx)); err != nil {
		return sample{}, err
	}
	limited, cancel := context.WithTimeout(ctx, runLimit)
	defer cancel()
	_, s, err := shell(limited, c.script(b, from, server{}))
	if err != nil || c.isPeer() && c.from != csv {
		return s, err
	}
	return s, b.checkParquet(ctx)
}

func (b *bench) checkParquet(ctx context.Context) error {
	got, _, err := shellReading(ctx, duckdbClient, b.parquetFingerprint()) // it may be too long for an argument
	return b.compare(got, err)
}

const duckdbClient = `duckdb -init /dev/null -bail -list -noheader -separator $'\t'`

func duckdb(sql string) string { return duckdbClient + " -c " + quote(sql) }

// parquetFingerprint is DuckDB's SQL for what fingerprint returns. The files have no keys, so their number is the source's.
func (b *bench) parquetFingerprint() string {
	sql := "SET autoinstall_known_extensions = false;"
	for _, t := range b.tables {
		row := t.list(func(c column) string { return "COALESCE(" + duckdbCell(c) + ", 'NULL')" })
		files := strings.ReplaceAll(filepath.Join(b.packageFolder(), "data", t.name+".*parquet"), "'", "''")
		sql += fmt.Sprintf("SELECT '%s', %d, count(*), sum(('0x' || left(md5(concat_ws('|', %s)), 15))::bigint) FROM read_parquet('%s');\n", t.name, min(len(t.key), 1), row, files)
	}
	return sql
}

func duckdbCell(c column) string {
	if c.typ == "datetime" {
		return "strftime(" + c.name + ", '%Y-%m-%d %H:%M:%S.%f')"
	}
	return postgresCell(c)
}
