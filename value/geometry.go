package value

import (
	"encoding/binary"
	"errors"
)

const (
	wkbHeader  = 5 // the byte order and the type
	wkbHasSRID = 0x20000000
)

var errNotGeometry = errors.New("is not a geometry in WKB form")

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

func orderOf(wkb []byte) byteOrder {
	if wkb[0] == 0 {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

// AppendGeometry appends plain WKB and its SRID as a Geometry value.
func AppendGeometry(dst []byte, srid uint32, wkb []byte) []byte {
	if srid == 0 || len(wkb) < wkbHeader {
		return append(dst, wkb...)
	}
	order := orderOf(wkb)
	dst = order.AppendUint32(append(dst, wkb[0]), order.Uint32(wkb[1:])|wkbHasSRID)
	return append(order.AppendUint32(dst, srid), wkb[wkbHeader:]...)
}

// AppendWKB appends a Geometry value as plain WKB, and returns its SRID.
func AppendWKB(dst, geometry []byte) (_ []byte, srid uint32, _ error) {
	if len(geometry) < wkbHeader+4 || geometry[0] > 1 {
		return nil, 0, errNotGeometry
	}
	order := orderOf(geometry)
	shape := order.Uint32(geometry[1:])
	if shape&wkbHasSRID == 0 {
		return append(dst, geometry...), 0, nil
	}
	dst = order.AppendUint32(append(dst, geometry[0]), shape&^wkbHasSRID)
	return append(dst, geometry[wkbHeader+4:]...), order.Uint32(geometry[wkbHeader:]), nil
}
