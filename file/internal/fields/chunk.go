package fields

import (
	"context"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/internal/chunking"
)

// maxStarts is about the most places that are kept for chunks to start at.
const maxStarts = 4096

// A walk goes through a table's parts in order, and notes evenly spread starts. Only reading all before a row tells that it is one.
type walk struct {
	*table
	starts []chunking.Bound
	// since counts the bytes after the last start.
	step, since int64
}

func (t *table) newWalk() *walk { return &walk{table: t, step: max(t.described.Bytes/maxStarts, 1)} }

// reach notes a start if one is due.
func (w *walk) reach(b chunking.Bound) {
	if w.since >= w.step {
		w.starts, w.since = append(w.starts, b), 0
	}
}

// part visits the good rows of a part. Without visit, it does not read one that cannot be cut.
func (w *walk) part(ctx context.Context, n int, visit func(*Scanner)) error {
	p := w.parts[n]
	seekable, seen := p.seekable(), tally{from: p.data.Offset, to: p.end}
	if w.reach(p.data.In(n)); !seekable {
		if w.since += p.object.Size(); visit == nil {
			return nil
		}
	}
	cutter := p.cutter
	if skimmer, ok := cutter.(Skimmer); ok && visit == nil {
		cutter = skimmer.Skim()
	}
	err := p.Each(ctx, cutter, func(s *Scanner) bool {
		if seekable {
			w.reach(s.start.In(n))
			w.since += int64(len(s.Text))
		}
		if s.Fault == nil && visit != nil {
			seen.add(s, len(p.places))
			visit(s)
		}
		return true
	})
	if err == nil && visit != nil {
		p.tallies = append(p.tallies, seen)
	}
	return p.fail(err)
}

func (t *table) Split(ctx context.Context, chunks int) ([]endpoint.Chunk, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.starts == nil {
		w := t.newWalk()
		for n := range t.parts {
			if err := w.part(ctx, n, nil); err != nil {
				return nil, err
			}
		}
		t.starts = w.starts
	}
	return chunking.At(chunking.Spread(t.starts, chunks)), nil
}
