package parquet

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"sort"
	"sync"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/metadata"
)

// A page is cells that are still to be packed, with one byte for each level.
type page struct{ values, defs, reps []byte }

func (p *page) size() int { return len(p.values) + len(p.defs) + len(p.reps) }

// big means that a big value has blown up its buffer, which is then not used again.
func (p *page) big() bool { return cap(p.values) > 8*pageBytes }

// A chunk is the packed pages of a column that wait for the end of their row group.
type chunk struct {
	form
	codec compress.Compression
	// listed means that the column is a LIST, of which form is that of the elements. required means that its pages have no levels, as no cell is NULL.
	listed, required bool
	// ranged means that its values are signed integers, whose least and greatest go into the footer.
	ranged bool

	dictionary      dictionary
	dictionaryLimit int
	// pieces are the headers and the bodies, in turn. The first numbered pages refer to the dictionary.
	pieces   [][]byte
	numbered int32
	sizes
	levels, nulls   int64
	least, greatest int64
}

// sizes are those of pages with their headers.
type sizes struct{ unpacked, packed int64 }

// scratch is the buffers in which a page is packed.
type scratch struct {
	page, packed []byte
	numbers      []uint16
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func (c *chunk) reset() {
	c.dictionary.reset()
	c.pieces, c.numbered, c.sizes, c.levels, c.nulls, c.least, c.greatest = nil, 0, sizes{}, 0, 0, math.MaxInt64, math.MinInt64
}

// held is the most that it would take if the row group ended now.
func (c *chunk) held() sizes {
	entries := int64(len(c.dictionary.plain))
	return sizes{c.unpacked + entries, c.packed + entries}
}

// add packs a page, whose bytes it may change and, if it is big, keep.
func (c *chunk) add(p *page) error {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	present, defBits := byte(1), 1
	if s.page = s.page[:0]; c.listed {
		s.page, present, defBits = appendLevels(s.page, p.reps, 1), element, 2
	}
	if !c.required {
		s.page = appendLevels(s.page, p.defs, defBits)
	}
	c.levels, c.nulls = c.levels+int64(len(p.defs)), c.nulls+int64(len(p.defs)-bytes.Count(p.defs, []byte{present}))

	width := c.width
	switch {
	case c.physical == pq.Types.Boolean:
		p.values, c.dictionary.closed = appendBits(p.values[:0], p.values, 1), true
	case c.physical == pq.Types.ByteArray:
		width = 0
	case c.ranged:
		c.measure(p.values)
	}
	var numbered bool
	s.page, numbered = c.dictionary.encode(s.page, p.values, width, c.dictionaryLimit, s)
	data, encoding := s.page, pq.Encodings.RLEDict
	if numbered {
		c.numbered++
	} else if p.values = slices.Insert(p.values, 0, s.page...); len(p.values) > maxPageBytes {
		return errors.New("a value is too big for a page")
	} else {
		data, encoding = p.values, pq.Encodings.Plain
	}

	var body []byte
	switch {
	case numbered || !p.big():
		body = c.pack(data, s)
	case c.codec == compress.Codecs.Uncompressed:
		body = data
	default:
		body = pack(c.codec, nil, data)
	}
	head := appendDataHeader(nil, len(p.defs), encoding, len(data), body)
	c.pieces = append(c.pieces, head, body)
	c.count(head, data, body)
	return nil
}

// pack returns a body of its own, with no room to spare.
func (c *chunk) pack(data []byte, s *scratch) []byte {
	if c.codec == compress.Codecs.Uncompressed {
		return bytes.Clone(data)
	}
	s.packed = pack(c.codec, s.packed, data)
	return bytes.Clone(s.packed)
}

func (c *chunk) count(head, data, body []byte) {
	c.unpacked, c.packed = c.unpacked+int64(len(head)+len(data)), c.packed+int64(len(head)+len(body))
}

func (c *chunk) measure(values []byte) {
	least, greatest := c.least, c.greatest
	if c.width == 4 {
		for rest := values; len(rest) >= 4; rest = rest[4:] {
			v := int64(int32(le.Uint32(rest)))
			least, greatest = min(least, v), max(greatest, v)
		}
	} else {
		for rest := values; len(rest) >= 8; rest = rest[8:] {
			v := int64(le.Uint64(rest))
			least, greatest = min(least, v), max(greatest, v)
		}
	}
	c.least, c.greatest = least, greatest
}

// finish puts the dictionary before the pages, and enters them in the footer as starting at offset.
func (c *chunk) finish(footer *metadata.ColumnChunkMetaDataBuilder, offset int64) error {
	stats := metadata.EncodedStatistics{Signed: c.ranged}
	if stats.SetNullCount(c.nulls); c.least <= c.greatest {
		stats.SetMin(le.AppendUint64(nil, uint64(c.least))[:c.width]).SetMax(le.AppendUint64(nil, uint64(c.greatest))[:c.width])
	}
	footer.SetStats(stats)

	// Readers skip a row group whose dictionary lacks a value, unless these counts tell of other pages.
	pages := metadata.EncodingStats{DataEncodingStats: map[pq.Encoding]int32{}}
	info, plain := metadata.ChunkMetaInfo{NumValues: c.levels, IndexPageOffset: -1, DataPageOffset: offset}, int32(len(c.pieces)/2)-c.numbered
	if plain > 0 {
		pages.DataEncodingStats[pq.Encodings.Plain] = plain
	}
	if c.numbered > 0 {
		s := scratches.Get().(*scratch)
		defer scratches.Put(s)
		body := c.pack(c.dictionary.plain, s)
		head := appendDictionaryHeader(nil, c.dictionary.entries(), len(c.dictionary.plain), body)
		c.pieces = slices.Insert(c.pieces, 0, head, body)
		c.count(head, c.dictionary.plain, body)
		info.DictPageOffset, info.DataPageOffset = offset, offset+int64(len(head)+len(body))
		pages.DictEncodingStats, pages.DataEncodingStats[pq.Encodings.RLEDict] = map[pq.Encoding]int32{pq.Encodings.Plain: 1}, c.numbered
	}
	info.CompressedSize, info.UncompressedSize = c.packed, c.unpacked
	err := footer.Finish(info, c.numbered > 0, c.numbered > 0 && plain > 0, pages)
	// The library lists them in a map's order, and the same rows are to give the same file.
	listed := footer.Contents().MetaData.EncodingStats
	sort.Slice(listed, func(i, j int) bool {
		return cmp.Or(cmp.Compare(listed[j].PageType, listed[i].PageType), cmp.Compare(listed[j].Encoding, listed[i].Encoding)) < 0
	})
	return err
}

// appendLevels appends levels after their size, as one run of the RLE encoding: repeated if they are all alike, or else bit-packed.
func appendLevels(dst, levels []byte, width int) []byte {
	start := len(dst)
	if dst = append(dst, 0, 0, 0, 0); bytes.Count(levels, levels[:1]) == len(levels) {
		dst = append(binary.AppendUvarint(dst, uint64(len(levels))<<1), levels[0])
	} else {
		dst = appendPackedRun(dst, levels, width)
	}
	le.PutUint32(dst[start:], uint32(len(dst)-start-4))
	return dst
}
