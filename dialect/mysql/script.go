package mysql

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
)

// Script returns the statements that create a design. The primary key and the
// checks come before the rows, since adding either would rebuild the table.
func (d *Dialect) Script(design *catalog.Catalog, _ catalog.Engine) []endpoint.Statement {
	var s dialect.Script
	for _, schema := range design.Schemas {
		// There is no undo: DROP DATABASE would also take what others have put there since.
		s.Create(dialect.StepSchemas, "database "+schema, "", "CREATE DATABASE "+d.Quote(schema)+" CHARACTER SET utf8mb4")
	}
	for _, q := range design.Sequences {
		d.createSequence(&s, q)
	}
	for _, t := range design.Tables {
		early, late := splitIndexes(t)
		s.Setup = d.tolerance(t)
		s.Table(d.Quoter, t, d.table(t, early))
		for _, x := range late {
			step, object := dialect.IndexStep(t, x)
			s.Add(endpoint.PhaseTable, step, t.Name, object, "ALTER TABLE "+d.Qualify(t.Name)+" ADD "+d.index(x)).Guard = x.Unique
		}
		d.analyze(&s, endpoint.PhaseTable, t)
	}
	// With foreign_key_checks off the server adds a key in place and checks nothing, so a query does.
	for _, t := range design.Tables {
		s.Setup = d.tolerance(t)
		for _, k := range t.ForeignKeys {
			alter := "ALTER TABLE " + d.Qualify(t.Name)
			s.Link(d.Quoter, t, k, alter+" DROP FOREIGN KEY "+d.Quote(k.Name), alter+" ADD "+d.ForeignKey(k))
		}
	}
	s.Setup = nil
	_, objects := dialect.Order(design)
	for _, o := range objects {
		undo := []string{"DROP " + strings.ToUpper(string(o.Kind)) + " " + d.Qualify(o.Name)}
		if o.Name.Schema == "" {
			s.Object(o, undo)
		} else {
			s.Object(o, undo, "USE "+d.Quote(o.Name.Schema))
		}
	}
	return s.Statements
}

// tolerance returns the setting that a table needs whose rows may, but seldom do, pass a page.
func (d *Dialect) tolerance(t *catalog.Table) []string {
	if !d.overfull(t) {
		return nil
	}
	return []string{"SET innodb_strict_mode = 0"}
}

func (d *Dialect) analyze(s *dialect.Script, phase endpoint.Phase, t *catalog.Table) {
	s.Add(phase, dialect.StepStatistics, t.Name, "statistics of "+t.Name.String(), "ANALYZE TABLE "+d.Qualify(t.Name))
}

// splitIndexes says which indexes the table is created with: its primary key, and one for its AUTO_INCREMENT column.
func splitIndexes(t *catalog.Table) (early, late []*catalog.Index) {
	counter, grouped := "", false
	if i := slices.IndexFunc(t.Columns, func(c *catalog.Column) bool { return c.Identity != nil }); i >= 0 {
		counter, grouped = t.Columns[i].Name, t.Columns[i].Identity.Grouped
	}
	serves := func(x *catalog.Index) bool {
		return counter != "" && (x.Parts[0].Column == counter || grouped && slices.Contains(x.Columns(), counter))
	}
	if key := t.PrimaryKey(); key != nil {
		if early = append(early, key); serves(key) {
			counter = ""
		}
	}
	for _, x := range t.Indexes {
		switch {
		case x.Primary:
		case serves(x):
			early, counter = append(early, x), ""
		default:
			late = append(late, x)
		}
	}
	if counter != "" {
		early = append(early, &catalog.Index{Parts: []catalog.IndexPart{{Column: counter}}})
	}
	return early, late
}

func comment(text string) string { return dialect.If(text != "", "COMMENT "+String(text)) }

func (d *Dialect) table(t *catalog.Table, indexes []*catalog.Index) string {
	var lines []string
	var counter string
	for _, c := range t.Columns {
		lines = append(lines, d.column(c, t.Collation))
		// ARCHIVE refuses rows below its counter, and never deletes any.
		if c.Identity != nil && !c.Identity.Grouped && !strings.HasPrefix(t.Options, "ENGINE=ARCHIVE") && c.Identity.Counter.Next != nil && c.Identity.Counter.Next.Cmp(big.NewInt(1)) > 0 {
			counter = "AUTO_INCREMENT=" + c.Identity.Counter.Next.String()
		}
	}
	for _, x := range indexes {
		lines = append(lines, d.index(x))
	}
	for _, c := range t.Checks {
		lines = append(lines, dialect.Words(d.Check(c), dialect.If(c.Disabled, "NOT ENFORCED")))
	}
	return dialect.Words("CREATE TABLE", d.Qualify(t.Name), dialect.Body(lines), t.Options, counter,
		dialect.Clause("DEFAULT CHARSET", t.Collation.Charset), dialect.Clause("COLLATE", t.Collation.Native), comment(t.Comment), t.PartitionBy)
}

// column defines a column of a table whose own collation is usual.
func (d *Dialect) column(c *catalog.Column, usual catalog.Collation) string {
	words := []string{d.Quote(c.Name), c.Type.Native, dialect.If(c.Collation != usual, dialect.Clause("COLLATE", c.Collation.Native))}
	if c.Generated != nil {
		storage := "STORED"
		if c.Virtual {
			storage = "VIRTUAL"
		}
		words = append(words, "GENERATED ALWAYS AS ("+c.Generated.SQL+")", storage)
	}
	// A TIMESTAMP is NOT NULL on older servers unless it says otherwise.
	words = append(words, dialect.If(c.NotNull, "NOT NULL"), dialect.If(!c.NotNull && c.Generated == nil && c.Type.Kind == catalog.Instant, "NULL"),
		dialect.If(c.Type.SRID != 0 && d.has(columnSRID), fmt.Sprint("SRID ", c.Type.SRID)))
	switch e := c.Default; {
	case e == nil:
	case isClock(e.SQL) && e.Tree != nil && e.Tree.Op == catalog.OpNow && c.Type.Kind != catalog.Date && c.Type.Dated(), isConstant(e) && !isLOB(c.Type):
		words = append(words, "DEFAULT "+e.SQL)
	default:
		words = append(words, "DEFAULT ("+e.SQL+")")
	}
	if c.OnUpdate != nil {
		words = append(words, "ON UPDATE "+c.OnUpdate.Value.SQL)
	}
	return dialect.Words(append(words, dialect.If(c.Identity != nil, "AUTO_INCREMENT"), c.Options, comment(c.Comment))...)
}

func (d *Dialect) index(x *catalog.Index) string {
	parts := "(" + dialect.Join(x.Parts, func(p catalog.IndexPart) string {
		return d.Key(p) + dialect.If(p.Prefix > 0, fmt.Sprintf("(%d)", p.Prefix)) + dialect.If(p.Descending, " DESC")
	}) + ")"
	if x.Primary {
		return dialect.Words("PRIMARY KEY", parts, comment(x.Comment))
	}
	hash := x.Method == "HASH"
	return dialect.Words(dialect.If(x.Unique, "UNIQUE"), dialect.If(!hash, x.Method), "KEY", dialect.If(x.Name != "", d.Quote(x.Name)),
		parts, dialect.If(hash, "USING HASH"), comment(x.Comment), x.Options)
}

// createSequence sets the counter in a statement of its own, as one that finds its object made counts as done.
func (d *Dialect) createSequence(s *dialect.Script, q *catalog.Sequence) {
	name := d.Qualify(q.Name)
	s.Create(dialect.StepSequences, q.Ref().String(), "DROP SEQUENCE "+name, dialect.Words(
		fmt.Sprintf("CREATE SEQUENCE %s INCREMENT BY %d MINVALUE %d MAXVALUE %d START WITH %d CACHE %d", name, q.Step, q.Min, q.Max, q.Start, q.Cache),
		dialect.If(q.Cycle, "CYCLE"), comment(q.Comment)))
	counter := "counter of " + q.Name.String()
	switch {
	case q.Next == nil || q.Next.Cmp(big.NewInt(q.Start)) == 0:
	case q.Next.Cmp(big.NewInt(q.Min)) < 0 || q.Next.Cmp(big.NewInt(q.Max)) > 0:
		s.Create(dialect.StepCounters, counter, "", fmt.Sprintf("DO SETVAL(%s, %s)", name, q.Last()))
	default:
		s.Create(dialect.StepCounters, counter, "", fmt.Sprintf("ALTER SEQUENCE %s RESTART WITH %s", name, q.Next))
	}
}
