package excerpt

import (
	"slices"

	"github.com/decantdb/decant/catalog"
)

// follows lists for each column the others that, if their values are wrong, put its own in doubt: those with which it
// shares a field. A value that is computed may be wrong by itself, and so says nothing of the field.
func (t *table) follows() map[string][]string {
	fieldsOf := func(c *catalog.Column) (fields []*catalog.Column, computed bool) {
		if d := t.derived[c.Name]; d != nil {
			return d.inputs, d.form != nil || d.key != 0
		}
		return []*catalog.Column{c}, false
	}
	filled := map[*catalog.Column][]*catalog.Column{}
	for _, c := range t.shown.Columns {
		fields, _ := fieldsOf(c)
		for _, field := range fields {
			filled[field] = append(filled[field], c)
		}
	}
	follows := map[string][]string{}
	for _, c := range t.shown.Columns {
		fields, computed := fieldsOf(c)
		for _, field := range fields {
			for _, other := range filled[field] {
				if _, otherComputed := fieldsOf(other); other != c && (computed || !otherComputed) && !slices.Contains(follows[c.Name], other.Name) {
					follows[c.Name] = append(follows[c.Name], other.Name)
				}
			}
		}
	}
	return follows
}
