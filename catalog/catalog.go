// Package catalog describes the structure of a database in terms that belong
// to no engine. Each engine maps only to and from this model.
//
// Fields documented as native hold one engine's own SQL. They are used only
// between like engines, and in what a plan shows to people.
package catalog

import (
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// A Catalog is the structure of some or all of a database.
type Catalog struct {
	Engine Engine `json:"engine"`
	// Schema is where unqualified names are found.
	Schema string `json:"schema,omitempty"`
	// Schemas are the schemas that exist; in a design, those that must be created.
	Schemas []string `json:"schemas,omitempty"`
	// FoldsTables and FoldsColumns say which names the engine matches without case.
	FoldsTables  bool `json:"foldsTables,omitempty"`
	FoldsColumns bool `json:"foldsColumns,omitempty"`
	// Archived means that its rows lie in a package, which has their values but not the forms in which the engine stores them.
	Archived bool `json:"archived,omitempty"`
	// Rowless means that it comes from a package that was exported without its rows.
	Rowless bool `json:"-"`
	// Prepared means that its tables are rows which were made ready for the target, with the target's names and types.
	Prepared  bool        `json:"prepared,omitempty"`
	Tables    []*Table    `json:"tables"`
	Sequences []*Sequence `json:"sequences,omitempty"`
	Objects   []*Object   `json:"objects,omitempty"`
	// Unlisted tells people of the structure that the database may have besides, which a copy of its definitions leaves behind.
	Unlisted []string `json:"-"`
	// Ties are those of a target, if it was asked for them.
	Ties *Ties `json:"-"`
}

// Table returns the table of that exact name, or nil.
func (c *Catalog) Table(name Name) *Table {
	return find(c.Tables, func(t *Table) bool { return t.Name == name })
}

// An Engine is one product at one version.
type Engine struct {
	// Name is the product, such as "mariadb".
	Name string `json:"name"`
	// Family is shared by like engines: those that understand most of each other's SQL.
	Family  string  `json:"family"`
	Version Version `json:"version,omitempty"`
	// Features are the optional parts that this installation has, in its dialect's words.
	Features []string `json:"features,omitempty"`
}

// Has reports whether the installation has an optional part.
func (e Engine) Has(feature string) bool { return slices.Contains(e.Features, feature) }

func (e Engine) String() string { return strings.TrimSpace(e.Name + " " + e.Version.String()) }

// A Version is a list of numbers, most significant first. The empty Version is the newest.
type Version []int

// ParseVersion reads the dotted numbers that s starts with.
func ParseVersion(s string) Version {
	var v Version
	for part := range strings.SplitSeq(s, ".") {
		rest := strings.TrimLeft(part, "0123456789")
		n, err := strconv.Atoi(part[:len(part)-len(rest)])
		if err != nil {
			break
		}
		v = append(v, n)
		if rest != "" {
			break
		}
	}
	return v
}

// AtLeast reports whether v is the given version or a later one. A missing number counts as zero.
func (v Version) AtLeast(want ...int) bool {
	return len(v) == 0 || slices.Compare(append(slices.Clone(v), 0, 0), want) >= 0
}

func (v Version) String() string {
	parts := make([]string, len(v))
	for i, n := range v {
		parts[i] = strconv.Itoa(n)
	}
	return strings.Join(parts, ".")
}

// A Name is an object's name within its schema. Engines without schemas leave Schema empty.
type Name struct {
	Schema string `json:"schema,omitempty"`
	Name   string `json:"name"`
}

// String is for people; it is not quoted for SQL.
func (n Name) String() string {
	if n.Schema == "" {
		return n.Name
	}
	return n.Schema + "." + n.Name
}

// Folded returns the name in lower case, to match it without case.
func (n Name) Folded() Name {
	return Name{Schema: strings.ToLower(n.Schema), Name: strings.ToLower(n.Name)}
}

// A Sequence hands out numbers: on its own, or behind an identity column.
type Sequence struct {
	Name Name `json:"name,omitzero"`
	// Next is the number that it hands out next; nil when it could not be read.
	// It is big because a used-up or unsigned 64-bit counter passes int64.
	Next  *big.Int `json:"next"`
	Start int64    `json:"start"`
	Step  int64    `json:"step"`
	Min   int64    `json:"min"`
	Max   int64    `json:"max"`
	Cache int64    `json:"cache,omitempty"`
	Cycle bool     `json:"cycle,omitempty"`
	// Bits is the width of its numbers.
	Bits int `json:"bits,omitempty"`
	// Table and Column name the column that owns it, if one does.
	Table   Name   `json:"table,omitzero"`
	Column  string `json:"column,omitempty"`
	Comment string `json:"comment,omitempty"`
}

// Last returns the number before Next, which must not be nil.
func (s *Sequence) Last() *big.Int { return new(big.Int).Sub(s.Next, big.NewInt(s.Step)) }

// Ref identifies the sequence.
func (s *Sequence) Ref() Ref { return Ref{Kind: KindSequence, Name: s.Name} }

func find[T any](list []*T, match func(*T) bool) *T {
	if i := slices.IndexFunc(list, match); i >= 0 {
		return list[i]
	}
	return nil
}
