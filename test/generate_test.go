package test

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"pgregory.net/rapid"

	"github.com/decantdb/decant/internal/testdb"
)

// A drawnType is a column type with a generator of its literals.
type drawnType struct {
	sql   string
	value *rapid.Generator[string]
	// print is SQL that shows the column %s in one way, even if it came back as a wider type.
	print string
	// plain types can be indexed as they are.
	plain bool
}

func drawnTypes(e testdb.Engine) *rapid.Generator[drawnType] {
	return rapid.Custom(func(t *rapid.T) drawnType {
		precision := rapid.IntRange(1, 65).Draw(t, "precision")
		size := sizes{
			precision: precision, scale: rapid.IntRange(0, min(precision, 30)).Draw(t, "scale"),
			length: rapid.IntRange(1, 64).Draw(t, "length"), digits: rapid.IntRange(0, 6).Draw(t, "digits"),
		}
		types := map[testdb.Engine]func(sizes) []drawnType{testdb.Postgres: postgresTypes, testdb.MySQL: mysqlTypes, testdb.MariaDB: mysqlTypes, testdb.SQLite: sqliteTypes}[e](size)
		return evenly(t, types)
	})
}

// evenly draws from a list without rapid's liking for its first items.
func evenly[T any](t *rapid.T, list []T) T {
	return list[rapid.Uint32().Draw(t, "choice")*2654435761>>8%uint32(len(list))]
}

type sizes struct{ precision, scale, length, digits int }

func printedAs[T any](format string, g *rapid.Generator[T]) *rapid.Generator[string] {
	return rapid.Map(g, func(v T) string { return fmt.Sprintf(format, v) })
}

func integers(bits int) *rapid.Generator[string] {
	return printedAs("%d", rapid.Int64Range(math.MinInt64>>(64-bits), math.MaxInt64>>(64-bits)))
}

func decimals(whole, fraction int) *rapid.Generator[string] {
	return rapid.StringMatching(fmt.Sprintf(`-?0([0-9]{0,%d}|9{%[1]d})\.([0-9]{0,%d}|9{%[2]d})0`, whole, fraction))
}

// floats are finite and never -0, which only some engines hold.
func floats(bits int) *rapid.Generator[string] {
	return rapid.Map(rapid.Uint64(), func(n uint64) string {
		v := math.Float64frombits(n * 0x9E3779B97F4A7C15)
		if bits == 32 {
			v = float64(math.Float32frombits(uint32(n) * 0x9E3779B9))
		}
		if math.IsNaN(v) || math.IsInf(v, 0) || v == 0 {
			v = 0
		}
		return strconv.FormatFloat(v, 'e', -1, 64)
	})
}

func texts(length int) *rapid.Generator[string] {
	awkward := rapid.SampledFrom([]rune("\\'\"\t\n\r ,.{}N0é😀\x1a\u00a0\ufeff"))
	return rapid.StringOfN(rapid.OneOf(awkward, rapid.Rune().Filter(func(r rune) bool { return r != 0 })), 0, length, -1)
}

func blobs(length int) *rapid.Generator[[]byte] {
	return rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom([]byte("\x00\\\n\t'N\xff")), rapid.Byte()), 0, length)
}

func documents() *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		doc, _ := json.Marshal(map[string]any{texts(5).Draw(t, "key"): []any{texts(9).Draw(t, "text"), rapid.Int64().Draw(t, "number"), nil, 0.5}})
		return string(doc)
	})
}

// moments lie between two years and have so many digits after the second.
func moments(layout string, first, last, digits int) *rapid.Generator[string] {
	from, to := time.Date(first, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(last+1, 1, 1, 0, 0, 0, 0, time.UTC)
	return rapid.Map(rapid.Int64Range(from.UnixMicro(), to.UnixMicro()-1), func(n int64) string {
		return "'" + time.UnixMicro(n).UTC().Truncate(time.Duration(math.Pow10(9-digits))).Format(layout) + "'"
	})
}

const (
	dateLayout   = time.DateOnly
	clockLayout  = "15:04:05.999999"
	momentLayout = dateLayout + " " + clockLayout
)

func postgresTypes(s sizes) []drawnType {
	quoted := func(g *rapid.Generator[string]) *rapid.Generator[string] {
		return rapid.Map(g, func(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" })
	}
	// Such a value comes back in a type from which a cast restores it.
	cast := func(sql string, value *rapid.Generator[string], plain bool) drawnType {
		return drawnType{sql, value, "%s::text::" + sql, plain}
	}
	return []drawnType{
		cast("smallint", integers(16), true), cast("integer", integers(32), true), cast("bigint", integers(64), true),
		{"boolean", printedAs("%t", rapid.Bool()), "%s::int", true},
		{fmt.Sprintf("numeric(%d,%d)", s.precision, s.scale), decimals(s.precision-s.scale, s.scale), "trim_scale(%s::numeric)", true},
		{"numeric", rapid.OneOf(decimals(90, 70), quoted(rapid.SampledFrom([]string{"NaN", "Infinity", "-Infinity"}))), "trim_scale(%s::numeric)", true},
		{"real", quoted(floats(32)), "%s::float8", true}, {"float8", quoted(floats(64)), "%s", true},
		{"text", quoted(texts(200)), "%s", true}, {fmt.Sprintf("varchar(%d)", s.length), quoted(texts(s.length)), "%s", true},
		cast(fmt.Sprintf("char(%d)", s.length), quoted(texts(s.length)), true),
		{"bytea", printedAs(`'\x%x'`, blobs(40)), "%s", true},
		{fmt.Sprintf("bit(%d)", s.length), rapid.StringMatching(fmt.Sprintf("B'[01]{%d}'", s.length)), "replace(replace(%s::text, 'true', '1'), 'false', '0')", true},
		cast("varbit", rapid.StringMatching("B'[01]{0,70}'"), true),
		{"date", moments(dateLayout, 1, 9999, 0), "%s", true},
		cast(fmt.Sprintf("time(%d)", s.digits), moments(clockLayout, 2000, 2000, s.digits), true),
		{fmt.Sprintf("timestamp(%d)", s.digits), moments(momentLayout, 1, 9999, s.digits), "%s", true},
		cast(fmt.Sprintf("timestamptz(%d)", s.digits), moments(momentLayout+"+00", 1, 9999, s.digits), true),
		cast("interval", rapid.StringMatching(`'-?[0-9]{1,5} months -?[0-9]{1,5} days -?[0-9]{1,9}\.[0-9]{1,6} seconds'`), true),
		cast("uuid", rapid.StringMatching("'[0-9a-f]{32}'"), true),
		cast("jsonb", quoted(documents()), false), {"json", quoted(documents()), "%s::jsonb", false},
		{"text[]", printedAs("ARRAY[%s, NULL]", quoted(texts(9))), "to_jsonb(%s)", false},
		{"bigint[]", printedAs("ARRAY[[%s], [0]]", integers(64)), "to_jsonb(%s)", false},
	}
}

func mysqlTypes(s sizes) []drawnType {
	quoted := func(g *rapid.Generator[string]) *rapid.Generator[string] { return printedAs("_utf8mb4 x'%x'", g) }
	unsigned := func(bits int) *rapid.Generator[string] {
		return printedAs("%d", rapid.Uint64Max(math.MaxUint64>>(64-bits)))
	}
	const exact = "CAST(%s AS DECIMAL(65,30))"
	return []drawnType{
		{"tinyint", integers(8), "%s", true}, {"tinyint(1)", rapid.OneOf(unsigned(1), integers(8)), "%s", true},
		{"smallint unsigned", unsigned(16), "%s", true}, {"mediumint", integers(24), "%s", true}, {"int unsigned", unsigned(32), "%s", true},
		{"bigint", integers(64), "%s", true}, {"bigint unsigned", unsigned(64), exact, true},
		{fmt.Sprintf("decimal(%d,%d)", s.precision, s.scale), decimals(s.precision-s.scale, s.scale), "%s", true},
		{"float", floats(32), "%s + 0e0", true}, {"double", floats(64), "%s", true},
		{"year", printedAs("%d", rapid.IntRange(1901, 2155)), "%s", true}, {"bit(1)", unsigned(1), "%s + 0", true},
		{fmt.Sprintf("varchar(%d)", s.length), quoted(texts(s.length)), "%s", true}, {fmt.Sprintf("char(%d)", s.length), quoted(texts(s.length)), "%s", true},
		{"text", quoted(texts(200)), "%s", false},
		{"varchar(20) CHARACTER SET latin1", printedAs("x'%x'", rapid.SliceOfN(rapid.ByteMin(1), 0, 20)), "%s", true},
		{"varchar(20) CHARACTER SET utf16", quoted(texts(20)), "%s", true},
		{fmt.Sprintf("binary(%d)", s.length), printedAs("x'%x'", blobs(s.length)), "%s", true}, {"blob", printedAs("x'%x'", blobs(200)), "%s", false},
		{"date", moments(dateLayout, 1, 9999, 0), "%s", true},
		{fmt.Sprintf("datetime(%d)", s.digits), moments(momentLayout, 1, 9999, s.digits), "CAST(%s AS DATETIME(6))", true},
		{fmt.Sprintf("timestamp(%d)", s.digits), moments(momentLayout, 1971, 2037, s.digits), "CAST(%s AS DATETIME(6))", true},
		{"enum('b', 'a''s', '1', 'é,')", printedAs("%d", rapid.IntRange(1, 4)), "%s", true}, {"set('b', 'a', '1')", unsigned(3), "%s", true},
		{"json", quoted(documents()), "json_unquote(json_extract(%s, '$.*[1]'))", false},
	}
}

func sqliteTypes(s sizes) []drawnType {
	quoted := func(g *rapid.Generator[string]) *rapid.Generator[string] { return printedAs("CAST(x'%x' AS TEXT)", g) }
	same := func(sql string, value *rapid.Generator[string]) drawnType {
		return drawnType{sql, value, "quote(%s)", true}
	}
	return []drawnType{
		same("INT", integers(64)), same("REAL", floats(64)), same("BOOLEAN", rapid.SampledFrom([]string{"0", "1"})),
		same("TEXT", quoted(texts(200))), same(fmt.Sprintf("VARCHAR(%d)", s.length), quoted(texts(70))), same("BLOB", printedAs("x'%x'", blobs(200))),
		same("DECIMAL(12,3)", decimals(9, 3)), same("DATE", moments(dateLayout, 1, 9999, 0)), same("DATETIME", moments(time.DateTime, 1, 9999, 0)),
		same("TIME", moments(time.TimeOnly, 2000, 2000, 0)), same("", integers(64)), same("", quoted(texts(20))),
		{"NUMERIC", rapid.OneOf(integers(64), floats(64)), "CAST(%s AS NUMERIC) + 0.0", true},
		{"INT", rapid.OneOf(integers(64), rapid.Just("'n/a'")), "CAST(%s AS TEXT)", true},
	}
}
