package library_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/extensions"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

var (
	prim  = arrow.PrimitiveTypes
	fixed = arrow.FixedWidthTypes
	texts = arrow.BinaryTypes
)

// Each sample is an Arrow type, a value as JSON, and the type and value that PostgreSQL then has.
var samples = []struct {
	of          arrow.DataType
	value, want string
}{
	{fixed.Boolean, `true`, "boolean true"},
	{prim.Int8, `-128`, "smallint -128"},
	{prim.Int16, `-32768`, "smallint -32768"},
	{prim.Int32, `-2147483648`, "integer -2147483648"},
	{prim.Int64, `"-9223372036854775808"`, "bigint -9223372036854775808"},
	{prim.Uint8, `255`, "smallint 255"},
	{prim.Uint16, `65535`, "integer 65535"},
	{prim.Uint32, `4294967295`, "bigint 4294967295"},
	{prim.Uint64, `"18446744073709551615"`, "numeric 18446744073709551615"},
	{fixed.Float16, `1.5`, "real 1.5"},
	{prim.Float32, `0.1`, "real 0.1"},
	{prim.Float64, `0.30000000000000004`, "double precision 0.30000000000000004"},
	{&arrow.Decimal32Type{Precision: 5, Scale: 2}, `"-0.05"`, "numeric -0.05"},
	{&arrow.Decimal64Type{Precision: 5, Scale: -2}, `"1200"`, "numeric 1200"},
	{&arrow.Decimal128Type{Precision: 30, Scale: 2}, `"-1234567890123456789012345.5"`, "numeric -1234567890123456789012345.50"},
	{&arrow.Decimal256Type{Precision: 45, Scale: 1}, `"1234567890123456789012345678901234567890123.5"`, "numeric 1234567890123456789012345678901234567890123.5"},
	{texts.String, `"é🍷"`, "text é🍷"},
	{texts.LargeString, `""`, "text "},
	{texts.StringView, `"longer than twelve bytes"`, "text longer than twelve bytes"},
	{texts.Binary, `"AP8="`, `bytea \x00ff`},
	{texts.LargeBinary, `"AP8="`, `bytea \x00ff`},
	{texts.BinaryView, `"AP8="`, `bytea \x00ff`},
	{&arrow.FixedSizeBinaryType{ByteWidth: 2}, `"AP8="`, `bytea \x00ff`},
	{&arrow.DictionaryType{IndexType: prim.Int8, ValueType: texts.String}, `"red"`, "text red"},
	{arrow.RunEndEncodedOf(prim.Int32, texts.String), `"run"`, "text run"},
	{fixed.Date32, `"1969-12-31"`, "date 1969-12-31"},
	{fixed.Date64, `"2024-02-29"`, "date 2024-02-29"},
	{fixed.Time32s, `3661`, "time without time zone 01:01:01"},
	{fixed.Time32ms, `1`, "time without time zone 00:00:00.001"},
	{fixed.Time64us, `1`, "time without time zone 00:00:00.000001"},
	{fixed.Time64ns, `1000`, "time without time zone 00:00:00.000001"},
	{&arrow.TimestampType{Unit: arrow.Second}, `-1`, "timestamp without time zone 1969-12-31 23:59:59"},
	{&arrow.TimestampType{Unit: arrow.Millisecond, TimeZone: "+05:00"}, `1`, "timestamp with time zone 1970-01-01 00:00:00.001+00"},
	{fixed.Timestamp_us, `1`, "timestamp with time zone 1970-01-01 00:00:00.000001+00"},
	{&arrow.TimestampType{Unit: arrow.Nanosecond}, `-1000`, "timestamp without time zone 1969-12-31 23:59:59.999999"},
	{fixed.Duration_s, `-90`, "interval -00:01:30"},
	{fixed.Duration_ns, `-1000`, "interval -00:00:00.000001"},
	{fixed.MonthInterval, `{"months": 14}`, "interval 1 year 2 mons"},
	{fixed.DayTimeInterval, `{"days": 1, "milliseconds": -500}`, "interval 1 day -00:00:00.5"},
	{fixed.MonthDayNanoInterval, `{"months": 0, "days": 0, "nanoseconds": 0}`, "interval 00:00:00"},
	{arrow.ListOf(prim.Int32), `[1, null]`, "integer[] {1,NULL}"},
	{arrow.LargeListOf(texts.String), `["a b", "NULL", ""]`, `text[] {"a b","NULL",""}`},
	{arrow.FixedSizeListOf(2, fixed.Boolean), `[true, false]`, "boolean[] {t,f}"},
	{arrow.ListViewOf(prim.Int64), `[]`, "bigint[] {}"},
	{arrow.ListOf(arrow.ListOf(prim.Int8)), `[[1], null, []]`, "json [[1],null,[]]"},
	{arrow.StructOf(pairSchema.Fields()...), `{"id": 1, "word": "a\"b"}`, `json {"id":1,"word":"a\"b"}`},
	{arrow.MapOf(prim.Int32, fixed.Date32), `[{"key": 1, "value": "2024-02-29"}, {"key": 2, "value": null}]`, `json {"1":"2024-02-29","2":null}`},
	{extensions.NewUUIDType(), `"ffffffff-0123-4567-89ab-cdef01234567"`, "uuid ffffffff-0123-4567-89ab-cdef01234567"},
	{extensions.NewBool8Type(), `true`, "boolean true"},
	{arrow.Null, `null`, "text NULL"},
}

// sliced returns a record of each value and a NULL, which does not begin where its arrays do.
func sliced(t *testing.T, types []arrow.DataType, values []string) arrow.RecordBatch {
	t.Helper()
	var fields []arrow.Field
	var columns []arrow.Array
	for i, of := range types {
		column, _, err := array.FromJSON(memory.DefaultAllocator, of, strings.NewReader(fmt.Sprintf("[%[1]s, null, null, %[1]s, null]", values[i])))
		if err != nil {
			t.Fatalf("%s: %v", of, err)
		}
		fields, columns = append(fields, arrow.Field{Name: fmt.Sprint("c", i), Type: of, Nullable: true}), append(columns, column)
	}
	return array.NewRecordBatch(arrow.NewSchema(fields, nil), columns, 5).NewSlice(3, 5)
}

func allSamples(t *testing.T) arrow.RecordBatch {
	var types []arrow.DataType
	var values []string
	for _, s := range samples {
		types, values = append(types, s.of), append(values, s.value)
	}
	return sliced(t, types, values)
}

func TestWriteTypes(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, db *testdb.DB) {
		must(t, write(t, db, decant.Job{Verify: true}, allSamples(t)))
		expect(t, db, "SELECT count(*) FROM t", "2")
		for i, s := range samples {
			if db.Engine == testdb.Postgres {
				of := db.Query(t, fmt.Sprintf("SELECT pg_typeof(c%d) FROM t", i))[0]
				got := db.Query(t, fmt.Sprintf("SELECT c%d::text FROM t ORDER BY c0", i))
				equal(t, []string{of + " " + got[0], got[1]}, []string{s.want, "NULL"})
			}
		}
	})
	for _, name := range []string{"t.parquet", "t.csv", "t.jsonl", "out/"} {
		_, err := decant.Write(t.Context(), decant.Job{Target: t.TempDir() + "/" + name, Verify: true}, readerOf(t, allSamples(t)))
		must(t, err)
	}
}

func TestWriteValuesThatDoNotFit(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, testdb.Postgres)
	for _, c := range []struct {
		of           arrow.DataType
		value, shown string
	}{
		{&arrow.TimestampType{Unit: arrow.Nanosecond}, `1`, "1970-01-01 00:00:00.000000001"},
		{fixed.Time64ns, `1001`, "00:00:00.000001001"},
		{fixed.Duration_ns, `-1`, "-00:00:00.000000001"},
		{arrow.ListOf(fixed.Time64ns), `[1]`, "{00:00:00.000000001}"},
		{fixed.MonthDayNanoInterval, `{"months": 0, "days": 0, "nanoseconds": -1}`, "PT-0.000000001S"},
		{fixed.Timestamp_s, `10000000000000`, "10000000000000"},
		{fixed.Date32, `2147483647`, "2147483647"},
		{fixed.Date64, `1`, "1"},
		{fixed.Time32s, `-1`, "-1"},
	} {
		bad := wantAs[*decant.ValueError](t, write(t, db, decant.Job{}, sliced(t, []arrow.DataType{c.of}, []string{c.value})))
		equal(t, bad.Value, c.shown)
	}
	must(t, write(t, db, decant.Job{Casts: []string{"column t.c0 to text"}}, sliced(t, []arrow.DataType{fixed.Duration_ns}, []string{`-1`})))
	expect(t, db, "SELECT * FROM t", "-00:00:00.000000001", "NULL")

	nulls := sliced(t, []arrow.DataType{prim.Int8}, []string{`1`})
	promised := array.NewRecordBatch(arrow.NewSchema([]arrow.Field{{Name: "c0", Type: prim.Int8}}, nil), nulls.Columns(), nulls.NumRows())
	equal(t, wantAs[*decant.ValueError](t, write(t, db, decant.Job{IfExists: job.Replace}, promised)).Value, "NULL")
}
