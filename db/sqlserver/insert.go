package sqlserver

import (
	"context"
	"database/sql/driver"
	"fmt"
	"strconv"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect/sqlserver"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/value"
)

const (
	// maxParameters leaves two of a request's 2,100 for the statement and its declarations.
	maxParameters = 2098
	// statementBytes is the size of the values at which a statement is sent with fewer rows.
	statementBytes = 4 << 20
)

// An inserter writes rows by INSERT statements of many rows.
type inserter struct {
	conn       *conn
	ctx        context.Context
	start, end string
	binders    []binder
	kept       keeper

	sql        []byte
	args       []driver.NamedValue
	rows, size int
	counted    int64
}

// A binder returns the parameter for a cell that is not NULL, and the SQL before and after its name.
type binder func(c *batch.Column, row int) (before string, v any, after string, err error)

func (t *transaction) newInserter(ctx context.Context, request endpoint.WriteRequest) (*inserter, error) {
	in := &inserter{conn: t.conn, ctx: ctx, start: "INSERT " + quoter.Into(request.Table, request.Fields) + " VALUES "}
	identity, err := t.identityOf(ctx, request.Table.Name)
	for _, f := range request.Fields {
		if in.binders = append(in.binders, in.kept.binderOf(request.Table.Column(f.Name), f.Type)); identity != "" && t.sameName(f.Name, identity) {
			before, after := sqlserver.IdentityInsert(request.Table.Name)
			in.start, in.end = before+in.start, after
		}
	}
	return in, err
}

func (in *inserter) add(b *batch.Batch, row int) error {
	if in.full() {
		if _, err := in.finish(); err != nil {
			return err
		}
	}
	return in.encode(b, row)
}

func (in *inserter) full() bool {
	return in.rows == sqlserver.MaxRows || len(in.args)+len(in.binders) > maxParameters || in.size >= statementBytes
}

// encode adds a row to the statement. The driver takes each parameter as an any, which costs an allocation for nearly each.
func (in *inserter) encode(b *batch.Batch, row int) error {
	if in.rows++; in.rows == 1 {
		in.sql = append(in.sql[:0], in.start...)
	} else {
		in.sql = append(in.sql, ',')
	}
	separator := byte('(')
	for i, c := range b.Columns {
		if in.sql, separator = append(in.sql, separator), ','; c.Blank(row) {
			in.sql = append(in.sql, "NULL"...)
			continue
		}
		before, v, after, err := in.binders[i](c, row)
		if err != nil {
			return &endpoint.RowError{Column: c.Name, Message: fmt.Sprintf("the value of column %s %v", c.Name, err)}
		}
		if batch.LayoutOf(c.Type) == batch.LayoutBytes {
			in.size += len(c.Bytes(row))
		}
		in.args = append(in.args, driver.NamedValue{Ordinal: len(in.args) + 1, Value: v})
		in.sql = append(append(in.sql, before...), "@p"...)
		in.sql = append(strconv.AppendInt(in.sql, int64(len(in.args)), 10), after...)
	}
	in.sql = append(in.sql, ')')
	return nil
}

func (in *inserter) finish() (int64, error) {
	count, err := in.conn.change(in.ctx, string(in.sql)+in.end, in.args...)
	in.counted += min(count, int64(in.rows))
	in.reset()
	return in.counted, err
}

func (in *inserter) reset() {
	clear(in.args)
	in.args, in.rows, in.size = in.args[:0], 0, 0
}

func (*inserter) abandon() {}

// binderOf casts no text to a limited type, which would cut it. Numbers and times are sent as text, which has all their digits.
func (k *keeper) binderOf(column *catalog.Column, given catalog.Type) binder {
	t, base, format := column.Type, sqlserver.Base(column.Type), value.FormatterOf(given)
	bind := func(before, after string, get func(c *batch.Column, row int) any) binder {
		return func(c *batch.Column, row int) (string, any, string, error) { return before, get(c, row), after, nil }
	}
	var scratch []byte
	text := func(c *batch.Column, row int) any {
		scratch = format(scratch[:0], c, row)
		return k.string(scratch)
	}
	stored := func(c *batch.Column, row int) any { return k.bytes(c.Bytes(row)) }
	switch {
	case given.Kind == catalog.Bytes && sqlserver.IsPaged(t):
		page := sqlserver.CodePageOf(column)
		return func(c *batch.Column, row int) (_ string, _ any, _ string, err error) {
			var ok bool
			if scratch, ok = page.AppendText(scratch[:0], c.Bytes(row)); !ok {
				err = fmt.Errorf("has bytes that are no character in %s, which only bulk copy can write", page)
			}
			return "", k.string(scratch), "", err
		}
	case given.Kind == catalog.Bytes && sqlserver.IsUTF16(t):
		return bind("CAST(", " AS nvarchar(max))", stored)
	case given.Kind == catalog.Bytes && t.Kind != catalog.Bytes:
		return bind("CAST(", " AS "+base+")", stored)
	case given.Kind == catalog.Bytes:
		return bind("", "", stored)
	case given.Kind == catalog.Geometry:
		return k.geometryBinder(base)
	case given.Kind == catalog.Bool:
		return bind("", "", func(c *batch.Column, row int) any { return c.Bool(row) })
	case given.Kind == catalog.Int:
		return bind("", "", func(c *batch.Column, row int) any { return c.Int64(row) })
	case given.Kind == catalog.Float:
		return bind("", "", func(c *batch.Column, row int) any { return c.Float(row) })
	case given.Kind == catalog.Decimal:
		return bind("CAST(", fmt.Sprintf(" AS decimal(%d, %d))", t.Precision, t.Scale), func(c *batch.Column, row int) any { return k.string(withoutZeros(c.Bytes(row))) })
	case t.Dated() || t.Kind == catalog.Time:
		// Style 121 reads the same under every DATEFORMAT. A moment without an offset is in UTC.
		return bind("CONVERT("+t.Native+", ", ", 121)", text)
	case base == "xml":
		return bind("CONVERT(xml, ", ", 1)", func(c *batch.Column, row int) any { return k.string(sqlserver.Undeclared(c.Bytes(row))) })
	case base == "sql_variant":
		return bind("CAST(", " AS nvarchar(4000))", text)
	default:
		return bind("", "", text)
	}
}

func (k *keeper) geometryBinder(base string) binder {
	var wkb []byte
	before, after, last := base+"::STGeomFromWKB(", ", 0)", uint32(0)
	return func(c *batch.Column, row int) (_ string, _ any, _ string, err error) {
		var srid uint32
		if wkb, srid, err = sqlserver.AppendISO(wkb[:0], c.Bytes(row)); srid != last {
			after, last = fmt.Sprintf(", %d)", srid), srid
		}
		return before, k.bytes(wkb), after, err
	}
}
