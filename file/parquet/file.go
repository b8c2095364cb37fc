package parquet

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/metadata"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/file/store"
)

// A file is open for one reader.
type file struct {
	store.Random
	name    string
	footer  *metadata.FileMetaData
	columns []*node
	byName  map[string]*node
}

func openFile(ctx context.Context, object store.Object) (*file, error) {
	data, err := object.Random(ctx)
	if err != nil {
		return nil, err
	}
	f := &file{Random: data, name: object.Name(), byName: map[string]*node{}}
	if err := f.load(); err != nil {
		_ = data.Close()
		return nil, store.Named(f.name, err)
	}
	return f, nil
}

func (f *file) load() (err error) {
	defer survive(&err)
	if f.footer, err = readFooter(f.Random); err != nil {
		return err
	}
	root, leaves := f.footer.Schema.Root(), 0
	for i := range root.NumFields() {
		c := columnOf(root.Field(i), 0, 0, &leaves)
		if f.byName[c.name] != nil {
			return fmt.Errorf("it has two columns named %q", c.name)
		}
		f.columns, f.byName[c.name] = append(f.columns, c), c
	}
	for i := range leaves {
		if digits := f.footer.Schema.Column(i).LogicalType(); precisionOf(digits) > maxDigits {
			return fmt.Errorf("a decimal passes decant's limit of %d digits", maxDigits)
		}
	}
	var rows int64
	for _, group := range f.footer.RowGroups {
		if rows += group.NumRows; group.NumRows < 0 || rows < 0 || len(group.Columns) != leaves {
			return damaged("a row group does not match the schema")
		}
	}
	if rows != f.footer.NumRows {
		return damaged("it is said to have %d rows, and its row groups %d", f.footer.NumRows, rows)
	}
	f.restoreTypes()
	return nil
}

// restoreTypes gives the columns of decant's own file the types that they were written
// with. Other programs pass the entry on with rows that it may no longer describe.
func (f *file) restoreTypes() {
	var fields []batch.Field
	text := f.footer.KeyValueMetadata().FindValue(typesKey)
	if !f.own() || text == nil || json.Unmarshal([]byte(*text), &fields) != nil {
		return
	}
	for _, field := range fields {
		if c := f.column(field.Name); c != nil && plausible(field.Type) && nativeOf(field.Type) == c.typ.Native {
			c.retype(field.Type)
		}
	}
}

func (f *file) own() bool { return f.footer.GetCreatedBy() == createdBy }

func (f *file) column(name string) *node { return f.byName[name] }

// codec returns the compression of the first column, if it is one that decant writes.
func (f *file) codec() (compress.Compression, bool) {
	if len(f.footer.RowGroups) == 0 || len(f.columns) == 0 || f.footer.RowGroups[0].Columns[0].MetaData == nil {
		return 0, false
	}
	codec := compress.Compression(f.footer.RowGroups[0].Columns[0].MetaData.Codec)
	return codec, slices.Contains(slices.Collect(maps.Values(codecs)), codec)
}

var (
	errNoFooter  = errors.New("it does not end as a Parquet file does: it is cut short, or is none")
	errEncrypted = errors.New("it is encrypted, which decant does not read")
)

func readFooter(data store.Random) (*metadata.FileMetaData, error) {
	var tail [8]byte
	end := data.Size() - int64(len(tail))
	if end < int64(len(magic)) {
		return nil, errNoFooter
	}
	if err := readAt(data, tail[:], end); err != nil {
		return nil, err
	}
	size := int64(le.Uint32(tail[:]))
	switch {
	case string(tail[4:]) == "PARE":
		return nil, errEncrypted
	case string(tail[4:]) != magic:
		return nil, errNoFooter
	case size > end-int64(len(magic)):
		return nil, damaged("its footer is said to be bigger than it is")
	case size > maxFooterBytes:
		return nil, fmt.Errorf("its footer passes decant's limit of %d MiB", maxFooterBytes>>20)
	}
	text := make([]byte, size)
	if err := readAt(data, text, end-size); err != nil {
		return nil, err
	}
	if err := vetFooter(text); err != nil {
		return nil, err
	}
	footer, err := metadata.NewFileMetaData(text, nil)
	if err != nil {
		return nil, damaged("its footer: %v", err)
	}
	return footer, nil
}

func readAt(r io.ReaderAt, into []byte, offset int64) error {
	n, err := r.ReadAt(into, offset)
	if n == len(into) {
		return nil
	}
	if errors.Is(err, io.EOF) {
		return damaged("it ends early")
	}
	return err
}

// vetFooter checks the sizes and the depth in a footer, which the library would allocate and recurse by.
func vetFooter(text []byte) error {
	const schemaField, childrenField = 2, 5
	t := thrift{rest: text}
	var refusal error
	t.fields(func(id int64, typ byte) bool {
		if id != schemaField || typ != thriftList {
			return false
		}
		// awaited counts, for each open group, the children that are still to come.
		var awaited []int64
		columns := 0
		for n, _ := t.list(); n > 0 && t.err == nil; n-- {
			var children int64
			t.fields(func(id int64, typ byte) bool {
				if id != childrenField || typ != thriftInt32 {
					return false
				}
				children = t.int()
				return true
			})
			if len(awaited) > 0 {
				awaited[len(awaited)-1]--
			}
			if awaited = append(awaited, children); children == 0 {
				columns++
			}
			switch {
			case children < 0 || uint64(children) >= n:
				t.fail(errThrift)
			case len(awaited)-1 > maxDepth:
				refusal = fmt.Errorf("its schema passes decant's limit of %d levels", maxDepth)
			case columns > maxColumns:
				refusal = fmt.Errorf("it passes decant's limit of %d columns", maxColumns)
			}
			if refusal != nil {
				t.fail(refusal)
			}
			for len(awaited) > 0 && awaited[len(awaited)-1] == 0 {
				awaited = awaited[:len(awaited)-1]
			}
		}
		return true
	})
	if refusal == nil && t.err != nil {
		return damaged("its footer: %v", t.err)
	}
	return refusal
}
