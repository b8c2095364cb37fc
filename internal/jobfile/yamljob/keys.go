package yamljob

import (
	"maps"
	"slices"
	"strings"

	"github.com/decantdb/decant/internal/option"
	"github.com/decantdb/decant/job"
)

// The keys that are no option of a copy, each with its description.
var (
	fileKeys = map[string]string{
		"version": "the version of the job file's format",
		"steps":   "copies and SQL, which run in this order; the other keys are their defaults",
		"report":  "write the result and the plans to this .json, .csv or .html file",
		"quiet":   "print only errors and warnings",
		"verbose": "log every step and chunk",
	}
	copyKeys = map[string]string{
		"source":  "the database, file or package to read",
		"target":  "the database, file or package to write to",
		"tables":  `the tables to copy, by name, each with its settings; "*" stands for all`,
		"queries": "queries to copy as tables, by name: the SQL, or settings with the key query",
	}
	sqlKeys = map[string]string{
		"sql":      "run this script in the target, on one connection",
		"sql-file": "run the script in this file, as it stands",
		"param":    "bind these values to the script's question marks",
	}
	tableKeys = map[string]string{
		"query":          "the SELECT whose rows are copied",
		"target-table":   "its name in the target",
		"columns":        "copy these columns: NAME, NAME:NEW, EXPRESSION:NEW, * for all, or -NAME to leave one out",
		"fields":         "a mapping, in place of columns: the target's fields in order, each a column or its settings",
		"where":          "copy the rows that meet this condition",
		"order-by":       "read rows in this order",
		"limit":          "copy at most this number of rows",
		"offset":         "skip this number of rows first",
		"target-columns": "fill these columns of the target by position; * for all that it has",
		"update-columns": "let an upsert overwrite only these columns",
		"key":            "match rows by these columns (default: the primary key)",
		"split-by":       "read in parallel by ranges of this column",
		"split-bounds":   "place the cuts of split-by in this range, such as 1..5000000",
		"split-chunks":   "cut into this number of chunks with split-by",
		"split-where":    "read the rows that meet each of these conditions as one chunk",
		"since":          "copy only the rows in which this column has grown since the last run",
		"overlap":        "start since this much earlier, such as 1h or 1000",
	}
)

// A scope is one kind of mapping, with the keys that it takes.
type scope struct {
	where    string
	keys     []string
	perTable bool
}

var (
	ofCopy  = slices.Concat(slices.Sorted(maps.Keys(copyKeys)), optionNames())
	atTop   = scope{"at the top of the file", slices.Concat(slices.Sorted(maps.Keys(fileKeys)), ofCopy), false}
	inCopy  = scope{"in a step that copies", slices.Concat([]string{"name"}, ofCopy), false}
	inSQL   = scope{"in a step with sql", []string{"name", "sql", "sql-file", "param", "target", "target-set", "driver-jar"}, false}
	inQuery = scope{"under a query's name", perTableNames("columns", "where", "order-by"), true}
	inTable = scope{"under a table's name", perTableNames("query"), true}
)

func optionNames() (names []string) {
	for _, o := range option.All {
		names = append(names, o.Name)
	}
	return names
}

func perTableNames(but ...string) []string {
	names := []string{"target-table", job.FieldsOption}
	for _, flag := range job.TableFlags() {
		names = append(names, strings.TrimPrefix(flag, "--"))
	}
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(but, name) })
}

// onlyFlags are about how a job is run this once, and not about the job.
var onlyFlags = strings.Fields("metrics save-job dry-run summary temporal namespace task-queue temporal-tls temporal-ca temporal-cert temporal-key detach worker-timeout")

// synonyms are what other tools call our keys.
var synonyms = map[string][]string{
	"from": {"source"}, "src": {"source"}, "to": {"target"}, "dest": {"target"}, "destination": {"target"}, "database": {"target"}, "url": {"target"},
	"mode": {"if-exists"}, "workers": {"jobs"}, "threads": {"jobs"}, "include": {"table"}, "filter": {"where"}, "primarykey": {"key"},
	"sql": {"query"}, "target": {"target-table"}, "name": {"target-table"}, "rename": {"target-table"}, "script": {"sql"}, "file": {"sql-file"}, "values": {"param"}, "parameters": {"param"},
}

// admit refuses the first key that the scope lacks, and names the nearest that it has.
func (r *reader) admit(s scope, entries []entry) error {
	for _, e := range entries {
		if slices.Contains(s.keys, e.name) {
			continue
		}
		homes := []scope{inCopy, inSQL, atTop}
		home := slices.IndexFunc(homes, func(other scope) bool { return slices.Contains(other.keys, e.name) })
		near, sure := nearest(e.name, s.keys)
		switch {
		case slices.Contains(onlyFlags, e.name):
			return r.errorf(e.key, "%q is no key of a job file: give --%[1]s on the command line", e.name)
		case s.perTable && slices.Contains(synonyms[e.name], near) || home < 0 && sure:
			return r.errorf(e.key, "unknown key%s: did you mean %q?", shown(e.name), near)
		case s.perTable && slices.Contains(inTable.keys, e.name):
			return r.errorf(e.key, "a query takes no %q: write that into its SQL", e.name)
		case s.perTable && e.name == "query":
			return r.errorf(e.key, "a query belongs under queries, not under tables")
		case home >= 0:
			return r.errorf(e.key, "the key %q does not go %s: it belongs %s", e.name, s.where, homes[home].where)
		}
		return r.errorf(e.key, "unknown key%s %s; the nearest is %q", shown(e.name), s.where, near)
	}
	return nil
}

// meansSQL reports whether a key is sql or sql-file, misspelled.
func meansSQL(e entry) bool {
	if slices.Contains(inCopy.keys, e.name) {
		return false
	}
	near, sure := nearest(e.name, slices.Concat(inCopy.keys, inSQL.keys))
	return sure && strings.HasPrefix(near, "sql")
}

var separators = strings.NewReplacer("-", "", "_", "", " ", "", ".", "")

// nearest returns the key that is spelled most like a name, and whether that is likely the one meant.
func nearest(name string, keys []string) (near string, sure bool) {
	const longest = 64
	name = separators.Replace(strings.ToLower(name[:min(len(name), longest)]))
	for _, key := range synonyms[name] {
		if slices.Contains(keys, key) {
			return key, true
		}
	}
	least := longest + 1
	for _, key := range keys {
		if d := distance(name, separators.Replace(key)); d < least {
			near, least = key, d
		}
	}
	return near, least <= max(1, len(name)/3)
}

// distance counts the letters to add, drop, change or swap with a neighbour.
func distance(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				d[i][j] = 1 + min(d[i-2][j-2], d[i-1][j], d[i][j-1])
			default:
				d[i][j] = 1 + min(d[i-1][j-1], d[i-1][j], d[i][j-1])
			}
		}
	}
	return d[len(a)][len(b)]
}
