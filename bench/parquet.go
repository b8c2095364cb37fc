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

const (
	parquet = "parquet"
	// goalParquetShare is the most that a Parquet package may take of the time in which the server just sends the rows.
	goalParquetShare = 1.3
)

func (b *bench) packageFolder() string { return filepath.Join(b.scratch, "package") }

func (b *bench) decantPackage(from, _ server) string {
	return fmt.Sprintf("%s copy %s %s --quiet", quote(b.decant), quote(from.url(sourceDB)), quote(b.packageFolder()+"/"))
}

func (b *bench) copyToNowhere(from, _ server) string {
	return perTable(b.tables, func(t table) string {
		return from.client(sourceDB, "COPY "+t.name+" TO STDOUT (FORMAT binary)") + " >/dev/null"
	})
}

// measureParquet times one export, and fails unless DuckDB finds the source's rows in decant's files.
func (b *bench) measureParquet(ctx context.Context, c contender) (_ sample, err error) {
	defer func() { err = errors.Join(err, os.RemoveAll(b.packageFolder())) }()
	if err := b.settle(ctx); err != nil {
		return sample{}, fmt.Errorf("flush the servers: %w", err)
	}
	limited, cancel := context.WithTimeout(ctx, runLimit)
	defer cancel()
	_, s, err := shell(limited, c.script(b, b.servers[c.from], server{}))
	if err != nil || c.name != "decant" {
		return s, err
	}
	got, err := output(ctx, `duckdb -init /dev/null -bail -list -noheader -separator $'\t' -c `+quote(b.parquetFingerprint()))
	if err != nil {
		return s, fmt.Errorf("check the package: %w", err)
	}
	if got != b.want {
		return s, fmt.Errorf("the package differs (table, primary keys, rows, checksum):\n%s\nthe source has:\n%s", got, b.want)
	}
	return s, nil
}

// parquetFingerprint is DuckDB's SQL for what fingerprint returns. The files have no keys, so their number is the source's.
func (b *bench) parquetFingerprint() string {
	sql := "SET autoinstall_known_extensions = false;"
	for _, t := range b.tables {
		row := t.list(func(c column) string { return "COALESCE(" + duckdbCell(c) + ", 'NULL')" })
		files := strings.ReplaceAll(filepath.Join(b.packageFolder(), "data", t.name+".*parquet"), "'", "''")
		sql += fmt.Sprintf("SELECT '%s', %d, count(*), sum(('0x' || left(md5(concat_ws('|', %s)), 15))::bigint) FROM read_parquet('%s');", t.name, min(len(t.key), 1), row, files)
	}
	return sql
}

func duckdbCell(c column) string {
	if c.typ == "datetime" {
		return "strftime(" + c.name + ", '%Y-%m-%d %H:%M:%S.%f')"
	}
	return postgresCell(c)
}
