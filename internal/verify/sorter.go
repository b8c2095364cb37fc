package verify

import (
	"bufio"
	"container/heap"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
)

const (
	// sortBudget is the number of records that are sorted in memory: 5 MB.
	sortBudget = 128 << 10
	// mergeWidth is the most runs that are read at once, each through a buffer of runBuffer.
	mergeWidth = 256
	runBuffer  = 16 << 10
)

// A sorter sorts any number of records in bounded memory: beyond its budget, they go to a temporary file in
// sorted runs. Unlike a partition by hash, that also holds when most rows have one key.
type sorter struct {
	budget int

	mu   sync.Mutex
	held []record
	file *os.File
	size int64
	runs []*io.SectionReader
}

// add may be called concurrently.
func (s *sorter) add(records []record) error {
	s.mu.Lock()
	var full []record
	if s.held = append(s.held, records...); len(s.held) >= s.budget {
		full, s.held = s.held, make([]record, 0, cap(s.held))
	}
	s.mu.Unlock()
	if full == nil {
		return nil
	}
	return s.spill(full)
}

func (s *sorter) spill(records []record) error {
	slices.SortFunc(records, compareRecords)
	return s.writeRun(int64(len(records))*recordSize, func(put func(record)) error {
		for _, r := range records {
			put(r)
		}
		return nil
	})
}

// writeRun adds a run of a known size.
func (s *sorter) writeRun(size int64, fill func(put func(record)) error) error {
	at, err := s.reserve(size)
	if err != nil {
		return spillError(err)
	}
	w := bufio.NewWriterSize(io.NewOffsetWriter(s.file, at), 4*runBuffer)
	var buffer [recordSize]byte
	if err := fill(func(r record) { _, _ = w.Write(r.append(buffer[:0])) }); err != nil { // Flush has the error
		return err
	}
	return spillError(w.Flush())
}

func (s *sorter) reserve(size int64) (at int64, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "decant-verify-"); err != nil {
			return 0, err
		}
		// Where an open file can be removed, not even a kill leaves it behind. Elsewhere close removes it.
		_ = os.Remove(s.file.Name())
	}
	at, s.size = s.size, s.size+size
	s.runs = append(s.runs, io.NewSectionReader(s.file, at, size))
	return at, nil
}

func spillError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("keep the rows' hashes in a temporary file, whose folder TMPDIR can choose: %w", err)
}

// each hands over all records in order, once the last has been added.
func (s *sorter) each(ctx context.Context, use func(record)) error {
	if s.file == nil {
		slices.SortFunc(s.held, compareRecords)
		for _, r := range s.held {
			use(r)
		}
		return nil
	}
	err := s.spill(s.held)
	for s.held = nil; err == nil && len(s.runs) > mergeWidth; {
		some, size := s.runs[:mergeWidth], int64(0)
		for _, run := range some {
			size += run.Size()
		}
		s.runs = s.runs[mergeWidth:]
		err = s.writeRun(size, func(put func(record)) error { return merge(ctx, some, put) })
	}
	if err != nil {
		return err
	}
	return merge(ctx, s.runs, use)
}

func (s *sorter) close() {
	if s.file != nil {
		// Nothing in it is needed any more, and it may be gone already.
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}

func merge(ctx context.Context, runs []*io.SectionReader, use func(record)) error {
	var open cursors
	for _, run := range runs {
		c := &cursor{reader: bufio.NewReaderSize(run, runBuffer)}
		if more, err := c.advance(); err != nil {
			return err
		} else if more {
			heap.Push(&open, c)
		}
	}
	for n := 0; len(open) > 0; n++ {
		if n%sortBudget == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		use(open[0].record)
		switch more, err := open[0].advance(); {
		case err != nil:
			return err
		case more:
			heap.Fix(&open, 0)
		default:
			heap.Pop(&open)
		}
	}
	return nil
}

// A cursor stands at a record of a run.
type cursor struct {
	record
	reader *bufio.Reader
	buffer [recordSize]byte
}

func (c *cursor) advance() (more bool, err error) {
	if _, err = io.ReadFull(c.reader, c.buffer[:]); errors.Is(err, io.EOF) {
		return false, nil
	}
	c.record = parseRecord(c.buffer[:])
	return true, spillError(err)
}

// cursors is a heap.
type cursors []*cursor

func (h cursors) Len() int           { return len(h) }
func (h cursors) Less(i, j int) bool { return compareRecords(h[i].record, h[j].record) < 0 }
func (h cursors) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *cursors) Push(c any)        { *h = append(*h, c.(*cursor)) }

func (h *cursors) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
