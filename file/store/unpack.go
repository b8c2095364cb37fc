package store

import (
	"bufio"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/dustin/go-humanize"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

const (
	// By default a file may unpack to maxRatio times its size, and freeBytes more.
	// Deflate reaches about 1,030 to 1, so a ratio near that would stop no gzip or zip bomb.
	maxRatio  = 200
	freeBytes = 256 << 20
	// maxWindow is the most that zstd's own program accepts unasked, and bounds a decoder's memory.
	maxWindow = 128 << 20
	// usualRatio estimates the size of what gzip and zstd hold, which neither states reliably.
	usualRatio = 5
)

const gzipMagic, zipMagic = "\x1f\x8b\x08", "PK\x03\x04"

// ErrTooBig is a compressed file that holds more than its limit.
var ErrTooBig = errors.New("it unpacks to more than the limit")

func tooBig(name string, limit int64) error {
	return fmt.Errorf("%s: %w of %s; if that is right, raise --max-unpacked", name, ErrTooBig, humanize.IBytes(uint64(limit)))
}

// UnpackLimit is the most bytes that a file of the given size may unpack to. A maxUnpacked of 0 goes by the size.
func UnpackLimit(packed, maxUnpacked int64) int64 {
	if maxUnpacked > 0 {
		return maxUnpacked
	}
	return packed*maxRatio + freeBytes
}

// Unpack returns what a gzip file, a zstd file or a zip archive of one member holds,
// going by the extension of its Name. Any other Object is returned as it is.
func Unpack(o Object, maxUnpacked int64) (Object, error) { return UnpackAs(o, o.Name(), maxUnpacked) }

// UnpackAs is Unpack for a file that is compressed as if it had another name.
func UnpackAs(o Object, name string, maxUnpacked int64) (Object, error) {
	switch o.(type) {
	case *unpacked, neighbor:
		return o, nil
	}
	parts, err := newFound(maxUnpacked).contents(context.Background(), o, wrapping{packing: packing(name)}, nil)
	if err != nil {
		return nil, err
	}
	if len(parts) != 1 {
		return nil, fmt.Errorf("%s holds %d files, not one", o.Name(), len(parts))
	}
	return parts[0], nil
}

// decompressed returns what o holds, given the extension of a compression that is no archive.
func decompressed(o Object, packing string, maxUnpacked int64) Object {
	u := &unpacked{packed: o, packing: packing, name: o.Name(), base: Plain(o.Base()), size: o.Size() * usualRatio, limit: UnpackLimit(o.Size(), maxUnpacked)}
	switch packing {
	case gzipExt:
		u.kind, u.decode = "gzip", func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) }
	case zstdExt:
		u.kind, u.decode = "zstd", decodeZstd
	case bzip2Ext:
		u.kind, u.decode = "bzip2", decodeBzip2
	default:
		return o
	}
	return u
}

func decodeBzip2(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(bzip2.NewReader(r)), nil }

func decodeZstd(r io.Reader) (io.ReadCloser, error) {
	d, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow), zstd.WithDecoderMaxMemory(maxWindow))
	if err != nil {
		return nil, err
	}
	return d.IOReadCloser(), nil
}

// sniff returns the extension of the compression that a file's first bytes show, or "".
func sniff(r Random) string {
	start := make([]byte, 4)
	n, _ := r.ReadAt(start, 0) // a failure shows again when it is read
	if ext := packingOf(start[:n]); ext == gzipExt || ext == zstdExt || ext == zipExt && !isWorkbook(r) {
		return ext
	}
	return ""
}

// unpacked is what a compressed file, or a member of an archive, holds.
type unpacked struct {
	packed           Object
	name, base, kind string
	// packing is the extension of its compression, unless it is a member of a zip archive.
	packing string
	// start is where its compressed bytes begin.
	start       int64
	size, limit int64
	decode      func(io.Reader) (io.ReadCloser, error)
}

func (u *unpacked) Name() string    { return u.name }
func (u *unpacked) Base() string    { return u.base }
func (u *unpacked) Size() int64     { return u.size }
func (u *unpacked) Version() string { return u.packed.Version() }
func (u *unpacked) Seekable() bool  { return false }

func (u *unpacked) Open(ctx context.Context, offset int64) (io.ReadCloser, error) {
	if offset != 0 {
		return nil, fmt.Errorf("%s is compressed, and can be read only from its start", u.name)
	}
	raw, err := u.packed.Open(ctx, u.start)
	if err != nil {
		return nil, err
	}
	r := &unpacking{ctx: ctx, of: u, raw: watched{ReadCloser: raw}}
	buffered := bufio.NewReaderSize(&r.raw, 64<<10)
	if _, err = buffered.Peek(1); err == nil { // zstd would take no bytes at all for an empty file
		start, _ := buffered.Peek(MagicSize) // a failure shows again when it is read
		r.misnamed = u.misnamed(start)
		r.decoder, err = u.decode(buffered)
	}
	if err != nil {
		raw.Close()
		return nil, r.explain(err)
	}
	return r, nil
}

// misnamed says what is wrong with a file that does not start as its extension promises.
func (u *unpacked) misnamed(start []byte) error {
	switch found := packingOf(start); {
	case u.packing == "" || found == u.packing:
		return nil
	case found != "":
		return fmt.Errorf("%s: %w", u.name, Misnamed(start))
	case len(start) < MagicSize:
		return nil
	}
	return fmt.Errorf("%s is damaged, or is not %s data: if it is not compressed, take %s off its name", u.name, u.kind, u.packing)
}

func (u *unpacked) Random(ctx context.Context) (Random, error) {
	t, err := u.keep(ctx)
	if err != nil {
		return nil, err
	}
	return t, nil
}

func (u *unpacked) keep(ctx context.Context) (*temporary, error) {
	r, err := u.Open(ctx, 0)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return keep(u.name, r)
}

type unpacking struct {
	ctx     context.Context
	of      *unpacked
	raw     watched
	decoder io.ReadCloser
	count   int64
	err     error
	// misnamed, if set, is the cause of the decoder's failure.
	misnamed error
}

func (r *unpacking) Read(p []byte) (n int, err error) {
	if r.err == nil {
		r.err = r.ctx.Err()
	}
	if r.err != nil {
		return 0, r.err
	}
	n, r.err = r.decoder.Read(p)
	if r.count += int64(n); r.count > r.of.limit {
		n, r.err = 0, tooBig(r.of.name, r.of.limit)
	} else if r.err != nil && (r.err != io.EOF || r.raw.err != nil) { //nolint:errorlint // a wrapped EOF is a failure
		r.err = r.explain(r.err)
	}
	return n, r.err
}

// explain never wraps io.ErrUnexpectedEOF, which callers of io.ReadFull take for the end of a file.
func (r *unpacking) explain(err error) error {
	switch {
	case r.raw.err != nil:
		return r.raw.err
	case r.misnamed != nil:
		return r.misnamed
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("%s: the %s data is cut short", r.of.name, r.of.kind)
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return fmt.Errorf("%s: its zstd window is bigger than decant's limit of %d MiB; unpack it first", r.of.name, maxWindow>>20)
	}
	return fmt.Errorf("%s is damaged, or is not %s data: %w", r.of.name, r.of.kind, err)
}

func (r *unpacking) Close() error {
	r.decoder.Close()
	return r.raw.Close()
}

// watched remembers the failure of a reader, to tell it from damage that a decoder finds.
type watched struct {
	io.ReadCloser
	err error
}

func (w *watched) Read(p []byte) (int, error) {
	n, err := w.ReadCloser.Read(p)
	if err != nil && err != io.EOF {
		w.err = err
	}
	return n, err
}
