package sqlite

import (
	"slices"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect/sqlite"
	"github.com/decantdb/decant/expr"
)

// SQLite's own modules keep all their data in ordinary tables, whose names end so.
var (
	ownModules     = []string{"fts3", "fts4", "fts5", "fts4aux", "fts5vocab", "rtree", "rtree_i32", "geopoly"}
	shadowSuffixes = []string{"content", "data", "idx", "docsize", "config", "segments", "segdir", "stat", "node", "parent", "rowid"}
)

// virtualTable describes a virtual table, which needs the tables that hold its data.
func virtualTable(o *catalog.Object, relations map[string]catalog.Ref) {
	o.Kind = sqlite.KindVirtualTable
	s := spanOf(o.SQL[0])
	if !slices.ContainsFunc(ownModules, s.at(s.find("using")+1).Is) {
		o.Unusable = "it needs a module that is not SQLite's own"
		return
	}
	for _, suffix := range shadowSuffixes {
		if shadow, ok := relations[expr.LowerASCII(o.Name.Name)+"_"+suffix]; ok {
			o.Needs = append(o.Needs, shadow)
		}
	}
}
