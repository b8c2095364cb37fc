package parquet

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	pq "github.com/apache/arrow-go/v18/parquet"
	pqfile "github.com/apache/arrow-go/v18/parquet/file"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/job"
)

func TestColumnsThatRepeatHaveDictionaries(t *testing.T) {
	const count = 120_000
	cycle := func(entries int) func(int) string { return func(i int) string { return fmt.Sprint(i * 7 % entries) } }
	// until has few values before a row, and from there on those of later.
	until := func(row int, later func(int) string) func(int) string {
		return func(i int) string { return []func(int) string{later, cycle(3)}[min(1, max(0, row-i))](i) }
	}
	nulls, numbered, plain := func(int) string { return null }, pq.Encodings.RLEDict, pq.Encodings.Plain
	columns := []struct {
		name  string
		value func(row int) string
		want  []pq.Encoding
	}{
		{"one", cycle(1), []pq.Encoding{numbered}},
		{"4 bits", cycle(5), []pq.Encoding{numbered}},
		{"8 bits", cycle(256), []pq.Encoding{numbered}},
		{"16 bits", cycle(257), []pq.Encoding{numbered}},
		{"growing", func(i int) string { return fmt.Sprint(i / 100) }, []pq.Encoding{numbered}},
		{"then NULL", until(100, nulls), []pq.Encoding{numbered}},
		{"then distinct", until(count/3, cycle(count)), []pq.Encoding{numbered, plain}},
		{"distinct", cycle(count), []pq.Encoding{plain}},
		{"NULL", nulls, []pq.Encoding{plain}},
	}
	var fields []batch.Field
	for _, c := range columns {
		fields = append(fields, field(c.name, int64Type), field(c.name+" as text", textType))
	}
	rows := make([][]string, count)
	for i := range rows {
		for _, c := range columns {
			rows[i] = append(rows[i], c.value(i), c.value(i))
		}
	}
	var batches []*batch.Batch
	for part := range slices.Chunk(rows, 1001) {
		batches = append(batches, batchOf(fields, part))
	}
	data := must(tryWrite(nil, job.FileOptions{}, fields, batches...))
	if !slices.EqualFunc(must(readAll(object(data))), rows, slices.Equal) {
		t.Error("the rows differ")
	}
	if !bytes.Equal(data, must(tryWrite(nil, job.FileOptions{}, fields, batches...))) {
		t.Error("the same rows give another file")
	}
	group := must(pqfile.NewParquetReader(bytes.NewReader(data))).MetaData().RowGroup(0)
	for i, f := range fields {
		var got []pq.Encoding
		for _, pages := range must(group.ColumnChunk(i)).EncodingStats() {
			if pages.PageType == dataPage {
				got = append(got, pages.Encoding)
			}
		}
		if want := columns[i/2].want; !slices.Equal(got, want) {
			t.Errorf("%s: the footer tells of %v, want %v", f.Name, got, want)
		}
	}
}

func TestEachRowGroupHasItsOwnDictionary(t *testing.T) {
	fields, rows := noise(3000, 8<<10)
	var batches []*batch.Batch
	for i, row := range rows {
		row[0] = fmt.Sprint(i / 700)
	}
	for part := range slices.Chunk(rows, 30) {
		batches = append(batches, batchOf(fields, part))
	}
	data := must(tryWrite(nil, job.FileOptions{}, fields, batches...))
	footer := must(pqfile.NewParquetReader(bytes.NewReader(data))).MetaData()
	if last := footer.NumRowGroups() - 1; last < 2 || !must(footer.RowGroup(last).ColumnChunk(0)).HasDictionaryPage() {
		t.Errorf("the last of %d row groups has no dictionary", last+1)
	}
	if !slices.EqualFunc(must(readAll(object(data))), rows, slices.Equal) {
		t.Error("the rows differ")
	}
}
