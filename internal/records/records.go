// Package records puts the caller's Apache Arrow records on one side of a copy: a Sink that makes
// them of a table, and a Source that makes a table of them. See docs/library.md for the types.
package records

import (
	"github.com/apache/arrow-go/v18/arrow"

	"github.com/decantdb/decant/catalog"
)

// Name stands for the records where an address would.
const Name = "the stream of Arrow records"

var engine = catalog.Engine{Name: "arrow", Family: "arrow"}

// Extension types are known by name, and written as metadata: arrow-go's package of them links Parquet.
const (
	extensionKey   = "ARROW:extension:name"
	uuidExtension  = "arrow.uuid"
	jsonExtension  = "arrow.json"
	bool8Extension = "arrow.bool8"
)

// storageOf returns the type of a field's values, and the name of its extension, if it has one.
func storageOf(f arrow.Field) (storage arrow.DataType, extension string) {
	if t, ok := f.Type.(arrow.ExtensionType); ok {
		return t.StorageType(), t.ExtensionName()
	}
	extension, _ = f.Metadata.GetValue(extensionKey)
	return f.Type, extension
}

// listable is false for elements that are not a list's in an array's text.
func listable(elem catalog.Type) bool {
	return elem.Kind != catalog.Array && elem.Kind != catalog.Geometry
}
