package store

import (
	"archive/zip"
	"context"
	"io"
	"path"
	"path/filepath"
	"strings"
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
		member, err := archive.CreateHeader(&zip.FileHeader{Name: memberName(name), Method: zip.Deflate, Modified: time.Now()})
		return writeCloser{member, archive.Close}, err
	}
	return writeCloser{w, func() error { return nil }}, nil
}

// IsZip reports whether a name is that of a zip archive.
func IsZip(name string) bool { return packing(name) == zipExt }

func memberName(archive string) string { return Plain(path.Base(filepath.ToSlash(archive))) }

// OtherMembers names the files in o that Pack would not write, if name is that of a zip archive. all counts its files.
func OtherMembers(ctx context.Context, o Object, name string) (others []string, all int, _ error) {
	if !IsZip(name) {
		return nil, 0, nil
	}
	random, err := o.Random(ctx)
	if err != nil {
		return nil, 0, err
	}
	defer random.Close()
	files, err := directory(random)
	if err != nil {
		return nil, 0, Named(o.Name(), err)
	}
	for _, file := range files {
		if member := legible(file.Name); !file.FileInfo().IsDir() && !strings.HasPrefix(member, "__MACOSX/") {
			if all++; member != memberName(name) {
				others = append(others, member)
			}
		}
	}
	return others, all, nil
}

type writeCloser struct {
	io.Writer
	close func() error
}

func (w writeCloser) Close() error { return w.close() }
