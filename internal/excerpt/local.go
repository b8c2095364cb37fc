package excerpt

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/form"
	"github.com/decantdb/decant/internal/transform"
	"github.com/decantdb/decant/value"
)

// A localReader adds the derived columns of a mapping or of a source without SQL, and keeps the latter's offset and limit.
type localReader struct {
	endpoint.Reader
	table *table
	// fields are those that the source is asked for.
	fields []batch.Field
	// Each of columns is made from the source's batch by its filler.
	columns []*batch.Column
	fillers []filler
	// skip is how many more rows the offset passes over, and left how many more the limit allows.
	skip, left int64
	limited    bool
}

type filler func(into *batch.Column, from *batch.Batch) error

func (s *Snapshot) readLocally(ctx context.Context, t *table, request endpoint.ReadRequest) (endpoint.Reader, error) {
	r := &localReader{table: t, columns: batch.New(request.Fields).Columns, fillers: make([]filler, len(request.Fields))}
	if s.querier == nil {
		r.skip, r.left, r.limited = t.options.Offset, t.options.Limit, t.options.Limit > 0
	} else if t.options.Query != "" && t.single {
		r.fields = queryFields(t, request.Fields)
	}
	for i, f := range request.Fields {
		switch d := t.derived[f.Name]; {
		case d == nil:
			r.fillers[i] = showing(r.ask(f))
		case d.key != 0:
			r.fillers[i] = r.keying(d)
		case d.form != nil:
			r.fillers[i] = r.evaluating(d, d.form.Compile(s.selection.Conventions))
		case d.inputs != nil:
			f.Name = d.inputs[0].Name
			r.fillers[i] = showing(r.ask(f))
		default:
			r.fillers[i] = func(into *batch.Column, from *batch.Batch) error { return fill(into, d.constant, from.Len()) }
		}
	}
	if request.Table, request.Fields = s.stored(t), r.fields; r.fields == nil {
		request.Fields = ownFields(t.whole)[:1] // to count the rows
	}
	var err error
	if r.Reader, err = s.Snapshot.Read(ctx, request); err != nil {
		return nil, err
	}
	return r, nil
}

// ask returns the place of a field in the source's batches. An Untyped one may have two: for its values, and for its text.
func (r *localReader) ask(wanted batch.Field) int {
	at := slices.IndexFunc(r.fields, func(f batch.Field) bool { return f.Name == wanted.Name && r.alike(f, wanted) })
	if at < 0 {
		at, r.fields = len(r.fields), append(r.fields, wanted)
	}
	return at
}

// alike reports whether one column has the same cells in two types. Typed text is the same as its bytes, unless it has a character set.
func (r *localReader) alike(a, b batch.Field) bool {
	kinds := []catalog.Kind{a.Type.Kind, b.Type.Kind}
	c := r.table.whole.Column(a.Name)
	return kinds[0] == kinds[1] || slices.Contains(kinds, catalog.Text) && slices.Contains(kinds, catalog.Bytes) && !c.Type.Untyped && c.Collation.Charset == ""
}

func showing(place int) filler {
	return func(into *batch.Column, from *batch.Batch) error {
		into.Alias(from.Columns[place])
		return nil
	}
}

func (r *localReader) Next() (*batch.Batch, error) {
	if r.limited && r.left <= 0 {
		return nil, io.EOF
	}
	b, err := r.Reader.Next()
	for err == nil && r.skip >= int64(b.Len()) {
		r.skip -= int64(b.Len())
		b, err = r.Reader.Next()
	}
	if err != nil {
		return nil, err
	}
	rows := int64(b.Len()) - r.skip
	if r.limited {
		rows = min(rows, r.left)
	}
	if rows < int64(b.Len()) {
		part := batch.Like(b)
		part.AppendRows(b, int(r.skip), int(r.skip+rows))
		b = part
	}
	r.skip, r.left = 0, r.left-rows
	for i, c := range r.columns {
		if err := r.fillers[i](c, b); err != nil {
			return nil, err
		}
	}
	return b.With(r.columns), nil
}

func fill(c *batch.Column, text *string, rows int) (err error) {
	c.Reset()
	if text == nil {
		for range rows {
			c.AppendNull()
		}
		return nil
	}
	parse, cell := value.ParserOf(c.Type), []byte(*text)
	for i := 0; i < rows && err == nil; i++ {
		err = parse(c, cell)
	}
	return err
}

// An evaluation computes one column of a reader.
type evaluation struct {
	run form.Func
	// Each input comes from a place in the source's batch, by a formatter.
	inputs  []form.Input
	places  []int
	formats []value.Formatter
}

func (r *localReader) evaluating(d *derived, run form.Func) filler {
	e := &evaluation{run: run, inputs: make([]form.Input, len(d.inputs))}
	for _, input := range d.inputs {
		f := ownField(input)
		e.places, e.formats = append(e.places, r.ask(f)), append(e.formats, formatterOf(f.Type))
	}
	return func(into *batch.Column, from *batch.Batch) error {
		into.Reset()
		for row := range from.Len() {
			e.appendCell(into, from, row)
		}
		return nil
	}
}

// formatterOf gives a moment its offset, so that no time zone is taken for it later.
func formatterOf(t catalog.Type) value.Formatter {
	format := value.FormatterOf(t)
	if t.Kind != catalog.Instant {
		return format
	}
	var text []byte
	return func(dst []byte, c *batch.Column, i int) []byte {
		text = format(text[:0], c, i)
		dst, _ = transform.MarkUTC(dst, text) // it cannot fail
		return dst
	}
}

// appendCell passes a bad input, or a row that could not be read, on as it is. A form that fails gives a bad cell that shows its inputs.
func (e *evaluation) appendCell(into *batch.Column, from *batch.Batch, row int) {
	if len(e.places) > 0 {
		if err := from.Columns[0].Bad(row); err != nil && errors.As(err, new(*batch.RowError)) {
			text, _ := from.Columns[0].Flaw(row)
			into.AppendBad(text, err)
			return
		}
	}
	for i, place := range e.places {
		c, in := from.Columns[place], &e.inputs[i]
		if in.Null = c.IsNull(row); !in.Null {
			in.Text = e.formats[i](in.Text[:0], c, row)
			continue
		}
		text, flawed := c.Flaw(row)
		if err := c.Bad(row); err != nil {
			into.AppendBad(text, err)
			return
		}
		in.Text, in.Null = append(in.Text[:0], text...), !flawed
	}
	switch result, err := e.run(e.inputs); {
	case err == nil:
		into.AppendBytes(result)
	case errors.Is(err, transform.ErrNull):
		into.AppendNull()
	default:
		texts := make([]string, len(e.inputs))
		for i, in := range e.inputs {
			if texts[i] = string(in.Text); in.Null {
				texts[i] = "NULL"
			}
		}
		into.AppendBad(strings.Join(texts, ", "), err)
	}
}
