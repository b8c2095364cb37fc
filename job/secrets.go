package job

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// maxSecrets bounds the work for each message.
const maxSecrets = 2000

// Secrets are texts that no error, event, plan, report, ledger or manifest may repeat. The passwords of addresses need not be among them.
type Secrets []string

// Add takes note of a secret. One of a few characters is left alone: stars in ordinary words would give it away.
func (s *Secrets) Add(text string) {
	if text = strings.TrimSpace(text); len(text) >= 4 && !slices.Contains(*s, text) && len(*s) < maxSecrets {
		*s = append(*s, text)
	}
}

// Hide puts stars in a message for each secret, also where it is quoted.
func (s Secrets) Hide(message string) string {
	// The longest go first, as they may hold others.
	for _, secret := range slices.SortedFunc(slices.Values(s), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		quoted := strconv.Quote(secret)
		message = strings.ReplaceAll(strings.ReplaceAll(message, secret, "***"), quoted[1:len(quoted)-1], "***")
	}
	return message
}

// Shown is the function of that name, for SQL that may also hold these.
func (s Secrets) Shown(sql string) string { return Shown(s.Hide(sql)) }

// HideIn returns an error that reads as Hide would have it.
func (s Secrets) HideIn(err error) error { return Reword(err, s.Hide) }

var maySecrete = regexp.MustCompile(`(?is)` + strings.Join([]string{
	// A word that announces a secret, and then a string.
	`(password|passwd|pwd|identified|secret|token|key\s*=?\s*'|crypt).*('|\$\w*\$)`,
	// A connection string, and a URL with a login or a signature.
	`'.*(password|pwd)\s*=`, `://\S*:\S*@`, `://\S*[?&][\w.-]*(pwd|password|sig|token|key|secret)[\w.-]*=`,
	// A password in double quotes or in none. The name "password" alone is no secret, nor is a mark such as $1.
	`password("?\s*[=(:]\s*|\s+)("|\$\d*[^\d\s,;)])`, `(^|[^"\w])password["$]`, `password".*\bvalues?\b.*"`,
	`\bidentified\s+(by|with|via)\b`, `\bidentified\b.*\b(by|as)\s*[=(]?\s*["$]`,
}, "|"))

// Shown returns a user's SQL for a plan, a manifest or a saved job. SQL that may hold a password gives only a digest.
func Shown(sql string) string {
	if maySecrete.MatchString(sql) {
		return fmt.Sprintf("(SQL that may hold a password: %.4x)", sha256.Sum256([]byte(sql)))
	}
	return sql
}
