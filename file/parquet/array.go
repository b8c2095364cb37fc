package parquet

import (
	"bytes"
	"encoding/hex"
	"errors"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/value"
)

var errNotFlat = errors.New("is not an array of one dimension that counts from 1")

// An arrayParser takes the text of Flat arrays apart.
type arrayParser struct {
	// elements are those of the last array.
	elements *batch.Column
	parse    value.Parser
	text     []byte
}

func newArrayParser(elem catalog.Type) *arrayParser {
	p := &arrayParser{elements: batch.NewColumn(batch.Field{Type: elem}), parse: value.ParserOf(elem)}
	if elem.Kind == catalog.Bytes {
		p.parse = func(c *batch.Column, text []byte) error {
			data, err := hex.AppendDecode(c.Buffer(), bytes.TrimPrefix(text, []byte(`\x`)))
			if err == nil {
				c.Commit(data)
			}
			return err
		}
	}
	return p
}

func (p *arrayParser) split(array []byte) error {
	p.elements.Reset()
	if len(array) < 2 || array[0] != '{' || array[len(array)-1] != '}' {
		return errNotFlat
	}
	for rest := array[1:]; len(rest) > 1; rest = rest[1:] {
		var element []byte
		quoted := rest[0] == '"'
		if quoted {
			element, rest = p.unquote(rest)
		} else {
			end := bytes.IndexAny(rest, ",{}")
			element, rest = rest[:end], rest[end:]
		}
		if len(rest) == 0 || len(rest) > 1 && rest[0] != ',' {
			return errNotFlat
		}
		if !quoted && string(element) == "NULL" {
			p.elements.AppendNull()
		} else if err := p.parse(p.elements, element); err != nil {
			return err
		}
	}
	return nil
}

// join is the reverse of split, as a reader of the file would spell it.
func (p *arrayParser) join(dst []byte, format value.Formatter) []byte {
	dst = append(dst, '{')
	for i := range p.elements.Len() {
		if i > 0 {
			dst = append(dst, ',')
		}
		if p.elements.IsNull(i) {
			dst = append(dst, "NULL"...)
		} else {
			p.text = format(p.text[:0], p.elements, i)
			dst = appendElement(dst, p.text, p.elements.Type.Kind)
		}
	}
	return append(dst, '}')
}

func (p *arrayParser) unquote(text []byte) (element, rest []byte) {
	p.text = p.text[:0]
	for i := 1; i < len(text)-1; i++ {
		if text[i] == '"' {
			return p.text, text[i+1:]
		}
		if text[i] == '\\' {
			i++
		}
		p.text = append(p.text, text[i])
	}
	return nil, nil
}

// elementFormatter spells a value within an array or a document: as PostgreSQL does, where that differs from its canonical text.
func elementFormatter(t catalog.Type) value.Formatter {
	format := value.FormatterOf(t)
	switch {
	case t.Kind == catalog.Bytes || t.Kind == catalog.Geometry:
		return func(dst []byte, c *batch.Column, i int) []byte {
			return hex.AppendEncode(append(dst, `\x`...), c.Bytes(i))
		}
	case t.Kind == catalog.Float:
		return func(dst []byte, c *batch.Column, i int) []byte {
			return value.AppendFloatElement(dst, c.Float(i), t.Width)
		}
	case t.Dated():
		return func(dst []byte, c *batch.Column, i int) []byte {
			start := len(dst)
			dst, bc := bytes.CutSuffix(format(dst, c, i), []byte(" BC"))
			if bytes.HasPrefix(dst[start:], []byte("0000-")) {
				dst[start+3], bc = '1', true
			}
			if t.Kind == catalog.Instant && !bytes.HasSuffix(dst, []byte("infinity")) {
				dst = append(dst, "+00"...)
			}
			if bc {
				dst = append(dst, " BC"...)
			}
			return dst
		}
	}
	return format
}

// appendElement adds the text that elementFormatter gave to an array.
func appendElement(dst, text []byte, kind catalog.Kind) []byte {
	if kind == catalog.Bool {
		return append(dst, text[0])
	}
	return value.AppendElement(dst, text)
}
