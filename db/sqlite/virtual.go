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
			o.Needs, o.Inner = append(o.Needs, shadow), append(o.Inner, shadow.Name)
		}
	}
	o.Over = relations[expr.LowerASCII(s.content())].Name
}

// content returns the table of which a virtual table is a full-text index, or "".
func (s span) content() string {
	options, _ := s.group()
	if at := options.find("content", "="); at >= 0 {
		return options.at(at + 2).Text
	}
	return ""
}
