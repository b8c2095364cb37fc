package postgres

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/dialect/postgres"
)

// An objectRow is what each query for objects selects.
type objectRow struct {
	OID int64
	catalog.Name
	Kind, Detail, Comment, Unusable, Caveat string
	// Title names it in COMMENT ON and DROP.
	Title string
	SQL   []string
	// Table is the relation that it is attached to.
	Table     int64
	LateBound bool
	// These say which writes to Table set it off.
	Inserts, Updates, Deletes bool
}

func withComment(sql []string, title, text string) []string {
	if text == "" {
		return sql
	}
	return append(sql, "COMMENT ON "+title+" IS "+postgres.String(text))
}

func (in *inspector) add(at address, o *catalog.Object) {
	in.refs[at], in.objects[at], in.catalog.Objects = o.Ref, o, append(in.catalog.Objects, o)
}

// collect adds the objects of one system catalog.
func (in *inspector) collect(class, sql string) {
	if in.vacant[class] {
		return
	}
	for _, r := range fetch[objectRow](in, sql) {
		o := &catalog.Object{
			Ref: catalog.Ref{Kind: catalog.ObjectKind(r.Kind), Name: r.Name, Detail: r.Detail}, Drop: dialect.Clause("DROP", r.Title),
			SQL:      withComment(slices.DeleteFunc(r.SQL, func(s string) bool { return s == "" }), r.Title, r.Comment),
			Unusable: r.Unusable, Caveat: r.Caveat, LateBound: r.LateBound,
		}
		if r.Table != 0 {
			on, ok := in.refs[address{"pg_class", r.Table}]
			if !ok {
				continue
			}
			o.On, o.Needs, o.Name.Schema, o.Detail = &on, []catalog.Ref{on}, on.Name.Schema, " on "+on.Name.Name
		}
		for t := in.tables[r.Table]; t != nil; t = in.partitionOf(t) {
			for list, fires := range map[*[]string]bool{&t.InsertTriggers: r.Inserts, &t.UpdateTriggers: r.Updates, &t.DeleteTriggers: r.Deletes} {
				if fires {
					*list = append(*list, r.Name.Name)
				}
			}
		}
		in.add(address{class, r.OID}, o)
	}
}

func (in *inspector) partitionOf(t *catalog.Table) *catalog.Table {
	if t.Bound == "" {
		return nil
	}
	return in.catalog.Table(t.Parents[0])
}

func (in *inspector) readObjects() {
	// An extension's name is unique in its database, so it has no schema here.
	in.collect("pg_extension", `
		SELECT e.oid::bigint, 'extension' AS kind, e.extname AS name, 'EXTENSION ' || quote_ident(e.extname) AS title,
		  ARRAY[CASE WHEN `+ownSchema+` AND n.nspname NOT IN ('public', COALESCE(current_schema(), '')) THEN format('CREATE SCHEMA IF NOT EXISTS %I', n.nspname) END,
		        format('CREATE EXTENSION %I', e.extname) || CASE WHEN n.nspname = current_schema() THEN '' ELSE format(' SCHEMA %I', n.nspname) END] AS sql
		FROM pg_extension e JOIN pg_namespace n ON n.oid = e.extnamespace WHERE e.oid >= `+firstUserOID+` ORDER BY e.extname`)
	if !in.vacant["pg_collation"] {
		in.readCollations()
	}
	in.readRoutines()
	if !in.vacant["pg_rewrite"] { // a view is a rule
		in.readViews()
	}
	in.readAttached()
	in.readUnusable()
}

func (in *inspector) readViews() {
	in.collect("pg_class", `
		SELECT c.oid::bigint, lower(v.kind) AS kind, n.nspname AS schema, c.relname AS name, v.kind || ' ' || c.oid::regclass AS title, obj_description(c.oid, 'pg_class') AS comment,
		  CASE WHEN c.relkind = 'm' AND c.relispopulated THEN 'it is filled anew from the copied rows' END AS caveat,
		  format('CREATE %s %s%s AS%s%s', v.kind, c.oid::regclass, ' WITH (' || array_to_string(c.reloptions, ', ') || ')',
		      E'\n' || rtrim(pg_get_viewdef(c.oid), ';'), CASE WHEN NOT c.relispopulated THEN ' WITH NO DATA' END)
		    || ARRAY(SELECT pg_get_indexdef(indexrelid, 0, true) FROM pg_index WHERE indrelid = c.oid ORDER BY indexrelid)
		    || ARRAY(SELECT format('ALTER VIEW %s ALTER %I SET DEFAULT %s', c.oid::regclass, attname, pg_get_expr(adbin, adrelid))
		             FROM pg_attrdef JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum WHERE adrelid = c.oid)
		    || ARRAY(SELECT format('COMMENT ON COLUMN %s.%I IS %L', c.oid::regclass, attname, col_description(c.oid, attnum))
		             FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND col_description(c.oid, attnum) IS NOT NULL) AS sql
		FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace, LATERAL (SELECT CASE c.relkind WHEN 'v' THEN 'VIEW' ELSE 'MATERIALIZED VIEW' END::text AS kind) v
		WHERE c.relkind IN ('v', 'm') AND `+ownSchema+` AND `+own("pg_class", "c.oid")+` ORDER BY n.nspname, c.relname`)
}

func (in *inspector) readCollations() {
	type row struct {
		OID int64
		catalog.Name
		SQL string
		// The columns of pg_collation change from version to version.
		Of struct {
			Provider                           string `json:"collprovider"`
			CollCollate, CollCType, CollLocale string
			CollICULocale, CollICURules        string
			CollIsDeterministic                *bool
		}
	}
	for _, r := range fetch[row](in, `
		SELECT c.oid::bigint, n.nspname AS schema, c.collname AS name, `+collationName("c.oid")+` AS sql, row_to_json(c) AS of
		FROM pg_collation c JOIN pg_namespace n ON n.oid = c.collnamespace WHERE `+ownSchema+` AND `+own("pg_collation", "c.oid")) {
		c := r.Of
		options := []string{"lc_collate = " + postgres.String(c.CollCollate), "lc_ctype = " + postgres.String(c.CollCType)}
		if provider := map[string]string{"i": "icu", "b": "builtin"}[c.Provider]; provider != "" {
			options = []string{"provider = " + provider, "locale = " + postgres.String(cmp.Or(c.CollLocale, c.CollICULocale, c.CollCollate))}
		}
		if c.CollICURules != "" {
			options = append(options, "rules = "+postgres.String(c.CollICURules))
		}
		if c.CollIsDeterministic != nil && !*c.CollIsDeterministic {
			options = append(options, "deterministic = false")
		}
		in.add(address{"pg_collation", r.OID}, &catalog.Object{
			Ref: catalog.Ref{Kind: "collation", Name: r.Name}, Drop: "DROP COLLATION " + r.SQL,
			SQL: []string{fmt.Sprintf("CREATE COLLATION %s (%s)", r.SQL, strings.Join(options, ", "))},
		})
	}
}

func (in *inspector) readRoutines() {
	option := func(name, function string) string {
		return fmt.Sprintf("CASE WHEN a.%s::oid <> 0 THEN ', %s = ' || (SELECT CASE WHEN pg_function_is_visible(f.oid) THEN '' ELSE quote_ident(fn.nspname) || '.' END || quote_ident(f.proname) FROM pg_proc f JOIN pg_namespace fn ON fn.oid = f.pronamespace WHERE f.oid = a.%[1]s) END", function, name)
	}
	// The server always prints a routine's own name with its schema, and with OR REPLACE.
	in.collect("pg_proc", `
		SELECT p.oid::bigint, CASE r.kind WHEN 'PROCEDURE' THEN 'procedure' ELSE 'function' END AS kind, n.nspname AS schema, p.proname AS name,
		  '(' || pg_get_function_identity_arguments(p.oid) || ')' AS detail, r.kind || ' ' || s.signature AS title, obj_description(p.oid, 'pg_proc') AS comment,
		  a.aggfnoid IS NULL AS latebound, CASE WHEN p.prosecdef THEN 'it now runs with the rights of the user who copies it' END AS caveat,
		  CASE WHEN a.aggkind <> 'n' OR a.aggmtransfn::oid <> 0 THEN 'decant recreates only plain aggregates' END AS unusable,
		  ARRAY[CASE WHEN a.aggfnoid IS NULL
		      THEN 'CREATE ' || r.kind || ' ' || r.name || substr(pg_get_functiondef(p.oid), length(format('CREATE OR REPLACE %s %I.%I', r.kind, n.nspname, p.proname)) + 1)
		      ELSE concat('CREATE AGGREGATE ', s.signature, ' (stype = ', format_type(a.aggtranstype, NULL), `+option("sfunc", "aggtransfn")+`, `+option("finalfunc", "aggfinalfn")+`,
		        `+in.since("9.6", option("combinefunc", "aggcombinefn")+","+option("serialfunc", "aggserialfn")+","+option("deserialfunc", "aggdeserialfn")+",", "")+`
		        CASE WHEN a.aggfinalextra THEN ', finalfunc_extra' END, ', initcond = ' || quote_literal(a.agginitval), ')') END,
		    CASE WHEN p.proacl IS NOT NULL AND NOT EXISTS (SELECT 1 FROM aclexplode(p.proacl) WHERE grantee = 0) AND a.aggfnoid IS NULL
		      THEN format('REVOKE ALL ON %s %s FROM PUBLIC', r.kind, s.signature) END] AS sql
		FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace LEFT JOIN pg_aggregate a ON a.aggfnoid = p.oid,
		  LATERAL (SELECT CASE WHEN a.aggfnoid IS NOT NULL THEN 'AGGREGATE' `+in.since("11", "WHEN p.prokind = 'p' THEN 'PROCEDURE'", "")+` ELSE 'FUNCTION' END::text AS kind,
		    CASE WHEN n.nspname = current_schema() THEN '' ELSE quote_ident(n.nspname) || '.' END || quote_ident(p.proname) AS name) r,
		  LATERAL (SELECT r.name || '(' || CASE WHEN p.pronargs = 0 AND a.aggfnoid IS NOT NULL THEN '*' ELSE pg_get_function_identity_arguments(p.oid) END || ')' AS signature) s
		WHERE p.oid >= `+firstUserOID+` AND `+ownSchema+` AND `+own("pg_proc", "p.oid")+` ORDER BY n.nspname, p.proname, p.oid`)
}

// unusableClasses are the system catalogs of the objects that decant does not recreate.
func (in *inspector) unusableClasses() []string {
	classes := []string{"pg_operator", "pg_opclass", "pg_conversion", "pg_cast", "pg_ts_config", "pg_ts_dict", "pg_event_trigger", "pg_foreign_server", "pg_language"}
	if in.version.AtLeast(10) {
		classes = append(classes, "pg_statistic_ext", "pg_publication")
	}
	return classes
}

// readUnusable finds those objects, so that a plan can name them.
func (in *inspector) readUnusable() {
	for _, class := range in.unusableClasses() {
		in.collect(class, `
			SELECT c.oid::bigint, o.type AS kind, o.schema, COALESCE(o.name, o.identity) AS name, 'decant does not recreate objects of this kind' AS unusable
			FROM `+class+` c, pg_identify_object(c.tableoid, c.oid, 0) o WHERE c.oid >= `+firstUserOID+` AND `+own(class, "c.oid")+` ORDER BY o.identity`)
	}
	in.collect("pg_class", `
		SELECT c.oid::bigint, 'foreign table' AS kind, n.nspname AS schema, c.relname AS name, 'its rows lie on another server' AS unusable,
		  (SELECT min(inhparent::bigint) FROM pg_inherits WHERE inhrelid = c.oid) AS table
		FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.relkind = 'f' AND `+own("pg_class", "c.oid")+` ORDER BY n.nspname, c.relname`)
	in.collect("pg_largeobject", `
		SELECT 'large objects' AS kind, count(*) || ' in all' AS name, 'they lie outside the tables; only the numbers that refer to them are copied' AS unusable
		FROM pg_largeobject_metadata HAVING count(*) > 0`)
}

// readDependencies notes what each table and object needs. A dependency of a part
// of something, such as a default, an index or an array type, counts for the whole.
func (in *inspector) readDependencies() {
	type edge struct {
		From, To address
		Kind     string
	}
	edges := fetch[edge](in, `
		SELECT json_build_object('class', classid::regclass::text, 'oid', objid::bigint) AS from,
		  json_build_object('class', refclassid::regclass::text, 'oid', refobjid::bigint) AS to, deptype AS kind
		FROM pg_depend WHERE objid >= `+firstUserOID+` AND refobjid >= `+firstUserOID+` AND refclassid <> 'pg_namespace'::regclass AND deptype IN ('n', 'a', 'i', 'e')
		ORDER BY objid, refobjid`)
	in.partOf = map[address]address{}
	for _, e := range edges {
		if _, known := in.refs[e.From]; !known && e.From != e.To && e.Kind != "n" && (e.Kind == "e" || in.partOf[e.From] == address{}) {
			in.partOf[e.From] = e.To
		}
	}
	for _, e := range edges {
		from, to := in.whole(e.From), in.whole(e.To)
		needed, known := in.refs[to]
		if !known || from == to {
			continue
		}
		var list *[]catalog.Ref
		switch t := in.tables[from.OID]; {
		case t != nil && from.Class == "pg_class" && (from == e.From || e.From.Class == "pg_attrdef"):
			list = &t.Needs
		case t != nil && from.Class == "pg_class" && !t.View && needed.Kind != catalog.KindTable:
			list = &t.Uses
		case in.objects[from] != nil && (from.Class != "pg_extension" || e.From == from):
			list = &in.objects[from].Needs
		default:
			continue
		}
		if !slices.Contains(*list, needed) {
			*list = append(*list, needed)
		}
	}
}

func (in *inspector) whole(at address) address {
	for steps := 0; in.partOf[at] != (address{}) && steps < len(in.partOf); steps++ {
		at = in.partOf[at]
	}
	return at
}
