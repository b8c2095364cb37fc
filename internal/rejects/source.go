package rejects

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/job"
)

const scheme = "rejects"

func init() {
	endpoint.Register(&endpoint.Driver{Schemes: []string{scheme}, Files: isRejects, OpenSource: openSource, OpenTarget: refuseTarget})
}

// isRejects goes by the name, or else by how an existing file starts.
func isRejects(path string) bool {
	if strings.HasSuffix(strings.ToLower(path), suffix) {
		return true
	}
	file, _, err := openRegular(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(asUTF8(file), 64)) // what cannot be read is not one
	return bytes.Contains(start, []byte(`"`+format+`"`))
}

// openRegular does not open a pipe, which might wait for ever and could be read only once.
func openRegular(path string) (file *os.File, size int64, err error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, 0, endpoint.ErrNoFile
	case err != nil:
		return nil, 0, err
	case !info.Mode().IsRegular():
		return nil, 0, errors.New("it is not a plain file")
	}
	file, err = os.Open(path)
	return file, info.Size(), err
}

func refuseTarget(context.Context, endpoint.Address) (endpoint.Target, error) {
	return nil, job.Usagef("a reject file can only be a source: name it first, and the database that is to take its rows second")
}

// A source is a file of one table.
type source struct {
	file  *os.File
	size  int64
	table *catalog.Table
	// header is as the survey found it.
	header *Table
	target Target
}

func (s *source) LoadInto(target Target) *Table {
	s.target = target
	return s.header
}

// openSource reads the whole file, so that a line which needs mending is found before any row is written.
func openSource(ctx context.Context, address endpoint.Address) (endpoint.Source, error) {
	file, size, err := openRegular(address.Path)
	if err != nil {
		return nil, err
	}
	s := &source{file: file, size: size}
	if err := s.survey(ctx); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return s, nil
}

func (s *source) read(ctx context.Context) (*reader, error) {
	return newReader(ctx, io.NewSectionReader(s.file, 0, s.size), maxLine)
}

func (s *source) survey(ctx context.Context) error {
	r, err := s.read(ctx)
	if err != nil {
		return err
	}
	s.header, s.table = &r.header.Table, &catalog.Table{Name: r.header.Name, Bytes: s.size}
	for _, c := range r.header.Columns {
		s.table.Columns = append(s.table.Columns, &catalog.Column{Name: c.Name, Type: c.source(), Field: c.Field})
	}
	return endpoint.Each(r, func(b *batch.Batch) error {
		s.table.Rows += int64(b.Len())
		return nil
	})
}

func (s *source) Relations(_ context.Context, schemas []string) ([]endpoint.Relation, error) {
	if len(schemas) > 0 {
		return nil, job.Usagef("--schema does not apply to a reject file, which has one table; --target-schema says where it goes")
	}
	return snapshot{s}.Relations(), nil
}

func (s *source) Snapshot(context.Context, endpoint.SnapshotOptions) (endpoint.Snapshot, error) {
	return snapshot{s}, nil
}

func (s *source) Identity() []string { return nil }
func (s *source) Close() error       { return s.file.Close() }

type snapshot struct{ source *source }

func (s snapshot) Catalog() *catalog.Catalog {
	return &catalog.Catalog{Engine: catalog.Engine{Name: scheme, Family: scheme}, Prepared: true, Tables: []*catalog.Table{s.source.table}}
}

func (s snapshot) Relations() []endpoint.Relation {
	return []endpoint.Relation{{Name: s.source.table.Name}}
}

func (snapshot) Readers() int      { return 1 }
func (snapshot) Caveats() []string { return nil }
func (snapshot) Close() error      { return nil }

func (s snapshot) Read(ctx context.Context, request endpoint.ReadRequest) (endpoint.Reader, error) {
	r, err := s.source.read(ctx)
	if err != nil {
		return nil, err
	}
	r.out, r.decoder.cells.Limit = nil, request.Limit
	if target := s.source.target; target.New != nil {
		if r.decoder.asText = target.New(); !r.decoder.asText {
			r.decoder.interpret = func(native, zone string, texts []string) ([]endpoint.Interpretation, error) {
				return target.Interpret(ctx, native, zone, texts)
			}
		}
	}
	for _, f := range request.Fields {
		at, ok := r.decoder.positions[f.Name]
		if !ok {
			return nil, fmt.Errorf("the file has changed just now, and lost its column %q", f.Name)
		}
		r.out = append(r.out, r.decoder.cells.Columns[at])
	}
	return r, nil
}
