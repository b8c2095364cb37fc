package xlsx

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"sync"
)

// heldBytes is how much of a spool stays in memory.
const heldBytes = 8 << 20

// A spool is bytes that go on in a temporary file.
type spool struct {
	held []byte
	file *os.File
	out  *bufio.Writer
	size int64
}

func (s *spool) write(p []byte) (err error) {
	if s.size += int64(len(p)); s.size <= heldBytes {
		s.held = append(s.held, p...)
		return nil
	}
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "decant-xlsx-"); err != nil {
			return err
		}
		// The collector closes the file after its last reader, and removes it where that cannot be done while it is open.
		if s.out = bufio.NewWriter(s.file); os.Remove(s.file.Name()) != nil {
			runtime.AddCleanup(s, func(f *os.File) { _, _ = f.Close(), os.Remove(f.Name()) }, s.file)
		}
	}
	_, err = s.out.Write(p)
	return err
}

func (s *spool) flush() error {
	if s.file == nil {
		return nil
	}
	return s.out.Flush()
}

// appendRange appends the bytes of one write.
func (s *spool) appendRange(dst []byte, from, to int64) ([]byte, error) {
	held := int64(len(s.held))
	if to <= held {
		return append(dst, s.held[from:to]...), nil
	}
	dst = slices.Grow(dst, int(to-from))
	n, err := s.file.ReadAt(dst[len(dst):len(dst)+int(to-from)], from-held)
	return dst[:len(dst)+n], err
}

// sharedStrings are the texts that a workbook's cells refer to by number. They may be read concurrently.
type sharedStrings struct {
	// bounds has the start and the end in texts of each.
	texts, bounds spool
}

const boundsSize = 16

func readStrings(ctx context.Context, a *archive, part string) (*sharedStrings, error) {
	s := &sharedStrings{}
	if part == "" {
		return s, nil
	}
	t, err := a.tokens(ctx, part)
	if err != nil {
		return nil, err
	}
	defer t.part.Close()
	var text, bounds []byte
	for {
		token, err := t.decoder.RawToken()
		if errors.Is(err, io.EOF) {
			return s, errors.Join(s.texts.flush(), s.bounds.flush())
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "si" {
			t.renew()
			if text, err = t.appendString(text[:0], "si"); err == nil {
				bounds = binary.LittleEndian.AppendUint64(bounds[:0], uint64(s.texts.size))
				bounds = binary.LittleEndian.AppendUint64(bounds, uint64(s.texts.size)+uint64(len(text)))
				err = errors.Join(s.texts.write(text), s.bounds.write(bounds))
			}
		}
		if err != nil {
			return nil, fmt.Errorf("shared string %d: %w", s.bounds.size/boundsSize, err)
		}
	}
}

func (s *sharedStrings) appendText(dst []byte, n int64) ([]byte, error) {
	if n < 0 || n >= s.bounds.size/boundsSize {
		return nil, fmt.Errorf("the workbook has no shared string %d", n)
	}
	with, err := s.bounds.appendRange(dst, n*boundsSize, (n+1)*boundsSize)
	if err != nil {
		return nil, err
	}
	bounds := with[len(dst):]
	return s.texts.appendRange(with[:len(dst)], int64(binary.LittleEndian.Uint64(bounds)), int64(binary.LittleEndian.Uint64(bounds[8:])))
}

// A stringCache keeps the shared strings of the workbook that was read last, for its other sheets and passes.
type stringCache struct {
	mu      sync.Mutex
	book    *book
	strings *sharedStrings
}

func (c *stringCache) of(ctx context.Context, b *book, a *archive) (*sharedStrings, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.book != b {
		s, err := readStrings(ctx, a, b.stringsPart)
		if err != nil {
			return nil, err
		}
		c.book, c.strings = b, s
	}
	return c.strings, nil
}
