package h2

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/dialect/standard"
	"github.com/decantdb/decant/value"
)

func constant(t catalog.Type, usual standard.Speller) standard.Speller {
	switch {
	case t.Kind == catalog.Date:
		return dated("DATE '", "'")
	case t.Kind == catalog.Time:
		return standard.Between("TIME '", "'")
	case t.Kind == catalog.Timestamp:
		return dated("TIMESTAMP '", "'")
	case t.Kind == catalog.Instant:
		return dated("TIMESTAMP WITH TIME ZONE '", "+00'")
	case t.Kind == catalog.Duration:
		return standard.Between("INTERVAL '", "' HOUR TO SECOND")
	case t.Kind == catalog.Interval:
		return intervalConstant(usual)
	case t.Kind == catalog.JSON && t.Binary:
		return func(dst, text []byte) []byte { return append(plain.AppendString(dst, text), " FORMAT JSON"...) }
	case t.Kind == catalog.Array:
		return arrayConstant(*t.Elem, usual)
	}
	return usual
}

func dated(before, after string) standard.Speller {
	return func(dst, text []byte) []byte {
		return append(appendAstronomical(append(dst, before...), text), after...)
	}
}

// appendAstronomical gives a year before 1 the sign that H2 wants: 44 BC is -43.
func appendAstronomical(dst, text []byte) []byte {
	text, bc := bytes.CutSuffix(text, []byte(" BC"))
	if bc {
		digits, rest, _ := bytes.Cut(text, []byte("-"))
		if year, err := strconv.Atoi(string(digits)); err == nil {
			return fmt.Appendf(dst, "%04d-%s", 1-year, rest)
		}
	}
	return append(dst, text...)
}

func intervalConstant(usual standard.Speller) standard.Speller {
	return func(dst, text []byte) []byte {
		months, err := standard.Months(text)
		if err != nil {
			return usual(dst, text)
		}
		return append(strconv.AppendInt(append(dst, "INTERVAL '"...), int64(months), 10), "' MONTH"...)
	}
}

func arrayConstant(elem catalog.Type, usual standard.Speller) standard.Speller {
	parser, element := value.NewArrayParser(elem), dialect.Enclosed(value.FormatterOf(elem), plain.AppendString)
	return func(dst, text []byte) []byte {
		if parser.Split(text) != nil {
			return usual(dst, text)
		}
		dst = append(dst, "ARRAY["...)
		for i := range parser.Elements.Len() {
			if i > 0 {
				dst = append(dst, ", "...)
			}
			if parser.Elements.IsNull(i) {
				dst = append(dst, "NULL"...)
			} else {
				dst = element(dst, parser.Elements, i)
			}
		}
		return append(dst, ']')
	}
}
