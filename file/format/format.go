// Package format defines what decant asks of a file format. Finding, unpacking and publishing files
// is done once, above the formats. A format's package registers it when it is imported.
package format

import (
	"context"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/job"
)

// A Format reads and writes one kind of file.
type Format struct {
	Name string
	// Extensions are in lower case, with their dots. The first is the one that is written.
	Extensions []string
	// ReadOnly are those of them that a file which is written must not have.
	ReadOnly []string
	// Companions are the extensions of files that belong to the one of the same name beside them, and are no tables.
	Companions []string
	// Text means that its files are lines of text, which may be compressed as a whole.
	Text bool
	// Sheets means that one file holds several tables.
	Sheets bool
	// Reading and Writing name the flags of job.FileOptions that it obeys. Any other is refused.
	Reading, Writing []string
	// Check, if set, returns a job.UsageError for options that cannot be right.
	Check func(o job.FileOptions, writing bool) error

	// Open describes files that anyone may have written. They are the parts, in order, of one table, which gets the name given.
	// With Sheets, each sheet is a table instead. It reads little more than their starts.
	Open func(ctx context.Context, name string, parts []store.Object, o job.FileOptions) ([]Table, error)

	// A format that is only read has none of the rest.

	// Hold returns the type, with its limits and unusual values, in which a file keeps values of type t exactly. Its Native
	// names that for people. note says how the values then differ, if they do. p is nil unless WantsProfile asked for it.
	Hold         func(t catalog.Type, p *catalog.Profile, o job.FileOptions) (held catalog.Type, note string)
	WantsProfile func(t catalog.Type) bool
	// NoOffsets means that it writes a moment as a wall-clock time.
	NoOffsets bool
	// Narrow, if set, may choose for a package a type that serves other programs better than t, but holds only the cells that fit.
	// fits is nil if it keeps t, and is not safe for concurrent use.
	Narrow func(t catalog.Type) (narrow catalog.Type, fits func(cell []byte) bool)
	// NewWriter starts a file. If old is not nil, the file starts with all that old has, and goes on in its way.
	NewWriter func(ctx context.Context, w io.Writer, old store.Object, o job.FileOptions) (Writer, error)
	// OtherSheets, with Sheets, names those of a file that a Writer would not give to any of the tables.
	OtherSheets func(ctx context.Context, file store.Object, tables []string, o job.FileOptions) ([]string, error)
	// ReadBack reads, without guessing anything, a table that a Writer was given with the same options. stored are the Fields that it
	// was written with, and request.Fields some of them, in any order. A column that the file lacks is endpoint.ErrMissing, as is a sheet.
	ReadBack func(ctx context.Context, file store.Object, stored []batch.Field, request endpoint.ReadRequest, o job.FileOptions) (endpoint.Reader, error)
}

// A Table is a table in files. Its methods may be called concurrently.
type Table interface {
	// Describe returns its name, its columns and an estimate of its size: the same value each time.
	Describe() *catalog.Table
	// Read reads a chunk. A cell that is no value of its type is batch.Column.AppendBad; a row that cannot be read at all is an error with its line.
	Read(ctx context.Context, request endpoint.ReadRequest) (endpoint.Reader, error)
}

// A Splitter is a Table that can be cut into chunks: see endpoint.Splitter. They need not be SQL, and hold as long as the files are unchanged.
type Splitter interface {
	Split(ctx context.Context, chunks int) ([]endpoint.Chunk, error)
}

// A Settler is a Table whose columns are Untyped: see endpoint.Settler. It is settled before it is split or read.
type Settler interface {
	Settle(ctx context.Context, wanted []batch.Field, readers int) ([]*catalog.Profile, error)
}

// A Surveyor is a Table that must go through its files once to complete its description and its Caveats.
// That comes before it is split or read, and only if it is wanted.
type Surveyor interface {
	Survey(ctx context.Context) error
}

// An Accompanied is a Table that also reads files beside its parts: see store.Beside.
type Accompanied interface {
	Companions() []store.Object
}

// A Partitioned is a Table that can have columns which are not in its files: see store.Partition.
type Partitioned interface {
	// AddColumn takes the column's value in each part, as canonical text or nil for NULL. It comes before any Read.
	AddColumn(c *catalog.Column, values []*string)
}

// A Caveater is a Table with something to say about how its files were understood, such as lines above the header that were left out.
type Caveater interface {
	Caveats() []string
}

// A Writer writes one file. It holds a bounded number of rows back.
type Writer interface {
	// Start begins a table: once, or with Sheets once for each. A field's type is one that Hold returned, or one
	// of which Hold changes only Native and Holds; then the batches have none of the values that it does not hold.
	Start(table string, fields []batch.Field) error
	// Write writes rows from the given one on, and returns the first that it has not written. That is b.Len(), unless
	// a MaxFileSize above 0 would be passed, as nearly as it can tell, and the file has a row already.
	Write(b *batch.Batch, from int) (to int, err error)
	// Close ends the file, and leaves open what it was written to. It is also called after a failure.
	Close() error
}

// A NullRowWriter is a Writer that must know before Start that a row may have only NULLs, to set such rows apart from empty ones.
type NullRowWriter interface {
	ExpectNullRows()
}

var registry = struct {
	sync.RWMutex
	formats map[string]*Format
}{formats: map[string]*Format{}}

// Register makes a format known.
func Register(f *Format) {
	registry.Lock()
	defer registry.Unlock()
	if registry.formats[f.Name] != nil {
		panic("format: " + f.Name + " is registered twice")
	}
	registry.formats[f.Name] = f
}

// Names lists the registered formats.
func Names() []string {
	registry.RLock()
	defer registry.RUnlock()
	return slices.Sorted(maps.Keys(registry.formats))
}

// Named returns the format of that name, or nil.
func Named(name string) *Format {
	registry.RLock()
	defer registry.RUnlock()
	return registry.formats[strings.ToLower(name)]
}

// Of returns the format that a file's last extension stands for, or nil.
func Of(base string) *Format {
	for _, name := range Names() {
		if f := Named(name); slices.Contains(f.Extensions, strings.ToLower(path.Ext(base))) {
			return f
		}
	}
	return nil
}
