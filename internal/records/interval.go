package records

import (
	"cmp"
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/decantdb/decant/value"
)

var isoInterval = regexp.MustCompile(`^P(?:(-?\d+)Y)?(?:(-?\d+)M)?(?:(-?\d+)D)?(?:T(?:(-?\d+)H)?(?:(-?\d+)M)?(?:(-?\d+(?:\.\d{1,9})?)S)?)?$`)

// parseInterval reads canonical text. ok is false for an infinity, and for more than 292 years in hours.
func parseInterval(text string) (v arrow.MonthDayNanoInterval, ok bool) {
	parts := isoInterval.FindStringSubmatch(text)
	if parts == nil {
		return v, false
	}
	ok = true
	sum := func(parts []string, units ...int64) int64 {
		var total, part big.Rat
		for i, unit := range units {
			part.SetString(cmp.Or(parts[i], "0"))
			total.Add(&total, part.Mul(&part, big.NewRat(unit, 1)))
		}
		ok = ok && total.Num().IsInt64()
		return total.Num().Int64()
	}
	months, days, nanos := sum(parts[1:], 12, 1), sum(parts[3:], 1), sum(parts[4:], int64(time.Hour), int64(time.Minute), int64(time.Second))
	v = arrow.MonthDayNanoInterval{Months: int32(months), Days: int32(days), Nanoseconds: nanos}
	return v, ok && int64(v.Months) == months && int64(v.Days) == days
}

// appendInterval appends canonical text, in which each part has its own sign.
func appendInterval(dst []byte, v arrow.MonthDayNanoInterval) []byte {
	part := func(n int64, unit byte) {
		if n != 0 {
			dst = append(strconv.AppendInt(dst, n, 10), unit)
		}
	}
	dst = append(dst, 'P')
	part(int64(v.Months/12), 'Y')
	part(int64(v.Months%12), 'M')
	part(int64(v.Days), 'D')
	clock, empty := time.Duration(v.Nanoseconds), v == arrow.MonthDayNanoInterval{}
	if clock != 0 || empty {
		dst = append(dst, 'T')
	}
	part(int64(clock/time.Hour), 'H')
	part(int64(clock%time.Hour/time.Minute), 'M')
	if clock %= time.Minute; clock == 0 && !empty {
		return dst
	} else if clock < 0 {
		dst, clock = append(dst, '-'), -clock
	}
	if dst = strconv.AppendInt(dst, int64(clock/time.Second), 10); clock%time.Second != 0 {
		dst = value.TrimZeros(fmt.Appendf(dst, ".%09d", clock%time.Second))
	}
	return append(dst, 'S')
}
