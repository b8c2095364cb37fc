package csv

import (
	"context"
	"fmt"
	"sync"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/file/format"
	"github.com/decantdb/decant/file/internal/fields"
	"github.com/decantdb/decant/file/internal/notation"
	"github.com/decantdb/decant/file/internal/text"
	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/job"
)

// maxCaveats is the most that are told of a table's files.
const maxCaveats = 10

type table struct {
	*options
	described *catalog.Table
	parts     []*part
	// places holds, for each part, the cell of each column.
	places  [][]int
	columns map[string]int

	mu       sync.Mutex
	readings map[string]*notation.Reading
	// surveys has one for each part, once the table is settled.
	surveys []survey
}

func (d dialect) open(ctx context.Context, name string, files []store.Object, given job.FileOptions) ([]format.Table, error) {
	if given.Conventions == job.Pgloader {
		declared, err := d.declaration(given)
		if err != nil {
			return nil, err
		}
		return fields.Open(ctx, name, files, given, declared)
	}
	o, err := d.options(given)
	if err != nil {
		return nil, err
	}
	if o.literal {
		if files, err = store.Sniff(ctx, files, given.MaxUnpacked); err != nil {
			return nil, err
		}
	}
	t := &table{options: o, described: &catalog.Table{Name: catalog.Name{Name: name}}, columns: map[string]int{}, readings: map[string]*notation.Reading{}}
	var names []string
	for _, file := range files {
		p, err := o.examine(ctx, file)
		if err != nil {
			return nil, err
		} else if p.header == nil {
			continue
		}
		if err := o.cutMargins(ctx, p); err != nil {
			return nil, p.fail(err)
		}
		if p.first = nil; names == nil {
			names = text.Names(p.header)
		}
		places, missing := p.locate(names)
		switch {
		case places == nil:
			return nil, fmt.Errorf("%s has no column %q, which %s has: the files of one table need the same columns", file.Name(), missing, t.parts[0].file.Name())
		case len(p.header) > len(names):
			return nil, fmt.Errorf("%s has %d columns, but %s has %d: the files of one table need the same columns", file.Name(), len(p.header), t.parts[0].file.Name(), len(names))
		}
		t.parts, t.places = append(t.parts, p), append(t.places, places)
		t.described.Bytes += file.Size()
		t.described.Rows += max(0, file.Size()-p.data.Offset) / max(1, p.rowSize)
	}
	if names == nil && o.literal {
		return []format.Table{format.Blank(name)}, nil
	} else if names == nil {
		return nil, fmt.Errorf("%s is empty: it has neither a header nor rows", files[0].Name())
	} else if err := o.style.Fits(len(names)); err != nil {
		return nil, err
	}
	t.described.Nameless = o.literal
	for i, name := range names {
		t.columns[name] = i
		t.described.Columns = append(t.described.Columns, &catalog.Column{Name: name, Type: catalog.Type{Kind: catalog.Text, Untyped: true}})
	}
	return []format.Table{t}, nil
}

func (t *table) Describe() *catalog.Table { return t.described }

// Caveats tells of empty rows only once the table is settled.
func (t *table) Caveats() (caveats []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for i, p := range t.parts {
		caveats = append(caveats, p.caveats...)
		if t.surveys == nil {
			continue
		}
		if s := t.surveys[i]; len(p.header) == 1 && s.trailing > 0 {
			caveats = append(caveats, p.sentence("%s left out at the end; --null '' makes such lines NULL", are(s.trailing, "empty line")))
		} else if len(p.header) > 1 && s.hollow > 0 {
			caveats = append(caveats, p.sentence("%s left out for having only delimiters; --null '' loads such rows as NULLs", are(s.hollow, "row")))
		}
	}
	for _, c := range t.described.Columns {
		if r := t.readings[c.Name]; r != nil && r.Stray {
			caveats = append(caveats, fmt.Sprintf("In table %s, column %q has values of one type, but %s.", t.described.Name, c.Name, r.Profile.Note))
		}
	}
	if more := len(caveats) - maxCaveats; more > 0 {
		caveats = append(caveats[:maxCaveats], fmt.Sprintf("Of the files of %s, %s not shown.", t.described.Name, are(int64(more), "further remark")))
	}
	return caveats
}

func are(n int64, noun string) string {
	if n == 1 {
		return count(n, noun) + " is"
	}
	return count(n, noun) + " are"
}

// skips reports whether a row is no data. In a file of one column, an empty line is NULL.
func (o *options) skips(p *part, cells []cell) bool {
	if o.literal {
		return emptyLine(cells)
	}
	if first := cells[0].text; len(first) > 0 && first[0]-'!' <= '~'-'!' || !allBlank(cells) {
		return false
	}
	if len(p.header) == 1 {
		return len(cells) > 1 || o.null != ""
	}
	return !p.nullRows || len(cells) == 1
}

func (o *options) isNull(c *cell) bool {
	return len(c.text) == len(o.null) && (!c.quoted || o.literal) && string(c.text) == o.null
}

// fileOf names a part in messages about its cells, if the table has several.
func (t *table) fileOf(p *part) string {
	if len(t.parts) == 1 {
		return ""
	}
	return p.file.Name()
}
