package copytext

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/format"
	"github.com/decantdb/decant/file/internal/chunking"
	"github.com/decantdb/decant/file/internal/fields"
	"github.com/decantdb/decant/file/internal/notation"
	"github.com/decantdb/decant/file/internal/text"
	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/job"
)

var canonical = notation.Options{Canonical: true}

type table struct {
	described *catalog.Table
	names     []string
	parts     []*part

	mu       sync.Mutex
	readings map[string]*notation.Reading
	// starts are where a chunk may start, as Settle has found.
	starts []chunking.Bound
}

func open(ctx context.Context, name string, files []store.Object, given job.FileOptions) ([]format.Table, error) {
	o, err := optionsOf(given)
	if err != nil {
		return nil, err
	} else if given.Conventions == job.Pgloader {
		return fields.Open(ctx, name, files, given, o)
	}
	t := &table{described: &catalog.Table{Name: catalog.Name{Name: name}, Nameless: !o.header}, readings: map[string]*notation.Reading{}}
	for _, file := range files {
		p, err := examine(ctx, file, o, maxRow)
		switch {
		case err != nil:
			return nil, err
		case p.names == nil:
			continue
		case t.parts != nil && !slices.Equal(p.names, t.parts[0].names):
			return nil, fmt.Errorf("%s has other columns than %s: the files of one table need the same, in the same order", file.Name(), t.parts[0].file.Name())
		}
		t.parts = append(t.parts, p)
		t.described.Bytes += file.Size()
		t.described.Rows += max(0, file.Size()-p.data.Offset) / p.rowSize
	}
	if t.parts == nil && !o.header {
		return []format.Table{format.Blank(name)}, nil
	} else if t.parts == nil {
		return nil, fmt.Errorf("%s is empty: it has neither a header nor rows", files[0].Name())
	}
	t.names = text.Names(t.parts[0].names)
	for _, name := range t.names {
		t.described.Columns = append(t.described.Columns, &catalog.Column{Name: name, Type: catalog.Type{Kind: catalog.Text, Untyped: true}})
	}
	return []format.Table{t}, nil
}

func (t *table) Describe() *catalog.Table { return t.described }

// locate returns the position of each field among the names.
func locate(fields []batch.Field, names []string) ([]int, error) {
	places := make([]int, len(fields))
	for i, f := range fields {
		if places[i] = slices.Index(names, f.Name); places[i] < 0 {
			return nil, fmt.Errorf("column %q %w", f.Name, endpoint.ErrMissing)
		}
	}
	return places, nil
}

// A survey gathers what the cells of a column are like.
type survey struct {
	*notation.Column
	// bytea sees the same cells for as long as the type is open and they all look like bytes.
	bytea  *notation.Column
	filled bool
}

func (s *survey) add(c *cell, line int64, wanted catalog.Kind) {
	switch {
	case c.null:
		if s.AddNull(); s.bytea != nil {
			s.bytea.AddNull()
		}
	case len(c.value) == 0 && wanted == "":
		// Only text can be empty. Package notation would take it for NULL, so it gets a cell that is nothing but text.
		s.Add([]byte("?"), line)
		s.bytea = nil
	case !c.malformed || wanted == catalog.Bytes:
		s.Add(c.value, line)
		if s.filled = true; s.bytea != nil && isBytea(c.value) {
			s.bytea.Add(c.value, line)
		} else {
			s.bytea = nil
		}
	}
}

func (t *table) Settle(ctx context.Context, wanted []batch.Field, _ int) ([]*catalog.Profile, error) {
	places, err := locate(wanted, t.names)
	if err != nil {
		return nil, err
	}
	surveys := make([]survey, len(wanted))
	for i, f := range wanted {
		if surveys[i].Column = notation.NewColumn(f, canonical); f.Type.Kind == "" {
			surveys[i].bytea = notation.NewColumn(batch.Field{Name: f.Name, Type: catalog.Type{Kind: catalog.Bytes}}, canonical)
		}
	}
	starts, err := t.walk(ctx, func(rows *scanner) {
		for i := range surveys {
			surveys[i].add(&rows.cells[places[i]], rows.start.Line, wanted[i].Type.Kind)
		}
	})
	if err != nil {
		return nil, err
	}
	columns := make([]*notation.Column, len(surveys))
	for i, s := range surveys {
		if columns[i] = s.Column; s.filled && s.bytea != nil {
			columns[i] = s.bytea
		}
	}
	readings, err := notation.Settle(columns)
	if err != nil {
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.starts = starts
	profiles := make([]*catalog.Profile, len(wanted))
	for i, r := range readings {
		t.readings[wanted[i].Name], profiles[i] = r, new(*r.Profile)
	}
	return profiles, nil
}

// walk visits every row, and returns evenly spread bounds.
func (t *table) walk(ctx context.Context, visit func(*scanner)) (starts []chunking.Bound, err error) {
	step, since := max(t.described.Bytes/maxBounds, 1), int64(0)
	for i, p := range t.parts {
		rows, file, err := p.scan(ctx, p.data)
		if err != nil {
			return nil, err
		}
		for err = p.next(rows); err == nil; err = p.next(rows) {
			if since >= step && (rows.start == p.data || p.seekable()) {
				if starts, since = append(starts, rows.start.In(i)), 0; ctx.Err() != nil {
					err = ctx.Err()
					break
				}
			}
			since += rows.Offset - rows.start.Offset
			visit(rows)
		}
		if file.Close(); !errors.Is(err, io.EOF) {
			return nil, err
		}
	}
	return starts, nil
}
