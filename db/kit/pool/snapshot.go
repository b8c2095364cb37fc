package pool

import (
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
)

// A Snapshot is all of an endpoint.Snapshot but its Read: some connections, and what they found when they began.
type Snapshot[C Conn] struct {
	*Fixed[C]
	Described *catalog.Catalog
	Listed    []endpoint.Relation
	Warnings  []string
}

// Catalog returns Described.
func (s *Snapshot[C]) Catalog() *catalog.Catalog { return s.Described }

// Relations returns Listed.
func (s *Snapshot[C]) Relations() []endpoint.Relation { return s.Listed }

// Caveats returns Warnings.
func (s *Snapshot[C]) Caveats() []string { return s.Warnings }

// Stored returns the table, with all its columns, that t is an excerpt of, or else t. It is nil for a query.
func (s *Snapshot[C]) Stored(t *catalog.Table) *catalog.Table {
	switch {
	case t.Excerpt == nil:
		return t
	case t.Excerpt.Query != "":
		return nil
	}
	return s.Described.Table(t.Name)
}
