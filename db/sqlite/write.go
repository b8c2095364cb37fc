package sqlite

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/value"
)

// A binder gives a statement's parameter cell i, which is not NULL.
type binder func(s *sqlite3.Stmt, parameter int, c *batch.Column, i int) error

func (t *transaction) Write(ctx context.Context, request endpoint.WriteRequest, rows endpoint.Batches) (written int64, err error) {
	binders := make([]binder, len(request.Fields))
	for i, f := range request.Fields {
		binders[i] = binderOf(f.Type)
	}
	// OR ABORT overrules a table that would skip or replace rows on a conflict.
	sql := fmt.Sprintf("INSERT OR ABORT INTO %s (%s) VALUES (?%s)", quoter.Qualify(request.Table.Name),
		dialect.Join(request.Fields, func(f batch.Field) string { return quoter.Quote(f.Name) }), strings.Repeat(", ?", len(binders)-1))
	if err := t.usable(ctx); err != nil {
		return 0, err
	}
	defer t.watch(ctx)()
	statement, _, err := t.db.Prepare(sql)
	if err != nil {
		return 0, t.explain(err)
	}
	defer statement.Close()
	var position int64
	err = endpoint.Each(rows, func(b *batch.Batch) error {
		for row := range b.Len() {
			position++
			if err := insert(statement, binders, b, row); err != nil {
				err = t.explain(err)
				if refused, ok := errors.AsType[*endpoint.RowError](err); ok {
					refused.Row = position
				}
				return err
			}
			written += t.db.Changes()
		}
		return ctx.Err()
	})
	if err != nil {
		return 0, err
	}
	return written, nil
}

// Run is endpoint.Runner.
func (t *transaction) Run(ctx context.Context, _ *catalog.Table, sql string) (int64, error) {
	if err := t.run(ctx, sql); err != nil {
		return 0, err
	}
	return t.db.Changes(), nil
}

func insert(s *sqlite3.Stmt, binders []binder, b *batch.Batch, row int) (err error) {
	for i, c := range b.Columns {
		if !c.IsNull(row) {
			err = binders[i](s, i+1, c, row)
		} else if text, flawed := c.Flaw(row); flawed {
			err = s.BindText(i+1, text)
		} else {
			err = s.BindNull(i + 1)
		}
		if err != nil {
			return err
		}
	}
	return s.Exec()
}

// The driver takes a nil slice for NULL.
var empty = []byte{}

func filled(b []byte) []byte {
	if b == nil {
		return empty
	}
	return b
}

func binderOf(t catalog.Type) binder {
	switch {
	case t.Kind == catalog.Dynamic:
		return bindCell
	case t.Kind == catalog.Bool:
		return func(s *sqlite3.Stmt, p int, c *batch.Column, i int) error { return s.BindBool(p, c.Bool(i)) }
	case t.Kind == catalog.Int:
		return func(s *sqlite3.Stmt, p int, c *batch.Column, i int) error { return s.BindInt64(p, c.Int64(i)) }
	case t.Kind == catalog.Float:
		return bindFloat
	case t.Kind == catalog.Decimal && t.Inexact:
		return bindDecimal
	case t.Kind == catalog.Bytes:
		return func(s *sqlite3.Stmt, p int, c *batch.Column, i int) error { return s.BindBlob(p, filled(c.Bytes(i))) }
	case batch.LayoutOf(t) == batch.LayoutBytes:
		return func(s *sqlite3.Stmt, p int, c *batch.Column, i int) error {
			return s.BindRawText(p, filled(c.Bytes(i)))
		}
	}
	format := value.FormatterOf(t)
	var text []byte
	return func(s *sqlite3.Stmt, p int, c *batch.Column, i int) error {
		text = format(text[:0], c, i)
		return s.BindRawText(p, text)
	}
}

// bindFloat stores NaN as text, since SQLite would make it NULL.
func bindFloat(s *sqlite3.Stmt, p int, c *batch.Column, i int) error {
	if math.IsNaN(c.Float(i)) {
		return s.BindText(p, "NaN")
	}
	return s.BindFloat(p, c.Float(i))
}

// bindDecimal rounds to the nearest float itself: SQLite's own reading of text can be off by one place.
func bindDecimal(s *sqlite3.Stmt, p int, c *batch.Column, i int) error {
	text := c.Bytes(i)
	if value.NonFinite(text) {
		return s.BindRawText(p, text)
	}
	v, err := strconv.ParseFloat(string(text), 64)
	if err != nil {
		return err
	}
	return s.BindFloat(p, v)
}

func bindCell(s *sqlite3.Stmt, p int, c *batch.Column, i int) error {
	switch cell := c.Cell(i); cell.Class() {
	case batch.ClassInt:
		return s.BindInt64(p, cell.Int())
	case batch.ClassFloat:
		return s.BindFloat(p, cell.Float())
	case batch.ClassText:
		return s.BindRawText(p, cell.Bytes())
	default:
		return s.BindBlob(p, cell.Bytes())
	}
}
