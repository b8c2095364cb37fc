package csv

import (
	"context"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/internal/chunking"
)

// Split cuts at the starts of rows that Settle has seen.
func (t *table) Split(_ context.Context, chunks int) ([]endpoint.Chunk, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var bounds []chunking.Bound
	var before int64
	share := t.described.Bytes / int64(max(1, chunks))
	due := share
	for i, s := range t.surveys {
		for n, start := range s.starts {
			if at := before + start.Offset; at >= due && i+n > 0 && len(bounds) < chunks-1 {
				bounds, due = append(bounds, start.In(i)), max(due+share, at+1)
			}
		}
		before += t.parts[i].file.Size()
	}
	return chunking.At(bounds), nil
}
