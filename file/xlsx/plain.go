package xlsx

import (
	"bytes"
	"unicode/utf8"
)

// A plainCell is one in the form that programs give nearly all: it has no formula, rich text or escape. Matching
// that form is several times faster than encoding/xml, which reads all others. It is valid until the next token.
type plainCell struct {
	cellTag
	content []byte
	valued  bool
}

// plainCell takes the next cell, if it is plain and all in the buffer.
func (t *tokens) plainCell() (c plainCell, ok bool) {
	ahead, _ := t.buffer.Peek(t.buffer.Buffered()) // it reads nothing
	m := matcher(ahead)
	if !m.take("<c") {
		return c, false
	}
	c.reference, c.style, c.kind = m.attribute(` r="`), m.attribute(` s="`), m.attribute(` t="`)
	switch {
	case m.take("/>"), m.take("></c>"):
		ok = true
	case m.take("><v>"):
		c.content, c.valued = m.text('<'), true
		ok = m.take("</v></c>")
	case m.take("><is><t>"):
		c.content, c.valued = m.text('<'), true
		ok = m.take("</t></is></c>") && !bytes.Contains(c.content, []byte("_x"))
	}
	if ok {
		n, _ := t.buffer.Discard(len(ahead) - len(m)) // they are in the buffer
		t.skipped += int64(n)
	}
	return c, ok
}

// A matcher is the XML that is left to match. It is emptied where that fails.
type matcher []byte

func (m *matcher) take(literal string) (found bool) {
	*m, found = bytes.CutPrefix(*m, []byte(literal))
	return found
}

// attribute takes the value that follows start, if that is next.
func (m *matcher) attribute(start string) (value []byte) {
	if m.take(start) {
		value = m.text('"')
		m.take(`"`)
	}
	return value
}

// text takes characters up to end, if they all stand for themselves.
func (m *matcher) text(end byte) []byte {
	for rest, at := *m, 0; at < len(rest); {
		r, size := utf8.DecodeRune(rest[at:])
		if r == rune(end) {
			*m = rest[at:]
			return rest[:at]
		} else if r < ' ' || r == '&' || r == '<' || r == '>' || r >= utf8.RuneError && r <= 0xffff {
			break
		}
		at += size
	}
	*m = nil
	return nil
}
