//go:build cgo

package duckdb

import (
	"cmp"
	"encoding/json"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect/duckdb"
	"github.com/decantdb/decant/expr"
)

// readConstraints leaves out the names, which DuckDB makes up each time that it is asked.
func (in *inspector) readConstraints() {
	for _, r := range in.fetch("SELECT schema_name, table_name, constraint_type, expression, to_json(constraint_column_names), referenced_table, to_json(referenced_column_names) " +
		"FROM duckdb_constraints() WHERE " + here + " ORDER BY 1, 2, constraint_type <> 'PRIMARY KEY', constraint_index") {
		t := in.tables[nameOf(r)]
		switch r[2] {
		case "PRIMARY KEY", "UNIQUE":
			x := &catalog.Index{Primary: r[2] != "UNIQUE", Unique: true, Constraint: r[2] == "UNIQUE"}
			for _, name := range columnNames(t, r[4]) {
				x.Parts = append(x.Parts, catalog.IndexPart{Column: name})
			}
			t.Indexes = append(t.Indexes, x)
		case "CHECK":
			t.Checks = append(t.Checks, &catalog.Check{Expr: *in.parse(t, r[3])})
		case "FOREIGN KEY":
			// The parent is named as it was typed.
			at := slices.IndexFunc(in.catalog.Tables, func(p *catalog.Table) bool { return p.Name.Schema == r[0] && equalFold(p.Name.Name, r[5]) })
			parent := &catalog.Table{Name: catalog.Name{Schema: r[0], Name: r[5]}}
			if at >= 0 {
				parent = in.catalog.Tables[at]
			}
			t.ForeignKeys = append(t.ForeignKeys, &catalog.ForeignKey{
				Columns: columnNames(t, r[4]), Parent: parent.Name, ParentColumns: columnNames(parent, r[6]), OnDelete: catalog.NoAction, OnUpdate: catalog.NoAction,
			})
		}
	}
}

// equalFold compares names as DuckDB does.
func equalFold(a, b string) bool { return expr.LowerASCII(a) == expr.LowerASCII(b) }

// columnNames spells the names of a JSON list as the table does.
func columnNames(t *catalog.Table, list string) (names []string) {
	_ = json.Unmarshal([]byte(list), &names) // DuckDB wrote it
	for i, name := range names {
		if at := slices.IndexFunc(t.Columns, func(c *catalog.Column) bool { return equalFold(c.Name, name) }); at >= 0 {
			names[i] = t.Columns[at].Name
		}
	}
	return names
}

func (in *inspector) readIndexes() {
	for _, r := range in.fetch("SELECT schema_name, table_name, index_name, is_unique, comment, sql FROM duckdb_indexes() WHERE " + here + " ORDER BY 1, 2, 3") {
		t, x := in.tables[nameOf(r)], &catalog.Index{Name: r[2], Unique: r[3] == "true", Comment: r[4]}
		for _, item := range duckdb.Items(r[5]) {
			part := catalog.IndexPart{Expr: in.parse(t, item)}
			if tree := part.Expr.Tree; tree != nil && tree.Op == catalog.OpColumn {
				part = catalog.IndexPart{Column: tree.Text}
			}
			x.Parts = append(x.Parts, part)
		}
		t.Indexes = append(t.Indexes, x)
	}
}

// readSequences makes an identity of one that does nothing but number one column, which is how DuckDB says that.
func (in *inspector) readSequences() {
	for _, r := range in.fetch("SELECT schema_name, sequence_name, increment_by, min_value, max_value, cycle, comment, " + duckdb.NextOf +
		" FROM duckdb_sequences() WHERE " + here + " ORDER BY 1, 2") {
		q := &catalog.Sequence{Name: nameOf(r), Cycle: r[5] == "true", Comment: r[6], Bits: 64}
		for i, field := range []*int64{&q.Step, &q.Min, &q.Max} {
			*field, _ = strconv.ParseInt(r[2+i], 10, 64)
		}
		// DuckDB forgets where a sequence began.
		if q.Start = q.Min; q.Step < 0 {
			q.Start = q.Max
		}
		q.Next, _ = new(big.Int).SetString(r[7], 10)
		in.catalog.Sequences = append(in.catalog.Sequences, q)
	}
	type user struct {
		table  *catalog.Table
		column *catalog.Column
	}
	users := map[*catalog.Sequence][]user{}
	for _, t := range in.catalog.Tables {
		for _, c := range t.Columns {
			for _, q := range in.drawnBy(t, c.Default) {
				users[q], t.Needs = append(users[q], user{t, c}), append(t.Needs, q.Ref())
			}
		}
	}
	in.catalog.Sequences = slices.DeleteFunc(in.catalog.Sequences, func(q *catalog.Sequence) bool {
		mentions := func(o *catalog.Object) bool { return expr.WordsOf(o.SQL...).Mention(q.Name.Name) }
		if len(users[q]) != 1 || slices.ContainsFunc(in.catalog.Objects, mentions) {
			return false
		}
		t, c := users[q][0].table, users[q][0].column
		if _, plain := expr.SequenceOf(c.Default); !plain || !c.NotNull || c.Type.Kind != catalog.Int || q.Name.Schema != t.Name.Schema {
			return false
		}
		c.Default, c.Identity = nil, &catalog.Identity{Counter: *q}
		counter := &c.Identity.Counter
		least, greatest := c.Type.Range()
		counter.Bits, counter.Min, counter.Max = c.Type.Width, max(q.Min, least), int64(min(uint64(max(q.Max, 0)), greatest))+min(q.Max, 0)
		counter.Start = min(max(q.Start, counter.Min), counter.Max)
		t.Needs = slices.DeleteFunc(t.Needs, func(ref catalog.Ref) bool { return ref == q.Ref() })
		return true
	})
}

// drawnBy finds the sequences that a default, which may be nil, draws from. If that is all it does, its tree gets the exact name.
func (in *inspector) drawnBy(t *catalog.Table, e *catalog.Expr) (drawn []*catalog.Sequence) {
	if e == nil {
		return nil
	}
	tokens := duckdb.Tokens(e.SQL)
	for i, token := range tokens[:max(0, len(tokens)-2)] {
		if !strings.EqualFold(token.Text, "nextval") || tokens[i+2].Kind != expr.String {
			continue
		}
		name := duckdb.Tokens(tokens[i+2].Text)
		if len(name) < 2 {
			continue
		}
		schema, own := t.Name.Schema, name[len(name)-2].Text
		if len(name) > 3 {
			schema = name[len(name)-4].Text
		}
		q := cmp.Or(in.sequence(schema, own), in.sequence(duckdb.Main, own))
		if _, plain := expr.SequenceOf(e); q != nil && plain {
			e.Tree = expr.NextValue(q.Name.Schema, []expr.Token{{Text: q.Name.Name}})
		}
		if q != nil {
			drawn = append(drawn, q)
		}
	}
	return drawn
}

func (in *inspector) sequence(schema, name string) *catalog.Sequence {
	for _, q := range in.catalog.Sequences {
		if equalFold(q.Name.Schema, schema) && equalFold(q.Name.Name, name) {
			return q
		}
	}
	return nil
}
