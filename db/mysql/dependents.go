package mysql

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
)

// FindTies sees only the views whose text this user may read.
func (t *transaction) FindTies(ctx context.Context, schemas []string, found *catalog.Catalog) error {
	in := &inspector{conn: t.conn, ctx: ctx, source: true, catalog: &catalog.Catalog{}}
	schemas = slices.DeleteFunc(slices.Clone(schemas), func(s string) bool { return !slices.Contains(found.Schemas, s) })
	views := in.fetch("SELECT TABLE_SCHEMA, TABLE_NAME, VIEW_DEFINITION FROM information_schema.VIEWS WHERE TABLE_SCHEMA <> 'sys' ORDER BY 1, 2")
	needs := map[catalog.Name][]catalog.Ref{}
	for _, in.schema = range schemas {
		in.relations = map[string]catalog.Ref{}
		for _, table := range found.Tables {
			if table.Name.Schema == in.schema {
				in.relations[table.Name.Name] = table.Ref()
			}
		}
		in.readObjects()
		for _, r := range views {
			if name := (catalog.Name{Schema: r.text(0), Name: r.text(1)}); strings.Contains(r.text(2), quoter.Quote(in.schema)) {
				needs[name] = append(needs[name], in.needs(r.text(2), nil)...)
			}
		}
	}
	// readObjects has changed the current database.
	if t.database != "" {
		in.fetch("USE " + quoter.Quote(t.database))
	} else {
		t.changed = true
	}
	ties := &catalog.Ties{ByName: true, Access: map[catalog.Ref]*catalog.Access{}}
	grants := in.texts("SHOW GRANTS")
	if in.err != nil {
		return fmt.Errorf("read the catalog: %w", in.err)
	}

	found.Ties, found.Objects = ties, append(slices.DeleteFunc(found.Objects, func(o *catalog.Object) bool { return o.On == nil || o.Kind == catalog.KindTrigger }), in.catalog.Objects...)
	for _, o := range found.Objects {
		if o.Kind == catalog.KindView {
			o.Needs = needs[o.Name]
		}
	}
	for _, r := range views {
		if name := (catalog.Name{Schema: r.text(0), Name: r.text(1)}); !slices.Contains(schemas, name.Schema) && len(needs[name]) > 0 {
			found.Objects = append(found.Objects, &catalog.Object{Ref: catalog.Ref{Kind: catalog.KindView, Name: name}, Needs: needs[name]})
		}
	}
	for _, schema := range schemas {
		// They are needed under the staging names too, so grants on single tables do not do.
		lacking := slices.DeleteFunc([]string{"ALTER", "CREATE", "DROP", "INSERT"}, func(privilege string) bool { return holds(grants, privilege, schema) })
		for _, table := range found.Tables {
			if table.Name.Schema == schema && len(lacking) > 0 {
				ties.Access[table.Ref()] = &catalog.Access{Denied: "this user lacks " + strings.Join(lacking, ", ") + " on its database"}
			}
		}
	}
	return nil
}

var grantLine = regexp.MustCompile(`^(GRANT|REVOKE) (.*?)( ON .*)`)

// holds reports whether the lines of SHOW GRANTS give a privilege on a whole database. All privileges reach as far as TRIGGER would.
func holds(grants []string, privilege, schema string) bool {
	var lines []string
	for _, line := range grants {
		if m := grantLine.FindStringSubmatch(line); m != nil && (m[2] == "ALL PRIVILEGES" || slices.Contains(strings.Split(m[2], ", "), privilege)) {
			lines = append(lines, m[1]+" TRIGGER"+m[3])
		}
	}
	return mayUseTriggers(lines, catalog.Name{Schema: schema})
}
