package parquet

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"github.com/apache/arrow-go/v18/arrow/memory"
	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	pqfile "github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"
)

var errFewValues = damaged("a page has fewer values than it says")

// pages hands the library the pages of one column of a row group, checked and unpacked.
type pages struct {
	// PageReader stands for the methods that reading from start to end does not call.
	pqfile.PageReader

	ctx    context.Context
	file   io.ReaderAt
	column *schema.Column
	codec  compress.Compression
	// own means that decant wrote the file. No checksum covers a header, but then the footer's encodings are sure to be all.
	own       bool
	encodings []pq.Encoding
	// ahead is what has been read before offset and not yet used. Nothing is read from end on, and readAhead bytes at a time.
	offset, end, readAhead int64
	ahead, buffer          []byte
	// left counts the levels of the pages that are still to come.
	left int64

	page pqfile.Page
	data []byte
	err  error
}

func (p *pages) Page() pqfile.Page { return p.page }
func (p *pages) Err() error        { return p.err }
func (p *pages) Close() error      { return nil }

// GetDictionaryPage is only called where no dictionary has come before the page that needs it.
func (p *pages) GetDictionaryPage() (*pqfile.DictionaryPage, error) { return nil, nil }

func (p *pages) Next() bool {
	for p.page = nil; p.page == nil && p.left > 0 && p.err == nil; {
		p.err = p.read()
	}
	return p.page != nil
}

// fill makes ahead n bytes long at least, unless the file ends before.
func (p *pages) fill(n int64) error {
	have := int64(len(p.ahead))
	if have >= n {
		return nil
	}
	size := have + min(max(n-have, p.readAhead), p.end-p.offset)
	p.buffer = resize(p.buffer, int(size))
	copy(p.buffer, p.ahead)
	p.ahead, p.offset = p.buffer, p.offset+size-have
	return readAt(p.file, p.ahead[have:], p.offset-size+have)
}

// resize returns n bytes, which are those of buffer unless it is too small or was blown up by a big page.
func resize(buffer []byte, n int) []byte {
	if n > cap(buffer) || cap(buffer) > max(4*n, 4<<20) {
		return make([]byte, n, n+min(n/4, 64<<10))
	}
	return buffer[:n]
}

func (p *pages) header() (header, error) {
	for want := int64(64); ; want = 4 * int64(len(p.ahead)) {
		if err := p.fill(want); err != nil {
			return header{}, err
		}
		h, size, err := parseHeader(p.ahead)
		if err == nil {
			p.ahead = p.ahead[size:]
			return h, nil
		}
		if !errors.Is(err, errThriftShort) || p.offset == p.end || len(p.ahead) > maxHeaderBytes {
			return h, damaged("the header of a page: %v", err)
		}
	}
}

func (p *pages) read() error {
	if err := p.ctx.Err(); err != nil {
		return err
	}
	h, err := p.header()
	switch {
	case err != nil:
		return err
	case p.own && (!h.hasCRC || !slices.Contains(p.encodings, h.encoding) || h.typ == dataPage && h.defEncoding != pq.Encodings.RLE):
		return damaged("the header of a page does not match the footer")
	case int64(h.packedSize)-int64(len(p.ahead)) > p.end-p.offset:
		return damaged("a page passes the end of its column")
	case max(h.size, h.packedSize) > maxPageBytes:
		return fmt.Errorf("a page passes decant's limit of %d MiB", maxPageBytes>>20)
	}
	if err := p.fill(int64(h.packedSize)); err != nil {
		return err
	}
	packed := p.ahead[:h.packedSize]
	p.ahead = p.ahead[h.packedSize:]
	if h.hasCRC && crc32.ChecksumIEEE(packed) != h.crc {
		return damaged("a page does not match its checksum")
	}

	var data []byte
	switch h.typ {
	case dictionaryPage: // its values point into it until the row group ends
		data = make([]byte, h.size)
	case dataPage, dataPageV2:
		p.data = resize(p.data, int(h.size))
		data = p.data
		if p.left -= int64(h.values); p.left < 0 {
			return damaged("its pages have more values than the footer says")
		}
	default:
		return nil
	}
	codec, levels := p.codec, copy(data, packed[:h.defBytes+h.repBytes])
	if h.unpacked {
		codec = compress.Codecs.Uncompressed
	}
	if err := unpack(codec, data[levels:], packed[levels:]); err != nil {
		return fmt.Errorf("a page cannot be unpacked: %w", err)
	}
	if h.typ == dictionaryPage && int64(h.values)*int64(leastBytes(p.column)) > int64(len(data)) {
		return errFewValues
	}
	if h.typ != dictionaryPage && h.values > 0 && isDelta(h.encoding) {
		if data, err = prepareDeltas(p.column, &h, data); err != nil {
			return err
		}
	}
	switch buffer := memory.NewBufferBytes(data); {
	case h.typ == dictionaryPage:
		p.page = pqfile.NewDictionaryPage(buffer, h.values, h.encoding)
	case h.values == 0: // the library would take it for the end
	case h.typ == dataPage:
		p.page = pqfile.NewDataPageV1(buffer, h.values, h.encoding, h.defEncoding, h.repEncoding, h.size)
	default:
		p.page = pqfile.NewDataPageV2(buffer, h.values, h.nulls, h.rows, h.encoding, h.defBytes, h.repBytes, h.size, false)
	}
	return nil
}

// leastBytes is the least that a value takes in a dictionary.
func leastBytes(column *schema.Column) int {
	switch column.PhysicalType() {
	case pq.Types.Boolean:
		return 1
	case pq.Types.FixedLenByteArray:
		return max(column.TypeLength(), 1)
	}
	return 4
}
