package plan

import (
	"fmt"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/cast"
	"github.com/decantdb/decant/internal/convert"
	"github.com/decantdb/decant/internal/transform"
)

// This file is about times that have more than most targets keep: over six digits of seconds, or offsets of their own.

// longestTime is the room that the text of any time needs.
const longestTime = 48

// keptScale returns how many digits of a type's seconds the target's own choice for it keeps. seen may be nil.
func (p *Planner) keptScale(t catalog.Type, seen *catalog.Profile) int {
	t.Native = ""
	kept := p.Typing.MapColumns([]endpoint.ColumnRequest{{Column: &catalog.Column{Type: t}, Profile: seen}}, nil)[0].Type
	if !kept.Timed() {
		return t.Scale
	}
	return max(kept.Scale, catalog.MicroScale)
}

// losesDigits reports whether the target's own choice for a column has fewer digits of seconds.
func (p *Planner) losesDigits(c *column) bool {
	t := c.settled
	return t.Nanos() && !p.like && !c.cast() && !c.coarsened() && p.keptScale(t, nil) < t.Scale
}

// coarsened reports whether a transform takes the nanoseconds off a column.
func (c *column) coarsened() bool {
	return c.settled.Nanos() && c.rule != nil && (transform.Coarsens(c.rule.Using) || c.rule.Using == transform.CutFractionalSeconds)
}

// wantSeconds asks for a type that keeps all the digits that a column's values have, which may be only text.
func (p *Planner) wantSeconds(c *column) {
	switch t := c.wanted; {
	case !t.Nanos() || c.cast() || p.like:
	case c.coarsened():
		c.wanted.Scale = catalog.MicroScale
	case !p.losesDigits(c):
	case c.profile == nil || c.profile.Fraction <= p.keptScale(t, c.profile):
		c.wanted.Scale = min(t.Scale, p.keptScale(t, c.profile))
	default:
		c.wanted, c.profile = catalog.Type{Kind: catalog.Text}, new(*c.profile)
		c.profile.Longest, c.profile.LongestBytes = longestTime, longestTime
		c.why = append(c.why, fmt.Sprintf("values become text, as some have %d digits of seconds, which the target's times do not keep; to cut them to microseconds instead, %s",
			c.profile.Fraction, addForType(c, "using "+transform.CutToMicroseconds)))
	}
}

// flagForType writes a cast rule for all columns of c's type, or for c alone if no such rule would match it.
func flagForType(c *column, action string) string {
	if text, ok := cast.ForType(c.table.src.Name, c.src, action); ok {
		return convert.RuleFlag(text)
	}
	return convert.CastFlag(c.table.src.Name, c.src.Name, action)
}

// addForType tells how to give c an action: by such a rule, unless it has one already.
func addForType(c *column, action string) string {
	if c.ruleText() == "" {
		return "add " + flagForType(c, action)
	}
	return convert.AddCast(c.table.src.Name, c.src.Name, c.ruleText(), action)
}

// roundAsHabit has a time rounded as the target would round the text that pgloader sends it.
func (p *Planner) roundAsHabit(c *column) {
	var rule cast.Rule
	if c.rule != nil {
		rule = *c.rule
	}
	if c.src.Type.Nanos() && !c.src.Type.Loose && p.habits.Casts() && rule.Using == "" && (rule.To == "" || p.Typing.ParseType(rule.To).Timed()) {
		rule.Using = transform.RoundToMicroseconds
		c.rule, c.rounded = &rule, true
	}
}

// wantOffsets has a package hold moments with offsets as text. No other file has a type for them.
func (p *Planner) wantOffsets(c *column) {
	if p.Archive && c.wanted.Offsets && c.rule == nil {
		c.wanted = catalog.Type{Kind: catalog.Text}
	} else if p.Dialect == nil {
		c.wanted.Offsets = false
	}
}

// keepOffsets has the source spell the moments that become text, as only it knows their offsets.
func keepOffsets(s *convert.Spec) {
	if s.Read.Offsets && s.Write.Kind == catalog.Text && s.Transforms == nil {
		s.Read = catalog.Type{Kind: catalog.Text}
	}
}

func (p *Planner) offsetConversions(c *column, s *convert.Spec) []Conversion {
	if !s.Read.Offsets {
		return nil
	}
	detail := "each moment loses the offset that it was given in"
	switch {
	case !p.choosesTypes(c.table) || s.Transforms != nil:
	case s.Rule == "":
		detail += "; " + flagForType(c, "to "+p.textName()) + " keeps it"
	default:
		detail += "; to keep it, " + addForType(c, "to "+p.textName())
	}
	return []Conversion{{Name: convert.Offset, Detail: detail, Loss: true}}
}

// textName is what a cast rule calls the target's type for any text.
func (p *Planner) textName() string {
	if p.Dialect == nil {
		return string(catalog.Text)
	}
	return p.widest(catalog.Type{Kind: catalog.Text}).Native
}
