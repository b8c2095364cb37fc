package excerpt

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/clause"
	"github.com/decantdb/decant/internal/form"
)

// A derived column is one that decant adds itself, to a source without SQL or for a mapping.
type derived struct {
	// inputs are the form's fields. Without a form, the column repeats its one input, or else it is the constant.
	inputs   []*catalog.Column
	form     *form.Form
	constant *string
	// key, if set, makes it a key of its inputs.
	key keying
}

var (
	quotedText  = regexp.MustCompile(`(?s)^'([^']|'')*'$`)
	plainNumber = regexp.MustCompile(`^-?\d{1,60}(\.\d{1,60})?$`)
)

// constant reads a constant of standard SQL. Its text is nil for NULL, and its type has no Kind if it is none.
func constant(sql string) (t catalog.Type, text *string) {
	_, notInt := strconv.ParseInt(sql, 10, 64)
	switch lower := strings.ToLower(sql); {
	case lower == "null":
		return catalog.Type{Kind: catalog.Text}, nil
	case lower == "true" || lower == "false":
		return catalog.Type{Kind: catalog.Bool}, &lower
	case quotedText.MatchString(sql):
		return catalog.Type{Kind: catalog.Text}, new(strings.ReplaceAll(sql[1:len(sql)-1], "''", "'"))
	case notInt == nil:
		return catalog.Type{Kind: catalog.Int, Width: 64}, &sql
	case plainNumber.MatchString(sql):
		whole, fraction, _ := strings.Cut(strings.TrimPrefix(sql, "-"), ".")
		return catalog.Type{Kind: catalog.Decimal, Precision: len(whole) + len(fraction), Scale: len(fraction)}, &sql
	}
	return catalog.Type{}, nil
}

// derive gives a choice that is not the first use of a column its derived, and returns the column that it makes.
func (s *Snapshot) derive(ctx context.Context, of *table, c *choice) (*catalog.Column, error) {
	t := of.whole
	if c.field != nil && c.field.Embed != "" {
		return s.embed(ctx, of, c)
	} else if c.repeats != nil {
		c.derived = &derived{inputs: []*catalog.Column{c.repeats}}
		return &catalog.Column{Type: c.repeats.Type, Collation: c.repeats.Collation, NotNull: c.repeats.NotNull}, nil
	} else if known, text := constant(c.sql); known.Kind != "" {
		c.derived = &derived{constant: text}
		return &catalog.Column{Type: known}, nil
	} else if !strings.HasPrefix(c.sql, "(") {
		return nil, fmt.Errorf("%w. Of a file, decant takes columns, constants such as 'text' or 5, and expressions such as (subseq code 0 2); SQL needs a database", noColumn(c.as, c.sql, t))
	}
	f, err := clause.Whole(c.as+":", c.sql, form.Read)
	if err != nil {
		return nil, err
	}
	c.derived = &derived{form: f}
	for _, name := range f.Fields() {
		input := findColumn(t, name)
		if input == nil {
			return nil, noColumn(c.as, name, t)
		}
		c.derived.inputs = append(c.derived.inputs, input)
	}
	if f.Gives() == catalog.Bytes {
		return &catalog.Column{Type: catalog.Type{Kind: catalog.Bytes}}, nil
	}
	return &catalog.Column{Type: catalog.Type{Kind: catalog.Text, Holds: catalog.NUL | catalog.Malformed}}, nil
}

// settleUnasked has a file scanned whose Untyped columns only feed forms. No plan asks about them, but the scan also finds where its rows end.
func (s *Snapshot) settleUnasked(ctx context.Context, t *table) error {
	untyped := func(c *catalog.Column) bool { return c.Type.Untyped }
	at := slices.IndexFunc(t.whole.Columns, untyped)
	if s.selection.Change(t.whole.Name).Untyped = at >= 0; at < 0 || slices.ContainsFunc(t.shown.Columns, untyped) {
		return nil
	}
	_, err := s.Snapshot.(endpoint.Settler).Settle(ctx, t.whole, []batch.Field{{Name: t.whole.Columns[at].Name, Type: catalog.Type{Kind: catalog.Text}}})
	return err
}

// Settle is part of endpoint.Settler. A field that fills several columns is settled once, as the
// first kind other than text that one of them wants. Those that want another kind get its text.
func (s *Snapshot) Settle(ctx context.Context, of *catalog.Table, wanted []batch.Field) ([]*catalog.Profile, error) {
	t, settler := s.tables[of.Name], s.Snapshot.(endpoint.Settler)
	if t == nil {
		return settler.Settle(ctx, of, wanted)
	}
	var asked []batch.Field
	places := make([]int, len(wanted))
	for i, f := range wanted {
		if d := t.derived[f.Name]; d != nil {
			f.Name = d.inputs[0].Name
		}
		if places[i] = slices.IndexFunc(asked, func(a batch.Field) bool { return a.Name == f.Name }); places[i] < 0 {
			places[i], asked = len(asked), append(asked, f)
		} else if asked[places[i]].Type.Kind == catalog.Text {
			asked[places[i]] = f
		}
	}
	found, err := settler.Settle(ctx, t.whole, asked)
	if err != nil {
		return nil, err
	}
	profiles := make([]*catalog.Profile, len(wanted))
	for i, at := range places {
		p := found[at]
		if wanted[i].Type.Kind != asked[at].Type.Kind {
			p = &catalog.Profile{Type: catalog.Type{Kind: catalog.Text, Holds: catalog.NUL}, Longest: p.Longest, LongestBytes: p.LongestBytes, Nulls: p.Nulls, Cleanup: p.Cleanup}
		}
		profiles[i] = p
	}
	return profiles, nil
}
