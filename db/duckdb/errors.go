//go:build cgo

package duckdb

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/decantdb/decant/db/kit/session"
	"github.com/decantdb/decant/endpoint"
)

var errMemory = errors.New("DuckDB is out of memory")

// DuckDB's messages start with their class, and are in one language.
var (
	errorClass    = regexp.MustCompile(`(?s)^([\w ]+?) Error: (.*?)(?:\n\nLINE \d.*|\nDid you mean .*)?$`)
	lockHolder    = regexp.MustCompile(`Conflicting lock is held in (.*? \(PID \d+\))`)
	locked        = regexp.MustCompile(`Could not set lock on file|being used by another process`)
	objectExists  = regexp.MustCompile(`(?s)^[\w ]+ with name .* already exists|^Trigger .* already exists`)
	objectMissing = regexp.MustCompile(`(?s)^(Table|View|Index|Schema|Sequence|Type|Trigger|(Table )?Macro Function) with name .* does not exist`)
	nullColumn    = regexp.MustCompile(`(?s)^NOT NULL constraint failed: .*\.(.*)$`)
	diskFull      = regexp.MustCompile(`No space left on device|Disk quota exceeded|not enough space on the disk`)
	denied        = regexp.MustCompile(`Permission denied|Read-only file system|read-only mode|Access is denied`)
)

func (c *conn) explain(ctx context.Context, message string) error {
	if m := errorClass.FindStringSubmatch(message); m != nil {
		return c.classify(ctx, m[1], m[2])
	}
	return c.classify(ctx, "", message)
}

// classify gives only a target's errors a class: a source's pass through Write, and must not be taken for the target's.
func (c *conn) classify(ctx context.Context, class, message string) error {
	err := errors.New(strings.TrimSpace(message))
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case locked.MatchString(message):
		holder := "another program"
		if m := lockHolder.FindStringSubmatch(message); m != nil {
			holder = m[1]
		}
		return fmt.Errorf("%w: the file is locked by %s; close it there, as DuckDB shares a file only among programs that all just read it", endpoint.ErrConnection, holder)
	case diskFull.MatchString(message) && c.file.writable:
		return session.Full(err)
	case class == "Out of Memory":
		first, _, _ := strings.Cut(message, "\n")
		return fmt.Errorf("%w: %s; --source-set or --target-set memory_limit=4GB sets another limit", errMemory, first)
	case !c.writes:
		return err
	case class == "Constraint", class == "Conversion", strings.Contains(message, "constraint violation: duplicate key"):
		refused := &endpoint.RowError{Orphan: strings.Contains(message, "does not exist in the referenced table"), Message: err.Error()}
		if m := nullColumn.FindStringSubmatch(message); m != nil {
			refused.Column = m[1]
		}
		return refused
	case class == "TransactionContext" && strings.Contains(strings.ToLower(message), "conflict"):
		return endpoint.Mark(err, endpoint.ErrConflict)
	case strings.Contains(message, "storage version"):
		return fmt.Errorf("%w; decant upgrades no file, so copy to a new one, for which --target-set %s=latest gives the newest format", err, formatSetting)
	case denied.MatchString(message):
		return endpoint.Mark(err, endpoint.ErrDenied)
	case objectExists.MatchString(message):
		return endpoint.Mark(err, endpoint.ErrExists)
	case objectMissing.MatchString(message):
		return endpoint.Mark(err, endpoint.ErrMissing)
	}
	return err
}
