package postgres

import (
	"fmt"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/job"
)

// only names a table without those that inherit from it. A partitioned table is nothing without them.
func (d *Dialect) only(t *catalog.Table) string {
	return dialect.If(!t.Hollow, "ONLY ") + d.Qualify(t.Name)
}

// Clear empties all tables with one statement, at whose end the server checks their foreign keys.
func (d *Dialect) Clear(tables []*catalog.Table, quick bool) []string {
	if quick {
		return []string{"TRUNCATE " + dialect.Join(tables, d.only)}
	}
	deletes := make([]string, len(tables))
	for i, t := range tables {
		deletes[i] = fmt.Sprintf("d%d AS (DELETE FROM %s)", i, d.only(t))
	}
	return []string{"WITH " + strings.Join(deletes, ",\n  ") + "\nSELECT 1"}
}

// Delete returns the statement that removes the rows of some chunks.
func (d *Dialect) Delete(t *catalog.Table, chunks []endpoint.Chunk) string {
	return dialect.DeleteChunks(d.only(t), chunks)
}

// Exceeds returns a query that finds a row if the table has more than so many.
func (d *Dialect) Exceeds(t *catalog.Table, rows int64) string {
	return fmt.Sprintf("SELECT 1 FROM %s LIMIT 1 OFFSET %d", d.only(t), rows)
}

func stageName(s endpoint.Stage) catalog.Name { return catalog.Name{Schema: "pg_temp", Name: s.Name} }

// Stage takes the types and collations from the table.
func (d *Dialect) Stage(s endpoint.Stage) endpoint.Staging {
	name := d.Qualify(stageName(s))
	return endpoint.Staging{
		Name: stageName(s), Clear: []string{"TRUNCATE " + name}, Drop: []string{"DROP TABLE " + name},
		Create: []string{fmt.Sprintf("CREATE TEMPORARY TABLE %s AS SELECT %s, 0::bigint AS %s FROM %s WITH NO DATA", name, d.List(s.Columns), d.Quote(s.Order), d.Qualify(s.For.Name))},
	}
}

// Merge is one statement, so that rows may refer to each other in any order. ON CONFLICT would need a unique index on the key.
func (d *Dialect) Merge(stages []endpoint.Stage) []string {
	var steps, added, updated []string
	for i, s := range stages {
		table, columns, rows, absent := d.only(s.For), d.List(s.Columns), d.Qualify(stageName(s)), ""
		if s.Key != nil {
			steps = append(steps, fmt.Sprintf("s%d AS (SELECT DISTINCT ON (%s) * FROM %s s ORDER BY %[2]s, %[4]s%s)",
				i, d.List(s.Key), rows, d.Quote(s.Order), dialect.If(s.Mode == job.Upsert, " DESC")))
			rows, absent = fmt.Sprint("s", i), fmt.Sprintf("WHERE NOT EXISTS (SELECT 1 FROM %s t WHERE %s)", table, d.SameKey(s))
		}
		if set := d.Overwrites(s, ""); set != "" {
			steps = append(steps, fmt.Sprintf("u%d AS (UPDATE %s t SET %s FROM %s s WHERE %s RETURNING 1)", i, table, set, rows, d.SameKey(s)))
			updated = append(updated, fmt.Sprintf("(SELECT count(*) FROM u%d)", i))
		}
		steps = append(steps, dialect.Words(fmt.Sprintf("i%d AS (INSERT INTO %s (%s)", i, d.Qualify(s.For.Name), columns),
			dialect.If(d.since(10), "OVERRIDING SYSTEM VALUE"), "SELECT "+columns+" FROM "+rows+" s", absent, "RETURNING 1)"))
		added = append(added, fmt.Sprintf("(SELECT count(*) FROM i%d)", i))
	}
	// The condition makes the updates run first: a new row may take a unique value that an old one gives up.
	return []string{"WITH " + strings.Join(steps, ",\n  ") + "\nSELECT " + strings.Join(added, ", ") +
		dialect.If(updated != nil, " WHERE "+strings.Join(updated, " + ")+" >= 0")}
}
