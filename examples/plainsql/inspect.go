package plainsql

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect/sqlite"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/expr"
)

func (c *conn) relations(ctx context.Context) (relations []endpoint.Relation, err error) {
	rows, err := c.query(ctx, `SELECT name, type FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' ORDER BY name`)
	for _, r := range rows {
		relations = append(relations, endpoint.Relation{Name: catalog.Name{Name: r[0]}, View: r[1] == "view"})
	}
	return relations, err
}

// An inspector maps SQLite's schema to decant's catalog.
type inspector struct {
	*conn
	ctx     context.Context
	catalog *catalog.Catalog
	// caveats name what it cannot describe, so that nothing is left behind in silence.
	caveats []string
	// err is the first error; queries after it do nothing.
	err error
}

func (c *conn) inspect(ctx context.Context, relations []endpoint.Relation) (_ *catalog.Catalog, caveats []string, _ error) {
	in := &inspector{conn: c, ctx: ctx, catalog: &catalog.Catalog{Engine: c.of.engine, FoldsTables: true, FoldsColumns: true}}
	for _, r := range relations {
		t := &catalog.Table{Name: r.Name, View: r.View}
		in.catalog.Tables = append(in.catalog.Tables, t)
		in.readColumns(t)
		in.readIndexes(t)
		in.readDefinition(t)
	}
	for _, t := range in.catalog.Tables {
		in.readForeignKeys(t)
	}
	in.readObjects()
	return in.catalog, in.caveats, in.err
}

func (in *inspector) fetch(statement string, args ...any) (rows [][]string) {
	if in.err == nil {
		rows, in.err = in.query(in.ctx, statement, args...)
	}
	return rows
}

func (in *inspector) readColumns(t *catalog.Table) {
	for _, r := range in.fetch(`SELECT name, type, "notnull", dflt_value FROM pragma_table_xinfo(?)`, t.Name.Name) {
		c := &catalog.Column{Name: r[0], Type: sqlite.ParseType(r[1]), NotNull: r[2] == "1"}
		if t.Columns = append(t.Columns, c); r[3] != "" {
			c.Default = sqlite.Syntax.Parse(r[3], expr.Columns(&catalog.Table{}))
		}
	}
}

func (in *inspector) readIndexes(t *catalog.Table) {
	key := &catalog.Index{Primary: true, Unique: true}
	for _, r := range in.fetch("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", t.Name.Name) {
		key.Parts = append(key.Parts, catalog.IndexPart{Column: r[0]})
	}
	if key.Parts != nil {
		t.Indexes = append(t.Indexes, key)
	}
	for _, r := range in.fetch(`SELECT name, "unique", origin, partial FROM pragma_index_list(?) WHERE origin <> 'pk' ORDER BY name`, t.Name.Name) {
		x := &catalog.Index{Unique: r[1] == "1", Constraint: r[2] == "u"}
		if !x.Constraint {
			x.Name = r[0]
		}
		for _, p := range in.fetch(`SELECT iif(coll = 'BINARY', name, ''), "desc" FROM pragma_index_xinfo(?) WHERE key ORDER BY seqno`, r[0]) {
			x.Parts = append(x.Parts, catalog.IndexPart{Column: p[0], Descending: p[1] == "1"})
		}
		if r[3] == "1" || slices.Contains(x.Columns(), "") {
			in.caveats = append(in.caveats, fmt.Sprintf("The index %s is not carried, as it has a condition, an expression or a collation.", r[0]))
		} else {
			t.Indexes = append(t.Indexes, x)
		}
	}
}

var (
	unread  = regexp.MustCompile(`(?i)\b(CHECK|COLLATE|DEFERRABLE|CONFLICT|STRICT|WITHOUT|VIRTUAL)\b|\bAS\s*\(`)
	counted = regexp.MustCompile(`(?i)\bAUTOINCREMENT\b`)
)

// readDefinition looks for what only a table's own statement tells.
func (in *inspector) readDefinition(t *catalog.Table) {
	for _, r := range in.fetch("SELECT sql FROM sqlite_master WHERE type = 'table' AND name = ?", t.Name.Name) {
		if unread.MatchString(r[0]) {
			in.caveats = append(in.caveats, fmt.Sprintf("The checks, collations, generation of columns and options of table %s are not carried.", t.Name))
		}
		key := t.PrimaryKey()
		if key == nil || len(key.Parts) > 1 || !strings.EqualFold(t.Column(key.Parts[0].Column).Type.Native, "INTEGER") {
			continue
		}
		c := t.Column(key.Parts[0].Column)
		c.NotNull, c.Identity = true, &catalog.Identity{Counter: catalog.Sequence{Start: 1, Step: 1, Min: 1, Max: math.MaxInt64}}
		used := fmt.Sprintf("SELECT max(%s) FROM %s", sqlite.Quoter.Quote(c.Name), sqlite.Quoter.Qualify(t.Name))
		if counted.MatchString(r[0]) {
			c.Options, used = sqlite.AutoIncrement, used+" UNION SELECT seq FROM sqlite_sequence WHERE name = "+sqlite.String(t.Name.Name)
		}
		for _, r := range in.fetch("WITH used (n) AS (SELECT 0 UNION " + used + ") SELECT max(n) FROM used") {
			if last, ok := new(big.Int).SetString(r[0], 10); ok {
				c.Identity.Counter.Next = last.Add(last, big.NewInt(1))
			}
		}
	}
}

// readForeignKeys spells parents as they spell themselves. A key that names no columns means the parent's primary key.
func (in *inspector) readForeignKeys(t *catalog.Table) {
	var k *catalog.ForeignKey
	for _, r := range in.fetch(`SELECT k.seq, coalesce(m.name, k."table"), k."from", coalesce(c.name, k."to"), k.on_delete, k.on_update
		FROM pragma_foreign_key_list(?) k LEFT JOIN sqlite_master m ON m.type = 'table' AND m.name = k."table" COLLATE NOCASE
		LEFT JOIN pragma_table_info(m.name) c ON iif(k."to" IS NULL, c.pk = k.seq + 1, c.name = k."to" COLLATE NOCASE) ORDER BY k.id DESC, k.seq`, t.Name.Name) {
		if r[0] == "0" {
			k = &catalog.ForeignKey{Parent: catalog.Name{Name: r[1]}, OnDelete: catalog.Action(r[4]), OnUpdate: catalog.Action(r[5])}
			t.ForeignKeys = append(t.ForeignKeys, k)
		}
		k.Columns, k.ParentColumns = append(k.Columns, r[2]), append(k.ParentColumns, r[3])
		if parent := in.catalog.Table(k.Parent); parent != nil && in.of.writes && !slices.Contains(parent.Referrers, t.Name) {
			parent.Referrers = append(parent.Referrers, t.Name)
		}
	}
}

var triggerEvent = regexp.MustCompile(`(?i)\s(INSERT|UPDATE|DELETE)\s+O[NF]\b`)

// readObjects keeps views and triggers as native text.
func (in *inspector) readObjects() {
	for _, r := range in.fetch(`SELECT o.type, o.name, o.sql, t.type, t.name FROM sqlite_master o
		JOIN sqlite_master t ON t.name = o.tbl_name COLLATE NOCASE AND t.type IN ('table', 'view') WHERE o.type IN ('view', 'trigger') ORDER BY o.rowid`) {
		o := &catalog.Object{Ref: catalog.Ref{Kind: catalog.ObjectKind(r[0]), Name: catalog.Name{Name: r[1]}}, SQL: []string{r[2]}, LateBound: true}
		if in.catalog.Objects = append(in.catalog.Objects, o); o.Kind == catalog.KindView {
			continue
		}
		on := catalog.Ref{Kind: catalog.ObjectKind(r[3]), Name: catalog.Name{Name: r[4]}}
		o.On, o.Needs = &on, []catalog.Ref{on}
		if t, event := in.catalog.Table(on.Name), triggerEvent.FindStringSubmatch(r[2]); t != nil && event == nil {
			t.HiddenTriggers = true
		} else if t != nil {
			fired := map[string]*[]string{"INSERT": &t.InsertTriggers, "UPDATE": &t.UpdateTriggers, "DELETE": &t.DeleteTriggers}[strings.ToUpper(event[1])]
			*fired = append(*fired, r[1])
		}
	}
}

// FindTies is endpoint.Replaceable. It takes a view to need each table that its text names.
func (*transaction) FindTies(_ context.Context, _ []string, found *catalog.Catalog) error {
	found.Ties = &catalog.Ties{ByName: true}
	for _, o := range found.Objects {
		tokens, err := sqlite.Lexis.Tokens(o.SQL[0])
		if err != nil {
			return err
		}
		for _, t := range found.Tables {
			if o.Kind == catalog.KindView && slices.ContainsFunc(tokens, func(word expr.Token) bool { return strings.EqualFold(word.Text, t.Name.Name) }) {
				o.Needs = append(o.Needs, t.Ref())
			}
		}
	}
	return nil
}
