package mysql

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/dialect/mysql"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/expr"
)

func (c *conn) databases(ctx context.Context) (names []string, err error) {
	rows, err := c.query(ctx, "SHOW DATABASES")
	for _, r := range rows {
		names = append(names, r.text(0))
	}
	return names, err
}

func (c *conn) relations(ctx context.Context, schemas []string) (relations []endpoint.Relation, err error) {
	for _, schema := range schemas {
		rows, err := c.query(ctx, "SELECT TABLE_NAME, TABLE_TYPE FROM information_schema.TABLES WHERE TABLE_TYPE NOT IN ('SEQUENCE', 'TEMPORARY') AND TABLE_SCHEMA = "+
			mysql.String(schema)+" ORDER BY CAST(TABLE_NAME AS BINARY)")
		if err != nil {
			return nil, err
		}
		for _, r := range rows {
			relations = append(relations, endpoint.Relation{Name: catalog.Name{Schema: schema, Name: r.text(0)}, View: strings.HasSuffix(r.text(1), "VIEW")})
		}
	}
	return relations, nil
}

// An inspector reads a catalog with a few queries for each database. Only a table
// about which information_schema is silent or wrong takes a query of its own.
type inspector struct {
	*conn
	ctx     context.Context
	schemas []string
	// source asks for all that it takes to recreate things, and not only to load them.
	source  bool
	catalog *catalog.Catalog
	caveats []string
	// transactional names the storage engines that can roll back.
	transactional []string
	// err is the first error; queries after it do nothing.
	err error

	// The database that is being read: its name, its wanted tables, and all its relations.
	schema      string
	tables      map[string]*catalog.Table
	relations   map[string]catalog.Ref
	syntax      *expr.Syntax
	counters    map[*catalog.Table]string
	definitions map[*catalog.Table]string
	// unsafe names the tables that have no snapshot.
	unsafe []string
}

func (in *inspector) inspect(relations []endpoint.Relation) (*catalog.Catalog, error) {
	in.catalog = &catalog.Catalog{Engine: in.engine, FoldsColumns: true, Schema: dialect.If(len(in.schemas) == 1, strings.Join(in.schemas, ""))}
	in.counters, in.definitions = map[*catalog.Table]string{}, map[*catalog.Table]string{}
	in.catalog.Schemas, in.err = in.databases(in.ctx)
	for _, r := range in.fetch("SELECT @@lower_case_table_names") {
		in.catalog.FoldsTables = r.text(0) != "0"
	}
	in.transactional = in.texts("SELECT ENGINE FROM information_schema.ENGINES WHERE TRANSACTIONS = 'YES'")
	for _, in.schema = range in.schemas {
		in.tables, in.relations, in.syntax = map[string]*catalog.Table{}, map[string]catalog.Ref{}, mysql.Syntax(in.schema)
		for _, r := range relations {
			if r.Name.Schema == in.schema {
				in.tables[r.Name.Name] = &catalog.Table{Name: r.Name, View: r.View}
			}
		}
		in.readTables()
		in.readColumns()
		in.readIndexes()
		in.completeCounters()
		in.readForeignKeys()
		in.readChecks()
		in.readObjects()
	}
	if len(in.unsafe) > 0 {
		in.caveats = append(in.caveats, "These tables have no snapshot, as their storage engine has no transactions; rows that change during the copy may be missed or read twice: "+
			strings.Join(in.unsafe, ", ")+".")
	}
	in.readReferrers()
	in.noteHiddenTriggers()
	if in.err != nil {
		return nil, fmt.Errorf("read the catalog: %w", in.err)
	}
	return in.catalog, nil
}

func (in *inspector) fetch(sql string) (rows []row) {
	if in.err == nil {
		rows, in.err = in.query(in.ctx, sql)
	}
	return rows
}

func (in *inspector) texts(sql string) (texts []string) {
	for _, r := range in.fetch(sql) {
		texts = append(texts, r.text(0))
	}
	return texts
}

// each visits the rows of an information_schema view that are about wanted tables.
// The table's name is selected last, after columns.
func (in *inspector) each(columns, from, order string, visit func(t *catalog.Table, r row)) {
	for _, r := range in.fetch(fmt.Sprintf("SELECT %s, TABLE_NAME FROM %s = %s ORDER BY %s", columns, from, mysql.String(in.schema), order)) {
		if t := in.tables[r.text(len(r)-1)]; t != nil {
			visit(t, r)
		}
	}
}

// column selects a column of information_schema if the server has it, and NULL otherwise.
func (in *inspector) column(mysqlVersion, mariaVersion, name string) string {
	if in.has(mysqlVersion, mariaVersion) {
		return name
	}
	return "NULL"
}

func (r row) number(i int) int64 {
	n, _ := strconv.ParseInt(r.text(i), 10, 64) // NULL counts as 0
	return n
}

var (
	// ownEngines keep their rows themselves, so that a table of that engine is a copy and not a link.
	ownEngines     = []string{"InnoDB", "MyISAM", "Aria", "MEMORY", "ARCHIVE", "CSV", "ROCKSDB"}
	storageOptions = regexp.MustCompile(`(?i)\b(row_format|key_block_size|stats_persistent|stats_auto_recalc|stats_sample_pages|max_rows|min_rows|checksum)=\w+`)
)

func (in *inspector) readTables() {
	for _, r := range in.fetch(`SELECT TABLE_NAME, TABLE_TYPE, ENGINE, TABLE_ROWS, DATA_LENGTH, AUTO_INCREMENT, TABLE_COLLATION, CREATE_OPTIONS, TABLE_COMMENT
		FROM information_schema.TABLES WHERE TABLE_SCHEMA = ` + mysql.String(in.schema) + " ORDER BY CAST(TABLE_NAME AS BINARY)") {
		ref := catalog.Ref{Kind: catalog.KindTable, Name: catalog.Name{Schema: in.schema, Name: r.text(0)}}
		switch r.text(1) {
		case "VIEW":
			ref.Kind = catalog.KindView
		case "SEQUENCE":
			ref.Kind = catalog.KindSequence
			in.readSequence(ref.Name, r.text(8))
		}
		in.relations[ref.Name.Name] = ref
		t, engine := in.tables[r.text(0)], r.text(2)
		if t == nil {
			continue
		}
		if in.catalog.Tables = append(in.catalog.Tables, t); t.View {
			continue
		}
		t.Rows, t.Bytes, t.Collation, t.Comment, in.counters[t] = r.number(3), r.number(4), mysql.Collation(r.text(6)), r.text(8), r.text(5)
		t.NoRollback = !slices.Contains(in.transactional, engine)
		if engine != "InnoDB" && engine != "ROCKSDB" {
			in.unsafe = append(in.unsafe, t.Name.String()+" ("+engine+")")
		}
		if slices.Contains(ownEngines, engine) {
			t.Options = strings.Join(append([]string{"ENGINE=" + engine}, storageOptions.FindAllString(r.text(7), -1)...), " ")
		} else {
			in.lose(t, "storage engine", engine, "its rows lie elsewhere; they arrive in an ordinary table")
		}
		if r.text(1) == "SYSTEM VERSIONED" {
			in.lose(t, "system versioning", "history", "only the current rows are copied")
		}
		if options := strings.ToLower(r.text(7)); strings.Contains(options, "encrypt") && !strings.Contains(options, "='n'") {
			in.lose(t, "encryption", "at rest", "it depends on the keys of the source server")
		}
		if in.source && strings.Contains(r.text(7), "partitioned") {
			t.PartitionBy = in.partitioning(t)
		}
	}
}

// lose lists a part of a table that cannot be recreated.
func (in *inspector) lose(t *catalog.Table, kind catalog.ObjectKind, name, reason string) {
	on := t.Ref()
	in.catalog.Objects = append(in.catalog.Objects, &catalog.Object{
		Ref: catalog.Ref{Kind: kind, Name: t.Name, Detail: " (" + name + ")"}, On: &on, Unusable: reason,
	})
}

func (in *inspector) readSequence(name catalog.Name, comment string) {
	q := &catalog.Sequence{Name: name, Comment: comment, Bits: 64}
	for _, r := range in.fetch("SELECT next_not_cached_value, minimum_value, maximum_value, start_value, increment, cache_size, cycle_option FROM " + quoter.Qualify(name)) {
		q.Next, _ = new(big.Int).SetString(r.text(0), 10)
		q.Min, q.Max, q.Start, q.Step, q.Cache, q.Cycle = r.number(1), r.number(2), r.number(3), r.number(4), r.number(5), r.text(6) == "1"
	}
	if q.Step == 0 { // it follows auto_increment_increment
		q.Step = 1
	}
	in.catalog.Sequences = append(in.catalog.Sequences, q)
}

var (
	onUpdatePattern = regexp.MustCompile(`(?i)on update (current_timestamp(\(\d*\))?)`)
	// MariaDB notes in a comment how a type is stored.
	typeRemark = regexp.MustCompile(`\s*/\*[^']*\*/$`)
)

func (in *inspector) readColumns() {
	// Expressions may name columns that come later, so they wait for all of them.
	var later []func()
	in.each("COLUMN_NAME, COLUMN_TYPE, IS_NULLABLE, COLLATION_NAME, COLUMN_DEFAULT, EXTRA, COLUMN_COMMENT, "+
		in.column("5.7", "10.2", "GENERATION_EXPRESSION")+", "+in.column("8.0", "", "SRS_ID"),
		"information_schema.COLUMNS WHERE TABLE_SCHEMA", "ORDINAL_POSITION", func(t *catalog.Table, r row) {
			extra := strings.ToUpper(r.text(5))
			c := &catalog.Column{
				Name: r.text(0), Type: mysql.ParseType(typeRemark.ReplaceAllString(r.text(1), ""), in.engine), NotNull: r.text(2) == "NO",
				Collation: mysql.Collation(r.text(3)), Comment: r.text(6), Options: dialect.If(strings.Contains(extra, "INVISIBLE"), "INVISIBLE"),
			}
			c.Type.SRID = int(r.number(8))
			if t.Columns = append(t.Columns, c); t.View {
				return
			}
			if strings.Contains(extra, "AUTO_INCREMENT") {
				c.Identity = &catalog.Identity{Counter: catalog.Sequence{Start: 1, Step: 1, Min: 1, Max: math.MaxInt64}}
				c.Identity.Counter.Next, _ = new(big.Int).SetString(in.counters[t], 10)
				c.Type.Loose = false
			}
			later = append(later, func() {
				in.repairLabels(t, c)
				if m := onUpdatePattern.FindStringSubmatch(extra); m != nil {
					c.OnUpdate = &catalog.OnUpdate{Value: *in.syntax.Parse(m[1], expr.Columns(t))}
				}
				// ROW START and ROW END belong to system versioning.
				if sql := r.text(7); sql != "" && !strings.HasPrefix(sql, "ROW ") {
					c.Generated, c.Virtual = in.expression(t, sql), strings.Contains(extra, "VIRTUAL")
					// Only a condition is sure to go on giving 0 or 1.
					c.Type.Loose = c.Type.Loose && (c.Type.Kind != catalog.Int || c.Generated.Tree != nil && c.Generated.Tree.Op.Condition())
				} else if r[4] != nil {
					in.readDefault(t, c, r.text(4), strings.Contains(extra, "DEFAULT_GENERATED"))
				} else if c.NotNull && c.Type.Kind == catalog.Enum {
					// Even in strict mode, such a column takes its first label.
					c.Default, c.FromType.Default = in.syntax.Parse(mysql.String(c.Type.Labels[0]), expr.Columns(t)), true
				}
			})
		})
	for _, finish := range later {
		finish()
	}
	in.catalog.Tables = slices.DeleteFunc(in.catalog.Tables, func(t *catalog.Table) bool { return len(t.Columns) == 0 })
}
