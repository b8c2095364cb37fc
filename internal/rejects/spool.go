package rejects

import (
	"fmt"

	"github.com/decantdb/decant/internal/scratch"
	"github.com/dustin/go-humanize"
)

// A Spool gathers the bad rows that one transaction finds in one table. It is not safe for concurrent use.
type Spool struct {
	file    *File
	encoder encoder
	line    []byte
	lines   scratch.Scratch
	rows    int64
	bytes   int64
}

// Spool returns an empty spool for the file.
func (f *File) Spool() *Spool {
	return &Spool{file: f, encoder: encoder{table: f.table}, lines: scratch.Scratch{Dir: f.folder.dir}}
}

// Add takes note of a row.
func (s *Spool) Add(r Reject) error {
	if s.line = s.encoder.appendLine(s.line[:0], r); len(s.line) >= maxLine {
		return fmt.Errorf("row %s is bad (%s), and too big for a reject file, whose lines have at most %s", r.Key, r.Reason, humanize.IBytes(maxLine))
	}
	if _, err := s.lines.Write(s.line); err != nil {
		return s.file.folder.explain(err)
	}
	s.rows, s.bytes = s.rows+1, s.bytes+int64(len(s.line))
	return nil
}

// Rows is the number of rows added.
func (s *Spool) Rows() int64 { return s.rows }

// Keep puts the rows into the file, all or none, and returns once they are on disk. No row may be added afterwards.
func (s *Spool) Keep() error {
	if s.rows == 0 {
		return nil
	}
	defer s.Close()
	return s.file.folder.explain(s.file.add(s))
}

// Withdraw takes the rows out of the file again, if they are there.
func (s *Spool) Withdraw() error {
	s.Close()
	return s.file.folder.explain(s.file.remove(s))
}

// Close frees what the spool holds. Rows that were kept stay.
func (s *Spool) Close() {
	s.lines.Close()
	s.line, s.encoder = nil, encoder{table: s.file.table}
}
