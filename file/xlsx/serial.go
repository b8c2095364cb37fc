package xlsx

import (
	"math"

	"github.com/decantdb/decant/value"
)

// A workbook holds a date as a serial: the days since its epoch, with the time as their fraction.
const (
	// The epochs, in days since 1970. That of 1900 holds from firstSerial on, as Excel takes 1900 for a leap year.
	epoch1900, epoch1904 = -25569, -24107
	firstSerial          = 61
	// lastDay is 9999-12-31.
	lastDay = 2932896

	// A serial is exact to the millisecond in all years. It is off by less than serialNoise microseconds.
	millisecond = 1000
	serialNoise = 50
)

// serialOf returns the serial of microseconds since 1970, if there is an exact one.
func serialOf(micros int64, date1904 bool) (serial float64, ok bool) {
	epoch, first := int64(epoch1900), int64(firstSerial)
	if date1904 {
		epoch, first = epoch1904, 1
	}
	if micros < (epoch+first)*value.Day || micros >= (lastDay+1)*value.Day {
		return 0, false
	}
	return spanOf(micros - epoch*value.Day)
}

// spanOf returns a length of time in days, if that is exact and Excel can show it.
func spanOf(micros int64) (days float64, ok bool) {
	return float64(micros/millisecond) / (value.Day / millisecond), micros >= 0 && micros%millisecond == 0 && micros < (lastDay+1-epoch1900)*value.Day
}

// appendSerial appends the canonical text of a serial that has a format of the class shown. It keeps what
// that format hides, such as the time of a date. rounded means that there were digits beyond the millisecond.
func appendSerial(dst []byte, serial float64, shown class, date1904 bool) (_ []byte, is class, rounded bool) {
	if math.Abs(serial) > 2*lastDay {
		return value.AppendFloat(dst, serial, 64), noDate, false
	}
	micros := int64(math.Round(serial*(value.Day/millisecond))) * millisecond
	rounded = math.Abs(serial*value.Day-float64(micros)) > serialNoise
	days, time := value.SplitTimestamp(micros)
	switch {
	case shown == duration, shown == clock && days != 0 && days < firstSerial:
		return value.AppendDuration(dst, micros), duration, rounded
	case days == 0 && (shown == clock || time != 0 && !date1904):
		return value.AppendDuration(dst, micros), clock, rounded
	case date1904:
		days += epoch1904
	case days == firstSerial-1:
		return append(dst, "1900-02-29"...), noDate, false
	case days <= 0:
		// Excel shows no date for these, and other programs count them in different ways.
		return value.AppendFloat(dst, serial, 64), noDate, false
	case days < firstSerial:
		days += epoch1900 + 1
	default:
		days += epoch1900
	}
	switch {
	case days > lastDay:
		return value.AppendFloat(dst, serial, 64), noDate, false
	case time == 0 && shown != timestamp:
		return value.AppendDate(dst, days), date, rounded
	}
	return value.AppendTimestamp(dst, int64(days)*value.Day+time), timestamp, rounded
}
