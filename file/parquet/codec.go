package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"

	"github.com/decantdb/decant/job"
)

var codecs = map[job.Compression]compress.Compression{
	"": compress.Codecs.Zstd, job.Zstd: compress.Codecs.Zstd, job.Snappy: compress.Codecs.Snappy,
	job.Gzip: compress.Codecs.Gzip, job.Uncompressed: compress.Codecs.Uncompressed,
}

// All files share one encoder and one decoder, which keep a state for each core. Their options are valid.
var (
	zstdEncoder = sync.OnceValue(func() *zstd.Encoder {
		// Each page has a checksum of its own. At this level, bytes without repeats would otherwise stay as they are.
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false), zstd.WithWindowSize(1<<20), zstd.WithAllLitEntropyCompression(true))
		return e
	})
	zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true))
		return d
	})
)

// pack compresses a page, into buffer if that is big enough.
func pack(codec compress.Compression, buffer, page []byte) []byte {
	if codec == compress.Codecs.Zstd {
		return zstdEncoder().EncodeAll(page, buffer[:0])
	}
	c, _ := compress.GetCodec(codec) // it is one of codecs
	return c.Encode(buffer[:cap(buffer)], page)
}

var errPageSize = errors.New("it has another size than its header says")

// unpack fills page exactly. However the bytes lie, they take no more memory than that.
func unpack(codec compress.Compression, page, packed []byte) error {
	var got []byte
	var err error
	switch c, unknown := compress.GetCodec(codec); {
	case len(page) == 0:
	case codec == compress.Codecs.Uncompressed:
		got = packed
		copy(page, packed)
	case codec == compress.Codecs.Zstd:
		got, err = zstdDecoder().DecodeAll(packed, page[:0:len(page)])
	case codec == compress.Codecs.Snappy:
		if size, err := snappy.DecodedLen(packed); err != nil || size != len(page) {
			return errPageSize
		}
		got, err = snappy.Decode(page, packed)
	case codec == compress.Codecs.Lz4:
		if unpackHadoop(page, packed) {
			return nil
		}
		return unpack(compress.Codecs.Lz4Raw, page, packed)
	case unknown != nil:
		return fmt.Errorf("decant does not read the compression %s", codec)
	case codec == compress.Codecs.Lz4Raw:
		got, err = compress.Decode(c, page, packed)
	default:
		return unpackStream(c.(compress.StreamingCodec), page, packed)
	}
	if err == nil && len(got) != len(page) {
		return errPageSize
	}
	return err
}

func unpackStream(codec compress.StreamingCodec, page, packed []byte) error {
	r := codec.NewReader(bytes.NewReader(packed))
	defer r.Close()
	if _, err := io.ReadFull(r, page); err != nil {
		return errPageSize
	}
	// Reading on to the end checks the stream's own checksum.
	more, err := io.Copy(io.Discard, io.LimitReader(r, 1))
	if more > 0 {
		return errPageSize
	}
	return err
}

// unpackHadoop reads LZ4 blocks that each follow their two sizes. Other writers use the same codec number for one bare block.
func unpackHadoop(page, packed []byte) bool {
	for len(packed) >= 8 {
		size, packedSize := int64(binary.BigEndian.Uint32(packed)), int64(binary.BigEndian.Uint32(packed[4:]))
		if packed = packed[8:]; size > int64(len(page)) || packedSize > int64(len(packed)) || unpack(compress.Codecs.Lz4Raw, page[:size], packed[:packedSize]) != nil {
			return false
		}
		page, packed = page[size:], packed[packedSize:]
	}
	return len(page)+len(packed) == 0
}
