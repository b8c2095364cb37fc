// Package jsonl reads and writes an object for each row: as lines in the format jsonl, and as one array in
// the format json. Both read either, and objects that span lines. Importing it registers the formats.
package jsonl

import (
	"github.com/decantdb/decant/catalog"
	_ "github.com/decantdb/decant/file" // so that importing this format is enough
	"github.com/decantdb/decant/file/format"
	"github.com/decantdb/decant/file/internal/text"
	"github.com/decantdb/decant/job"
)

// The limits of a file.
const (
	maxRecord = 128 << 20
	maxDepth  = 1000
	maxKeys   = 4096
	maxKey    = 1024
)

func init() {
	register("jsonl", asLines, ".jsonl", ".ndjson")
	register("json", asArray, ".json")
}

func register(name string, f framing, extensions ...string) {
	format.Register(&format.Format{
		Name: name, Extensions: extensions, Text: true,
		Reading: []string{"--encoding", "--date-format"},
		Check:   check, Open: open, Hold: hold, NewWriter: f.newWriter, ReadBack: readBack,
	})
}

func check(o job.FileOptions, _ bool) error {
	if _, err := text.Lookup(o.Encoding); err != nil {
		return err
	}
	_, err := text.StyleOf(o)
	return err
}

func hold(t catalog.Type, p *catalog.Profile, o job.FileOptions) (held catalog.Type, note string) {
	held, note = text.Hold(t, p, o)
	switch held.Kind {
	case catalog.Text:
		held.Fixed, held.Holds = false, held.Holds&^catalog.Padding
	case catalog.JSON:
		held.Binary, held.Depth = true, maxDepth
		note = "documents are embedded on one line; NULL leaves out the key, as null is the JSON null"
	}
	return held, note
}
