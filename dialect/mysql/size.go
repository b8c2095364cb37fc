package mysql

import (
	"fmt"
	"math"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
)

// The server's limits, in bytes. It counts four for each character.
const (
	charBytes = 4
	maxKey    = 3072
	maxRow    = 65535
	// maxPageRow is what InnoDB keeps of a row in a 16 KB page, less its own fields.
	maxPageRow = 8000
	// A column of up to maxInline bytes always stays in the page; a longer one can leave a pointer.
	maxInline    = 255
	pointerBytes = 42
	unbounded    = math.MaxInt32
	// filterBytes is the part of a key that stands in for its filter.
	filterBytes = 8
	// An expression of more than maxKeyExpression is a TEXT, which cannot be indexed.
	maxKeyExpression = 512 * charBytes
)

func (d *Dialect) maxKeyPart() int64 {
	if d.has(longKeys) {
		return maxKey
	}
	return 767
}

func unitOf(t catalog.Type) int64 {
	if t.Kind == catalog.Bytes {
		return 1
	}
	return charBytes
}

// isLOB reports whether values of t are stored apart from their row, and indexed only by a prefix.
func isLOB(t catalog.Type) bool {
	return t.MaxBytes > 0 || t.Kind == catalog.JSON || t.Kind == catalog.Geometry
}

// keyWidth is the most bytes that a value takes. sized says whether a shorter type of its kind would take fewer.
func keyWidth(t catalog.Type) (width int64, sized bool) {
	sized = t.Kind == catalog.Text || t.Kind == catalog.Bytes
	switch {
	case isLOB(t):
		return unbounded, sized
	case sized:
		return t.Length * unitOf(t), true
	case t.Kind == catalog.UUID:
		return t.Length, false
	case t.Kind == catalog.Decimal:
		return int64(t.Precision/2 + 2), false
	case t.Kind == catalog.Int || t.Kind == catalog.Float:
		return int64(t.Width / 8), false
	default:
		return 8, false
	}
}

// storedWidth is keyWidth for a column whose character set is known.
func storedWidth(c *catalog.Column) int64 {
	if c.Type.Kind == catalog.Text && !isLOB(c.Type) {
		return c.Type.Length * charsetBytes(c.Collation.Charset)
	}
	width, _ := keyWidth(c.Type)
	return width
}

func charsetBytes(charset string) int64 {
	switch {
	case strings.HasPrefix(charset, "latin"), strings.HasPrefix(charset, "cp12"), charset == "ascii":
		return 1
	case charset == "utf8" || charset == "utf8mb3":
		return 3
	default:
		return charBytes
	}
}

// sizeKeys shortens strings until every key fits. Each gets room for its longest
// value and an equal share of the rest. Where even that is too much, the types
// stay, and Fit deals with the key.
func (d *Dialect) sizeKeys(columns []endpoint.ColumnRequest, mappings []endpoint.Mapping, free []bool, keys []endpoint.Key) {
	for _, key := range keys {
		room, needs := int64(maxKey), map[int]int64{}
		if key.Partial {
			room -= filterBytes
		}
		for _, i := range key.Columns {
			width, sized := keyWidth(mappings[i].Type)
			if p := columns[i].Profile; sized && free[i] && p != nil {
				needs[i] = max(p.Longest, 1) * unitOf(mappings[i].Type)
				width = needs[i]
			}
			room -= width
		}
		for i, need := range needs {
			m := &mappings[i]
			share := min(need+room/int64(len(needs)), d.maxKeyPart())
			if width, _ := keyWidth(m.Type); room < 0 || share < need || width <= share {
				continue
			}
			name := "varchar"
			if m.Type.Kind == catalog.Bytes {
				name = "varbinary"
			}
			m.Type = d.ParseType(fmt.Sprintf("%s(%d)", name, share/unitOf(m.Type)))
			m.Note = "it is part of a key, whose size is limited, so it becomes " + m.Type.Native + ", which holds all values that are there"
		}
	}
}

// overfull reports whether InnoDB is sure to refuse a table in strict mode, as its longest row would not fit a page.
func (d *Dialect) overfull(t *catalog.Table) bool {
	const pageRow = 8126
	pointer, total := int64(pointerBytes-1), int64(0)
	if d.maria() {
		pointer = 21
	}
	for _, c := range t.Columns {
		width := storedWidth(c)
		switch {
		case c.Virtual:
			width = 0
		case c.Type.Kind != catalog.Text && c.Type.Kind != catalog.Bytes && !isLOB(c.Type):
			width = 1
		}
		if width > maxInline {
			width = pointer
		}
		total += width
	}
	return total > pageRow && strings.HasPrefix(t.Options, "ENGINE=InnoDB")
}

// narrowDecimals gives up the spare digits of decimals that had no stated size, if they alone fill most of a page.
func (d *Dialect) narrowDecimals(columns []endpoint.ColumnRequest, mappings []endpoint.Mapping) {
	const fullBytes, spare = 30, 6
	var chosen []int
	for i, c := range columns {
		if t := c.Column.Type; !c.Cast && c.Profile != nil && mappings[i].Type.Kind == catalog.Decimal && !fitsDecimal(t) {
			chosen = append(chosen, i)
		}
	}
	for _, i := range chosen {
		p := columns[i].Profile
		if t := (catalog.Type{Precision: p.Whole + p.Fraction + 2*spare, Scale: p.Fraction + spare}); len(chosen)*fullBytes > maxPageRow/2 && fitsDecimal(t) && columns[i].KeyParts == 0 {
			mappings[i] = d.sizedDecimal(t.Precision, t.Scale)
		}
	}
}

// sizeRow turns the widest strings into TEXT until a row fits the server's two limits.
func (d *Dialect) sizeRow(columns []endpoint.ColumnRequest, mappings []endpoint.Mapping, free []bool) {
	limits := []struct {
		most int64
		cost func(width int64) int64
	}{
		{maxRow, func(width int64) int64 {
			if width == unbounded {
				return 13
			}
			return width + 3
		}},
		{maxPageRow, func(width int64) int64 {
			if width > maxInline {
				return pointerBytes
			}
			return width + 2
		}},
	}
	for _, limit := range limits {
		for {
			total, widest, gain := int64(0), -1, int64(0)
			for i, m := range mappings {
				width, sized := keyWidth(m.Type)
				total += limit.cost(width)
				if saved := limit.cost(width) - limit.cost(unbounded); sized && free[i] && columns[i].KeyParts == 0 && saved > gain {
					widest, gain = i, saved
				}
			}
			if total <= limit.most || widest < 0 {
				break
			}
			m := &mappings[widest]
			length := m.Type.Length
			m.Type = d.ParseType("text")
			if m.Guard == "" {
				m.Guard = fmt.Sprintf("char_length(%s) <= %d", d.Quote(columns[widest].Column.Name), length)
			}
			m.Note = strings.TrimPrefix(m.Note+"; it becomes TEXT, as the row would be too large", "; ")
		}
	}
}
