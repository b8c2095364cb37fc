package cli

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file"
	"github.com/decantdb/decant/file/format"
	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/job"
)

// A fileFlag sets one of a side's file options.
type fileFlag struct {
	name, usage string
	set         func(o *job.FileOptions, text string) error
	// bare is the value of a flag that needs none.
	bare string
}

func text(field func(*job.FileOptions) *string) func(*job.FileOptions, string) error {
	return func(o *job.FileOptions, text string) error {
		if *field(o) = text; text == "" {
			return job.Usagef("it must not be empty")
		}
		return nil
	}
}

func whole(field func(*job.FileOptions) **int) func(*job.FileOptions, string) error {
	return func(o *job.FileOptions, text string) error {
		n, err := strconv.Atoi(text)
		if *field(o) = &n; err != nil {
			return job.Usagef("it takes a number")
		}
		return nil
	}
}

func yes(text string) (bool, error) {
	v, err := strconv.ParseBool(strings.NewReplacer("yes", "1", "no", "0").Replace(strings.ToLower(text)))
	if err != nil {
		return false, job.Usagef("it takes true or false")
	}
	return v, nil
}

func size(text string) (int64, error) {
	n, err := humanize.ParseBytes(text)
	if err != nil || n > math.MaxInt64/2 {
		return 0, job.Usagef("it takes a size such as 64MB")
	}
	return int64(n), nil
}

// spellings are about whichever side has a file that takes them, the source first. Each has a twin for the target.
var spellings = []fileFlag{
	{name: "format", usage: "take a file to be of this `format`; a package is parquet (default), csv or sql", set: text(func(o *job.FileOptions) *string { return &o.Format })},
	{name: "delimiter", usage: "separate cells by this `text`", set: text(func(o *job.FileOptions) *string { return &o.Delimiter })},
	{name: "quote", usage: "quote cells with this `character`, or none", set: text(func(o *job.FileOptions) *string { return &o.Quote })},
	{name: "escape", usage: "escape quotes with this `character` (default: double them)", set: text(func(o *job.FileOptions) *string { return &o.Escape })},
	{name: "null", usage: "spell NULL as this `text` (default: nothing)", set: func(o *job.FileOptions, text string) error { o.Null = &text; return nil }},
	{name: "header", bare: "true", usage: "the first row names the columns; --header=false if not", set: func(o *job.FileOptions, text string) error {
		v, err := yes(text)
		o.Header = &v
		return err
	}},
	{name: "encoding", usage: "the text has this `encoding`, such as windows-1252 (default: UTF-8)", set: text(func(o *job.FileOptions) *string { return &o.Encoding })},
	{name: "decimal-mark", usage: "numbers have this `mark` before their fraction: . or ,", set: text(func(o *job.FileOptions) *string { return &o.DecimalMark })},
	{name: "date-format", usage: "dates have this strftime `pattern`, such as %d/%m/%Y (repeatable)", set: func(o *job.FileOptions, text string) error {
		o.DateFormats = append(o.DateFormats, text)
		return nil
	}},
	{name: "sheet", usage: "use the sheet of this `name`", set: text(func(o *job.FileOptions) *string { return &o.Sheet })},
}

var sourceFlags = []fileFlag{
	{name: "skip-lines", usage: "leave out this `number` of lines at the start of a file", set: whole(func(o *job.FileOptions) **int { return &o.SkipLines })},
	{name: "header-rows", usage: "the header takes this `number` of rows, of which the first names the columns", set: whole(func(o *job.FileOptions) **int { return &o.HeaderRows })},
	{name: "footer-rows", usage: "leave out this `number` of rows, such as totals, at the end of a file", set: whole(func(o *job.FileOptions) **int { return &o.FooterRows })},
	{name: "max-unpacked", usage: "let a compressed file hold up to this `size`", set: func(o *job.FileOptions, text string) (err error) {
		o.MaxUnpacked, err = size(text)
		return err
	}},
}

var targetFlags = []fileFlag{
	{name: "compression", usage: "compress Parquet, or a package's text files, with this `codec`: zstd, snappy, gzip or none", set: func(o *job.FileOptions, text string) error {
		o.Compression = job.Compression(text)
		return nil
	}},
	{name: "max-file-size", usage: "cut a package's tables into files of this `size` (default 256MiB; 0 for one file a table)", set: func(o *job.FileOptions, text string) (err error) {
		if o.MaxFileSize, err = size(text); o.MaxFileSize == 0 {
			o.MaxFileSize = job.Unlimited
		}
		return err
	}},
	{name: "single-file", bare: "true", usage: "put the rows of all tables of a SQL package in one file", set: func(o *job.FileOptions, text string) (err error) {
		o.SingleFile, err = yes(text)
		return err
	}},
	{name: "inline-lobs", bare: "true", usage: "keep large values in the statements of a SQL package", set: func(o *job.FileOptions, text string) (err error) {
		o.InlineLOBs, err = yes(text)
		return err
	}},
}

// fileFlags collects the flags about files until the two sides are known.
type fileFlags struct{ given []givenFlag }

type givenFlag struct {
	fileFlag
	text string
	// side is nil where that depends on the addresses.
	side func(*decant.Job) *job.FileOptions
}

func sourceFile(j *decant.Job) *job.FileOptions { return &j.SourceFile }
func targetFile(j *decant.Job) *job.FileOptions { return &j.TargetFile }

func (f *fileFlags) add(command *cobra.Command, prefix string, flag fileFlag, side func(*decant.Job) *job.FileOptions) {
	command.Flags().Func(prefix+flag.name, flag.usage, func(text string) error {
		f.given = append(f.given, givenFlag{flag, text, side})
		return flag.set(&job.FileOptions{}, text)
	})
	command.Flags().Lookup(prefix + flag.name).NoOptDefVal = flag.bare
}

func (f *fileFlags) registerReading(command *cobra.Command) {
	for _, flag := range spellings {
		f.add(command, "", flag, nil)
	}
	for _, flag := range sourceFlags {
		f.add(command, "", flag, sourceFile)
	}
	cobra.CheckErr(command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(append(format.Names(), "sql"), cobra.ShellCompDirectiveNoFileComp)))
}

func (f *fileFlags) registerWriting(command *cobra.Command) {
	for _, flag := range targetFlags {
		f.add(command, "", flag, targetFile)
	}
	for _, flag := range spellings {
		flag.usage = "--" + flag.name + " for the target, where the source is a file too"
		f.add(command, "out-", flag, targetFile)
	}
	cobra.CheckErr(command.RegisterFlagCompletionFunc("compression", cobra.FixedCompletions(job.Names(job.Compressions), cobra.ShellCompDirectiveNoFileComp)))
}

// apply gives each flag to its side. The formats come first, as the others depend on them.
func (f *fileFlags) apply(j *decant.Job) {
	for _, formats := range []bool{true, false} {
		for _, g := range f.given {
			if (g.name == "format") != formats {
				continue
			}
			side := g.side
			if side == nil && f.aboutSource(j, g) {
				side = sourceFile
			} else if side == nil {
				side = targetFile
			}
			_ = g.set(side(j), g.text) // it was tried when it was given
		}
	}
}

func isData(address string) bool {
	a, err := endpoint.ParseAddress(address)
	// A path that means nothing may yet be a file of the format that is given.
	return a.IsData() || err != nil && !strings.Contains(address, "://")
}

func (f *fileFlags) aboutSource(j *decant.Job, g givenFlag) bool {
	switch {
	case j.Target == "" || !isData(j.Target):
		return true
	case !isData(j.Source):
		return false
	case g.name == "format":
		// It is for the side whose name does not tell. Where neither does, the target has a default or a flag of its own.
		return file.FormatOf(j.Target) != nil || file.FormatOf(j.Source) == nil && !store.IsFolder(j.Source) && !store.IsFolder(j.Target) ||
			slices.ContainsFunc(f.given, func(other givenFlag) bool { return other.name == "format" && other.side != nil })
	}
	known := cmp.Or(format.Named(j.SourceFile.Format), file.FormatOf(j.Source))
	if known == nil {
		return !store.IsFolder(j.Source)
	}
	return slices.Contains(known.Reading, "--"+g.name)
}
