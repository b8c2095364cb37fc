package plainsql

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/kit/pool"
	"github.com/decantdb/decant/db/kit/setting"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/dialect/sqlite"
	"github.com/decantdb/decant/endpoint"
)

type source struct{ *database }

func openSource(ctx context.Context, a endpoint.Address) (endpoint.Source, error) {
	d, err := open(ctx, a, setting.Source)
	if err != nil {
		return nil, err
	}
	return source{d}, nil
}

// Home makes it an endpoint.Mirror, so that Verify can read it as a target.
func (s source) Home(context.Context) (catalog.Engine, string, error) { return s.engine, "", nil }

func (s source) Relations(ctx context.Context, schemas []string) ([]endpoint.Relation, error) {
	if len(schemas) > 0 {
		return nil, fmt.Errorf("schema %s %w", schemas[0], endpoint.ErrMissing)
	}
	c, err := s.connect(ctx)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	return c.relations(ctx)
}

type snapshot struct{ pool.Snapshot[*conn] }

// Snapshot is one transaction, which the readers take turns with.
func (s source) Snapshot(ctx context.Context, options endpoint.SnapshotOptions) (endpoint.Snapshot, error) {
	c, err := s.connect(ctx)
	if err != nil {
		return nil, err
	}
	snap := &snapshot{pool.Snapshot[*conn]{Fixed: pool.NewFixed([]*conn{c})}}
	if err = c.exec(ctx, "BEGIN"); err == nil {
		snap.Listed, err = c.relations(ctx)
	}
	if err == nil {
		snap.Described, snap.Warnings, err = c.inspect(ctx, options.Tables)
	}
	if err != nil {
		return nil, errors.Join(err, snap.Close())
	}
	if options.Readers > 1 {
		snap.Warnings = append(snap.Warnings, "One reader reads all tables, as two could not share a point in time.")
	}
	return snap, nil
}

// Read gives Dynamic cells, which the dialect's types ask for. Strings come as bytes with their
// class in front, as the driver would otherwise turn those that look like times into times.
func (s *snapshot) Read(ctx context.Context, request endpoint.ReadRequest) (endpoint.Reader, error) {
	c, err := s.Get(ctx)
	if err != nil {
		return nil, err
	}
	columns := dialect.Join(request.Fields, func(f batch.Field) string {
		return fmt.Sprintf("CASE typeof(t.%[1]s) WHEN 'text' THEN CAST('%[2]c' || t.%[1]s AS BLOB) WHEN 'blob' THEN CAST('%[3]c' || t.%[1]s AS BLOB) ELSE t.%[1]s END",
			sqlite.Quoter.Quote(f.Name), batch.ClassText, batch.ClassBytes)
	})
	r := &reader{batch: request.NewBatch(), cells: make([]any, len(request.Fields)), release: func() { s.Put(c) }}
	r.rows, err = c.QueryContext(ctx, "SELECT "+columns+" FROM "+sqlite.Quoter.Qualify(request.Table.Name)+" t") //nolint:rowserrcheck // Next does.
	if err != nil {
		r.release()
		return nil, err
	}
	return r, nil
}

type reader struct {
	rows    *sql.Rows
	batch   *batch.Batch
	cells   []any
	release func()
}

func (r *reader) Next() (*batch.Batch, error) {
	b, into := r.batch, pointers(r.cells)
	for b.Reset(); !b.Full() && r.rows.Next(); {
		if err := r.rows.Scan(into...); err != nil {
			return nil, err
		}
		size := 0
		for i, c := range b.Columns {
			size += appendCell(c, r.cells[i])
		}
		if b.EndRow(size); size > endpoint.MaxRowBytes {
			return nil, endpoint.ErrRowTooBig
		}
	}
	if err := r.rows.Err(); err != nil {
		return nil, err
	} else if b.Len() == 0 {
		return nil, io.EOF
	}
	return b, nil
}

func appendCell(c *batch.Column, cell any) (size int) {
	switch v := cell.(type) {
	case int64:
		c.AppendIntCell(v)
	case float64:
		c.AppendFloatCell(v)
	case []byte:
		c.AppendStringCell(batch.Class(v[0]), v[1:])
		return len(v)
	default:
		c.AppendNull()
	}
	return 8
}

func (r *reader) Close() error {
	defer r.release()
	return r.rows.Close()
}
