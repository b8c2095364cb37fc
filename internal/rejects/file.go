package rejects

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"sync"
)

// A File is where a run keeps the bad rows of one table. It exists only while it has some. It is safe for concurrent use.
type File struct {
	folder *Folder
	table  *Table

	mu   sync.Mutex
	path string
	// spools are those whose rows it has, in order.
	spools []*Spool
	size   int64
	sum    checksum
}

type checksum uint32

func (c *checksum) Write(p []byte) (int, error) {
	*c = checksum(crc32.Update(uint32(*c), crc32.IEEETable, p))
	return len(p), nil
}

// File returns the file for a table. Each call gives another.
func (f *Folder) File(t *Table) *File { return &File{folder: f, table: t} }

// Contents returns the file's path, or "", and the number of its rows.
func (f *File) Contents() (path string, rows int64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, s := range f.spools {
		rows += s.rows
	}
	return f.path, rows
}

func (f *File) add(s *Spool) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.path == "" {
		return f.start(s)
	}
	file, err := f.open()
	if err != nil {
		return err
	}
	defer file.Close() // extend has synced it
	size, sum, err := f.extend(file, f.size, f.sum, s.lines.Reader())
	if err != nil {
		_, _, undone := f.extend(file, f.size, f.sum, bytes.NewReader(nil))
		return errors.Join(err, undone, file.Truncate(f.size))
	}
	f.spools, f.size, f.sum = append(f.spools, s), size, sum
	return nil
}

func (f *File) start(s *Spool) error {
	rest, err := f.table.afterSum()
	if err != nil {
		return err
	}
	file, err := f.folder.create(f.table.Name)
	if err != nil {
		return err
	}
	size, sum, err := f.extend(file, f.sumEnd(), 0, io.MultiReader(bytes.NewReader(rest), s.lines.Reader()))
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, f.folder.remove(file.Name()))
	}
	f.folder.sync()
	f.path, f.spools, f.size, f.sum = file.Name(), []*Spool{s}, size, sum
	return nil
}

func (f *File) sumEnd() int64 { return int64(len(opening(f.folder.run)) + sumDigits) }

func (f *File) open() (*os.File, error) {
	if info, err := os.Stat(f.path); err == nil && info.Size() != f.size {
		return nil, fmt.Errorf("%s was changed while the copy ran", f.path)
	}
	return os.OpenFile(f.path, os.O_RDWR, 0)
}

// extend writes text durably at the end of a file of that size and sum, and returns the new ones.
func (f *File) extend(file *os.File, size int64, sum checksum, text io.Reader) (int64, checksum, error) {
	open := func() error {
		_, err := file.WriteAt(appendSum(opening(f.folder.run), uint32(sum)), 0)
		return err
	}
	// Opened first as well, a file that a crash cuts short still says whose it is.
	if err := open(); err != nil {
		return 0, 0, err
	}
	n, err := io.Copy(io.MultiWriter(io.NewOffsetWriter(file, size), &sum), text)
	if err != nil {
		return 0, 0, err
	}
	return size + n, sum, errors.Join(open(), file.Sync())
}

func (f *File) remove(s *Spool) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	at := slices.Index(f.spools, s)
	if at < 0 {
		return nil
	}
	old, err := f.open()
	if err != nil {
		return err
	}
	if len(f.spools) == 1 {
		if err = errors.Join(old.Close(), f.folder.remove(f.path)); err == nil {
			f.path, f.spools = "", nil
		}
		return err
	}
	end := f.size
	for _, later := range f.spools[at+1:] {
		end -= later.bytes
	}
	if err = f.rewrite(old, end-s.bytes, end); err == nil {
		f.spools = slices.Delete(f.spools, at, at+1)
	}
	return err
}

// rewrite closes the old file, and puts a copy without the bytes from <= i < to in its place: rows that are committed may follow them.
func (f *File) rewrite(old *os.File, from, to int64) error {
	file, err := os.CreateTemp(f.folder.dir, tempPattern)
	if err != nil {
		return errors.Join(err, old.Close())
	}
	start := f.sumEnd()
	size, sum, err := f.extend(file, start, 0, io.MultiReader(io.NewSectionReader(old, start, from-start), io.NewSectionReader(old, to, f.size-to)))
	if err = errors.Join(err, file.Close(), old.Close()); err == nil {
		err = os.Rename(file.Name(), f.path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	f.folder.sync()
	f.size, f.sum = size, sum
	return nil
}
