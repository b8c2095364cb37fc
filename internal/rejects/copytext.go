package rejects

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/internal/transform"
)

var (
	copyEscapes = strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`, "\x00", `\000`)
	oneLine     = strings.NewReplacer("\n", `\n`, "\r", `\r`, "\x1b", `\x1b`)
	// zoneless matches a moment as a reject file has it, which a server would take to be in its own zone.
	zoneless = regexp.MustCompile(`^(\d+-\d\d-\d\d \d\d:\d\d:\d\d(?:\.\d+)?)( BC)?$`)
)

// copyText turns a line of the table's file into one of PostgreSQL's COPY text, and one that says what is wrong with it.
func (t *Table) copyText(line []byte) (row, reason string, err error) {
	var reject struct {
		Key        string                    `json:"key"`
		Column     string                    `json:"column"`
		Constraint string                    `json:"constraint"`
		Reason     string                    `json:"reason"`
		Row        map[string]jsontext.Value `json:"row"`
	}
	if err := json.Unmarshal(line, &reject); err != nil {
		return "", "", err
	}
	cells := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		text, err := c.plain(reject.Row[c.Name])
		switch {
		case err != nil:
			return "", "", fmt.Errorf("column %q: %w", c.Name, err)
		case text == nil:
			cells[i] = `\N`
		case c.Kind == catalog.Instant && reject.Row[c.Name].Kind() == '"':
			cells[i] = copyEscapes.Replace(zoneless.ReplaceAllString(*text, "$1+00$2"))
		default:
			cells[i] = copyEscapes.Replace(*text)
		}
	}
	for _, place := range [...][2]string{{"row", reject.Key}, {"column", reject.Column}, {"constraint", reject.Constraint}} {
		if place[1] != "" {
			reason += place[0] + " " + place[1] + ": "
		}
	}
	return strings.Join(cells, "\t") + "\n", oneLine.Replace(reason+reject.Reason) + "\n", nil
}

// plain returns a value as PostgreSQL reads it, or nil for NULL.
func (c Column) plain(v jsontext.Value) (text *string, err error) {
	switch v.Kind() {
	case '0', 't', 'f':
		return new(string(v)), nil
	case '{':
	default:
		err = json.Unmarshal(v, &text)
		return text, err
	}
	var tagged map[string]jsontext.Value
	if err := json.Unmarshal(v, &tagged); err != nil {
		return nil, err
	}
	for tag, inner := range tagged {
		if transform.ReadsDocuments(tag) || tag == tagSource || tag == tagExact || tag == tagInstead {
			return c.plain(inner)
		}
		var content string
		if err := json.Unmarshal(inner, &content); err != nil {
			return nil, err
		}
		if tag == tagPercent {
			content, err = url.PathUnescape(content)
		} else if tag == tagHex && c.Kind != catalog.Geometry {
			content = `\x` + content
		}
		return &content, err
	}
	return nil, errNested
}
