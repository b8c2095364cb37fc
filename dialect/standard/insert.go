package standard

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
)

var _ endpoint.Scripter = (*Dialect)(nil)

// Client describes what runs the engine's scripts.
func (d *Dialect) Client() endpoint.Client { return d.Product.Client }

// Start writes an INSERT up to its list of values.
func (d *Dialect) Start(table *catalog.Table, fields []batch.Field) string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	return dialect.Words("INSERT", d.Into(table, fields), d.Overriding(table, names), "VALUES")
}

// ErrMalformed is why text is refused that Java would change.
var ErrMalformed = errors.New("is not valid UTF-8")

// Insert refuses text that no constant holds.
func (d *Dialect) Insert(table *catalog.Table, fields []batch.Field) func(*batch.Batch, int) (string, error) {
	start := d.Start(table, fields)
	return func(b *batch.Batch, row int) (string, error) {
		for _, c := range b.Columns {
			if c.Type.Kind == catalog.Text && !utf8.Valid(c.Bytes(row)) {
				return "", &endpoint.RowError{Column: c.Name, Message: fmt.Sprintf("column %s: the text %v", c.Name, ErrMalformed)}
			}
		}
		return start, nil
	}
}

// Assign is one UPDATE.
func (d *Dialect) Assign(cell endpoint.Cell, content []byte) []string {
	t := catalog.Type{Kind: cell.Kind()}
	if c := cell.Table.Column(cell.Column); c != nil && c.Type.Native != "" {
		t = d.ParseType(c.Type.Native)
	}
	return []string{fmt.Sprintf("UPDATE %s SET %s = %s WHERE %s", d.Qualify(cell.Table.Name), d.Quote(cell.Column), d.Literal(t, string(content)), cell.Where)}
}
