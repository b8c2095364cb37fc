// Package scratch keeps bytes that are needed again soon, in bounded memory.
package scratch

import (
	"bytes"
	"io"
	"os"
)

const (
	// Pattern names temporary files.
	Pattern = ".decant-*.tmp"
	// scratchMemory is the most that a Scratch keeps in memory.
	scratchMemory = 256 << 10
)

// A Scratch holds any number of bytes for a while: the last few in memory, and the others in a temporary file.
type Scratch struct {
	// Dir is for the file, and is made if need be; "" is the system's.
	Dir string

	file    *os.File
	spilled int64
	tail    []byte
	// linked means that the file could not be removed while it is open.
	linked bool
}

func (s *Scratch) Write(p []byte) (int, error) {
	if len(s.tail)+len(p) <= scratchMemory {
		s.tail = append(s.tail, p...)
		return len(p), nil
	}
	if s.file == nil {
		if err := s.create(); err != nil {
			return 0, err
		}
	}
	n, err := io.Copy(s.file, io.MultiReader(bytes.NewReader(s.tail), bytes.NewReader(p)))
	if s.spilled, s.tail = s.spilled+n, s.tail[:0]; err != nil {
		return 0, err
	}
	return len(p), nil
}

func (s *Scratch) create() (err error) {
	if s.Dir != "" {
		err = os.MkdirAll(s.Dir, 0o700)
	}
	if err == nil {
		s.file, err = os.CreateTemp(s.Dir, Pattern)
	}
	if err == nil {
		s.linked = os.Remove(s.file.Name()) != nil
	}
	return err
}

// Reader reads all that has been written, and is valid until the next Write.
func (s *Scratch) Reader() io.Reader {
	if s.file == nil {
		return bytes.NewReader(s.tail)
	}
	return io.MultiReader(io.NewSectionReader(s.file, 0, s.spilled), bytes.NewReader(s.tail))
}

// Close empties it.
func (s *Scratch) Close() {
	if s.file != nil {
		_ = s.file.Close() // nothing in it is wanted any more
	}
	if s.linked {
		_ = os.Remove(s.file.Name())
	}
	*s = Scratch{Dir: s.Dir}
}
