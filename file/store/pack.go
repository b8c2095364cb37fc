package store

import (
	"archive/zip"
	"io"
	"path"
	"path/filepath"
	"time"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// Pack compresses what is written to w as a name's extension says, if it does: a.csv.zip holds a.csv. Close leaves w open.
func Pack(w io.Writer, name string) (io.WriteCloser, error) {
	switch packing(name) {
	case gzipExt:
		return gzip.NewWriter(w), nil
	case zstdExt:
		// Each job has an encoder, so each is kept small. An empty file still gets a frame.
		return zstd.NewWriter(w, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(2<<20), zstd.WithZeroFrames(true))
	case zipExt:
		archive := zip.NewWriter(w)
		archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.DefaultCompression) })
		member, err := archive.CreateHeader(&zip.FileHeader{Name: Plain(path.Base(filepath.ToSlash(name))), Method: zip.Deflate, Modified: time.Now()})
		return writeCloser{member, archive.Close}, err
	}
	return writeCloser{w, func() error { return nil }}, nil
}

type writeCloser struct {
	io.Writer
	close func() error
}

func (w writeCloser) Close() error { return w.close() }
