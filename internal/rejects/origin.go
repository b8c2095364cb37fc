package rejects

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/convert"
	"github.com/decantdb/decant/internal/transform"
	"github.com/decantdb/decant/internal/zone"
	"github.com/decantdb/decant/value"
)

// A value that could not be converted stays in the source's terms. Where those differ from the target's, it has the tag
// "source", and the header says how its neighbours were converted. So it goes their way once it is mended.

// An Origin is how a copy has converted a column.
type Origin struct {
	convert.Spec `json:",inline"`
	InputZone    string `json:"inputZone,omitempty"`
}

// Trace adds how a copy converts the columns, and the zone of its times without one. inputZone is that of its
// Interpreter. mending is the table of the file that it reads, if it is a reload.
func (t *Table) Trace(specs []*convert.Spec, zone, inputZone string, mending *Table) {
	targets := map[string]string{}
	for _, s := range specs {
		targets[s.Source] = s.Target
	}
	for _, s := range specs {
		c, earlier := t.column(s.Target), mending.column(s.Source)
		if c == nil {
			continue
		}
		if c.Kind == catalog.Instant {
			if c.Zone = zone; zone == "" && earlier != nil {
				c.Zone = earlier.Zone
			}
		}
		follows := s.Follows
		if c.Cleanup = s.Cleanup; earlier != nil {
			c.Cleanup, follows = earlier.Cleanup, slices.Concat(earlier.Follows, follows)
		}
		for _, source := range follows {
			if target, loaded := targets[source]; loaded {
				c.Follows = append(c.Follows, target)
			}
		}
		if earlier != nil && earlier.From != nil {
			c.From, c.inherited = earlier.From, true
		} else if s.Rereads() {
			c.From = &Origin{Spec: *s}
			c.From.Rule, c.From.Cleanup, c.From.Follows = "", catalog.Cleanup{}, nil
			if s.InterpretAs != "" {
				c.From.InputZone = inputZone
			}
		}
	}
}

func (t *Table) column(name string) *Column {
	if t == nil {
		return nil
	} else if at := slices.IndexFunc(t.Columns, func(c Column) bool { return c.Name == name }); at >= 0 {
		return &t.Columns[at]
	}
	return nil
}

// sound reports whether a plan could have had its types.
func (o *Origin) sound() bool {
	return !o.Verbatim && !slices.ContainsFunc([]catalog.Type{o.Read, o.Write}, func(t catalog.Type) bool {
		return t.Kind == "" || t.Kind == catalog.Raw || t.Kind == catalog.Array && t.Elem == nil || t.Timed() && (t.Scale < 0 || t.Scale > 9) ||
			t.Kind == catalog.Bits && t.Length > maxLine
	})
}

// A Target is where the rows of a file go.
type Target struct {
	// New reports whether the table is made for them, with columns of text, which take what is not mended as it is.
	New func() bool
	// Interpret is that of endpoint.Interpreter.
	Interpret func(ctx context.Context, native, zone string, texts []string) ([]endpoint.Interpretation, error)
}

// A Source is an endpoint.Source that reads a file of bad rows.
type Source interface {
	// LoadInto precedes all reading, and returns the file's header.
	LoadInto(Target) *Table
}

// An unmendedError is why a value with the tag "source" still cannot be converted.
type unmendedError struct{ error }

func (e *unmendedError) Unwrap() error { return e.error }

// unread reports whether the cell at a position gets the tag "source".
func (c Column) unread(r Reject, at int) bool {
	if c.inherited {
		_, unconverted := r.Texts[at]
		return errors.As(r.Reasons[at], new(*unmendedError)) || r.Reasons[at] != nil && !unconverted && r.Batch.Columns[at].Blank(r.Row)
	}
	return c.From != nil && slices.Contains(r.Unread, at)
}

func (c Column) appendSource(dst []byte, r Reject, at int) []byte {
	dst = appendName(append(dst, '{'), tagSource)
	if text, ok := r.Texts[at]; ok {
		dst = c.protect(Column{Kind: c.From.spelled()}.appendText(dst, []byte(text)), len(dst))
	} else {
		dst = append(dst, "null"...)
	}
	return append(dst, '}')
}

// spelled is the kind as which the source's values are written.
func (o *Origin) spelled() catalog.Kind {
	if (Column{Kind: o.Read.Kind}).binary() && o.Notation == nil {
		return catalog.Bytes
	}
	return catalog.Text
}

// reread converts the value of the tag "source". One that is not mended makes its row a bad one again.
func (d *decoder) reread(c Column, cells *batch.Column) error {
	if c.From == nil {
		return errors.New(`the header has no "from" for it, so it takes no "source": put the value in place of the object`)
	}
	text, err := d.sourceText(c.Cleanup)
	if err != nil {
		return err
	}
	return d.convert(c, cells, text)
}

// convert takes a text of the source's, or NULL, the way of its column.
func (d *decoder) convert(c Column, cells *batch.Column, text *string) error {
	r, err := d.rereader(c)
	if err != nil {
		return err
	}
	out, reason, err := r.Convert(text)
	switch {
	case err != nil:
		return err
	case reason != nil && text == nil:
		cells.AppendNull()
	case reason != nil && d.asText:
		return c.appendPlain(cells, jsontext.String(*text))
	case reason != nil:
		cells.AppendBad(*text, &unmendedError{reason})
	default:
		return c.appendConverted(cells, out)
	}
	return nil
}

// errStandIn is why a row with the tag "instead" is still a bad one.
var errStandIn = &batch.Advised{
	Reason: errors.New("is no value, but shows what the first copy could not read or compute"),
	Advice: `put the column's value in place of the whole of {"instead":…}`,
}

// standIn reads the value of the tag "instead".
func (d *decoder) standIn(cells *batch.Column) error {
	text, err := d.sourceText(catalog.Cleanup{})
	switch text = cmp.Or(text, new("NULL")); {
	case err != nil:
	case d.asText:
		cells.AppendStringCell(batch.ClassText, []byte(*text))
	default:
		cells.AppendBad(*text, errStandIn)
	}
	return err
}

// sourceText returns nil for NULL.
func (d *decoder) sourceText(cleanup catalog.Cleanup) (*string, error) {
	cell := batch.NewColumn(batch.Field{Type: catalog.Type{Kind: catalog.Dynamic}})
	if err := d.value(Column{Kind: catalog.Text, Cleanup: cleanup}, cell); err != nil || cell.IsNull(0) {
		return nil, err
	}
	return new(string(cell.Cell(0).Bytes())), nil
}

func (d *decoder) rereader(c Column) (_ *convert.Rereader, err error) {
	if d.rereaders[c.Name] == nil {
		table := &convert.Table{Columns: []*convert.Spec{&c.From.Spec}, InputZone: c.From.InputZone}
		if d.interpret != nil {
			table.Interpreter = func(native string, texts []string) ([]endpoint.Interpretation, error) {
				return d.interpret(native, c.From.InputZone, texts)
			}
		}
		d.rereaders[c.Name], err = convert.NewRereader(table)
	}
	return d.rereaders[c.Name], err
}

// appendConverted appends the one cell of out as if the file had had it.
func (c Column) appendConverted(cells, out *batch.Column) error {
	switch text, flawed := out.Flaw(0); {
	case flawed && value.Places(text) > catalog.MicroScale:
		return c.appendPlain(cells, jsontext.String(string(c.marked([]byte(text)))))
	case flawed:
		cells.AppendFlaw(text)
	case out.IsNull(0):
		cells.AppendNull()
	case out.Type.Kind == catalog.Dynamic:
		cells.AppendCells(out, 0, 1)
	default:
		return c.appendPlain(cells, jsontext.String(string(c.marked(value.FormatterOf(out.Type)(nil, out, 0)))))
	}
	return nil
}

// placed takes a moment without an offset to be in the column's Zone.
func (c Column) placed(token jsontext.Token) (jsontext.Token, error) {
	if c.Zone == "" || token.Kind() != '"' {
		return token, nil
	}
	z, err := zone.Load(c.Zone)
	if err != nil {
		return token, fmt.Errorf("the header's zone %q %w", c.Zone, err)
	}
	if m, err := value.ParseFineMoment([]byte(token.String())); err == nil {
		if moved := z.ToMoment(m); moved.HasOffset != m.HasOffset {
			token = jsontext.String(string(c.marked(value.AppendFine(nil, catalog.Timestamp, int64(moved.Days)*value.Day+moved.Clock-moved.Offset, m.Nanos))))
		}
	}
	return token, nil
}

// marked returns a converted moment with its offset, where one without would be taken to be in the column's Zone.
func (c Column) marked(text []byte) []byte {
	if c.Zone == "" || !zoneless.Match(text) {
		return text
	}
	if _, err := value.ParseFineMoment(text); err == nil {
		text, _ = transform.MarkUTC(nil, text) // it cannot fail
	}
	return text
}
