// Package plainsql is an endpoint from outside decant's module, as docs/adding-a-database.md describes it.
// It reaches SQLite through nothing but database/sql, so that it needs no server.
// Importing it registers plainsql:PATH, for a file that exists.
package plainsql

import (
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect/sqlite"
	"github.com/decantdb/decant/endpoint"
)

const scheme = "plainsql"

func init() {
	endpoint.Register(&endpoint.Driver{
		Schemes: []string{scheme},
		// Its address is a path, but it claims none that lacks the scheme.
		Files:   func(string) bool { return false },
		Dialect: newDialect, OpenSource: openSource, OpenTarget: openTarget,
	})
}

// ownDialect is SQLite's under this endpoint's name. An engine whose SQL differs would override more.
type ownDialect struct{ *sqlite.Dialect }

func newDialect(engine catalog.Engine) (endpoint.Dialect, error) {
	base, err := sqlite.New(engine)
	if err != nil {
		return nil, err
	}
	return ownDialect{base.(*sqlite.Dialect)}, nil
}

func (d ownDialect) Engine() catalog.Engine { return engineAt(d.Dialect.Engine().Version) }

// engineAt is of SQLite's family, so native types and views pass between the two as they are.
func engineAt(version catalog.Version) catalog.Engine {
	return catalog.Engine{Name: scheme, Family: sqlite.Name, Version: version}
}
