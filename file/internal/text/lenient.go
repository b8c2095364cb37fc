package text

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/decantdb/decant/file/store"
)

// undecoded, which is in no UTF-8, stands before the two hexadecimal digits of a byte that does not decode.
const undecoded = 0xfe

// NewLenientReader is NewReader for a caller that goes on after bytes that do not decode: they come as bytes
// that are not UTF-8, and Legible spells them. It also returns the encoding that the file is read in.
func NewLenientReader(r io.Reader, e Encoding) (io.Reader, Encoding) {
	raw := bufio.NewReader(sticky{r, new(error)})
	head, _ := raw.Peek(store.MagicSize) // the error comes again
	if err := store.Misnamed(head); err != nil {
		return sticky{r, &err}, e
	}
	e = e.of(head)
	_, _ = raw.Discard(e.MarkSize()) // it has been peeked at
	if e.codec == nil {
		return raw, e
	}
	genuine, _ := e.codec.NewEncoder().Bytes([]byte(string(utf8.RuneError))) // most encodings cannot spell it
	return transform.NewReader(raw, lenient{e.codec.NewDecoder(), genuine}), e
}

// sticky repeats a reader's first error.
type sticky struct {
	io.Reader
	err *error
}

func (s sticky) Read(p []byte) (n int, _ error) {
	if *s.err == nil {
		n, *s.err = s.Reader.Read(p)
	}
	return n, *s.err
}

// lenient marks the bytes for which a decoder puts U+FFFD, unless they are the genuine spelling of that.
type lenient struct {
	*encoding.Decoder
	genuine []byte
}

// Transform gives the decoder just the room that U+FFFD takes, so that it comes alone and shows its bytes.
func (l lenient) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	const replacement, reserve = string(utf8.RuneError), 32
	for room := len(replacement); nSrc < len(src); {
		if len(dst)-nDst < reserve {
			return nDst, nSrc, transform.ErrShortDst
		}
		made, taken, err := l.Decoder.Transform(dst[nDst:nDst+room], src[nSrc:], atEOF)
		if spelled := src[nSrc : nSrc+taken]; string(dst[nDst:nDst+made]) == replacement && !bytes.Equal(spelled, l.genuine) {
			made = 0
			for _, b := range spelled[max(0, taken-utf8.UTFMax):] {
				made += copy(dst[nDst+made:], fmt.Appendf([]byte{undecoded}, "%02x", b))
			}
		}
		switch nDst, nSrc = nDst+made, nSrc+taken; {
		case err != nil && !errors.Is(err, transform.ErrShortDst):
			return nDst, nSrc, err
		case taken > 0:
			room = len(replacement)
		default:
			room++
		}
	}
	return nDst, nSrc, nil
}

// Legible returns the text of a lenient reader as UTF-8, with \x and two digits for each byte that did not decode.
func Legible(text []byte, e Encoding) []byte {
	if !e.UTF8() {
		return bytes.ReplaceAll(text, []byte{undecoded}, []byte(`\x`))
	}
	var legible []byte
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if r == utf8.RuneError && size == 1 {
			legible = fmt.Appendf(legible, `\x%02x`, text[0])
		} else {
			legible = append(legible, text[:size]...)
		}
		text = text[size:]
	}
	return legible
}
