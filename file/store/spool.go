package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"

	"github.com/zeebo/xxh3"
)

// A temporary file can be read only by its owner. Where the system allows it has no name, so that not even a crash leaves it behind.
type temporary struct {
	file  *os.File
	named bool
	size  int64
}

// keep copies r to a temporary file.
func keep(name string, r io.Reader) (*temporary, error) {
	t := &temporary{}
	file, err := os.CreateTemp("", "decant-")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, t.failure(err))
	}
	t.file, t.named = file, os.Remove(file.Name()) != nil
	buffer := make([]byte, 256<<10)
	for {
		n, err := r.Read(buffer)
		if _, full := file.Write(buffer[:n]); full != nil {
			err = fmt.Errorf("%s: %w", name, t.failure(full))
		}
		t.size += int64(n)
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a failure
			return t, nil
		}
		if err != nil {
			t.Close()
			return nil, err
		}
	}
}

func (t *temporary) failure(err error) error {
	return failure(fmt.Sprintf("a temporary copy in %s (TMPDIR names another place)", os.TempDir()), err)
}

func (t *temporary) ReadAt(p []byte, offset int64) (int, error) { return t.file.ReadAt(p, offset) }
func (t *temporary) Size() int64                                { return t.size }

func (t *temporary) Close() error {
	err := t.file.Close()
	if t.named {
		err = errors.Join(err, os.Remove(t.file.Name()))
	}
	return err
}

// spooled is a stream, kept so that it can be read many times.
type spooled struct {
	*temporary
	name, base, hash string
}

// spool reads a stream to its end. Neither opening a pipe nor reading
// one can be interrupted, so that is left to a goroutine that may outlive the call.
func spool(ctx context.Context, name string, open func() (io.ReadCloser, error)) (*spooled, error) {
	r, w := io.Pipe()
	defer r.Close()
	go func() {
		stream, err := open()
		if err == nil {
			_, err = io.Copy(w, stream)
			stream.Close()
		}
		w.CloseWithError(failure(name, err))
	}()
	defer context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })()
	return newSpooled(name, path.Base(filepath.ToSlash(name)), r)
}

func newSpooled(name, base string, r io.Reader) (*spooled, error) {
	hash := xxh3.New()
	t, err := keep(name, io.TeeReader(r, hash))
	if err != nil {
		return nil, err
	}
	return &spooled{t, name, base, fmt.Sprintf("%x", hash.Sum128().Bytes())}, nil
}

func (s *spooled) Name() string    { return s.name }
func (s *spooled) Base() string    { return Plain(s.base) }
func (s *spooled) Version() string { return s.hash }
func (s *spooled) Seekable() bool  { return true }

func (s *spooled) Open(_ context.Context, offset int64) (io.ReadCloser, error) {
	return io.NopCloser(from(s, offset)), nil
}

func (s *spooled) Random(context.Context) (Random, error) { return borrowed{s}, nil }

// borrowed is a Random that another closes.
type borrowed struct{ Random }

func (borrowed) Close() error { return nil }
