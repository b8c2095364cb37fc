package file

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/format"
	"github.com/decantdb/decant/file/pack"
	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/job"
)

// A single is a target of one file.
type single struct {
	format  *format.Format
	options job.FileOptions
	// name ends as its compression does. That of a zip archive has an extension before that.
	name string
	// folder holds the file. It is nil for standard output, a pipe or a device, which stream names.
	folder store.Folder
	stream string
}

// openSingle prepares to write one file. anyName lets it be compressed otherwise than its name says.
func openSingle(ctx context.Context, where string, o job.FileOptions, anyName bool) (_ endpoint.Sink, err error) {
	s := &single{options: o, name: base(where)}
	if where == Standard {
		o.Format = cmp.Or(o.Format, "csv")
	}
	if strings.EqualFold(o.Format, pack.SQL) {
		return nil, job.Usagef("SQL is written as a package: give a folder, such as out/")
	}
	if store.IsTar(s.name) {
		return nil, job.Usagef("tar archives are only read: name one file, such as out.csv.gz, or a folder")
	}
	if s.format, err = format.Choose(o.Format, store.Plain(s.name), true); err != nil {
		return nil, err
	}
	switch extension := strings.ToLower(filepath.Ext(store.Plain(s.name))); {
	case slices.Contains(s.format.ReadOnly, extension):
		return nil, job.Usagef("%s files are not written: name the target %s", extension, s.format.Extensions[0])
	case o.MaxFileSize != 0:
		return nil, job.Usagef("--max-file-size cuts the tables of a package: give a folder, such as out/")
	case strings.ContainsAny(s.name, "*?"):
		return nil, job.Usagef("a target is one file or a folder, not a glob")
	}
	named := s.name
	if err := s.allow(o); err != nil {
		return nil, err
	}
	if store.IsZip(s.name) && format.Of(store.Plain(s.name)) == nil {
		// The archive's file is named after it, and is to be known by that name.
		s.name = store.Plain(s.name) + s.format.Extensions[0] + filepath.Ext(s.name)
		named = s.name
	}
	// A rename would put a file in the place of a device, or of a link.
	if info, err := os.Stat(where); where == Standard || err == nil && !info.Mode().IsRegular() {
		s.stream = where
		return s, nil
	} else if !anyName && !strings.EqualFold(s.name, named) {
		// Only a stream is read by its first bytes.
		return nil, job.Usagef("--compression %s contradicts the name %s, by which the file would be read: name it %s, or leave the flag out", o.Compression, named, s.name)
	} else if real, err := filepath.EvalSymlinks(where); err == nil {
		where = real
	}
	folder, stored := store.Split(where)
	if s.folder, err = store.OpenFolder(ctx, folder); err != nil {
		return nil, err
	}
	return &placed{single: s, stored: stored}, nil
}

// allow checks the options. A text file is compressed as they say, or else as its name does.
func (s *single) allow(o job.FileOptions) error {
	if !s.format.Text || o.Compression == "" {
		return s.format.Allow(o, true)
	} else if o.Compression == job.Snappy {
		return job.Usagef("a text file is compressed with zstd or gzip, not with snappy")
	}
	s.name = store.Plain(s.name) + format.Packing(o.Compression)
	return s.format.Allow(o, true, "--compression")
}

func (s *single) Layout() endpoint.Layout {
	return endpoint.Layout{Typing: s.format.Typing(s.options, false), Several: s.format.Sheets, Streams: s.folder == nil}
}

func (*single) Occupied(context.Context, job.IfExists) (bool, error) { return false, nil }
func (*single) Close() error                                         { return nil }

func (*single) Stored(context.Context, []endpoint.ExportedTable, int) (endpoint.Snapshot, error) {
	return nil, errors.ErrUnsupported
}

func (s *single) Start(ctx context.Context, export endpoint.Export) (endpoint.Output, error) {
	var out io.WriteCloser = unclosed{os.Stdout}
	if s.stream != Standard {
		var err error
		if out, err = os.OpenFile(s.stream, os.O_WRONLY, 0); err != nil {
			return nil, err
		}
	}
	o := &output{tables: export.Tables, publish: func(context.Context) error { return out.Close() }, discard: func(context.Context) error { return out.Close() }}
	return o, o.open(ctx, s, out, nil)
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }
