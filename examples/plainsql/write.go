package plainsql

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/dialect/sqlite"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/value"
)

func (t *transaction) Write(ctx context.Context, request endpoint.WriteRequest, rows endpoint.Batches) (written int64, _ error) {
	if t.ended != nil {
		return 0, t.ended
	}
	// OR ABORT overrules a table that would skip or replace rows on a conflict.
	insert, err := t.PrepareContext(ctx, fmt.Sprintf("INSERT OR ABORT INTO %s (%s) VALUES (?%s)", sqlite.Quoter.Qualify(request.Table.Name),
		dialect.Join(request.Fields, func(f batch.Field) string { return sqlite.Quoter.Quote(f.Name) }), strings.Repeat(", ?", len(request.Fields)-1)))
	if err != nil {
		return 0, t.explain(err)
	}
	defer insert.Close()
	args, position := make([]any, len(request.Fields)), int64(0)
	err = endpoint.Each(rows, func(b *batch.Batch) error {
		for row := range b.Len() {
			for i, c := range b.Columns {
				args[i] = argument(c, row)
			}
			position++
			count, err := t.changed(insert.ExecContext(ctx, args...))
			if refused, ok := errors.AsType[*endpoint.RowError](err); ok {
				refused.Row = position
			}
			if written += count; err != nil {
				return err
			}
		}
		return nil
	})
	return written, err
}

// Run is endpoint.Runner, by which packages of SQL are imported.
func (t *transaction) Run(ctx context.Context, _ *catalog.Table, statement string) (int64, error) {
	if t.ended != nil {
		return 0, t.ended
	}
	return t.changed(t.ExecContext(ctx, statement))
}

func (c *conn) changed(result sql.Result, err error) (int64, error) {
	if err != nil {
		return 0, c.explain(err)
	}
	return result.RowsAffected()
}

// argument returns a cell for the driver. decant has checked it against the limits of the dialect's type.
func argument(c *batch.Column, row int) any {
	if text, flawed := c.Flaw(row); flawed {
		return text
	}
	switch t := c.Type; {
	case c.IsNull(row):
		return nil
	case t.Kind == catalog.Dynamic:
		return dynamic(c.Cell(row))
	case t.Kind == catalog.Bool:
		return c.Bool(row)
	case t.Kind == catalog.Int:
		return c.Int64(row)
	case t.Kind == catalog.Float && !math.IsNaN(c.Float(row)): // SQLite would make NaN a NULL
		return c.Float(row)
	case t.Kind == catalog.Bytes:
		return append([]byte{}, c.Bytes(row)...)
	case t.Kind == catalog.Decimal && t.Inexact && !value.NonFinite(c.Bytes(row)):
		// SQLite's own reading of the text can be off by one place.
		if v, err := strconv.ParseFloat(string(c.Bytes(row)), 64); err == nil {
			return v
		}
	}
	return string(value.FormatterOf(c.Type)(nil, c, row))
}

func dynamic(cell batch.Cell) any {
	switch cell.Class() {
	case batch.ClassInt:
		return cell.Int()
	case batch.ClassFloat:
		return cell.Float()
	case batch.ClassText:
		return string(cell.Bytes())
	}
	return cell.Bytes()
}
