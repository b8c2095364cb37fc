package goetl

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/decantdb/decant/job"
)

// A place is one of a plugin's files.
type place struct {
	at      *node
	path    string
	options job.FileOptions
}

// places returns the files of a plugin, with the options that readers and writers share.
func (p plugin) places(formats map[int]string) (places []place) {
	o := job.FileOptions{Format: p.format, Null: new(p.parameter.get("nullFormat").string())}
	for _, position := range slices.Sorted(maps.Keys(formats)) {
		o.ColumnFormats = append(o.ColumnFormats, fmt.Sprint(position, "=", formats[position]))
	}
	if p.format == "csv" {
		if o.Delimiter, o.Encoding = character(p.parameter.get("delimiter")), p.parameter.get("encoding").choice("", "utf-8", "gbk"); o.Delimiter == "" {
			o.Delimiter = ","
		}
		for _, path := range tasks(p.parameter.get("path").need()) {
			places = append(places, place{path, localPath(path), o})
		}
		return places
	}
	for _, book := range tasks(p.parameter.get("xlsxs").need()) {
		sheets := book.get("sheets").need()
		if o.Sheet = strings.Join(sheets.strings(), "/"); strings.Count(o.Sheet, "/") != len(sheets.items)-1 {
			sheets.fail("the name of a sheet is not blank, and has no slash")
		}
		places = append(places, place{book, localPath(book.get("path")), o})
	}
	return places
}

// localPath keeps a path from being taken for anything but a file.
func localPath(n *node) string {
	switch path := n.need().string(); {
	case strings.Contains(path, "://"):
		n.fail("a path names a file on this machine, not a URL")
	case strings.HasSuffix(path, "/"):
		n.fail("a path names a file, not a folder")
	case path == "-" || strings.Index(path, ":") > 1 && !filepath.IsAbs(path):
		return "./" + path
	}
	return n.text
}

func character(n *node) string {
	if utf8.RuneCountInString(n.string()) > 1 || strings.ContainsAny(n.text, "\r\n\"") {
		n.fail("%q takes one character, which is no quote or line end", n.key)
	}
	return n.text
}

// timeFormats returns the patterns of a plugin's columns, by their positions from 1.
func (p plugin) timeFormats() map[int]string {
	formats := map[int]string{}
	for _, column := range p.parameter.get("column").list() {
		position, format := p.position(column.get("index").need()), column.get("format")
		if column.get("type").need().choice("string", "bool", "bigInt", "decimal", "time") != "time" {
			format.pass(`has no effect without the type "time", as in go-etl`)
		} else if pattern, err := fromJoda(format.need().string()); err != nil {
			format.fail("the format %.60q %v", format.text, err)
		} else if pattern != "" {
			formats[position] = pattern
		}
	}
	return formats
}

func (p plugin) position(index *node) (position int) {
	if p.format == "csv" {
		position, _ = strconv.Atoi(index.string())
	} else if letters := strings.ToUpper(index.string()); len(letters) <= len("XFD") && strings.Trim(letters, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" {
		for _, letter := range letters {
			position = position*26 + int(letter-'A') + 1
		}
	}
	if position < 1 {
		index.fail(`"index" counts from "1" in a CSV file, and from "A" in a workbook`)
	}
	return position
}

func (t *translation) sourceFiles() (copies []*job.Copy) {
	p := t.reader.parameter
	for _, file := range t.reader.places(t.reader.timeFormats()) {
		c := t.task(job.Table{Name: job.AllTables})
		c.Source, c.SourceFile, c.Conventions = file.path, file.options, job.GoETL
		o := &c.SourceFile
		if p.get("startRow").count() > 1 {
			o.SkipLines = new(p.get("startRow").count() - 1)
		}
		if t.reader.format == "csv" {
			// The first bytes of a file tell its compression. All members of an archive are one table.
			p.get("compress").choice("", "gz", "zip")
			if o.Comment = character(p.get("comment")); isZip(file.path) {
				o.Files = "."
			}
		}
		copies = append(copies, c)
	}
	return copies
}

func isZip(path string) bool { return strings.EqualFold(filepath.Ext(path), ".zip") }

func (t *translation) targetFiles() []place {
	p, formats := t.writer.parameter, map[int]string{}
	// A time that was read by a format is written by it too.
	if t.reader.engine == nil {
		formats = t.reader.timeFormats()
	}
	maps.Copy(formats, t.writer.timeFormats())
	places, seen := t.writer.places(formats), map[string]bool{}
	for i := range places {
		file := &places[i]
		if seen[filepath.Clean(file.path)] {
			file.at.fail("two tasks would write this file")
		}
		seen[filepath.Clean(file.path)], file.options.Header = true, new(p.get("hasHeader").bool())
		if t.writer.format == "csv" {
			file.options.Compression = compression(p.get("compress"), file.path)
		} else if rows := p.get("sheetRow").count(); rows > 0 {
			const most = 1 << 20
			file.options.SheetRows = new(min(rows, most))
		}
	}
	if t.rejecting != nil {
		t.rejecting.pass("has no effect on files, as in go-etl")
	}
	return places
}

// compression overrules the extension of a file's name, by which go-etl does not go.
func compression(n *node, path string) job.Compression {
	switch packed := slices.Contains([]string{".gz", ".zst", ".zip"}, strings.ToLower(filepath.Ext(path))); n.choice("", "gz", "zip") {
	case "gz":
		return job.Gzip
	case "zip":
		if !isZip(path) {
			n.fail("decant writes a zip archive only to a path that ends in .zip")
		}
	default:
		if packed {
			return job.Uncompressed
		}
	}
	return ""
}

// pair gives each task its file, which takes the place of one that is there.
func (t *translation) pair(copies []*job.Copy, files []place) []*job.Copy {
	p := t.writer.parameter
	if len(copies) != len(files) {
		t.writer.name.fail("the reader has %d files or queries and the writer %d, but each needs a file of its own, as in go-etl", len(copies), len(files))
		return nil
	}
	var header []string
	if p.get("hasHeader").bool() {
		for _, name := range p.get("header").list() {
			header = append(header, listed(name.need().string()))
		}
	}
	if err := (&job.Table{TargetColumns: header}).Validate(); err != nil {
		p.get("header").fail("the header has a name twice")
	}
	for i, c := range copies {
		c.Target, c.TargetFile, c.IfExists, c.PerTable[0].TargetColumns = files[i].path, files[i].options, job.Replace, header
		// go-etl writes a workbook or an archive anew, whatever it held.
		c.TargetFile.DropOthers = t.writer.format != "csv" || isZip(c.Target)
		if c.TargetFile.Compression != "" {
			c.Conventions = job.GoETL
		}
		if c.PerTable[0].Flags() == nil {
			c.PerTable = nil
		}
	}
	return copies
}
