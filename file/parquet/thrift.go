package parquet

import (
	"encoding/binary"
	"errors"
)

// The types of Thrift's compact protocol, in which footers and page headers are written.
const (
	thriftTrue = iota + 1
	thriftFalse
	thriftByte
	thriftInt16
	thriftInt32
	thriftInt64
	thriftDouble
	thriftBinary
	thriftList
	thriftSet
	thriftMap
	thriftStruct
	thriftUUID
)

var (
	errThriftShort = errors.New("it ends early")
	errThrift      = errors.New("it is not Thrift")
)

// A thrift reads the compact protocol without allocating. After an error it reads only zeros.
type thrift struct {
	rest  []byte
	depth int
	err   error
}

func (t *thrift) fail(err error) {
	if t.rest = nil; t.err == nil {
		t.err = err
	}
}

func (t *thrift) drop(n uint64) {
	if n > uint64(len(t.rest)) {
		t.fail(errThriftShort)
	} else {
		t.rest = t.rest[n:]
	}
}

func (t *thrift) byte() (b byte) {
	if len(t.rest) > 0 {
		b = t.rest[0]
	}
	t.drop(1)
	return b
}

func (t *thrift) uvarint() uint64 {
	v, n := binary.Uvarint(t.rest)
	switch {
	case n == 0:
		t.fail(errThriftShort)
	case n < 0:
		t.fail(errThrift)
	default:
		t.rest = t.rest[n:]
	}
	return v
}

func (t *thrift) int() int64 {
	v := t.uvarint()
	return int64(v>>1) ^ -int64(v&1)
}

// fields reads a struct. read takes the value of a field, or returns false to have it skipped.
func (t *thrift) fields(read func(id int64, typ byte) bool) {
	for id := int64(0); ; {
		b := t.byte()
		if b == 0 {
			return
		}
		if id += int64(b >> 4); b>>4 == 0 {
			id = t.int()
		}
		// A field's type is its value if it is a boolean.
		if typ := b & 15; !read(id, typ) && typ != thriftTrue && typ != thriftFalse {
			t.skip(typ)
		}
	}
}

// list reads the start of a list.
func (t *thrift) list() (n uint64, typ byte) {
	b := t.byte()
	if n = uint64(b >> 4); n == 15 {
		n = t.uvarint()
	}
	return n, b & 15
}

func (t *thrift) skip(typ byte) {
	const deepest = 32
	if t.depth++; t.depth > deepest {
		t.fail(errThrift)
		return
	}
	switch typ {
	case thriftTrue, thriftFalse, thriftByte:
		t.drop(1)
	case thriftInt16, thriftInt32, thriftInt64:
		t.uvarint()
	case thriftDouble:
		t.drop(8)
	case thriftUUID:
		t.drop(16)
	case thriftBinary:
		t.drop(t.uvarint())
	case thriftList, thriftSet:
		for n, elem := t.list(); n > 0 && t.err == nil; n-- {
			t.skip(elem)
		}
	case thriftStruct:
		t.fields(func(int64, byte) bool { return false })
	default: // Parquet has no maps
		t.fail(errThrift)
	}
	t.depth--
}

// appendInt32Fields appends the next fields of a struct, whose numbers follow each other.
func appendInt32Fields(dst []byte, values ...int32) []byte {
	for _, v := range values {
		dst = binary.AppendVarint(append(dst, 1<<4|thriftInt32), int64(v))
	}
	return dst
}
