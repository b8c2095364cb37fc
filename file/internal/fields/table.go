package fields

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/format"
	"github.com/decantdb/decant/file/internal/chunking"
	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/internal/clause"
	"github.com/decantdb/decant/job"
)

type table struct {
	*options
	syntax    Syntax
	described *catalog.Table

	mu    sync.Mutex
	parts []*part
	// fields are those of the first part, and columns say how those are read that are settled.
	fields  []clause.Field
	columns map[string]*column
	// starts are where a chunk may start, once all rows have been seen.
	starts []chunking.Bound
}

// A part is a file and its layout.
type part struct {
	*File
	cutter Cutter
	// places holds the cell of each field.
	places map[string]int
	// tallies are those of the stretches that have been read.
	tallies []tally
}

// Open is format.Format.Open for a syntax, and for options that have passed Check.
func Open(ctx context.Context, name string, files []store.Object, given job.FileOptions, syntax Syntax) ([]format.Table, error) {
	o, err := optionsOf(given)
	if err != nil {
		return nil, err
	}
	t := &table{options: o, syntax: syntax, described: &catalog.Table{Name: catalog.Name{Name: name}}, fields: o.declared, columns: map[string]*column{}}
	for _, file := range files {
		if err := t.addPart(ctx, file); err != nil {
			return nil, store.Named(file.Name(), err)
		}
	}
	if t.described.Blank = t.fields == nil; t.described.Blank {
		if err := t.numberFields(ctx); err != nil {
			return nil, err
		}
	}
	for _, f := range t.fields {
		t.described.Columns = append(t.described.Columns, &catalog.Column{Name: f.Name, Type: catalog.Type{Kind: catalog.Text, Untyped: true}})
	}
	return []format.Table{t}, nil
}

func (t *table) addPart(ctx context.Context, file store.Object) error {
	f, err := t.openFile(ctx, file)
	if err != nil {
		return err
	}
	cutter, own, err := t.syntax.Lay(ctx, f, t.declared)
	switch {
	case err != nil:
		return err
	case t.declared != nil:
		own = t.declared
	case t.headed && own == nil:
		return nil // it is empty
	case t.fields == nil:
		t.fields = own
	}
	p := &part{File: f, cutter: cutter}
	if !p.locate(t.fields, own) {
		return fmt.Errorf("it has other fields than %s: the files of one table need the same", t.parts[0].object.Name())
	}
	size := max(0, file.Size()-f.origin-f.data.Offset)
	t.parts, t.described.Bytes, t.described.Rows = append(t.parts, p), t.described.Bytes+size, t.described.Rows+size/f.rowSize
	return nil
}

// locate finds the table's fields among the part's own: in their places, or else by their names in any case.
func (p *part) locate(fields, own []clause.Field) bool {
	p.places = make(map[string]int, len(fields))
	if len(own) != len(fields) {
		return false
	}
	for i, f := range fields {
		if own[i].Name != f.Name {
			if i = slices.IndexFunc(own, func(o clause.Field) bool { return strings.EqualFold(o.Name, f.Name) }); i < 0 {
				return false
			}
		}
		p.places[f.Name] = i
	}
	return true
}

// numberFields names as many fields as the first good row has, for a target that has no table to name them.
func (t *table) numberFields(ctx context.Context) error {
	width := 0
	for i := 0; i < len(t.parts) && width == 0; i++ {
		p := t.parts[i]
		err := p.Each(ctx, p.cutter, func(s *Scanner) bool {
			if s.Fault == nil {
				width = len(s.Cells)
			}
			return width == 0
		})
		if err != nil {
			return p.fail(err)
		}
	}
	t.fields = Named(make([]string, width))
	for _, p := range t.parts {
		p.locate(t.fields, t.fields)
	}
	return nil
}

// borrow makes the fields those of the target's table, which may show another layout.
func (t *table) borrow(ctx context.Context, fields []clause.Field) error {
	t.fields, t.starts = fields, nil
	for i, old := range t.parts {
		p := &part{File: old.File, cutter: old.cutter}
		if !p.Headed {
			var err error
			if p.cutter, _, err = t.syntax.Lay(ctx, p.File, fields); err != nil {
				return p.fail(err)
			}
		}
		p.locate(fields, fields)
		t.parts[i] = p
	}
	return nil
}

func (t *table) Describe() *catalog.Table { return t.described }

// field returns the one with that name.
func (t *table) field(name string) (clause.Field, error) {
	at := slices.IndexFunc(t.fields, func(f clause.Field) bool { return f.Name == name })
	if at < 0 {
		return clause.Field{}, fmt.Errorf("column %q %w", name, endpoint.ErrMissing)
	}
	return t.fields[at], nil
}

// nameOf names a part in messages about its rows, if the table has several.
func (t *table) nameOf(p *part) string {
	if len(t.parts) == 1 {
		return ""
	}
	return p.object.Name()
}
