package postgres

import (
	"context"
	"time"

	"github.com/decantdb/decant/endpoint"
)

var _ endpoint.Watcher = (*source)(nil)

// OldestTransaction counts transactions that have not written yet too, as what they write may bear the time of their start.
// The server does not show which are read-only, nor anything of other roles' to a user without pg_read_all_stats.
func (s *source) OldestTransaction(ctx context.Context) (time.Duration, error) {
	if err := s.connect(ctx); err != nil {
		return 0, err
	}
	c := s.first
	type row struct{ Micros int64 }
	visible, err := c.query(ctx, "SELECT pg_catalog.has_table_privilege('pg_catalog.pg_stat_activity', 'SELECT') AND pg_catalog.has_table_privilege('pg_catalog.pg_prepared_xacts', 'SELECT')")
	if err != nil || visible[0][0] != "t" {
		return 0, err
	}
	rows, err := records[row](ctx, c, `
		SELECT (extract(epoch FROM pg_catalog.clock_timestamp() - min(began)) * 1e6)::bigint AS micros FROM (
		  SELECT xact_start AS began FROM pg_catalog.pg_stat_activity
		  WHERE datname = pg_catalog.current_database() AND pid <> pg_catalog.pg_backend_pid() AND state <> 'idle in transaction (aborted)'
		    AND `+c.since("10", "backend_type NOT IN ('autovacuum worker', 'parallel worker', 'walsender')", "query NOT LIKE 'autovacuum:%'")+`
		    AND (backend_xid IS NOT NULL OR application_name <> 'pg_dump')
		  UNION ALL SELECT prepared FROM pg_catalog.pg_prepared_xacts WHERE database = pg_catalog.current_database()) open`)
	if err != nil {
		return 0, err
	}
	return max(0, time.Duration(rows[0].Micros)*time.Microsecond), nil
}
