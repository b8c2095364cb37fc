package render

import (
	"bytes"
	"fmt"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/value"
)

// A jsonLayout writes an array with an object for each row.
type jsonLayout struct {
	columns []Column
	keys    [][]byte
	begun   bool
}

// newJSON numbers the names that repeat, as readers keep only one member of a name: id, id_2.
func newJSON(columns []Column) layout {
	j, own, taken := &jsonLayout{columns: columns}, map[string]bool{}, map[string]bool{}
	for _, c := range columns {
		own[c.Name] = true
	}
	for _, c := range columns {
		name := c.Name
		for n := 2; taken[name] || name != c.Name && own[name]; n++ {
			name = fmt.Sprint(c.Name, "_", n)
		}
		taken[name] = true
		j.keys = append(j.keys, append(value.AppendAnyJSON(nil, name, catalog.Text), ':'))
	}
	return j
}

func (j *jsonLayout) row(dst []byte, values []any) []byte {
	start := ",\n{"
	if !j.begun {
		start, j.begun = "[\n{", true
	}
	for i, v := range values {
		dst, start = value.AppendAnyJSON(append(append(dst, start...), j.keys[i]...), v, j.columns[i].Kind), ","
	}
	// JSON allows this one control character, whose escape for a terminal would be no JSON.
	if bytes.IndexByte(dst, 0x7f) >= 0 {
		dst = bytes.ReplaceAll(dst, []byte{0x7f}, []byte(`\u007f`))
	}
	return append(dst, '}')
}

func (j *jsonLayout) settle(dst []byte) []byte { return dst }

func (j *jsonLayout) end(dst []byte, whole bool) []byte {
	if !whole {
		return append(dst, '\n')
	} else if !j.begun {
		return append(dst, "[]\n"...)
	}
	return append(dst, "\n]\n"...)
}
