package job

// Case says how names are spelled in the target.
type Case string

// The cases. CaseAuto folds names that the source matches without case to the target's natural case.
const (
	CaseAuto  Case = "auto"
	CaseKeep  Case = "keep"
	CaseLower Case = "lower"
	CaseUpper Case = "upper"
	CaseSnake Case = "snake"
)

// Conventions are a tool's defaults.
type Conventions string

// The conventions.
const (
	OwnConventions Conventions = "decant"
	Pgloader       Conventions = "pgloader"
	// GoETL guesses nothing in reading CSV and XLSX, and compresses a file whatever its name.
	GoETL Conventions = "go-etl"
)

// Collation says how text compares in a target of another engine. Unset, it is
// exact, and each column that loses its insensitivity counts as a loss.
type Collation string

// The collations.
const (
	CollationExact       Collation = "exact"
	CollationInsensitive Collation = "insensitive"
)

// Only limits a copy to structure or to rows.
type Only string

// The halves of a copy.
const (
	OnlySchema Only = "schema"
	OnlyData   Only = "data"
)

// A Part is something that a copy can leave out.
type Part string

// The parts.
const (
	// Indexes are those that enforce nothing; primary and unique keys stay.
	Indexes Part = "indexes"
	// Keys are the primary and unique ones, and take the foreign keys along.
	Keys        Part = "keys"
	ForeignKeys Part = "foreign-keys"
	Checks      Part = "checks"
	Comments    Part = "comments"
	// Sequences are those that belong to no column.
	Sequences Part = "sequences"
	// Counters left out stay where they are, or at their start.
	Counters Part = "counters"
	Views    Part = "views"
	Routines Part = "routines"
	Triggers Part = "triggers"
	// IdentityValues left out lets the target number the rows anew.
	IdentityValues Part = "identity-values"
	// Statistics are those that the target gathers for its query planner once the rows are in.
	Statistics Part = "statistics"
)

// Consistency says whether all tables must come from one point in time.
type Consistency string

// The consistencies.
const (
	ConsistencySnapshot Consistency = "snapshot"
	ConsistencyNone     Consistency = "none"
)

// IfExists says what becomes of a table that the target already has.
type IfExists string

// The modes. Tables that the target lacks are created in all of them.
const (
	// Fail refuses the job.
	Fail IfExists = "fail"
	// Replace loads new tables beside the old, and swaps them all at once.
	Replace IfExists = "replace"
	// Truncate removes the old rows first.
	Truncate IfExists = "truncate"
	// Append adds the rows.
	Append IfExists = "append"
	// Upsert overwrites the rows whose key is there, and adds the others.
	Upsert IfExists = "upsert"
	// InsertNew adds only the rows whose key is not there.
	InsertNew IfExists = "insert-new"
	// Skip leaves the table alone.
	Skip IfExists = "skip"
)

// Keyed reports whether the mode matches rows by a key.
func (m IfExists) Keyed() bool { return m == Upsert || m == InsertNew }

// OnError says what a row that the target cannot take does.
type OnError string

// The ways with a bad row.
const (
	Stop   OnError = "stop"
	Reject OnError = "reject"
)

// The values that each option takes.
var (
	Cases          = []Case{CaseAuto, CaseKeep, CaseLower, CaseUpper, CaseSnake}
	AllConventions = []Conventions{OwnConventions, Pgloader, GoETL}
	Collations     = []Collation{CollationExact, CollationInsensitive}
	Halves         = []Only{OnlySchema, OnlyData}
	Parts          = []Part{Indexes, Keys, ForeignKeys, Checks, Comments, Sequences, Counters, Views, Routines, Triggers, IdentityValues, Statistics}
	Modes          = []IfExists{Fail, Replace, Truncate, Append, Upsert, InsertNew, Skip}
	OnErrors       = []OnError{Stop, Reject}
	Consistencies  = []Consistency{ConsistencySnapshot, ConsistencyNone}
)
