package value

import (
	"bytes"
	"errors"
	"strconv"
	"time"

	"github.com/decantdb/decant/batch"
)

// Lengths of time in microseconds.
const (
	Second = 1_000_000
	Minute = 60 * Second
	Hour   = 60 * Minute
	Day    = 24 * Hour
)

const (
	// The farthest years whose days and microseconds since 1970 fit their Arrow types.
	maxDateYear      = 5_874_897
	maxTimestampYear = 294_246
	minTimestampYear = -290_307
	maxDurationHours = 2_000_000_000
)

var (
	errNotDate    = errors.New("is not a date in ISO 8601 form")
	errNoSuchDate = errors.New("is not a date of the calendar")
	errNotTime    = errors.New("is not a time")
	errHasTime    = errors.New("has a time of day")
	errHasOffset  = errors.New("has a time zone offset")
)

// Days returns the days from 1970 to a date of the proleptic Gregorian calendar,
// in which year 0 is 1 BC. ok is false if there is no such date.
func Days(year, month, day int) (days int32, ok bool) {
	if month < 1 || month > 12 || day < 1 || day > 28 && day > daysIn(year, month) {
		return 0, false
	}
	// Years that start in March put the leap day last. The shift by whole
	// 400-year cycles keeps the divisions away from negative numbers.
	const cycles = 1 << 14
	y, m := uint64(int64(year)+400*cycles), uint64(month+9)
	if month > 2 {
		m -= 12
	} else {
		y--
	}
	return int32(int64(y*365+y/4-y/100+y/400+(153*m+2)/5) + int64(day) - 146097*cycles - 719469), true
}

func daysIn(year, month int) int {
	switch {
	case month != 2:
		return 30 + (month+month/8)%2
	case year%4 == 0 && (year%100 != 0 || year%400 == 0):
		return 29
	default:
		return 28
	}
}

// SplitTimestamp divides microseconds since 1970 into days and the time of day.
func SplitTimestamp(micros int64) (days int32, clock int64) {
	d, clock := micros/Day, micros%Day
	if clock < 0 {
		d, clock = d-1, clock+Day
	}
	return int32(d), clock
}

// AppendDate appends a date given as days since 1970.
func AppendDate(dst []byte, days int32) []byte {
	if days == batch.DatePast || days == batch.DateFuture {
		return appendInfinity(dst, days < 0)
	}
	dst, era := appendCivil(dst, days)
	return append(dst, era...)
}

// AppendTimestamp appends a date and time given as microseconds since 1970.
func AppendTimestamp(dst []byte, micros int64) []byte {
	if micros == batch.TimestampPast || micros == batch.TimestampFuture {
		return appendInfinity(dst, micros < 0)
	}
	days, clock := SplitTimestamp(micros)
	dst, era := appendCivil(dst, days)
	return append(AppendDuration(append(dst, ' '), clock), era...)
}

func appendInfinity(dst []byte, past bool) []byte {
	if past {
		dst = append(dst, '-')
	}
	return append(dst, "infinity"...)
}

func appendCivil(dst []byte, days int32) (_ []byte, era string) {
	year, month, day := time.Unix(int64(days)*86400, 0).UTC().Date()
	if year < 0 {
		year, era = 1-year, " BC"
	}
	dst = appendPair(appendPair(dst, int64(year/100)), int64(year%100))
	return appendPair(append(appendPair(append(dst, '-'), int64(month)), '-'), int64(day)), era
}

// appendPair appends a number with at least two digits.
func appendPair(dst []byte, n int64) []byte {
	if n > 99 {
		return strconv.AppendInt(dst, n, 10)
	}
	return append(dst, byte('0'+n/10), byte('0'+n%10))
}

// AppendDuration appends microseconds as hours, minutes and seconds.
func AppendDuration(dst []byte, micros int64) []byte {
	// The hours are taken off first, because the least int64 has no negative.
	hours, micros := micros/Hour, micros%Hour
	if hours < 0 || micros < 0 {
		dst, hours, micros = append(dst, '-'), -hours, -micros
	}
	dst = appendPair(dst, hours)
	dst = appendPair(append(dst, ':'), micros/Minute)
	dst = appendPair(append(dst, ':'), micros/Second%60)
	if f := micros % Second; f != 0 {
		dst = TrimZeros(appendPair(appendPair(appendPair(append(dst, '.'), f/10000), f/100%100), f%100))
	}
	return dst
}

// A Moment is a date that was read from text, with what else the text gave.
type Moment struct {
	Days int32
	// Clock is the time of day and Offset the distance from UTC, in microseconds.
	Clock, Offset       int64
	HasClock, HasOffset bool
	// Nanos follow the last microsecond. Only ParseFineMoment gives any.
	Nanos int64
	// Far marks a date outside the range of a timestamp.
	Far bool
}

// ParseMoment reads an ISO 8601 date with an optional time and offset, or an infinity.
func ParseMoment(text []byte) (Moment, error) {
	m, err := ParseFineMoment(text)
	if m.Nanos != 0 {
		return Moment{}, ErrFiner
	}
	return m, err
}

// ParseFineMoment is ParseMoment for seconds with up to nine digits.
func ParseFineMoment(text []byte) (Moment, error) {
	if days, clock, ok := ParseISO(text); ok {
		return Moment{Days: days, Clock: clock, HasClock: len(text) > isoDate}, nil
	}
	return scanMoment(text)
}

func scanMoment(text []byte) (Moment, error) {
	switch string(text) {
	case "infinity":
		return Moment{Days: batch.DateFuture}, nil
	case "-infinity":
		return Moment{Days: batch.DatePast}, nil
	}
	text, bc := bytes.CutSuffix(text, []byte(" BC"))
	s := scanner{rest: text}
	year, month, day := s.number(0, 4, 7), s.number('-', 2, 2), s.number('-', 2, 2)
	switch {
	case s.failed:
		return Moment{}, errNotDate
	case year > maxDateYear:
		return Moment{}, errOutOfRange
	case bc && year == 0:
		return Moment{}, errNoSuchDate
	case bc:
		year = 1 - year
	}
	m := Moment{Far: year > maxTimestampYear || year < minTimestampYear}
	var ok bool
	if m.Days, ok = Days(int(year), int(month), int(day)); !ok {
		return Moment{}, errNoSuchDate
	}
	if m.HasClock = s.accept(' ') || s.accept('T'); m.HasClock {
		m.Clock = s.clock(2)
		m.Offset, m.HasOffset = s.offset()
		m.Nanos = s.nanos
	}
	switch {
	case s.failed || len(s.rest) > 0 || m.Clock >= Day:
		return Moment{}, errNotDate
	case s.tooFine:
		return Moment{}, errPicoseconds
	}
	return m, nil
}

func (m Moment) micros() (int64, error) {
	switch {
	case m.Days == batch.DateFuture:
		return batch.TimestampFuture, nil
	case m.Days == batch.DatePast:
		return batch.TimestampPast, nil
	case m.Far:
		return 0, errOutOfRange
	}
	return int64(m.Days)*Day + m.Clock - m.Offset, nil
}

func parseDate(text []byte) (int32, error) {
	m, err := ParseMoment(text)
	if err == nil && (m.Clock != 0 || m.Offset != 0) {
		err = errHasTime
	}
	return m.Days, err
}

func parseWallClock(text []byte) (int64, error) {
	m, err := ParseMoment(text)
	if err != nil {
		return 0, err
	}
	if m.Offset != 0 {
		return 0, errHasOffset
	}
	return m.micros()
}

// parseInstant takes a time without an offset to be in UTC.
func parseInstant(text []byte) (int64, error) {
	m, err := ParseMoment(text)
	if err != nil {
		return 0, err
	}
	return m.micros()
}

// ParseDuration reads [-]H:MM[:SS[.F]] as microseconds.
func ParseDuration(text []byte) (int64, error) {
	micros, nanos, err := parseFineDuration(text)
	if nanos != 0 {
		return 0, ErrFiner
	}
	return micros, err
}

func parseFineDuration(text []byte) (micros, nanos int64, _ error) {
	s := scanner{rest: text}
	negative := s.accept('-')
	micros = s.clock(10)
	switch {
	case s.failed || len(s.rest) > 0:
		return 0, 0, errNotTime
	case s.tooFine:
		return 0, 0, errPicoseconds
	case negative && s.nanos != 0:
		return -micros - 1, 1000 - s.nanos, nil
	case negative:
		return -micros, 0, nil
	}
	return micros, s.nanos, nil
}

// A scanner reads the parts of a date or time, and remembers if one was wrong.
type scanner struct {
	rest            []byte
	failed, tooFine bool
	nanos           int64
}

func (s *scanner) accept(b byte) bool {
	if len(s.rest) == 0 || s.rest[0] != b {
		return false
	}
	s.rest = s.rest[1:]
	return true
}

// number reads the separator, unless it is 0, and then from least to most digits.
func (s *scanner) number(separator byte, least, most int) (n int64) {
	if separator != 0 && !s.accept(separator) {
		s.failed = true
	}
	digits, _ := cutDigits(s.rest[:min(most, len(s.rest))])
	s.rest = s.rest[len(digits):]
	s.failed = s.failed || len(digits) < least
	for _, d := range digits {
		n = n*10 + int64(d-'0')
	}
	return n
}

func (s *scanner) clock(hourDigits int) int64 {
	hours, minutes := s.number(0, 1, hourDigits), s.number(':', 2, 2)
	var seconds, fraction int64
	if s.accept(':') {
		seconds = s.number(0, 2, 2)
		if s.accept('.') {
			before := len(s.rest)
			fraction = s.number(0, 1, 9)
			for range 9 - (before - len(s.rest)) {
				fraction *= 10
			}
			fraction, s.nanos, s.tooFine = fraction/1000, fraction%1000, s.number(0, 0, 9) != 0
		}
	}
	s.failed = s.failed || hours > maxDurationHours || minutes > 59 || seconds > 59
	return hours*Hour + minutes*Minute + seconds*Second + fraction
}

func (s *scanner) offset() (micros int64, found bool) {
	spaced := s.accept(' ')
	if s.accept('Z') {
		return 0, true
	}
	sign := int64(1)
	if s.accept('-') {
		sign = -1
	} else if !s.accept('+') {
		s.failed = s.failed || spaced
		return 0, false
	}
	hours := s.number(0, 2, 2)
	var minutes, seconds int64
	if s.accept(':') || len(s.rest) > 0 {
		minutes = s.number(0, 2, 2)
	}
	if s.accept(':') {
		seconds = s.number(0, 2, 2)
	}
	s.failed = s.failed || hours > 23 || minutes > 59 || seconds > 59
	return sign * (hours*Hour + minutes*Minute + seconds*Second), true
}
