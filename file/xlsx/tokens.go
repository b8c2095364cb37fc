package xlsx

import (
	"bufio"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
)

// maxElement limits the XML of one row, or of one shared string.
const maxElement = 64 << 20

var errElementTooBig = fmt.Errorf("a row or a string takes more than decant's limit of %d MiB", maxElement>>20)

// tokens streams the XML of a part.
type tokens struct {
	decoder *xml.Decoder
	// buffer is the decoder's source, of which it holds nothing back after a tag. skipped counts the bytes that it has not seen.
	buffer  *bufio.Reader
	skipped int64
	part    io.ReadCloser
	ctx     context.Context
	// read counts the bytes since the last call of renew.
	read    int
	escaped []byte
}

func (a *archive) tokens(ctx context.Context, name string) (*tokens, error) {
	part, err := a.part(name)
	if err != nil {
		return nil, err
	}
	t := &tokens{part: part, ctx: ctx}
	t.buffer = bufio.NewReaderSize(t, 32<<10)
	t.decoder = xml.NewDecoder(t.buffer)
	return t, nil
}

// Read feeds the decoder, which would hold a token of any size.
func (t *tokens) Read(p []byte) (int, error) {
	if t.read > maxElement {
		return 0, errElementTooBig
	}
	if err := t.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := t.part.Read(p)
	t.read += n
	return n, err
}

func (t *tokens) offset() int64 { return t.decoder.InputOffset() + t.skipped }

func (t *tokens) renew() { t.read = 0 }

// next returns a token within an element, where the part cannot end.
func (t *tokens) next() (xml.Token, error) {
	token, err := t.decoder.RawToken()
	if errors.Is(err, io.EOF) {
		err = errors.New("its XML is cut short")
	}
	return token, err
}

// appendContent appends the characters of the element that has just started.
func (t *tokens) appendContent(dst []byte) ([]byte, error) {
	for {
		token, err := t.next()
		switch token := token.(type) {
		case nil:
			return nil, err
		case xml.CharData:
			dst = append(dst, token...)
		case xml.StartElement:
			return nil, fmt.Errorf("its XML has <%s> within a value", token.Name.Local)
		case xml.EndElement:
			return dst, nil
		}
	}
}

// appendString appends the text of the string element that has just started: all its runs, without their phonetic guides.
func (t *tokens) appendString(dst []byte, element string) ([]byte, error) {
	for phonetic := false; ; {
		token, err := t.next()
		switch token := token.(type) {
		case xml.StartElement:
			if phonetic = phonetic || token.Name.Local == "rPh"; token.Name.Local == "t" && !phonetic {
				if t.escaped, err = t.appendContent(t.escaped[:0]); err == nil {
					dst, err = appendUnescaped(dst, t.escaped)
				}
			}
		case xml.EndElement:
			if phonetic = phonetic && token.Name.Local != "rPh"; token.Name.Local == element {
				return dst, nil
			}
		}
		if err != nil {
			return nil, err
		}
	}
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name && a.Name.Space == "" {
			return a.Value
		}
	}
	return ""
}
