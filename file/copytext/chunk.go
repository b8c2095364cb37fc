package copytext

import (
	"context"
	"fmt"

	"github.com/decantdb/decant/endpoint"
)

// maxBounds is about the most places that are kept for chunks to start at.
const maxBounds = 4096

// A bound is the start of a row among a table's parts.
type bound struct {
	part int
	position
}

const boundFormat = "%d:%d:%d"

func (b bound) String() string { return fmt.Sprintf(boundFormat, b.part, b.offset, b.line) }

func (t *table) Split(_ context.Context, chunks int) (all []endpoint.Chunk, _ error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if chunks = min(chunks, len(t.starts)+1); chunks < 2 {
		return nil, nil
	}
	all = make([]endpoint.Chunk, chunks)
	for i := range all {
		if all[i].By = "part:offset:line"; i > 0 {
			all[i].From = t.starts[i*(len(t.starts)+1)/chunks-1].String()
			all[i-1].To = all[i].From
		}
	}
	return all, nil
}

// parseBound returns open for no text.
func (t *table) parseBound(text string, open bound) (b bound, err error) {
	if text == "" {
		return open, nil
	}
	if _, err := fmt.Sscanf(text, boundFormat, &b.part, &b.offset, &b.line); err != nil || b.part < 0 || b.part >= len(t.parts) || b.offset < 0 {
		return b, fmt.Errorf("%q is no place in the files of %s", text, t.described.Name)
	}
	return b, nil
}
