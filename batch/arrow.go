package batch

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/decantdb/decant/catalog"
)

// ArrowType returns the Arrow type that holds values of t.
func ArrowType(t catalog.Type) arrow.DataType {
	switch t.Kind {
	case catalog.Bool:
		return arrow.FixedWidthTypes.Boolean
	case catalog.Int:
		if IsUint64(t) {
			return arrow.PrimitiveTypes.Uint64
		}
		return arrow.PrimitiveTypes.Int64
	case catalog.Float:
		if t.Width == 32 {
			return arrow.PrimitiveTypes.Float32
		}
		return arrow.PrimitiveTypes.Float64
	case catalog.Date:
		return arrow.FixedWidthTypes.Date32
	case catalog.Timestamp:
		return &arrow.TimestampType{Unit: arrow.Microsecond}
	case catalog.Instant:
		return &arrow.TimestampType{Unit: arrow.Microsecond, TimeZone: "UTC"}
	case catalog.Time, catalog.Duration:
		return arrow.FixedWidthTypes.Duration_us
	case catalog.Bytes, catalog.Geometry, catalog.Dynamic, catalog.Raw:
		return arrow.BinaryTypes.Binary
	default:
		return arrow.BinaryTypes.String
	}
}

// Record returns the batch for use with arrow-go. It shares the batch's values,
// so it is valid until the batch is reset.
func (b *Batch) Record() arrow.RecordBatch {
	fields := make([]arrow.Field, len(b.Columns))
	arrays := make([]arrow.Array, len(b.Columns))
	for i, c := range b.Columns {
		fields[i] = arrow.Field{Name: c.Name, Type: ArrowType(c.Type), Nullable: true}
		arrays[i] = array.MakeFromData(array.NewData(fields[i].Type, c.n, c.buffers(), nil, c.nulls, 0))
	}
	return array.NewRecordBatch(arrow.NewSchema(fields, nil), arrays, int64(b.rows))
}

func (c *Column) buffers() []*memory.Buffer {
	valid := make([]byte, (c.n+7)/8)
	copy(valid, c.missing)
	for i := range valid {
		valid[i] = ^valid[i]
	}
	buffers := []*memory.Buffer{memory.NewBufferBytes(valid)}
	if c.layout == LayoutInt64 {
		buffers = append(buffers, memory.NewBufferBytes(arrow.Int64Traits.CastToBytes(c.int64s)))
	}
	if c.layout == LayoutInt32 || c.layout == LayoutBytes {
		buffers = append(buffers, memory.NewBufferBytes(arrow.Int32Traits.CastToBytes(c.int32s)))
	}
	if c.layout == LayoutBool || c.layout == LayoutBytes {
		buffers = append(buffers, memory.NewBufferBytes(c.data))
	}
	return buffers
}
