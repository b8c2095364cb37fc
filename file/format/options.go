package format

import (
	"slices"
	"strings"

	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/job"
)

// Choose returns the format that a job names, or else that of a file's extension.
func Choose(name, base string, writing bool) (*Format, error) {
	if err := store.CheckPacking(base); err != nil {
		return nil, err
	}
	choices := strings.Join(slices.DeleteFunc(Names(), func(name string) bool { return writing && Named(name).NewWriter == nil }), ", ")
	if name == "" {
		if f := Of(base); f != nil {
			return f, nil
		}
		return nil, job.Usagef("the name %s does not tell its format: give --format with one of %s", base, choices)
	}
	if f := Named(name); f != nil {
		return f, nil
	}
	return nil, job.Usagef("--format does not take %q for a file: choose from %s", name, choices)
}

// Allow refuses the options that a format would ignore, but for those that the caller obeys itself.
func (f *Format) Allow(o job.FileOptions, writing bool, obeyed ...string) error {
	known, verb := f.Reading, "reading"
	if writing && f.Open != nil && f.NewWriter == nil {
		return job.Usagef("decant reads %s files, but does not write them: choose another format for the target, such as csv or parquet", f.Name)
	} else if writing {
		known, verb = f.Writing, "writing"
	}
	for _, flag := range o.Flags() {
		if !slices.Contains(known, flag) && !slices.Contains(obeyed, flag) && flag != "--format" && flag != "--drop-others" {
			return job.Usagef("%s does not apply to %s %s files", flag, verb, f.Name)
		}
	}
	if f.Check != nil {
		return f.Check(o, writing)
	}
	return nil
}

// Packing is the extension of the compression around a text file.
func Packing(c job.Compression) string {
	return map[job.Compression]string{job.Gzip: ".gz", job.Zstd: ".zst"}[c]
}
