package mysql

import (
	"regexp"
	"slices"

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
	plain              = regexp.MustCompile(`(?i)^(INSERT|UPDATE|(CREATE|ALTER|ANALYZE)\s+TABLE)\b`)
	setsKeyChecks      = regexp.MustCompile(`(?i)^SET\s+foreign_key_checks\s*=\s*[01]$`)
)

func commits(s script.Statement) bool {
	return !staysInTransaction.MatchString(s.Code) || committingSet.MatchString(s.Code)
}

func changesSession(s script.Statement) bool {
	return !leavesSession.MatchString(s.Code) || createsTemporary.MatchString(s.Code)
}

// arePlain reports whether no statement has a body of others, or changes how the next is read.
func arePlain(all []script.Statement) bool {
	return !slices.ContainsFunc(all, func(s script.Statement) bool { return !plain.MatchString(s.Code) })
}

// join makes queries of plain statements, so that they need not wait for each other's answers. Only one alone passes most bytes.
func join(all []script.Statement, most int) (queries []string) {
	var query []byte
	for i, s := range all {
		// A statement may end in a comment.
		if query = append(query, s.Text...); i+1 < len(all) && len(query)+len(all[i+1].Text) < most {
			query = append(query, "\n;"...)
		} else {
			queries, query = append(queries, string(query)), query[:0]
		}
	}
	return queries
}
