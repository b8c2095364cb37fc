package value

import (
	"math/bits"
)

// Unscale returns a decimal's canonical text times 10^scale, in two's complement. ok is false unless that is exact, within precision.
func Unscale(text []byte, precision, scale int) (high, low uint64, ok bool) {
	negative, whole, fraction := SplitDecimal(text)
	if len(fraction) > scale {
		fraction = TrimZeros(fraction)
	}
	if len(whole) > precision-scale || len(fraction) > scale {
		return 0, 0, false
	}
	if zeros := scale - len(fraction); len(whole)+len(fraction) <= wordDigits && zeros <= wordDigits {
		low, ok = joinShort(whole, fraction)
		high, low = bits.Mul64(low, powersOfTen[zeros])
	} else {
		high, low, ok = joinLong(whole, fraction, zeros)
	}
	if negative {
		if high, low = ^high, -low; low == 0 {
			high++
		}
	}
	return high, low, ok
}

// wordDigits is how many digits always fit in 64 bits.
const wordDigits = 19

var powersOfTen = [wordDigits + 1]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19}

// joinShort returns the number that up to wordDigits digits make.
func joinShort(whole, fraction []byte) (n uint64, ok bool) {
	var highest byte
	for _, b := range whole {
		n, highest = n*10+uint64(b-'0'), max(highest, b-'0')
	}
	for _, b := range fraction {
		n, highest = n*10+uint64(b-'0'), max(highest, b-'0')
	}
	return n, highest <= 9
}

// joinLong is joinShort in 128 bits, with zeros after the digits.
func joinLong(whole, fraction []byte, zeros int) (high, low uint64, ok bool) {
	ok = true
	push := func(digit byte) {
		carry, product := bits.Mul64(low, 10)
		sum, over := bits.Add64(product, uint64(digit), 0)
		high, low, ok = high*10+carry+over, sum, ok && digit <= 9
	}
	for _, b := range whole {
		push(b - '0')
	}
	for _, b := range fraction {
		push(b - '0')
	}
	for range zeros {
		push(0)
	}
	return high, low, ok
}

// AppendScaled appends digits with a point before the last scale of them.
func AppendScaled(dst, digits []byte, scale int) []byte {
	point := len(digits) - scale
	switch {
	case scale == 0:
		return append(dst, digits...)
	case point > 0:
		return append(append(append(dst, digits[:point]...), '.'), digits[point:]...)
	}
	dst = append(dst, "0."...)
	for range -point {
		dst = append(dst, '0')
	}
	return append(dst, digits...)
}
