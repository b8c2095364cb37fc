// Package job says what to do, as plain data. Flags and library users build the
// same values, and the zero value of every option is its safe default.
package job

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Copy moves tables from Source to Target.
type Copy struct {
	// Source and Target are URLs or paths.
	Source, Target string

	// Schemas are the source schemas to read; none means all that the URL reaches.
	Schemas []string
	// Tables (globs) and Matches (regular expressions) choose tables; none means all.
	// Excludes (globs) then take some away. A filter that matches nothing is an error.
	Tables, Matches, Excludes []string

	// TargetSchema receives the tables in place of the target's default schema.
	TargetSchema string
	// TargetTable names the target table when only one is copied.
	TargetTable string
	// Rename is a pattern for table names, with {table} and {schema} for the source's.
	Rename string
	Case   Case

	// Casts are rules that choose types and transform values.
	Casts     []string
	Collation Collation
	// Dialect is NAME[:VERSION], to write SQL for another server than the one detected.
	Dialect string

	Only    Only
	Without []Part
	// FireTriggers allows a load into existing tables that have INSERT triggers.
	FireTriggers bool
	// Strict refuses a plan with any loss.
	Strict bool

	Consistency Consistency
	// Jobs is the number of chunks in flight; 0 chooses by the number of cores.
	Jobs int
	// ChunkBytes is the size that big tables are split into; 0 chooses by their size.
	ChunkBytes int64
}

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
	Indexes     Part = "indexes"
	ForeignKeys Part = "foreign-keys"
	Checks      Part = "checks"
	Comments    Part = "comments"
	// Sequences are those that belong to no column.
	Sequences Part = "sequences"
	Views     Part = "views"
	Routines  Part = "routines"
	Triggers  Part = "triggers"
	// IdentityValues left out lets the target number the rows anew.
	IdentityValues Part = "identity-values"
)

// Consistency says whether all tables must come from one point in time.
type Consistency string

// The consistencies.
const (
	ConsistencySnapshot Consistency = "snapshot"
	ConsistencyNone     Consistency = "none"
)

// The values that each option takes.
var (
	Cases         = []Case{CaseAuto, CaseKeep, CaseLower, CaseUpper, CaseSnake}
	Collations    = []Collation{CollationExact, CollationInsensitive}
	Halves        = []Only{OnlySchema, OnlyData}
	Parts         = []Part{Indexes, ForeignKeys, Checks, Comments, Sequences, Views, Routines, Triggers, IdentityValues}
	Consistencies = []Consistency{ConsistencySnapshot, ConsistencyNone}
)

// MaxJobs is the most that Jobs may be. Each job takes a connection on either side.
const MaxJobs = 256

// Omits reports whether the copy leaves out p.
func (c *Copy) Omits(p Part) bool { return slices.Contains(c.Without, p) }

// A UsageError is a job that cannot be right, whatever the databases hold.
type UsageError struct{ Message string }

func (e *UsageError) Error() string { return e.Message }

// Usagef makes a UsageError.
func Usagef(format string, args ...any) error {
	return &UsageError{Message: fmt.Sprintf(format, args...)}
}

var placeholder = regexp.MustCompile(`\{\w+\}`)

// Validate returns a UsageError for the first option that is wrong.
func (c *Copy) Validate() error {
	checks := []error{
		oneOf("--case", Cases, c.Case),
		oneOf("--collation", Collations, c.Collation),
		oneOf("--only", Halves, c.Only),
		oneOf("--without", Parts, c.Without...),
		oneOf("--consistency", Consistencies, c.Consistency),
	}
	for _, err := range checks {
		if err != nil {
			return err
		}
	}
	for _, m := range c.Matches {
		if _, err := regexp.Compile(m); err != nil {
			return Usagef("--match %q: %v", m, err)
		}
	}
	switch {
	case c.Jobs < 0 || c.Jobs > MaxJobs:
		return Usagef("--jobs must be between 1 and %d, not %d", MaxJobs, c.Jobs)
	case c.ChunkBytes < 0:
		return Usagef("--chunk-size must not be negative")
	case c.Rename != "" && !strings.Contains(c.Rename, "{table}"):
		return Usagef("--rename %q must contain {table}; --target-table names a single table", c.Rename)
	case placeholder.MatchString(strings.NewReplacer("{table}", "", "{schema}", "").Replace(c.Rename)):
		return Usagef("--rename %q: only {table} and {schema} are filled in", c.Rename)
	case c.Rename != "" && c.TargetTable != "":
		return Usagef("--rename and --target-table both name the target table: give one")
	}
	return nil
}

func oneOf[T ~string](flag string, allowed []T, given ...T) error {
	for _, v := range given {
		if v != "" && !slices.Contains(allowed, v) {
			return Usagef("%s does not take %q: choose from %s", flag, v, strings.Join(Names(allowed), ", "))
		}
	}
	return nil
}

// Names returns an option's values as plain strings.
func Names[T ~string](values []T) []string {
	names := make([]string, len(values))
	for i, v := range values {
		names[i] = string(v)
	}
	return names
}
