package option

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/decantdb/decant/job"
)

var filters = []*Option{
	{
		Name: "schema", Group: Filter, Repeats: true, Usage: "read this `schema` (repeatable; default: all, or the URL's database)",
		field: list(func(j *job.Copy) *[]string { return &j.Schemas }),
	},
	{
		Name: "table", Group: Filter, Repeats: true, Usage: "take the tables that match this `glob`; a view's own name takes its rows (repeatable)",
		field: list(func(j *job.Copy) *[]string { return &j.Tables }),
	},
	{
		Name: "match", Group: Filter, Repeats: true, Usage: "take the tables that match this `regexp` (repeatable)",
		field: list(func(j *job.Copy) *[]string { return &j.Matches }),
	},
	{
		Name: "exclude", Group: Filter, Repeats: true, Usage: "leave out the tables and views that match this `glob` (repeatable)",
		field: list(func(j *job.Copy) *[]string { return &j.Excludes }),
	},
	{
		Name: "filter", Group: Filter, Repeats: true, Usage: "narrow the tables by a `clause`, such as \"excluding table names like 'tmp%'\" (repeatable)",
		field: list(func(j *job.Copy) *[]string { return &j.Filters }),
	},
	{
		Name: "materialize", Group: Filter, Repeats: true, Usage: "also copy the rows of this `view` as a table; * for all (repeatable)",
		field: list(func(j *job.Copy) *[]string { return &j.Materialize }),
	},
}

var tableFlagUsage = map[string]string{
	"--query":          "copy the rows of a `query` as a table, as in big='SELECT …'",
	"--columns":        "copy these `columns`, as in orders=id,total:sum,price*2:twice or users=-password",
	"--target-columns": "fill these `columns` of the target by position, as in orders=id,sum; * for all that it has",
	"--update-columns": "let an upsert overwrite only these `columns`, as in orders=status,total",
	"--where":          "copy the rows that meet this `condition`, as in orders='total > 100'",
	"--order-by":       "read rows in this `order`, as in orders='placed DESC'",
	"--limit":          "copy at most this `number` of rows, as in orders=1000",
	"--offset":         "skip this `number` of rows first, as in orders=1000",
	"--key":            "match rows by these `columns`, as in orders=shop,number (default: the primary key)",
	"--split-by":       "read in parallel by ranges of this `column`, as in orders=placed",
	"--split-bounds":   "place the cuts of --split-by in this `range`, as in orders=1..5000000",
	"--split-chunks":   "cut into this `number` of chunks with --split-by, as in orders=16",
	"--split-where":    "read the rows that meet this `condition` as one chunk; give one for each",
	"--since":          "copy only the rows in which this `column` has grown since the last run, as in orders=updated",
	"--overlap":        "start --since this `much` earlier, as in orders=1h (default: 10m, or 1000)",
}

// perTable has no Usage: a flag names its table in the value, and a job file in the key above it.
func perTable() (options []*Option) {
	for _, flag := range job.TableFlags() {
		options = append(options, &Option{Name: strings.TrimPrefix(flag, "--"), Group: PerTable, Repeats: true, field: field[job.Copy]{
			set: func(j *job.Copy, text string) error {
				j.TableFlags = append(j.TableFlags, job.TableFlag{Flag: flag, Text: text})
				return nil
			},
			get: func(j *job.Copy) (texts []string) {
				for _, f := range j.TableFlags {
					texts = append(texts, only(f.Flag == flag, f.Text)...)
				}
				return texts
			},
		}})
	}
	return options
}

var general = []*Option{
	{
		Name: "target-schema", Usage: "put the tables in this `schema`, and create it if need be",
		field: word(func(j *job.Copy) *string { return &j.TargetSchema }),
	},
	{
		Name: "target-table", Usage: "give the one table that is copied this `name`",
		field: word(func(j *job.Copy) *string { return &j.TargetTable }),
	},
	{
		Name: "rename", Usage: "name tables by this `pattern`, such as '{table}_copy' or '{schema}_{table}'",
		field: word(func(j *job.Copy) *string { return &j.Rename }),
	},
	{
		Name: "case", Choices: job.Names(job.Cases), Usage: "spell names in this `case`: auto (default), keep, lower, upper or snake",
		field: word(func(j *job.Copy) *job.Case { return &j.Case }, job.CaseAuto),
	},
	{
		Name: "alter", Repeats: true, Usage: "rename or move tables by a `rule`, such as \"schema 'crm' rename to 'public'\" (repeatable)",
		field: list(func(j *job.Copy) *[]string { return &j.Alters }),
	},
	{
		Name: "conventions", Choices: job.Names(job.AllConventions), Usage: "choose names and types, and read files, as this `tool` does: decant (default), pgloader or go-etl",
		field: word(func(j *job.Copy) *job.Conventions { return &j.Conventions }, job.OwnConventions),
	},
	{
		Name: "cast", Repeats: true, Usage: "choose types by a `rule`, such as 'type datetime to timestamptz' (repeatable)",
		field: list(func(j *job.Copy) *[]string { return &j.Casts }),
	},
	{
		Name: "collation", Choices: job.Names(job.Collations), Usage: "compare text this `way`: exact (default) or insensitive, where the source is",
		field: word(func(j *job.Copy) *job.Collation { return &j.Collation }),
	},
	{
		Name: "decode", Repeats: true, Usage: "read text by a `rule`, such as \"table names matching 'notes' as utf8\" (repeatable)",
		field: list(func(j *job.Copy) *[]string { return &j.Decodes }),
	},
	{
		Name: "time-zone", Usage: "times without a zone are in this `zone`: a name such as Europe/Berlin, or target (default: UTC)",
		field: word(func(j *job.Copy) *string { return &j.TimeZone }),
	},
	{
		Name: "dialect", Usage: "write SQL for this `server`, such as mysql:5.7 (default: the target's own)",
		field: word(func(j *job.Copy) *string { return &j.Dialect }),
	},
	{
		Name: "only", Choices: job.Names(job.Halves), Usage: "carry only this `half`: schema, or data (into tables that exist)",
		field: word(func(j *job.Copy) *job.Only { return &j.Only }),
	},
	{
		Name: "without", Repeats: true, Choices: job.Names(job.Parts), Usage: "leave out these `parts`: indexes, keys, foreign-keys, checks, comments, sequences,\ncounters, views, routines, triggers, identity-values, statistics",
		field: without,
	},
	{
		Name: "strict", Kind: Switch, Usage: "refuse a plan with any loss",
		field: toggle(func(j *job.Copy) *bool { return &j.Strict }),
	},
	{
		Name: "if-exists", Choices: job.Names(job.Modes), Usage: "treat tables that exist in this `mode`: fail (default), replace, truncate,\nappend, upsert, insert-new or skip",
		field: word(func(j *job.Copy) *job.IfExists { return &j.IfExists }, job.Fail),
	},
	{
		Name: "fire-triggers", Kind: Switch, Usage: "write to tables that exist even if that fires their triggers",
		field: toggle(func(j *job.Copy) *bool { return &j.FireTriggers }),
	},
	{
		Name: "disable-triggers", Kind: Switch, Usage: "keep the triggers of tables that exist from firing for the rows that are loaded",
		field: toggle(func(j *job.Copy) *bool { return &j.DisableTriggers }),
	},
	{
		Name: "bulk", Repeats: true, Usage: "give SQL Server's bulk copy this `hint`, such as tablock or rows-per-batch=5000 (repeatable)",
		field: bulk,
	},
	{
		Name: "on-error", Choices: job.Names(job.OnErrors), Usage: "take this `action` on a bad row: stop (default), or reject it to a file",
		field: word(func(j *job.Copy) *job.OnError { return &j.OnError }, job.Stop),
	},
	{
		Name: "rejects", Usage: "keep rejected rows in this `folder` (default: " + job.DefaultRejects + ")",
		field: word(func(j *job.Copy) *string { return &j.Rejects }, job.DefaultRejects),
	},
	{
		Name: "max-rejects", Kind: Number, Usage: "stop at more than this `number` of rejected rows (default: no limit)",
		field: maxRejects,
	},
	{
		Name: "atomic", Kind: Switch, Usage: "do everything in one transaction",
		field: toggle(func(j *job.Copy) *bool { return &j.Atomic }),
	},
	{
		Name: "resume", Kind: Switch, Usage: "go on with an unfinished run of this job",
		field: toggle(func(j *job.Copy) *bool { return &j.Resume }),
	},
	{
		Name: "verify", Kind: Switch, Usage: "compare every value afterwards",
		field: toggle(func(j *job.Copy) *bool { return &j.Verify }),
	},
	{
		Name: "before", Repeats: true, Usage: "run this `SQL` in the target first (repeatable)",
		field: list(func(j *job.Copy) *[]string { return &j.Before }),
	},
	{
		Name: "after-schema", Repeats: true, Usage: "run this `SQL` in the target once the tables are made, before their rows (repeatable)",
		field: list(func(j *job.Copy) *[]string { return &j.AfterSchema }),
	},
	{
		Name: "after", Repeats: true, Usage: "run this `SQL` in the target last (repeatable)",
		field: list(func(j *job.Copy) *[]string { return &j.After }),
	},
	{
		Name: "consistency", Choices: job.Names(job.Consistencies), Usage: "read at this `level`: snapshot (default; one point in time) or none",
		field: word(func(j *job.Copy) *job.Consistency { return &j.Consistency }, job.ConsistencySnapshot),
	},
	{
		Name: "jobs", Kind: Number, Usage: "move this `number` of chunks at once (default: one for each core, from 2 to 8)",
		field: jobs,
	},
	{
		Name: "chunk-size", Usage: "split tables into chunks of this `size`, such as 64MB (default: by their size)",
		field: size(1, func(j *job.Copy) *int64 { return &j.ChunkBytes }),
	},
	{
		Name: "batch-size", Usage: "hand rows to the target in batches of this `size`: rows, as in 1000, or bytes, as in 4MB",
		field: amount("", func(j *job.Copy) (_, _ *int64) { return &j.BatchRows, &j.BatchBytes }),
	},
	{
		Name: "batch-timeout", Usage: "hand on a batch that is not full after this `time`, such as 1s",
		field: batchTimeout,
	},
	{
		Name: "rate-limit", Usage: "read at most this `amount` a second: rows, as in 5000, or bytes, as in 10MB",
		field: amount("/s", func(j *job.Copy) (_, _ *int64) { return &j.RowsPerSecond, &j.BytesPerSecond }),
	},
	{
		Name: "retries", Kind: Number, Usage: "try again this `number` of times in a row after a lost connection or a deadlock (default: " + strconv.Itoa(job.DefaultRetries) + ")",
		field: retries,
	},
	{
		Name: "retry-wait", Usage: "wait this `time` before each retry, or one that doubles, as in 1s..30s (default: 250ms..8s)",
		field: retryWait,
	},
	{
		Name: "driver-jar", Repeats: true, Usage: "load JDBC drivers from this `jar`, or from those in a folder (repeatable)",
		field: list(func(j *job.Copy) *[]string { return &j.DriverJars }),
	},
	{
		Name: "source-set", Kind: Setting, Repeats: true, Usage: "make this `setting`, NAME=VALUE, on every connection to the source (repeatable)",
		field: list(func(j *job.Copy) *[]string { return &j.SourceSettings }),
	},
	{
		Name: "target-set", Kind: Setting, Repeats: true, Usage: "make this `setting`, NAME=VALUE, on every connection to the target (repeatable)",
		field: list(func(j *job.Copy) *[]string { return &j.TargetSettings }),
	},
}

var without = field[job.Copy]{
	set: func(j *job.Copy, text string) error {
		for part := range strings.SplitSeq(text, ",") {
			j.Without = append(j.Without, job.Part(strings.TrimSpace(part)))
		}
		j.Without = slices.DeleteFunc(j.Without, func(p job.Part) bool { return p == "" })
		return nil
	},
	get: func(j *job.Copy) []string { return job.Names(j.Without) },
}

var maxRejects = field[job.Copy]{
	set: func(j *job.Copy, text string) error {
		n, err := parseNumber(text)
		if j.MaxRejects = int64(n); err == nil && n == 0 {
			return errors.New("must be at least 1: without --on-error reject, the first bad row stops the copy")
		}
		return err
	},
	get: func(j *job.Copy) []string { return only(j.MaxRejects != 0, strconv.FormatInt(j.MaxRejects, 10)) },
}

var jobs = field[job.Copy]{
	set: func(j *job.Copy, text string) (err error) { j.Jobs, err = parseNumber(text); return err },
	get: func(j *job.Copy) []string { return only(j.Jobs != 0, strconv.Itoa(j.Jobs)) },
}

var batchTimeout = field[job.Copy]{
	set: func(j *job.Copy, text string) (err error) {
		if j.BatchTimeout, err = time.ParseDuration(text); err != nil {
			return takes("a time such as 1s", text)
		}
		return nil
	},
	get: func(j *job.Copy) []string { return only(j.BatchTimeout != 0, j.BatchTimeout.String()) },
}

// In a job, 0 stands for the default.
var retries = field[job.Copy]{
	set: func(j *job.Copy, text string) (err error) {
		if j.Retries, err = parseNumber(text); j.Retries == 0 {
			j.Retries = job.NoRetries
		}
		return err
	},
	get: func(j *job.Copy) []string {
		return only(j.Retries != 0 && j.Retries != job.DefaultRetries, strconv.Itoa(max(j.Retries, 0)))
	},
}

var retryWait = field[job.Copy]{
	set: func(j *job.Copy, text string) (err error) {
		first, longest, doubles := strings.Cut(text, "..")
		j.RetryWaitLimit = 0
		if j.RetryWait, err = time.ParseDuration(first); err == nil && doubles {
			j.RetryWaitLimit, err = time.ParseDuration(longest)
		}
		if err != nil || j.RetryWait == 0 {
			return takes("a time such as 1s, or two as in 1s..30s", text)
		}
		return nil
	},
	get: func(j *job.Copy) []string {
		return only(j.RetryWait != 0, strings.TrimSuffix(j.RetryWait.String()+".."+j.RetryWaitLimit.String(), "..0s"))
	},
}

var bulk = field[job.Copy]{
	set: func(j *job.Copy, text string) error {
		if !j.Bulk.Set(text) {
			return takes("check-constraints, fire-triggers, keep-nulls, tablock, kilobytes-per-batch=N, rows-per-batch=N, order=COLUMNS, no-check-constraints, no-keep-nulls or insert", text)
		}
		return nil
	},
	get: func(j *job.Copy) []string { return j.Bulk.Hints() },
}
