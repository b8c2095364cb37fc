package clickhouse

import (
	"bufio"
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/kit/console"
	dialect "github.com/decantdb/decant/dialect/clickhouse"
	"github.com/decantdb/decant/endpoint"
)

// A result is the Answer to a statement of the console.
type result struct {
	answer  *answer
	lines   *bufio.Reader
	stop    func() bool
	columns []endpoint.ResultColumn
	shapes  []dialect.Shape
	changed int64
	// verbatim means that the statement has chosen a format of its own, whose lines are the rows.
	verbatim bool
	// divided means that a result has ended, and totals or extremes follow.
	divided bool
	notice  func(string)
	err     error
}

func (r *result) readHeader(d *dialect.Dialect) error {
	if format := r.answer.response.Header.Get("X-Clickhouse-Format"); format != "" && format != consoleFormat {
		r.verbatim, r.columns = true, []endpoint.ResultColumn{{Name: format, Kind: catalog.Other}}
		return nil
	}
	names, err := r.line()
	if errors.Is(err, io.EOF) {
		return nil
	}
	natives, err := r.line()
	if err != nil {
		return lostUnless(err)
	}
	for native := range strings.SplitSeq(natives, "\t") {
		var name string
		name, names, _ = strings.Cut(names, "\t")
		shape := dialect.ShapeOf(dialect.Unescape(native))
		kind := d.TypeOf(shape).Kind
		if shape.Parts != nil || shape.Opaque() && shape.Name != "JSON" {
			kind = catalog.Other
		}
		r.columns, r.shapes = append(r.columns, endpoint.ResultColumn{Name: dialect.Unescape(name), Kind: kind}), append(r.shapes, shape)
	}
	return nil
}

// line takes an exception for no row: it is the last of an answer, after a marker if the server has one.
func (r *result) line() (string, error) {
	if r.err != nil {
		return "", r.err
	}
	line, err := r.lines.ReadString('\n')
	ahead, more := r.lines.Peek(1)
	marked := strings.HasSuffix(line, "\r\n") && len(ahead) > 0 && ahead[0] == '_' && r.answer.response.Header.Get("X-Clickhouse-Exception-Tag") != "" && !r.verbatim
	switch {
	case errors.Is(err, io.EOF) && line == "":
		r.err = io.EOF
	case err != nil && (!r.verbatim || !errors.Is(err, io.EOF)):
		r.err = r.answer.explain(lostUnless(err))
	case marked || more != nil && !errors.Is(more, io.EOF) && exceptionStart.MatchString(line):
		r.err = r.answer.explain(errMalformed)
	}
	return strings.TrimSuffix(line, "\n"), r.err
}

// lostUnless takes an end within a line for a lost connection.
func lostUnless(err error) error {
	if errors.Is(err, io.EOF) {
		return lost(io.ErrUnexpectedEOF)
	}
	return err
}

func (r *result) Columns() []endpoint.ResultColumn { return r.columns }
func (r *result) Changed() int64                   { return r.changed }

func (r *result) NextResult() error {
	if !r.divided {
		return io.EOF
	}
	r.divided = false
	r.notice("the next result holds totals or extremes")
	return nil
}

// hasNoEmptyRow reports whether an empty line can only be the one before totals and extremes. In a lone column of text it may be a value.
func (r *result) hasNoEmptyRow() bool {
	if len(r.columns) != 1 {
		return len(r.columns) > 1
	}
	t := catalog.Type{Kind: r.columns[0].Kind}
	return t.Numeric() || t.Dated() || t.Kind == catalog.Bool || t.Kind == catalog.UUID
}

func (r *result) Next(row []any) error {
	if r.divided {
		return io.EOF
	}
	line, err := r.line()
	if r.divided = err == nil && line == "" && r.hasNoEmptyRow(); r.divided {
		return io.EOF
	}
	if err != nil {
		return err
	} else if r.verbatim {
		row[0] = line
		return nil
	}
	for i, shape := range r.shapes {
		var cell string
		cell, line, _ = strings.Cut(line, "\t")
		row[i] = valueOf(cell, r.columns[i].Kind, shape)
	}
	return nil
}

func valueOf(cell string, kind catalog.Kind, shape dialect.Shape) any {
	switch {
	case cell == null:
		return nil
	case shape.Parts != nil:
		return cell // its strings have their own quotes and escapes
	case kind == catalog.Bool:
		return cell == "true"
	case kind == catalog.Int:
		if n, err := strconv.ParseInt(cell, 10, 64); err == nil {
			return n
		} else if n, err := strconv.ParseUint(cell, 10, 64); err == nil {
			return console.Unsigned(n)
		}
	case kind == catalog.Float:
		if f, err := strconv.ParseFloat(strings.Replace(cell, "-nan", "nan", 1), 64); err == nil {
			return f
		}
	}
	text := dialect.Unescape(cell)
	if kind == catalog.Bytes || !utf8.ValidString(text) {
		return []byte(text)
	}
	return text
}

func (r *result) Close() error {
	defer r.answer.Close()
	defer r.stop()
	if r.err != nil {
		return nil
	}
	for r.err == nil {
		_, _ = r.line() // it keeps its error
	}
	if errors.Is(r.err, io.EOF) {
		return nil
	}
	return r.err
}
