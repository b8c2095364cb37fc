package mysql

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"

	wire "github.com/go-mysql-org/go-mysql/mysql"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/dialect/mysql"
)

// result describes the columns of a query. known has the tables that need not be looked up.
func (in *inspector) result(query string, fields []*wire.Field, known *catalog.Catalog) *catalog.Table {
	origins, t := map[int]*catalog.Column{}, &catalog.Table{}
	for _, table := range in.origins(fields, known) {
		if table != nil && !shadows(query, table.Name.Name) {
			maps.Copy(origins, in.confirm(query, fields, table))
		}
	}
	for i, f := range fields {
		c := &catalog.Column{Name: string(f.Name)}
		if from := origins[i]; from != nil {
			c.Type, c.Collation = from.Type, from.Collation
		} else {
			c.Type, c.Collation = in.reported(f)
		}
		t.Columns = append(t.Columns, c)
	}
	return t
}

var derivesTable = regexp.MustCompile(`(?i)(\b(FROM|JOIN|AS|LATERAL)|,)[\s(]*\(\s*(SELECT|WITH|TABLE)\b`)

// shadows reports whether a query may give a derived table or a WITH clause the name of a table. The server would name that as an origin all the same.
func shadows(query, table string) bool {
	name := "(" + regexp.QuoteMeta(table) + "|" + regexp.QuoteMeta(quoter.Quote(table)) + ")"
	pattern, err := regexp.Compile(`(?i)\)\s*(AS\s*)?` + name + `($|[\s,()])|[\s,]` + name + `\s*(\([^()]*\)\s*)?AS\s*\(`)
	return err != nil || pattern.MatchString(syntax.Split(query)[0].Code)
}

func originOf(f *wire.Field) catalog.Name {
	return catalog.Name{Schema: string(f.Schema), Name: string(f.OrgTable)}
}

// origins reads the columns of the tables and views that fields name.
func (in *inspector) origins(fields []*wire.Field, known *catalog.Catalog) map[catalog.Name]*catalog.Table {
	found, schemas := map[catalog.Name]*catalog.Table{}, map[string]bool{}
	for _, f := range fields {
		name := originOf(f)
		if found[name] = known.Table(name); found[name] == nil && name.Schema != "" && name.Name != "" {
			schemas[name.Schema] = true
		}
	}
	in.counters, in.definitions = map[*catalog.Table]string{}, map[*catalog.Table]string{}
	for _, in.schema = range slices.Sorted(maps.Keys(schemas)) {
		relations, err := in.conn.relations(in.ctx, []string{in.schema})
		in.err, in.tables, in.syntax = cmp.Or(in.err, err), map[string]*catalog.Table{}, mysql.Syntax(in.schema)
		for _, r := range relations {
			if t, named := found[r.Name]; named && t == nil {
				found[r.Name] = &catalog.Table{Name: r.Name, View: r.View}
				in.tables[r.Name.Name] = found[r.Name]
			}
		}
		in.readColumns()
		in.readChecks()
	}
	return found
}

// confirm returns the columns of t that some fields come from, by their position. A field must look as its column does when t itself
// is read. For a field of a derived table MySQL names the real table and the derived column, so there no other column may look the same.
func (in *inspector) confirm(query string, fields []*wire.Field, t *catalog.Table) map[int]*catalog.Column {
	stored, err := in.storedFields(in.ctx, "SELECT "+dialect.Join(t.Columns, func(c *catalog.Column) string { return quoter.Quote(c.Name) })+" FROM "+quoter.Qualify(t.Name))
	if err != nil {
		if in.broken {
			in.err = cmp.Or(in.err, err)
		}
		return nil
	}
	columns := map[int]*catalog.Column{}
	for i, f := range fields {
		at := slices.IndexFunc(t.Columns, func(c *catalog.Column) bool { return c.Name == string(f.OrgName) })
		if at < 0 || originOf(f) != t.Name || !alike(stored[at], f) {
			continue
		}
		twin := false
		for j, other := range stored {
			twin = twin || alike(other, f) && t.Columns[j].Type.Native != t.Columns[at].Type.Native
		}
		if !twin || in.maria() || !derivesTable.MatchString(syntax.Split(query)[0].Code) {
			columns[i] = t.Columns[at]
		}
	}
	return columns
}

func alike(a, b *wire.Field) bool {
	const kinds = wire.UNSIGNED_FLAG | wire.ENUM_FLAG | wire.SET_FLAG
	return a.Type == b.Type && (a.Type == wire.MYSQL_TYPE_JSON ||
		a.ColumnLength == b.ColumnLength && a.Decimal == b.Decimal && a.Charset == b.Charset && a.Flag&kinds == b.Flag&kinds)
}

// plainTypes are those that a field's code says all about.
var plainTypes = map[byte]string{
	wire.MYSQL_TYPE_FLOAT: "float", wire.MYSQL_TYPE_DOUBLE: "double", wire.MYSQL_TYPE_YEAR: "year", wire.MYSQL_TYPE_DATE: "date", wire.MYSQL_TYPE_NEWDATE: "date",
	wire.MYSQL_TYPE_JSON: "json", wire.MYSQL_TYPE_GEOMETRY: "geometry",
}

var (
	wholeTypes = map[byte]string{
		wire.MYSQL_TYPE_TINY: "tinyint", wire.MYSQL_TYPE_SHORT: "smallint", wire.MYSQL_TYPE_INT24: "mediumint", wire.MYSQL_TYPE_LONG: "int", wire.MYSQL_TYPE_LONGLONG: "bigint",
	}
	clockTypes = map[byte]string{wire.MYSQL_TYPE_TIME: "time", wire.MYSQL_TYPE_DATETIME: "datetime", wire.MYSQL_TYPE_TIMESTAMP: "timestamp"}
)

// reported returns a type for a field that has no origin.
func (in *inspector) reported(f *wire.Field) (catalog.Type, catalog.Collation) {
	const mostDigits, mostDecimals, binary = 65, 30, 63
	native, collation, unsigned := plainTypes[f.Type], "", f.Flag&wire.UNSIGNED_FLAG != 0
	switch {
	case native != "":
	case wholeTypes[f.Type] != "":
		native = wholeTypes[f.Type] + dialect.If(f.Type == wire.MYSQL_TYPE_TINY && f.ColumnLength == 1, "(1)") + dialect.If(unsigned, " unsigned")
	case clockTypes[f.Type] != "":
		native = clockTypes[f.Type] + dialect.If(f.Decimal > 0, fmt.Sprintf("(%d)", min(f.Decimal, 6)))
	case f.Type == wire.MYSQL_TYPE_NEWDECIMAL || f.Type == wire.MYSQL_TYPE_DECIMAL:
		// The length counts the point and the sign.
		digits, scale := int(f.ColumnLength)-min(int(f.Decimal), 1), int(f.Decimal)
		if !unsigned {
			digits--
		}
		if scale > mostDecimals && !in.maria() || scale > 38 { // not fixed
			digits, scale = mostDigits, mostDecimals
		}
		native = fmt.Sprintf("decimal(%d,%d)", min(max(digits, scale, 1), mostDigits), scale)
	case f.Type == wire.MYSQL_TYPE_BIT:
		native = fmt.Sprintf("bit(%d)", min(max(f.ColumnLength, 1), 64))
	case f.Type == wire.MYSQL_TYPE_NULL:
		native, collation = "text", "utf8mb4_bin"
	case f.Charset == binary:
		native = stringType("varbinary", "longblob", int64(f.ColumnLength))
	default:
		var width int64
		collation, width = in.collationByID(f.Charset)
		native = stringType("varchar", "longtext", int64(f.ColumnLength)/width)
	}
	return mysql.ParseType(native, in.engine), mysql.Collation(collation)
}

// stringType bounds only short strings, as the server does when it makes a table of a query: a few long ones would pass the size of a row.
func stringType(short, long string, length int64) string {
	if length > 512 {
		return long
	}
	return fmt.Sprintf("%s(%d)", short, max(length, 1))
}

// collationByID also returns the most bytes that one of its characters takes.
func (in *inspector) collationByID(id uint16) (name string, width int64) {
	from := "COLLATION_NAME, MAXLEN FROM information_schema.COLLATIONS"
	if in.has("", "10.10") {
		from = "FULL_COLLATION_NAME, MAXLEN FROM information_schema.COLLATION_CHARACTER_SET_APPLICABILITY"
	}
	for _, r := range in.fetch(fmt.Sprintf("SELECT %s JOIN information_schema.CHARACTER_SETS USING (CHARACTER_SET_NAME) WHERE ID = %d", from, id)) {
		return r.text(0), r.number(1)
	}
	return "utf8mb4_bin", 1
}
