package cli

import (
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/job"
)

// jobFlags fills a job from the flags that copy and plan share.
type jobFlags struct {
	job                             decant.Job
	without                         []string
	chunkSize, batchSize, rateLimit string
	files                           fileFlags
	retries                         int
	// changed reports whether a flag was given; nil if only the filters are registered.
	changed func(name string) bool
}

func (f *jobFlags) registerFilters(command *cobra.Command) {
	flags, j := command.Flags(), &f.job
	flags.SortFlags = false
	flags.StringArrayVar(&j.Schemas, "schema", nil, "read this `schema` (repeatable; default: all, or the URL's database)")
	flags.StringArrayVar(&j.Tables, "table", nil, "take the tables that match this `glob`; a view's own name takes its rows (repeatable)")
	flags.StringArrayVar(&j.Matches, "match", nil, "take the tables that match this `regexp` (repeatable)")
	flags.StringArrayVar(&j.Excludes, "exclude", nil, "leave out the tables and views that match this `glob` (repeatable)")
}

var tableFlagUsage = map[string]string{
	"--query":        "copy the rows of a `query` as a table, as in big='SELECT …'",
	"--columns":      "copy these `columns`, as in orders=id,total:sum,price*2:twice or users=-password",
	"--where":        "copy the rows that meet this `condition`, as in orders='total > 100'",
	"--order-by":     "read rows in this `order`, as in orders='placed DESC'",
	"--limit":        "copy at most this `number` of rows, as in orders=1000",
	"--key":          "match rows by these `columns`, as in orders=shop,number (default: the primary key)",
	"--split-by":     "read in parallel by ranges of this `column`, as in orders=placed",
	"--split-bounds": "place the cuts of --split-by in this `range`, as in orders=1..5000000",
	"--split-chunks": "cut into this `number` of chunks with --split-by, as in orders=16",
	"--split-where":  "read the rows that meet this `condition` as one chunk; give one for each",
	"--since":        "copy only the rows in which this `column` has grown since the last run, as in orders=updated",
	"--overlap":      "start --since this `much` earlier, as in orders=1h (default: 10m, or 1000)",
}

// registerPerTable adds the flags that start with TABLE=, and so may all be repeated.
func (f *jobFlags) registerPerTable(command *cobra.Command) {
	for _, flag := range job.TableFlags() {
		command.Flags().Func(strings.TrimPrefix(flag, "--"), tableFlagUsage[flag], func(text string) error {
			f.job.TableFlags = append(f.job.TableFlags, job.TableFlag{Flag: flag, Text: text})
			return nil
		})
	}
}

func (f *jobFlags) register(command *cobra.Command) {
	f.registerFilters(command)
	f.registerPerTable(command)
	flags, j := command.Flags(), &f.job
	flags.StringVar(&j.TargetSchema, "target-schema", "", "put the tables in this `schema`, and create it if need be")
	flags.StringVar(&j.TargetTable, "target-table", "", "give the one table that is copied this `name`")
	flags.StringVar(&j.Rename, "rename", "", "name tables by this `pattern`, such as '{table}_copy' or '{schema}_{table}'")
	flags.StringVar((*string)(&j.Case), "case", "", "spell names in this `case`: auto (default), keep, lower, upper or snake")
	flags.StringArrayVar(&j.Casts, "cast", nil, "choose types by a `rule`, such as 'type datetime to timestamptz' (repeatable)")
	flags.StringVar((*string)(&j.Collation), "collation", "", "compare text this `way`: exact (default) or insensitive, where the source is")
	flags.StringVar(&j.Dialect, "dialect", "", "write SQL for this `server`, such as mysql:5.7 (default: the target's own)")
	flags.StringVar((*string)(&j.Only), "only", "", "carry only this `half`: schema, or data (into tables that exist)")
	flags.StringSliceVar(&f.without, "without", nil, "leave out these `parts`: indexes, foreign-keys, checks, comments, sequences,\nviews, routines, triggers, identity-values")
	flags.BoolVar(&j.Strict, "strict", false, "refuse a plan with any loss")
	f.registerWriting(command)
	flags.StringVar((*string)(&j.Consistency), "consistency", "", "read at this `level`: snapshot (default; one point in time) or none")
	flags.IntVar(&j.Jobs, "jobs", 0, "move this `number` of chunks at once (default: one for each core, from 2 to 8)")
	flags.StringVar(&f.chunkSize, "chunk-size", "", "split tables into chunks of this `size`, such as 64MB (default: by their size)")
	flags.StringVar(&f.batchSize, "batch-size", "", "hand rows to the target in batches of this `size`: rows, as in 1000, or bytes, as in 4MB")
	flags.DurationVar(&j.BatchTimeout, "batch-timeout", 0, "hand on a batch that is not full after this `time`, such as 1s")
	flags.StringVar(&f.rateLimit, "rate-limit", "", "read at most this `amount` a second: rows, as in 5000, or bytes, as in 10MB")
	flags.IntVar(&f.retries, "retries", job.DefaultRetries, "try again this `number` of times in a row after a lost connection or a deadlock")
	flags.StringArrayVar(&j.SourceSettings, "source-set", nil, "make this `setting`, NAME=VALUE, on every connection to the source (repeatable)")
	flags.StringArrayVar(&j.TargetSettings, "target-set", nil, "make this `setting`, NAME=VALUE, on every connection to the target (repeatable)")
	f.files.registerReading(command)
	f.files.registerWriting(command)
	for name, values := range map[string][]string{
		"case": job.Names(job.Cases), "collation": job.Names(job.Collations), "only": job.Names(job.Halves),
		"without": job.Names(job.Parts), "consistency": job.Names(job.Consistencies), "dialect": endpoint.Schemes(),
		"if-exists": job.Names(job.Modes), "on-error": job.Names(job.OnErrors),
	} {
		cobra.CheckErr(command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
	}
}

func (f *jobFlags) registerWriting(command *cobra.Command) {
	flags, j := command.Flags(), &f.job
	flags.StringVar((*string)(&j.IfExists), "if-exists", "", "treat tables that exist in this `mode`: fail (default), replace, truncate,\nappend, upsert, insert-new or skip")
	flags.BoolVar(&j.FireTriggers, "fire-triggers", false, "write to tables that exist even if that fires their triggers")
	flags.StringVar((*string)(&j.OnError), "on-error", "", "take this `action` on a bad row: stop (default), or reject it to a file")
	flags.StringVar(&j.Rejects, "rejects", "", "keep rejected rows in this `folder` (default: "+job.DefaultRejects+")")
	flags.Int64Var(&j.MaxRejects, "max-rejects", 0, "stop at more than this `number` of rejected rows (default: no limit)")
	flags.BoolVar(&j.Atomic, "atomic", false, "do everything in one transaction")
	flags.BoolVar(&j.Resume, "resume", false, "go on with an unfinished run of this job")
	flags.BoolVar(&j.Verify, "verify", false, "compare every value afterwards")
	flags.StringArrayVar(&j.Before, "before", nil, "run this `SQL` in the target first (repeatable)")
	flags.StringArrayVar(&j.After, "after", nil, "run this `SQL` in the target last (repeatable)")
	cobra.CheckErr(command.MarkFlagDirname("rejects"))
	f.changed = flags.Changed
}

// build returns the job for a source and, if there is one, a target.
func (f *jobFlags) build(addresses []string) (decant.Job, error) {
	j := f.job
	if j.Source = addresses[0]; len(addresses) > 1 {
		j.Target = addresses[1]
	}
	f.files.apply(&j)
	for _, part := range f.without {
		j.Without = append(j.Without, job.Part(part))
	}
	if f.chunkSize != "" {
		size, err := humanize.ParseBytes(f.chunkSize)
		if err != nil || size == 0 || size > math.MaxInt64/2 {
			return j, job.Usagef("--chunk-size takes a size such as 64MB, not %q", f.chunkSize)
		}
		j.ChunkBytes = int64(size)
	}
	var err error
	if j.BatchRows, j.BatchBytes, err = amount("--batch-size", f.batchSize); err != nil {
		return j, err
	}
	if j.RowsPerSecond, j.BytesPerSecond, err = amount("--rate-limit", strings.TrimSuffix(f.rateLimit, "/s")); err != nil {
		return j, err
	}
	if f.changed == nil {
		return j, j.Validate()
	}
	// In a job, 0 stands for the default.
	switch j.Retries = f.retries; {
	case f.retries < 0:
		return j, job.Usagef("--retries must not be negative")
	case f.retries == 0:
		j.Retries = job.NoRetries
	}
	if f.changed("max-rejects") && j.MaxRejects == 0 {
		return j, job.Usagef("--max-rejects must be at least 1: without --on-error reject, the first bad row stops the copy")
	}
	return j, j.Validate()
}

// amount reads a number of rows, or with a unit one of bytes.
func amount(flag, text string) (rows, bytes int64, err error) {
	if text == "" {
		return 0, 0, nil
	}
	number := strings.TrimSpace(strings.TrimSuffix(strings.ToLower(text), "rows"))
	if rows, err = strconv.ParseInt(number, 10, 64); err == nil && rows > 0 {
		return rows, 0, nil
	}
	size, err := humanize.ParseBytes(text)
	if err != nil || size == 0 || size > math.MaxInt64/2 || !strings.ContainsAny(number, "bkmgt") || strings.Contains(text, ",") {
		return 0, 0, job.Usagef("%s takes a number of rows, such as 5000, or a size, such as 10MB, not %q", flag, text)
	}
	return 0, int64(size), nil
}
