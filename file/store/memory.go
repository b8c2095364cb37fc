package store

import (
	"bytes"
	"context"
	"io"
	"path"
)

// Bytes returns an Object that is held in memory.
func Bytes(name string, data []byte) Object { return &memory{name, data} }

type memory struct {
	name string
	data []byte
}

func (m *memory) Name() string    { return m.name }
func (m *memory) Base() string    { return path.Base(m.name) }
func (m *memory) Size() int64     { return int64(len(m.data)) }
func (m *memory) Version() string { return "" }
func (m *memory) Seekable() bool  { return true }

func (m *memory) Open(_ context.Context, offset int64) (io.ReadCloser, error) {
	return io.NopCloser(bytes.NewReader(m.data[min(offset, m.Size()):])), nil
}

func (m *memory) Random(context.Context) (Random, error) {
	return closable{bytes.NewReader(m.data)}, nil
}

type closable struct{ *bytes.Reader }

func (closable) Close() error { return nil }
