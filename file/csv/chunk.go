package csv

import (
	"context"
	"fmt"

	"github.com/decantdb/decant/endpoint"
)

// A bound is a row of one of a table's parts, at which a chunk starts or ends.
type bound struct {
	part int
	position
}

const boundFormat = "file %d, byte %d, line %d"

func (b bound) String() string { return fmt.Sprintf(boundFormat, b.part+1, b.offset, b.line) }

// parseBound reads the bound of a chunk, which is open if it is empty.
func (t *table) parseBound(text string, open bound) (b bound, err error) {
	if text == "" {
		return open, nil
	}
	if _, err := fmt.Sscanf(text, boundFormat, &b.part, &b.offset, &b.line); err != nil || b.part < 1 || b.part > len(t.parts) {
		return b, fmt.Errorf("%q is no place in the files of %s", text, t.described.Name)
	}
	b.part--
	return b, nil
}

// Split cuts at the starts of rows that Settle has seen.
func (t *table) Split(_ context.Context, chunks int) ([]endpoint.Chunk, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var list []endpoint.Chunk
	var from string
	var before int64
	share := t.described.Bytes / int64(max(1, chunks))
	due := share
	for i, s := range t.surveys {
		for n, start := range s.starts {
			if at := before + start.offset; at >= due && i+n > 0 && len(list) < chunks-1 {
				to := bound{i, start}.String()
				list, from, due = append(list, endpoint.Chunk{By: "position", From: from, To: to}), to, max(due+share, at+1)
			}
		}
		before += t.parts[i].file.Size()
	}
	if list == nil {
		return nil, nil
	}
	return append(list, endpoint.Chunk{By: "position", From: from}), nil
}
