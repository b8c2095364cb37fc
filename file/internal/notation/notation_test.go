package notation

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/internal/text"
	"github.com/decantdb/decant/job"
)

// scan gives each of the cells between bars to a Column of its own, and merges those.
func scan(name string, wanted catalog.Kind, o Options, cells string) *Column {
	field := batch.Field{Name: name, Type: catalog.Type{Kind: wanted, Width: 64}}
	all := NewColumn(field, o)
	for i, cell := range strings.Split(cells, "|") {
		one := NewColumn(field, o)
		one.Add([]byte(cell), 1)
		all.Merge(one, Place{Line: int64(i)})
	}
	return all
}

// read shows the type and the values, with ∅ for NULL and ! for a bad one.
func read(r *Reading, cells string) string {
	t := r.Profile.Type
	c, shown := batch.NewColumn(batch.Field{Type: t}), []string{}
	for i, cell := range strings.Split(cells, "|") {
		switch r.Append(c, []byte(cell), Place{}); {
		case c.Bad(i) != nil:
			shown = append(shown, "!")
		case c.Blank(i):
			shown = append(shown, "∅")
		default:
			value, _ := text.Style{}.Formatter(t)(nil, c, i)
			shown = append(shown, string(value))
		}
	}
	kind := string(t.Kind)
	if t.Precision > 0 {
		kind += fmt.Sprintf("(%d,%d)", t.Precision, t.Scale)
	}
	return kind + " " + strings.Join(shown, "|")
}

func TestSettle(t *testing.T) {
	style := func(mark string, formats ...string) Options {
		s, err := text.StyleOf(job.FileOptions{DecimalMark: mark, DateFormats: formats})
		if err != nil {
			t.Fatal(err)
		}
		return Options{Style: s}
	}
	for _, c := range []struct {
		cells, want string
		wanted      catalog.Kind
		options     Options
		// other is a second column of the table.
		other string
	}{
		{cells: "1| -2 ||9223372036854775807", want: "integer 1|-2|∅|9223372036854775807"},
		{cells: "1 234|1'000|−5", want: "integer 1234|1000|-5"},
		{cells: "+5|-5", want: "integer 5|-5"},
		{cells: "1.234|1.234.567", want: "integer 1234|1234567"},
		{cells: "1.234|0.5|.25", want: "decimal(15,3) 1.234|0.5|0.25"},
		{cells: "1.234|0.234", want: "decimal(15,3) 1.234|0.234"},
		{cells: "1.234|2,5", want: "decimal(15,1) 1234|2.5"},
		{cells: "12,34,567.5|(1.50)|2.50-", want: "decimal(15,2) 1234567.5|-1.50|-2.50"},
		{cells: "12345678901234567890.5", want: "decimal(38,1) 12345678901234567890.5"},
		{cells: "NaN|1.5", want: "decimal NaN|1.5"},
		{cells: "1e-7|2.5", want: "float 1e-07|2.5"},
		{cells: "1,5E+3", want: "float 1500"},
		{cells: "1e3|9007199254740993", want: "integer 1000|9007199254740993"},
		{cells: "1.234", other: "2.5", want: "decimal(15,3) 1.234"},
		{cells: "1.234", other: "2,5", want: "integer 1234"},
		{cells: "1.234", options: style(","), want: "integer 1234"},
		{cells: "1.234", options: style("."), want: "decimal(15,3) 1.234"},
		{cells: "1.234", options: Options{Canonical: true}, want: "decimal(15,3) 1.234"},
		{cells: "1.234", options: Options{Strings: true}, want: "text 1.234"},
		{cells: "7|1.234", other: "01.5", want: `"1.234" in line 2 may be 1.234 or 1234`},
		{cells: "1,234", wanted: catalog.Int, want: `"1,234" in line 1 may be 1234 or 1.234`},

		{cells: "TRUE|false", want: "boolean true|false"},
		{cells: "t|f", want: "boolean true|false"},
		{cells: "Yes|no", want: "boolean true|false"},
		{cells: "9:30|1:05:00.5 PM", want: "time 09:30:00|13:05:00.5"},
		{cells: "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", want: "uuid a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"},

		{cells: "2025-12-31|2025/1/2|3 Feb 2025|March 4, 2025|infinity", want: "date 2025-12-31|2025-01-02|2025-02-03|2025-03-04|infinity"},
		{cells: "1.2.2025", want: "date 2025-02-01"},
		{cells: "01/02/2025|31/12/2025", want: "date 2025-02-01|2025-12-31"},
		{cells: "1/2/2025|12/31/2025 1:30 AM", want: "timestamp 2025-01-02 00:00:00|2025-12-31 01:30:00"},
		{cells: "2025-01-01T01:00:00.5+01:00|2025-01-01 00:00:00 UTC", want: "instant 2025-01-01 00:00:00.5+00:00|2025-01-01 00:00:00+00:00"},
		{cells: "01/02/2025", other: "12/31/2025", want: "date 2025-01-02"},
		{cells: "01/02/2025", other: "31.12.2025", want: `"01/02/2025" in line 1 may be 2025-02-01 or 2025-01-02`},
		{cells: "01/02/25 10:00", options: style("", "%m/%d/%y"), want: "timestamp 2025-01-02 10:00:00"},
		{cells: "20251231", options: style("", "%Y%m%d"), want: "date 2025-12-31"},

		{cells: "007|1.0|1.5|no|TRUE|5-| ", wanted: catalog.Int, want: "integer 7|1|!|!|1|!|∅"},
		{cells: "1.5|2.5|3,5|1'000.-", wanted: catalog.Decimal, want: "decimal 1.5|2.5|!|!"},
		{cells: "0.10000000000000001|0.10000000000000002|0.100000000000000009", wanted: catalog.Float, want: "float 0.1|0.10000000000000002|!"},
		{cells: "31.12.2025|2025-02-30|2025-01-01 10:00|0000-00-00", wanted: catalog.Date, want: "date 2025-12-31|!|!|0000-00-00"},
		{cells: "01/02/2025|12/31/2025", wanted: catalog.Date, options: style("", "%d/%m/%Y"), want: "date 2025-02-01|!"},
		{cells: "2025-01-01 10:00+01", wanted: catalog.Timestamp, want: "timestamp 2025-01-01 09:00:00"},
		{cells: `\x41|A|\xZ`, wanted: catalog.Bytes, want: `bytes \x41|\x41|!`},
		{cells: "{}|{|", wanted: catalog.JSON, want: "json {}|!|∅"},
		{cells: " 1.234 |", wanted: catalog.Enum, want: "text  1.234 |"},
	} {
		readings, err := Settle([]*Column{scan("a", c.wanted, c.options, c.cells), scan("b", "", c.options, c.other)})
		var got string
		if doubt, ok := errors.AsType[*endpoint.AmbiguousError](err); ok {
			got = doubt.Doubt
		} else {
			got = read(readings[0], c.cells)
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.cells, got, c.want)
		}
	}
}

func TestStaysText(t *testing.T) {
	for cells, note := range map[string]string{
		"": "", "01067|10115": "", "+4930123456": "", "12345678901234567890|1": "", "12E4": "", "1.|2.": "", "(1)|(2)": "", "192.168.100.200": "",
		"1.5|2,5": "", "1,2,3": "", "NaN": "", "NO": "", "f": "", "3:16": "", "1|2025-01-01": "", "2025-02-30": "", "1e99999": "",
		"1|N/A|2":                            `"N/A" in line 2, which --null`,
		"kg|1|2":                             `"kg" in line 1`,
		"31/12/25":                           "--date-format",
		"31/12/2025|12/31/2025":              "day first",
		"2025-01-01 10:00Z|2025-01-01 10:00": "offset",
	} {
		readings, err := Settle([]*Column{scan("a", "", Options{}, cells)})
		if err != nil {
			t.Fatal(err)
		}
		if got, said := read(readings[0], cells), readings[0].Profile.Note; got != "text "+cells || !strings.Contains(said, note) || note == "" && said != "" {
			t.Errorf("%s: got %s, with the note %q", cells, got, said)
		}
	}
}

func TestProfile(t *testing.T) {
	readings, _ := Settle([]*Column{scan("a", "", Options{}, "abc|éé\x00é"), scan("b", "", Options{}, "123.5|1.25|")})
	if p := readings[0].Profile; p.Longest != 4 || p.LongestBytes != 7 || p.Seen != catalog.NUL || p.Nulls {
		t.Errorf("got %+v", p)
	}
	if p := readings[1].Profile; p.Whole != 3 || p.Fraction != 2 || !p.Nulls {
		t.Errorf("got %+v", p)
	}
}

// FuzzInfer checks that an inferred type holds every cell, however the scan was divided.
func FuzzInfer(f *testing.F) {
	for _, seed := range []string{"1.234,5|-7", "1e5|2.5", "31.12.2025 10:00|2025-01-01", "1/13/2025 1:00 PM+01:00", "10:00|true", "(1,000)|NaN"} {
		f.Add(seed, false)
	}
	f.Fuzz(func(t *testing.T, cells string, canonical bool) {
		if !utf8.ValidString(cells) {
			return
		}
		o := Options{Canonical: canonical}
		whole := NewColumn(batch.Field{}, o)
		for cell := range strings.SplitSeq(cells, "|") {
			whole.Add([]byte(cell), 1)
		}
		readings, err := Settle([]*Column{whole})
		merged, mergedErr := Settle([]*Column{scan("", "", o, cells)})
		if (err == nil) != (mergedErr == nil) {
			t.Fatalf("whole: %v, merged: %v", err, mergedErr)
		} else if err != nil {
			return
		}
		got := read(readings[0], cells)
		if other := read(merged[0], cells); got != other || !strings.HasPrefix(got, "text") && strings.Contains(got, "!") {
			t.Errorf("whole: %s, merged: %s", got, other)
		}
	})
}
