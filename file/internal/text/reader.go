package text

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/decantdb/decant/file/store"
)

// A DecodeError is bytes that are no text in a file's encoding.
type DecodeError struct {
	Line     int64
	Encoding Encoding
}

func (e *DecodeError) Error() string {
	return fmt.Sprintf("line %d is not %s text: name the file's encoding with --encoding, such as windows-1252 or gb18030", e.Line, e.Encoding)
}

// A Reader gives a file's text as valid UTF-8. It gives all that comes before bytes that do not decode, and then a *DecodeError.
type Reader struct {
	encoding Encoding
	text     io.Reader
	line     int64
	// rest was read and not yet given; err follows it.
	rest []byte
	err  error
	// small serves a caller whose buffer may not hold one character; ready is what is left in it.
	small [2 * utf8.UTFMax]byte
	ready []byte
}

// NewReader reads a file from its start, in the encoding of its byte order mark, or else in e.
func NewReader(r io.Reader, e Encoding) *Reader {
	raw := bufio.NewReader(r)
	head, err := raw.Peek(store.MagicSize)
	misnamed := store.Misnamed(head)
	e = e.of(head)
	_, _ = raw.Discard(e.MarkSize()) // it has been peeked at
	reader := &Reader{encoding: e, text: raw, line: 1}
	if !errors.Is(err, io.EOF) {
		reader.err = err
	}
	reader.err = cmp.Or(reader.err, misnamed)
	if e.codec != nil {
		reader.text = transform.NewReader(raw, strict{e.codec.NewDecoder(), e.codec.NewEncoder()})
	}
	return reader
}

// Resume reads a UTF-8 file from the start of the given line on.
func Resume(r io.Reader, line int64) *Reader { return &Reader{text: r, line: line} }

// Encoding is the one that the file is read in.
func (r *Reader) Encoding() Encoding { return r.encoding }

func (r *Reader) Read(p []byte) (n int, err error) {
	if len(r.ready) == 0 {
		if len(p) >= len(r.small) {
			return r.read(p)
		}
		if n, err = r.read(r.small[:]); err != nil {
			return 0, err
		}
		r.ready = r.small[:n]
	}
	n = copy(p, r.ready)
	r.ready = r.ready[n:]
	return n, nil
}

// read gives whole characters or an error, never both.
func (r *Reader) read(p []byte) (int, error) {
	for r.err == nil {
		n := copy(p, r.rest)
		more, err := r.text.Read(p[n:])
		n += more
		end := n
		if !errors.Is(err, io.EOF) {
			end = wholeCharacters(p[:n])
		}
		r.rest = append(r.rest[:0], p[end:n]...)
		if !utf8.Valid(p[:end]) {
			_, end, _ = encoding.UTF8Validator.Transform(p[:end], p[:end], true)
			err = encoding.ErrInvalidUTF8
		}
		r.line += int64(bytes.Count(p[:end], []byte{'\n'}))
		if r.err = err; errors.Is(err, encoding.ErrInvalidUTF8) {
			r.err = &DecodeError{Line: r.line, Encoding: r.encoding}
		}
		if end > 0 {
			return end, nil
		}
	}
	return 0, r.err
}

// wholeCharacters is the length of text without a last character that has only begun.
func wholeCharacters(text []byte) int {
	for i := len(text) - 1; i >= max(0, len(text)-utf8.UTFMax); i-- {
		if utf8.RuneStart(text[i]) && !utf8.FullRune(text[i:]) {
			return i
		}
	}
	return len(text)
}

// strict stops a decoder where it puts U+FFFD for bytes that do not spell that character.
type strict struct {
	*encoding.Decoder
	back *encoding.Encoder
}

func (s strict) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	nDst, nSrc, err = s.Decoder.Transform(dst, src, atEOF)
	for done := 0; ; {
		at := bytes.Index(dst[done:nDst], []byte(string(utf8.RuneError)))
		if at < 0 {
			return nDst, nSrc, err
		}
		end := done + at + utf8.RuneLen(utf8.RuneError)
		spelled, failure := s.back.Bytes(dst[done:end])
		if failure != nil || !bytes.HasPrefix(src, spelled) {
			return done + at, nSrc, encoding.ErrInvalidUTF8
		}
		done, src = end, src[len(spelled):]
	}
}
