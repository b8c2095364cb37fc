//go:build cgo

package duckdb

import (
	"context"
	"errors"
	"regexp"
	"slices"

	"github.com/decantdb/decant/db/kit/script"
	"github.com/decantdb/decant/db/kit/setting"
	"github.com/decantdb/decant/dialect/duckdb"
	"github.com/decantdb/decant/endpoint"
)

const (
	noExtensions = "decant has DuckDB neither download nor load an extension"
	// formatSetting names the oldest version of DuckDB that can read a new file.
	formatSetting = "storage_compatibility_version"
)

var refused = []setting.Rule{
	{Pattern: `auto(install|load)_|\w*extension`, Why: noExtensions},
	{Pattern: "(timezone|calendar|integer_division|ieee_floating_point_ops|default_collation|preserve_identifier_case|preserve_insertion_order)=", Why: setting.Exactness},
	{Pattern: `(search_path|schema|access_mode|lock_configuration|errors_as_json|\w*invalidation\w*)=`, Why: "decant relies on it as it is"},
	{Only: setting.Target, Pattern: "fsync_mode=", Why: "a crash could then lose rows that the ledger has"},
}

// settle makes the user's settings: for the connection where DuckDB can, and otherwise for the instance.
func (c *conn) settle(ctx context.Context, side setting.Side, settings []endpoint.Setting) error {
	for _, s := range settings {
		assignment := quoter.Quote(s.Name) + " = " + duckdb.String(s.Value)
		if c.exec(ctx, "SET SESSION "+assignment) == nil {
			continue
		}
		if err := c.exec(ctx, "SET GLOBAL "+assignment); err != nil {
			return side.Failed(s, err)
		}
		if s.Name == "memory_limit" || s.Name == "max_memory" {
			c.file.mu.Lock()
			c.file.memory.chosen = true
			c.file.mu.Unlock()
		}
	}
	return nil
}

var (
	changesSettings = regexp.MustCompile(`(?i)^(SET|RESET|PRAGMA)\b`)
	getsExtension   = regexp.MustCompile(`(?is)^((FORCE\s+)?INSTALL|UPDATE\s+EXTENSIONS)\b|^(SET|RESET|PRAGMA)\b.*\bauto(install|load)_`)
)

func refuseExtensions(statements []script.Statement) error {
	if slices.ContainsFunc(statements, func(s script.Statement) bool { return getsExtension.MatchString(s.Code) }) {
		return errors.New(noExtensions)
	}
	return nil
}

// saveSettings returns what gives the instance its present settings back. A plain SET changes most for all connections.
func (f *file) saveSettings(ctx context.Context) (restore func(), err error) {
	const list = "SELECT name, value FROM duckdb_settings() WHERE value IS NOT NULL AND name NOT IN ('memory_limit', 'max_memory')"
	ctx = context.WithoutCancel(ctx)
	f.mu.Lock()
	defer f.mu.Unlock()
	before, err := f.admin.query(ctx, list)
	return func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		// The work is over by now, and some settings cannot be taken back.
		after, _ := f.admin.query(ctx, list)
		for _, was := range before {
			if !slices.ContainsFunc(after, func(is []string) bool { return slices.Equal(is, was) }) {
				_ = f.admin.exec(ctx, "SET GLOBAL "+quoter.Quote(was[0])+" = "+duckdb.String(was[1]))
			}
		}
	}, err
}
