package testdb

import (
	"regexp"
	"slices"
	"strings"
)

type postgresStatement struct {
	sql      string
	isCopy   bool
	copyData string
}

var (
	// postgresToken matches a line comment, an escape string, a quoted string or name,
	// the tag of a dollar quote, a word, or else one character.
	postgresToken = regexp.MustCompile(`^(?s:--[^\n]*|/\*|[eE]'(?:[^'\\]|\\.|'')*'|'[^']*'|"[^"]*"` +
		`|\$(?:[\pL_][\pL\w]*)?\$|[\pL_][\pL\w$]*|\s+|.)`)
	endOfCopy = regexp.MustCompile(`(?m)^\\\.\r?$`)
)

// splitPostgres cuts a script where psql would. Sent whole, a script would be one
// transaction, which VACUUM, CREATE DATABASE and new enum labels do not allow.
func splitPostgres(script string) []postgresStatement {
	var statements []postgresStatement
	for script != "" {
		end, words := scanPostgresStatement(script)
		s := postgresStatement{sql: script[:end]}
		script = script[end:]
		if len(words) > 0 && words[0] == "copy" && slices.Contains(words, "stdin") {
			_, data, _ := strings.Cut(script, "\n")
			s.isCopy, s.copyData, script = true, data, ""
			if at := endOfCopy.FindStringIndex(data); at != nil {
				s.copyData, script = data[:at[0]], data[at[1]:]
			}
		}
		statements = append(statements, s)
	}
	return statements
}

// scanPostgresStatement returns the length of the first statement, and those of its words that matter to splitting.
func scanPostgresStatement(script string) (end int, words []string) {
	parens, blocks := 0, 0
	for end < len(script) {
		token := postgresToken.FindString(script[end:])
		end += len(token)
		switch word := strings.ToLower(token); word {
		case ";":
			if parens <= 0 && blocks == 0 {
				return end, words
			}
		case "(":
			parens++
		case ")":
			parens--
		case "/*":
			end += commentLength(script[end:])
		case "copy", "stdin", "begin":
			words = append(words, word)
		case "atomic", "case":
			// BEGIN ATOMIC opens a routine's body, in which CASE has an END of its own.
			if blocks > 0 || word == "atomic" && slices.Contains(words, "begin") {
				blocks++
			}
		case "end":
			blocks = max(blocks-1, 0)
		default:
			if len(token) > 1 && token[0] == '$' {
				body, _, _ := strings.Cut(script[end:], token)
				end = min(end+len(body)+len(token), len(script))
			}
		}
	}
	return end, words
}

// commentLength measures the rest of a block comment, which may nest.
func commentLength(s string) int {
	i := 0
	for depth := 1; depth > 0 && i < len(s); i++ {
		switch {
		case strings.HasPrefix(s[i:], "/*"):
			depth++
			i++
		case strings.HasPrefix(s[i:], "*/"):
			depth--
			i++
		}
	}
	return i
}
