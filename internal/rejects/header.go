// Package rejects writes the files that hold a copy's bad rows, and reads them
// again as a source. Importing it registers rejects:PATH, and paths that end
// in .rejects.jsonl. docs/rejects.md describes the format.
package rejects

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
)

const (
	format = "decant rejects"
	// version changes when an older decant would misread a file.
	version = 1
	suffix  = ".rejects.jsonl"
	// maxLine is the most bytes of one line, as UTF-8.
	maxLine = 1 << 30
)

// A Table is where the rows of a file belong.
type Table struct {
	// Name has a Schema only if that is not the target's default.
	Name    catalog.Name `json:"table"`
	Columns []Column     `json:"columns"`
}

// A Column says how the values of one member of a row are read.
type Column struct {
	Name string `json:"name"`
	// Type is the target's own, for people.
	Type string       `json:"type"`
	Kind catalog.Kind `json:"kind"`
	// Prefers is Text or Decimal for a Dynamic column that turns numbers into text, or text into numbers.
	Prefers catalog.Kind `json:"prefers,omitempty"`
	// Field has its place and its type in a document, which a table of documents does not tell.
	Field *catalog.Column `json:"field,omitempty"`
	// Zone is that of moments without an offset, unless it is UTC.
	Zone string `json:"zone,omitempty"`
	// From converts the values that have the tag "source". inherited means that it is an earlier file's, and not this copy's way.
	From      *Origin `json:"from,omitempty"`
	inherited bool
	// Cleanup applies to each value without the tag "exact".
	Cleanup catalog.Cleanup `json:"cleanup,omitzero"`
	// Follows names the columns whose mending calls for this one's.
	Follows []string `json:"follows,omitzero"`
}

// Describe returns the table of a file for batches with these fields. It leaves out
// those that are no column of into, such as the engine's own numbers for its rows.
func Describe(name catalog.Name, into *catalog.Table, fields []batch.Field) *Table {
	t := &Table{Name: name}
	for _, f := range fields {
		declared := into.Column(f.Name)
		if declared == nil {
			continue
		}
		c := Column{Name: f.Name, Type: declared.Type.Native, Kind: f.Type.Kind}
		switch {
		case c.Kind != catalog.Dynamic:
		case declared.Type.Coerces:
			c.Prefers = catalog.Decimal
		case declared.Type.Kind == catalog.Text:
			c.Prefers = catalog.Text
		}
		t.Columns = append(t.Columns, c)
	}
	return t
}

// A header is the first line of a file. Its Run only serves Discard.
type header struct {
	Run   string `json:"run"`
	Table `json:",inline"`
}

// A file starts with its opening, and then sumDigits of a checksum over all that follows them.
const sumDigits = 8

func opening(run string) []byte {
	return fmt.Appendf(nil, `{"format":%q,"version":%d,"run":%s,"sum":"`, format, version, appendQuoted(nil, run))
}

// afterSum returns the rest of the first line.
func (t *Table) afterSum() ([]byte, error) {
	// A Field has dozens of members, of which few are set.
	fields := slices.ContainsFunc(t.Columns, func(c Column) bool { return c.Field != nil })
	members, err := json.Marshal(t, json.OmitZeroStructFields(fields))
	if err != nil {
		return nil, err
	}
	return fmt.Appendf(nil, "\",%s\n", members[1:]), nil
}

var errNoHeader = errors.New(`it is not the header of a reject file, which starts with {"format":"` + format + `": put that line back first, all on one line`)

func parseHeader(line []byte) (*header, error) {
	var start struct {
		Format  string `json:"format"`
		Version any    `json:"version"`
	}
	err := json.Unmarshal(line, &start)
	// Tools that rewrite the file may make it "1" or 1.0.
	switch written, _ := strconv.Atoi(fmt.Sprint(start.Version)); {
	case err != nil:
		return nil, fmt.Errorf("%w (%s)", errNoHeader, syntaxProblem(err))
	case start.Format != format || written < 1:
		return nil, errNoHeader
	case written > version:
		return nil, fmt.Errorf("the file has format version %d, but this decant reads only up to %d: load it with the decant that wrote it, or a newer one", written, version)
	}
	h := &header{}
	if err := json.Unmarshal(line, h); err != nil || h.Name.Name == "" || len(h.Columns) == 0 {
		return nil, errors.New(`the header lacks its "table" or its "columns": put it back as decant wrote it`)
	}
	seen := map[string]bool{}
	for _, c := range h.Columns {
		if c.Field != nil && !c.describesField(h.Columns) {
			return nil, fmt.Errorf(`the header has a wrong "field" for column %q: put it back as decant wrote it`, c.Name)
		}
		if c.From != nil && !c.From.sound() {
			return nil, fmt.Errorf(`the header has a wrong "from" for column %q: put it back as decant wrote it`, c.Name)
		}
		if seen[c.Name] || c.Kind == "" {
			return nil, fmt.Errorf(`the header has column %q twice, or without its "kind": put it back as decant wrote it`, c.Name)
		}
		seen[c.Name] = true
	}
	return h, nil
}

// describesField reports whether Field is one that a plan could have designed.
func (c Column) describesField(all []Column) bool {
	t, file := c.Field.Type, c.Field.File
	return (t.Kind == c.Kind || c.Kind == catalog.Dynamic) && (t.Kind == catalog.Array) == (t.Elem != nil) && (t.Elem == nil || t.Elem.Kind != catalog.Array) &&
		(t.Kind != catalog.Int || t.Width == 32 || t.Width == 64) && t.Scale >= 0 && t.Scale <= 6 && len(c.Field.Place()) > 0 &&
		(file == nil || file.ID == "" || slices.ContainsFunc(all, func(other Column) bool { return other.Name == file.ID }))
}

// source returns the type in which a column is offered. It promises nothing, so that every mended value is checked.
func (c Column) source() catalog.Type {
	t := catalog.Type{Kind: catalog.Text, Native: c.Type, Cells: true, Holds: catalog.NUL | catalog.Malformed}
	switch {
	case c.Kind == catalog.Dynamic:
		t.Kind, t.Loose = catalog.Dynamic, true
	case c.binary():
		t.Kind = catalog.Bytes
	case c.dated():
		t.Holds |= catalog.ZeroDates
	}
	return t
}

func (c Column) binary() bool { return c.Kind == catalog.Bytes || c.Kind == catalog.Geometry }
func (c Column) dated() bool  { return catalog.Type{Kind: c.Kind}.Dated() }
