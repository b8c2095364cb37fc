package postgres

import (
	"fmt"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
)

// forced reports whether o is row security that holds for the owner too.
func forced(o *catalog.Object) bool {
	return o.Kind == KindRowSecurity && strings.HasSuffix(o.SQL[0], "FORCE ROW LEVEL SECURITY")
}

// unforce lets foreign keys be checked against all rows, by lifting forced row security within their own transactions.
func (d *Dialect) unforce(s *dialect.Script, design *catalog.Catalog) {
	for _, o := range design.Objects {
		if !forced(o) {
			continue
		}
		alter := "ALTER TABLE " + d.Qualify(o.On.Name)
		for t := design.Table(o.On.Name); t != nil; t = partitionOf(design, t) {
			for i, key := range s.Statements {
				if key.Step == dialect.StepForeignKeys && (key.Table == t.Name || strings.Contains(strings.Join(key.SQL, ";"), "REFERENCES "+d.Qualify(t.Name))) {
					s.Statements[i].SQL = slices.Concat([]string{alter + " NO FORCE ROW LEVEL SECURITY"}, key.SQL, []string{alter + " FORCE ROW LEVEL SECURITY"})
				}
			}
		}
	}
}

func partitionOf(design *catalog.Catalog, t *catalog.Table) *catalog.Table {
	if t.Bound == "" {
		return nil
	}
	return design.Table(t.Parents[0])
}

// checkRowSecurity refuses to lay open the rows of a table that hides some.
func checkRowSecurity(r endpoint.Replacement) error {
	for _, old := range r.Old.Objects {
		if old.Kind == KindRowSecurity && !slices.ContainsFunc(r.Design.Objects, func(o *catalog.Object) bool { return o.Ref == old.Ref && (forced(o) || !forced(old)) }) {
			return fmt.Errorf("table %s has row security%s, and the new one would not", old.On.Name, dialect.If(forced(old), " that holds for its owner too"))
		}
	}
	return nil
}
