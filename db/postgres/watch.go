package postgres

import (
	"context"
	"slices"
	"time"

	"github.com/decantdb/decant/endpoint"
)

var _ endpoint.Watcher = (*source)(nil)

func (s *source) Watch(ctx context.Context) (seen endpoint.Activity, err error) {
	if err := s.connect(ctx); err != nil {
		return seen, err
	}
	c := s.first
	type row struct {
		Visible bool
		Seconds int64
	}
	// pg_settings has the zone that this session began with.
	rows, err := records[row](ctx, c, `
		SELECT pg_catalog.has_table_privilege('pg_catalog.pg_stat_activity', 'SELECT') AND pg_catalog.has_table_privilege('pg_catalog.pg_prepared_xacts', 'SELECT') AS visible,
		  extract(epoch FROM pg_catalog.timezone(reset_val, pg_catalog.now()) - pg_catalog.timezone('UTC', pg_catalog.now()))::bigint AS seconds
		FROM pg_catalog.pg_settings WHERE name = 'TimeZone'`)
	if err != nil {
		return seen, err
	}
	seen = endpoint.Activity{Privilege: "pg_read_all_stats", Blind: !rows[0].Visible, Offset: time.Duration(rows[0].Seconds) * time.Second}
	if seen.Blind {
		return seen, nil
	}
	began := time.Now()
	if seen.Ageless, err = c.outwaitHidden(ctx); err != nil {
		return seen, err
	}
	waited := time.Since(began) // those that began meanwhile may be hidden too
	seen.Oldest, err = c.oldestTransaction(ctx)
	if waited > hiddenPause {
		seen.Oldest = max(seen.Oldest, waited)
	}
	return seen, err
}

const hiddenPatience, hiddenPause = 3 * time.Second, 100 * time.Millisecond

// outwaitHidden waits for the transactions of other roles that have written, and reports whether one is still open.
// Without pg_read_all_stats the server shows their numbers, but not when they began.
func (c *conn) outwaitHidden(ctx context.Context) (open bool, err error) {
	var awaited [][]string
	for end := time.Now().Add(hiddenPatience); ; {
		hidden, err := c.query(ctx, `SELECT backend_xid::text FROM pg_catalog.pg_stat_activity
			WHERE datname = pg_catalog.current_database() AND usesysid IS NOT NULL AND backend_xid IS NOT NULL AND xact_start IS NULL`)
		if err != nil {
			return false, err
		}
		if awaited != nil {
			hidden = slices.DeleteFunc(hidden, func(xid []string) bool {
				return !slices.ContainsFunc(awaited, func(a []string) bool { return a[0] == xid[0] })
			})
		}
		if awaited = hidden; len(awaited) == 0 || time.Now().After(end) {
			return len(awaited) > 0, nil
		}
		time.Sleep(hiddenPause)
	}
}

// oldestTransaction counts those that have not written yet too, as what they write may bear the time of their start.
// The server does not show which are read-only.
func (c *conn) oldestTransaction(ctx context.Context) (time.Duration, error) {
	type row struct{ Micros int64 }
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
