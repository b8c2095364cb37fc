package job

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// FileOptions say how a side that is a file, or a package of files, is spelled. What is
// left unset is found out from a file that is read, and is the usual for one that is written.
type FileOptions struct {
	// Format names it where its extension does not. A package is "parquet" unless it says "csv" or "sql".
	Format string `json:"format,omitempty"`

	// Delimiter is any text. Quote and Escape are one character each, or None; by default a quote is escaped by doubling it.
	Delimiter string `json:"delimiter,omitempty"`
	Quote     string `json:"quote,omitempty"`
	Escape    string `json:"escape,omitempty"`
	// Null is the text that stands for NULL where it is not quoted.
	Null *string `json:"null,omitempty"`
	// Header says whether the first row names the columns, and SkipLines how many lines come before that row.
	Header    *bool `json:"header,omitempty"`
	SkipLines *int  `json:"skipLines,omitempty"`
	// HeaderRows is how many rows the header takes, of which the first names the columns, and FooterRows how many at the end
	// are left out. Where they are not set, a row that looks like one of units or of totals is refused.
	HeaderRows *int `json:"headerRows,omitempty"`
	FooterRows *int `json:"footerRows,omitempty"`
	// Encoding is used where there is no byte order mark.
	Encoding string `json:"encoding,omitempty"`
	// DecimalMark is "." or ",". DateFormats are strftime patterns; a file is written with the first.
	DecimalMark string   `json:"decimalMark,omitempty"`
	DateFormats []string `json:"dateFormats,omitempty"`
	// ColumnFormats, each POSITION=PATTERN, are those of single columns, counted from 1. They write nothing but what they show.
	ColumnFormats []string `json:"columnFormats,omitempty"`
	// Comment starts the lines that are left out.
	Comment string `json:"comment,omitempty"`
	// Sheet names the sheet of one table, or several with slashes between them. One that is written has at most SheetRows.
	Sheet     string `json:"sheet,omitempty"`
	SheetRows *int   `json:"sheetRows,omitempty"`
	// Fields name the fields of a text file in order, each with its place and options: see docs/fields.md.
	Fields []string `json:"fields,omitempty"`
	// FieldUnit is what their places count; characters if it is empty.
	FieldUnit FieldUnit `json:"fieldUnit,omitempty"`
	// SkipBytes is how many bytes at the start are no part of the data.
	SkipBytes int64 `json:"skipBytes,omitempty"`
	// LineEnd is the character that ends a row in place of a line break. KeepBlanks keeps the spaces around cells without quotes,
	// and EscapeAny lets Escape protect any character. These three are for files that are read by pgloader's Conventions.
	LineEnd    string `json:"lineEnd,omitempty"`
	KeepBlanks bool   `json:"keepBlanks,omitempty"`
	EscapeAny  bool   `json:"escapeAny,omitempty"`
	// Files is a regular expression. The files whose paths it matches, anywhere below a folder or in an archive, are one table.
	// FirstFile takes only the first of them.
	Files     string `json:"files,omitempty"`
	FirstFile bool   `json:"firstFile,omitempty"`
	// Conventions are the copy's, which hands them on to its files.
	Conventions Conventions `json:"-"`
	// MaxUnpacked is the most bytes that a compressed file may hold; 0 goes by its size.
	MaxUnpacked int64 `json:"-"`

	// Compression is that within a Parquet file, or around a text file.
	Compression Compression `json:"compression,omitempty"`
	// MaxFileSize cuts a package's tables into parts; 0 is DefaultMaxFileSize, and Unlimited gives one file a table.
	MaxFileSize int64 `json:"maxFileSize,omitempty"`
	// SingleFile puts the rows of all tables of a SQL package in one series of files, and InlineLOBs keeps its large values in the statements.
	SingleFile bool `json:"singleFile,omitempty"`
	InlineLOBs bool `json:"inlineLOBs,omitempty"`
	// DropOthers lets a package, a workbook or a zip archive that is replaced lose what the copy does not write.
	DropOthers bool `json:"dropOthers,omitempty"`
}

const (
	// None is the Quote or Escape of a file that has none.
	None = "none"
	// DefaultMaxFileSize and Unlimited are values of MaxFileSize.
	DefaultMaxFileSize = 256 << 20
	Unlimited          = -1
)

const maxHeaderRows = 10

// A Compression is a way to make files smaller.
type Compression string

// The compressions.
const (
	Zstd         Compression = "zstd"
	Snappy       Compression = "snappy"
	Gzip         Compression = "gzip"
	Uncompressed Compression = None
)

// Compressions are the values that FileOptions.Compression takes.
var Compressions = []Compression{Zstd, Snappy, Gzip, Uncompressed}

// A FieldUnit is what the places in a line of fixed width count.
type FieldUnit string

// The units.
const (
	Characters FieldUnit = "characters"
	Bytes      FieldUnit = "bytes"
)

// FieldUnits are the values that FileOptions.FieldUnit takes.
var FieldUnits = []FieldUnit{Characters, Bytes}

// Flags names the options that are set.
func (o *FileOptions) Flags() (flags []string) {
	for flag, set := range map[string]bool{
		"--format": o.Format != "", "--delimiter": o.Delimiter != "", "--quote": o.Quote != "", "--escape": o.Escape != "", "--null": o.Null != nil,
		"--header": o.Header != nil, "--skip-lines": o.SkipLines != nil, "--encoding": o.Encoding != "", "--decimal-mark": o.DecimalMark != "",
		"--date-format": o.DateFormats != nil, "--sheet": o.Sheet != "", "--max-unpacked": o.MaxUnpacked != 0, "--compression": o.Compression != "",
		"--max-file-size": o.MaxFileSize != 0, "--single-file": o.SingleFile, "--inline-lobs": o.InlineLOBs, "--drop-others": o.DropOthers,
		"--column-format": o.ColumnFormats != nil, "--comment": o.Comment != "", "--sheet-rows": o.SheetRows != nil,
		"--header-rows": o.HeaderRows != nil, "--footer-rows": o.FooterRows != nil,
		"--field": o.Fields != nil, "--skip-bytes": o.SkipBytes != 0, "--line-end": o.LineEnd != "", "--keep-blanks": o.KeepBlanks,
		"--field-unit": o.FieldUnit != "", "--escape-any": o.EscapeAny, "--files": o.Files != "", "--first-file": o.FirstFile,
	} {
		if set {
			flags = append(flags, flag)
		}
	}
	slices.Sort(flags)
	return flags
}

// FormatsByColumn returns the patterns of ColumnFormats by their columns, counted from 0.
func (o *FileOptions) FormatsByColumn() (map[int]string, error) {
	formats := map[int]string{}
	for _, text := range o.ColumnFormats {
		position, pattern, _ := strings.Cut(text, "=")
		n, err := strconv.Atoi(position)
		if err != nil || n < 1 || pattern == "" {
			return nil, Usagef("--column-format takes POSITION=PATTERN, as in 3=%%d/%%m/%%Y, not %q", text)
		}
		formats[n-1] = pattern
	}
	return formats, nil
}

// shaping is all that is set, as text.
func (o *FileOptions) shaping() string {
	text, _ := json.Marshal(o) // it is plain data
	return strings.Trim(string(text), "{}")
}

func (o *FileOptions) validate() error {
	switch {
	case o.DecimalMark != "" && o.DecimalMark != "." && o.DecimalMark != ",":
		return Usagef("--decimal-mark takes . or , not %q", o.DecimalMark)
	case o.SkipLines != nil && *o.SkipLines < 0:
		return Usagef("--skip-lines must not be negative")
	case o.FooterRows != nil && *o.FooterRows < 0:
		return Usagef("--footer-rows must not be negative")
	case o.HeaderRows != nil && (*o.HeaderRows < 1 || *o.HeaderRows > maxHeaderRows || o.Header != nil && !*o.Header):
		return Usagef("--header-rows takes a number from 1 to %d, and needs a header", maxHeaderRows)
	case o.MaxUnpacked < 0 || o.MaxFileSize < Unlimited:
		return Usagef("--max-unpacked and --max-file-size must not be negative")
	}
	if _, err := o.FormatsByColumn(); err != nil {
		return err
	}
	return cmp.Or(oneOf("--compression", Compressions, o.Compression), oneOf("--field-unit", FieldUnits, o.FieldUnit))
}
