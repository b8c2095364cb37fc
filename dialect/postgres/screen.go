package postgres

import (
	"fmt"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
)

// Screen leaves keys that fold text to the server: which = it finds for them depends on the search path.
func (d *Dialect) Screen(stage endpoint.Stage, parents map[catalog.Name]*catalog.Table) endpoint.Screen {
	s := dialect.Screening{
		Quoter: d.Quoter, Stage: stage, Rows: d.Qualify(stageName(stage)), Table: d.only, Windows: true,
		Compares: func(a, b *catalog.Column) bool { return dialect.Alike(a, b) && a.Collation.Fold == catalog.FoldNone },
	}
	screen := s.Screen(parents)
	if d.since(11) {
		screen.Setup = []string{"SET LOCAL jit = off"} // compiling takes longer than the queries
	}
	for _, k := range stage.For.ForeignKeys {
		if rule, condition := s.Orphans(k, parents[k.Parent]); condition != "" && k.Parent == stage.For.Name && s.Has(k.ParentColumns) {
			orphans := s.Where(fmt.Sprintf("NOT EXISTS (SELECT 1 FROM %s t WHERE %s) AND %s", s.Rows, s.Parent(k), condition))
			rule.Query = fmt.Sprintf("DELETE FROM %s WHERE %s IN (%s) RETURNING %[2]s", s.Rows, d.Quote(stage.Order), orphans)
			screen.Lineage = append(screen.Lineage, rule)
		}
	}
	return screen
}
