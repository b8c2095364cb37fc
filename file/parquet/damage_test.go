package parquet

import (
	"bytes"
	"fmt"
	"runtime"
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
	for size := range len(data) {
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
	copy(hugePage[len(magic):], appendHeader(nil, 1, maxPageBytes+1, []byte("x")))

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

func FuzzRead(f *testing.F) {
	fields, rows := edgeTable()
	f.Add(written(job.FileOptions{Compression: job.Uncompressed}, fields[len(fields)-3:], rows[1][len(fields)-3:]))
	for _, c := range foreignCases {
		f.Add(foreign(c.column, c.leaves))
	}
	for _, version := range []pq.DataPageVersion{pq.DataPageV1, pq.DataPageV2} {
		files, _ := encoded(20, pq.WithDataPageVersion(version), pq.WithStats(false))
		for _, file := range files {
			f.Add(file)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		table, err := openTable(object(data))
		if err == nil {
			// A few bytes can stand for any number of rows.
			r := must(table.Read(t.Context(), endpoint.ReadRequest{Fields: fieldsOf(table)}))
			defer r.Close()
			_, err = r.Next()
		}
		if err != nil && err.Error() != "EOF" {
			wantError(t, err, "t.parquet")
		}
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 2*maxPageBytes {
			t.Errorf("%d bytes took %d MiB", len(data), (after.TotalAlloc-before.TotalAlloc)>>20)
		}
	})
}
