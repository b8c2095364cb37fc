package jsonl

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/decantdb/decant/file/internal/text"
	"github.com/decantdb/decant/file/store"
)

var (
	errTooBig    = fmt.Errorf("an object is bigger than decant's limit of %d MiB", maxRecord>>20)
	errTooDeep   = fmt.Errorf("a value nests deeper than decant's limit of %d levels", maxDepth)
	errNotObject = errors.New("a row must be a JSON object, in braces")
	errCutShort  = errors.New("the file ends within a value: it is cut short")
)

// records streams the objects of a file, whether they follow each other or lie in an array.
type records struct {
	ctx  context.Context
	name string
	text *text.Reader
	json *jsontext.Decoder
	// read counts the bytes that the decoder has been given.
	read int64
	// failure is the last error of text, which the decoder wraps in words of its own.
	failure error
	// line is that on which the current object starts, and last that on which it ends.
	line, last int64
	// end is the offset after the current object, and array means that there has been an array of them.
	end   int64
	array bool
	// inner is the offset after the last object or opening bracket, and opened means that it was the bracket.
	inner  int64
	opened bool
}

func newRecords(ctx context.Context, name string, in *text.Reader, line int64) *records {
	r := &records{ctx: ctx, name: name, text: in, line: line, last: line}
	// Keys are checked where they become columns. A nested document may repeat one.
	r.json = jsontext.NewDecoder(r, jsontext.AllowDuplicateNames(true))
	return r
}

// Read feeds the decoder, which would hold a value of any size.
func (r *records) Read(p []byte) (int, error) {
	room := r.end + maxRecord + 1 - r.read
	if room <= 0 {
		return 0, errTooBig
	}
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := r.text.Read(p[:min(int64(len(p)), room+8)])
	r.read, r.failure = r.read+int64(n), err
	return n, err
}

func countLines(text []byte) int64 { return int64(bytes.Count(text, []byte{'\n'})) }

// next returns a valid object, which lasts until the next call, or io.EOF.
func (r *records) next() ([]byte, error) {
	for {
		kind, within := r.json.PeekKind(), r.json.StackDepth() > 0
		unread := r.json.UnreadBuffer()
		r.line = r.last + countLines(unread[:len(unread)-len(bytes.TrimLeft(unread, ", \t\r\n"))])
		var object []byte
		var err error
		switch {
		case kind == '[' && !within, kind == ']' && within:
			_, err = r.json.ReadToken()
			r.array = true
		case kind == '{' || kind == 0:
			object, err = r.json.ReadValue()
		default:
			err = errNotObject
		}
		if err != nil {
			return nil, r.explain(err)
		}
		if r.last, r.end = r.line+countLines(object), r.json.InputOffset(); kind != ']' {
			r.inner, r.opened = r.end, kind == '['
		}
		if object != nil {
			return object, nil
		}
	}
}

func (r *records) explain(err error) error {
	if undecoded, ok := errors.AsType[*text.DecodeError](err); ok {
		return fmt.Errorf("%s: %w", r.name, undecoded)
	}
	syntax, syntactic := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, errTooBig):
		return r.fail(errTooBig)
	case !syntactic && errors.Is(err, io.EOF):
		return io.EOF
	case !syntactic && errors.Is(err, r.failure):
		return store.Named(r.name, r.failure)
	case !syntactic:
		return r.fail(err)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return r.fail(errCutShort)
	case bytes.Count([]byte(syntax.JSONPointer), []byte{'/'}) > maxDepth:
		return r.fail(errTooDeep)
	}
	unread := r.json.UnreadBuffer()
	line := r.last + countLines(unread[:min(max(0, syntax.ByteOffset-r.json.InputOffset()), int64(len(unread)))])
	if line > r.line {
		return r.fail(fmt.Errorf("what starts here is not valid JSON: %w, in line %d", syntax.Err, line))
	}
	return r.fail(fmt.Errorf("it is not valid JSON: %w", syntax.Err))
}

func (r *records) fail(err error) error { return fmt.Errorf("%s, line %d: %w", r.name, r.line, err) }
