//go:build cgo

package duckdb

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	capi "github.com/duckdb/duckdb-go-bindings"

	"github.com/decantdb/decant/db/kit/console"
	"github.com/decantdb/decant/endpoint"
)

type consoleAnswer struct {
	// cursor is nil once it is closed.
	cursor  *cursor
	columns []endpoint.ResultColumn
	readers []cellReader
	// row is the next of the cursor's chunk.
	row     int
	changed int64
}

var (
	// reading are the statements that a read-only console runs. DuckDB's own check lets COPY write
	// a file, and knows nothing of a console that shares its instance with a writer.
	reading = []capi.StatementType{capi.StatementTypeSelect, capi.StatementTypeTransaction, capi.StatementTypeSet, capi.StatementTypeVariableSet}
	// looking are let through as well where that check holds.
	looking = []capi.StatementType{capi.StatementTypeExplain, capi.StatementTypePragma, capi.StatementTypeCall, capi.StatementTypeCreate}
	writing = []capi.StatementType{capi.StatementTypeInsert, capi.StatementTypeUpdate, capi.StatementTypeDelete, capi.StatementTypeMergeInto}
)

// start runs all the statements that DuckDB makes of one, as it does of PIVOT, and answers with that which gives rows, or else the last.
func (c *userConsole) start(ctx context.Context, sql string, command endpoint.Command) (*consoleAnswer, error) {
	var pieces capi.ExtractedStatements
	count := capi.ExtractStatements(c.handle, sql, &pieces)
	defer capi.DestroyExtracted(&pieces)
	if message := capi.ExtractStatementsError(pieces); message != "" {
		return nil, c.explain(ctx, message)
	}
	last := &consoleAnswer{changed: endpoint.NoCount}
	for i := range count {
		r := &cursor{conn: c.conn, ctx: ctx, result: new(capi.Result), unwatch: console.Watch(ctx, func() { capi.Interrupt(c.handle) }, nil)}
		a := &consoleAnswer{cursor: r, changed: endpoint.NoCount}
		var err error
		if capi.PrepareExtractedStatement(c.handle, pieces, i, &r.statement) != capi.StateSuccess {
			err = c.explain(ctx, capi.PrepareError(r.statement))
		} else if err = c.execute(r, command, i == count-1); err == nil {
			err = a.describe(c.zone)
		}
		if err != nil || len(a.columns) == 0 {
			_ = a.Close() // it cannot fail
		}
		if err != nil || len(a.columns) > 0 {
			_ = last.Close()
		}
		if err != nil {
			return nil, err
		}
		if len(a.columns) > 0 || len(last.columns) == 0 {
			last = a
		}
	}
	return last, nil
}

// execute streams only the last statement, as the next would end the stream.
func (c *userConsole) execute(r *cursor, command endpoint.Command, last bool) error {
	kind := capi.PreparedStatementType(r.statement)
	if c.ReadOnly && !slices.Contains(reading, kind) && (c.file.writable || !slices.Contains(looking, kind)) {
		return errReadOnly
	}
	if err := bindAll(r.statement, command); err != nil {
		return err
	}
	execute := capi.ExecutePrepared
	if last && kind == capi.StatementTypeSelect {
		execute = capi.ExecutePreparedStreaming
	}
	// No snapshot of this process may begin during what may commit.
	if kind == capi.StatementTypeTransaction || kind != capi.StatementTypeSelect && !c.within {
		c.file.mu.Lock()
		defer c.file.mu.Unlock()
		c.file.commits++
	}
	if execute(r.statement, r.result) != capi.StateSuccess {
		return c.explain(r.ctx, capi.ResultError(r.result))
	}
	return nil
}

func (a *consoleAnswer) describe(zone *time.Location) error {
	result := a.cursor.result
	switch capi.ResultReturnType(*result) {
	case capi.ResultTypeChangedRows:
		a.changed = int64(capi.RowsChanged(result))
		return nil
	case capi.ResultTypeNothing:
		return nil
	}
	if slices.Contains(writing, capi.PreparedStatementType(a.cursor.statement)) { // it has RETURNING
		a.changed = 0
	}
	a.cursor.vectors = make([]vector, capi.ColumnCount(result))
	for i := range capi.ColumnCount(result) {
		t, name := capi.ColumnLogicalType(result, i), capi.ColumnName(result, i)
		kind, read := readerOf(t, zone)
		if capi.DestroyLogicalType(&t); read == nil {
			return fmt.Errorf("the type of column %q cannot be shown: cast it to JSON or VARCHAR", name)
		}
		a.columns, a.readers = append(a.columns, endpoint.ResultColumn{Name: name, Kind: kind}), append(a.readers, read)
	}
	return nil
}

func (a *consoleAnswer) Columns() []endpoint.ResultColumn { return a.columns }
func (a *consoleAnswer) Changed() int64                   { return a.changed }
func (a *consoleAnswer) NextResult() error                { return io.EOF }

func (a *consoleAnswer) Next(row []any) error {
	r := a.cursor
	if r != nil && a.row == r.rows {
		a.row = 0
		if err := r.next(); err != nil {
			return err
		}
	}
	if r == nil || r.rows == 0 {
		return io.EOF
	}
	for i, read := range a.readers {
		row[i] = read.orNull(r.vectors[i], a.row)
	}
	if a.row++; a.changed != endpoint.NoCount {
		a.changed++
	}
	return nil
}

func (a *consoleAnswer) Close() error {
	if a.cursor != nil {
		a.cursor.close()
		a.cursor = nil
	}
	return nil
}
