package sqlite

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect/sqlite"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/expr"
)

const withoutRowid = "WITHOUT ROWID"

// relations leaves out virtual tables, which need their module to be read.
func (c *conn) relations(ctx context.Context) (relations []endpoint.Relation, err error) {
	rows, err := c.query(ctx, `SELECT name, type FROM sqlite_master t
		WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\' AND (rootpage > 0 OR type = 'view') ORDER BY name`)
	for _, r := range rows {
		relations = append(relations, endpoint.Relation{Name: catalog.Name{Name: r[0]}, View: r[1] == "view"})
	}
	return relations, err
}

type inspector struct {
	*conn
	ctx     context.Context
	catalog *catalog.Catalog
	// err is the first error; queries after it do nothing.
	err error
	// definitions holds the statements of tables, views and indexes, and tables the wanted ones, by folded name.
	definitions map[string]string
	tables      map[string]*catalog.Table
	// roots holds the first page of each table, by name.
	roots map[string]uint32
}

// inspect describes some relations and all other objects, and returns the first page of each table. A source gets sizes and counters too.
func inspect(ctx context.Context, c *conn, relations []endpoint.Relation, source bool) (_ *catalog.Catalog, roots map[string]uint32, _ error) {
	in := &inspector{conn: c, ctx: ctx, roots: map[string]uint32{}, catalog: &catalog.Catalog{Engine: c.engine, FoldsTables: true, FoldsColumns: true}, definitions: map[string]string{}, tables: map[string]*catalog.Table{}}
	master := in.fetch("SELECT type, name, tbl_name, sql, rootpage FROM sqlite_master ORDER BY rowid")
	for _, r := range master {
		if r[0] != "trigger" {
			in.definitions[expr.LowerASCII(r[1])] = r[3]
		}
		if r[0] == "table" {
			root, _ := strconv.ParseUint(r[4], 10, 32) // a virtual table has none
			in.roots[r[1]] = uint32(root)
		}
	}
	for _, r := range relations {
		t := &catalog.Table{Name: r.Name, View: r.View}
		in.catalog.Tables, in.tables[expr.LowerASCII(r.Name.Name)] = append(in.catalog.Tables, t), t
		in.readTable(t)
		if source && !r.View {
			in.measure(t)
		}
	}
	in.resolveParents(source)
	in.readObjects(master)
	in.readSettings()
	if in.err != nil {
		return nil, nil, fmt.Errorf("read the catalog: %w", in.err)
	}
	return in.catalog, in.roots, nil
}

func (in *inspector) fetch(format string, args ...any) (rows [][]string) {
	if in.err == nil {
		rows, in.err = in.query(in.ctx, fmt.Sprintf(format, args...))
	}
	return rows
}

func findColumn(t *catalog.Table, name string) *catalog.Column {
	if i := slices.IndexFunc(t.Columns, func(c *catalog.Column) bool { return equalFold(c.Name, name) }); i >= 0 {
		return t.Columns[i]
	}
	return nil
}

// equalFold compares names as SQLite does.
func equalFold(a, b string) bool { return expr.LowerASCII(a) == expr.LowerASCII(b) }

func parse(t *catalog.Table, sql string) *catalog.Expr {
	columns := expr.Columns(t)
	return sqlite.Syntax.Parse(sql, func(name expr.Token) *catalog.Node {
		n := columns(name)
		if n == nil && name.Kind == expr.Quoted && sql[name.Start] == '"' {
			return expr.Leaf(catalog.OpString, name.Text)
		}
		return n
	})
}

// parseDefault knows that a lone name in a default is a string.
func parseDefault(sql string) *catalog.Expr {
	e := parse(&catalog.Table{}, sql)
	if s := spanOf(sql); e.Tree == nil && len(s.tokens) == 1 && (s.at(0).Kind == expr.Word || s.at(0).Kind == expr.Quoted) {
		return &catalog.Expr{SQL: sqlite.String(s.at(0).Text), Tree: expr.Leaf(catalog.OpString, s.at(0).Text)}
	}
	return e
}

func (in *inspector) readTable(t *catalog.Table) {
	var items []span
	if !t.View {
		t.Definition = in.definitions[expr.LowerASCII(t.Name.Name)]
		body, options := spanOf(t.Definition).group()
		items, t.Options = body.split(","), strings.Join(strings.Fields(strings.ToUpper(options.String())), " ")
	}
	key := map[int]*catalog.Column{}
	var generated []int
	for i, r := range in.fetch(`SELECT name, type, "notnull", dflt_value, pk, hidden FROM pragma_table_xinfo(%s)`, sqlite.String(t.Name.Name)) {
		c := &catalog.Column{Name: r[0], Type: sqlite.ParseType(r[1]), NotNull: r[2] == "1"}
		if t.Columns = append(t.Columns, c); t.View {
			continue
		}
		c.Type.Coerces = c.Type.Coerces && (c.Type.Kind != catalog.Dynamic || !strings.Contains(t.Options, "STRICT"))
		if r[3] != "" && !strings.EqualFold(r[3], "NULL") {
			c.Default = parseDefault(r[3])
		}
		if position, _ := strconv.Atoi(r[4]); position > 0 {
			key[position] = c
		}
		if c.Virtual = r[5] == "2"; r[5] != "0" {
			generated = append(generated, i)
		}
		if at := items[i].find("collate"); at > 0 {
			c.Collation = sqlite.Collation(items[i].at(at + 1).Text)
		}
		c.Options = items[i].conflictAfter("not", "null")
	}
	if t.View || in.err != nil {
		return
	}
	for _, i := range generated {
		sql, _ := items[i].from(items[i].find("as", "(")).group()
		t.Columns[i].Generated = parse(t, sql.String())
	}
	for _, item := range items {
		pieces := item.split("check")
		for i, piece := range pieces[1:] {
			sql, _ := piece.group()
			t.Checks = append(t.Checks, &catalog.Check{Name: pieces[i].nameBefore(), Expr: *parse(t, sql.String())})
		}
	}
	in.readIndexes(t, items)
	if t.PrimaryKey() == nil && len(key) == 1 {
		in.readRowidKey(t, key[1], items)
	} else {
		t.RowID = rowidOf(t)
	}
	in.readForeignKeys(t, items)
}

// readRowidKey describes an INTEGER PRIMARY KEY, which has no index as it is the rowid itself.
func (in *inspector) readRowidKey(t *catalog.Table, c *catalog.Column, items []span) {
	x := &catalog.Index{Primary: true, Unique: true, Parts: []catalog.IndexPart{{Column: c.Name}}}
	t.Indexes = slices.Insert(t.Indexes, 0, x)
	for _, item := range items {
		x.Options += item.conflictAfter("primary", "key")
	}
	c.NotNull, c.Type.Loose, c.Default = true, false, nil
	c.Identity = &catalog.Identity{Counter: catalog.Sequence{Start: 1, Step: 1, Min: 1, Max: math.MaxInt64}}
	last := fmt.Sprintf("coalesce((SELECT max(%s) FROM %s), 0)", quoter.Quote(c.Name), quoter.Qualify(t.Name))
	if slices.ContainsFunc(spanOf(t.Definition).tokens, func(t expr.Token) bool { return t.Is(sqlite.AutoIncrement) }) {
		c.Options = sqlite.AutoIncrement
		last += fmt.Sprintf(", coalesce((SELECT seq FROM sqlite_sequence WHERE name = %s), 0)", sqlite.String(t.Name.Name))
	}
	for _, r := range in.fetch("SELECT max(0, %s)", last) {
		if n, ok := new(big.Int).SetString(r[0], 10); ok {
			c.Identity.Counter.Next = n.Add(n, big.NewInt(1))
		}
	}
}

// countedRows is about the most rows that are counted, which takes a pass over their pages. More are estimated.
const countedRows = 100_000

func (in *inspector) count(t *catalog.Table) (rows int64) {
	if file, ok := in.pageFile(); ok {
		// What this cannot read, SQLite counts or calls damaged.
		if rows, err := estimateRows(file, in.roots[t.Name.Name]); err == nil && rows > countedRows {
			return rows
		}
	}
	for _, r := range in.fetch("SELECT count(*) FROM %s", quoter.Qualify(t.Name)) {
		rows, _ = strconv.ParseInt(r[0], 10, 64)
	}
	return rows
}

// measure counts a table's rows, and sizes them by a sample.
func (in *inspector) measure(t *catalog.Table) {
	const sample = 100
	table, sizes := quoter.Qualify(t.Name), []string{"1"}
	for _, c := range t.Columns[:min(len(t.Columns), 1000)] {
		if c.Generated == nil {
			sizes = append(sizes, fmt.Sprintf("octet_length(%s)", quoter.Quote(c.Name)))
		}
	}
	t.Rows = in.count(t)
	rows := in.fetch("SELECT %s FROM %s LIMIT %d", strings.Join(sizes, ", "), table, sample)
	for _, cell := range slices.Concat(rows...) {
		size, _ := strconv.ParseInt(cell, 10, 64) // NULL counts as 0
		t.Bytes += size
	}
	t.Bytes = t.Bytes / int64(max(len(rows), 1)) * t.Rows
}

// readSettings reads the numbers by which an application knows its file and the version of its schema.
func (in *inspector) readSettings() {
	for _, name := range []string{"application_id", "user_version"} {
		if rows := in.fetch("PRAGMA %s", name); len(rows) > 0 && rows[0][0] != "0" {
			in.catalog.Objects = append(in.catalog.Objects, &catalog.Object{
				Ref: catalog.Ref{Kind: "setting", Name: catalog.Name{Name: name}}, SQL: []string{"PRAGMA " + name + " = " + rows[0][0]},
			})
		}
	}
}

func (in *inspector) readObjects(master [][]string) {
	kinds := map[string]catalog.Ref{}
	for _, r := range master {
		if r[0] == "table" || r[0] == "view" {
			kinds[expr.LowerASCII(r[1])] = catalog.Ref{Kind: catalog.ObjectKind(r[0]), Name: catalog.Name{Name: r[1]}}
		}
	}
	for _, r := range master {
		o := &catalog.Object{Ref: catalog.Ref{Kind: catalog.ObjectKind(r[0]), Name: catalog.Name{Name: r[1]}}, SQL: []string{r[3]}, LateBound: true}
		switch {
		case r[0] == "view":
		case r[0] == "trigger":
			on := kinds[expr.LowerASCII(r[2])]
			o.On, o.Needs = &on, []catalog.Ref{on}
			if s, t := spanOf(r[3]), in.tables[expr.LowerASCII(r[2])]; t != nil {
				for event, list := range map[string]*[]string{"insert": &t.InsertTriggers, "update": &t.UpdateTriggers, "delete": &t.DeleteTriggers} {
					if s.slice(0, max(0, s.find("on"))).find(event) >= 0 {
						*list = append(*list, r[1])
					}
				}
			}
		case r[0] == "table" && (r[4] == "0" || r[4] == ""):
			virtualTable(o, kinds)
		default:
			continue
		}
		in.catalog.Objects = append(in.catalog.Objects, o)
	}
}
