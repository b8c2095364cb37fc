package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/kit/pool"
	"github.com/decantdb/decant/db/kit/setting"
	"github.com/decantdb/decant/db/kit/split"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
)

type source struct {
	*conn
	path     string
	settings []endpoint.Setting
}

func openSource(ctx context.Context, a endpoint.Address) (endpoint.Source, error) {
	switch info, err := os.Stat(a.Path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, endpoint.ErrNoFile
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errFolder
	}
	c, err := open(ctx, a.Path, "ro")
	if err != nil {
		return nil, err
	}
	s := &source{conn: c, path: a.Path}
	if s.settings, err = c.checkSettings(ctx, setting.Source, a.Settings); err == nil {
		err = c.settle(ctx, setting.Source, s.settings, true)
	}
	if err != nil {
		_ = c.Close()
		return nil, err
	}
	return s, nil
}

func (s *source) Identity() []string { return nil }

func (s *source) Home(context.Context) (catalog.Engine, string, error) { return s.engine, "", nil }

func (s *source) Relations(ctx context.Context, schemas []string) ([]endpoint.Relation, error) {
	if len(schemas) > 0 {
		return nil, errors.New("SQLite has no schemas: leave out --schema")
	}
	return s.relations(ctx)
}

type snapshot struct{ pool.Snapshot[*conn] }

var _ endpoint.Splitter = (*snapshot)(nil)

// Snapshot starts all readers while no writer commits, which data_version shows. If writers are too busy for that, one reader does.
func (s *source) Snapshot(ctx context.Context, options endpoint.SnapshotOptions) (_ endpoint.Snapshot, err error) {
	const attempts = 5
	var conns []*conn
	defer func() {
		if err != nil {
			_ = pool.NewFixed(conns).Close()
		}
	}()
	for range max(options.Readers, 1) {
		c, err := open(ctx, s.path, "ro")
		if err != nil {
			return nil, err
		}
		conns = append(conns, c)
		if err := c.settle(ctx, setting.Source, s.settings, true); err != nil {
			return nil, err
		}
	}
	snap := &snapshot{}
	for attempt := 1; len(conns) > 1 && !s.beginTogether(ctx, conns); attempt++ {
		if attempt == attempts {
			_ = pool.NewFixed(conns[1:]).Close()
			conns, snap.Warnings = conns[:1], []string{"One reader reads all tables, as the file changes too often for several to share a point in time."}
		}
	}
	if len(conns) == 1 {
		if err := errors.Join(conns[0].db.BusyTimeout(lockPatience), conns[0].exec(ctx, beginRead)); err != nil {
			return nil, err
		}
	}
	for _, query := range options.Queries {
		if _, err := conns[0].describe(ctx, query); err != nil {
			return nil, &endpoint.QueryError{Query: query, Err: err}
		}
	}
	if snap.Described, err = inspect(ctx, conns[0], options.Tables, true); err != nil {
		return nil, err
	}
	if snap.Listed, err = conns[0].relations(ctx); err != nil {
		return nil, err
	}
	snap.Fixed = pool.NewFixed(conns)
	return snap, nil
}

// beginRead takes a point in time, which BEGIN alone puts off.
const beginRead = "BEGIN; SELECT count(*) FROM sqlite_master"

func (s *source) beginTogether(ctx context.Context, conns []*conn) bool {
	// No reader waits for a lock: the writer that has it may be waiting for the first reader.
	before, err := s.query(ctx, "PRAGMA data_version")
	err = errors.Join(err, s.db.BusyTimeout(0))
	for _, c := range conns {
		err = errors.Join(err, c.db.BusyTimeout(0), c.exec(ctx, beginRead))
	}
	after, errAfter := s.query(ctx, "PRAGMA data_version")
	if errors.Join(err, errAfter, s.db.BusyTimeout(lockPatience)) == nil && before[0][0] == after[0][0] {
		return true
	}
	for _, c := range conns {
		_ = c.exec(context.WithoutCancel(ctx), "ROLLBACK") // it may never have begun
	}
	return false
}

// rowidOf returns a name for the rowid that no column has taken, or "" if there is none.
func rowidOf(t *catalog.Table) string {
	for _, name := range []string{"rowid", "_rowid_", "oid"} {
		if !t.View && !strings.Contains(t.Options, withoutRowid) && findColumn(t, name) == nil {
			return name
		}
	}
	return ""
}

// Split cuts by rowid.
func (s *snapshot) Split(ctx context.Context, t *catalog.Table, chunks int) ([]endpoint.Chunk, error) {
	if t = s.Stored(t); t == nil || rowidOf(t) == "" {
		return nil, nil
	}
	by, table := rowidOf(t), quoter.Qualify(t.Name)
	c, err := s.Get(ctx)
	if err != nil {
		return nil, err
	}
	defer s.Put(c)
	cuts, err := split.Walk(chunks, t.Rows, func(after string, skip int64) (string, error) {
		rows, err := c.query(ctx, fmt.Sprintf("SELECT %s FROM %s%s ORDER BY 1 LIMIT 1 OFFSET %d", by, table, dialect.If(after != "", " WHERE "+by+" > "+after), skip))
		return strings.Join(slices.Concat(rows...), ""), err
	})
	// An INTEGER PRIMARY KEY is the rowid under another name.
	var alias *catalog.Column
	if at := slices.IndexFunc(t.Columns, func(c *catalog.Column) bool { return c.Identity != nil }); at >= 0 {
		alias = t.Columns[at]
	}
	return split.Of(alias, split.At(by, cuts)), err
}

// bigRow is the size from which the page cache is emptied after a row. Each cached page would
// settle in the memory that a big value has left, so that the next one needs new memory.
const bigRow = 256 << 10

type reader struct {
	snapshot  *snapshot
	conn      *conn
	unwatch   func()
	statement *sqlite3.Stmt
	batch     *batch.Batch
	ended     bool
}

// Read gives every column as Dynamic cells.
func (s *snapshot) Read(ctx context.Context, request endpoint.ReadRequest) (endpoint.Reader, error) {
	c, err := s.Get(ctx)
	if err != nil {
		return nil, err
	}
	statement, err := c.prepareQuery(selectSQL(request))
	if err != nil {
		s.Put(c)
		return nil, err
	}
	return &reader{snapshot: s, conn: c, unwatch: c.watch(ctx), statement: statement, batch: request.NewBatch()}, nil
}

func (r *reader) Next() (*batch.Batch, error) {
	b := r.batch
	b.Reset()
	for !r.ended && !b.Full() {
		if r.ended = !r.statement.Step(); r.ended {
			break
		}
		size := 0
		for i, c := range b.Columns {
			if size += r.appendCell(c, i, endpoint.MaxRowBytes-size); size > endpoint.MaxRowBytes {
				return nil, endpoint.ErrRowTooBig
			}
		}
		// A value that could not be fetched reads as empty, and says so only here.
		r.ended = r.statement.Err() != nil
		if b.EndRow(size); size > bigRow {
			_ = r.conn.db.ReleaseMemory() // it cannot fail
		}
	}
	if err := r.statement.Err(); err != nil {
		return nil, r.conn.explain(err)
	}
	if b.Len() == 0 {
		return nil, io.EOF
	}
	return b, nil
}

// appendCell only measures a string that is longer than room.
func (r *reader) appendCell(c *batch.Column, i, room int) (size int) {
	switch s := r.statement; s.ColumnType(i) {
	case sqlite3.INTEGER:
		c.AppendIntCell(s.ColumnInt64(i))
		return 8
	case sqlite3.FLOAT:
		c.AppendFloatCell(s.ColumnFloat(i))
		return 8
	case sqlite3.TEXT:
		text := s.ColumnRawText(i)
		if len(text) <= room {
			c.AppendStringCell(batch.ClassText, text)
		}
		return len(text)
	case sqlite3.BLOB:
		blob := s.ColumnRawBlob(i)
		if len(blob) <= room {
			c.AppendStringCell(batch.ClassBytes, blob)
		}
		return len(blob)
	default:
		c.AppendNull()
		return 0
	}
}

func (r *reader) Close() error {
	_ = r.statement.Close() // it repeats the error that Next has returned
	r.unwatch()
	r.snapshot.Put(r.conn)
	return nil
}
