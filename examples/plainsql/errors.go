package plainsql

import (
	"errors"
	"regexp"

	"github.com/ncruces/go-sqlite3"

	"github.com/decantdb/decant/db/kit/session"
	"github.com/decantdb/decant/endpoint"
)

var (
	exists     = regexp.MustCompile(`already exists|there is already`)
	missing    = regexp.MustCompile(`no such (table|index|view|trigger):`)
	column     = regexp.MustCompile(`(?s)NOT NULL constraint failed: .*\.(.*)$`)
	constraint = regexp.MustCompile(`(?s)CHECK constraint failed: (.*)$`)
)

// explain gives a target's errors the kinds by which decant retries, rejects rows and cleans up.
// A source's get none: they pass through Write, and must not be taken for the target's.
func (c *conn) explain(err error) error {
	switch {
	case err == nil || !c.of.writes:
		return err
	case errors.Is(err, sqlite3.CONSTRAINT), errors.Is(err, sqlite3.MISMATCH):
		return &endpoint.RowError{Column: find(column, err), Constraint: find(constraint, err), Message: err.Error()}
	case errors.Is(err, sqlite3.BUSY):
		return endpoint.Mark(err, endpoint.ErrConflict)
	case errors.Is(err, sqlite3.FULL):
		return session.Full(err)
	case errors.Is(err, sqlite3.READONLY):
		return endpoint.Mark(err, endpoint.ErrDenied)
	case exists.MatchString(err.Error()):
		return endpoint.Mark(err, endpoint.ErrExists)
	case missing.MatchString(err.Error()):
		return endpoint.Mark(err, endpoint.ErrMissing)
	}
	return err
}

func find(pattern *regexp.Regexp, err error) string {
	if match := pattern.FindStringSubmatch(err.Error()); match != nil {
		return match[1]
	}
	return ""
}
