package verify

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/decantdb/decant/value"
)

// A document respells JSON without what a parser forgets: spacing, escapes, the spelling of numbers,
// the order of keys, and all but the last of a repeated key. The result is for hashing, and is not JSON.
type document struct {
	rest []byte
	// members is a stack of those of the objects that are open.
	members []member
	spare   []byte
}

// A member lies at out[start:end], and its key ends at colon.
type member struct{ start, colon, end int }

func (d *document) append(dst, text []byte) []byte {
	if !json.Valid(text) {
		return append(append(dst, '!'), text...)
	}
	d.rest = text
	return d.value(dst)
}

// peek skips to the next value or closing bracket, and returns its first byte.
func (d *document) peek() byte {
	for d.rest[0] <= ' ' || d.rest[0] == ',' || d.rest[0] == ':' {
		d.rest = d.rest[1:]
	}
	return d.rest[0]
}

func (d *document) take(size int) []byte {
	token := d.rest[:size]
	d.rest = d.rest[size:]
	return token
}

func (d *document) value(out []byte) []byte {
	switch first := d.peek(); first {
	case '{':
		return d.object(out)
	case '[':
		for out = append(out, d.take(1)...); d.peek() != ']'; {
			out = d.value(out)
		}
		return append(out, d.take(1)...)
	case '"':
		return d.string(out)
	case 't', 'n':
		return append(out, d.take(4)...)
	case 'f':
		return append(out, d.take(5)...)
	default:
		return appendNumber(out, d.take(len(d.rest)-len(bytes.TrimLeft(d.rest, "+-.0123456789eE"))))
	}
}

func (d *document) object(out []byte) []byte {
	out = append(out, d.take(1)...)
	start, base := len(out), len(d.members)
	for d.peek() != '}' {
		m := member{start: len(out)}
		out = d.string(out)
		m.colon = len(out)
		out = d.value(out)
		m.end = len(out)
		d.members = append(d.members, m)
	}
	members := d.members[base:]
	order := func(a, b member) int { return bytes.Compare(out[a.start:a.colon], out[b.start:b.colon]) }
	slices.SortStableFunc(members, order)
	d.spare = d.spare[:0]
	for i, m := range members {
		if i+1 == len(members) || order(m, members[i+1]) != 0 {
			d.spare = append(d.spare, out[m.start:m.end]...)
		}
	}
	d.members = d.members[:base]
	return append(append(out[:start], d.spare...), d.take(1)...)
}

// string appends a string's length and its bytes.
func (d *document) string(out []byte) []byte {
	end, escaped := 1, false
	for ; d.rest[end] != '"'; end++ {
		if d.rest[end] == '\\' {
			end, escaped = end+1, true
		}
	}
	quoted := d.take(end + 1)
	text := quoted[1:end]
	if escaped {
		var plain string
		_ = json.Unmarshal(quoted, &plain) // the document is valid
		text = []byte(plain)
	}
	return append(le.AppendUint32(append(out, '"'), uint32(len(text))), text...)
}

// appendNumber appends a number's significant digits and its power of ten.
func appendNumber(out, number []byte) []byte {
	mantissa, exponent := number, 0
	if at := bytes.IndexAny(number, "eE"); at >= 0 {
		parsed, err := strconv.ParseInt(string(number[at+1:]), 10, 32)
		if err != nil {
			return append(append(out, number...), ';')
		}
		mantissa, exponent = number[:at], int(parsed)
	}
	negative, whole, fraction := value.SplitDecimal(mantissa)
	exponent += len(whole)
	if fraction = value.TrimZeros(fraction); len(fraction) == 0 {
		whole = value.TrimZeros(whole)
	} else if len(whole) == 0 {
		significant := bytes.TrimLeft(fraction, "0")
		fraction, exponent = significant, exponent-(len(fraction)-len(significant))
	}
	if len(whole)+len(fraction) == 0 {
		return append(out, "0;"...)
	}
	if negative {
		out = append(out, '-')
	}
	out = append(append(append(append(out, '.'), whole...), fraction...), 'e')
	return append(strconv.AppendInt(out, int64(exponent), 10), ';')
}
