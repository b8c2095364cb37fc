package excerpt

import (
	"errors"
	"regexp"

	"github.com/decantdb/decant/db/kit/script"
)

// What a user's SQL is refused for.
var (
	ErrNoQuery    = errors.New("it must be a query that only reads, such as a SELECT")
	ErrSeveral    = errors.New("it must be one statement, not several")
	ErrParameters = errors.New("it has a parameter, and there is no value for it")
)

// otherStatement matches the first word of what is no query. A word that it does not know is for the server to judge.
var otherStatement = regexp.MustCompile(`(?i)^(ABORT|ALTER|ANALY[SZ]E|ATTACH|BEGIN|CALL|CHECK|CHECKPOINT|CHECKSUM|COMMENT|COMMIT|COPY|CREATE|DECLARE|DELETE|` +
	`DETACH|DO|DROP|END|EXECUTE|EXPLAIN|EXPORT|FETCH|FLUSH|GRANT|HANDLER|IMPORT|INSERT|INSTALL|KILL|LOAD|LOCK|MERGE|OPTIMIZE|PRAGMA|PREPARE|REINDEX|RELEASE|` +
	`RENAME|REPAIR|REPLACE|RESET|REVOKE|ROLLBACK|SAVEPOINT|SET|START|TRUNCATE|UNLOCK|UPDATE|USE|VACUUM)\b`)

// Check refuses, in plain words, SQL that does not look like one query. It is no proof that the SQL only reads.
func Check(syntax script.Syntax, sql string) error {
	switch statements := syntax.Split(sql); {
	case len(statements) > 1:
		return ErrSeveral
	case len(statements) == 0 || otherStatement.MatchString(statements[0].Code):
		return ErrNoQuery
	}
	return nil
}
