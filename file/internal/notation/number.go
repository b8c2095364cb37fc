package notation

import (
	"bytes"
	"strconv"

	"github.com/decantdb/decant/value"
)

// The ways to read a number, and their decimal marks.
const point, comma = 0, 1

var marks = [2]byte{point: '.', comma: ','}

const (
	// Every number of exactDigits fits a float, and floatDigits tell all floats apart.
	exactDigits, floatDigits = 15, 17
	// intDigits always fit 64 bits.
	intDigits = 18
	// maxNumber is the length of the longest cell that is looked at as a number: PostgreSQL's longest.
	maxNumber = 150_000
)

// A trait is a set of things that were seen in numbers.
type trait uint16

const (
	finite trait = 1 << iota
	nonFinite
	negative
	plus
	grouped
	exponent
	// code is a spelling that a number would not give back, such as a leading zero.
	code
	// huge passes 64 bits, and unfloatable is not what a float prints.
	huge
	unfloatable
	// ledger is a negative number as accountants write it: (1.50) or 1.50-.
	ledger
	// address is what both an IPv4 address and a number with thousands marks look like.
	address
	// typed is a number by its format's word, not by its look.
	typed
	// short is an infinity as pandas and R write it.
	short
)

// figures describe the numbers of a column as they are read in one way.
type figures struct {
	whole, fraction int
	seen            trait
}

func (f *figures) merge(other figures) {
	f.whole, f.fraction, f.seen = max(f.whole, other.whole), max(f.fraction, other.fraction), f.seen|other.seen
}

type numberFacts struct {
	choice
	// plain covers the cells that are only digits, and by all others.
	plain   figures
	by      [2]figures
	scratch [2][]byte
	// lengths has a bit for each number of digits that the plain cells have.
	lengths  uint32
	grouping grouping
}

func (n *numberFacts) merge(later *numberFacts, from Place) {
	n.choice.merge(&later.choice, from)
	n.plain.merge(later.plain)
	n.lengths |= later.lengths
	n.grouping.merge(&later.grouping, from)
	n.by[point].merge(later.by[point])
	n.by[comma].merge(later.by[comma])
}

// reads reports whether numbers may have a way's decimal mark.
func (o *Options) reads(way int) bool {
	if o.Style.Mark != 0 {
		return o.Style.Mark == marks[way]
	}
	return way == point || !o.Canonical
}

func (n *numberFacts) add(cell []byte, line int64, o *Options) bool {
	digits, seen := cell, finite
	if digits[0] == '-' {
		digits, seen = digits[1:], finite|negative
	}
	whole := countDigits(digits)
	if whole == 0 || whole > exactDigits || digits[0] == '0' && whole > 1 {
		return n.addAny(cell, line, o)
	}
	if whole == len(digits) {
		n.plain.whole, n.plain.seen = max(n.plain.whole, whole), n.plain.seen|seen
		n.lengths |= 1 << (whole & 31)
		return true
	}
	way, fraction := point, len(digits)-whole-1
	if digits[whole] == ',' {
		way = comma
	}
	if digits[whole] != marks[way] || !o.reads(way) || fraction == 0 || fraction == 3 && whole <= 3 || whole+fraction > floatDigits || countDigits(digits[whole+1:]) != fraction {
		return n.addAny(cell, line, o)
	}
	n.only[way]++
	n.by[way].merge(figures{whole, fraction, seen})
	return true
}

// addAny is add for all spellings.
func (n *numberFacts) addAny(cell []byte, line int64, o *Options) bool {
	var fits [2]bool
	for way, mark := range marks {
		if !o.reads(way) {
			continue
		}
		var seen trait
		if n.scratch[way], seen = appendPlain(n.scratch[way][:0], cell, mark); seen == 0 || seen&(grouped|ledger|short) != 0 && o.Canonical {
			continue
		}
		f, ok := measure(n.scratch[way], seen)
		if seen&(grouped|negative|plus) == grouped && bytes.Count(cell, []byte{'.'}) == 3 && octets(cell) {
			f.seen = f.seen&^grouped | address
		}
		if fits[way] = ok; ok {
			n.by[way].merge(f)
		}
		if ok && seen&(grouped|negative|plus) == grouped && f.fraction == 0 {
			n.grouping.add(cell, f.whole, line)
		}
	}
	switch {
	case fits[point] && fits[comma]:
		if !bytes.Equal(n.scratch[point], n.scratch[comma]) {
			n.doubt.keep(cell, line)
		}
	case fits[point]:
		n.only[point]++
	case fits[comma]:
		n.only[comma]++
	}
	return fits[point] || fits[comma]
}

func countDigits(text []byte) int {
	for i, b := range text {
		if b-'0' > 9 {
			return i
		}
	}
	return len(text)
}

// groupMarks are what may stand between thousands, unless it is the decimal mark.
var groupMarks = [...]string{",", ".", " ", "'", "\u00a0", "\u202f", "\u2009", "’"}

// appendPlain appends a number with a decimal point and no thousands marks. It has no traits if cell is no number with that mark.
func appendPlain(dst, cell []byte, mark byte) (_ []byte, seen trait) {
	switch string(cell) {
	case "NaN", "Infinity", "-Infinity":
		return append(dst, cell...), nonFinite
	case "inf", "Inf":
		return append(dst, "Infinity"...), nonFinite | short
	case "-inf", "-Inf":
		return append(dst, "-Infinity"...), nonFinite | short
	}
	if len(cell) == 0 || len(cell) > maxNumber {
		return dst, 0
	}
	seen = finite
	switch {
	case cell[0] == '+':
		cell, seen = cell[1:], seen|plus
	case cell[0] == '-':
		dst, cell, seen = append(dst, '-'), cell[1:], seen|negative
	case cell[0] == '(' && cell[len(cell)-1] == ')':
		dst, cell, seen = append(dst, '-'), cell[1:len(cell)-1], seen|negative|ledger
	case cell[len(cell)-1] == '-':
		dst, cell, seen = append(dst, '-'), cell[:len(cell)-1], seen|negative|ledger
	case bytes.HasPrefix(cell, []byte("−")):
		dst, cell, seen = append(dst, '-'), cell[len("−"):], seen|negative
	}
	whole, fraction := countDigits(cell), 0
	if whole > 1 && cell[0] == '0' {
		seen |= code
	}
	groupable := whole >= 1 && whole <= 3 && cell[0] != '0'
	dst, cell = append(dst, cell[:whole]...), cell[whole:]
	if groupable && len(cell) > 3 && cell[0] != mark {
		before := len(dst)
		if dst, cell = appendGroups(dst, cell, whole); len(dst) > before {
			seen |= grouped
		}
	}
	if len(cell) > 0 && cell[0] == mark {
		if fraction = countDigits(cell[1:]); fraction == 0 {
			seen |= code
		}
		dst, cell = append(append(dst, '.'), cell[1:1+fraction]...), cell[1+fraction:]
	}
	if len(cell) > 1 && cell[0]|0x20 == 'e' && seen&grouped == 0 {
		power := cell[1:]
		if power[0] == '-' || power[0] == '+' {
			power = power[1:]
		} else if fraction == 0 && (whole > 1 || cell[0] == 'E') {
			seen |= code // such as 12e4 or 1E5
		}
		if len(power) > 0 && countDigits(power) == len(power) {
			dst, cell, seen = append(dst, cell...), nil, seen|exponent
		}
	}
	if len(cell) > 0 || whole+fraction == 0 || seen&ledger != 0 && fraction == 0 && seen&(grouped|code) != grouped {
		return dst, 0
	}
	return dst, seen
}

// appendGroups appends the groups of digits that follow a first one, if they are well formed: 1,234,567, or 12,34,567 as in India.
func appendGroups(dst, cell []byte, first int) (_, rest []byte) {
	for _, mark := range groupMarks {
		digits, rest, size := dst, cell, 0
		for len(rest) > len(mark) && string(rest[:len(mark)]) == mark {
			previous := size
			rest = rest[len(mark):]
			size = countDigits(rest)
			indian := mark == "," && first <= 2 && previous != 3
			if size != 3 && (size != 2 || !indian) {
				return dst, cell
			}
			digits, rest = append(digits, rest[:size]...), rest[size:]
		}
		if size == 3 {
			return digits, rest
		}
	}
	return dst, cell
}

// measure describes what appendPlain made. ok is false if its exponent is beyond all use.
func measure(plain []byte, seen trait) (f figures, ok bool) {
	if seen&nonFinite != 0 {
		return figures{seen: seen}, true
	}
	number := plain
	if seen&exponent != 0 {
		var buffer [64]byte
		var err error
		if number, err = value.AppendDecimal(buffer[:0], plain); err != nil {
			return f, false
		}
	}
	_, whole, fraction := value.SplitDecimal(number)
	significant := len(whole) + len(fraction)
	if len(whole) == 0 {
		significant = len(bytes.TrimLeft(fraction, "0"))
	}
	if seen&exponent != 0 {
		if _, err := parseFloat(plain, 64); err != nil {
			seen |= unfloatable
		}
	} else if len(whole) > exactDigits || significant > floatDigits || len(fraction) > 300 {
		seen |= unfloatable
	}
	if len(whole) > intDigits && len(fraction) == 0 {
		if _, err := strconv.ParseInt(string(plain), 10, 64); err != nil {
			seen |= huge
		}
	}
	return figures{len(whole), len(fraction), seen}, true
}

// parseFloat is value.ParseFloat, but also reads a float that was printed with more digits than it needs, as 0.10000000000000001.
func parseFloat(plain []byte, width int) (float64, error) {
	v, err := value.ParseFloat(plain, width)
	if err == nil {
		return v, nil
	}
	if near, failure := strconv.ParseFloat(string(plain), width); failure == nil {
		digits := 0
		for _, b := range plain {
			if b|0x20 == 'e' {
				break
			} else if b-'0' <= 9 && (digits > 0 || b != '0') {
				digits++
			}
		}
		var buffer [48]byte
		if value.SameNumber(strconv.AppendFloat(buffer[:0], near, 'e', digits-1, 64), plain) {
			return near, nil
		}
	}
	return 0, err
}
