package jsonl

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
)

// A splitter takes valid objects apart, and gives each key a position.
type splitter struct {
	keys      []string
	positions map[string]int
	// open lets further keys join. Otherwise they are passed over.
	open bool
	// values are those of the current object by position, as they are written, and nil for a missing key. given lists their positions.
	values [][]byte
	given  []int
	key    []byte
}

func newSplitter(keys []string) *splitter {
	s := &splitter{keys: keys, positions: map[string]int{}, values: make([][]byte, len(keys))}
	for i, key := range keys {
		s.positions[key] = i
	}
	return s
}

func (s *splitter) split(object []byte) error {
	for _, at := range s.given {
		s.values[at] = nil
	}
	s.given = s.given[:0]
	for rest, expected := skipSpace(object[1:]), 0; rest[0] != '}'; rest = skipSpace(rest) {
		size := stringSize(rest)
		key := unquote(&s.key, rest[:size])
		rest = skipSpace(rest[size:])
		size, depth := valueSize(rest)
		at, err := s.position(key, expected)
		switch {
		case err != nil:
			return err
		case depth > maxDepth:
			return errTooDeep
		case at < 0:
		case s.values[at] != nil:
			return fmt.Errorf("the object has the key %q twice: keep one of its values", key)
		default:
			s.values[at], s.given, expected = rest[:size], append(s.given, at), at+1
		}
		rest = rest[size:]
	}
	return nil
}

// position is -1 for a key that is passed over. Most objects have their keys in the same order.
func (s *splitter) position(key []byte, expected int) (int, error) {
	if expected < len(s.keys) && s.keys[expected] == string(key) {
		return expected, nil
	}
	switch at, known := s.positions[string(key)]; {
	case known:
		return at, nil
	case !s.open:
		return -1, nil
	case len(key) > maxKey:
		return 0, fmt.Errorf("a key is longer than decant's limit of %d bytes", maxKey)
	case len(s.keys) == maxKeys:
		return 0, fmt.Errorf("the objects have more different keys than decant's limit of %d columns: nest those that are data under one key", maxKeys)
	}
	s.positions[string(key)] = len(s.keys)
	s.keys, s.values = append(s.keys, string(key)), append(s.values, nil)
	return len(s.keys) - 1, nil
}

// skipSpace also skips the comma or colon between two values.
func skipSpace(text []byte) []byte {
	for text[0] <= ' ' || text[0] == ',' || text[0] == ':' {
		text = text[1:]
	}
	return text
}

func stringSize(text []byte) int {
	for end := 1; ; end++ {
		end += bytes.IndexByte(text[end:], '"')
		escapes := 0
		for text[end-1-escapes] == '\\' {
			escapes++
		}
		if escapes%2 == 0 {
			return end + 1
		}
	}
}

// valueSize measures the value that the rest of an object starts with.
func valueSize(text []byte) (size, deepest int) {
	for depth := 0; ; size++ {
		switch b := text[size]; {
		case b == '"':
			size += stringSize(text[size:]) - 1
		case b == '{' || b == '[':
			depth++
			deepest = max(deepest, depth)
		case depth == 0 && (b == ',' || b == '}' || b <= ' '):
			return size, deepest
		case b == '}' || b == ']':
			depth--
		}
	}
}

// unquote returns the text of a valid string, in buffer if it has escapes.
func unquote(buffer *[]byte, quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	*buffer, _ = jsontext.AppendUnquote((*buffer)[:0], quoted) // the decoder has checked it
	return *buffer
}
