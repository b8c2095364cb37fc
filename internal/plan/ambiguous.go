package plan

import (
	"regexp"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/internal/shell"
	"github.com/decantdb/decant/job"
)

// A split is a flag that was read as TABLE=SQL. If the table has a column of its own name, all of it may be SQL.
type split struct {
	job.TableFlag
	name, value string
	options     *job.Table
	// alone means that one table is copied, whose name may be left out.
	alone bool
}

func takesSQL(flag string) bool {
	return slices.Contains([]string{"--where", "--split-where", "--order-by", "--columns"}, flag)
}

// CheckFlags refuses a flag that has two meanings. tables are the source's, with all their columns.
func (s *Selection) CheckFlags(tables map[catalog.Name]*catalog.Table, secrets job.Secrets) error {
	for _, f := range s.splits {
		for name, options := range s.Options {
			if t := tables[name]; options == f.options && t != nil && findColumn(t, f.name) != nil && f.doubtful() {
				return f.refuse(secrets)
			}
		}
	}
	return nil
}

var firstWord = regexp.MustCompile(`^[\pL\w$]+`)

// doubtful reports whether someone may have meant to compare the column with the value.
func (f split) doubtful() bool {
	switch _, as := job.SplitColumn(job.SplitList(f.value)[0]); {
	case f.Flag == "--columns" && as == "": // an expression needs a name
		return false
	case !f.alone: // the table must be named, but may have been forgotten
		return f.Flag != "--columns" && job.OpensWithConstant(f.value)
	}
	return !strings.EqualFold(firstWord.FindString(f.value), f.name)
}

func (f split) refuse(secrets job.Secrets) error {
	spell := func(text string) string { return f.Flag + " " + shell.Quote(secrets.Shown(text)) }
	asColumn, asTable := f.name+"="+f.Text, f.name+"=("+f.value+")"
	if f.alone {
		asColumn, asTable = job.AllTables+"="+f.Text, job.AllTables+"="+f.value
	}
	return job.Usagef("%s has two meanings, as %s is both a table and one of its columns: write %s for the column, or %s for the table",
		spell(f.Text), f.name, spell(asColumn), spell(asTable))
}
