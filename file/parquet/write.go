package parquet

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/file/format"
	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/job"
)

const (
	// A page is sealed when it has pageBytes, and all are when they have openBytes together.
	pageBytes = 128 << 10
	openBytes = 2 << 20
	// A column's dictionary has up to dictionaryBytes, and all have dictionariesBytes together.
	dictionaryBytes, dictionariesBytes = 256 << 10, 4 << 20
	// A row group ends with the first of these: its size in the file, which is what a writer holds back, its size unpacked, and its rows.
	groupBytes, groupUnpacked, groupRows = 8 << 20, 128 << 20, 1 << 20

	createdBy = "decant"
	// typesKey is where the footer has the fields that the file was written with, as JSON.
	typesKey = "decant.fields"
)

type writer struct {
	ctx     context.Context
	out     *bufio.Writer
	old     store.Object
	options job.FileOptions

	codec   compress.Compression
	footer  *metadata.FileMetaDataBuilder
	columns []*columnWriter
	// order gives each column's position in the batches.
	order []int

	// offset is the size of the row groups that have been written. rows are those of the next.
	offset       int64
	groups, rows int
	// fixedBytes is the most that the footer takes without row groups, and groupOverhead what one adds, with a page and a dictionary for each column.
	fixedBytes, groupOverhead int64
	// err makes sure that a file which lacks something gets no footer.
	err error
}

func newWriter(ctx context.Context, w io.Writer, old store.Object, o job.FileOptions) (format.Writer, error) {
	codec, ok := codecs[o.Compression]
	if !ok {
		return nil, job.Usagef("Parquet has no compression %q", o.Compression)
	}
	return &writer{ctx: ctx, out: bufio.NewWriterSize(w, 64<<10), old: old, options: o, codec: codec}, nil
}

func (w *writer) Start(_ string, fields []batch.Field) error {
	if w.old != nil {
		w.err = w.carryOver(fields)
	} else {
		w.err = w.start(fields)
	}
	return w.err
}

func (w *writer) start(fields []batch.Field) error {
	if len(fields) > maxColumns {
		return fmt.Errorf("a Parquet file has at most %d columns", maxColumns)
	}
	types, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	w.fixedBytes, w.groupOverhead = int64(len(types))+128, 48
	var nodes schema.FieldList
	for i, f := range fields {
		if f.Type.Kind == catalog.Dynamic || f.Type.Kind == catalog.Raw {
			return fmt.Errorf("column %q: Parquet has no type for %s cells", f.Name, f.Type.Kind)
		}
		column := newColumnWriter(f, w.codec, min(dictionaryBytes, dictionariesBytes/len(fields)))
		nodes, w.columns, w.order = append(nodes, nodeOf(f)), append(w.columns, column), append(w.order, i)
		w.fixedBytes, w.groupOverhead = w.fixedBytes+int64(len(f.Name))+64, w.groupOverhead+int64(len(f.Name))+288
	}
	root, err := schema.NewGroupNode("schema", pq.Repetitions.Required, nodes, -1)
	if err != nil {
		return err
	}
	properties := pq.NewWriterProperties(pq.WithCompression(w.codec), pq.WithCreatedBy(createdBy))
	w.footer = metadata.NewFileMetadataBuilder(schema.NewSchema(root), properties, nil)
	if err := w.footer.AppendKeyValueMetadata(typesKey, string(types)); err != nil {
		return err
	}
	return w.emit([]byte(magic))
}

func (w *writer) emit(data []byte) error {
	w.offset += int64(len(data))
	_, err := w.out.Write(data)
	return err
}

func (w *writer) Write(b *batch.Batch, from int) (int, error) {
	for from < b.Len() && w.err == nil {
		to := w.fitting(b, from)
		if open, packing, _ := w.held(); to == from && open+packing > 0 {
			// Only compression tells how much room is left. A last sliver is not worth more pages.
			if w.err = w.packAll(); w.room() > w.options.MaxFileSize/64 {
				to = w.fitting(b, from)
			}
		}
		if to == from && w.groups+w.rows > 0 || w.err != nil {
			break
		}
		to = max(to, from+1)
		w.err, from = w.add(b, w.order, from, to), to
	}
	return from, w.err
}

// held returns the sizes of the pages that are open, that are being packed, and that are packed.
func (w *writer) held() (open, packing int64, done sizes) {
	for _, c := range w.columns {
		open, packing, done = open+int64(c.size()), packing+int64(c.packing), sizes{done.unpacked + c.held.unpacked, done.packed + c.held.packed}
	}
	return open, packing, done
}

// room is what MaxFileSize leaves for more rows, if the open pages do not shrink.
func (w *writer) room() int64 {
	if w.options.MaxFileSize <= 0 {
		return math.MaxInt64
	}
	open, packing, done := w.held()
	return w.options.MaxFileSize - w.offset - open - packing - done.packed - w.fixedBytes - int64(w.groups+1)*w.groupOverhead
}

// fitting returns the end of the rows for which there is room.
func (w *writer) fitting(b *batch.Batch, from int) int {
	room, all := w.room(), 0
	for i, column := range w.columns {
		all += column.bound(b.Len(), len(b.Columns[w.order[i]].Data()))
	}
	if int64(all) <= room {
		return b.Len()
	}
	for row := from; row < b.Len(); row++ {
		for i, column := range w.columns {
			text := 0
			if c := b.Columns[w.order[i]]; batch.LayoutOf(c.Type) == batch.LayoutBytes {
				text = len(c.Bytes(row))
			}
			room -= int64(column.bound(1, text))
		}
		if room < 0 {
			return row
		}
	}
	return b.Len()
}

func (w *writer) add(b *batch.Batch, order []int, from, to int) error {
	for i, c := range w.columns {
		err := c.add(b.Columns[order[i]], from, to)
		if err == nil && c.size() >= pageBytes {
			err = c.seal()
		}
		if err != nil {
			return fmt.Errorf("column %q: %w", c.name, err)
		}
	}
	w.rows += to - from
	switch open, _, done := w.held(); {
	case done.packed >= groupBytes || done.unpacked >= groupUnpacked || w.rows >= groupRows:
		return w.endGroup()
	case open >= openBytes:
		return w.each((*columnWriter).seal)
	}
	return nil
}

func (w *writer) each(do func(*columnWriter) error) error {
	for _, c := range w.columns {
		if err := do(c); err != nil {
			return fmt.Errorf("column %q: %w", c.name, err)
		}
	}
	return nil
}

func (w *writer) packAll() error {
	if err := w.each((*columnWriter).seal); err != nil {
		return err
	}
	return w.each((*columnWriter).wait)
}

func (w *writer) endGroup() error {
	if err := w.packAll(); err != nil || w.rows == 0 {
		return err
	}
	group := w.footer.AppendRowGroup()
	group.SetNumRows(w.rows)
	for _, c := range w.columns {
		if err := c.chunk.finish(group.NextColumnChunk(), w.offset); err != nil {
			return err
		}
		for _, piece := range c.chunk.pieces {
			if err := w.emit(piece); err != nil {
				return err
			}
		}
		c.chunk.reset()
		c.held = sizes{}
	}
	w.groups, w.rows = w.groups+1, 0
	return group.Finish(0, int16(min(w.groups-1, math.MaxInt16)))
}

func (w *writer) Close() error {
	if w.err != nil || w.footer == nil {
		return w.err
	}
	defer func() { w.footer = nil }()
	if err := w.endGroup(); err != nil {
		return err
	}
	footer, err := w.footer.Finish()
	if err != nil {
		return err
	}
	size, err := footer.WriteTo(w.out, nil)
	if err != nil {
		return err
	}
	if size > maxFooterBytes {
		return fmt.Errorf("the footer passes decant's limit of %d MiB: write a package with --max-file-size", maxFooterBytes>>20)
	}
	if err := w.emit(append(le.AppendUint32(nil, uint32(size)), magic...)); err != nil {
		return err
	}
	return w.out.Flush()
}
