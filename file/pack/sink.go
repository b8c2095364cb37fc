package pack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/format"
	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/internal/filename"
	"github.com/decantdb/decant/job"
)

// dataFolder holds the files with rows.
const dataFolder = "data"

// A sink is a folder that is to become a package.
type sink struct {
	folder  store.Folder
	options job.FileOptions
	// format is nil for SQL.
	format *format.Format
}

// OpenSink prepares to write a package.
func OpenSink(ctx context.Context, where string, o job.FileOptions) (_ endpoint.Sink, err error) {
	o.Format = strings.ToLower(cmp.Or(o.Format, "parquet"))
	o.DropOthers = false // it is no matter for the manifest
	s := &sink{options: o}
	if s.format, err = formatOf(o); err != nil {
		return nil, err
	}
	if o.MaxFileSize == 0 {
		s.options.MaxFileSize = job.DefaultMaxFileSize
	}
	s.folder, err = store.OpenFolder(ctx, where)
	return s, err
}

// formatOf returns the format of a package's rows. Only one that keeps every type will do.
func formatOf(o job.FileOptions) (*format.Format, error) {
	f := format.Named(o.Format)
	switch {
	case o.Format == SQL:
		return nil, checkSQLOptions(o)
	case f == nil || o.Format != "parquet" && o.Format != "csv":
		return nil, job.Usagef("a package is of --format parquet, csv or sql, not %q; for other formats, name a file", o.Format)
	case f.Text && o.Compression == job.Snappy:
		return nil, job.Usagef("--compression takes gzip, zstd or none for text files")
	}
	return f, f.Allow(o, true, "--max-file-size", "--compression")
}

func (s *sink) Layout() endpoint.Layout {
	if s.format == nil {
		return endpoint.Layout{Subfolder: dataFolder, Several: true, Parallel: !s.options.SingleFile, Whole: s.options.MaxFileSize == job.Unlimited}
	}
	return endpoint.Layout{Typing: s.format.Typing(s.options, true), Archive: true, Subfolder: dataFolder, Several: true, Parallel: true, Whole: s.options.MaxFileSize == job.Unlimited}
}

func (s *sink) Close() error { return s.folder.Close() }

// Occupied takes only a package for something that a mode can deal with. Other files may stay in the folder, if they are not in the way.
func (s *sink) Occupied(ctx context.Context, mode job.IfExists) (bool, error) {
	cutOff, err := readSwap(ctx, s.folder)
	if err != nil {
		return false, err
	}
	_, err = readManifest(ctx, s.folder)
	switch missing := errors.Is(err, ErrNoPackage); {
	case missing && cutOff == nil:
		taken, err := s.folder.List(ctx, dataFolder)
		if len(taken) > 0 {
			return true, fmt.Errorf("it is no package, but has files where one would put its own, such as %s: move them away, or choose another folder", taken[0])
		}
		return false, err
	case missing && !cutOff.Replaces:
		return false, nil
	case err != nil && !missing:
		return true, fmt.Errorf("%w, so it is not replaced: move its files away, or choose another folder", err)
	case mode == job.Append || mode.Keyed():
		return true, job.Usagef("a package is of one point in time, and --if-exists %s cannot add to it: replace it, or write another beside it", mode)
	}
	return true, nil
}

// Others is part of endpoint.Container. Schemas tell tables apart only where either package has several, as they do its files.
func (s *sink) Others(ctx context.Context, tables []endpoint.ExportedTable, _ job.IfExists) (others []string, _ error) {
	m, err := readManifest(ctx, s.folder)
	if errors.Is(err, ErrNoPackage) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	bare := inOneSchema(tables) && !slices.ContainsFunc(m.Tables, func(t Table) bool { return t.Name.Schema != m.Tables[0].Name.Schema })
	key := func(name catalog.Name) catalog.Name {
		if bare {
			name.Schema = ""
		}
		return name
	}
	written := map[catalog.Name]bool{}
	for _, t := range tables {
		written[key(t.Table.Name)] = true
	}
	for _, t := range m.Tables {
		if !written[key(t.Name)] {
			others = append(others, fmt.Sprintf("table %q", key(t.Name)))
		}
	}
	return others, nil
}

func inOneSchema(tables []endpoint.ExportedTable) bool {
	return !slices.ContainsFunc(tables, func(t endpoint.ExportedTable) bool { return t.Table.Name.Schema != tables[0].Table.Name.Schema })
}

func (s *sink) Start(ctx context.Context, export endpoint.Export) (endpoint.Output, error) {
	stage, err := newStage(ctx, s.folder)
	if err != nil {
		return nil, err
	}
	out := output{
		stage: stage, export: export, options: s.options, names: map[string]bool{},
		oneSchema: inOneSchema(export.Tables),
		manifest: &Manifest{
			Format: formatName, Version: formatVersion, Status: complete, Created: time.Now().UTC().Truncate(time.Second),
			Source: Origin{Address: export.Source, Engine: export.From}, Flags: export.Flags, Only: export.Only, Options: s.options, Catalog: export.Catalog,
		},
	}
	if s.format == nil {
		return newSQLOutput(out)
	}
	return s.rowsOutput(out), nil
}

func (s *sink) rowsOutput(out output) *rowsOutput {
	return &rowsOutput{output: out, format: s.format, pieces: make([]map[int][]*writtenPart, len(out.export.Tables))}
}

func (s *sink) Stored(ctx context.Context, _ []endpoint.ExportedTable, readers int) (endpoint.Snapshot, error) {
	m, err := readManifest(ctx, s.folder)
	if err != nil {
		return nil, err
	}
	p, err := openRows(s.folder, m)
	if err != nil {
		return nil, err
	}
	for _, t := range p.tables {
		t.described = format.TableOf(t.Name, t.Columns)
		t.described.Rows, t.described.Bytes = t.Rows, t.bytes
	}
	return p.snapshot(ctx, catalog.Catalog{Engine: p.format.Engine()}, endpoint.SnapshotOptions{Tables: format.Relations(p.list()), Readers: readers})
}

// An output is what the exports of all formats have in common.
type output struct {
	stage    *stage
	export   endpoint.Export
	options  job.FileOptions
	manifest *Manifest
	// names holds the stems that have been given out, in lower case.
	names map[string]bool
	// oneSchema means that all tables are in the same.
	oneSchema bool
}

// stem returns the start of the names of a table's files. It has no dot, so that no other table's can be taken for its parts.
func (o *output) stem(table catalog.Name) string {
	if o.oneSchema {
		table.Schema = ""
	}
	safe := func(name string) string { return strings.ReplaceAll(filename.Safe(name), ".", "_") }
	wish := safe(table.Name)
	if table.Schema != "" {
		wish = safe(table.Schema) + "/" + wish
	}
	name := wish
	for n := 2; o.names[strings.ToLower(name)]; n++ {
		name = fmt.Sprint(wish, "~", n)
	}
	o.names[strings.ToLower(name)] = true
	return name
}

// partPath names part i of so many.
func partPath(stem string, i, count int, extension string) string {
	if count > 1 {
		stem += fmt.Sprintf(".%0*d", len(fmt.Sprint(count)), i+1)
	}
	return dataFolder + "/" + stem + extension
}

func (o *output) publish(ctx context.Context, files []*staged) error {
	return o.stage.publish(ctx, o.manifest, files, o.export.Mode == job.Replace || o.export.Mode == job.Truncate)
}

func (o *output) Abort(ctx context.Context) error { return o.stage.abort(ctx) }
