package value

import (
	"bytes"
	"math"
	"strconv"
)

// AppendElement appends the text of an array's element, in quotes only where it needs them.
func AppendElement(dst, text []byte) []byte {
	if len(text) > 0 && !bytes.ContainsAny(text, "{},\"\\ \t\n\r\v\f") && !bytes.EqualFold(text, []byte("NULL")) {
		return append(dst, text...)
	}
	dst = append(dst, '"')
	for _, b := range text {
		if b == '"' || b == '\\' {
			dst = append(dst, '\\')
		}
		dst = append(dst, b)
	}
	return append(dst, '"')
}

// AppendFloatElement is AppendFloat within an array, where PostgreSQL gives 32 bits an exponent from a million on.
func AppendFloatElement(dst []byte, v float64, width int) []byte {
	if width == 32 && math.Abs(v) >= 1e6 && !math.IsInf(v, 0) {
		return strconv.AppendFloat(dst, v, 'e', -1, width)
	}
	return AppendFloat(dst, v, width)
}
