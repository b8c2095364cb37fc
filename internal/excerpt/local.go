package excerpt

import (
	"context"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/value"
)

// A source without SQL has its constants added and its limit kept here.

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

type localReader struct {
	endpoint.Reader
	table *table
	// columns are those that are wanted; the source gives those that are no constants, in their order.
	columns []*batch.Column
	// left is how many more rows the limit allows.
	left int64
}

func (s *Snapshot) readLocally(ctx context.Context, t *table, request endpoint.ReadRequest) (endpoint.Reader, error) {
	r := &localReader{table: t, columns: batch.New(request.Fields).Columns, left: t.options.Limit}
	request.Table, request.Fields = t.whole, slices.DeleteFunc(slices.Clone(request.Fields), func(f batch.Field) bool { _, ok := t.constants[f.Name]; return ok })
	if len(request.Fields) == 0 {
		request.Fields = ownFields(t.whole)[:1] // to count the rows
	}
	var err error
	if r.Reader, err = s.Snapshot.Read(ctx, request); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *localReader) Next() (*batch.Batch, error) {
	limited := r.table.options.Limit > 0
	if limited && r.left <= 0 {
		return nil, io.EOF
	}
	b, err := r.Reader.Next()
	if err != nil {
		return nil, err
	}
	if limited && int64(b.Len()) > r.left {
		first := batch.Like(b)
		first.AppendRows(b, 0, int(r.left))
		b = first
	}
	r.left -= int64(b.Len())
	columns, read := slices.Clone(r.columns), b.Columns
	for i, c := range columns {
		text, ok := r.table.constants[c.Name]
		if !ok {
			columns[i], read = read[0], read[1:]
		} else if err := fill(c, text, b.Len()); err != nil {
			return nil, err
		}
	}
	return b.With(columns), nil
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
