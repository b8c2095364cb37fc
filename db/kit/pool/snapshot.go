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
