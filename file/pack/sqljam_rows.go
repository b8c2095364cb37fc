package pack

import (
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/format"
	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/job"
)

// jamFormats holds the formats of SqlJam's files of rows, by their types.
var jamFormats = map[string]string{"PARQUET": "parquet", "CSV": "csv", "EXCEL": "xlsx"}

// jamOptions say how its CSV files are written.
type jamOptions struct {
	Delimiter, Quote, NullString, Encoding, DateFormat string
	Header                                             *bool
}

// spelling leaves nothing to be guessed.
func (o jamOptions) spelling(f *format.Format) job.FileOptions {
	switch {
	case f.Sheets:
		return job.FileOptions{Header: new(true), SkipLines: new(0), DecimalMark: "."}
	case !f.Text:
		return job.FileOptions{}
	}
	spelled := job.FileOptions{
		Delimiter: cmp.Or(o.Delimiter, ","), Quote: cmp.Or(o.Quote, `"`), Null: &o.NullString, Header: cmp.Or(o.Header, new(true)), SkipLines: new(0),
		Encoding: strings.TrimSuffix(cmp.Or(o.Encoding, "UTF-8"), " (BOM)"), DecimalMark: ".",
	}
	if o.DateFormat != "" {
		spelled.DateFormats = []string{o.DateFormat, o.DateFormat + " %H:%M:%S"}
	}
	return spelled
}

// addRows adds a file of rows to the table that lists it.
func (s *jamReader) addRows(f jamFile) error {
	at := slices.IndexFunc(s.manifest.Tables, func(t jamTable) bool { return slices.Contains(t.DataFiles, f.Path) })
	files := format.Named(jamFormats[f.Type])
	if at < 0 {
		return fmt.Errorf("%s belongs to no table of %s", f.Path, ManifestName)
	} else if files == nil {
		return fmt.Errorf("%s is of the format %s, which this program cannot read", f.Path, jamFormats[f.Type])
	}
	listed := s.manifest.Tables[at]
	name := catalog.Name{Schema: listed.Schema, Name: listed.Name}
	if len(s.made) == 0 {
		// One schema moves to the target's.
		if !s.dialect.Traits().Schemas || !slices.ContainsFunc(s.manifest.Tables, func(t jamTable) bool { return t.Schema != listed.Schema }) {
			name.Schema = s.manifest.Target.Schema
		}
		s.position(name)
	}
	table, err := s.tableLike(name)
	if err != nil {
		return fmt.Errorf("%s: %w", f.Path, err)
	}
	s.Tables[table].Rows, s.Tables[table].Bytes = listed.Rows, s.Tables[table].Bytes+f.Size
	rows := jamRows{format: files, options: s.manifest.Options.spelling(files), file: s.objects[f.Path], listed: listed}
	if listed.Rows > 0 {
		s.Parts = append(s.Parts, endpoint.ScriptPart{Name: f.Path, Tables: []int{table}, Read: rows.read})
	}
	return nil
}

// jamRows are those of one file.
type jamRows struct {
	format  *format.Format
	options job.FileOptions
	file    store.Object
	listed  jamTable
}

func (r jamRows) read(ctx context.Context, into *catalog.Table) (endpoint.Reader, []batch.Field, error) {
	tables, err := r.format.Open(ctx, r.listed.Name, []store.Object{r.file}, r.options)
	if err != nil {
		return nil, nil, err
	} else if len(tables) != 1 {
		return nil, nil, fmt.Errorf("it has %d tables, not one", len(tables))
	}
	request, reader := endpoint.ReadRequest{Table: tables[0].Describe()}, &blobReader{}
	var named, wanted []batch.Field
	var untyped []int
	for i, c := range request.Table.Columns {
		name, binary := c.Name, false
		// A file without a header has its columns in the manifest's order.
		if len(r.listed.Columns) == len(request.Table.Columns) {
			name, binary = r.listed.Columns[i].Name, r.listed.Columns[i].Type == "BLOB" && c.Type.Kind != catalog.Bytes
		}
		to := into.Column(name)
		if at := slices.IndexFunc(into.Columns, func(c *catalog.Column) bool { return strings.EqualFold(c.Name, name) }); to == nil && at >= 0 {
			to = into.Columns[at]
		}
		if to == nil {
			return nil, nil, fmt.Errorf("its column %s has no place in the table", name)
		} else if to.Generated != nil {
			continue
		}
		want := to.Type
		if binary {
			want, reader.columns = catalog.Type{Kind: catalog.Text}, append(reader.columns, len(named))
		} else if want.Kind == catalog.Dynamic {
			want = catalog.Type{}
		}
		if c.Type.Untyped {
			untyped, wanted = append(untyped, len(named)), append(wanted, batch.Field{Name: c.Name, Type: want})
		}
		request.Fields, named = append(request.Fields, batch.Field{Name: c.Name, Type: c.Type}), append(named, batch.Field{Name: to.Name})
	}
	if wanted != nil {
		profiles, err := tables[0].(format.Settler).Settle(ctx, wanted, 1)
		if err != nil {
			return nil, nil, err
		}
		for i, at := range untyped {
			request.Fields[at].Type = profiles[i].Type
		}
	}
	for i := range named {
		if named[i].Type = request.Fields[i].Type; slices.Contains(reader.columns, i) {
			named[i].Type = catalog.Type{Kind: catalog.Bytes}
		}
	}
	reader.Reader, err = tables[0].Read(ctx, request)
	return reader, named, err
}

// A blobReader turns some columns of text into bytes. DuckDB, which writes SqlJam's files, spells all but printable ASCII as \xAB.
type blobReader struct {
	endpoint.Reader
	columns []int
}

func (r *blobReader) Next() (*batch.Batch, error) {
	b, err := r.Reader.Next()
	if err != nil || r.columns == nil {
		return b, err
	}
	columns := slices.Clone(b.Columns)
	for _, i := range r.columns {
		text := b.Columns[i]
		columns[i] = batch.NewColumn(batch.Field{Name: text.Name, Type: catalog.Type{Kind: catalog.Bytes}})
		for row := range b.Len() {
			if err := appendBlob(columns[i], text, row); err != nil {
				return nil, fmt.Errorf("column %s: %w", text.Name, err)
			}
		}
	}
	return b.With(columns), nil
}

func appendBlob(out, text *batch.Column, row int) (err error) {
	if text.IsNull(row) {
		out.AppendCells(text, row, row+1)
		return nil
	}
	plain, rest, escaped := bytes.Cut(text.Bytes(row), []byte(`\x`))
	content := append(out.Buffer(), plain...)
	for escaped {
		if content, err = hex.AppendDecode(content, rest[:min(2, len(rest))]); err != nil || len(rest) == 0 {
			return fmt.Errorf(`%.40q has a \x without two hexadecimal digits`, text.Bytes(row))
		}
		plain, rest, escaped = bytes.Cut(rest[2:], []byte(`\x`))
		content = append(content, plain...)
	}
	out.Commit(content)
	return nil
}
