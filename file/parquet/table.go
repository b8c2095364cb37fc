package parquet

import (
	"context"
	"fmt"
	"strconv"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/format"
	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/job"
)

// A table is files with the same columns. Its row groups are numbered through, from 0.
type table struct {
	described *catalog.Table
	parts     []span
	// sizes has the unpacked size of each row group.
	sizes []int64
}

func open(ctx context.Context, name string, parts []store.Object, _ job.FileOptions) ([]format.Table, error) {
	t := &table{described: &catalog.Table{Name: catalog.Name{Name: name}}}
	for _, part := range parts {
		f, err := openFile(ctx, part)
		if err != nil {
			return nil, err
		}
		if err := f.Close(); err != nil {
			return nil, err
		}
		if err := t.addColumns(f); err != nil {
			return nil, fmt.Errorf("%s does not have the columns of %s: %w", f.name, parts[0].Name(), err)
		}
		t.parts = append(t.parts, span{part, 0, len(f.footer.RowGroups), map[string]*string{}})
		t.described.Rows += f.footer.NumRows
		for _, group := range f.footer.RowGroups {
			size := min(max(group.TotalByteSize, 1), 1<<40)
			t.sizes, t.described.Bytes = append(t.sizes, size), t.described.Bytes+size
		}
	}
	return []format.Table{t}, nil
}

func (t *table) addColumns(f *file) error {
	if len(t.parts) == 0 {
		for _, c := range f.columns {
			t.described.Columns = append(t.described.Columns, &catalog.Column{Name: c.name, Type: c.typ, NotNull: !c.optional})
		}
		return nil
	}
	for _, column := range t.described.Columns {
		c := f.column(column.Name)
		if c == nil {
			return fmt.Errorf("it lacks %q", column.Name)
		}
		merged, ok := merge(column.Type, c.typ)
		if !ok {
			return fmt.Errorf("its %q is %s, not %s", c.name, describe(c.typ), describe(column.Type))
		}
		column.Type, column.NotNull = merged, column.NotNull && !c.optional
	}
	for i := 0; len(f.columns) > len(t.described.Columns); i++ {
		if name := f.columns[i].name; t.described.Column(name) == nil {
			return fmt.Errorf("it also has %q", name)
		}
	}
	return nil
}

func (t *table) Describe() *catalog.Table { return t.described }

// AddColumn is format.Partitioned.
func (t *table) AddColumn(c *catalog.Column, values []*string) {
	t.described.Columns = append(t.described.Columns, c)
	for i, part := range t.parts {
		part.constants[c.Name] = values[i]
	}
}

// Split cuts between row groups.
func (t *table) Split(_ context.Context, chunks int) (cut []endpoint.Chunk, _ error) {
	share := t.described.Bytes / int64(max(chunks, 1))
	var from string
	var before int64
	for i, size := range t.sizes {
		if i > 0 && len(cut)+1 < chunks && before+size/2 >= share*int64(len(cut)+1) {
			cut = append(cut, endpoint.Chunk{By: "row group", From: from, To: strconv.Itoa(i)})
			from = strconv.Itoa(i)
		}
		before += size
	}
	if cut == nil {
		return nil, nil
	}
	return append(cut, endpoint.Chunk{By: "row group", From: from}), nil
}

func (t *table) Read(ctx context.Context, request endpoint.ReadRequest) (endpoint.Reader, error) {
	bounds := [2]int{0, len(t.sizes)}
	for i, text := range [2]string{request.Chunk.From, request.Chunk.To} {
		if text != "" {
			var err error
			if bounds[i], err = strconv.Atoi(text); err != nil {
				return nil, fmt.Errorf("%q is not a row group", text)
			}
		}
	}
	r, first := &reader{ctx: ctx, batch: request.NewBatch()}, 0
	for _, part := range t.parts {
		if from, to := max(bounds[0]-first, 0), min(bounds[1]-first, part.to); from < to {
			r.spans = append(r.spans, span{part.object, from, to, part.constants})
		}
		first += part.to
	}
	return r, nil
}
