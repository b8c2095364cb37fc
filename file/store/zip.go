package store

import (
	"archive/zip"
	"cmp"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/charmap"
)

const (
	maxMembers = 10_000
	// maxDirectory bounds the list of members, which archive/zip holds in memory.
	maxDirectory = 16 << 20

	encryptedFlag = 1
	bzip2Method   = 12
)

var (
	errManyMembers = fmt.Errorf("it has more members than decant's limit of %d; unpack it first", maxMembers)

	zipMethods = map[uint16]func(io.Reader) (io.ReadCloser, error){
		zip.Store:            func(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(r), nil },
		zip.Deflate:          func(r io.Reader) (io.ReadCloser, error) { return flate.NewReader(r), nil },
		bzip2Method:          func(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(bzip2.NewReader(r)), nil },
		zstd.ZipMethodWinZip: decodeZstd,
	}
)

// members returns the data files of a zip archive, in natural order. They need nothing to stay open.
func members(ctx context.Context, archive Object, limit int64) ([]Object, error) {
	random, err := archive.Random(ctx)
	if err != nil {
		return nil, err
	}
	defer random.Close()
	files, err := directory(random)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", archive.Name(), err)
	}

	var parts []Object
	var spans [][2]int64
	left := uint64(limit)
	for _, file := range files {
		name := memberName(file)
		if file.FileInfo().IsDir() || !file.Mode().IsRegular() || aside(path.Base(name)) || strings.Contains("/"+name, "/__MACOSX/") {
			continue
		}
		if file.UncompressedSize64 > left {
			return nil, tooBig(archive.Name(), limit)
		}
		left -= file.UncompressedSize64
		m, err := member(archive, file, name, random.Size())
		if err != nil {
			return nil, fmt.Errorf("%s/%s: %w", archive.Name(), name, err)
		}
		spans = append(spans, [2]int64{m.start, m.start + int64(file.CompressedSize64)})
		// A member that is compressed itself gets its share of the archive's limit, not one that multiplies it.
		share := int64(min(float64(limit)*float64(file.CompressedSize64)/float64(random.Size()), 1<<62))
		inner, err := contents(ctx, m, packing(name), max(share, 1))
		if err != nil {
			return nil, err
		}
		parts = append(parts, inner...)
	}

	slices.SortFunc(spans, func(a, b [2]int64) int { return cmp.Compare(a[0], b[0]) })
	for i := 1; i < len(spans); i++ {
		if spans[i][0] < spans[i-1][1] {
			return nil, fmt.Errorf("%s is damaged: its members overlap", archive.Name())
		}
	}
	slices.SortStableFunc(parts, func(a, b Object) int { return natural(a.Name(), b.Name()) })
	return parts, nil
}

func directory(r Random) ([]*zip.File, error) {
	metered := &meter{r, maxDirectory}
	archive, err := zip.NewReader(metered, r.Size())
	switch {
	case errors.Is(err, zip.ErrFormat), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return nil, errors.New("it is cut short or damaged, or is not a zip archive")
	case err != nil && !errors.Is(err, zip.ErrInsecurePath): // no name of a member is ever used as a path
		return nil, err
	case len(archive.File) > maxMembers:
		return nil, errManyMembers
	}
	metered.left = maxDirectory
	return archive.File, nil
}

type meter struct {
	io.ReaderAt
	left int
}

func (m *meter) ReadAt(p []byte, offset int64) (int, error) {
	if m.left -= len(p); m.left < 0 {
		return 0, errManyMembers
	}
	return m.ReaderAt.ReadAt(p, offset)
}

// isWorkbook tells an Office file from an archive of data files.
func isWorkbook(r Random) bool {
	files, _ := directory(r)
	return slices.ContainsFunc(files, func(f *zip.File) bool { return f.Name == "[Content_Types].xml" })
}

// memberName is fit to be shown. The format's own encoding is that of MS-DOS.
func memberName(file *zip.File) string {
	name := file.Name
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // every byte has a character
	}
	return printable(name)
}

func member(archive Object, file *zip.File, name string, archiveSize int64) (*unpacked, error) {
	decode := zipMethods[file.Method]
	switch {
	case file.Flags&encryptedFlag != 0:
		return nil, errors.New("it is encrypted; unpack it with its password first")
	case decode == nil:
		return nil, fmt.Errorf("decant does not know its method of compression, number %d; unpack it first", file.Method)
	case packing(name) == zipExt:
		return nil, errors.New("it is an archive within an archive; unpack the outer one first")
	}
	start, err := file.DataOffset()
	if errors.Is(err, zip.ErrFormat) || errors.Is(err, io.EOF) || err == nil && (start > archiveSize || file.CompressedSize64 > uint64(archiveSize-start)) {
		err = errors.New("the archive is damaged")
	}
	if err != nil {
		return nil, err
	}
	packedSize, size, sum := int64(file.CompressedSize64), int64(file.UncompressedSize64), file.CRC32
	return &unpacked{
		packed: archive, name: archive.Name() + "/" + name, base: path.Base(name), kind: "zip", start: start, size: size, limit: size,
		decode: func(r io.Reader) (io.ReadCloser, error) {
			decoder, err := decode(io.LimitReader(r, packedSize))
			return &checked{ReadCloser: decoder, left: size, want: sum}, err
		},
	}, nil
}

// checked holds a member to the size and the checksum that its archive states.
type checked struct {
	io.ReadCloser
	left      int64
	sum, want uint32
}

func (c *checked) Read(p []byte) (int, error) {
	n, err := c.ReadCloser.Read(p)
	c.sum = crc32.Update(c.sum, crc32.IEEETable, p[:n])
	switch c.left -= int64(n); {
	case c.left < 0:
		return 0, errors.New("it is longer than the archive says")
	case c.left > 0 && errors.Is(err, io.EOF):
		return n, io.ErrUnexpectedEOF
	case c.left == 0 && c.sum != c.want:
		return 0, zip.ErrChecksum
	}
	return n, err
}
