package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// local is a regular file. It is opened for each read, so that a glob may match more files than a process can hold open.
type local struct {
	name string
	info fs.FileInfo
	open func() (*os.File, error)
}

func newLocal(name string, info fs.FileInfo) *local {
	return &local{name, info, func() (*os.File, error) { return os.Open(name) }}
}

func (l *local) Name() string    { return l.name }
func (l *local) Base() string    { return Plain(filepath.Base(l.name)) }
func (l *local) Size() int64     { return l.info.Size() }
func (l *local) Version() string { return fmt.Sprintf("%d-%d", l.Size(), l.info.ModTime().UnixNano()) }
func (l *local) Seekable() bool  { return true }

func (l *local) Open(ctx context.Context, offset int64) (io.ReadCloser, error) {
	r, err := l.Random(ctx)
	if err != nil {
		return nil, err
	}
	return readCloser{from(r, offset), r}, nil
}

func (l *local) Random(ctx context.Context) (Random, error) {
	file, err := l.open()
	if errors.Is(err, fs.ErrNotExist) {
		err = ErrChanged
	}
	if err != nil {
		return nil, failure(l.name, err)
	}
	r := &openLocal{ctx, l, file}
	if err := r.unchanged(); err != nil {
		file.Close()
		return nil, err
	}
	return r, nil
}

type openLocal struct {
	ctx   context.Context
	found *local
	file  *os.File
}

func (r *openLocal) Size() int64  { return r.found.Size() }
func (r *openLocal) Close() error { return r.file.Close() }

// ReadAt looks at the file after each read, so that no byte of a newer one is ever returned.
func (r *openLocal) ReadAt(p []byte, offset int64) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := r.file.ReadAt(p, offset)
	if changed := r.unchanged(); changed != nil {
		return 0, changed
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = failure(r.found.name, err)
	}
	return n, err
}

func (r *openLocal) unchanged() error {
	now, err := r.file.Stat()
	if then := r.found.info; err == nil && (now.Size() != then.Size() || !now.ModTime().Equal(then.ModTime()) || !os.SameFile(now, then)) {
		err = ErrChanged
	}
	return failure(r.found.name, err)
}

type readCloser struct {
	io.Reader
	io.Closer
}

// from reads r from an offset to its end.
func from(r Random, offset int64) io.Reader {
	return io.NewSectionReader(r, offset, max(r.Size()-offset, 0))
}
