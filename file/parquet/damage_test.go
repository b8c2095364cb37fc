package parquet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/job"
)

func footerStart(data []byte) int { return len(data) - 8 - int(le.Uint32(data[len(data)-8:])) }

func TestChangedPagesAreNeverSilent(t *testing.T) {
	fields, rows := orders(12)
	for _, compression := range job.Compressions {
		data := written(job.FileOptions{Compression: compression}, fields, rows...)
		for at := len(magic); at < footerStart(data); at++ {
			changed := bytes.Clone(data)
			changed[at] ^= 1 << (at % 8)
			if got, err := readAll(object(changed)); err != nil {
				wantError(t, err, "t.parquet")
			} else if !slices.EqualFunc(got, rows, slices.Equal) {
				t.Fatalf("%s: a change at byte %d gives other rows", compression, at)
			}
		}
	}
}

func TestCutFiles(t *testing.T) {
	fields, rows := orders(12)
	data := written(job.FileOptions{}, fields, rows...)
	for size := range data {
		_, err := readAll(object(data[:size]))
		wantError(t, err, "t.parquet", "cut short")
	}
}

func TestOnlyRequestedColumnsAreRead(t *testing.T) {
	fields, rows := noise(3, 100)
	data := written(job.FileOptions{}, fields, rows...)
	data[footerStart(data)-1]++
	_, err := readAll(object(data))
	wantError(t, err, `column "data"`, "checksum")
	must(texts(readBack(t.Context(), object(data), fields, endpoint.ReadRequest{Fields: fields[:1]}, job.FileOptions{})))
}

func TestLimits(t *testing.T) {
	deep := int32Leaf("v", required)
	for range maxDepth {
		deep = group("v", required, nil, deep)
	}
	var members []schema.Node
	for i := range maxColumns + 1 {
		members = append(members, int32Leaf(fmt.Sprint(i), required))
	}
	hugeFooter := append(le.AppendUint32(make([]byte, maxFooterBytes+8), maxFooterBytes+1), magic...)

	fields := []batch.Field{field("v", textType)}
	hugePage := written(job.FileOptions{Compression: job.Uncompressed}, fields, []string{strings.Repeat("x", 100)})
	copy(hugePage[len(magic):], appendDataHeader(nil, 1, pq.Encodings.Plain, maxPageBytes+1, []byte("x")))

	for want, data := range map[string][]byte{
		"100 levels":    foreign(deep, []leafData{{values: []int32{1}}}),
		"32768 columns": foreign(group("v", required, nil, members...), slices.Repeat([]leafData{{values: []int32{1}}}, len(members)), pq.WithDictionaryDefault(false), pq.WithStats(false)),
		"1000 digits":   foreign(leaf("v", required, schema.NewDecimalLogicalType(1001, 0), types.ByteArray, -1), []leafData{{values: []string{"1"}}}),
		"64 MiB":        hugeFooter,
		"528 MiB":       hugePage,
		"encrypted":     []byte("PARE\x00\x00\x00\x00PARE"),
	} {
		_, err := readAll(object(data))
		wantError(t, err, "t.parquet", want)
	}
}

// smallFiles has every type and encoding, without checksums, so that changes reach the decoders.
func smallFiles() (files [][]byte) {
	for _, c := range foreignCases {
		files = append(files, foreign(c.column, c.leaves, pq.WithStats(false)))
	}
	for _, version := range []pq.DataPageVersion{pq.DataPageV1, pq.DataPageV2} {
		more, _ := encoded(20, pq.WithDataPageVersion(version), pq.WithStats(false))
		files = append(files, more...)
	}
	return files
}

// survives wants any bytes to give rows or an error with the file's name, in bounded memory.
func survives(t *testing.T, data []byte) {
	allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(allocated)
	before := allocated[0].Value.Uint64()
	table, err := openTable(object(data))
	if err == nil {
		// One batch is enough: a few bytes can stand for any number of rows.
		r := must(table.Read(t.Context(), endpoint.ReadRequest{Fields: fieldsOf(table)}))
		defer r.Close()
		_, err = r.Next()
	}
	if err != nil && !errors.Is(err, io.EOF) {
		wantError(t, err, "t.parquet")
	}
	if metrics.Read(allocated); allocated[0].Value.Uint64()-before > 2*maxPageBytes {
		t.Errorf("%d MiB for %q", (allocated[0].Value.Uint64()-before)>>20, data)
	}
}

func TestEachByteChanged(t *testing.T) {
	for _, data := range smallFiles() {
		for at := range data {
			for _, change := range [][]byte{{data[at] ^ 1<<(at%8)}, {0}, {0xfe, 0xff, 0xff, 0xff, 0x07}} {
				changed := bytes.Clone(data)
				copy(changed[at:], change)
				survives(t, changed)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	fields, rows := edgeTable()
	f.Add(written(job.FileOptions{Compression: job.Uncompressed}, fields[len(fields)-3:], rows[1][len(fields)-3:]))
	for _, data := range smallFiles() {
		f.Add(data)
	}
	f.Fuzz(survives)
}
