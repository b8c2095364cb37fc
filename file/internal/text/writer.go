package text

import (
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/transform"
)

// NewWriter returns a writer that stores UTF-8 text in e, and writes e's byte order mark at once.
// A character that e lacks is an error. It does not buffer, and closing it leaves w open.
func NewWriter(w io.Writer, e Encoding) (io.WriteCloser, error) {
	if e.mark != "" {
		if _, err := io.WriteString(w, e.mark); err != nil {
			return nil, err
		}
	}
	if e.codec == nil {
		return unclosed{w}, nil
	}
	return transform.NewWriter(w, telling{e.codec.NewEncoder(), e}), nil
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

// telling names the character at which an encoder fails.
type telling struct {
	transform.Transformer
	encoding Encoding
}

func (t telling) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	nDst, nSrc, err = t.Transformer.Transform(dst, src, atEOF)
	if err != nil && !errors.Is(err, transform.ErrShortDst) && !errors.Is(err, transform.ErrShortSrc) {
		lacking, _ := utf8.DecodeRune(src[nSrc:])
		err = fmt.Errorf("%s has no character %#U: choose another --encoding", t.encoding, lacking)
	}
	return nDst, nSrc, err
}
