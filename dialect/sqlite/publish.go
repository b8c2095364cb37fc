package sqlite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/expr"
)

// Replace gives the staged tables their names by writing their entries in the schema, which changes nothing of how rows are
// stored. ALTER TABLE cannot rename an index, would respell each table's statement, and parses the whole schema each time.
func (d *Dialect) Replace(r endpoint.Replacement) ([]endpoint.Statement, error) {
	names := map[string]string{}
	for _, t := range r.Design.Tables {
		names[expr.LowerASCII(t.Name.Name)] = dialect.StagedName(r, t.Name).Name
	}
	var before, drops, entries, after []string
	staged := *r.Design
	staged.Tables = dialect.Copies(r.Design.Tables, func(t *catalog.Table) {
		final := *t
		t.Name, t.Definition = dialect.StagedName(r, t.Name), d.restage(d.table(t), names)
		from, to := String(t.Name.Name), String(final.Name.Name)
		// The first fails if the swap has been made already, and the second if the schema no longer parses.
		before, after = append(before, d.probe(t)), append(after, d.probe(&final))
		entries = append(entries,
			fmt.Sprintf("UPDATE sqlite_master SET name = %[2]s, tbl_name = %[2]s, sql = %[3]s WHERE type = 'table' AND name = %[1]s", from, to, String(d.table(&final))),
			// The index of a constraint has no statement, and is named after its table.
			fmt.Sprintf("UPDATE sqlite_master SET name = replace(name, %[1]s, %[2]s), tbl_name = %[2]s WHERE tbl_name = %[1]s AND sql IS NULL", from, to))
		t.Indexes = dialect.Copies(t.Indexes, func(x *catalog.Index) {
			if x.Primary || x.Constraint {
				return
			}
			name, sql := x.Name, d.index(&final, x)
			if x.Name = r.Staged(catalog.KindIndex, final.Name, name); x.Where != nil {
				x.Where = &catalog.Expr{SQL: d.restage(x.Where.SQL, names)}
			}
			entries = append(entries, fmt.Sprintf("UPDATE sqlite_master SET name = %s, tbl_name = %s, sql = %s WHERE type = 'index' AND name = %s", String(name), to, String(sql), String(x.Name)))
		})
		if slices.ContainsFunc(t.Columns, func(c *catalog.Column) bool { return c.Identity != nil && c.Options == AutoIncrement }) {
			after = append(after, fmt.Sprintf("UPDATE sqlite_sequence SET name = %s WHERE name = %s", to, from))
		}
	})
	// Dropping also tells other connections that the schema has changed.
	for _, t := range r.Old.Tables {
		drops = append(drops, "DROP TABLE "+d.Qualify(t.Name))
	}
	swap := dialect.Swap(nil, slices.Concat(before, drops, editSchema(entries...), after))
	return dialect.Splice(d.Script(&staged, r.From), []endpoint.Statement{swap}, d.Script(r.Design, r.From)), nil
}

func (d *Dialect) probe(t *catalog.Table) string {
	return "SELECT 1 FROM " + d.Qualify(t.Name) + " LIMIT 0"
}

// restage puts other names, which are keyed in lower case, wherever a table's statement or a condition names a table.
func (d *Dialect) restage(sql string, names map[string]string) string {
	tokens, _ := Lexis.Tokens(sql) // SQLite or this dialect wrote it, so its quotes are closed
	var out strings.Builder
	done := 0
	for i, t := range tokens {
		name, ok := names[expr.LowerASCII(t.Text)]
		if ok && t.Kind != expr.End && t.Kind != expr.Symbol && (tokens[i+1].Is(".") || i > 0 && (tokens[i-1].Is("table") || tokens[i-1].Is("references"))) {
			out.WriteString(sql[done:t.Start] + d.Quote(name))
			done = t.Stop
		}
	}
	return out.String() + sql[done:]
}

// Essence is the text itself, which SQLite keeps as it was given.
func (d *Dialect) Essence(o *catalog.Object, _ catalog.Engine) string {
	return strings.Join(o.SQL, ";")
}
