// Package duckdb reads and writes DuckDB files. Importing it registers duckdb:PATH,
// paths that end in .duckdb or .ddb, and other files that start as DuckDB's do.
// DuckDB is linked in with cgo; without that, only its dialect works.
package duckdb

import (
	"path/filepath"
	"strings"

	"github.com/decantdb/decant/db/kit/dbfile"
	"github.com/decantdb/decant/dialect/duckdb"
	"github.com/decantdb/decant/endpoint"
)

func init() {
	endpoint.Register(&endpoint.Driver{
		Schemes: []string{duckdb.Name}, Files: isDatabase, Missing: errMissing, Dialect: duckdb.New,
		OpenSource: openSource, OpenTarget: openTarget, OpenConsole: openConsole,
	})
}

// isDatabase goes by the extension, or else by how an existing file starts.
func isDatabase(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	// Closing any descriptor of a file gives up this process's lock on it.
	return extension == ".duckdb" || extension == ".ddb" || isOpen(path) || hasMagic(path)
}

func hasMagic(path string) bool {
	const at, magic = 8, "DUCK"
	// The high bytes of the version that follows tell it from text.
	start := dbfile.Start(path, at+len(magic)+8)
	return start != nil && string(start[at:at+len(magic)]) == magic && start[len(start)-1] == 0
}
