// Package file reads and writes data files, and packages of them, as endpoints. Importing it registers their paths,
// "-", https:// and s3://. It knows the formats whose packages are imported too; package file/all imports them all.
package file

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/format"
	"github.com/decantdb/decant/file/internal/fields"
	"github.com/decantdb/decant/file/pack"
	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/job"
)

// Standard is the address of standard input, or of standard output.
const Standard = "-"

func init() {
	endpoint.Register(&endpoint.Driver{
		Schemes: []string{"file", "http", "https", "s3"}, Files: isData, OpenSource: openSource, OpenSink: openSink, AboutSource: aboutSource, ParserOf: fields.ParserOf,
	})
}

func aboutSource(j *job.Copy, flag string, targetFormat bool) bool {
	if flag == "--format" {
		// It is for the side whose name does not tell. Where neither does, the target has a default or a flag of its own.
		return targetFormat || FormatOf(j.Target) != nil || j.SourceFile.Files != "" || FormatOf(j.Source) == nil && !store.IsFolder(j.Source) && !store.IsFolder(j.Target)
	}
	known := cmp.Or(format.Named(j.SourceFile.Format), FormatOf(j.Source))
	if known == nil {
		// A folder may be a package, which has no use for the flag. So the target gets it, if that has.
		written := cmp.Or(format.Named(j.TargetFile.Format), FormatOf(j.Target))
		return !store.IsFolder(j.Source) || j.SourceFile.Files != "" || written == nil || !slices.Contains(written.Writing, flag)
	}
	return slices.Contains(known.Reading, flag)
}

func isData(where string) bool {
	return where == Standard || store.IsFolder(where) || FormatOf(where) != nil || base(where) != store.Plain(base(where)) ||
		store.IsTar(base(where)) || store.CheckPacking(base(where)) != nil || strings.ContainsAny(where, "*?[")
}

func base(where string) string {
	if strings.Contains(where, "://") {
		where, _, _ = strings.Cut(where, "?")
	}
	return path.Base(filepath.ToSlash(where))
}

// FormatOf returns the format that the extension of a file's address stands for, or nil.
func FormatOf(where string) *format.Format {
	if store.IsFolder(where) {
		return nil
	}
	return format.Of(store.Plain(base(where)))
}

func location(a endpoint.Address) string {
	where := string(a.Where)
	if local, ok := strings.CutPrefix(where, "file:"); ok {
		return strings.TrimPrefix(local, "//")
	}
	return where
}

// openSink takes a folder for a package, and so a name without an extension if the format can only be one or the default.
func openSink(ctx context.Context, a endpoint.Address) (endpoint.Sink, error) {
	where, anyName := location(a), a.File.Conventions == job.GoETL
	a.File.Conventions = "" // the formats know them only for reading
	if store.IsFolder(where) || where != Standard && strings.EqualFold(a.File.Format, pack.SQL) && path.Ext(base(where)) == "" {
		return pack.OpenSink(ctx, where, a.File)
	}
	return openSingle(ctx, where, a.File, anyName)
}
