package sqlite

import (
	"context"
	"errors"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/kit/dbfile"
	"github.com/decantdb/decant/db/kit/pool"
	"github.com/decantdb/decant/db/kit/setting"
	"github.com/decantdb/decant/endpoint"
)

type source struct {
	*conn
	path     string
	settings []endpoint.Setting
}

func openSource(ctx context.Context, a endpoint.Address) (endpoint.Source, error) {
	if err := dbfile.Check(a.Path); err != nil {
		return nil, err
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

type snapshot struct {
	pool.Snapshot[*conn]
	layouts map[string]*layout
}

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
	var roots map[string]uint32
	if snap.Described, roots, err = inspect(ctx, conns[0], options.Tables, true); err != nil {
		return nil, err
	}
	if snap.Listed, err = conns[0].relations(ctx); err != nil {
		return nil, err
	}
	snap.Fixed, snap.layouts = pool.NewFixed(conns), layoutsOf(snap.Described, roots)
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
