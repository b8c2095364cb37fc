package endpoint

import (
	"context"

	"github.com/decantdb/decant/catalog"
)

// A Replaceable is a Session whose tables can be replaced.
type Replaceable interface {
	// FindTies completes what Inspect found in schemas, and changes nothing in the target. It sets the catalog's Ties,
	// gives objects their SQL and all their Needs, and adds those of other schemas that need one of its tables.
	FindTies(ctx context.Context, schemas []string, found *catalog.Catalog) error
}

// A Publisher is the part of a Dialect that puts new tables in the place of old ones.
type Publisher interface {
	// Replace is Script for a design whose tables are all built under staging names. The statements before
	// PhasePublish use those names throughout, and leave all that is old as it is. An error is a reason to refuse the job.
	Replace(r Replacement) ([]Statement, error)
	// Essence reduces an object's statements to a text that is the same for the object in a like engine and for its copy in this one.
	Essence(o *catalog.Object, from catalog.Engine) string
}

// A Replacement is a design, and what has to make way for it.
type Replacement struct {
	Design *catalog.Catalog
	From   catalog.Engine
	// Old holds all that goes: tables, which have the names of their successors, and sequences and objects, with the target's Ties.
	// Those of its objects that the design has too, other than a table's, must be there at all times.
	Old *catalog.Catalog
	// Staged gives a free name to something new, the same each time. owner is its table, or else its own name.
	Staged func(kind catalog.ObjectKind, owner catalog.Name, name string) string
	// Retired gives a free name to an old table.
	Retired func(table catalog.Name) string
	// GuardsFirst means that each Guard will be moved before the rows.
	GuardsFirst bool
}
