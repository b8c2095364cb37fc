package option

import (
	"errors"
	"fmt"

	"github.com/decantdb/decant/job"
)

// outPrefix starts the twin that each spelling has for the target.
const outPrefix = "out-"

func files() (options []*Option) {
	var twins []*Option
	for _, o := range spellings {
		twin := o
		twin.Name, twin.Group, twin.Usage = outPrefix+o.Name, TargetFile, "--"+o.Name+" for the target, where the source is a file too"
		o.Group = Spelling
		options, twins = append(options, &o), append(twins, &twin)
	}
	return append(append(options, oneSided...), twins...)
}

var spellings = []Option{
	{
		Name: "format", Usage: "take a file to be of this `format`; a package is parquet (default), csv or sql",
		file: filled(func(o *job.FileOptions) *string { return &o.Format }),
	},
	{
		Name: "delimiter", Usage: "separate cells by this `text`",
		file: filled(func(o *job.FileOptions) *string { return &o.Delimiter }),
	},
	{
		Name: "quote", Usage: "quote cells with this `character`, or none",
		file: filled(func(o *job.FileOptions) *string { return &o.Quote }),
	},
	{
		Name: "escape", Usage: "escape quotes with this `character` (default: double them)",
		file: filled(func(o *job.FileOptions) *string { return &o.Escape }),
	},
	{
		Name: "null", Usage: "spell NULL as this `text` (default: nothing)",
		file: optional(func(o *job.FileOptions) **string { return &o.Null }, func(text string) (string, error) { return text, nil }),
	},
	{
		Name: "header", Kind: Switch, Usage: "the first row names the columns; --header=false if not",
		file: optional(func(o *job.FileOptions) **bool { return &o.Header }, ParseSwitch),
	},
	{
		Name: "encoding", Usage: "the text has this `encoding`, such as windows-1252 (default: UTF-8)",
		file: filled(func(o *job.FileOptions) *string { return &o.Encoding }),
	},
	{
		Name: "decimal-mark", Usage: "numbers have this `mark` before their fraction: . or ,",
		file: filled(func(o *job.FileOptions) *string { return &o.DecimalMark }),
	},
	{
		Name: "date-format", Repeats: true, Usage: "dates have this strftime `pattern`, such as %d/%m/%Y (repeatable)",
		file: list(func(o *job.FileOptions) *[]string { return &o.DateFormats }),
	},
	{
		Name: "column-format", Repeats: true, Usage: "the dates of one column have this `pattern`, as in 3=%d/%m/%Y (repeatable)",
		file: list(func(o *job.FileOptions) *[]string { return &o.ColumnFormats }),
	},
	{
		Name: "sheet", Usage: "use the sheet of this `name`, or several for one table, as in Jan/Feb",
		file: filled(func(o *job.FileOptions) *string { return &o.Sheet }),
	},
}

var oneSided = []*Option{
	{
		Name: "skip-lines", Group: SourceFile, Kind: Number, Usage: "leave out this `number` of lines at the start of a file",
		file: optional(func(o *job.FileOptions) **int { return &o.SkipLines }, parseNumber),
	},
	{
		Name: "header-rows", Group: SourceFile, Kind: Number, Usage: "the header takes this `number` of rows, of which the first names the columns",
		file: optional(func(o *job.FileOptions) **int { return &o.HeaderRows }, parseNumber),
	},
	{
		Name: "footer-rows", Group: SourceFile, Kind: Number, Usage: "leave out this `number` of rows, such as totals, at the end of a file",
		file: optional(func(o *job.FileOptions) **int { return &o.FooterRows }, parseNumber),
	},
	{
		Name: "comment", Group: SourceFile, Usage: "leave out the lines that start with this `text`",
		file: filled(func(o *job.FileOptions) *string { return &o.Comment }),
	},
	{
		Name: "field", Group: SourceFile, Repeats: true, Usage: "name a file's next `field`, as in 'zip from 10 for 5 [null if blanks]' (repeatable)",
		file: list(func(o *job.FileOptions) *[]string { return &o.Fields }),
	},
	{
		Name: "field-unit", Group: SourceFile, Choices: job.Names(job.FieldUnits), Usage: "the places in a fixed-width file count this `unit`: characters or bytes",
		file: word(func(o *job.FileOptions) *job.FieldUnit { return &o.FieldUnit }),
	},
	{
		Name: "skip-bytes", Group: SourceFile, Usage: "leave out this `size` at the start of a file",
		file: size(0, func(o *job.FileOptions) *int64 { return &o.SkipBytes }),
	},
	{
		Name: "line-end", Group: SourceFile, Usage: "rows end with this `character` (with --conventions pgloader)",
		file: filled(func(o *job.FileOptions) *string { return &o.LineEnd }),
	},
	{
		Name: "keep-blanks", Group: SourceFile, Kind: Switch, Usage: "keep the spaces around cells without quotes (with --conventions pgloader)",
		file: toggle(func(o *job.FileOptions) *bool { return &o.KeepBlanks }),
	},
	{
		Name: "escape-any", Group: SourceFile, Kind: Switch, Usage: "--escape protects any character, not only a quote (with --conventions pgloader)",
		file: toggle(func(o *job.FileOptions) *bool { return &o.EscapeAny }),
	},
	{
		Name: "files", Group: SourceFile, Usage: "read the files of a folder or archive that match this `regexp` as one table",
		file: filled(func(o *job.FileOptions) *string { return &o.Files }),
	},
	{
		Name: "first-file", Group: SourceFile, Kind: Switch, Usage: "read only the first file that --files matches",
		file: toggle(func(o *job.FileOptions) *bool { return &o.FirstFile }),
	},
	{
		Name: "max-unpacked", Group: SourceFile, Usage: "let a compressed file hold up to this `size`",
		file: size(0, func(o *job.FileOptions) *int64 { return &o.MaxUnpacked }),
	},
	{
		Name: "drop-others", Group: TargetFile, Kind: Switch, Usage: "let a package, workbook or zip archive that is replaced lose the tables that are not copied",
		file: toggle(func(o *job.FileOptions) *bool { return &o.DropOthers }),
	},
	{
		Name: "compression", Group: TargetFile, Choices: job.Names(job.Compressions), Usage: "compress Parquet or text files with this `codec`: zstd, snappy, gzip or none",
		file: word(func(o *job.FileOptions) *job.Compression { return &o.Compression }),
	},
	{
		Name: "max-file-size", Group: TargetFile, Usage: "cut a package's tables into files of this `size` (default 256MiB; 0 for one file a table)",
		file: maxFileSize,
	},
	{
		Name: "sheet-rows", Group: TargetFile, Kind: Number, Usage: "go on with the next sheet of --sheet after this `number` of rows, the header included",
		file: optional(func(o *job.FileOptions) **int { return &o.SheetRows }, parseNumber),
	},
	{
		Name: "single-file", Group: TargetFile, Kind: Switch, Usage: "put the rows of all tables of a SQL package in one file",
		file: toggle(func(o *job.FileOptions) *bool { return &o.SingleFile }),
	},
	{
		Name: "inline-lobs", Group: TargetFile, Kind: Switch, Usage: "keep large values in the statements of a SQL package",
		file: toggle(func(o *job.FileOptions) *bool { return &o.InlineLOBs }),
	},
}

// filled is text that must not be empty.
func filled(at func(*job.FileOptions) *string) field[job.FileOptions] {
	f := word(at)
	f.set = func(o *job.FileOptions, text string) error {
		if *at(o) = text; text == "" {
			return errors.New("must not be empty")
		}
		return nil
	}
	return f
}

// optional is a field whose zero value differs from none.
func optional[V any](at func(*job.FileOptions) **V, parse func(string) (V, error)) field[job.FileOptions] {
	return field[job.FileOptions]{
		set: func(o *job.FileOptions, text string) error {
			v, err := parse(text)
			*at(o) = &v
			return err
		},
		get: func(o *job.FileOptions) []string {
			if *at(o) == nil {
				return nil
			}
			return []string{fmt.Sprint(**at(o))}
		},
	}
}

var maxFileSize = field[job.FileOptions]{
	set: func(o *job.FileOptions, text string) (err error) {
		if o.MaxFileSize, err = parseSize(text, 0); o.MaxFileSize == 0 {
			o.MaxFileSize = job.Unlimited
		}
		return err
	},
	get: func(o *job.FileOptions) []string {
		if o.MaxFileSize == job.Unlimited {
			return []string{"0"}
		}
		return only(o.MaxFileSize != 0 && o.MaxFileSize != job.DefaultMaxFileSize, sizeText(o.MaxFileSize))
	},
}
