package parquet

import (
	"math/bits"

	"github.com/apache/arrow-go/v18/arrow/memory"
	pq "github.com/apache/arrow-go/v18/parquet"
	pqfile "github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"
)

// maxDeltaValues bounds a page of strings in a DELTA encoding, all of whose lengths the library decodes at once.
const maxDeltaValues = 32 << 20

func isDelta(e pq.Encoding) bool {
	return e == pq.Encodings.DeltaBinaryPacked || e == pq.Encodings.DeltaLengthByteArray || e == pq.Encodings.DeltaByteArray
}

// prepareDeltas checks the counts in a page that the library allocates by. It turns
// FIXED_LEN_BYTE_ARRAY values, which the library reads in no DELTA encoding, into PLAIN ones.
func prepareDeltas(column *schema.Column, h *header, page []byte) ([]byte, error) {
	t := thrift{rest: page[h.defBytes+h.repBytes:]}
	if h.typ == dataPage {
		skipLevels(&t, h.repEncoding, column.MaxRepetitionLevel(), h.values)
		skipLevels(&t, h.defEncoding, column.MaxDefinitionLevel(), h.values)
	}
	values, most := t.rest, h.values
	if h.encoding != pq.Encodings.DeltaBinaryPacked {
		most = min(most, maxDeltaValues)
	}
	var count int32
	if len(values) > 0 {
		if count = skipDeltas(&t, most); h.encoding == pq.Encodings.DeltaByteArray {
			skipDeltas(&t, most)
		}
	}
	if t.err != nil {
		return nil, errFewValues
	}
	if column.PhysicalType() != pq.Types.FixedLenByteArray || h.encoding != pq.Encodings.DeltaByteArray {
		return page, nil
	}
	if int64(count)*int64(column.TypeLength()) > maxPageBytes {
		return nil, errFewValues
	}
	levels := len(page) - len(values)
	plain, err := appendFixed(page[:levels:levels], values, count, column.TypeLength())
	h.encoding, h.size = pq.Encodings.Plain, int32(len(plain))
	return plain, err
}

func skipLevels(t *thrift, encoding pq.Encoding, most int16, count int32) {
	switch {
	case most == 0:
	case encoding == pq.Encodings.BitPacked:
		t.drop((uint64(count)*uint64(bits.Len16(uint16(most))) + 7) / 8)
	case len(t.rest) < 4:
		t.fail(errThriftShort)
	default:
		t.drop(4 + uint64(le.Uint32(t.rest)))
	}
}

// skipDeltas passes integers in the DELTA_BINARY_PACKED encoding, and returns their number.
func skipDeltas(t *thrift, most int32) int32 {
	const biggestBlock = 1 << 20
	block, miniblocks, count := t.uvarint(), t.uvarint(), t.uvarint()
	if t.int(); block > biggestBlock || miniblocks == 0 || miniblocks > block || count > uint64(most) {
		t.fail(errThrift)
		return 0
	}
	for left := int64(count) - 1; left > 0 && t.err == nil; {
		t.int()
		widths := t.rest
		t.drop(miniblocks)
		for i := 0; uint64(i) < miniblocks && left > 0 && t.err == nil; i++ {
			// Some writers do not pad the last miniblock.
			t.drop(min(uint64(widths[i])*(block/miniblocks)/8, uint64(len(t.rest))))
			left -= int64(block / miniblocks)
		}
	}
	return int32(count)
}

// appendFixed decodes DELTA_BYTE_ARRAY values as if their lengths could differ.
func appendFixed(dst, encoded []byte, count int32, length int) ([]byte, error) {
	leaf := schema.NewByteArrayNode("", pq.Repetitions.Required, -1)
	page := pqfile.NewDataPageV1(memory.NewBufferBytes(encoded), count, pq.Encodings.DeltaByteArray, pq.Encodings.RLE, pq.Encodings.RLE, int32(len(encoded)))
	r := newColumnReader(schema.NewColumn(leaf, 0, 0), &onePage{page: page}).(*pqfile.ByteArrayColumnChunkReader)
	values := make([]pq.ByteArray, cursorLevels)
	for count > 0 {
		_, n, err := r.ReadBatchInPage(cursorLevels, values, nil, nil)
		if err != nil || n == 0 {
			return nil, errFewValues
		}
		for _, v := range values[:n] {
			if len(v) != length {
				return nil, damaged("a value has another length than its type")
			}
			dst = append(dst, v...)
		}
		count -= int32(n)
	}
	return dst, nil
}

type onePage struct {
	pqfile.PageReader
	page pqfile.Page
	read int
}

func (p *onePage) Next() bool        { p.read++; return p.read == 1 }
func (p *onePage) Page() pqfile.Page { return p.page }
func (p *onePage) Err() error        { return nil }
