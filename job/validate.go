package job

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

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
		oneOf("--conventions", AllConventions, c.Conventions),
		oneOf("--collation", Collations, c.Collation),
		oneOf("--only", Halves, c.Only),
		oneOf("--without", Parts, c.Without...),
		oneOf("--consistency", Consistencies, c.Consistency),
		oneOf("--if-exists", Modes, c.IfExists),
		oneOf("--on-error", OnErrors, c.OnError),
		settings("--source-set", c.SourceSettings),
		settings("--target-set", c.TargetSettings),
		c.SourceFile.validate(),
		c.TargetFile.validate(),
		c.Bulk.validate(),
		c.validateLimits(),
		c.validateWriting(),
		c.validateTables(),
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
	case c.Rename != "" && !strings.Contains(c.Rename, "{table}"):
		return Usagef("--rename %q must contain {table}; --target-table names a single table", c.Rename)
	case placeholder.MatchString(strings.NewReplacer("{table}", "", "{schema}", "").Replace(c.Rename)):
		return Usagef("--rename %q: only {table} and {schema} are filled in", c.Rename)
	case c.Rename != "" && c.TargetTable != "":
		return Usagef("--rename and --target-table both name the target table: give one")
	case c.TargetFile.DropOthers && c.IfExists != Replace && c.IfExists != Truncate:
		return Usagef("--drop-others needs --if-exists replace or truncate")
	}
	return nil
}

func (c *Copy) validateLimits() error {
	switch {
	case c.Jobs < 0 || c.Jobs > MaxJobs:
		return Usagef("--jobs must be between 1 and %d, not %d", MaxJobs, c.Jobs)
	case c.ChunkBytes < 0:
		return Usagef("--chunk-size must not be negative")
	case c.BatchRows < 0 || c.BatchBytes < 0 || c.BatchBytes > MaxBatchBytes:
		return Usagef("--batch-size must be above 0, and at most %d MiB", MaxBatchBytes>>20)
	case c.BatchTimeout < 0:
		return Usagef("--batch-timeout must not be negative")
	case c.RowsPerSecond < 0 || c.BytesPerSecond < 0:
		return Usagef("--rate-limit must not be negative")
	case c.MaxRejects < 0:
		return Usagef("--max-rejects must not be negative")
	case c.RetryWait < 0 || c.RetryWaitLimit != 0 && (c.RetryWait == 0 || c.RetryWaitLimit < c.RetryWait):
		return Usagef("--retry-wait takes a time above 0, or a short one and a longer one, as in 1s..30s")
	case c.Retries < NoRetries:
		return Usagef("--retries must not be negative")
	}
	return nil
}

func (c *Copy) validateWriting() error {
	switch {
	case c.Only == OnlyData && c.IfExists == Replace:
		return Usagef("--if-exists replace makes new tables, and --only data makes none: --if-exists truncate replaces only the rows")
	case c.Only == OnlyData && c.IfExists == Skip:
		return Usagef("--if-exists skip leaves the tables that exist, and --only data loads no others")
	case c.Only == OnlySchema && c.IfExists != "" && !slices.Contains([]IfExists{Fail, Replace, Skip}, c.IfExists):
		return Usagef("--if-exists %s is about rows, and --only schema copies none: --if-exists skip creates the tables that are missing", c.IfExists)
	case c.Only == OnlySchema && c.Verify:
		return Usagef("--verify compares rows, and --only schema copies none")
	case c.OnError != Reject && (c.Rejects != "" || c.MaxRejects > 0):
		return Usagef("--rejects and --max-rejects need --on-error reject")
	case c.FireTriggers && c.DisableTriggers:
		return Usagef("--fire-triggers and --disable-triggers do not go together")
	case c.Atomic && c.Resume:
		return Usagef("an --atomic copy leaves nothing to --resume: run it again without that flag")
	}
	for _, sql := range slices.Concat(c.Before, c.AfterSchema, c.After) {
		if strings.TrimSpace(sql) == "" {
			return Usagef("--before, --after-schema and --after take SQL, but one of them is empty")
		}
	}
	return nil
}

var settingPattern = regexp.MustCompile(`^\s*[A-Za-z_][\w.]*\s*=`)

// settings does not repeat a wrong one, which may hold a secret.
func settings(flag string, given []string) error {
	if slices.ContainsFunc(given, func(s string) bool { return !settingPattern.MatchString(s) }) {
		return Usagef("%s takes NAME=VALUE, such as lock_timeout=10s, with only letters, digits, dots and underscores in the name", flag)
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
