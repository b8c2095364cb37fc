package mysql

import (
	"context"
	"time"

	wire "github.com/go-mysql-org/go-mysql/mysql"

	"github.com/decantdb/decant/endpoint"
)

var _ endpoint.Watcher = (*source)(nil)

// Watch needs the PROCESS privilege. InnoDB gives the starts in whole seconds, in the zone of the server's system.
func (s *source) Watch(ctx context.Context) (seen endpoint.Activity, err error) {
	if err := s.connect(ctx); err != nil {
		return seen, err
	}
	c := s.control
	rows, err := c.query(ctx, "SELECT TIMESTAMPDIFF(SECOND, UTC_TIMESTAMP(), CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', @@global.time_zone))")
	if err != nil {
		return seen, err
	}
	seen = endpoint.Activity{Privilege: "PROCESS", Offset: time.Duration(rows[0].number(0)) * time.Second}
	rows, err = c.query(ctx, "SELECT TIMESTAMPDIFF(SECOND, MIN(trx_started), CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', 'SYSTEM')) + 1 "+
		"FROM information_schema.INNODB_TRX WHERE trx_mysql_thread_id <> CONNECTION_ID()"+c.since("5.6.5", "10", " AND trx_is_read_only = 0"))
	if seen.Blind = hasCode(err, wire.ER_SPECIFIC_ACCESS_DENIED_ERROR, wire.ER_TABLEACCESS_DENIED_ERROR, wire.ER_UNKNOWN_TABLE); seen.Blind {
		return seen, nil
	} else if err != nil {
		return seen, err
	}
	seen.Oldest = time.Duration(max(0, rows[0].number(0))) * time.Second
	return seen, nil
}
