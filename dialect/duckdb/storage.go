package duckdb

import (
	"slices"

	"github.com/decantdb/decant/catalog"
)

// The versions of DuckDB's file format that decant chooses among. They sort as text.
const (
	OldestStorage = "v1.0.0"
	macroStorage  = "v1.4.0"
	typeStorage   = "v1.5.0"
	newestStorage = "v2.0.0"
)

// StorageFor returns the oldest file format that holds what is copied from a source, which may be nil, and what some SQL makes.
// It goes by words, so a column that is named like a new type can only make the format newer than it need be.
func StorageFor(source *catalog.Catalog, sql []string) string {
	if sql = slices.Clone(sql); source != nil && source.Engine.Family == Name {
		for _, t := range source.Tables {
			for _, c := range t.Columns {
				sql = append(sql, c.Type.Native)
			}
		}
		for _, o := range source.Objects {
			sql = append(sql, o.SQL...)
		}
	}
	storage := OldestStorage
	for _, text := range sql {
		tokens := Tokens(text)
		for i, t := range tokens {
			switch {
			// A STRUCT without members is new too.
			case t.Is("trigger"), t.Is("tuple"), t.Is("timestamptz_ns"), t.Is("struct") && !tokens[i+1].Is("("):
				return newestStorage
			// An older format takes a GEOMETRY, but drops its coordinate system.
			case t.Is("variant"), t.Is("geometry"):
				storage = max(storage, typeStorage)
			case t.Is("macro"), t.Is("function"):
				storage = max(storage, macroStorage)
			}
		}
	}
	return storage
}
