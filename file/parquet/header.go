package parquet

import (
	"hash/crc32"

	pq "github.com/apache/arrow-go/v18/parquet"
)

// The types of pages.
const dataPage, dictionaryPage, dataPageV2 = 0, 2, 3

// A header is the PageHeader of parquet.thrift.
type header struct {
	typ, size, packedSize int32
	crc                   uint32
	hasCRC                bool

	values   int32
	encoding pq.Encoding
	// These are for a dataPage.
	defEncoding, repEncoding pq.Encoding
	// These are for a dataPageV2, whose levels are never compressed.
	nulls, rows, defBytes, repBytes int32
	unpacked                        bool
}

// parseHeader reads the header that data starts with, and returns its size.
func parseHeader(data []byte) (h header, size int, _ error) {
	t := thrift{rest: data}
	// numbers reads a struct that starts with integers.
	numbers := func() (n [7]int32) {
		t.fields(func(id int64, typ byte) bool {
			h.unpacked = h.unpacked || id == 7 && typ == thriftFalse
			if typ != thriftInt32 || id < 1 || id >= int64(len(n)) {
				return false
			}
			n[id] = int32(t.int())
			return true
		})
		return n
	}
	t.fields(func(id int64, typ byte) bool {
		switch number, group := typ == thriftInt32, typ == thriftStruct; {
		case number && id == 1:
			h.typ = int32(t.int())
		case number && id == 2:
			h.size = int32(t.int())
		case number && id == 3:
			h.packedSize = int32(t.int())
		case number && id == 4:
			h.crc, h.hasCRC = uint32(t.int()), true
		case group && (id == 5 || id == 7):
			n := numbers()
			h.values, h.encoding, h.defEncoding, h.repEncoding = n[1], pq.Encoding(n[2]), pq.Encoding(n[3]), pq.Encoding(n[4])
		case group && id == 8:
			n := numbers()
			h.values, h.nulls, h.rows, h.encoding, h.defBytes, h.repBytes = n[1], n[2], n[3], pq.Encoding(n[4]), n[5], n[6]
		default:
			return false
		}
		return true
	})
	if t.err == nil && (min(h.size, h.packedSize, h.values, h.defBytes, h.repBytes) < 0 || int64(h.defBytes)+int64(h.repBytes) > int64(min(h.size, h.packedSize))) {
		t.fail(errThrift)
	}
	return h, len(data) - len(t.rest), t.err
}

func appendDataHeader(dst []byte, values int, encoding pq.Encoding, size int, packed []byte) []byte {
	dst = appendInt32Fields(dst, dataPage, int32(size), int32(len(packed)), int32(crc32.ChecksumIEEE(packed)))
	dst = appendInt32Fields(append(dst, 1<<4|thriftStruct), int32(values), int32(encoding), int32(pq.Encodings.RLE), int32(pq.Encodings.RLE))
	return append(dst, 0, 0)
}

func appendDictionaryHeader(dst []byte, entries, size int, packed []byte) []byte {
	dst = appendInt32Fields(dst, dictionaryPage, int32(size), int32(len(packed)), int32(crc32.ChecksumIEEE(packed)))
	dst = appendInt32Fields(append(dst, 3<<4|thriftStruct), int32(entries), int32(pq.Encodings.Plain))
	return append(dst, 0, 0)
}
