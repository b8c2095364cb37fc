//go:build cgo

package duckdb

import (
	"unsafe"

	capi "github.com/duckdb/duckdb-go-bindings"
)

// A vector is one column of a chunk, in DuckDB's memory. It is valid until the chunk is reset or destroyed.
type vector struct {
	handle capi.Vector
	// valid has a bit for each cell that is not NULL, and is nil if none is.
	data, valid unsafe.Pointer
}

// The cells of DuckDB's C API that are more than a number.
type (
	// A stringCell holds up to inlineBytes itself, and else its first four and a pointer.
	stringCell struct {
		length uint32
		inline [inlineBytes]byte
	}
	intervalCell struct {
		months, days int32
		micros       int64
	}
	listCell struct{ offset, length uint64 }
)

const inlineBytes = 12

func vectorOf(handle capi.Vector) vector {
	return vector{handle: handle, data: capi.VectorGetData(handle), valid: capi.VectorGetValidity(handle)}
}

// writableVector returns a vector that can be given NULLs.
func writableVector(handle capi.Vector) vector {
	capi.VectorEnsureValidityWritable(handle)
	return vectorOf(handle)
}

func cell[T any](v vector, i int) *T {
	var one T
	return (*T)(unsafe.Add(v.data, uintptr(i)*unsafe.Sizeof(one)))
}

func (v vector) validity(i int) *uint64 { return (*uint64)(unsafe.Add(v.valid, i/64*8)) }

func (v vector) null(i int) bool { return v.valid != nil && *v.validity(i)&(1<<(i%64)) == 0 }

func (v vector) setNull(i int) { *v.validity(i) &^= 1 << (i % 64) }

func (v vector) bytes(i int) []byte {
	s := cell[stringCell](v, i)
	if s.length <= inlineBytes {
		return s.inline[:s.length]
	}
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&s.inline[4])), s.length)
}

// setBytes does not check that text is UTF-8.
func (v vector) setBytes(i int, b []byte) {
	if len(b) > inlineBytes {
		capi.UnsafeVectorAssignStringElementLen(v.handle, capi.IdxT(i), b)
		return
	}
	s := stringCell{length: uint32(len(b))}
	copy(s.inline[:], b)
	*cell[stringCell](v, i) = s
}
