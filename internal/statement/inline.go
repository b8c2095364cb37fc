package statement

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
)

var (
	copiesIn = regexp.MustCompile(`(?is)^COPY\s+` + Qualified + `\s*(\(.*\)\s*)?FROM\s+STDIN\b`)

	errNoRows = errors.New(`the rows of COPY FROM STDIN must start on the next line of the script, and end with \. on a line of its own`)
)

// Rows returns the lines that follow the last statement as its data, or nil if it takes none. They must be read to their end.
func (s *Scanner) Rows(last Statement) (io.Reader, error) {
	if !s.Lexis.InlineRows || !copiesIn.MatchString(last.SQL) {
		return nil, nil
	}
	s.text = s.text[:0]
	err := s.restOfLine()
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if rest := bytes.TrimSpace(s.text); len(s.ahead(1)) == 0 || len(rest) > 0 && !bytes.HasPrefix(rest, []byte("--")) {
		return nil, errNoRows
	}
	s.blank = true
	return &inlineRows{script: s}, nil
}

type inlineRows struct {
	script *Scanner
	// rest is what is left of a piece of a line, and within means that more of that line follows.
	rest   []byte
	within bool
	err    error
}

func (r *inlineRows) Read(p []byte) (n int, _ error) {
	for n < len(p) && (len(r.rest) > 0 || r.err == nil) {
		if len(r.rest) == 0 {
			r.fill()
		}
		copied := copy(p[n:], r.rest)
		n, r.rest = n+copied, r.rest[copied:]
	}
	if n > 0 {
		return n, nil
	}
	return 0, r.err
}

func (r *inlineRows) fill() {
	piece, err := r.script.in.ReadSlice('\n')
	starts := !r.within
	if r.within = errors.Is(err, bufio.ErrBufferFull); err == nil {
		r.script.line++
	}
	switch {
	case starts && string(bytes.TrimRight(piece, "\r\n")) == `\.`:
		r.err = io.EOF
	case errors.Is(err, io.EOF): // a script that is cut short must not pass for a whole one
		r.err = errNoRows
	case err != nil && !r.within:
		r.err = err
	default:
		r.rest = piece
	}
}
