package copytext

import (
	"context"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/internal/chunking"
)

// maxBounds is about the most places that are kept for chunks to start at.
const maxBounds = 4096

func (t *table) Split(_ context.Context, chunks int) ([]endpoint.Chunk, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return chunking.At(chunking.Spread(t.starts, chunks)), nil
}
