package endpoint

import (
	"context"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/job"
)

// A Sink is a target that is files: one, or a package of them. It has no statements and no transactions.
// All that a copy writes to it stays out of sight, and then appears at once. Opening it changes nothing.
type Sink interface {
	Layout() Layout
	// Occupied reports whether there is something at its address, which mode must deal with. It is an error if mode cannot.
	Occupied(ctx context.Context, mode job.IfExists) (bool, error)
	// Start begins to write. It clears away what an earlier run has left unfinished.
	Start(ctx context.Context, export Export) (Output, error)
	// Stored reads back what is there. Its catalog has those of the tables that it holds, with the types in which they are read.
	Stored(ctx context.Context, tables []ExportedTable, readers int) (Snapshot, error)
	Close() error
}

// A Container is a Sink that may hold more than a copy writes, all of which goes when it is written anew.
type Container interface {
	// Others describes what it has now and would lose if the tables were written in that mode, each as in: sheet "b".
	Others(ctx context.Context, tables []ExportedTable, mode job.IfExists) ([]string, error)
}

// A Layout is what planning needs to know of a Sink.
type Layout struct {
	// Typing is nil for files of SQL, which are written in the job's dialect.
	Typing Typing
	// Archive means that the source's structure is kept beside the rows, which keep their types.
	Archive bool
	// Subfolder, if set, is where the files of its rows lie.
	Subfolder string
	// Several means that it holds more than one table.
	Several bool
	// Parallel means that pieces may be written at once, in any order, and again after a failure.
	// Otherwise they come one after the other, table by table, and a failure is the end of the Output.
	Parallel bool
	// Whole keeps each table in one piece.
	Whole bool
	// Streams means that what is written is seen at once, and cannot be taken back.
	Streams bool
}

// An Export is what a copy is about to write to a Sink.
type Export struct {
	// Source is the source's address, without passwords, and From its engine.
	Source string
	From   catalog.Engine
	// Flags are those of the job that shape it.
	Flags map[string]string
	Mode  job.IfExists
	Only  job.Only
	// Tables holds all tables, in the order of the plan.
	Tables []ExportedTable
	// Catalog is the structure, for an Archive.
	Catalog *catalog.Catalog
	// Dialect and Statements are for files of SQL.
	Dialect    Dialect
	Statements []Statement
}

// An ExportedTable is a table of an Export.
type ExportedTable struct {
	// Table has its name and its columns. Fields are those of them that are written, with the types that the batches have.
	Table  *catalog.Table
	Fields []batch.Field
	// Key holds the positions in Fields of its primary key, if it has one.
	Key []int
	// NullRows means that a row may have only NULLs.
	NullRows bool
}

// An Output is an Export on its way.
type Output interface {
	// Write writes a piece of one of the Export's tables, and returns the number of its rows. Pieces
	// are numbered from 0 in the order of their rows. An error from rows is returned as it is.
	Write(ctx context.Context, table, piece int, rows Batches) (int64, error)
	// Commit makes all appear. amendments are statements that must follow those of PhaseBefore.
	Commit(ctx context.Context, amendments []string) error
	// Abort removes all that has been written. After a Commit that succeeded, it does nothing.
	Abort(ctx context.Context) error
}

// A Warner is an Output that may have something to say once it is committed.
type Warner interface {
	Warnings() []string
}
