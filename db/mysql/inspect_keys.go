package mysql

import (
	"math/big"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/dialect/mysql"
)

func (in *inspector) readIndexes() {
	type key struct {
		table *catalog.Table
		name  string
	}
	found := map[key]*catalog.Index{}
	in.each("INDEX_NAME, NON_UNIQUE, COLUMN_NAME, SUB_PART, COLLATION, INDEX_TYPE, INDEX_COMMENT, "+
		in.column("8.0.13", "", "EXPRESSION")+", "+in.column("8.0", "", "IS_VISIBLE")+", "+in.column("", "10.6", "IGNORED"),
		"information_schema.STATISTICS WHERE TABLE_SCHEMA", "INDEX_NAME <> 'PRIMARY', INDEX_NAME, SEQ_IN_INDEX", func(t *catalog.Table, r row) {
			x := found[key{t, r.text(0)}]
			if x == nil {
				x = &catalog.Index{Name: r.text(0), Primary: r.text(0) == "PRIMARY", Unique: r.text(1) == "0", Comment: r.text(6)}
				x.Constraint, x.Method = x.Unique && !x.Primary, dialect.If(r.text(5) != "BTREE" && !x.Primary, strings.Replace(r.text(5), "RTREE", "SPATIAL", 1))
				x.Options = dialect.If(r.text(8) == "NO", "INVISIBLE") + dialect.If(r.text(9) == "YES", "IGNORED")
				if x.Method == "FULLTEXT" && in.source && !in.maria() {
					x.Options = dialect.Words(in.parserOf(t, x), x.Options)
				}
				if x.Primary {
					x.Name = ""
				}
				found[key{t, r.text(0)}], t.Indexes = x, append(t.Indexes, x)
			}
			part := catalog.IndexPart{Column: r.text(2), Descending: r.text(4) == "D"}
			switch {
			case r[2] == nil:
				part.Expr = in.expression(t, r.text(7))
			case t.Column(part.Column) == nil: // a hidden column of system versioning
				return
			case x.Method != "SPATIAL":
				part.Prefix = r.number(3)
			}
			x.Parts = append(x.Parts, part)
		})
}

// completeCounters finds the counters that the server does not keep: that of a table which has never
// had a row, and that of a column which leads no index, as MyISAM allows.
func (in *inspector) completeCounters() {
	for _, t := range in.tables {
		for _, c := range t.Columns {
			if c.Identity == nil {
				continue
			}
			c.Identity.Grouped = !slices.ContainsFunc(t.Indexes, func(x *catalog.Index) bool { return len(x.Parts) > 0 && x.Parts[0].Column == c.Name })
			if !in.source || !c.Identity.Grouped && c.Identity.Counter.Next != nil {
				continue
			}
			for _, next := range in.texts("SELECT GREATEST(COALESCE(MAX(" + quoter.Quote(c.Name) + "), 0), 0) + 1 FROM " + quoter.Qualify(t.Name)) {
				c.Identity.Counter.Next, _ = new(big.Int).SetString(next, 10)
			}
		}
	}
}

func (in *inspector) readForeignKeys() {
	type key struct {
		table *catalog.Table
		name  string
	}
	rules, found := map[key]row{}, map[key]*catalog.ForeignKey{}
	in.each("CONSTRAINT_NAME, DELETE_RULE, UPDATE_RULE", "information_schema.REFERENTIAL_CONSTRAINTS WHERE CONSTRAINT_SCHEMA", "1",
		func(t *catalog.Table, r row) { rules[key{t, r.text(0)}] = r })
	in.each("CONSTRAINT_NAME, COLUMN_NAME, REFERENCED_TABLE_SCHEMA, REFERENCED_TABLE_NAME, REFERENCED_COLUMN_NAME",
		"information_schema.KEY_COLUMN_USAGE WHERE REFERENCED_TABLE_NAME IS NOT NULL AND TABLE_SCHEMA", "CONSTRAINT_NAME, ORDINAL_POSITION", func(t *catalog.Table, r row) {
			at := key{t, r.text(0)}
			k := found[at]
			if k == nil {
				k = &catalog.ForeignKey{Name: r.text(0), Parent: catalog.Name{Schema: r.text(2), Name: r.text(3)}}
				if rule := rules[at]; rule != nil {
					k.OnDelete, k.OnUpdate = in.action(rule.text(1)), in.action(rule.text(2))
				} else {
					k.OnDelete, k.OnUpdate = in.actionsOf(t, k)
				}
				found[at], t.ForeignKeys = k, append(t.ForeignKeys, k)
			}
			k.Columns = append(k.Columns, spelledAs(t, r.text(1)))
			k.ParentColumns = append(k.ParentColumns, spelledAs(in.tables[k.Parent.Name], r.text(4)))
		})
}

// action reads a rule. Only MySQL 8 tells a RESTRICT that was asked for from the default, which means the same.
func (in *inspector) action(rule string) catalog.Action {
	if rule == string(catalog.Restrict) && !in.has("8.0", "") {
		return catalog.NoAction
	}
	return catalog.Action(rule)
}

// spelledAs returns a column's name as its table has it; a key keeps it as it was typed. t may be nil.
func spelledAs(t *catalog.Table, name string) string {
	if t != nil {
		if i := slices.IndexFunc(t.Columns, func(c *catalog.Column) bool { return strings.EqualFold(c.Name, name) }); i >= 0 {
			return t.Columns[i].Name
		}
	}
	return name
}

func (in *inspector) readChecks() {
	from := "information_schema.CHECK_CONSTRAINTS WHERE CONSTRAINT_SCHEMA"
	if !in.maria() {
		from = "information_schema.CHECK_CONSTRAINTS JOIN information_schema.TABLE_CONSTRAINTS USING (CONSTRAINT_SCHEMA, CONSTRAINT_NAME) WHERE CONSTRAINT_TYPE = 'CHECK' AND CONSTRAINT_SCHEMA"
	}
	if !in.has("8.0.16", "10.2.22") {
		return
	}
	in.each("CONSTRAINT_NAME, CHECK_CLAUSE, "+in.column("8.0", "", "ENFORCED"), from, "1", func(t *catalog.Table, r row) {
		e := in.expression(t, r.text(1))
		// This is how MariaDB stores the type JSON.
		for _, c := range t.Columns {
			if in.maria() && c.Type.Native == "longtext" && c.Collation.Native == "utf8mb4_bin" && e.SQL == "json_valid("+quoter.Quote(c.Name)+")" {
				c.Type, c.Collation = mysql.ParseType("json", in.engine), catalog.Collation{}
				return
			}
		}
		in.losePeriod(t, r.text(0), e)
		t.Checks = append(t.Checks, &catalog.Check{Name: r.text(0), Expr: *e, Rule: catalog.Rule{Disabled: r.text(2) == "NO"}})
	})
}
