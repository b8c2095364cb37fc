package parquet

import (
	"context"
	"errors"
	"math"
	"sync"

	"github.com/apache/arrow-go/v18/arrow/memory"
	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	pqfile "github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/arrow-go/v18/parquet/schema"
)

// cursorLevels is how many values of a column are decoded at a time.
const cursorLevels = 256

// A cursor walks one leaf column of a row group, value by value.
type cursor struct {
	pages  *pages
	column pqfile.ColumnChunkReader
	// fetch decodes the next levels, and their values into numbers or strings.
	fetch func() (levels int64, values int, err error)
	// left counts the levels that have not been fetched.
	left int64

	defs, reps []int16
	numbers    []int64
	strings    [][]byte
	// at < end are the levels that have been fetched and not used, and next is the first such value.
	at, end, next int
	// present is the definition level of a value that is not NULL.
	present int16
	// err ends the column.
	err error
}

var errUneven = damaged("its columns do not have the same rows")

// cursor starts at a leaf column of a row group. It reads readAhead bytes of the file at a time.
func (f *file) cursor(ctx context.Context, group, leaf int, readAhead int64) (*cursor, error) {
	chunk, column := f.footer.RowGroups[group].Columns[leaf], f.footer.Schema.Column(leaf)
	meta := chunk.MetaData
	switch {
	case chunk.IsSetCryptoMetadata():
		return nil, errEncrypted
	case chunk.GetFilePath() != "":
		return nil, errors.New("its values lie in another file")
	case meta == nil || pq.Type(meta.Type) != column.PhysicalType():
		return nil, damaged("a row group does not match the schema")
	}
	start := meta.DataPageOffset
	if dictionary := meta.GetDictionaryPageOffset(); dictionary > 0 && (dictionary < start || start == 0) {
		start = dictionary
	}
	if start < 0 || start > f.Size() || meta.TotalCompressedSize < 0 || meta.TotalCompressedSize > f.Size()-start {
		return nil, damaged("a column passes the end of the file")
	}
	var slack int64
	if f.footer.WriterVersion().LessThan(metadata.Parquet816FixedVersion) {
		slack = 100 // old versions of parquet-mr left the dictionary's header out of the size
	}
	p := &pages{
		ctx: ctx, file: f, column: column, codec: compress.Compression(meta.Codec), left: meta.NumValues,
		offset: start, end: min(start+meta.TotalCompressedSize+slack, f.Size()), readAhead: readAhead, own: f.own(),
	}
	for _, encoding := range meta.Encodings {
		p.encodings = append(p.encodings, pq.Encoding(encoding))
	}
	c := &cursor{pages: p, left: meta.NumValues, present: column.MaxDefinitionLevel(), defs: make([]int16, cursorLevels), reps: make([]int16, cursorLevels)}
	c.column = newColumnReader(column, p)
	switch r := c.column.(type) {
	case *pqfile.BooleanColumnChunkReader:
		fetchNumbers(c, r.ReadBatchInPage, func(v bool) int64 {
			if v {
				return 1
			}
			return 0
		})
	case *pqfile.Int32ColumnChunkReader:
		fetchNumbers(c, r.ReadBatchInPage, func(v int32) int64 { return int64(v) })
	case *pqfile.Int64ColumnChunkReader:
		fetchNumbers(c, r.ReadBatchInPage, func(v int64) int64 { return v })
	case *pqfile.Float32ColumnChunkReader:
		fetchNumbers(c, r.ReadBatchInPage, func(v float32) int64 { return int64(math.Float32bits(v)) })
	case *pqfile.Float64ColumnChunkReader:
		fetchNumbers(c, r.ReadBatchInPage, func(v float64) int64 { return int64(math.Float64bits(v)) })
	case *pqfile.Int96ColumnChunkReader:
		fetchStrings(c, r.ReadBatchInPage, func(v *pq.Int96) []byte { return v[:] })
	case *pqfile.ByteArrayColumnChunkReader:
		fetchStrings(c, r.ReadBatchInPage, func(v *pq.ByteArray) []byte { return *v })
	case *pqfile.FixedLenByteArrayColumnChunkReader:
		fetchStrings(c, r.ReadBatchInPage, func(v *pq.FixedLenByteArray) []byte { return *v })
	default:
		return nil, damaged("a column has no type")
	}
	return c, nil
}

func newColumnReader(column *schema.Column, pages pqfile.PageReader) pqfile.ColumnChunkReader {
	buffers := &sync.Pool{New: func() any { return memory.NewResizableBuffer(memory.DefaultAllocator) }}
	return pqfile.NewColumnReader(column, pages, memory.DefaultAllocator, buffers) //nolint:staticcheck // nothing else takes pages that have been checked; it is safe with a pool of buffers
}

// A batchReader is a ReadBatchInPage. ReadBatch never returns from a page that ends early.
type batchReader[T any] func(n int64, values []T, defs, reps []int16) (int64, int, error)

func fetchNumbers[T any](c *cursor, read batchReader[T], number func(T) int64) {
	values := make([]T, cursorLevels)
	c.numbers = make([]int64, cursorLevels)
	c.fetch = func() (int64, int, error) {
		levels, n, err := read(cursorLevels, values, c.defs, c.reps)
		for i, v := range values[:n] {
			c.numbers[i] = number(v)
		}
		return levels, n, err
	}
}

func fetchStrings[T any](c *cursor, read batchReader[T], bytes func(*T) []byte) {
	values := make([]T, cursorLevels)
	c.strings = make([][]byte, cursorLevels)
	c.fetch = func() (int64, int, error) {
		// Some decoders write into what they are given, which may be a dictionary's. And a big page is not to be kept alive.
		clear(values)
		clear(c.strings)
		levels, n, err := read(cursorLevels, values, c.defs, c.reps)
		for i := range values[:n] {
			c.strings[i] = bytes(&values[i])
		}
		return levels, n, err
	}
}

// more reports whether there is another level. It ends the life of the values that have been taken.
func (c *cursor) more() bool { return c.at < c.end || c.refill() }

func (c *cursor) refill() bool {
	if c.left <= 0 || c.err != nil {
		return false
	}
	levels, values, err := c.fetch()
	for _, def := range c.defs[:levels] {
		if def == c.present {
			values--
		}
	}
	if err == nil {
		err = c.column.Err()
	}
	switch {
	case c.pages.err != nil:
		c.err = c.pages.err
	case err != nil:
		c.err = damaged("%v", err)
	case levels == 0 || values != 0:
		c.err = errFewValues
	default:
		c.at, c.end, c.next, c.left = 0, int(levels), 0, c.left-levels
	}
	return c.err == nil
}

// def returns the next definition level, or -1 where there is none, which is an error.
func (c *cursor) def() int16 {
	if c.more() {
		return c.defs[c.at]
	}
	c.fail()
	return -1
}

// repeats reports whether the next level is another item of the list whose repetition level is rep.
func (c *cursor) repeats(rep int16) bool { return c.more() && c.reps[c.at] == rep }

// take passes the next level, and returns its value unless that is NULL.
func (c *cursor) take() (n int64, b []byte, ok bool) {
	def := c.def()
	if c.at++; def != c.present {
		return 0, nil, false
	}
	if c.next++; c.numbers != nil {
		return c.numbers[c.next-1], nil, true
	}
	return 0, c.strings[c.next-1], true
}

func (c *cursor) fail() {
	if c.end, c.left = 0, 0; c.err == nil {
		c.err = errUneven
	}
}
