package transfer

import (
	"encoding/gob"
	"fmt"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/scratch"
)

// holding is for a table whose rows refer to each other: one that lacks its parent may yet get it.
type holding struct {
	held   *heap
	policy orphanPolicy
}

// An orphanPolicy says what becomes of rows that are refused for a missing parent.
type orphanPolicy int

const (
	// holdAll holds back all rows of the write, holdOrphans only those that lack a parent, and holdNone rejects these.
	holdAll orphanPolicy = iota
	holdOrphans
	holdNone
)

// waits reports whether so many rows that were refused together are held back.
func (s *sieve) waits(refused *endpoint.RowError, rows int) bool {
	return refused.Orphan && s.table.Whole && (s.policy == holdAll || s.policy == holdOrphans && rows == 1)
}

// release writes the rows that were held back. Rows that are each other's parents get in only together,
// so it tries all at once, and takes bad ones away until that succeeds.
func (s *sieve) release() error {
	for first := true; s.held.rows > 0; first = false {
		refused, err := s.try(s.held.read(s.window))
		if refused == nil {
			return err
		}
		found := verdicts{}
		if s.screens() {
			if found, err = s.screen(s.held.read(s.window), true); err != nil {
				return err
			}
		}
		switch at := s.position(refused, s.held.rows); {
		case len(found) > 0:
			return s.releaseWithout(found)
		case first && !refused.Orphan:
			err = s.settleHeld(holdAll)
		case at >= 0 && !refused.Orphan:
			err = s.removeHeld(verdicts{int(at): ruleOf(refused)}, nil)
		default:
			err = s.holdOrphans()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// releaseWithout releases the held rows but for those found, and then those of them that repeat a key.
func (s *sieve) releaseWithout(found verdicts) error {
	repeats := &heap{}
	defer repeats.close()
	if err := s.removeHeld(found, repeats); err != nil {
		return err
	}
	clear(found)
	if err := s.release(); err != nil {
		return err
	}
	s.held.close()
	s.held = repeats
	return s.release()
}

// removeHeld rejects the held rows that break a rule, and moves those that repeat a key to another heap.
func (s *sieve) removeHeld(found verdicts, repeats *heap) error {
	earlier := 0
	return s.rehold(func(b *batch.Batch) error {
		var stay, move []int
		for row := range b.Len() {
			switch rule, bad := found[earlier+row]; {
			case !bad:
				stay = append(stay, row)
			case rule == nil:
				move = append(move, row)
			default:
				if err := s.refuse(b, row, rule); err != nil {
					return err
				}
			}
		}
		earlier += b.Len()
		if err := endpoint.Each(s.pick(move), repeats.add); err != nil {
			return err
		}
		return endpoint.Each(s.pick(stay), s.held.add)
	})
}

// holdOrphans writes the held rows that have their parents. If there are none, the others never will, and are rejected.
func (s *sieve) holdOrphans() error {
	before := s.held.rows
	if err := s.settleHeld(holdOrphans); err != nil || s.held.rows < before {
		return err
	}
	return s.settleHeld(holdNone)
}

func (s *sieve) settleHeld(p orphanPolicy) error {
	s.policy = p
	return s.rehold(func(*batch.Batch) error { return s.settle() })
}

// rehold takes the held rows through the window. Only those that use adds are held afterwards.
func (s *sieve) rehold(use func(window *batch.Batch) error) error {
	old := s.held
	defer old.close()
	s.held = &heap{}
	return endpoint.Each(old.read(s.window), use)
}

// A heap keeps any number of rows in order, in a temporary file.
type heap struct {
	scratch scratch.Scratch
	encoder *gob.Encoder
	rows    int64
}

func (h *heap) add(b *batch.Batch) error {
	if h.encoder == nil {
		h.encoder = gob.NewEncoder(&h.scratch)
	}
	if err := b.Store(h.encoder); err != nil {
		return fmt.Errorf("hold back rows whose parents may come later: %w", err)
	}
	h.rows += int64(b.Len())
	return nil
}

// read returns the rows, each time in the batch given.
func (h *heap) read(into *batch.Batch) endpoint.Batches {
	decoder := gob.NewDecoder(h.scratch.Reader())
	return batchesFunc(func() (*batch.Batch, error) { return into, into.Load(decoder) })
}

func (h *heap) close() { h.scratch.Close() }
