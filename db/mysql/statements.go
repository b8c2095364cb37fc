package mysql

import (
	"regexp"

	"github.com/decantdb/decant/db/kit/script"
)

// Of a comment that the server runs, /*!50100 like this */, only the marks are skipped.
var syntax = script.Syntax{
	Comment: regexp.MustCompile(`^(#.*|--([ \t\r].*|\n|$)|/\*M?!\d*|\*/|(?s:/\*.*?\*/))`),
	Quoted:  regexp.MustCompile(`(?s)^('([^'\\]|\\.)*'|"([^"\\]|\\.)*"|` + "`[^`]*`)"),
}

const tableName = "((?:`[^`]*`|[\\pL\\w$.])+)"

// These match the Code of a statement.
var (
	staysInTransaction = regexp.MustCompile(`(?i)^[(\s]*(INSERT|UPDATE|DELETE|REPLACE|SELECT|WITH|SET|DO|(CREATE(\s+OR\s+REPLACE)?|DROP)\s+TEMPORARY)\b`)
	committingSet      = regexp.MustCompile(`(?is)^SET\b(.*\bautocommit\b|\s+(PASSWORD|DEFAULT\s+ROLE|STATEMENT)\b)`)
	leavesSession      = regexp.MustCompile(`(?i)^(CREATE|ALTER|DROP|RENAME|TRUNCATE|ANALYZE|INSERT|UPDATE|DELETE|REPLACE)\b`)
	createsTemporary   = regexp.MustCompile(`(?i)^CREATE(?:\s+OR\s+REPLACE)?\s+TEMPORARY\b(?:\s+TABLE\s+(?:IF\s+NOT\s+EXISTS\s+)?` + tableName + ")?")
	setsKeyChecks      = regexp.MustCompile(`(?i)^SET\s+foreign_key_checks\s*=\s*[01]$`)
)

func commits(s script.Statement) bool {
	return !staysInTransaction.MatchString(s.Code) || committingSet.MatchString(s.Code)
}

func changesSession(s script.Statement) bool {
	return !leavesSession.MatchString(s.Code) || createsTemporary.MatchString(s.Code)
}
