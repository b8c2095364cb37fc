package pack

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/format"
	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/job"
)

// A rowsOutput writes each piece of a table as one or more files of a format.
type rowsOutput struct {
	output
	format *format.Format

	mu sync.Mutex
	// pieces holds, by table and number, those that are written.
	pieces   []map[int][]*writtenPart
	warnings []string
}

// A writtenPart is a staged file of rows.
type writtenPart struct {
	file   *staged
	packer io.WriteCloser
	writer format.Writer
	rows   int64
	cells  cellWriter
}

func (o *rowsOutput) extension() string {
	if o.format.Text {
		return o.format.Extensions[0] + format.Packing(o.options.Compression)
	}
	return o.format.Extensions[0]
}

func (o *rowsOutput) startPart(ctx context.Context, t endpoint.ExportedTable, fields []batch.Field) (_ *writtenPart, err error) {
	p := &writtenPart{cells: cellWriter{stage: o.stage}}
	if p.file, err = o.stage.create(ctx); err != nil {
		return nil, err
	}
	if p.packer, err = store.Pack(p.file, "part"+o.extension()); err == nil {
		p.writer, err = o.format.NewWriter(ctx, p.packer, nil, o.options)
	}
	if err == nil {
		err = p.writer.Start(t.Table.Name.Name, fields)
	}
	if err != nil {
		return nil, p.end(err)
	}
	return p, nil
}

// end closes a part, or after a failure removes it.
func (p *writtenPart) end(err error) error {
	if p.writer != nil {
		err = cmp.Or(err, p.writer.Close())
	}
	if p.packer != nil {
		err = cmp.Or(err, p.packer.Close())
	}
	if p.writer, p.packer, err = nil, nil, p.cells.end(err); err != nil {
		p.file.upload.Abort()
		return err
	}
	return p.file.Close()
}

func (p *writtenPart) files() []*staged {
	if p.cells.file == nil {
		return []*staged{p.file}
	}
	return []*staged{p.file, p.cells.file}
}

func (o *rowsOutput) Write(ctx context.Context, table, piece int, rows endpoint.Batches) (written int64, err error) {
	t := o.export.Tables[table]
	sieve := newCellSieve(o.format, t.Fields, o.options)
	var parts []*writtenPart
	var open *writtenPart
	err = endpoint.Each(rows, func(b *batch.Batch) (err error) {
		b, odd := sieve.sift(b)
		for from := 0; from < b.Len(); {
			if open == nil {
				if open, err = o.startPart(ctx, t, sieve.fields); err != nil {
					return err
				}
			}
			to, err := open.writer.Write(b, from)
			if err != nil {
				return err
			}
			if odd, err = open.cells.write(ctx, odd, from, to, open.rows); err != nil {
				return err
			}
			open.rows, written = open.rows+int64(to-from), written+int64(to-from)
			if from = to; to < b.Len() {
				parts, err, open = append(parts, open), open.end(nil), nil
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	if open != nil {
		parts, err = append(parts, open), open.end(err)
	}
	if err != nil {
		for _, p := range parts {
			o.stage.drop(context.WithoutCancel(ctx), p.files()...)
		}
		return 0, err
	}
	o.keep(table, piece, parts)
	return written, nil
}

func (o *rowsOutput) keep(table, piece int, parts []*writtenPart) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.pieces[table] == nil {
		o.pieces[table] = map[int][]*writtenPart{}
	}
	o.pieces[table][piece] = parts
}

func (o *rowsOutput) Commit(ctx context.Context, _ []string) error {
	tables, parts := slices.Clone(o.export.Tables), make([][]*writtenPart, len(o.export.Tables))
	err := inParallel(ctx, len(tables), waitsAtOnce, func(ctx context.Context, i int) (err error) {
		tables[i].Fields = newCellSieve(o.format, tables[i].Fields, o.options).fields
		parts[i], err = o.partsOf(ctx, i, tables[i])
		return err
	})
	if err != nil {
		return err
	}
	var files []*staged
	for i, t := range tables {
		o.manifest.Tables = append(o.manifest.Tables, o.describe(t, parts[i]))
		for _, p := range parts[i] {
			files = append(files, p.files()...)
		}
	}
	return o.publish(ctx, files)
}

// partsOf returns the parts of a table in order. One without rows gets a file too, from which other programs learn its columns.
func (o *rowsOutput) partsOf(ctx context.Context, table int, t endpoint.ExportedTable) (parts []*writtenPart, _ error) {
	for _, piece := range slices.Sorted(maps.Keys(o.pieces[table])) {
		parts = append(parts, o.pieces[table][piece]...)
	}
	if parts != nil || o.export.Only == job.OnlySchema || o.export.Catalog.Tables[table].Hollow || len(t.Fields) == 0 {
		return parts, nil
	}
	empty, err := o.startPart(ctx, t, t.Fields)
	if err != nil {
		return nil, err
	}
	return []*writtenPart{empty}, empty.end(nil)
}

// describe names the files of a table.
func (o *rowsOutput) describe(t endpoint.ExportedTable, parts []*writtenPart) Table {
	table, stem := Table{Name: t.Table.Name, Columns: t.Fields, Parts: []Part{}}, o.stem(t.Table.Name)
	var cells int64
	for i, p := range parts {
		p.file.Path = partPath(stem, i, len(parts), o.extension())
		part := Part{Path: p.file.Path, Rows: p.rows}
		if p.cells.file != nil {
			part.Cells = partPath(stem, i, len(parts), ".cells.jsonl")
			p.cells.file.Path = part.Cells
		}
		table.Rows, table.Parts, cells = table.Rows+p.rows, append(table.Parts, part), cells+p.cells.count
	}
	if cells > 0 {
		o.warnings = append(o.warnings, fmt.Sprintf("%s has values that %s cannot hold (%d in all), such as a zero date, a decimal NaN or an array of several dimensions: "+
			"an import finds them beside its files, but other programs see NULL", table.Name, o.format.Name, cells))
	}
	return table
}

// Warnings is part of endpoint.Warner.
func (o *rowsOutput) Warnings() []string { return o.warnings }
