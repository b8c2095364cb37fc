package dialect

import (
	"slices"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
)

// StepPublish is the line of the summary for putting staged tables in their places.
const StepPublish = "Publish tables"

// LockSeconds is how long a swap waits for a table that is in use, while all who come later wait behind it.
const LockSeconds = 5

// StagedName returns the name that a table has until it is published.
func StagedName(r endpoint.Replacement, table catalog.Name) catalog.Name {
	return catalog.Name{Schema: table.Schema, Name: r.Staged(catalog.KindTable, table, table.Name)}
}

// Swap returns the first statement of PhasePublish.
func Swap(setup, sql []string) endpoint.Statement {
	return endpoint.Statement{Phase: endpoint.PhasePublish, Step: StepPublish, Object: "the swap of the old tables for the new", Setup: setup, SQL: sql}
}

// Splice joins what one script does before the tables are published with what another does afterwards.
func Splice(staged, publish, final []endpoint.Statement) []endpoint.Statement {
	late := func(s endpoint.Statement) bool { return s.Phase == endpoint.PhaseAfter }
	return slices.Concat(slices.DeleteFunc(staged, late), publish, slices.DeleteFunc(final, func(s endpoint.Statement) bool { return !late(s) }))
}

// Copies returns a list of changed copies of items.
func Copies[T any](items []*T, change func(*T)) []*T {
	copies := make([]*T, len(items))
	for i, item := range items {
		copies[i] = new(*item)
		change(copies[i])
	}
	return copies
}
