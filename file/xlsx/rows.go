package xlsx

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// A row is valid until the next is read.
type row struct {
	// number counts from 1.
	number int
	cells  []cell
	// marked means that it has a cell with the markerFormat.
	marked bool
}

// rows streams a sheet. excelize's own iterator tells neither the type nor
// the style of a cell, and takes damaged XML for the end of the sheet.
type rows struct {
	row
	sheet   *sheet
	archive *archive
	xml     *tokens
	cache   *stringCache
	strings *sharedStrings

	column                  int
	texts, content, formula []byte

	// The rest is known at the end. merged, as far as it has room, marks the columns in which cells below the row mergedBelow are merged with others.
	merged      []bool
	mergedBelow int
	// dimension and end are places in the XML: the element that gives the sheet's size, and the
	// tag that ends its rows. If hollow, that is a start tag which closes itself.
	dimension, end span
	// prefix is that of the elements' names, with its colon.
	prefix         string
	closed, hollow bool
}

type span struct{ from, to int64 }

func (s *sheet) open(ctx context.Context, cache *stringCache) (*rows, error) {
	a, err := s.book.open(ctx)
	if err != nil {
		return nil, err
	}
	t, err := a.tokens(ctx, s.part)
	if err != nil {
		a.Close()
		return nil, fmt.Errorf("%s: %w", s, err)
	}
	return &rows{sheet: s, archive: a, xml: t, cache: cache}, nil
}

func (r *rows) Close() error { return errors.Join(r.xml.part.Close(), r.archive.Close()) }

// next reads the next row that is not empty, or returns io.EOF once the whole sheet has proved sound.
func (r *rows) next() error {
	for {
		r.xml.renew()
		from := r.xml.offset()
		token, err := r.xml.decoder.RawToken()
		at := span{from, r.xml.offset()}
		switch token := token.(type) {
		case nil:
			if errors.Is(err, io.EOF) {
				if r.closed {
					return io.EOF
				}
				err = errors.New("its XML is cut short")
			}
		case xml.StartElement:
			if token.Name.Local != "row" || r.closed {
				r.noteStart(token, at)
			} else if err = r.readRow(token); err == nil && (r.marked || len(r.cells) > 0) {
				return nil
			}
		case xml.EndElement:
			r.noteEnd(token, at)
		}
		if err != nil {
			return fmt.Errorf("%s, row %d: %w", r.sheet, r.number, err)
		}
	}
}

func (r *rows) noteStart(e xml.StartElement, at span) {
	switch e.Name.Local {
	case "dimension":
		r.dimension = at
	case "sheetData":
		if r.end = at; e.Name.Space != "" {
			r.prefix = e.Name.Space + ":"
		}
	case "mergeCell":
		first, last, _ := strings.Cut(attribute(e, "ref"), ":")
		if to, row, err := excelize.CellNameToCoordinates(last); err == nil && row > r.mergedBelow {
			for column := max(0, columnOf(first)); column < min(to, len(r.merged)); column++ {
				r.merged[column] = true
			}
		}
	}
}

func (r *rows) noteEnd(e xml.EndElement, at span) {
	switch e.Name.Local {
	case "dimension":
		r.dimension.to = at.to
	case "sheetData":
		if r.closed, r.hollow = true, at.to == at.from; !r.hollow {
			r.end = at
		}
	}
}

func (r *rows) readRow(start xml.StartElement) error {
	if given := attribute(start, "r"); given == "" {
		r.number++
	} else if n, _ := strconv.Atoi(given); n > r.number {
		r.number = n
	} else {
		return fmt.Errorf("the next row, %q, is out of order", given)
	}
	r.cells, r.texts, r.column, r.marked = r.cells[:0], r.texts[:0], -1, false
	for {
		if plain, ok := r.xml.plainCell(); ok {
			if err := r.addPlain(plain); err != nil {
				return err
			}
			continue
		}
		token, err := r.xml.next()
		switch token := token.(type) {
		case xml.StartElement:
			if token.Name.Local == "c" {
				err = r.readCell(token)
			}
		case xml.EndElement:
			if token.Name.Local == "row" {
				return nil
			}
		}
		if err != nil {
			return err
		}
	}
}

// filled returns a copy of the row with only those cells that show something.
func (r row) filled() row {
	r.cells = slices.DeleteFunc(slices.Clone(r.cells), cell.blank)
	for i, c := range r.cells {
		r.cells[i].text = slices.Clone(c.text)
	}
	return r
}

func (r row) shows() bool {
	return slices.ContainsFunc(r.cells, func(c cell) bool { return !c.blank() })
}
