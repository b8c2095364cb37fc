package csv

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/internal/chunking"
	"github.com/decantdb/decant/file/internal/text"
	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/job"
)

func (d dialect) readBack(ctx context.Context, file store.Object, stored []batch.Field, request endpoint.ReadRequest, given job.FileOptions) (endpoint.Reader, error) {
	o, err := d.options(given)
	if err != nil {
		return nil, err
	}
	p, err := o.asWritten(ctx, file, namesOf(stored))
	if err != nil {
		return nil, err
	}
	places, missing := p.locate(namesOf(request.Fields))
	if places == nil {
		return nil, fmt.Errorf("%s: column %q %w", file.Name(), missing, endpoint.ErrMissing)
	}
	r := &reader{
		options: o, ctx: ctx, batch: request.NewBatch(), exact: true, limit: endpoint.MaxRowBytes,
		spans: []span{{part: p, from: p.data, to: math.MaxInt64, places: places, named: file.Name()}},
	}
	for _, f := range request.Fields {
		r.parsers = append(r.parsers, o.style.At(slices.Index(namesOf(stored), f.Name)).Parser(f.Type))
	}
	return r, nil
}

// asWritten returns the layout that a writer gives a new file with these columns. If the file does not
// start so, the writer has gone on with someone else's, whose layout is found as it was then.
func (o *options) asWritten(ctx context.Context, file store.Object, names []string) (*part, error) {
	raw, err := file.Open(ctx, 0)
	if err != nil {
		return nil, err
	}
	defer raw.Close()
	decoded := text.NewReader(raw, o.encoding)
	rows := newScanner(decoded, o.syntax, chunking.Position{Line: 1}, endpoint.MaxRowBytes)
	p := &part{file: file, syntax: o.syntax, encoding: decoded.Encoding(), header: names, headed: o.headed(), cells: len(names), data: rows.Position}
	err = rows.next()
	ours := err == nil && len(rows.cells) == len(names) || errors.Is(err, io.EOF) && !p.headed
	if ours && p.headed {
		p.data = rows.Position
		for i, c := range rows.cells {
			ours = ours && string(c.text) == names[i]
		}
	}
	if ours {
		return p, nil
	}
	if p, err = o.examineOld(ctx, file); err == nil && !p.headed && len(p.header) == len(names) {
		p.header = names
	}
	return p, err
}

func namesOf(fields []batch.Field) []string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	return names
}
