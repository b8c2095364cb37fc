package duckdb

import (
	"bytes"
	"regexp"
)

var isoInterval = regexp.MustCompile(`^P(?:(-?\d+)Y)?(?:(-?\d+)M)?(?:(-?\d+)W)?(?:(-?\d+)D)?(?:T(?:(-?\d+)H)?(?:(-?\d+)M)?(?:(-?)(\d+)(?:\.(\d{1,6}))?S)?)?$`)

// AppendInterval appends an interval in ISO 8601 as DuckDB reads one, and any other text as it is.
func AppendInterval(dst, text []byte) []byte {
	parts := isoInterval.FindSubmatch(text)
	if parts == nil {
		return append(dst, text...)
	}
	for i, unit := range []string{" years ", " months ", " weeks ", " days ", " hours ", " minutes "} {
		if len(parts[i+1]) > 0 {
			dst = append(append(dst, parts[i+1]...), unit...)
		}
	}
	// A fraction would be read through a float.
	sign, seconds, fraction := parts[7], parts[8], parts[9]
	return append(dst, bytes.Join([][]byte{sign, seconds, fraction, []byte("000000 microseconds")[len(fraction):]}, nil)...)
}
