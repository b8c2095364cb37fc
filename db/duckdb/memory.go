//go:build cgo

package duckdb

import (
	"context"
	"fmt"
	"strconv"
)

const (
	// baseMemory is what DuckDB may keep beside its indexes. By itself it would fill most of the machine's with a cache.
	baseMemory = 64 << 20
	// columnMemory covers the blocks that are in use for one column of one reader or writer.
	columnMemory = 2 << 20
)

// memory is the state of a file's memory_limit.
type memory struct {
	// chosen means that the user has set the limit.
	chosen bool
	// reserved is what the open readers need, and written counts the bytes since the last trim.
	reserved, written int64
}

// reserve sets a limit with room for so many more bytes. A reader gives them back with a negative number.
func (f *file) reserve(ctx context.Context, bytes int64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.memory.reserved += bytes; f.memory.reserved > 0 {
		f.limit(ctx, f.memory.reserved)
	} else {
		f.lift(ctx)
	}
}

// trim follows a write, and now and then has the cache evicted down to a limit. That limit cannot
// stand: the next rows may need all of an index in memory, and a write that fails cannot be repeated.
func (f *file) trim(ctx context.Context, written, room int64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.memory.written += written; f.memory.written >= flushBytes && f.memory.reserved == 0 {
		f.memory.written = 0
		f.limit(ctx, room)
		f.lift(ctx)
	}
}

// limit and lift can fail only by leaving the limit as it was.
func (f *file) limit(ctx context.Context, room int64) {
	if f.memory.chosen {
		return
	}
	if f.writable {
		rows, _ := f.admin.query(ctx, "SELECT memory_usage_bytes FROM duckdb_memory() WHERE tag = 'ART_INDEX'")
		for _, r := range rows {
			indexes, _ := strconv.ParseInt(r[0], 10, 64)
			room += indexes
		}
	}
	_ = f.admin.exec(ctx, fmt.Sprintf("SET GLOBAL memory_limit = '%dB'", baseMemory+room))
}

func (f *file) lift(ctx context.Context) {
	if !f.memory.chosen {
		_ = f.admin.exec(context.WithoutCancel(ctx), "RESET GLOBAL memory_limit")
	}
}
