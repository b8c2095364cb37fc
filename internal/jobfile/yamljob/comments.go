package yamljob

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"
)

// sqlComment matches a comment up to the end of its line. PostgreSQL's operators #>, #>> and #- are none.
var sqlComment = regexp.MustCompile(`(--|(^|\s)#([^>-]|$)).*`)

// checkComments refuses a value in which YAML's rules and SQL's comments together would silently drop a part of the SQL.
func (r *reader) checkComments(n *yaml.Node) error {
	if n.Style == 0 && n.LineComment != "" && strings.Count(n.Value, "'")%2 == 1 && strings.Count(n.LineComment, "'")%2 == 1 {
		return r.errorf(n, "a # after a space starts a YAML comment, also within the quotes of SQL: put the whole value in double quotes")
	} else if n.Style&yaml.LiteralStyle != 0 || !sqlComment.MatchString(n.Value) {
		return nil
	}
	// The value does not tell where its lines ended, so they are looked for in it.
	rest := bareWords(n.Value)
	for at := n.Line - 1; at < len(r.lines) && rest != ""; at++ {
		line := r.lines[at]
		if at == n.Line-1 && n.Style&yaml.FoldedStyle != 0 {
			continue
		} else if at == n.Line-1 {
			runes := []rune(line)
			line = anchor.ReplaceAllString(string(runes[min(n.Column-1, len(runes)):]), "")
		}
		line = strings.TrimSpace(line)
		var continues bool
		if rest, continues = strings.CutPrefix(strings.TrimSpace(rest), bareWords(line)); !continues {
			return nil
		} else if strings.HasPrefix(rest, " ") && sqlComment.MatchString(line) {
			return r.errorf(&yaml.Node{Line: at + 1}, "YAML joins this line with the next, which would then be part of its SQL comment: write the value as a block that starts with |")
		}
	}
	return nil
}

var (
	anchor = regexp.MustCompile(`^([&!]\S+\s*)*`)
	// bareWords takes out what quoting may have added, so that a value reads as its source does.
	bareWords = strings.NewReplacer(`'`, "", `"`, "", `\`, "").Replace
)
