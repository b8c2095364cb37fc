package parquet

import (
	"context"
	"fmt"
	"io"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/job"
	"github.com/decantdb/decant/value"
)

// readAheadBytes is what all columns together read of a file at a time, where their pages are smaller.
const readAheadBytes = 2 << 20

// A span is the row groups from <= i < to of a file.
type span struct {
	object   store.Object
	from, to int
	// constants are the columns that its folders give it: canonical text, or nil for NULL.
	constants map[string]*string
}

// A reader holds one page of each leaf column at a time.
type reader struct {
	ctx   context.Context
	batch *batch.Batch
	// spans are still to be opened.
	spans []span

	// file has the row groups group <= i < to still to be started, and rows left in the current one.
	file      *file
	borrowed  bool
	group, to int
	rows      int64
	columns   []columnReader
	constants []constant
	cursors   []*cursor
	err       error
}

type columnReader struct {
	*node
	into *batch.Column
	// A scalar has a cursor, and any other column is nested.
	cursor *cursor
	nested *assembler
}

// A constant is a column with one value, the cell of from, in all rows of a file.
type constant struct{ into, from *batch.Column }

func newConstant(into *batch.Column, text *string) constant {
	from := batch.NewColumn(into.Field)
	if text == nil {
		from.AppendNull()
	} else if err := value.ParserOf(into.Type)(from, []byte(*text)); err != nil {
		from.AppendBad(*text, err)
	}
	return constant{into, from}
}

func readBack(ctx context.Context, object store.Object, stored []batch.Field, request endpoint.ReadRequest, _ job.FileOptions) (endpoint.Reader, error) {
	f, err := openFile(ctx, object)
	if err != nil {
		return nil, err
	}
	r, err := f.readAll(ctx, stored, request)
	if err != nil {
		_ = f.Close()
		return nil, err
	}
	r.borrowed = false
	return r, nil
}

// readAll reads a file that was written with the stored fields, and leaves it open.
func (f *file) readAll(ctx context.Context, stored []batch.Field, request endpoint.ReadRequest) (*reader, error) {
	wanted := map[string]bool{}
	for _, field := range request.Fields {
		wanted[field.Name] = true
	}
	for _, field := range stored {
		if c := f.column(field.Name); c != nil && wanted[field.Name] && !c.retype(field.Type) {
			return nil, fmt.Errorf("%s: column %q is %s, not %s", f.name, c.name, describe(c.typ), nativeOf(field.Type))
		}
	}
	r := &reader{ctx: ctx, batch: request.NewBatch(), borrowed: true}
	return r, r.enter(f, span{to: len(f.footer.RowGroups)})
}

// enter goes on to some row groups of a file.
func (r *reader) enter(f *file, s span) error {
	r.file, r.group, r.to = f, s.from, s.to
	r.columns, r.constants = nil, nil
	if s.to > len(f.footer.RowGroups) {
		return fmt.Errorf("%s has changed", f.name)
	}
	for _, field := range r.batch.Columns {
		if text, ok := s.constants[field.Name]; ok {
			r.constants = append(r.constants, newConstant(field, text))
			continue
		}
		c := columnReader{node: f.column(field.Name), into: field}
		switch {
		case c.node == nil:
			return fmt.Errorf("%s: column %q %w", f.name, field.Name, endpoint.ErrMissing)
		case batch.LayoutOf(field.Type) != batch.LayoutOf(c.typ) || field.Type.Kind == catalog.Dynamic:
			return fmt.Errorf("%s: column %q is %s, and cannot be read as %s", f.name, c.name, c.typ, field.Type.Kind)
		case c.shape != scalarShape:
			c.nested = newAssembler(c.node)
		}
		r.columns = append(r.columns, c)
	}
	return nil
}

func (r *reader) Next() (*batch.Batch, error) {
	r.batch.Reset()
	if r.err == nil {
		r.err = r.ctx.Err()
	}
	for r.err == nil && !r.batch.Full() {
		switch {
		case r.rows > 0 || r.group < r.to:
			if err := r.readGroup(); err != nil {
				r.err = fmt.Errorf("%s: %w", r.file.name, err)
			}
		case len(r.spans) > 0:
			r.err = r.nextFile()
		case r.batch.Len() == 0:
			return nil, io.EOF
		default:
			return r.batch, nil
		}
	}
	if r.err != nil {
		return nil, r.err
	}
	return r.batch, nil
}

func (r *reader) nextFile() error {
	next := r.spans[0]
	r.spans = r.spans[1:]
	if err := r.Close(); err != nil {
		return err
	}
	f, err := openFile(r.ctx, next.object)
	if err != nil {
		return err
	}
	return r.enter(f, next)
}

// readGroup reads until the batch is full or a row group ends.
func (r *reader) readGroup() (err error) {
	defer survive(&err)
	if r.rows == 0 {
		if err := r.startGroup(); err != nil || r.rows == 0 {
			return err
		}
	}
	for b := r.batch; r.rows > 0 && !b.Full(); r.rows-- {
		row := 8 * len(r.constants)
		for _, c := range r.constants {
			c.into.AppendCells(c.from, 0, 1)
		}
		for _, c := range r.columns {
			size, err := c.read()
			if err != nil {
				return fmt.Errorf("row group %d, column %q: %w", r.group, c.name, err)
			}
			if row += size; row > endpoint.MaxRowBytes {
				return endpoint.ErrRowTooBig
			}
		}
		b.EndRow(max(row, 1))
	}
	for _, c := range r.cursors {
		if r.rows == 0 && (c.at < c.end || c.left > 0) {
			return fmt.Errorf("row group %d: %w", r.group, errUneven)
		}
	}
	return nil
}

func (c columnReader) read() (size int, _ error) {
	if c.nested != nil {
		return c.nested.read(c.into)
	}
	n, b, ok := c.cursor.take()
	if !ok {
		c.into.AppendNull()
		return 0, c.cursor.err
	}
	c.decode(c.into, n, b)
	return max(len(b), 8), nil
}

func (r *reader) startGroup() error {
	group := r.group
	r.group, r.rows, r.cursors = group+1, r.file.footer.RowGroups[group].NumRows, r.cursors[:0]
	if r.rows == 0 {
		return nil
	}
	leaves := 0
	for _, c := range r.columns {
		leaves += c.end - c.first
	}
	for i, c := range r.columns {
		first := len(r.cursors)
		for leaf := c.first; leaf < c.end; leaf++ {
			cursor, err := r.file.cursor(r.ctx, group, leaf, int64(readAheadBytes/leaves))
			if err != nil {
				return fmt.Errorf("row group %d, column %q: %w", r.group, c.name, err)
			}
			r.cursors = append(r.cursors, cursor)
		}
		if r.columns[i].cursor = r.cursors[first]; c.nested != nil {
			c.nested.cursors = r.cursors[first:]
		}
	}
	return nil
}

func (r *reader) Close() error {
	f := r.file
	if r.file = nil; f == nil || r.borrowed {
		return nil
	}
	return f.Close()
}
