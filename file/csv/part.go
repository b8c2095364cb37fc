package csv

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/decantdb/decant/file/internal/chunking"
	"github.com/decantdb/decant/file/internal/text"
	"github.com/decantdb/decant/file/store"
)

// A part is a file and its layout.
type part struct {
	file store.Object
	syntax
	encoding text.Encoding
	lineEnd  string
	// header holds the names as they are written, which are blank if there are none. It is nil for a file without rows.
	header []string
	headed bool
	// nullRows means that a row of only empty cells is one of NULLs.
	nullRows bool
	// cells is the number that a row has. Those beyond the header's are blank.
	cells int
	// data is where the rows start, and first are some of them.
	data  chunking.Position
	first []row
	// end is the offset at which a footer starts, or beyond the file.
	end int64
	// rowSize is the average in the sample.
	rowSize int64
	caveats []string
}

// examine finds the layout of a file from its first rows.
func (o *options) examine(ctx context.Context, file store.Object) (*part, error) {
	skip := 0
	if o.given.SkipLines != nil {
		skip = *o.given.SkipLines
	}
	if o.literal {
		return o.examineLiterally(ctx, file, skip)
	}
	s, err := readSample(ctx, file, o.encoding, skip)
	if err != nil {
		return nil, store.Named(file.Name(), err)
	}
	d := o.divide(s)
	p := &part{file: file, syntax: d.syntax, encoding: s.encoding, data: s.from, end: math.MaxInt64}
	switch {
	case len(d.rows) > 0:
	case d.err != nil:
		return nil, p.fail(d.err)
	case !s.whole:
		return nil, p.fail(fmt.Errorf("no row ends within its first %d MiB", maxSample>>20))
	default:
		return p, nil
	}
	top, below := d.rows[d.title], d.rows[d.title+1:]
	if p.headed = o.headed(); o.given.Header == nil && o.given.HeaderRows == nil && o.isData(top, below) {
		p.headed = false
		p.note("its first row looks like data, so it is loaded, into columns named column_1 and so on; if it names the columns, give --header")
	}
	if p.headed && bytes.IndexByte(s.line(top), 0) >= 0 {
		return nil, p.fail(fmt.Errorf("line %d has NUL characters: if it is text at all, name its encoding with --encoding, such as utf-16le", top.start.Line))
	}
	p.nullRows = o.given.Null != nil && o.null == "" || o.given.Null == nil && p.headed && o.marked(d)
	p.lineEnd, p.data, p.first = top.lineEnd, top.end, below
	if !p.headed {
		p.data, p.first = s.from, d.rows
	}
	p.rowSize = (d.rows[len(d.rows)-1].end.Offset - top.start.Offset) / int64(1+len(below))
	p.measure(top)
	p.explain(s, d)
	return p, nil
}

// measure counts the columns, without those that only a delimiter at the end of each line makes.
func (p *part) measure(top row) {
	width := max(1, top.width())
	for _, r := range p.first {
		width = max(width, min(r.width(), len(top.cells)))
	}
	p.header, p.cells = make([]string, width), len(top.cells)
	if p.headed {
		for i := range p.header {
			p.header[i] = string(top.cells[i].text)
		}
	} else if p.cells > width {
		p.header = make([]string, p.cells)
	}
	if len(p.first) > 0 {
		n := len(p.first[0].cells)
		if n > p.cells && !slices.ContainsFunc(p.first, func(r row) bool { return len(r.cells) != n || r.width() > width }) {
			p.cells = n
		}
	}
}

func (p *part) explain(s *sample, d *division) {
	if d.title > 0 {
		p.note("the lines above line %d are taken for a title and left out, from %.60q on; --skip-lines says where the header is",
			d.rows[d.title].start.Line, s.line(d.rows[0]))
	}
	if p.spaced {
		p.note("a space follows every delimiter, and is taken for no part of a value")
	}
	if p.delimiter == "" && slices.ContainsFunc(d.rows, func(r row) bool { return !r.cells[0].quoted && bytes.ContainsAny(r.cells[0].text, delimiters) }) {
		p.note("no delimiter divides its lines alike, so each is one value; otherwise give --delimiter and --skip-lines")
	}
}

func (p *part) note(format string, args ...any) {
	p.caveats = append(p.caveats, p.sentence(format, args...))
}

func (p *part) sentence(format string, args ...any) string {
	return fmt.Sprintf("In %s, %s.", p.file.Name(), fmt.Sprintf(format, args...))
}

// fail names the file in an error, unless it does so already.
func (p *part) fail(err error) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	return store.Named(p.file.Name(), err)
}

// seekable reports whether reading can start at any row.
func (p *part) seekable() bool { return p.file.Seekable() && p.encoding.UTF8() }

// scan returns a scanner from a row on, and what to close after it.
func (p *part) scan(ctx context.Context, from chunking.Position, limit int) (*scanner, io.Closer, error) {
	if p.seekable() {
		raw, err := p.file.Open(ctx, int64(p.encoding.MarkSize())+from.Offset)
		if err != nil {
			return nil, nil, err
		}
		return newScanner(text.Resume(watched{ctx, raw}, from.Line), p.syntax, from, limit), raw, nil
	}
	raw, err := p.file.Open(ctx, 0)
	if err != nil {
		return nil, nil, err
	}
	decoded := text.NewReader(watched{ctx, raw}, p.encoding)
	if _, err := io.CopyN(io.Discard, decoded, from.Offset); err != nil {
		return nil, nil, errors.Join(err, raw.Close())
	}
	return newScanner(decoded, p.syntax, from, limit), raw, nil
}

// watched ends reading when its context does.
type watched struct {
	ctx context.Context
	io.Reader
}

func (w watched) Read(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.Reader.Read(p)
}

// check refuses a row that has not the cells of the header.
func (p *part) check(s *scanner) error {
	n, width := len(s.cells), len(p.header)
	if n == width || n == p.cells && allBlank(s.cells[width:]) {
		return nil
	}
	model := "the header names"
	if !p.headed {
		model = "the first row has"
	}
	advice := "the row is incomplete, or --delimiter, --skip-lines or --footer-rows is needed"
	if n > width {
		advice = "a value with the delimiter in it needs quotes, or --delimiter or --skip-lines is needed"
	}
	if slices.ContainsFunc(s.cells, func(c cell) bool {
		return bytes.HasSuffix(c.text, []byte{'\\'}) || bytes.Contains(c.text, []byte(`\"`))
	}) {
		advice = `it has backslashes, so try --escape '\' as for Spark, or --format copy as for mysqldump --tab`
	}
	return fmt.Errorf("line %d has %s, but %s %d: %s", s.start.Line, count(int64(n), "cell"), model, width, advice)
}

func count(n int64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// locate returns the place in the header of each name, or else one that is missing. Unless
// all are there exactly, they are looked for among the columns' names, whatever their case.
func (p *part) locate(names []string) (places []int, missing string) {
	if places, _ = placesIn(p.header, names, func(name string) string { return name }); places != nil {
		return places, ""
	}
	return placesIn(text.Names(p.header), names, func(name string) string { return strings.ToLower(strings.TrimSpace(name)) })
}

func placesIn(header, names []string, key func(string) string) (places []int, missing string) {
	free := map[string]int{}
	for i, name := range slices.Backward(header) {
		free[key(name)] = i
	}
	places = make([]int, len(names))
	for i, name := range names {
		at, found := free[key(name)]
		if !found {
			return nil, name
		}
		places[i] = at
		delete(free, key(name))
	}
	return places, ""
}
