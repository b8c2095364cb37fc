package value

import (
	"bytes"
	"errors"
	"math"
	"strconv"
)

// maxExponent bounds what a few bytes of text such as 1e999999999 can grow to, and with it a batch.
// Every float lies within it.
const maxExponent = 1000

var (
	errNotNumber  = errors.New("is not a number")
	errNotWhole   = errors.New("is not a whole number")
	errOutOfRange = errors.New("is out of range")
	errRounded    = errors.New("has more digits than a float keeps")
)

// NonFinite reports whether the canonical text of a number is NaN or an infinity.
func NonFinite(number []byte) bool { return len(number) > 0 && number[len(number)-1] > '9' }

// SplitDecimal takes apart the canonical text of a finite decimal. whole has no
// leading zeros; fraction is as written.
func SplitDecimal(number []byte) (negative bool, whole, fraction []byte) {
	if negative = len(number) > 0 && number[0] == '-'; negative {
		number = number[1:]
	}
	for len(number) > 0 && number[0] == '0' {
		number = number[1:]
	}
	for i, b := range number {
		if b == '.' {
			return negative, number[:i], number[i+1:]
		}
	}
	return negative, number, nil
}

// TrimZeros cuts the trailing zeros off digits.
func TrimZeros(digits []byte) []byte {
	for len(digits) > 0 && digits[len(digits)-1] == '0' {
		digits = digits[:len(digits)-1]
	}
	return digits
}

// AppendDecimal appends the canonical text of a number that may have a sign, an exponent and leading zeros.
func AppendDecimal(dst, text []byte) ([]byte, error) {
	switch string(text) {
	case "NaN", "Infinity", "-Infinity":
		return append(dst, text...), nil
	}
	negative := len(text) > 0 && text[0] == '-'
	if negative || len(text) > 0 && text[0] == '+' {
		text = text[1:]
	}
	whole, text := cutDigits(text)
	var fraction []byte
	if len(text) > 0 && text[0] == '.' {
		fraction, text = cutDigits(text[1:])
	}
	exponent := 0
	if len(text) > 0 && text[0]|0x20 == 'e' {
		var err error
		if exponent, err = strconv.Atoi(string(text[1:])); errors.Is(err, strconv.ErrSyntax) {
			return nil, errNotNumber
		}
		if exponent > maxExponent || exponent < -maxExponent {
			return nil, errOutOfRange
		}
		text = nil
	}
	if len(text) > 0 || len(whole)+len(fraction) == 0 {
		return nil, errNotNumber
	}
	if negative && len(TrimZeros(whole))+len(TrimZeros(fraction)) > 0 {
		dst = append(dst, '-')
	}
	return appendShifted(dst, whole, fraction, exponent), nil
}

// appendShifted appends whole.fraction with the point moved right by exponent.
func appendShifted(dst, whole, fraction []byte, exponent int) []byte {
	if exponent == 0 && (len(whole) == 1 || len(whole) > 1 && whole[0] != '0') {
		if dst = append(dst, whole...); len(fraction) > 0 {
			dst = append(append(dst, '.'), fraction...)
		}
		return dst
	}
	count, point := len(whole)+len(fraction), len(whole)+exponent
	digit := func(i int) byte {
		switch {
		case i < 0 || i >= count:
			return '0'
		case i < len(whole):
			return whole[i]
		default:
			return fraction[i-len(whole)]
		}
	}
	start := len(dst)
	for i := range point {
		if d := digit(i); d != '0' || len(dst) > start {
			dst = append(dst, d)
		}
	}
	if len(dst) == start {
		dst = append(dst, '0')
	}
	if point < count {
		dst = append(dst, '.')
		for i := point; i < count; i++ {
			dst = append(dst, digit(i))
		}
	}
	return dst
}

func cutDigits(text []byte) (digits, rest []byte) {
	n := 0
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return text[:n], text[n:]
}

// SameNumber reports whether two texts are the same decimal number.
func SameNumber(a, b []byte) bool {
	var bufferA, bufferB [48]byte
	a, errA := AppendDecimal(bufferA[:0], a)
	b, errB := AppendDecimal(bufferB[:0], b)
	if errA != nil || errB != nil {
		return false
	}
	negativeA, wholeA, fractionA := SplitDecimal(a)
	negativeB, wholeB, fractionB := SplitDecimal(b)
	return negativeA == negativeB && bytes.Equal(wholeA, wholeB) && bytes.Equal(TrimZeros(fractionA), TrimZeros(fractionB))
}

// ParseFloat reads a number that a float of the given width gives back when it is printed.
func ParseFloat(text []byte, width int) (float64, error) {
	v, err := strconv.ParseFloat(string(text), width)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, errOutOfRange
	case err != nil:
		return 0, errNotNumber
	case math.IsNaN(v) || math.IsInf(v, 0):
		return v, nil
	}
	var buffer [32]byte
	shortest := AppendFloat(buffer[:0], v, width)
	if bytes.Equal(shortest, text) || SameNumber(shortest, text) || SameNumber(AppendFloat(buffer[:0], v, 64), text) {
		return v, nil
	}
	return 0, errRounded
}

func intParser(unsigned bool) func([]byte) (int64, error) {
	return func(text []byte) (int64, error) {
		switch string(text) {
		case "true":
			return 1, nil
		case "false":
			return 0, nil
		}
		var buffer [48]byte
		number, err := AppendDecimal(buffer[:0], text)
		if err != nil {
			return 0, err
		}
		whole, fraction, _ := bytes.Cut(number, []byte{'.'})
		if NonFinite(number) || len(TrimZeros(fraction)) > 0 {
			return 0, errNotWhole
		}
		var v int64
		if unsigned {
			var u uint64
			u, err = strconv.ParseUint(string(whole), 10, 64)
			v = int64(u)
		} else {
			v, err = strconv.ParseInt(string(whole), 10, 64)
		}
		if err != nil {
			return 0, errOutOfRange
		}
		return v, nil
	}
}

// Float16 returns the half-precision float with these bits.
func Float16(half uint16) (v float64) {
	switch exponent, fraction := int(half>>10&31), float64(half&1023); {
	case exponent == 0:
		v = math.Ldexp(fraction, -24)
	case exponent < 31:
		v = math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		v = math.Inf(1)
	default:
		v = math.NaN()
	}
	if half>>15 == 1 {
		v = -v
	}
	return v
}
