//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	csv = "csv"
	// csvTable is the one table that is loaded from a file.
	csvTable = "order_lines"
	// goalCSVShare is the most that decant, which must find the types first, may take of psql's time.
	goalCSVShare = 1.0
)

func (b *bench) csvFile() string { return filepath.Join(b.scratch, csvTable+".csv") }

func (b *bench) decantLoad(_, to server) string {
	return fmt.Sprintf("%s copy %s %s --quiet", quote(b.decant), quote(b.csvFile()), quote(to.url(targetDB)))
}

func (b *bench) psqlCopy(_, to server) string {
	return to.client(targetDB, fmt.Sprintf(`\copy %s FROM '%s' (FORMAT csv, HEADER)`, csvTable, b.csvFile()))
}

// measureCSV times one load, and fails unless it equals the source. Only psql gets a ready table, and neither builds a key.
func (b *bench) measureCSV(ctx context.Context, c contender) (_ sample, err error) {
	at := slices.IndexFunc(b.tables, func(t table) bool { return t.name == csvTable })
	if at < 0 {
		return sample{}, fmt.Errorf("the data has no table %s", csvTable)
	}
	t, pg := b.tables[at], b.servers[postgres]
	if _, err := os.Stat(b.csvFile()); err != nil {
		export := pg.client(sourceDB, "COPY "+t.name+" TO STDOUT (FORMAT csv, HEADER)")
		if _, err := output(ctx, export+" >"+quote(b.csvFile())+"; sync "+quote(b.csvFile())); err != nil {
			return sample{}, fmt.Errorf("write the file: %w", err)
		}
	}
	if err := pg.recreate(ctx, targetDB); err != nil {
		return sample{}, err
	}
	defer func() { err = errors.Join(err, pg.drop(context.WithoutCancel(ctx), targetDB)) }()
	if c.name != "decant" {
		if _, err := pg.query(ctx, targetDB, t.createOnPostgres()); err != nil {
			return sample{}, err
		}
	}
	if err := b.settle(ctx); err != nil {
		return sample{}, fmt.Errorf("flush the servers: %w", err)
	}
	limited, cancel := context.WithTimeout(ctx, runLimit)
	defer cancel()
	_, s, err := shell(limited, c.script(b, server{}, pg))
	if err != nil {
		return sample{}, err
	}
	return s, b.checkLoad(ctx, t)
}

// checkLoad compares one table with the source, once it has the key that a fingerprint counts.
func (b *bench) checkLoad(ctx context.Context, t table) error {
	pg := b.servers[postgres]
	if _, err := pg.query(ctx, targetDB, t.addKey()); err != nil {
		return fmt.Errorf("check the load: %w", err)
	}
	got, err := fingerprint(ctx, pg, targetDB, []table{t})
	if err != nil {
		return fmt.Errorf("check the load: %w", err)
	}
	if !slices.Contains(strings.Split(b.want, "\n"), got) {
		return fmt.Errorf("the load differs (table, primary keys, rows, checksum):\n%s\nthe source has:\n%s", got, b.want)
	}
	return nil
}
