package parquet

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	pqfile "github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"
	"github.com/google/go-cmp/cmp"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/job"
)

var (
	types                        = pq.Types
	required, optional, repeated = pq.Repetitions.Required, pq.Repetitions.Optional, pq.Repetitions.Repeated
)

func leaf(name string, r pq.Repetition, logical schema.LogicalType, physical pq.Type, length int) schema.Node {
	return must(schema.NewPrimitiveNodeLogical(name, r, logical, physical, length, -1))
}

func int32Leaf(name string, r pq.Repetition) schema.Node { return schema.NewInt32Node(name, r, -1) }

func group(name string, r pq.Repetition, logical schema.LogicalType, fields ...schema.Node) *schema.GroupNode {
	return must(schema.NewGroupNodeLogical(name, r, fields, logical, -1))
}

// leafData is the values of one leaf column, with their levels.
type leafData struct {
	values     any
	defs, reps []int16
}

// foreign returns a file of one column that the library has written.
func foreign(column schema.Node, leaves []leafData, options ...pq.WriterProperty) []byte {
	var out bytes.Buffer
	w := pqfile.NewParquetWriter(&out, group("schema", required, nil, column), pqfile.WithWriterProps(pq.NewWriterProperties(options...)))
	rows := must(w.AppendRowGroupChecked())
	for _, l := range leaves {
		switch c := must(rows.NextColumn()).(type) {
		case *pqfile.BooleanColumnChunkWriter:
			must(c.WriteBatch(l.values.([]bool), l.defs, l.reps))
		case *pqfile.Int32ColumnChunkWriter:
			must(c.WriteBatch(l.values.([]int32), l.defs, l.reps))
		case *pqfile.Int64ColumnChunkWriter:
			must(c.WriteBatch(l.values.([]int64), l.defs, l.reps))
		case *pqfile.Int96ColumnChunkWriter:
			must(c.WriteBatch(l.values.([]pq.Int96), l.defs, l.reps))
		case *pqfile.Float64ColumnChunkWriter:
			must(c.WriteBatch(l.values.([]float64), l.defs, l.reps))
		case *pqfile.ByteArrayColumnChunkWriter:
			must(c.WriteBatch(asBytes[pq.ByteArray](l.values), l.defs, l.reps))
		case *pqfile.FixedLenByteArrayColumnChunkWriter:
			must(c.WriteBatch(asBytes[pq.FixedLenByteArray](l.values), l.defs, l.reps))
		}
	}
	must(0, w.Close())
	return out.Bytes()
}

func asBytes[T ~[]byte](values any) (list []T) {
	for _, text := range values.([]string) {
		list = append(list, T(text))
	}
	return list
}

func int96(day uint32, nanos uint64) pq.Int96 {
	return pq.Int96(le.AppendUint32(le.AppendUint64(nil, nanos), day))
}

type foreignCase struct {
	native string
	column schema.Node
	leaves []leafData
	want   []string
}

func scalarCase(native string, logical schema.LogicalType, physical pq.Type, length int, values any, want ...string) foreignCase {
	return foreignCase{native, leaf("v", required, logical, physical, length), []leafData{{values: values}}, want}
}

var (
	listType = schema.ListLogicalType{}
	nanos    = schema.NewTimestampLogicalType(false, schema.TimeUnitNanos)
	// twoThenNone is a list of two, an empty one and NULL, where the elements are required.
	twoThenNone = []leafData{{[]int32{1, 2}, []int16{2, 2, 1, 0}, []int16{0, 1, 0, 0}}}
)

var foreignCases = []foreignCase{
	scalarCase("int96", nil, types.Int96, -1, []pq.Int96{int96(2440588, 1000), int96(2440587, 1), int96(1721426, 0), int96(math.MaxInt32, 0)},
		"1970-01-01 00:00:00.000001", "~1969-12-31 00:00:00.000000001", "0001-01-01 00:00:00", "!0000000000000000ffffff7f"),
	scalarCase("timestamp(9)", nanos, types.Int64, -1, []int64{-1000, -1, 1_500_000_010, math.MaxInt64},
		"1969-12-31 23:59:59.999999", "~1969-12-31 23:59:59.999999999", "~1970-01-01 00:00:01.50000001", "infinity"),
	scalarCase("timestamptz(3)", schema.NewTimestampLogicalType(true, schema.TimeUnitMillis), types.Int64, -1, []int64{-1, 1 << 60}, "1969-12-31 23:59:59.999", "!1152921504606846976"),
	scalarCase("time(3)", schema.NewTimeLogicalType(true, schema.TimeUnitMillis), types.Int32, -1, []int32{1, -1}, "00:00:00.001", "!-1"),
	scalarCase("time(9)", schema.NewTimeLogicalType(false, schema.TimeUnitNanos), types.Int64, -1, []int64{1000, 1}, "00:00:00.000001", "~00:00:00.000000001"),
	scalarCase("decimal(3,2)", schema.NewDecimalLogicalType(3, 2), types.Int32, -1, []int32{-5, 1000}, "-0.05", "!10.00"),
	scalarCase("decimal(50,1)", schema.NewDecimalLogicalType(50, 1), types.ByteArray, -1, []string{"\xff", "\x01" + string(make([]byte, 17))}, "-0.1", "8711228593176024664662389950253266213273.6"),
	scalarCase("decimal(6,0)", schema.NewDecimalLogicalType(6, 0), types.FixedLenByteArray, 3, []string{"\xff\xff\x00"}, "-256"),
	scalarCase("uint8", schema.NewIntLogicalType(8, false), types.Int32, -1, []int32{255, 256}, "255", "!256"),
	scalarCase("float16", schema.Float16LogicalType{}, types.FixedLenByteArray, 2, []string{"\x00\xc1", "\x01\x00", "\x00\x80", "\x00\x7c", "\x00\x7e"}, "-2.5", "5.9604645e-08", "-0", "Infinity", "NaN"),
	scalarCase("interval", schema.IntervalLogicalType{}, types.FixedLenByteArray, 12, []string{"\x0e\x00\x00\x00\x03\x00\x00\x00\x61\xea\x00\x00", string(make([]byte, 12))}, "P1Y2M3DT1M0.001S", "PT0S"),
	scalarCase("string", schema.EnumLogicalType{}, types.ByteArray, -1, []string{"a", "\xff"}, "a", "\xff"),
	scalarCase("binary", nil, types.ByteArray, -1, []string{"a"}, "a"),
	scalarCase("binary(2)", nil, types.FixedLenByteArray, 2, []string{"ab"}, "ab"),
	{"null", leaf("v", optional, schema.NullLogicalType{}, types.Int32, -1), []leafData{{[]int32{}, []int16{0}, nil}}, []string{null}},

	// The older spellings of a list, as the format's rules for backward compatibility have them.
	{"list<int32>", int32Leaf("v", repeated), []leafData{{[]int32{1, 2}, []int16{1, 1, 0}, []int16{0, 1, 0}}}, []string{"{1,2}", "{}"}},
	{"list<int32>", group("v", optional, listType, int32Leaf("element", repeated)), twoThenNone, []string{"{1,2}", "{}", null}},
	{"list<int32>", group("v", optional, listType, group("bag", repeated, nil, int32Leaf("x", required))), twoThenNone, []string{"{1,2}", "{}", null}},
	{"list<struct<x int32>>", group("v", optional, listType, group("array", repeated, nil, int32Leaf("x", required))), twoThenNone, []string{`[{"x":1},{"x":2}]`, "[]", null}},
	{"list<struct<x int32>>", group("v", optional, listType, group("v_tuple", repeated, nil, int32Leaf("x", required))), twoThenNone, []string{`[{"x":1},{"x":2}]`, "[]", null}},
	{"list<list<int32>>", group("v", optional, listType, group("array", repeated, listType, int32Leaf("array", repeated))),
		[]leafData{{[]int32{1, 2, 3}, []int16{3, 3, 2, 3}, []int16{0, 2, 1, 1}}}, []string{"[[1,2],[],[3]]"}},

	{"list<timestamp(9)>", leaf("v", repeated, nanos, types.Int64, -1), []leafData{{[]int64{1}, []int16{1}, []int16{0}}}, []string{`~{"1970-01-01 00:00:00.000000001"}`}},
	{"map<int32, string>", group("v", required, schema.MapLogicalType{}, group("key_value", repeated, nil, int32Leaf("key", required), leaf("value", optional, schema.StringLogicalType{}, types.ByteArray, -1))),
		[]leafData{{[]int32{1, 2}, []int16{1, 1, 0}, []int16{0, 1, 0}}, {[]string{"\"\x01\n\xff"}, []int16{2, 1, 0}, []int16{0, 1, 0}}}, []string{"{\"1\":\"\\\"\\u0001\\n\xff\",\"2\":null}", "{}"}},
	{"struct<t timestamp(9), f double, j json>", group("v", required, nil, leaf("t", required, nanos, types.Int64, -1), leaf("f", required, nil, types.Double, -1), leaf("j", required, schema.JSONLogicalType{}, types.ByteArray, -1)),
		[]leafData{{values: []int64{1, 0}}, {values: []float64{math.NaN(), 1e300}}, {values: []string{"[1.10]", "1,2"}}},
		[]string{`{"t":"1970-01-01 00:00:00.000000001","f":"NaN","j":[1.10]}`, `!{"t":"1970-01-01 00:00:00","f":1e+300,"j":1,2}`}},
}

func TestForeignTypes(t *testing.T) {
	for _, c := range foreignCases {
		file := object(foreign(c.column, c.leaves))
		if diff := cmp.Diff(c.want, slices.Concat(must(readAll(file))...)); diff != "" {
			t.Errorf("%s: %s", c.native, diff)
		}
		column := must(openTable(file)).Describe().Columns[0]
		if column.Type.Native != c.native || column.NotNull != (c.column.RepetitionType() != optional) || c.native == "string" && !column.Type.Can(catalog.Malformed) {
			t.Errorf("%s: got %+v", c.native, column)
		}
	}
}

// encoded returns a file in each encoding, of n values over several pages, with the rows that it has.
func encoded(n int, options ...pq.WriterProperty) (files [][]byte, wants [][]string) {
	var bools []bool
	var ints []int64
	var floats []float64
	var words []string
	var defs []int16
	for i := range n {
		if defs = append(defs, int16(min(i%5, 1))); i%5 > 0 {
			bools, ints, floats, words = append(bools, i%3 == 0), append(ints, int64(i*i-99)), append(floats, float64(i)/2), append(words, fmt.Sprintf("w%04d", i/2))
		}
	}
	e := pq.Encodings
	add := func(physical pq.Type, values any, text func(int) any, encodings ...pq.Encoding) {
		var want []string
		for i := range n {
			if want = append(want, null); i%5 > 0 {
				want[i] = fmt.Sprint(text(i - i/5 - 1))
			}
		}
		for _, encoding := range encodings {
			all := append([]pq.WriterProperty{pq.WithDataPageSize(500), pq.WithBatchSize(70), pq.WithDictionaryDefault(encoding == e.RLEDict), pq.WithDictionaryPageSizeLimit(1500)}, options...)
			if encoding != e.RLEDict {
				all = append(all, pq.WithEncoding(encoding))
			}
			files, wants = append(files, foreign(leaf("v", optional, nil, physical, 5), []leafData{{values, defs, nil}}, all...)), append(wants, want)
		}
	}
	add(types.Boolean, bools, func(i int) any { return bools[i] }, e.Plain, e.RLE)
	add(types.Int64, ints, func(i int) any { return ints[i] }, e.Plain, e.RLEDict, e.DeltaBinaryPacked, e.ByteStreamSplit)
	add(types.Double, floats, func(i int) any { return floats[i] }, e.ByteStreamSplit)
	add(types.ByteArray, words, func(i int) any { return words[i] }, e.Plain, e.RLEDict, e.DeltaByteArray, e.DeltaLengthByteArray)
	add(types.FixedLenByteArray, words, func(i int) any { return words[i] }, e.Plain, e.RLEDict, e.ByteStreamSplit)
	return files, wants
}

func TestEncodingsAndCodecs(t *testing.T) {
	c := compress.Codecs
	for _, codec := range []compress.Compression{c.Uncompressed, c.Snappy, c.Gzip, c.Brotli, c.Zstd, c.Lz4Raw} {
		for _, version := range []pq.DataPageVersion{pq.DataPageV1, pq.DataPageV2} {
			files, wants := encoded(900, pq.WithCompression(codec), pq.WithDataPageVersion(version))
			for i, file := range files {
				if rows, err := readAll(object(file)); err != nil || !slices.Equal(slices.Concat(rows...), wants[i]) {
					t.Errorf("%s, pages %d, file %d: the rows differ: %v", codec, version, i, err)
				}
			}
		}
	}
}

// The library does not write this either, so the footer of a file of strings is changed to say that they have one length.
func TestFixedBytesAsDeltas(t *testing.T) {
	for _, version := range []pq.DataPageVersion{pq.DataPageV1, pq.DataPageV2} {
		data := foreign(leaf("v", optional, nil, types.ByteArray, -1), []leafData{{[]string{"abc", "abd"}, []int16{1, 0, 1}, nil}},
			pq.WithDictionaryDefault(false), pq.WithEncoding(pq.Encodings.DeltaByteArray), pq.WithDataPageVersion(version))
		footer, length := must(openFile(t.Context(), object(data))).footer, int32(3)
		chunk, element := footer.RowGroups[0].Columns[0].MetaData, footer.FileMetaData.Schema[1]
		chunk.Type++
		element.Type, element.TypeLength = &chunk.Type, &length
		text := must(footer.Serialize(t.Context()))
		data = append(le.AppendUint32(append(data[:footerStart(data)], text...), uint32(len(text))), magic...)
		if diff := cmp.Diff([]string{"abc", null, "abd"}, slices.Concat(must(readAll(object(data)))...)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestOldLZ4(t *testing.T) {
	want := bytes.Repeat([]byte("page"), 50)
	bare := must(compress.GetCodec(compress.Codecs.Lz4Raw)).Encode(nil, want)
	framed := append(binary.BigEndian.AppendUint64(nil, uint64(len(want))<<32|uint64(len(bare))), bare...)
	for _, packed := range [][]byte{bare, framed} {
		page := make([]byte, len(want))
		if err := unpack(compress.Codecs.Lz4, page, packed); err != nil || !bytes.Equal(page, want) {
			t.Errorf("got %q, %v", page, err)
		}
	}
}

func TestParts(t *testing.T) {
	id, name := field("id", int64Type), field("name", textType)
	part := func(file string, fields []batch.Field, rows ...[]string) store.Object {
		return store.Bytes(file, written(job.FileOptions{}, fields, rows...))
	}
	first := part("a.parquet", []batch.Field{id, name}, []string{"1", "one"})
	whole := must(openTable(first, part("b.parquet", []batch.Field{id, name}), part("c.parquet", []batch.Field{name, id}, []string{"two", "2"}))).(*table)
	var got [][]string
	for _, chunk := range must(whole.Split(t.Context(), 2)) {
		got = append(got, slices.Concat(must(texts(whole.Read(t.Context(), endpoint.ReadRequest{Fields: []batch.Field{name}, Chunk: chunk})))...))
	}
	if diff := cmp.Diff([][]string{{"one"}, {"two"}}, got); diff != "" {
		t.Error(diff)
	}
	for want, fields := range map[string][]batch.Field{
		`lacks "name"`:              {id},
		`also has "more"`:           {id, name, field("more", textType)},
		`"id" is string, not int64`: {field("id", textType), name},
	} {
		_, err := openTable(first, part("odd.parquet", fields))
		wantError(t, err, "odd.parquet", want)
	}
	if _, err := readBack(t.Context(), first, nil, endpoint.ReadRequest{Fields: []batch.Field{field("more", textType)}}, job.FileOptions{}); !errors.Is(err, endpoint.ErrMissing) {
		t.Errorf("a missing column gives %v", err)
	}
}

func TestLimitAndCancel(t *testing.T) {
	fields, rows := orders(10)
	ctx, cancel := context.WithCancel(t.Context())
	r := must(readBack(ctx, object(written(job.FileOptions{}, fields, rows...)), fields, endpoint.ReadRequest{Fields: fields, Limit: batch.Limit{Rows: 3}}, job.FileOptions{}))
	defer r.Close()
	if n := must(r.Next()).Len(); n != 3 {
		t.Errorf("got %d rows", n)
	}
	cancel()
	if _, err := r.Next(); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
