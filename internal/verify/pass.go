package verify

import (
	"context"
	"fmt"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
)

// A piece is a chunk of one side.
type piece struct {
	number uint32
	side   side
	part   *catalog.Table
	chunk  endpoint.Chunk
}

// A scanner hashes a piece, batch by batch.
type scanner func(use func(*hasher) error) error

const (
	// leastChunk is the size below which a further chunk costs more than it saves.
	leastChunk = 16 << 20
	mostChunks = 4096
)

func (c *comparison) side(s side) Side { return [...]Side{c.Source, c.Target}[s] }

// split cuts each side in its own way: the same range of keys may hold other rows under another collation.
func (c *comparison) split(ctx context.Context) error {
	for _, s := range []side{sourceSide, targetSide} {
		for _, part := range c.side(s).Parts {
			chunks, err := c.chunksOf(ctx, s, part)
			if err != nil {
				return fmt.Errorf("%s: split %s: %w", s, part.Name, err)
			}
			if len(chunks) == 0 {
				chunks = []endpoint.Chunk{{}}
			}
			for _, chunk := range chunks {
				c.pieces = append(c.pieces, piece{number: uint32(len(c.pieces)), side: s, part: part, chunk: chunk})
			}
		}
	}
	return nil
}

func (c *comparison) chunksOf(ctx context.Context, s side, part *catalog.Table) ([]endpoint.Chunk, error) {
	from, sized := c.side(s).Snapshot, *part
	// The estimates for a table that has just been loaded may still be those of an empty one.
	if len(c.Source.Parts) == 1 && len(c.Target.Parts) == 1 {
		sized.Rows, sized.Bytes = max(part.Rows, c.Source.Parts[0].Rows), max(part.Bytes, c.Source.Parts[0].Bytes)
	}
	count := min(sized.Bytes/leastChunk, 2*int64(from.Readers()))
	if c.ChunkBytes > 0 {
		count = min(sized.Bytes/c.ChunkBytes, mostChunks)
	}
	if splitter, ok := from.(endpoint.Splitter); ok && count > 1 && from.Readers() > 1 {
		return splitter.Split(ctx, &sized, int(count))
	}
	return nil, nil
}

// pass calls work for some pieces, as many at once as each side has readers. The first pass also counts the rows.
func (c *comparison) pass(ctx context.Context, pieces []piece, first bool, work func(piece, scanner) error) error {
	var bySide [2][]piece
	for _, p := range pieces {
		bySide[p.side] = append(bySide[p.side], p)
	}
	var taken, rows [2]atomic.Int64
	read := func(ctx context.Context, p piece) error {
		return work(p, func(use func(*hasher) error) error {
			return c.pair.scan(ctx, p.side, c.side(p.side).Snapshot, p.part, p.chunk, func(h *hasher) error {
				if rows[p.side].Add(int64(h.read.Len())); first && p.side == sourceSide && c.Progress != nil {
					c.Progress(int64(h.read.Len()), int64(h.read.Size()))
				}
				return use(h)
			})
		})
	}
	group, ctx := errgroup.WithContext(ctx)
	for s, queue := range bySide {
		for range min(len(queue), c.side(side(s)).Snapshot.Readers()) {
			group.Go(func() (err error) {
				defer endpoint.Recover(&err)
				for next := taken[s].Add(1); next <= int64(len(queue)); next = taken[s].Add(1) {
					if err := read(ctx, queue[next-1]); err != nil {
						return fmt.Errorf("%s: %w", side(s), err)
					}
				}
				return nil
			})
		}
	}
	err := group.Wait()
	if first {
		c.result.SourceRows, c.result.TargetRows = rows[sourceSide].Load(), rows[targetSide].Load()
	}
	return err
}
