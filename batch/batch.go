// Package batch holds rows on their way from a source to a target, as Apache
// Arrow record batches whose buffers are filled in place and used again.
//
// Each logical type has one Arrow type:
//
//	Bool                bool
//	Int                 int64; uint64 when it is unsigned and 64 bits wide
//	Float               float32 or float64, NaN and the infinities included
//	Date                date32; the least and greatest value are the infinities
//	Timestamp, Instant  timestamp[us], without a zone and in UTC; infinities as for Date
//	Time, Duration      duration[us], as time64 cannot hold 24:00
//	Bytes, Raw          binary
//	Geometry            binary: WKB, extended as PostGIS does when it has an SRID
//	Dynamic             binary: a Class byte, then 8 little-endian bytes or the string
//	all others          utf8: the canonical text of package value
//
// Decimals are text because no Arrow decimal holds NaN, infinity or any number of digits.
package batch

import (
	"cmp"
	"time"

	"github.com/decantdb/decant/catalog"
)

// TargetBytes is the size at which a batch is full: enough to hide the cost of
// each batch, and little enough to stay in a core's cache.
const TargetBytes = 256 << 10

// A Limit says when a batch is full: at whichever comes first. The zero Limit is the fastest.
type Limit struct {
	Rows, Bytes int
	// Age counts from the batch's first row, and is looked at as further rows arrive.
	Age time.Duration
}

// A Field is a column's name and type.
type Field struct {
	Name string       `json:"name"`
	Type catalog.Type `json:"type"`
	// NotNull promises a file's writer that no cell is NULL.
	NotNull bool `json:"notNull,omitempty"`
}

// A Batch is some rows of a table. All its columns are equally long.
type Batch struct {
	Columns []*Column
	Limit   Limit

	rows, bytes int
	started     time.Time
}

// New returns an empty batch.
func New(fields []Field) *Batch {
	b := &Batch{Columns: make([]*Column, len(fields))}
	for i, f := range fields {
		b.Columns[i] = NewColumn(f)
	}
	return b
}

// With returns a batch of the same rows in other columns.
func (b *Batch) With(columns []*Column) *Batch {
	return &Batch{Columns: columns, rows: b.rows, bytes: b.bytes}
}

// Len is the number of rows.
func (b *Batch) Len() int { return b.rows }

// Size is the number of bytes that the source sent for the rows.
func (b *Batch) Size() int { return b.bytes }

// EndRow follows the append of one cell to every column. size is the row's size at the source.
func (b *Batch) EndRow(size int) {
	if b.rows == 0 && b.Limit.Age > 0 {
		b.started = time.Now()
	}
	b.rows++
	b.bytes += size
}

// Full reports whether the batch should be handed on. NULLs count too: they take room here.
func (b *Batch) Full() bool {
	bytes := cmp.Or(b.Limit.Bytes, TargetBytes)
	return b.rows > 0 && (b.bytes >= bytes || b.rows*len(b.Columns) >= bytes/4 ||
		b.rows == b.Limit.Rows || b.Limit.Age > 0 && time.Since(b.started) >= b.Limit.Age)
}

// Reset empties the batch and keeps its memory.
func (b *Batch) Reset() {
	b.rows, b.bytes = 0, 0
	for _, c := range b.Columns {
		c.Reset()
	}
}
