package console

import (
	"database/sql"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/decantdb/decant/catalog"
)

var errNull = errors.New("it is NULL: scan it into a pointer or a sql.Null")

// Scan stores a value of a result in what dest points to.
func Scan(dest, v any, kind catalog.Kind) error {
	if scanner, ok := dest.(sql.Scanner); ok {
		return scanner.Scan(forScanner(scanner, v, kind))
	}
	to := reflect.ValueOf(dest)
	if to.Kind() != reflect.Pointer || to.IsNil() {
		return fmt.Errorf("%T is not a pointer to a variable", dest)
	}
	to = to.Elem()
	switch is := to.Kind(); {
	case v == nil && (is == reflect.Pointer || is == reflect.Interface || is == reflect.Slice):
		to.SetZero()
		return nil
	case v == nil:
		return errNull
	case is == reflect.Pointer:
		to.Set(reflect.New(to.Type().Elem()))
		return Scan(to.Interface(), v, kind)
	case is == reflect.Interface && to.NumMethod() == 0:
		to.Set(reflect.ValueOf(v))
		return nil
	case to.Type() == reflect.TypeFor[time.Time]():
		return through[time.Time](to, asTime(v))
	}
	if scanAs := byKind[to.Kind()]; scanAs != nil {
		return scanAs(to, v)
	}
	return fmt.Errorf("a value cannot be stored in a %s", to.Type())
}

var byKind = map[reflect.Kind]func(reflect.Value, any) error{
	reflect.Bool: through[bool], reflect.String: through[string], reflect.Slice: through[[]byte],
	reflect.Float32: through[float32], reflect.Float64: through[float64],
	reflect.Int: through[int], reflect.Int8: through[int8], reflect.Int16: through[int16], reflect.Int32: through[int32], reflect.Int64: through[int64],
	reflect.Uint: through[uint], reflect.Uint8: through[uint8], reflect.Uint16: through[uint16], reflect.Uint32: through[uint32], reflect.Uint64: through[uint64],
}

// through converts by the rules of database/sql, which it lends only to its own types.
func through[T any](to reflect.Value, v any) error {
	var converted sql.Null[T]
	if !reflect.TypeFor[T]().ConvertibleTo(to.Type()) {
		return fmt.Errorf("a value cannot be stored in a %s", to.Type())
	}
	// database/sql would write a big whole float with an exponent, and then not read it as an integer.
	if f, ok := v.(float64); ok && (to.CanInt() || to.CanUint()) && f == math.Trunc(f) {
		v = strconv.FormatFloat(f, 'f', 0, 64)
	}
	if err := converted.Scan(v); err != nil {
		return err
	}
	to.Set(reflect.ValueOf(converted.V).Convert(to.Type()))
	return nil
}

// forScanner gives a value as a driver of database/sql would.
func forScanner(scanner sql.Scanner, v any, kind catalog.Kind) any {
	switch scanner.(type) {
	case *sql.NullString, *sql.Null[string]:
		return v
	case *sql.NullTime, *sql.Null[time.Time]:
		return asTime(v)
	}
	if big, ok := v.(uint64); ok {
		return strconv.FormatUint(big, 10)
	}
	if kind == catalog.Date || kind == catalog.Timestamp || kind == catalog.Instant {
		return asTime(v)
	}
	return v
}

var timeLayouts = []string{time.DateTime, time.DateOnly, time.DateTime + "Z07", time.DateTime + "Z07:00", time.DateTime + "Z07:00:00", "2006-01-02 15:04"}

// asTime reads a time without a zone as UTC, and returns any other value as it is.
func asTime(v any) any {
	if text, ok := v.(string); ok {
		for _, layout := range timeLayouts {
			if t, err := time.Parse(layout, strings.Replace(text, "T", " ", 1)); err == nil {
				return t
			}
		}
	}
	return v
}
