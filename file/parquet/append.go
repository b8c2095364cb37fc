package parquet

import (
	"fmt"
	"slices"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/endpoint"
)

// carryOver starts the file with the rows of the old one, whose order of columns and compression it keeps.
func (w *writer) carryOver(fields []batch.Field) error {
	old, err := openFile(w.ctx, w.old)
	if err != nil {
		return err
	}
	defer old.Close()
	kept, order, err := old.accept(fields)
	if err != nil {
		return fmt.Errorf("cannot append to %s: %w", w.old.Name(), err)
	}
	if codec, ok := old.codec(); ok && w.options.Compression == "" {
		w.codec = codec
	}
	if err := w.start(kept); err != nil {
		return err
	}
	rows, err := old.readAll(w.ctx, kept, endpoint.ReadRequest{Fields: kept})
	if err != nil {
		return err
	}
	defer rows.Close()
	err = endpoint.Each(rows, func(b *batch.Batch) error { return w.add(b, w.order, 0, b.Len()) })
	w.order = order
	return err
}

// accept returns the file's columns, in types that hold their old and their new values, and where each is among fields.
func (f *file) accept(fields []batch.Field) (kept []batch.Field, order []int, _ error) {
	for _, c := range f.columns {
		at := slices.IndexFunc(fields, func(f batch.Field) bool { return f.Name == c.name })
		if at < 0 {
			return nil, nil, fmt.Errorf("the new rows lack its column %q", c.name)
		}
		added := columnOf(nodeOf(fields[at]), 0, 0, new(int))
		added.retype(fields[at].Type)
		t, ok := merge(c.typ, added.typ)
		if !ok {
			return nil, nil, fmt.Errorf("its column %q is %s, and that of the new rows %s: --cast can change theirs", c.name, describe(c.typ), describe(added.typ))
		}
		kept, order = append(kept, batch.Field{Name: c.name, Type: t, NotNull: !c.optional && fields[at].NotNull}), append(order, at)
	}
	for _, field := range fields {
		if f.column(field.Name) == nil {
			return nil, nil, fmt.Errorf("it has no column %q", field.Name)
		}
	}
	return kept, order, nil
}
