package verify

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"

	"github.com/decantdb/decant/value"
)

var (
	isoInterval    = regexp.MustCompile(`^P(?:(-?\d+)Y)?(?:(-?\d+)M)?(?:(-?\d+)W)?(?:(-?\d+)D)?(?:T(?:(-?\d+)H)?(?:(-?\d+)M)?(?:(-?\d+(?:\.\d+)?)S)?)?()$`)
	wordedInterval = regexp.MustCompile(`^(?:([-+]?\d+) years? ?)?(?:([-+]?\d+) mon(?:th)?s? ?)?(?:([-+]?\d+) weeks? ?)?(?:([-+]?\d+) days? ?)?` +
		`(?:([-+]?\d+) hours? ?)?(?:([-+]?\d+) min(?:ute)?s? ?)?(?:([-+]?\d+(?:\.\d+)?) sec(?:ond)?s?)?\+?(-?\d+:[\d:.]+)?$`)
)

// appendInterval respells ISO 8601, a duration, or "1 year 2 days 03:00" as months, days and microseconds.
func appendInterval(dst, text []byte) []byte {
	parts := isoInterval.FindSubmatch(text)
	if parts == nil {
		parts = wordedInterval.FindSubmatch(text)
	}
	if parts == nil || len(text) == 0 {
		return append(dst, text...)
	}
	valid := true
	number := func(digits []byte) int64 {
		v, err := strconv.ParseInt(string(digits), 10, 64)
		valid = valid && (err == nil || len(digits) == 0)
		return v
	}
	months, days := 12*number(parts[1])+number(parts[2]), 7*number(parts[3])+number(parts[4])
	micros := number(parts[5])*value.Hour + number(parts[6])*value.Minute
	if len(parts[7]) > 0 {
		scaled, _ := value.AppendDecimal(nil, append(bytes.Clone(parts[7]), "e6"...)) // the pattern lets only numbers through
		micros += number(trimDecimal(scaled))
	}
	if len(parts[8]) > 0 {
		clock, err := value.ParseDuration(parts[8])
		micros, valid = micros+clock, valid && err == nil
	}
	if !valid {
		return append(dst, text...)
	}
	return fmt.Appendf(dst, "\x00%d %d %d", months, days, micros)
}
