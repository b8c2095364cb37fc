package sqlite

import (
	"slices"

	"github.com/decantdb/decant/dialect/sqlite"
	"github.com/decantdb/decant/expr"
)

// SQLite keeps checks, collations and expressions only in the text of its CREATE
// statements. A span is a stretch of such text, in which to find them.
type span struct {
	sql    string
	tokens []expr.Token
}

func spanOf(sql string) span {
	tokens, err := sqlite.Lexis.Tokens(sql)
	if err != nil { // SQLite has parsed it, so its quotes are closed
		return span{}
	}
	return span{sql: sql, tokens: tokens[:len(tokens)-1]}
}

func (s span) slice(from, to int) span { return span{sql: s.sql, tokens: s.tokens[from:to]} }
func (s span) from(i int) span         { return s.slice(min(i, len(s.tokens)), len(s.tokens)) }

// at returns token i, or an End.
func (s span) at(i int) expr.Token {
	if i < 0 || i >= len(s.tokens) {
		return expr.Token{}
	}
	return s.tokens[i]
}

// String returns the text from the first token to the last.
func (s span) String() string {
	if len(s.tokens) == 0 {
		return ""
	}
	return s.sql[s.tokens[0].Start:s.tokens[len(s.tokens)-1].Stop]
}

// find returns the position of the first of these words in a row outside any parentheses, or -1.
func (s span) find(words ...string) int {
	depth := 0
	for i, t := range s.tokens {
		if t.Is(")") {
			depth--
		}
		if depth == 0 && i+len(words) <= len(s.tokens) && slices.EqualFunc(s.tokens[i:i+len(words)], words, expr.Token.Is) {
			return i
		}
		if t.Is("(") {
			depth++
		}
	}
	return -1
}

// group returns what the first parentheses enclose, and what follows them.
func (s span) group() (inside, after span) {
	open, shut := s.find("("), s.find(")")
	if open < 0 || shut < open {
		return span{}, s
	}
	return s.slice(open+1, shut), s.from(shut + 1)
}

// split divides at each word, which stays out of the parts.
func (s span) split(word string) (parts []span) {
	for at := s.find(word); at >= 0; at = s.find(word) {
		parts, s = append(parts, s.slice(0, at)), s.from(at+1)
	}
	return append(parts, s)
}

// nameBefore returns the name in a CONSTRAINT clause that ends the span, if one does.
func (s span) nameBefore() string {
	if n := len(s.tokens); s.at(n - 2).Is("constraint") {
		return s.at(n - 1).Text
	}
	return ""
}

// conflictAfter returns the ON CONFLICT clause that follows some words and what may come with them.
func (s span) conflictAfter(words ...string) string {
	at := s.find(words...)
	if at < 0 {
		return ""
	}
	rest := s.from(at + len(words))
	switch first := rest.at(0); {
	case first.Is("("):
		_, rest = rest.group()
	case first.Is("asc") || first.Is("desc"):
		rest = rest.from(1)
	}
	if rest.find("on", "conflict") != 0 {
		return ""
	}
	return "ON CONFLICT " + rest.at(2).Text
}

// isConstraint tells a table's constraint from the definition of a column.
func (s span) isConstraint() bool {
	return slices.ContainsFunc([]string{"constraint", "primary", "unique", "check", "foreign"}, s.at(0).Is)
}
