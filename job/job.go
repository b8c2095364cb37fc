// Package job says what to do, as plain data. Flags and library users build the
// same values, and the zero value of every option is its safe default.
package job

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// A Copy moves tables from Source to Target.
type Copy struct {
	// Source and Target are URLs or paths.
	Source, Target string
	// SourceFile and TargetFile describe a side that is a data file or a package.
	SourceFile, TargetFile FileOptions

	// Schemas are the source schemas to read; none means all that the URL reaches.
	Schemas []string
	// Tables (globs) and Matches (regular expressions) choose tables; none means all.
	// Excludes (globs) then take some away. A filter that matches nothing is an error.
	Tables, Matches, Excludes []string
	// Filters are pgloader's INCLUDING and EXCLUDING clauses, which narrow that choice and may match nothing.
	Filters []string
	// Materialize names the views whose rows are copied as tables beside those; AllTables stands for all.
	Materialize []string

	// PerTable holds the options of single tables, and the queries. TableFlags holds more of them as the command line spells them.
	PerTable   []Table
	TableFlags []TableFlag

	// TargetSchema receives the tables in place of the target's default schema.
	TargetSchema string
	// TargetTable names the target table when only one is copied.
	TargetTable string
	// Rename is a pattern for table names, with {table} and {schema} for the source's.
	Rename string
	Case   Case
	// Alters are pgloader's ALTER SCHEMA and ALTER TABLE clauses, without the first word.
	Alters []string
	// Conventions choose whose names, types and reading of files hold where no option says otherwise.
	Conventions Conventions

	// Casts are rules that choose types and transform values.
	Casts     []string
	Collation Collation
	// Decodes are pgloader's DECODING clauses, without the first word.
	Decodes []string
	// TimeZone is that of times without one, where they become moments or moments become them: a name such as
	// Europe/Berlin, or TargetZone. The default is UTC.
	TimeZone string
	// Dialect is NAME[:VERSION], to write SQL for another server than the one detected.
	Dialect string

	Only    Only
	Without []Part
	// Strict refuses a plan with any loss.
	Strict bool

	IfExists IfExists
	// FireTriggers allows writes to existing tables whose triggers they would fire. DisableTriggers keeps those from firing.
	FireTriggers, DisableTriggers bool
	Bulk                          Bulk

	OnError OnError
	// Rejects is the folder for rejected rows; "" is DefaultRejects. The copy stops at more than MaxRejects of them; 0 is no limit.
	Rejects    string
	MaxRejects int64

	// Atomic makes the whole copy one transaction.
	Atomic bool
	// Resume goes on with an unfinished run of the same job, if there is one.
	Resume bool
	// Verify compares every value afterwards.
	Verify bool

	// Before and After are SQL to run in the target, and AfterSchema SQL to run once the tables are made and still empty.
	Before, AfterSchema, After []string
	// SourceSettings and TargetSettings, each NAME=VALUE, apply to every connection of their side.
	SourceSettings, TargetSettings []string
	// DriverJars hold the JDBC drivers of either side, or are folders of such.
	DriverJars []string
	// Secrets are those that stand in its SQL or settings.
	Secrets Secrets

	Consistency Consistency
	// Jobs is the number of chunks in flight; 0 chooses by the number of cores.
	Jobs int
	// ChunkBytes is the size that big tables are split into; 0 chooses by their size.
	ChunkBytes int64
	// A batch is handed to the target once it has BatchRows or BatchBytes, or is BatchTimeout old. 0 leaves each to decant.
	BatchRows, BatchBytes int64
	BatchTimeout          time.Duration
	// RowsPerSecond and BytesPerSecond limit all reading of the source together; 0 for no limit.
	RowsPerSecond, BytesPerSecond int64
	// Retries is how often in a row a lost connection or a deadlock is tried again. 0 is DefaultRetries, and NoRetries none.
	Retries int
	// RetryWait is the pause before the first of them. It doubles up to RetryWaitLimit, if that is longer. 0 leaves both to decant.
	RetryWait, RetryWaitLimit time.Duration
}

const (
	// MaxJobs is the most that Jobs may be. Each job takes a connection on either side.
	MaxJobs = 256
	// MaxBatchBytes is the most that BatchBytes may be.
	MaxBatchBytes = 256 << 20
	// DefaultRejects is the folder for rejected rows.
	DefaultRejects = "rejects"
	// DefaultRetries waits about half a minute in all.
	DefaultRetries = 8
	// TargetZone is the TimeZone that the target's own sessions have.
	TargetZone = "target"
	// NoRetries is the Retries that ends a copy at the first lost connection.
	NoRetries = -1
)

// Shaping returns the flags that decide which rows go where and as what, for those that are not at their default.
// Two jobs with the same ones do the same work, so that one can resume the other.
func (c *Copy) Shaping() map[string]string {
	flags, perTable := map[string]string{}, c.tableShaping()
	for flag, values := range map[string][]string{
		"--schema": c.Schemas, "--table": c.Tables, "--match": c.Matches, "--exclude": c.Excludes, "--without": Names(c.Without),
		"--target-schema": {c.TargetSchema}, "--target-table": {c.TargetTable}, "--rename": {c.Rename}, "--dialect": {c.Dialect},
		"--case": {unless(c.Case, CaseAuto)}, "--collation": {unless(c.Collation, CollationExact)}, "--only": {string(c.Only)},
		"--if-exists": {unless(c.IfExists, Fail)}, "--cast": {strings.Join(c.Casts, "; ")},
		"--filter": c.Filters, "--materialize": c.Materialize, "--alter": {strings.Join(c.Alters, "; ")}, "--decode": {strings.Join(c.Decodes, "; ")},
		"--conventions": {unless(c.Conventions, OwnConventions)}, "--time-zone": {c.TimeZone},
		"the source's file options": {c.SourceFile.shaping()},
	} {
		perTable[flag] = append(perTable[flag], values...)
	}
	// Their text may hold a password.
	if len(c.AfterSchema) > 0 {
		flags["--after-schema"] = fmt.Sprintf("(%d of them)", len(c.AfterSchema))
	}
	if c.DisableTriggers {
		flags["--disable-triggers"] = "(set)"
	}
	for flag, values := range perTable {
		if text := strings.Trim(strings.Join(slices.Sorted(slices.Values(values)), ", "), ", "); text != "" {
			flags[flag] = text
		}
	}
	return flags
}

func unless[T ~string](v, usual T) string {
	if v == usual {
		return ""
	}
	return string(v)
}

// Reading returns how a source that is a file is read.
func (c *Copy) Reading() FileOptions {
	o := c.SourceFile
	o.Conventions = c.Conventions
	return o
}

// Writing returns how a target that is a file is written.
func (c *Copy) Writing() FileOptions {
	o := c.TargetFile
	o.Conventions = c.Conventions
	return o
}

// Omits reports whether the copy leaves out p.
func (c *Copy) Omits(p Part) bool {
	return slices.Contains(c.Without, p) || p == ForeignKeys && c.Omits(Keys)
}
