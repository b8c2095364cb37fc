package notation

import (
	"strings"
	"testing"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/file/internal/text"
)

// settled reads a column beside one that has a decimal point.
func settled(t *testing.T, wanted catalog.Kind, o Options, cells string) (got, note string) {
	t.Helper()
	readings, err := Settle([]*Column{scan("a", wanted, o, cells), scan("b", "", o, "0.5")})
	if err != nil {
		t.Fatal(err)
	}
	return read(readings[0], cells), readings[0].Profile.Note
}

func TestCodesAreNoAmounts(t *testing.T) {
	for _, cells := range []string{
		"555 123 456|601 002 000", "555 123 456|48 555 123 456|5551234567", "555 123 456|0", "12 345 678|23 456 789", "555 123 456|N/A", "123 456",
		"100,200|101,205,300", "100|100,200|101,205,300", "100,200", "192.168.100", "10.100.200|192.168.100|1.100.200", "555.123.456|555.012.789",
		"12.345.678", "12.345.678|5.123.456|30.000.000", "1.234.567|2.345.678", "10.300.400.500|10.100.200.250", "12.345.678|12345679",
	} {
		if got, note := settled(t, "", Options{}, cells); got != "text "+cells || !strings.Contains(note, "--cast") {
			t.Errorf("%s: got %s, with the note %q", cells, got, note)
		}
	}
	if got, _ := settled(t, catalog.Int, Options{}, "100,200|101,205,300"); got != "integer 100200|101205300" {
		t.Errorf("with a cast: got %s", got)
	}
	if got, _ := settled(t, catalog.Int, Options{}, "12.345.678"); got != "integer 12345678" {
		t.Errorf("with a cast: got %s", got)
	}
	marked := Options{Style: text.Style{Mark: '.'}}
	for cells, want := range map[string]string{"100,200": "integer 100200", "555 123 456": "text 555 123 456"} {
		if got, _ := settled(t, "", marked, cells); got != want {
			t.Errorf("with --decimal-mark: got %s, want %s", got, want)
		}
	}
	if _, err := Settle([]*Column{scan("a", "", Options{}, "192.168.100"), scan("b", "", Options{}, "1.234")}); err == nil {
		t.Error("codes decided the decimal mark of another column")
	}
}

func TestAmountsAreNumbers(t *testing.T) {
	for _, cells := range []string{
		"1,234,567", "45,100|52,300", "125,500|250,000", "12,34,567", "250.000.000", "555\u00a0123\u00a0456", "555\u202f123", "555'123'456",
		"1 234|5 678", "123 456|7", "123 456|1 234 567|12 345 678", "250 000|300 000", "555 123 456|-100 200", "555 123 456|0.5", "(100,200)|101,205,300",
		"950|12.500|1.200.000", "12.500|1.234.567", "1.234,56|12.345.678", "1.200.000|3.450.000", "345.678|1.234.567|12.345.678", "12.345.678|-1.234.567",
	} {
		if got, _ := settled(t, "", Options{}, cells); strings.HasPrefix(got, "text") {
			t.Errorf("got %s", got)
		}
	}
}

func TestGroupsAllocateNothing(t *testing.T) {
	for _, text := range []string{"555 123 456", "101,205,300", "192.168.100", "192.168.100.200"} {
		c, cell := NewColumn(batch.Field{}, Options{}), []byte(text)
		if n := testing.AllocsPerRun(10, func() { c.Add(cell, 1) }); n > 0 {
			t.Errorf("%s takes %v allocations", text, n)
		}
	}
}
