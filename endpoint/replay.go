package endpoint

import (
	"context"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
)

// A Replayable is a Source that is SQL for one engine. It can be run in a Target, and its Snapshot only describes it.
type Replayable interface {
	// Script checks all its files, so many at once. SQL that does not say which engine it is for is read as the target's.
	Script(ctx context.Context, target catalog.Engine, readers int) (*Script, error)
}

// A Script is SQL that makes some tables, fills them, or both. A name without a schema is in the target's default.
type Script struct {
	// Engine is the one that it is written for.
	Engine catalog.Engine
	// Digest changes whenever it does.
	Digest string
	// Tables have their Columns where those are known. Counted means that their Rows are exact.
	Tables  []*catalog.Table
	Counted bool
	// Statements make the tables, if it does, and drop nothing. Schemas are those that they need, beside the tables' own.
	Statements []Statement
	Schemas    []string
	// Rowless means that it is only structure.
	Rowless bool
	// Counters follow rows that go into existing tables.
	Counters []Statement
	Parts    []ScriptPart
	// Large, if set, calls use for each value that the Parts leave empty.
	Large   func(ctx context.Context, use func(LargeValue) error) error
	Caveats []string
}

// A ScriptPart is a file with rows. It has one of Inserts and Read, which may be called again, and for several parts at once.
type ScriptPart struct {
	Name string
	// Tables holds the positions of those that it fills.
	Tables []int
	// Inserts calls use for each statement, with its table and its line. An error from use is returned as it is.
	Inserts func(ctx context.Context, use func(table, line int, sql string) error) error
	// Read reads the rows of its one table, which the target has as into. The fields are named after the columns of that.
	Read func(ctx context.Context, into *catalog.Table) (Reader, []batch.Field, error)
}

// A LargeValue is the content of a cell, from a file of its own.
type LargeValue struct {
	File  string
	Table int
	// Column, Where and Text are those of its Cell.
	Column, Where string
	Text          bool
	Content       []byte
}
