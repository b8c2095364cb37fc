package csv

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/decantdb/decant/file/internal/chunking"
	"github.com/decantdb/decant/file/internal/text"
	"github.com/decantdb/decant/file/store"
)

// A file's layout is found from up to sampleRows rows, within the first maxSample bytes.
const (
	sampleRows = 100
	minSample  = 64 << 10
	maxSample  = 4 << 20
)

// A sample is the first lines of a file.
type sample struct {
	encoding text.Encoding
	text     []byte
	// from is where text starts, and whole means that the file ends with it.
	from  chunking.Position
	whole bool
}

// readSample reads the lines that follow the first skip.
func readSample(ctx context.Context, file store.Object, encoding text.Encoding, skip int) (*sample, error) {
	raw, err := file.Open(ctx, 0)
	if err != nil {
		return nil, err
	}
	defer raw.Close()
	decoded := text.NewReader(raw, encoding)
	lines := newScanner(decoded, syntax{}, chunking.Position{Line: 1}, maxRow)
	s := &sample{encoding: decoded.Encoding(), from: lines.Position}
	for count := 0; len(s.text) < minSample || count < sampleRows && len(s.text) < maxSample; {
		if err := errors.Join(lines.next(), ctx.Err()); err != nil {
			if s.whole = errors.Is(err, io.EOF); s.whole {
				break
			}
			return nil, err
		}
		if lines.start.Line <= int64(skip) {
			s.from = lines.Position
			continue
		}
		line := lines.cells[0].text
		if len(line) > maxSample {
			s.text = append(s.text, line[:maxSample]...)
			break
		}
		s.text, count = append(append(s.text, line...), lines.lineEnd...), count+1
	}
	return s, nil
}

// cutSeparator takes off the line sep=; in which Excel is told the delimiter, and returns that.
func (s *sample) cutSeparator() (delimiter string) {
	lines := newScanner(bytes.NewReader(s.text), syntax{}, s.from, maxRow)
	if lines.next() != nil {
		return ""
	}
	named, found := bytes.CutPrefix(bytes.Trim(lines.cells[0].text, `"`), []byte("sep="))
	if !found || len(named) != 1 {
		return ""
	}
	s.text, s.from = s.text[lines.Offset-s.from.Offset:], lines.Position
	return string(named)
}

// A row is one of a sample that is not blank.
type row struct {
	cells      []cell
	start, end chunking.Position
	lineEnd    string
	// apart means that a blank row comes before it.
	apart bool
}

// rows divides the sample. It returns those before an error too. A row that the sample may have cut short is left out.
func (s *sample) rows(in syntax) (rows []row, err error) {
	var source io.Reader = bytes.NewReader(s.text)
	if !s.whole {
		source = io.MultiReader(source, cut{})
	}
	scan := newScanner(source, in, s.from, maxRow)
	for apart := false; len(rows) < sampleRows; {
		if err := scan.next(); errors.Is(err, io.EOF) || errors.Is(err, errCut) {
			break
		} else if err != nil {
			return rows, err
		}
		if allBlank(scan.cells) {
			apart = true
			continue
		}
		r := row{cells: slices.Clone(scan.cells), start: scan.start, end: scan.Position, lineEnd: scan.lineEnd, apart: apart}
		for i, c := range r.cells {
			r.cells[i].text = bytes.Clone(c.text)
		}
		rows, apart = append(rows, r), false
	}
	return rows, nil
}

var errCut = errors.New("the sample ends")

type cut struct{}

func (cut) Read([]byte) (int, error) { return 0, errCut }

// line returns a row as it is written, without its line end.
func (s *sample) line(r row) []byte {
	return s.text[r.start.Offset-s.from.Offset : r.end.Offset-s.from.Offset-int64(len(r.lineEnd))]
}

// filled counts the cells that have text.
func (r row) filled() (n int) {
	for _, c := range r.cells {
		if len(bytes.TrimSpace(c.text)) > 0 {
			n++
		}
	}
	return n
}

// width counts the cells up to the last that is not blank.
func (r row) width() int {
	n := len(r.cells)
	for n > 0 && r.cells[n-1].blank() {
		n--
	}
	return n
}
