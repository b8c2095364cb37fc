// Package plan decides what a copy will do. Planning is a pure function of the
// job, the two catalogs and the profiles of the columns that it asks about.
package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/convert"
	"github.com/decantdb/decant/job"
)

// A Plan is everything that a copy will do, and all that it will not. It holds no password.
type Plan struct {
	Source Side     `json:"source"`
	Target Side     `json:"target"`
	Tables []*Table `json:"tables"`
	// Comparison marks the plan of a run that only compares.
	Comparison bool `json:"comparison,omitempty"`
	// NotCarried lists the schema objects that do not arrive.
	NotCarried []Note `json:"notCarried"`
	// Differences lists those that arrive, but behave or look otherwise.
	Differences []Note `json:"differences"`
	// Caveats are about the run as a whole.
	Caveats []string `json:"caveats"`
	// TimeZone is that of times without one, unless it is UTC.
	TimeZone string `json:"timeZone,omitempty"`
	// Session holds the settings under which Statements run.
	Session []string `json:"session,omitempty"`
	// Client is the dialect's, for a script.
	Client     endpoint.Client      `json:"-"`
	Statements []endpoint.Statement `json:"statements"`
	// Unveiling goes around the statements of --after-schema, if tables are staged.
	Unveiling endpoint.Unveiling `json:"unveiling,omitzero"`
	// Archive is the structure that a package keeps.
	Archive *catalog.Catalog `json:"-"`
	// Conditions are what the rows in the target must meet before anything is written.
	Conditions []Condition `json:"conditions,omitempty"`
}

// A Condition fails if its table has a row, or else if its query finds one.
type Condition struct {
	Table catalog.Name `json:"table"`
	Query string       `json:"query,omitempty"`
	// Refusal is a format that takes the names of all tables that fail for this reason.
	Refusal string `json:"refusal"`
}

// A Mode is what a copy does with one table of the target.
type Mode string

// The modes. Fill loads a table that exists and is empty; the others but Create are job.IfExists's.
const (
	Create    Mode = "create"
	Fill      Mode = "fill"
	Replace        = Mode(job.Replace)
	Truncate       = Mode(job.Truncate)
	Append         = Mode(job.Append)
	Upsert         = Mode(job.Upsert)
	InsertNew      = Mode(job.InsertNew)
	skip           = Mode(job.Skip)
)

// New reports whether the copy makes the table that takes the rows.
func (m Mode) New() bool { return m == Create || m == Replace }

// Exclusive reports whether the table ends up with the source's rows and no others.
func (m Mode) Exclusive() bool { return m.New() || m == Fill || m == Truncate }

// A Side is the source or the target.
type Side struct {
	Address string         `json:"address,omitempty"`
	Engine  catalog.Engine `json:"engine"`
}

// A Table is one table of the target, and the rows that go there.
type Table struct {
	Source catalog.Name `json:"source"`
	Target catalog.Name `json:"target"`
	Mode   Mode         `json:"mode"`
	// Key holds the positions, among Load's columns, of those by which rows are matched; none if nothing identifies a row.
	Key []int `json:"key,omitempty"`
	// Rows and Bytes are the source's estimates.
	Rows    int64     `json:"rows"`
	Bytes   int64     `json:"bytes"`
	Columns []*Column `json:"columns"`
	// Reads is set if it does not get all rows of a table.
	Reads *Reads `json:"reads,omitempty"`
	// Volatile are the columns whose values cannot be compared.
	Volatile []string `json:"volatile,omitempty"`
	// Parts are the source tables whose rows it gets: itself, its partitions, or none.
	Parts []catalog.Name `json:"parts,omitempty"`
	// Load says how the columns travel, and Into is the table that takes them, with what a writer needs to know of it.
	// Until it is published, it may have another name than Target.
	Load convert.Table  `json:"load"`
	Into *catalog.Table `json:"into"`
	// Generated holds the generated columns that should equal the source's, and Computed, if set, those that are compared after every load.
	Generated []*convert.Spec `json:"generated,omitempty"`
	Computed  *convert.Table  `json:"computed,omitempty"`
	// Absent names what a comparison misses in the target: the table, or columns.
	Absent []string `json:"absent,omitempty"`
	// After lists the target tables that must be complete first.
	After []catalog.Name `json:"after,omitempty"`
	// Unsized means that the source has no estimate, as for a query.
	Unsized bool `json:"unsized,omitempty"`
	// NullRows means, in an export, that a row may have only NULLs.
	NullRows bool `json:"-"`
	// Whole keeps it in one chunk.
	Whole bool `json:"whole,omitempty"`
	// Silent keeps its triggers from firing in each transaction that writes to it.
	Silent bool `json:"silent,omitempty"`
	// Setup starts each transaction that loads it.
	Setup []string `json:"setup,omitempty"`
	// Stage, if set, takes the rows first. Tables that refer to each other have the same Cycle, above 0, and are
	// loaded in one transaction. Merge, of a table alone or of a cycle's last, moves the rows on: see endpoint.Filler.
	Stage *Stage   `json:"stage,omitempty"`
	Cycle int      `json:"cycle,omitempty"`
	Merge []string `json:"merge,omitempty"`
	// Matching stands in for a Stage, if the target is an endpoint.Loader.
	Matching *endpoint.Matching `json:"matching,omitempty"`
	// Embeds describe the columns that hold the rows of other tables.
	Embeds []*Embed `json:"embeds,omitempty"`
	// Screen, if set, speeds up the search for rows to reject.
	Screen *Screen `json:"screen,omitempty"`
	// Reload is set in a copy that rejects rows.
	Reload Reload `json:"reload,omitzero"`
	// Bulk goes with each write to it.
	Bulk job.Bulk `json:"bulk,omitzero"`
}

// A Stage is a temporary table with the columns of a load, and one that numbers its rows.
type Stage struct {
	endpoint.Staging
	Order string `json:"order"`
}

// A Column is one line of a table's mapping.
type Column struct {
	Source string `json:"source"`
	// Expression computes it, if it is not the source's own.
	Expression  string       `json:"expression,omitempty"`
	SourceType  string       `json:"sourceType"`
	Target      string       `json:"target"`
	TargetType  string       `json:"targetType"`
	Conversions []Conversion `json:"conversions,omitempty"`
}

// A Conversion is a planned change to the values of a column. The report counts them.
type Conversion struct {
	// Name is one of the names in package convert, or a transform's.
	Name   string `json:"name"`
	Detail string `json:"detail"`
	// Loss means that the source's value cannot be told from the result, and that the user did not ask for it.
	Loss bool `json:"loss,omitempty"`
}

// A Note is about one schema object.
type Note struct {
	Kind catalog.ObjectKind `json:"kind"`
	// Table is the source table that it is part of, if any.
	Table  string `json:"table,omitempty"`
	Name   string `json:"name,omitempty"`
	Reason string `json:"reason"`
	// Definition is its native text in the source.
	Definition string `json:"definition,omitempty"`
	// Loss means that the target can do less than the source, and that the user did not ask for it.
	Loss bool `json:"loss,omitempty"`
}

// Subject names the object within its kind.
func (n Note) Subject() string {
	switch {
	case n.Table == "" || n.Name == "":
		return n.Table + n.Name
	case strings.HasPrefix(n.Name, "("): // the columns of a key that has no name
		return n.Table + " " + n.Name
	default:
		return n.Table + "." + n.Name
	}
}

// ClearsAway starts the caveat about an unfinished copy whose tables a plan takes to be gone.
const ClearsAway = "The copy would first clear away "

// Losses describes each loss in a line.
func (p *Plan) Losses() (losses []string) {
	for _, t := range p.Tables {
		for _, c := range t.Columns {
			for _, conversion := range c.Conversions {
				if conversion.Loss {
					losses = append(losses, fmt.Sprintf("column %s.%s: %s", t.Source, c.Source, conversion.Detail))
				}
			}
		}
	}
	for _, n := range slices.Concat(p.NotCarried, p.Differences) {
		if n.Loss {
			losses = append(losses, fmt.Sprintf("%s %s: %s", n.Kind, n.Subject(), n.Reason))
		}
	}
	return losses
}
