package jsonl

import (
	"fmt"
	"strings"
	"testing"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/format"
	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/job"
	"github.com/decantdb/decant/value"
)

// A loaded table has its columns as "name kind", and its rows with "|" between the cells.
type loaded struct {
	table          format.Table
	fields         []batch.Field
	columns, notes string
	rows           []string
}

func load(t testing.TB, wanted map[string]catalog.Type, files ...string) (l loaded, err error) {
	var parts []store.Object
	for i, text := range files {
		parts = append(parts, store.Bytes(fmt.Sprintf("t%d.jsonl", i), []byte(text)))
	}
	tables, err := open(t.Context(), "t", parts, job.FileOptions{})
	if err != nil {
		return l, err
	}
	l.table = tables[0]
	for _, c := range l.table.Describe().Columns {
		l.fields = append(l.fields, batch.Field{Name: c.Name, Type: wanted[c.Name]})
	}
	profiles, err := l.table.(format.Settler).Settle(t.Context(), l.fields, 1)
	if err != nil {
		return l, err
	}
	var columns []string
	for i, p := range profiles {
		l.fields[i].Type, l.notes = p.Type, l.notes+p.Note
		columns = append(columns, l.fields[i].Name+" "+string(p.Type.Kind))
	}
	l.columns = strings.Join(columns, ", ")
	l.rows, err = rowsOf(l.table.Read(t.Context(), endpoint.ReadRequest{Fields: l.fields}))
	return l, err
}

func rowsOf(r endpoint.Reader, err error) (rows []string, _ error) {
	if err != nil {
		return nil, err
	}
	defer r.Close()
	err = endpoint.Each(r, func(b *batch.Batch) error {
		for i := range b.Len() {
			var cells []string
			for _, c := range b.Columns {
				switch {
				case c.Bad(i) != nil:
					cells = append(cells, "BAD "+c.Bad(i).Error())
				case c.IsNull(i):
					cells = append(cells, "NULL")
				default:
					cells = append(cells, string(value.FormatterOf(c.Type)(nil, c, i)))
				}
			}
			rows = append(rows, strings.Join(cells, "|"))
		}
		return nil
	})
	return rows, err
}
