package statement

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/job"
)

var (
	maySecrete = regexp.MustCompile(`(?i)password|passwd|identified|secret|token|key\s*=?\s*'`)
	// onlyNames is a statement in which such words can only be names, as it has no string.
	onlyNames = regexp.MustCompile(`(?i)^\s*(SELECT|WITH|INSERT|UPDATE|DELETE)\b[^'"$;]*$`)
	quotation = regexp.MustCompile(`(?s)(?: to use| at or)? ?\bnear ['"].*|["'].*`)
)

// secretive is true of all SQL that a plan hides, and of statements whose password needs no quotes.
func secretive(sql string) bool {
	return job.Shown(sql) != sql || maySecrete.MatchString(sql) && !onlyNames.MatchString(sql)
}

// Unquoted cuts from a server's error what it quotes of a statement that may hold a password.
func Unquoted(err error, sql string) error {
	if err == nil || errors.Is(err, endpoint.ErrConnection) || errors.Is(err, endpoint.ErrConflict) || errors.Is(err, context.Canceled) || !secretive(sql) {
		return err
	}
	cut := quotation.ReplaceAllString(err.Error(), "")
	if cut == err.Error() {
		return err
	}
	// The cause is not kept, as it can be printed.
	safe := errors.New(strings.TrimSpace(strings.TrimSpace(cut) + " (the rest is left out, as it may quote a password)"))
	if refused, ok := errors.AsType[*endpoint.RowError](err); ok {
		return &endpoint.RowError{Row: refused.Row, Column: refused.Column, Orphan: refused.Orphan, Message: safe.Error()}
	}
	for _, class := range []error{endpoint.ErrDenied, endpoint.ErrFull, endpoint.ErrExists, endpoint.ErrMissing} {
		if errors.Is(err, class) {
			return endpoint.Mark(safe, class)
		}
	}
	return safe
}
