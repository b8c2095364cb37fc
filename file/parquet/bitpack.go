package parquet

import "encoding/binary"

// appendBits packs numbers of a width that is a power of two, the first lowest. dst may be the start of numbers.
func appendBits[T uint8 | uint16](dst []byte, numbers []T, width int) []byte {
	end := len(dst) + (len(numbers)*width+7)/8
	for perWord := 64 / width; len(numbers) > 0; {
		var word uint64
		n := min(len(numbers), perWord)
		for i, number := range numbers[:n] {
			word |= uint64(number) << (i * width & 63)
		}
		dst, numbers = le.AppendUint64(dst, word), numbers[n:]
	}
	return dst[:end]
}

// appendPackedRun appends numbers as one bit-packed run of the RLE encoding. Zeros fill its last group of eight.
func appendPackedRun[T uint8 | uint16](dst []byte, numbers []T, width int) []byte {
	groups := (len(numbers) + 7) / 8
	dst = binary.AppendUvarint(dst, uint64(groups)<<1|1)
	end := len(dst) + groups*width
	dst = appendBits(dst, numbers, width)
	return append(dst, make([]byte, end-len(dst))...)
}
