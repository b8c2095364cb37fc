package sqlite

import (
	"context"
	"errors"
	"regexp"
	"slices"

	"github.com/decantdb/decant/db/kit/setting"
	"github.com/decantdb/decant/dialect/sqlite"
	"github.com/decantdb/decant/endpoint"
)

var refused = []setting.Rule{
	{Only: setting.Target, Pattern: "journal_mode=(o|m)", Why: "without a journal on disk, a failure or a crash would leave the file damaged"},
	{Only: setting.Target, Pattern: "(writable_schema|schema_version|ignore_check_constraints)=", Why: "it would let in what the file's schema forbids"},
	{Only: setting.Target, Pattern: "locking_mode=", Why: "decant opens the file more than once"},
}

// harmless are the pragmas that tune a connection, and change neither the file nor what is read from it.
var harmless = []string{
	"automatic_index", "busy_timeout", "cache_size", "cache_spill", "cell_size_check", "hard_heap_limit", "mmap_size",
	"query_only", "soft_heap_limit", "temp_store", "threads", "trusted_schema",
}

// checkSettings knows the pragmas by SQLite's list, as SQLite ignores one that it does not have.
func (c *conn) checkSettings(ctx context.Context, side setting.Side, settings []endpoint.Setting) ([]endpoint.Setting, error) {
	settings, err := side.Check(settings, refused)
	if err != nil || len(settings) == 0 {
		return nil, err
	}
	known, err := c.query(ctx, "PRAGMA pragma_list")
	if err != nil {
		return nil, err
	}
	for _, s := range settings {
		if !slices.Contains(slices.Concat(known...), s.Name) {
			return nil, side.Failed(s, errors.New("SQLite has no such pragma"))
		}
		if side == setting.Source && !slices.Contains(harmless, s.Name) {
			return nil, side.Refuse(s, "it could change the source, or what is read from it")
		}
	}
	return settings, nil
}

var number = regexp.MustCompile(`^-?\d+$`)

func pragma(s endpoint.Setting) string {
	if number.MatchString(s.Value) {
		return "PRAGMA " + s.Name + " = " + s.Value
	}
	return "PRAGMA " + s.Name + " = " + sqlite.String(s.Value)
}

// settle makes the user's settings. Unless all are asked for, it leaves out those that might write to the file.
func (c *conn) settle(ctx context.Context, side setting.Side, settings []endpoint.Setting, all bool) error {
	for _, s := range settings {
		if all || slices.Contains(harmless, s.Name) {
			if err := c.exec(ctx, pragma(s)); err != nil {
				return side.Failed(s, err)
			}
		}
	}
	return nil
}
