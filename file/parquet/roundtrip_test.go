package parquet

import (
	"context"
	"flag"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/job"
	"github.com/decantdb/decant/value"
)

func decimalType(precision, scale int) catalog.Type {
	return catalog.Type{Kind: catalog.Decimal, Precision: precision, Scale: scale}
}

// edges has every kind, with the Parquet type that it gets and its hardest values.
var edges = []struct {
	typ    catalog.Type
	native string
	values []string
}{
	{catalog.Type{Kind: catalog.Bool}, "boolean", []string{"true", "false"}},
	{catalog.Type{Kind: catalog.Int, Width: 8}, "int8", []string{"-128", "127"}},
	{catalog.Type{Kind: catalog.Int, Width: 16, Unsigned: true}, "uint16", []string{"0", "65535"}},
	{catalog.Type{Kind: catalog.Int, Width: 24}, "int32", []string{"-8388608"}},
	{catalog.Type{Kind: catalog.Int, Width: 32, Unsigned: true}, "uint32", []string{"4294967295", "0"}},
	{int64Type, "int64", []string{"-9223372036854775808", "9223372036854775807"}},
	{catalog.Type{Kind: catalog.Int, Width: 64, Unsigned: true}, "uint64", []string{"18446744073709551615"}},
	{catalog.Type{Kind: catalog.Float, Width: 32}, "float", []string{"0.1", "-0", "NaN", "-Infinity", "1e-45"}},
	{catalog.Type{Kind: catalog.Float, Width: 64}, "double", []string{"0.1", "-0", "NaN", "Infinity", "5e-324"}},
	{decimalType(9, 9), "decimal(9,9)", []string{"-0.999999999", "0.000000000", "0.000000010"}},
	{decimalType(18, 2), "decimal(18,2)", []string{"-9999999999999999.99", "1.50"}},
	{decimalType(38, 0), "decimal(38,0)", []string{strings.Repeat("9", 38), "-" + strings.Repeat("9", 38), "-18446744073709551616", "0", "-1"}},
	{decimalType(65, 30), "string", []string{strings.Repeat("9", 35) + "." + strings.Repeat("0", 30)}},
	{decimalType(0, 0), "string", []string{"1.50", "1.5", "NaN", "-Infinity", "1" + strings.Repeat("0", 2000)}},
	{textType, "string", []string{"", "é\x00\n😀", "NULL"}},
	{catalog.Type{Kind: catalog.Bytes}, "binary", []string{"", "\xff\x00"}},
	{catalog.Type{Kind: catalog.Bits, Length: 4}, "string", []string{"0101", ""}},
	{catalog.Type{Kind: catalog.Date}, "date", []string{"5874897-12-31", "4713-01-01 BC", "infinity", "-infinity", "1969-12-31"}},
	{catalog.Type{Kind: catalog.Time, Scale: 6}, "time(6)", []string{"00:00:00", "24:00:00", "23:59:59.999999"}},
	{catalog.Type{Kind: catalog.Timestamp, Scale: 6}, "timestamp(6)", []string{"294246-12-31 23:59:59.999999", "4713-01-01 00:00:00 BC", "infinity", "-infinity"}},
	{catalog.Type{Kind: catalog.Instant}, "timestamptz(6)", []string{"1969-12-31 23:59:59", "-infinity"}},
	{catalog.Type{Kind: catalog.Duration, Scale: 6}, "int64", []string{"-838:59:59.000001", "838:59:59"}},
	{catalog.Type{Kind: catalog.Interval}, "string", []string{"P-1Y2M-3DT0.000001S"}},
	{catalog.Type{Kind: catalog.UUID}, "uuid", []string{"00112233-4455-6677-8899-aabbccddeeff"}},
	{catalog.Type{Kind: catalog.JSON}, "json", []string{`{"a": 1.10,  "a": null}`, "null"}},
	{catalog.Type{Kind: catalog.XML}, "string", []string{"<a/>"}},
	{catalog.Type{Kind: catalog.Enum, Labels: []string{"", "b"}}, "string", []string{"", "b"}},
	{catalog.Type{Kind: catalog.Set, Labels: []string{"a", "b"}}, "string", []string{"a,b", ""}},
	{catalog.Type{Kind: catalog.Geometry, SRID: 4326}, "binary", []string{"\x01\x01\x00\x00\x20\xe6\x10\x00\x00" + strings.Repeat("\x00", 16)}},
	{catalog.Type{Kind: catalog.Other}, "string", []string{"[1,5)"}},
	{catalog.Type{Kind: catalog.Array, Elem: &int64Type}, "string", []string{"[0:1]={1,2}", "{{1},{NULL}}"}},
	{listOf(int64Type), "list<int64>", []string{"{}", "{NULL}", "{1,NULL,-3,4,5,6,7,8,9}"}},
	{listOf(textType), "list<string>", []string{`{"","NULL",NULL,"a b","\"\\","{,}",é}`}},
	{listOf(catalog.Type{Kind: catalog.Bool}), "list<boolean>", []string{"{t,NULL,f}"}},
	{listOf(catalog.Type{Kind: catalog.Bytes}), "list<binary>", []string{`{"\\x00ff","\\x"}`}},
	{listOf(decimalType(20, 2)), "list<decimal(20,2)>", []string{"{1.50,-0.01}"}},
	{listOf(decimalType(0, 0)), "list<string>", []string{"{1.50,NaN}"}},
	{listOf(catalog.Type{Kind: catalog.Instant, Scale: 6}), "list<timestamptz(6)>", []string{`{"2020-01-01 00:00:00.5+00",-infinity,"0001-01-01 00:00:00+00 BC"}`}},
	{listOf(catalog.Type{Kind: catalog.Duration, Scale: 6}), "list<int64>", []string{"{-25:00:00}"}},
}

// edgeTable has a column for each of edges.
func edgeTable() (fields []batch.Field, rows [][]string) {
	rows = make([][]string, 7)
	for i, edge := range edges {
		fields = append(fields, field(fmt.Sprintf("c.%d", i), edge.typ))
		for r := range rows {
			rows[r] = append(rows[r], null)
			if r > 0 && r <= len(edge.values) {
				rows[r][i] = edge.values[r-1]
			}
		}
	}
	return fields, rows
}

func TestEveryKindComesBack(t *testing.T) {
	fields, rows := edgeTable()
	for _, compression := range job.Compressions {
		o := job.FileOptions{Compression: compression}
		file := object(written(o, fields, rows...))
		if diff := cmp.Diff(rows, must(texts(readBack(t.Context(), file, fields, endpoint.ReadRequest{Fields: fields}, o)))); diff != "" {
			t.Errorf("%s, read back: %s", compression, diff)
		}
		if diff := cmp.Diff(rows, must(readAll(file))); diff != "" {
			t.Errorf("%s, opened: %s", compression, diff)
		}
		for i, c := range must(openTable(file)).Describe().Columns {
			if want := edges[i]; c.Type.Kind != want.typ.Kind || c.Type.Precision != want.typ.Precision || c.Type.Native != want.native {
				t.Errorf("%+v comes back as %+v, want %s", want.typ, c.Type, want.native)
			}
		}
	}
}

func drawValue(t *rapid.T, edge int) string {
	typ := edges[edge].typ
	switch choice := rapid.IntRange(0, 3).Draw(t, "choice"); {
	case choice == 0:
		return null
	case choice == 1:
	case isDecimal(typ):
		digits := strings.TrimLeft(rapid.StringMatching(fmt.Sprintf("[0-9]{1,%d}", typ.Precision)).Draw(t, "digits"), "0")
		return must(value.Canonical(typ, fmt.Sprintf("%s0%se-%d", rapid.SampledFrom([]string{"", "-"}).Draw(t, "sign"), digits, typ.Scale)))
	case typ.Kind == catalog.Int && !typ.Unsigned:
		least, greatest := typ.Range()
		return fmt.Sprint(rapid.Int64Range(least, int64(greatest)).Draw(t, "int"))
	case typ.Kind == catalog.Float && typ.Width == 64:
		return string(value.AppendFloat(nil, math.Float64frombits(rapid.Uint64().Draw(t, "bits")), 64))
	case typ.Kind == catalog.Text:
		return strings.Repeat(rapid.String().Draw(t, "text"), rapid.SampledFrom([]int{1, 1, 1, 9000}).Draw(t, "times"))
	case typ.Kind == catalog.Array && typ.Elem.Kind == catalog.Text:
		var elements []string
		for _, text := range rapid.SliceOf(rapid.String()).Draw(t, "elements") {
			elements = append(elements, string(value.AppendElement(nil, []byte(text))))
		}
		return "{" + strings.Join(elements, ",") + "}"
	}
	return rapid.SampledFrom(edges[edge].values).Draw(t, "edge")
}

func TestRandomTablesComeBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		chosen := rapid.SliceOfN(rapid.IntRange(0, len(edges)-1), 1, 6).Draw(t, "columns")
		var fields []batch.Field
		for i, edge := range chosen {
			fields = append(fields, field(fmt.Sprint(i), edges[edge].typ))
		}
		var rows [][]string
		var batches []*batch.Batch
		for _, n := range rapid.SliceOfN(rapid.IntRange(1, 120), 0, 5).Draw(t, "batches") {
			for range n {
				var row []string
				for _, edge := range chosen {
					row = append(row, drawValue(t, edge))
				}
				rows = append(rows, row)
			}
			batches = append(batches, batchOf(fields, rows[len(rows)-n:]))
		}
		o := job.FileOptions{Compression: rapid.SampledFrom(job.Compressions).Draw(t, "compression")}
		request := endpoint.ReadRequest{Fields: fields, Limit: batch.Limit{Rows: rapid.IntRange(0, 50).Draw(t, "limit")}}
		file := object(must(tryWrite(nil, o, fields, batches...)))
		if diff := cmp.Diff(rows, must(texts(readBack(context.Background(), file, fields, request, o)))); diff != "" {
			t.Fatal(diff)
		}
	})
}

// TestMain makes the property test repeatable. -rapid.seed=0 searches further.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		must(0, flag.Set(name, value))
	}
	m.Run()
}
