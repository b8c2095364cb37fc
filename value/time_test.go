package value_test

import (
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/value"
)

const (
	notISO      = "! is not a date in ISO 8601 form"
	notCalendar = "! is not a date of the calendar"
	outOfRange  = "! is out of range"
	tooFine     = "! is finer than a microsecond"
)

func TestDates(t *testing.T) {
	canonical(t, catalog.Type{Kind: catalog.Date}, map[string]string{
		"2024-02-29": same, "2000-02-29": same, "0001-01-01": same, "4714-11-24 BC": same, "5874897-12-31": same, "infinity": same, "-infinity": same,
		"0001-12-31 BC": "0000-12-31", "2024-02-29T00:00:00Z": "2024-02-29",
		"1900-02-29": notCalendar, "2024-04-31": notCalendar, "0000-00-00": notCalendar, "0000-01-01 BC": notCalendar, "5874898-01-01": outOfRange,
		"2024-2-9": notISO, "24-02-09": notISO, "02/09/2024": notISO, "": notISO, "2024-02-29 00:00:01": "! has a time of day",
	})
}

func TestTimestamps(t *testing.T) {
	canonical(t, catalog.Type{Kind: catalog.Timestamp}, map[string]string{
		"1969-12-31 23:59:59.999999": same, "0044-03-15 12:00:00 BC": same, "294246-12-31 23:59:59.999999": same, "290308-01-01 00:00:00 BC": same, "-infinity": same,
		"2024-02-29": "2024-02-29 00:00:00", "2024-02-29T7:30Z": "2024-02-29 07:30:00", "2024-02-29 07:30:00.250000000": "2024-02-29 07:30:00.25",
		"294247-01-01": outOfRange, "290309-01-01 BC": outOfRange, "2024-02-29 07:30:00.0000001": tooFine, "2024-02-29 07:30+01": "! has a time zone offset",
		"2024-02-29 24:00": notISO, "2016-12-31 23:59:60": notISO, "2024-02-29 07:30:00.": notISO, "2024-02-29 07:30 ": notISO,
	})
	canonical(t, catalog.Type{Kind: catalog.Instant}, map[string]string{
		"2024-03-01 02:00+05:30": "2024-02-29 20:30:00", "2024-03-01 02:00 -0330": "2024-03-01 05:30:00", "2024-03-01 02:00+01": "2024-03-01 01:00:00",
		"1900-01-01 00:00:00+05:21:10": "1899-12-31 18:38:50", "0002-01-01 01:00:00+01 BC": "0002-01-01 00:00:00 BC",
		"2024-03-01 02:00+24": notISO, "2024-03-01 02:00+05:": notISO, "2024-03-01 02:00+053": notISO, "2024-03-01 02:00 CET": notISO,
	})
}

func TestDurations(t *testing.T) {
	const notTime = "! is not a time"
	canonical(t, catalog.Type{Kind: catalog.Duration}, map[string]string{
		"-838:59:59.999999": same, "24:00:00": same, "-00:00:00.000001": same, "2000000000:00:00": same, "1:05": "01:05:00", "-0:00": "00:00:00",
		"9999999999:00": notTime, "1:60": notTime, "12": notTime, "0:00:00.1234567": tooFine,
	})
	if got := string(value.AppendDuration(nil, math.MinInt64)); got != "-2562047788:00:54.775808" {
		t.Errorf("the least duration is %s", got)
	}
}

func TestDaysAgreeWithPackageTime(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		year, month, day := rapid.IntRange(-5_874_896, 5_874_897).Draw(t, "year"), rapid.IntRange(1, 12).Draw(t, "month"), rapid.IntRange(27, 32).Draw(t, "day")
		want := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
		days, ok := value.Days(year, month, day)
		if ok != (want.Day() == day) || ok && int64(days)*86400 != want.Unix() {
			t.Fatalf("got %d, %v for %v", days, ok, want)
		}
	})
}

func TestTimesReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		micros := rapid.Int64Range(-7e18, 7e18).Draw(t, "micros")
		if m, err := value.ParseMoment(value.AppendTimestamp(nil, micros)); err != nil || m.Far || int64(m.Days)*value.Day+m.Clock != micros {
			t.Fatalf("timestamp: %+v, %v", m, err)
		}
		if got, err := value.ParseDuration(value.AppendDuration(nil, micros)); err != nil || got != micros {
			t.Fatalf("duration: %d, %v", got, err)
		}
	})
}
