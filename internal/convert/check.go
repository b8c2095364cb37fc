package convert

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/value"
)

// A check finds the first cell that the target's type cannot hold. NULLs read
// as zero or empty, so most checks need not look for them.
type check func(c *batch.Column) (row int, err error)

// each makes a check from a test of one cell.
func each(reason error, bad func(c *batch.Column, i int) bool) check {
	return func(c *batch.Column) (int, error) {
		for i := range c.Len() {
			if bad(c, i) && !c.IsNull(i) {
				return i, reason
			}
		}
		return 0, nil
	}
}

// checksOf returns the checks that the source's type does not already guarantee.
func checksOf(s *Spec) []check {
	from, to := s.Read, s.Write
	if from.Kind != to.Kind || len(s.Transforms) > 0 {
		// Nothing is known, but that text stays as clean as it was.
		holds := ^catalog.Holds(0)
		if len(s.Transforms) == 0 && batch.LayoutOf(from) == batch.LayoutBytes && from.Kind != catalog.Bytes && from.Kind != catalog.Geometry {
			holds = holds&^(catalog.NUL|catalog.Malformed) | from.Holds
		}
		from = catalog.Type{Holds: holds, Scale: math.MaxInt, Loose: true}
	}
	tooBig := fmt.Errorf("does not fit %s", to)
	return append(kindChecks(from, to, tooBig), boundsChecks(from, to, tooBig)...)
}

func kindChecks(from, to catalog.Type, tooBig error) []check {
	switch to.Kind {
	case catalog.Int:
		return intChecks(from, to, tooBig)
	case catalog.Decimal:
		return decimalChecks(from, to, tooBig)
	case catalog.Float:
		return floatChecks(from, to, tooBig)
	case catalog.Date, catalog.Timestamp, catalog.Instant, catalog.Time, catalog.Duration:
		return timeChecks(from, to, tooBig)
	case catalog.Bytes, catalog.Bits:
		return append(lengthChecks(from, to, tooBig), when(to.Kind == catalog.Bits && from.Kind == "", each(errNotBits, func(c *batch.Column, i int) bool {
			return len(bytes.Trim(c.Bytes(i), "01")) > 0
		}))...)
	case catalog.Enum:
		return when(from.Kind == "" || slices.ContainsFunc(from.Labels, func(l string) bool { return !slices.Contains(to.Labels, l) }), labelCheck(to))
	case catalog.JSON:
		return append(textChecks(from, to), jsonChecks(from, to)...)
	case catalog.Text, catalog.Set, catalog.XML, catalog.Interval, catalog.Array, catalog.Other:
		return append(textChecks(from, to), lengthChecks(from, to, tooBig)...)
	default:
		return nil
	}
}

func when(needed bool, c check) []check {
	if !needed {
		return nil
	}
	return []check{c}
}

func lacks(from, to catalog.Type, h catalog.Holds) bool { return from.Can(h) && !to.Can(h) }

func intChecks(from, to catalog.Type, tooBig error) []check {
	least, greatest := to.Range()
	unsigned := batch.IsUint64(to)
	if from.Kind == catalog.Int {
		if low, high := from.Range(); low >= least && high <= greatest {
			return nil
		}
		unsigned = batch.IsUint64(from)
	}
	return []check{each(tooBig, func(c *batch.Column, i int) bool {
		v := c.Int64(i)
		if v < 0 && !unsigned {
			return v < least
		}
		return uint64(v) > greatest
	})}
}

func boundsChecks(from, to catalog.Type, tooBig error) []check {
	b := to.Bounds
	return when(b != catalog.Bounds{} && b != from.Bounds, each(tooBig, func(c *batch.Column, i int) bool {
		v := c.Int64(i)
		return (v < b.Least || v > b.Greatest) && (v != 0 || !b.Zero)
	}))
}

func floatChecks(from, to catalog.Type, tooBig error) []check {
	var digits []byte
	return slices.Concat(
		when(lacks(from, to, catalog.NonFinite), each(tooBig, func(c *batch.Column, i int) bool { return math.IsNaN(c.Float(i)) || math.IsInf(c.Float(i), 0) })),
		when(to.Unsigned, each(tooBig, func(c *batch.Column, i int) bool { return c.Float(i) < 0 })),
		when(to.Precision > 0, each(tooBig, func(c *batch.Column, i int) bool {
			digits = strconv.AppendFloat(digits[:0], c.Float(i), 'f', -1, to.Width)
			return tooManyDigits(digits, to)
		})))
}

func tooManyDigits(number []byte, t catalog.Type) bool {
	_, whole, fraction := value.SplitDecimal(number)
	return len(whole) > t.Precision-t.Scale || len(value.TrimZeros(fraction)) > t.Scale
}

// floatDigits is the most digits that any decimal keeps as a float.
const floatDigits = 15

func decimalChecks(from, to catalog.Type, tooBig error) []check {
	checks := when(lacks(from, to, catalog.NonFinite), each(tooBig, func(c *batch.Column, i int) bool { return value.NonFinite(c.Bytes(i)) }))
	checks = append(checks, when(to.Unsigned, each(tooBig, func(c *batch.Column, i int) bool { return bytes.HasPrefix(c.Bytes(i), []byte("-")) }))...)
	narrower := to.Precision > 0 && (from.Precision == 0 || from.Scale > to.Scale || from.Precision-from.Scale > to.Precision-to.Scale)
	rounds := to.Inexact && (from.Precision == 0 || from.Precision > floatDigits)
	return append(checks, when(narrower || rounds, each(tooBig, func(c *batch.Column, i int) bool {
		if value.NonFinite(c.Bytes(i)) || c.IsNull(i) {
			return false
		}
		if rounds {
			if _, err := value.ParseFloat(c.Bytes(i), 64); err != nil {
				return true
			}
		}
		return narrower && tooManyDigits(c.Bytes(i), to)
	}))...)
}

// The days since 1970 of 0000-01-01 and 9999-12-31.
const firstDay, lastDay = -719528, 2932896

func timeChecks(from, to catalog.Type, tooBig error) (checks []check) {
	if to.Dated() && (lacks(from, to, catalog.NonFinite) || lacks(from, to, catalog.FarYears)) {
		checks = append(checks, each(tooBig, func(c *batch.Column, i int) bool {
			var day int32
			var infinite bool
			if to.Kind == catalog.Date {
				day = c.Int32(i)
				infinite = day == batch.DatePast || day == batch.DateFuture
			} else {
				day, _ = value.SplitTimestamp(c.Int64(i))
				infinite = c.Int64(i) == batch.TimestampPast || c.Int64(i) == batch.TimestampFuture
			}
			if infinite {
				return !to.Can(catalog.NonFinite)
			}
			return (day < firstDay || day > lastDay) && !to.Can(catalog.FarYears)
		}))
	}
	if to.Kind == catalog.Time && from.Kind == "" {
		checks = append(checks, each(errNotTimeOfDay, func(c *batch.Column, i int) bool { return c.Int64(i) < 0 || c.Int64(i) > value.Day }))
	}
	if to.Kind != catalog.Date && to.Scale < min(from.Scale, 6) {
		tick := int64(math.Pow10(6 - to.Scale))
		checks = append(checks, each(fmt.Errorf("%w than %s keeps", errFinerSeconds, to), func(c *batch.Column, i int) bool {
			v := c.Int64(i)
			return v%tick != 0 && v != batch.TimestampPast && v != batch.TimestampFuture
		}))
	}
	return checks
}

func lengthChecks(from, to catalog.Type, tooBig error) (checks []check) {
	size := func(cell []byte) int64 { return int64(len(cell)) }
	if to.Kind == catalog.Text {
		size = func(cell []byte) int64 { return int64(utf8.RuneCount(cell)) }
	}
	if to.Length > 0 && (from.Length == 0 || from.Length > to.Length) {
		checks = append(checks, each(tooBig, func(c *batch.Column, i int) bool {
			return int64(len(c.Bytes(i))) > to.Length && size(c.Bytes(i)) > to.Length
		}))
	}
	// The size of text is known only where it is stored as it travels; for the rest the server has the last word.
	if to.MaxBytes > 0 && to.MaxBytes < math.MaxInt32 && from.MaxBytes != to.MaxBytes {
		checks = append(checks, each(tooBig, func(c *batch.Column, i int) bool { return int64(len(c.Bytes(i))) > to.MaxBytes }))
	}
	switch {
	case !to.Fixed || from.Fixed && (to.Kind == catalog.Text || from.Length == to.Length):
	case to.Kind == catalog.Text:
		checks = append(checks, each(fmt.Errorf("ends in a space, which %s would lose", to), func(c *batch.Column, i int) bool {
			return bytes.HasSuffix(c.Bytes(i), []byte(" "))
		}))
	default:
		checks = append(checks, each(fmt.Errorf("is shorter than %s, which would pad it", to), func(c *batch.Column, i int) bool {
			return int64(len(c.Bytes(i))) < to.Length
		}))
	}
	return checks
}

func labelCheck(to catalog.Type) check {
	labels := map[string]bool{}
	for _, label := range to.Labels {
		labels[label] = true
	}
	return each(errors.New("is not one of the labels "+strings.Join(to.Labels, ", ")), func(c *batch.Column, i int) bool {
		return !labels[string(c.Bytes(i))]
	})
}

// textChecks look at a whole batch at once, and at single cells only to find the one that is wrong.
func textChecks(from, to catalog.Type) (checks []check) {
	if lacks(from, to, catalog.NUL) {
		find := each(errNUL, func(c *batch.Column, i int) bool { return bytes.IndexByte(c.Bytes(i), 0) >= 0 })
		checks = append(checks, func(c *batch.Column) (int, error) {
			if bytes.IndexByte(c.Data(), 0) < 0 {
				return 0, nil
			}
			return find(c)
		})
	}
	// A target that can hold malformed text would still be given what is not the source's text.
	if from.Can(catalog.Malformed) {
		find := each(errMalformed, func(c *batch.Column, i int) bool { return !utf8.Valid(c.Bytes(i)) })
		checks = append(checks, func(c *batch.Column) (int, error) {
			valid := utf8.Valid(c.Data())
			for i := 0; valid && i < c.Len(); i++ {
				cell := c.Bytes(i)
				valid = len(cell) == 0 || utf8.RuneStart(cell[0])
			}
			if valid {
				return 0, nil
			}
			return find(c)
		})
	}
	return checks
}

func jsonChecks(from, to catalog.Type) []check {
	return slices.Concat(
		when(from.Kind == "" || from.Native != to.Native && !from.Binary, each(errNotJSON, func(c *batch.Column, i int) bool { return !json.Valid(c.Bytes(i)) })),
		when(lacks(from, to, catalog.NUL), each(errEscapedNUL, func(c *batch.Column, i int) bool { return hasEscapedNUL(c.Bytes(i)) })),
		when(to.Depth > 0 && (from.Depth == 0 || from.Depth > to.Depth), each(
			fmt.Errorf("nests more than %d deep or has half a surrogate pair, which the target's JSON cannot", to.Depth),
			func(c *batch.Column, i int) bool { return !value.PlainJSON(c.Bytes(i), to.Depth) })),
		when(to.Inexact && !from.Inexact, each(errFragileJSON, func(c *batch.Column, i int) bool { return value.FragileJSON(c.Bytes(i)) })))
}

func hasEscapedNUL(doc []byte) bool {
	for {
		at := bytes.IndexByte(doc, '\\')
		if at < 0 || at+2 > len(doc) {
			return false
		}
		if bytes.HasPrefix(doc[at:], []byte(`\u0000`)) {
			return true
		}
		doc = doc[at+2:]
	}
}
