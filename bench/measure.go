//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// runLimit ends a contender that hangs.
const runLimit = 15 * time.Minute

// measure times one run, and fails unless what it has made equals the source.
func (b *bench) measure(ctx context.Context, c contender) (_ sample, err error) {
	ends := [2]server{b.servers[c.from], b.servers[c.to]}
	for i := 0; i < len(ends) && c.hasRelay(); i++ {
		var stop func()
		if ends[i], stop, err = ends[i].relay(map[bool]time.Duration{true: latency}[c.isDistant()]); err != nil {
			return sample{}, err
		}
		defer stop()
	}
	if c.from == csv || c.from == h2 {
		b = b.last()
	}
	switch {
	case c.from == h2:
		return b.measureH2(ctx, c)
	case c.to == parquet:
		return b.measureParquet(ctx, c, ends[0])
	case c.to == mongodb:
		return b.measureMongoDB(ctx, c, ends[0])
	}
	return b.measureCopy(ctx, c, ends[0], ends[1])
}

// measureCopy times a copy into a fresh database, or its verification.
func (b *bench) measureCopy(ctx context.Context, c contender, from, to server) (s sample, err error) {
	target := b.servers[c.to]
	if err := target.recreate(ctx, targetDB); err != nil {
		return s, err
	}
	// Dropping it at once keeps its flushing and vacuuming out of the next run.
	defer func() { err = errors.Join(err, target.drop(context.WithoutCancel(ctx), targetDB)) }()
	if c.verifies() {
		_, err = output(ctx, b.decantCopy(b.servers[c.from], target))
	} else if c.from == csv && c.isPeer() {
		_, err = target.query(ctx, targetDB, b.tables[0].createOnPostgres())
	}
	if err = errors.Join(err, b.settle(ctx)); err != nil {
		return s, fmt.Errorf("ready the target: %w", err)
	}
	limited, cancel := context.WithTimeout(ctx, runLimit)
	defer cancel()
	if c.name == workers {
		s, err = b.onWorkers(limited, from, to)
	} else {
		_, s, err = shell(limited, c.script(b, from, to))
	}
	if err == nil && c.from == csv { // a file has no key, which a fingerprint counts
		_, err = target.query(ctx, targetDB, b.tables[0].addKey())
	}
	if err != nil {
		return s, err
	}
	return s, b.check(ctx, target, targetDB)
}

// settle has PostgreSQL write out what earlier work left in its cache.
func (b *bench) settle(ctx context.Context) error {
	_, err := b.servers[postgres].query(ctx, "", "CHECKPOINT")
	return err
}
