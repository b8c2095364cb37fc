package verify

import (
	"bytes"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/internal/convert"
)

// arrayRespelling respells the text of an array without its quotes and spacing, and each element as its type does.
func arrayRespelling(elem catalog.Type) respelling {
	respell := respellingOf(&convert.Spec{}, &catalog.Column{Type: elem})
	if batch.LayoutOf(elem) != batch.LayoutBytes || elem.Kind == catalog.UUID {
		respell = reparse(elem)
	} else if respell == nil || elem.Kind == catalog.Geometry {
		respell = func(dst, text []byte) []byte { return append(dst, text...) }
	}
	var element []byte
	return func(dst, text []byte) []byte {
		if bytes.HasPrefix(text, []byte("[")) { // its bounds
			at := bytes.IndexByte(text, '=') + 1
			dst, text = append(dst, text[:at]...), text[at:]
		}
		for text = bytes.TrimSpace(text); len(text) > 0; text = bytes.TrimSpace(text) {
			if b := text[0]; b == '{' || b == '}' || b == ',' {
				dst, text = append(dst, b), text[1:]
				continue
			}
			quoted := text[0] == '"'
			if element, text = cutElement(element[:0], text); !quoted && bytes.EqualFold(element, []byte("NULL")) {
				dst = append(dst, 'N')
				continue
			}
			start := len(dst) + 1
			dst = respell(le.AppendUint32(append(dst, '"'), 0), element)
			le.PutUint32(dst[start:], uint32(len(dst)-start))
		}
		return dst
	}
}

// cutElement appends the element that text starts with, without quotes and escapes.
func cutElement(dst, text []byte) (element, rest []byte) {
	text, quoted := bytes.CutPrefix(text, []byte(`"`))
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case b == '\\' && i+1 < len(text):
			i++
		case quoted && b == '"':
			return dst, text[i+1:]
		case !quoted && (b == ',' || b == '}'):
			return bytes.TrimRight(dst, " \t\r\n"), text[i:]
		}
		dst = append(dst, text[i])
	}
	return dst, nil
}
