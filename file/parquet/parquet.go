// Package parquet reads and writes Apache Parquet files: see docs/parquet.md.
//
// arrow-go keeps the footer and decodes the values. The pages around them are framed
// here, because the library neither writes nor checks their checksums.
package parquet

import (
	"fmt"

	"github.com/decantdb/decant/endpoint"
	_ "github.com/decantdb/decant/file" // so that importing this format is enough
	"github.com/decantdb/decant/file/format"
)

func init() {
	format.Register(&format.Format{
		Name: "parquet", Extensions: []string{".parquet", ".parq"},
		Writing: []string{"--compression", "--max-file-size"},
		Open:    open, Hold: hold, WantsProfile: wantsProfile, Narrow: narrow, NewWriter: newWriter, ReadBack: readBack,
	})
}

// The limits on a file that is read.
const (
	maxFooterBytes = 64 << 20
	maxHeaderBytes = 16 << 20
	maxPageBytes   = endpoint.MaxRowBytes + 16<<20
	// maxColumns counts the members of nested values too, and maxDepth the levels of the schema: a list has two.
	maxColumns = 32768
	maxDepth   = 100
	maxDigits  = 1000
)

const magic = "PAR1"

func damaged(format string, args ...any) error {
	return fmt.Errorf("the file is damaged: "+format, args...)
}

// survive is deferred around the library, which panics on some damaged files.
func survive(err *error) {
	if cause := recover(); cause != nil {
		*err = damaged("%v", cause)
	}
}
