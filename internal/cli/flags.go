package cli

import (
	"math"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/job"
)

// jobFlags fills a job from the flags that copy and plan share.
type jobFlags struct {
	job       decant.Job
	without   []string
	chunkSize string
}

func (f *jobFlags) registerFilters(command *cobra.Command) {
	flags, j := command.Flags(), &f.job
	flags.SortFlags = false
	flags.StringArrayVar(&j.Schemas, "schema", nil, "read this `schema` (repeatable; default: all, or the URL's database)")
	flags.StringArrayVar(&j.Tables, "table", nil, "take the tables that match this `glob`; a view's own name takes its rows (repeatable)")
	flags.StringArrayVar(&j.Matches, "match", nil, "take the tables that match this `regexp` (repeatable)")
	flags.StringArrayVar(&j.Excludes, "exclude", nil, "leave out the tables and views that match this `glob` (repeatable)")
}

func (f *jobFlags) register(command *cobra.Command) {
	f.registerFilters(command)
	flags, j := command.Flags(), &f.job
	flags.StringVar(&j.TargetSchema, "target-schema", "", "put the tables in this `schema`, and create it if need be")
	flags.StringVar(&j.TargetTable, "target-table", "", "give the one table that is copied this `name`")
	flags.StringVar(&j.Rename, "rename", "", "name tables by this `pattern`, such as '{table}_copy' or '{schema}_{table}'")
	flags.StringVar((*string)(&j.Case), "case", "", "spell names in this `case`: auto (default), keep, lower, upper or snake")
	flags.StringArrayVar(&j.Casts, "cast", nil, "choose types by a `rule`, such as 'type datetime to timestamptz' (repeatable)")
	flags.StringVar((*string)(&j.Collation), "collation", "", "compare text this `way`: exact (default) or insensitive, where the source is")
	flags.StringVar(&j.Dialect, "dialect", "", "write SQL for this `server`, such as mysql:5.7 (default: the target's own)")
	flags.StringVar((*string)(&j.Only), "only", "", "carry only this `half`: schema, or data (into tables that exist and are empty)")
	flags.StringSliceVar(&f.without, "without", nil, "leave out these `parts`: indexes, foreign-keys, checks, comments, sequences,\nviews, routines, triggers, identity-values")
	flags.BoolVar(&j.FireTriggers, "fire-triggers", false, "with --only data, load tables even if they have INSERT triggers")
	flags.BoolVar(&j.Strict, "strict", false, "refuse a plan with any loss")
	flags.StringVar((*string)(&j.Consistency), "consistency", "", "read at this `level`: snapshot (default; one point in time) or none")
	flags.IntVar(&j.Jobs, "jobs", 0, "move this `number` of chunks at once (default: one for each core, from 2 to 8)")
	flags.StringVar(&f.chunkSize, "chunk-size", "", "split tables into chunks of this `size`, such as 64MB (default: by their size)")
	for name, values := range map[string][]string{
		"case": job.Names(job.Cases), "collation": job.Names(job.Collations), "only": job.Names(job.Halves),
		"without": job.Names(job.Parts), "consistency": job.Names(job.Consistencies), "dialect": endpoint.Schemes(),
	} {
		cobra.CheckErr(command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
	}
}

// build returns the job for a source and, if there is one, a target.
func (f *jobFlags) build(addresses []string) (decant.Job, error) {
	j := f.job
	if j.Source = addresses[0]; len(addresses) > 1 {
		j.Target = addresses[1]
	}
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
	return j, j.Validate()
}
