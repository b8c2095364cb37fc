package verify

import "slices"

// The flags of an extended WKB type.
const (
	wkbZ    = 0x80000000
	wkbM    = 0x40000000
	wkbSRID = 0x20000000
)

// maxNesting bounds the recursion into collections.
const maxNesting = 200

// geometryRespelling respells WKB as little-endian, and without the SRID that its column gives every value.
func geometryRespelling(columnSRID uint32) respelling {
	return func(dst, text []byte) []byte {
		g := wkb{out: dst, rest: text, columnSRID: columnSRID}
		if g.geometry(0); g.broken || len(g.rest) > 0 {
			return append(dst, text...)
		}
		return g.out
	}
}

// A wkb moves a geometry from rest to out.
type wkb struct {
	out, rest   []byte
	columnSRID  uint32
	big, broken bool
}

// word takes a number of so many bytes, and returns it little-endian.
func (g *wkb) word(size int) (word [8]byte) {
	if g.broken = g.broken || len(g.rest) < size; g.broken {
		return word
	}
	g.rest = g.rest[copy(word[:size], g.rest):]
	if g.big {
		slices.Reverse(word[:size])
	}
	return word
}

func (g *wkb) uint32() uint32 {
	word := g.word(4)
	return le.Uint32(word[:])
}

// repeat moves a count, and then as many of something.
func (g *wkb) repeat(move func()) {
	count := g.uint32()
	for g.out = le.AppendUint32(g.out, count); count > 0 && !g.broken; count-- {
		move()
	}
}

func (g *wkb) geometry(depth int) {
	g.big = g.word(1)[0] == 0
	code, srid := g.uint32(), g.columnSRID
	if code&wkbSRID != 0 {
		srid = g.uint32()
	}
	// ISO counts dimensions in thousands.
	shape, iso := code&0xffff%1000, code&0xffff/1000
	z, m := bit(code&wkbZ != 0 || iso&1 != 0), bit(code&wkbM != 0 || iso&2 != 0)
	g.out = le.AppendUint32(append(g.out, 1, byte(shape), byte(z), byte(m)), srid)
	point := func() {
		for range 2 + z + m {
			word := g.word(8)
			g.out = append(g.out, word[:]...)
		}
	}
	switch {
	case depth > maxNesting:
		g.broken = true
	case shape == 1:
		point()
	case shape == 2 || shape == 8: // a line, straight or circular
		g.repeat(point)
	case shape == 3 || shape == 17: // a polygon or a triangle
		g.repeat(func() { g.repeat(point) })
	default:
		g.repeat(func() { g.geometry(depth + 1) })
	}
}
