// Package standard is plain standard SQL, for an engine of which only JDBC tells. The dialects of H2, Db2 and Access are Products of it.
package standard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
)

// A Product says where an engine departs from the standard. Each zero value stands for the plainest way.
type Product struct {
	// Title is its name for people.
	Title  string
	Traits endpoint.Traits
	Quoter dialect.Quoter
	Client endpoint.Client
	// Legal is that of endpoint.Typing.
	Legal func(kind catalog.ObjectKind, name string) string

	// Types are those that it makes columns of.
	Types Types
	// Parse corrects what the standard says of a type.
	Parse func(name dialect.TypeName, t *catalog.Type)
	// Choose returns a column's type, or no Native to leave that to the standard. Curious adds to WantsProfile.
	Choose  func(d *Dialect, c endpoint.ColumnRequest) endpoint.Mapping
	Curious func(c endpoint.ColumnRequest) bool
	// Unkept reports a native type that a copy from a like engine cannot have.
	Unkept func(t catalog.Type) bool
	// Collation is that of a type that holds text.
	Collation func(t catalog.Type) catalog.Collation
	// Constant returns the Speller of a type, given the standard's.
	Constant func(t catalog.Type, usual Speller) Speller
	// OneLine keeps line feeds out of constants.
	OneLine bool
	// Ops adds to those of the Spelling, and Volatile returns "" to leave that to the standard.
	Ops      map[catalog.Op]string
	Volatile func(op catalog.Op, t catalog.Type) string

	// Identities means that a table can have one. Overriding means that an INSERT can give values to one that is ALWAYS.
	Identities, Overriding bool
	// Counter is the type that makes a column an identity, which then follows its rows by itself.
	Counter string
	// Stands is a subquery for the next number of an identity, by its schema, table and column; SequenceStands one for that of a sequence.
	Stands, SequenceStands string
	// Caches means that those two tell only where a block of cached numbers ends.
	Caches bool
	// FillsNulls means that a default also takes the place of a NULL that an INSERT gives.
	FillsNulls bool
	// SequenceDefaults lets a default draw from a sequence.
	SequenceDefaults bool
	// OnUpdate and OnDelete are the actions of foreign keys that change a row.
	OnUpdate, OnDelete []catalog.Action
	// Unchecked is the clause that spares old rows a new constraint.
	Unchecked string
	NoChecks  bool
	// UniqueIndexes, if set, follows the index that stands in for a unique constraint on columns that take NULLs.
	UniqueIndexes string
	// QualifiedIndexes means that the name of a new index needs its table's schema.
	QualifiedIndexes bool
	// RowKeys means that a primary key of one integer is how rows are stored, if it is made with its table.
	RowKeys bool
	// MaxKeyParts is the most columns of an index, and MaxComment the most bytes of a comment.
	MaxKeyParts, MaxComment int
	// Lasting means that a foreign key goes only with its table.
	Lasting bool

	// These are templates. Rename takes a table and its new name; Relax a table and a column; Truncate and Analyze a table.
	Rename, Relax, Truncate, Analyze string
	// Immediate runs the statement that a query gives, if it gives one. Without it the query has RunsThis for its column.
	Immediate string
	// Suspend returns statements between which a table's foreign keys are not checked. The second checks all its rows.
	Suspend func(d *Dialect, t *catalog.Table) (before, after []string)
	// Temporary makes a stage of a name and a list of columns, in the schema TemporarySchema. Without it a stage is a table that is never committed.
	Temporary, TemporarySchema string
	// StageType is the type that a stage has for a native one.
	StageType func(t catalog.Type) string
	// Windows means that it has window functions.
	Windows bool
	// Swap publishes staged tables where DDL is not transactional.
	Swap func(d *Dialect, r endpoint.Replacement) []endpoint.Statement
}

// A Dialect is the SQL of a Product.
type Dialect struct {
	dialect.Quoter
	// Product is only read.
	Product *Product
	engine  catalog.Engine
}

// Of returns the dialect of a product.
func Of(engine catalog.Engine, p *Product) *Dialect {
	if p.Quoter == "" {
		p.Quoter = `"`
	}
	p.Traits.NamedKeys, p.Traits.WritesInParts, p.Traits.Parents = true, true, endpoint.CheckEachStatement
	return &Dialect{Quoter: p.Quoter, Product: p, engine: engine}
}

// Standard returns the Dialect itself, also from a type that embeds it.
func (d *Dialect) Standard() *Dialect { return d }

// Engine returns the engine that the dialect is for.
func (d *Dialect) Engine() catalog.Engine { return d.engine }

// Traits describes the engine to the planner.
func (d *Dialect) Traits() endpoint.Traits { return d.Product.Traits }

// Legal replaces U+0000, and gives the empty name a character.
func (d *Dialect) Legal(kind catalog.ObjectKind, name string) string {
	if name == "" && kind != catalog.KindSchema {
		return "_"
	} else if d.Product.Legal != nil {
		name = d.Product.Legal(kind, name)
	}
	return strings.ReplaceAll(name, "\x00", "_")
}

// Scopes reflects that indexes and constraints each have one set of names in a schema, and all else another. A key is both.
func (d *Dialect) Scopes(kind catalog.ObjectKind, owner catalog.Name) []string {
	of := " of " + d.Quote(owner.Schema)
	if slices.Contains([]catalog.ObjectKind{catalog.KindPrimaryKey, catalog.KindIndex, catalog.KindForeignKey, catalog.KindCheck}, kind) {
		return []string{"indexes and constraints" + of}
	}
	return []string{"objects" + of}
}

// Limit cuts a query to its first rows.
func Limit(query string, rows int) string {
	return fmt.Sprint(query, " FETCH FIRST ", rows, " ROWS ONLY")
}

// Rename returns the statement that gives a table another name in its schema.
func (d *Dialect) Rename(table catalog.Name, to string) string {
	if d.Product.Rename == "" {
		return d.Quoter.Rename(table, to)
	}
	return fmt.Sprintf(d.Product.Rename, d.Qualify(table), d.Quote(to))
}

// Relax lets a column take NULLs.
func (d *Dialect) Relax(table catalog.Name, c *catalog.Column) string {
	return fmt.Sprintf(cmp.Or(d.Product.Relax, "ALTER TABLE %s ALTER COLUMN %s DROP NOT NULL"), d.Qualify(table), d.Quote(c.Name))
}

// Beside quotes a name in the schema of a table.
func (d *Dialect) Beside(table catalog.Name, name string) string {
	return d.Qualify(catalog.Name{Schema: table.Schema, Name: name})
}

// RunsThis names the column of a query whose rows are statements, which decant then runs.
const RunsThis = "decant runs this"
