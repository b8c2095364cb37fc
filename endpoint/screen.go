package endpoint

import "github.com/decantdb/decant/catalog"

// A Screener is a Dialect that can ask which rows of a stage their table would refuse. That takes a few
// statements for thousands of rows, where the refusals themselves take several for each bad one.
type Screener interface {
	// Screen covers those rules of stage.For that need only the stage's columns, and whose verdict is
	// sure. parents has the tables that the foreign keys refer to, for those that are enforced.
	Screen(stage Stage, parents map[catalog.Name]*catalog.Table) Screen
}

// MostScreened is the most rows that one query of a Screen returns.
const MostScreened = 100_000

// A Screen is a set of queries, each for the Order of some rows of a stage.
type Screen struct {
	// Setup precedes them, under a savepoint that is then undone.
	Setup []string `json:"setup,omitempty"`
	// Rules find rows that the table refuses, whatever becomes of the others.
	Rules []Rule `json:"rules,omitempty"`
	// Repeats find rows that have the unique key of an earlier one.
	Repeats []string `json:"repeats,omitempty"`
	// Lineage is for a table that refers to itself. Its queries find rows whose parent is
	// neither there nor in the stage, and remove them, so that the next finds their children.
	Lineage []Rule `json:"lineage,omitempty"`
}

// A Rule is a constraint, and the query for the rows that break it.
type Rule struct {
	// Column is set if it is about just one.
	Column     string `json:"column,omitempty"`
	Constraint string `json:"constraint,omitempty"`
	Reason     string `json:"reason"`
	Query      string `json:"query"`
}
