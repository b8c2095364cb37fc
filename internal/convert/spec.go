// Package convert turns batches of source values into batches that a target can
// store exactly. It stands before every writer, because servers and drivers
// round, clamp and cut without a word.
package convert

import (
	"slices"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/internal/transform"
	"github.com/decantdb/decant/job"
)

// A Spec says how one column travels.
type Spec struct {
	// Source and Target are the column's names.
	Source string `json:"source"`
	Target string `json:"target"`
	// Read is its type in the source's batches and Write in the target's. Verbatim
	// columns are neither converted nor checked.
	Read     catalog.Type `json:"read"`
	Write    catalog.Type `json:"write"`
	Verbatim bool         `json:"verbatim,omitempty"`
	// Transforms are applied to the canonical text, in order, as they work under Conventions. Each is a name or a lambda.
	Transforms  []string        `json:"transforms,omitempty"`
	Conventions job.Conventions `json:"conventions,omitempty"`
	NotNull     bool            `json:"notNull,omitempty"`
	// Zone is set where the column NeedsZone, unless that is UTC.
	Zone string `json:"zone,omitempty"`
	// PartlyZero counts a date with any part that is zero among the zero dates.
	PartlyZero bool `json:"partlyZero,omitempty"`
	// Relax means that the column can be made to take the NULL that a zero date or an empty value becomes.
	Relax bool `json:"relax,omitempty"`
	// Filled means that a scan has found no empty value.
	Filled bool `json:"filled,omitempty"`
	// Uncut means that the column is in a key, and so keeps the fractions of seconds that its type would cut off.
	Uncut bool `json:"uncut,omitempty"`
	// Input means that the text is spelled for the target's input functions. InterpretAs, if set, is the
	// native type as which the target is asked to read what decant cannot.
	Input       bool   `json:"input,omitempty"`
	InterpretAs string `json:"interpretAs,omitempty"`
	// Rule is the text of the user's cast rule that the column has, if any.
	Rule string `json:"rule,omitempty"`
	// Notation is that of the file which the column is read from, in a copy that rejects rows.
	Notation *catalog.Notation `json:"notation,omitzero"`
	// Such a copy also has the Cleanup that the file's reader has done, and in Follows the source's columns that share a field with this.
	Cleanup catalog.Cleanup `json:"cleanup,omitzero"`
	Follows []string        `json:"follows,omitzero"`
}

// The conversions that change only some of a column's values. A transform's name is one too.
const (
	ZeroDate     = "zero date"
	Padding      = "padding"
	NegativeZero = "negative zero"
	TimeZone     = "time zone"
	// LongNumbers are those in a JSON document that the engine may read back otherwise than it printed them.
	LongNumbers = "long numbers"
	// These are what a type Alters.
	CutSeconds   = "cut seconds"
	Infinity     = "infinity"
	NullDocument = "null document"
	Empty        = "empty value"
	// Offset concerns every value, as a batch does not tell which had another than that of UTC.
	Offset = "offset"
	// Retype stands for those that concern every value.
	Retype = "type"
	// Notation stands for how a file spells values. It concerns some or all of them, which nothing counts.
	Notation = "notation"
)

// Implied lists the conversions that the two types of s bring with them.
func (s *Spec) Implied() []string {
	var names []string
	for name, applies := range map[string]bool{
		ZeroDate: s.nullsZeroDates(), Padding: s.unpads(), NegativeZero: s.dropsSign(), LongNumbers: s.reparses(),
		CutSeconds: s.cutsSeconds(), Infinity: s.boundsInfinities(), NullDocument: s.nullsDocuments(),
		Empty: s.nullsEmpties() && !s.Filled && (s.Transforms != nil || MayBeEmpty(s.Read)),
	} {
		if applies && !s.Verbatim {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (s *Spec) lacks(h catalog.Holds) bool { return s.Read.Can(h) && !s.Write.Can(h) }

func (s *Spec) nullsZeroDates() bool {
	return s.lacks(catalog.ZeroDates) && s.Read.Dated() && s.Write.Dated() && !slices.Contains(s.Transforms, transform.ZeroDatesToNull)
}

func (s *Spec) unpads() bool { return s.lacks(catalog.Padding) }

func (s *Spec) dropsSign() bool {
	return s.lacks(catalog.NegativeZero) && s.Write.Kind == catalog.Float
}

func (s *Spec) reparses() bool {
	return s.Write.Kind == catalog.JSON && s.Read.Inexact && s.Write.Inexact
}
