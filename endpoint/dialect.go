package endpoint

import (
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/expr"
)

// A Typing knows the names and types of a target. It has no connection, and every method is a pure function.
type Typing interface {
	Engine() catalog.Engine
	Traits() Traits
	// Legal returns a name that the engine accepts for an object of that kind, length aside.
	// For a schema that the engine cannot have, "" stands for the target's default.
	Legal(kind catalog.ObjectKind, name string) string
	// Scopes names the sets in which an object's name must be unique; the first
	// is the one that the engine itself enforces. owner is the object's table, or only a schema.
	Scopes(kind catalog.ObjectKind, owner catalog.Name) []string

	// ParseType reads a native type. One that it does not know is catalog.Other.
	ParseType(native string) catalog.Type
	// WantsProfile reports whether MapColumns chooses better when it knows the column's values.
	WantsProfile(c ColumnRequest) bool
	// MapColumns chooses types for the columns of one table. keys are its primary, unique and foreign keys.
	MapColumns(columns []ColumnRequest, keys []Key) []Mapping
	// Verbatim gives the kinds in which the columns of a table travel unchanged
	// from a like engine. whole says that no column of the table is converted.
	// An empty kind leaves a column to travel as its own type.
	Verbatim(columns []*catalog.Column, whole bool) []catalog.Kind
}

// A Dialect is the Typing of one engine at one version, and its SQL.
type Dialect interface {
	Typing

	// Quote makes a name safe for SQL.
	Quote(name string) string
	// Qualify quotes a name with its schema.
	Qualify(name catalog.Name) string
	Spelling() *expr.Spelling
	// Understands reports whether an expression from a like engine can be used as it is.
	Understands(sql string, from catalog.Engine) bool

	// Fit changes a designed catalog until the engine can create it, and reports each change.
	Fit(design *catalog.Catalog, from catalog.Engine) []Change
	// Script returns the statements that create a design.
	Script(design *catalog.Catalog, from catalog.Engine) []Statement
	// Rename returns the statement that gives a table another name in its schema.
	Rename(table catalog.Name, to string) string

	Filler
	Publisher
}

// A Locator is a Dialect with schemas.
type Locator interface {
	// Locate returns a query for the schema and the name of each table whose name starts with prefix, which has only letters and underscores.
	Locate(prefix string) string
}

// An Owner is a Dialect whose tables belong to a user.
type Owner interface {
	// Trusted returns a query that finds a row if the table's owner can already do all that this user can.
	Trusted(table catalog.Name) string
}

// A Relaxer is a Dialect that has no zero dates or no empty text, and makes room for the NULLs that they become.
type Relaxer interface {
	// Relax returns the statement that lets a column that was created NOT NULL take NULLs.
	Relax(table catalog.Name, column *catalog.Column) string
}

// Traits are the facts about an engine that the planner needs.
type Traits struct {
	// MaxName is the longest name, in bytes or in characters; 0 for no limit.
	MaxName     int
	NameInBytes bool
	// NoOffsets means that a file shows moments as wall-clock times.
	NoOffsets bool
	// LowerCase and UpperCase say what names become that are not quoted.
	LowerCase, UpperCase bool
	// FoldsNames means that two names which differ only in case may clash.
	FoldsNames bool

	Schemas, Sequences, Comments bool
	// SchemasAreUsers means that a table belongs to the user of its schema, whoever has made it. A ledger is then kept in the session's own.
	SchemasAreUsers bool
	// Charsets means that each column declares the encoding of its text, which a source can read as Bytes whatever that says.
	Charsets bool
	// Inheritance covers partitions that are tables of their own.
	Inheritance bool
	// NamedEnums means that an enum needs a name in its schema.
	NamedEnums bool
	// NamedKeys means that a primary key needs a name.
	NamedKeys bool
	// GeneratedColumns may use other generated columns only with GeneratedChains.
	GeneratedColumns, GeneratedChains bool
	// DefaultExpressions allows more than constants and clocks as defaults; DefaultColumns also other columns.
	DefaultExpressions, DefaultColumns bool
	// PrefixIndexes index the start of a column without an expression.
	PrefixIndexes bool
	// MaxIndexed is the most bytes of one row that an index takes, where a longer row is refused; 0 for no limit.
	MaxIndexed int64

	// TransactionalDDL means that statements which create, alter and drop are part of their transaction.
	TransactionalDDL bool
	// Bundles lets many small tables share a transaction, and their statements a call of Exec, which must not wait for each.
	Bundles bool
	// NoSavepoints means that any failure within a transaction undoes all of it. The planner then has
	// zero dates scanned for, and bad rows are found by the dialect's Screen alone.
	NoSavepoints bool
	// Journaled means that it has no transactions, and that its sessions are a Journal.
	Journaled bool
	// Unkeyed means that it has no unique or foreign keys, no indexes that find single rows, and no identities.
	Unkeyed bool
	// DocumentID is set if its tables hold documents, and have no columns of their own. It names the field that identifies one.
	// The dialect is then a Documenter, and its sessions are a Loader.
	DocumentID string
	// EmbeddedType is the native type, of the kind Bytes, of a column that holds an array of documents. Its targets are then an Embedder.
	EmbeddedType string
	// BulkHints means that its writer obeys job.Bulk.
	BulkHints bool
	// Interprets means that its Target is an Interpreter.
	Interprets bool
	// NoOnUpdate means that nothing can give a column a new value whenever its row changes.
	NoOnUpdate bool
	// Parents says when a write is checked against the foreign keys that its table already has.
	Parents ParentCheck
	// WritesInParts means that one Write is several statements, so that a table which refers to itself needs a stage too.
	WritesInParts bool
	// Enforce and Overlook switch the checks of CheckEachRow on and off, for the rest of a transaction.
	Enforce, Overlook string
	// Immediate has the constraints that would wait for the commit checked by each statement, for the rest of a transaction.
	Immediate string

	// Restorer is a query for a statement that undoes what any Setup has changed since, where a transaction can hold one.
	Restorer string

	// UsualSchema is where tables go in a plan that has no target to ask.
	UsualSchema string
	// MaxLiteral is the most bytes of a string constant; 0 for any number.
	MaxLiteral int
	// Session holds the settings that all statements take for granted.
	Session []string
}

// A ColumnRequest is a source column that needs a type in the target.
type ColumnRequest struct {
	// Column has its target name and its source type. The type's Native is set
	// only if it comes from a like engine or from a cast rule, and should then be kept.
	Column *catalog.Column
	From   catalog.Engine
	// Cast means that the user chose the type.
	Cast bool
	// KeyParts is the size of the widest primary, unique or foreign key that it is part of; 0 for none.
	KeyParts int
	// Indexed means that all of its value is part of an index.
	Indexed bool
	// Insensitive asks for a collation that folds as the source's does.
	Insensitive bool
	// Profile is what its values are like, if that was asked.
	Profile *catalog.Profile
}

// A Key lists columns by position. Partial means that it covers only some rows.
type Key struct {
	Columns []int
	Partial bool
}

// A Mapping is a column's type in the target.
type Mapping struct {
	// Type's Kind is how values are handed to the target, and its limits are checked on the way.
	Type      catalog.Type
	Collation catalog.Collation
	// Guard is a native condition that keeps out what the source type kept out.
	Guard string
	// Note says how the values differ in the target.
	Note string
}

// A Change is something that a design lost, or keeps in another form, to fit an engine.
type Change struct {
	Kind  catalog.ObjectKind
	Table catalog.Name
	Name  string
	// Reason is a clause that can follow "because".
	Reason string
	// Kept means that the object arrives, with the difference that Reason names. Loss means that it then does less.
	Kept, Loss bool
}
