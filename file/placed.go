package file

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/format"
	"github.com/decantdb/decant/file/pack"
	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/job"
)

// anySize lets a target be read back however well its rows have packed.
const anySize = 1 << 62

// A placed file is written under a hidden name beside its own, and then renamed.
type placed struct {
	*single
	// stored is its name in its folder.
	stored string
}

func (p *placed) Close() error { return p.folder.Close() }

func (p *placed) find(ctx context.Context) (store.Object, error) {
	found, err := p.folder.Find(ctx, p.stored)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return found, err
}

func (p *placed) Occupied(ctx context.Context, mode job.IfExists) (bool, error) {
	old, err := p.find(ctx)
	if old != nil && mode.Keyed() {
		return true, job.Usagef("--if-exists %s needs a database, which can find rows by their key; a file can be replaced or appended to", mode)
	}
	return old != nil, err
}

// Others is part of endpoint.Container. Appending keeps all sheets, and the one file of an archive whatever its name.
func (p *placed) Others(ctx context.Context, tables []endpoint.ExportedTable, mode job.IfExists) ([]string, error) {
	old, err := p.find(ctx)
	if old == nil || old.Size() == 0 {
		return nil, err
	}
	members, all, err := store.OtherMembers(ctx, old, p.name)
	switch {
	case err != nil || mode == job.Append && all <= 1:
		return nil, err
	case members != nil || !p.format.Sheets || mode == job.Append:
		return each("file", members), nil
	}
	if old, err = store.UnpackAs(old, p.name, anySize); err != nil {
		return nil, err
	}
	var names []string
	for _, t := range tables {
		names = append(names, t.Table.Name.Name)
	}
	o := p.options
	o.MaxUnpacked = anySize
	sheets, err := p.format.OtherSheets(ctx, old, names, o)
	return each("sheet", sheets), err
}

func each(kind string, names []string) (described []string) {
	for _, name := range names {
		described = append(described, fmt.Sprintf("%s %q", kind, name))
	}
	return described
}

func (p *placed) Start(ctx context.Context, export endpoint.Export) (endpoint.Output, error) {
	hidden := fmt.Sprintf("%s-%.4x", pack.Unfinished, sha256.Sum256([]byte(p.stored)))
	left, err := p.folder.List(ctx, hidden)
	if err == nil {
		err = p.folder.Remove(ctx, left...)
	}
	var old, carried store.Object
	if err == nil {
		old, err = p.find(ctx)
	}
	if err == nil && old != nil && export.Mode == job.Append && old.Size() > 0 {
		carried, err = store.UnpackAs(old, p.name, anySize)
	}
	if err != nil {
		return nil, err
	}
	temporary := hidden + "/" + strings.ToLower(rand.Text()[:8])
	upload, err := p.folder.Create(ctx, temporary)
	if err != nil {
		return nil, err
	}
	o := &output{
		tables: export.Tables,
		publish: func(ctx context.Context) error {
			if err := upload.Close(); err != nil {
				return err
			}
			return p.move(ctx, temporary, old, export.Mode)
		},
		discard: func(ctx context.Context) error {
			upload.Abort()
			return p.folder.Remove(ctx, temporary)
		},
	}
	return o, o.open(ctx, p.single, upload, carried)
}

// move gives the finished file its name, unless another has come to have that which the mode says nothing about.
func (p *placed) move(ctx context.Context, temporary string, old store.Object, mode job.IfExists) error {
	overwrite := mode == job.Replace || mode == job.Truncate
	if old != nil && mode == job.Append {
		if now, err := p.find(ctx); err != nil || now == nil || now.Version() != old.Version() {
			return cmp.Or(err, errors.New("it has changed while the rows were appended: run the copy again"))
		}
		overwrite = true
	}
	err := p.folder.Move(ctx, temporary, p.stored, overwrite)
	if errors.Is(err, fs.ErrExist) {
		return errors.New("another program has made a file of that name meanwhile, which is left as it is")
	}
	return err
}

// Stored takes the file to hold what a copy would write.
func (p *placed) Stored(ctx context.Context, tables []endpoint.ExportedTable, readers int) (endpoint.Snapshot, error) {
	file, err := p.folder.Find(ctx, p.stored)
	if err == nil {
		file, err = store.UnpackAs(file, p.name, anySize)
	}
	if err != nil {
		return nil, err
	}
	var written []format.Table
	for _, t := range tables {
		w := &writtenTable{single: p.single, file: file, fields: t.Fields, table: format.TableOf(t.Table.Name, t.Fields)}
		reader, err := w.Read(ctx, endpoint.ReadRequest{Table: w.table, Fields: t.Fields})
		if err == nil {
			written, err = append(written, w), reader.Close()
		}
		if err != nil && !errors.Is(err, endpoint.ErrMissing) {
			return nil, err
		}
	}
	return format.NewSnapshot(catalog.Catalog{Engine: p.format.Engine()}, written, endpoint.SnapshotOptions{Tables: format.Relations(written), Readers: readers}), nil
}

type writtenTable struct {
	*single
	file   store.Object
	fields []batch.Field
	table  *catalog.Table
}

func (w *writtenTable) Describe() *catalog.Table { return w.table }

func (w *writtenTable) Read(ctx context.Context, request endpoint.ReadRequest) (endpoint.Reader, error) {
	return w.format.ReadBack(ctx, w.file, w.fields, request, w.options)
}
