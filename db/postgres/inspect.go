package postgres

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/dialect/postgres"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/expr"
)

// firstUserOID is where the objects that did not come with the server begin.
const firstUserOID = "16384"

// ownSchema holds for a pg_namespace n that is not the server's.
const ownSchema = `n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'`

// own holds for an object that is neither part of an extension nor made along with another object.
func own(class, oid string) string {
	return fmt.Sprintf(`NOT EXISTS (SELECT 1 FROM pg_catalog.pg_depend d WHERE d.classid = 'pg_catalog.%s'::regclass AND d.objid = %s AND d.objsubid = 0 AND d.deptype IN ('e', 'i'))`, class, oid)
}

func (c *conn) schemas(ctx context.Context) ([]string, error) {
	rows, err := c.query(ctx, "SELECT nspname FROM pg_catalog.pg_namespace n WHERE "+ownSchema+" ORDER BY 1")
	return slices.Concat(rows...), err
}

func (c *conn) relations(ctx context.Context, schemas []string) ([]endpoint.Relation, error) {
	return records[endpoint.Relation](ctx, c, `
		SELECT pg_catalog.json_build_object('schema', n.nspname, 'name', c.relname) AS name, c.relkind IN ('v', 'm') AS view, c.relkind = 'm' AS materialized,
		  (SELECT pg_catalog.json_build_object('schema', pn.nspname, 'name', p.relname)
		   FROM pg_catalog.pg_inherits i JOIN pg_catalog.pg_class p ON p.oid = i.inhparent JOIN pg_catalog.pg_namespace pn ON pn.oid = p.relnamespace
		   WHERE i.inhrelid = c.oid AND p.relkind = 'p') AS partitionof
		FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
		WHERE c.relkind IN ('r', 'p', 'v', 'm') AND `+ownSchema+` AND `+own("pg_class", "c.oid")+
		dialect.If(len(schemas) > 0, " AND n.nspname IN ("+dialect.Join(schemas, postgres.String)+")")+`
		ORDER BY n.nspname, c.relname`)
}

// home returns the only schema that holds anything, or "" if several do.
func (c *conn) home(ctx context.Context, schemas []string) (string, error) {
	if len(schemas) == 0 {
		rows, err := c.query(ctx, `
			SELECT DISTINCT n.nspname FROM pg_catalog.pg_depend o JOIN pg_catalog.pg_namespace n ON n.oid = o.refobjid
			WHERE o.refclassid = 'pg_catalog.pg_namespace'::regclass AND `+ownSchema+`
			  AND o.classid IN ('pg_catalog.pg_class'::regclass, 'pg_catalog.pg_proc'::regclass, 'pg_catalog.pg_type'::regclass)
			  AND NOT EXISTS (SELECT 1 FROM pg_catalog.pg_depend d WHERE d.classid = o.classid AND d.objid = o.objid AND d.objsubid = 0 AND d.deptype IN ('e', 'i'))`)
		if err != nil {
			return "", err
		}
		schemas = slices.Concat(rows...)
	}
	return dialect.If(len(schemas) == 1, strings.Join(schemas, "")), nil
}

// An inspector reads a catalog with a fixed number of queries, however many tables there are.
type inspector struct {
	*conn
	ctx     context.Context
	catalog *catalog.Catalog
	syntax  *expr.Syntax
	// err is the first error; queries after it do nothing.
	err error

	// vacant holds the system catalogs that have nothing of a user's.
	vacant map[string]bool
	tables map[int64]*catalog.Table
	// oids lists the tables for SQL.
	oids  string
	types map[int64]*userType
	// refs and objects hold what has been found, by its place in pg_depend.
	refs    map[address]catalog.Ref
	objects map[address]*catalog.Object
	// partOf leads from a part of something, such as an array type, to that.
	partOf map[address]address
}

// An address is a row of a system catalog.
type address struct {
	Class string
	OID   int64
}

// inspect describes some relations and all other objects, within a transaction. The
// text of objects leaves out the schema home. source asks for sizes and counters too.
func inspect(ctx context.Context, c *conn, home string, relations []endpoint.Relation, source bool) (*inspector, error) {
	in := &inspector{
		conn: c, ctx: ctx, catalog: &catalog.Catalog{Engine: c.engine(), Schema: home}, syntax: postgres.Syntax(home),
		tables: map[int64]*catalog.Table{}, types: map[int64]*userType{}, refs: map[address]catalog.Ref{}, objects: map[address]*catalog.Object{},
	}
	if in.catalog.Schemas, in.err = c.schemas(ctx); in.err == nil {
		in.err = c.exec(ctx, "SAVEPOINT inspect; "+in.searchHome()+c.since("11", "; SET LOCAL jit = off", ""))
	}
	in.readVacant()
	in.readTables(relations)
	in.readTypes()
	if len(in.tables) > 0 {
		in.readColumns()
		in.readIndexes()
		in.readConstraints()
	}
	in.readSequences(source)
	if source {
		in.readSizes()
	} else {
		in.readReferrers()
	}
	in.readObjects()
	in.readDependencies()
	if in.err == nil {
		in.err = c.exec(ctx, "ROLLBACK TO inspect; RELEASE inspect")
	}
	if in.err != nil {
		return nil, fmt.Errorf("read the catalog: %w", in.err)
	}
	return in, nil
}

// searchHome returns the statement that makes the server print names as the catalog has them.
func (in *inspector) searchHome() string {
	home := in.catalog.Schema
	return "SET LOCAL search_path = " + dialect.If(home != "", quoter.Quote(home)) + dialect.If(home == "", "''")
}

func fetch[T any](in *inspector, sql string) (list []T) {
	if in.err == nil {
		list, in.err = records[T](in.ctx, in.conn, sql)
	}
	return list
}

// readVacant saves the queries for most kinds of objects in most databases. Each would cost a round trip, and a new session some milliseconds.
func (in *inspector) readVacant() {
	classes := append(in.unusableClasses(), "pg_extension", "pg_collation", "pg_proc", "pg_trigger", "pg_rewrite")
	if in.version.AtLeast(9, 5) {
		classes = append(classes, "pg_policy")
	}
	var queries []string
	for _, class := range classes {
		queries = append(queries, fmt.Sprintf("SELECT '%s'::text AS class WHERE NOT EXISTS (SELECT 1 FROM %[1]s WHERE oid >= %s)", class, firstUserOID))
	}
	in.vacant = map[string]bool{}
	for _, r := range fetch[struct{ Class string }](in, strings.Join(queries, " UNION ALL ")) {
		in.vacant[r.Class] = true
	}
}

func (in *inspector) parse(t *catalog.Table, sql string) *catalog.Expr {
	if sql == "" {
		return nil
	}
	return in.syntax.Parse(sql, expr.Columns(t))
}

// typicalRow is the size of a row in a table that has never been analysed.
const typicalRow = 100

func (in *inspector) readTables(relations []endpoint.Relation) {
	wanted := map[catalog.Name]bool{}
	for _, r := range relations {
		wanted[r.Name] = true
	}
	type row struct {
		OID int64
		catalog.Name
		Kind, Comment, Options, PartitionBy, Bound string
		Unlogged, Granted                          bool
		Rows                                       int64
		Parents                                    []catalog.Name
	}
	oids := []string{"NULL"}
	granted := false
	for _, r := range fetch[row](in, `
		SELECT c.oid::bigint, n.nspname AS schema, c.relname AS name, c.relkind AS kind, obj_description(c.oid, 'pg_class') AS comment,
		  array_to_string(c.reloptions, ', ') AS options, c.relpersistence = 'u' AS unlogged, c.relacl IS NOT NULL AS granted, c.reltuples::bigint AS rows,
		  `+in.since("10", "CASE WHEN c.relkind = 'p' THEN pg_get_partkeydef(c.oid) END AS partitionby, pg_get_expr(c.relpartbound, c.oid) AS bound,", "")+`
		  (SELECT json_agg(json_build_object('schema', pn.nspname, 'name', p.relname) ORDER BY i.inhseqno)
		   FROM pg_inherits i JOIN pg_class p ON p.oid = i.inhparent JOIN pg_namespace pn ON pn.oid = p.relnamespace WHERE i.inhrelid = c.oid) AS parents
		FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
		WHERE c.relkind IN ('r', 'p', 'v', 'm') AND `+ownSchema+` AND `+own("pg_class", "c.oid")+` ORDER BY n.nspname, c.relname`) {
		t := &catalog.Table{
			Name: r.Name, Comment: r.Comment, Rows: r.Rows, View: r.Kind == "v" || r.Kind == "m", Hollow: r.Kind == "p",
			PartitionBy: dialect.Clause("PARTITION BY", r.PartitionBy), Bound: r.Bound, Parents: r.Parents, Prefix: dialect.If(r.Unlogged, "UNLOGGED"),
		}
		if !t.View {
			t.Options = dialect.If(r.Options != "", "WITH ("+r.Options+")")
			in.refs[address{"pg_class", r.OID}] = t.Ref()
		}
		if wanted[r.Name] {
			in.tables[r.OID], in.catalog.Tables, oids = t, append(in.catalog.Tables, t), append(oids, strconv.FormatInt(r.OID, 10))
			granted = granted || r.Granted
		}
	}
	in.oids = "(" + strings.Join(oids, ",") + ")"
	if granted {
		in.catalog.Unlisted = append(in.catalog.Unlisted, "The source's tables have privileges granted on them. Owners and privileges are not carried: all belongs to the user who copies.")
	}
}

// readSizes locks each table for a moment, so it is only for tables that are locked already.
func (in *inspector) readSizes() {
	type row struct{ OID, Bytes int64 }
	for _, r := range fetch[row](in, "SELECT oid::bigint, pg_table_size(oid) AS bytes FROM pg_class WHERE oid IN "+in.oids) {
		t := in.tables[r.OID]
		if t.Bytes = r.Bytes; t.Rows <= 0 {
			t.Rows = max(0, t.Bytes-16<<10) / typicalRow
		}
	}
}

func (in *inspector) readColumns() {
	type row struct {
		Table, TypeOID                                               int64
		Name, Type, Default, Generated, Identity, Comment, Collation string
		NotNull                                                      bool
		Folding                                                      string
	}
	for _, r := range fetch[row](in, `
		SELECT a.attrelid::bigint AS table, a.attname AS name, a.atttypid::bigint AS typeoid, format_type(a.atttypid, a.atttypmod) AS type,
		  a.attnotnull`+in.since("18", " AND NOT EXISTS (SELECT 1 FROM pg_constraint WHERE conrelid = a.attrelid AND contype = 'n' AND conkey[1] = a.attnum AND NOT convalidated)", "")+` AS notnull,
		  pg_get_expr(d.adbin, d.adrelid) AS default, m.description AS comment,
		  `+in.since("10", "a.attidentity AS identity,", "")+in.since("12", "a.attgenerated AS generated,", "")+`
		  CASE WHEN a.attcollation <> t.typcollation THEN `+collationName("a.attcollation")+` END AS collation, `+in.folding("a.attcollation")+` AS folding
		FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid
		  LEFT JOIN pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
		  LEFT JOIN pg_description m ON m.classoid = 'pg_class'::regclass AND m.objoid = a.attrelid AND m.objsubid = a.attnum
		WHERE a.attrelid IN `+in.oids+` AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attrelid, a.attnum`) {
		t := in.tables[r.Table]
		c := &catalog.Column{Name: r.Name, NotNull: r.NotNull, Comment: r.Comment, Collation: collation(r.Collation, r.Folding)}
		c.Type = in.typeOf(r.TypeOID, r.Type)
		c.Collation.Pad = c.Type.Can(catalog.Padding)
		// Expressions are parsed below, once all of a table's columns are known.
		switch e := (&catalog.Expr{SQL: r.Default}); {
		case r.Generated != "":
			c.Generated, c.Virtual = e, r.Generated == "v"
		case r.Default != "" && !t.View:
			c.Default = e
		}
		if r.Identity != "" && t.Bound == "" {
			c.Identity = &catalog.Identity{Always: r.Identity == "a"}
		}
		t.Columns = append(t.Columns, c)
		in.applyType(t, c, r.TypeOID)
	}
	for _, t := range in.catalog.Tables {
		for _, c := range t.Columns {
			for _, e := range []*catalog.Expr{c.Default, c.Generated} {
				if e != nil {
					*e = *in.parse(t, e.SQL)
				}
			}
		}
	}
}

func collationName(oid string) string {
	return `(SELECT CASE WHEN pg_collation_is_visible(l.oid) THEN '' ELSE quote_ident(ln.nspname) || '.' END || quote_ident(l.collname)
		FROM pg_collation l JOIN pg_namespace ln ON ln.oid = l.collnamespace WHERE l.oid = ` + oid + `)`
}

// folding selects the description of a collation that takes different strings as equal.
func (in *inspector) folding(oid string) string {
	return in.since("12", "(SELECT to_jsonb(l)::text FROM pg_collation l WHERE l.oid = "+oid+" AND NOT l.collisdeterministic)", "NULL::text")
}

func collation(name, folding string) catalog.Collation {
	c := catalog.Collation{Native: name}
	switch folding = strings.ToLower(folding); {
	case strings.Contains(folding, "ks-level1"), strings.Contains(folding, "strength=primary"):
		c.Fold = catalog.FoldAccents
	case strings.Contains(folding, "ks-level2"), strings.Contains(folding, "strength=secondary"):
		c.Fold = catalog.FoldCase
	}
	return c
}
