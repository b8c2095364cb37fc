package postgres

import "fmt"

// readAttached reads what hangs on a table or a view.
func (in *inspector) readAttached() {
	state := func(kind, name, table, enabled string) string {
		return fmt.Sprintf(`CASE WHEN %s <> 'O' THEN format('ALTER TABLE %%s %%s %s %%I', %s::regclass,
			CASE %[1]s WHEN 'D' THEN 'DISABLE' WHEN 'R' THEN 'ENABLE REPLICA' ELSE 'ENABLE ALWAYS' END, %[4]s) END`, enabled, kind, table, name)
	}
	fires := func(enabled, inserts, updates, deletes string) string {
		return fmt.Sprintf("%s IN ('O', 'A') AND %s AS inserts, %[1]s IN ('O', 'A') AND %[3]s AS updates, %[1]s IN ('O', 'A') AND %[4]s AS deletes", enabled, inserts, updates, deletes)
	}
	// In tgtype, 4 is INSERT, 8 DELETE, 16 UPDATE and 32 TRUNCATE.
	in.collect("pg_trigger", `
		SELECT oid::bigint, 'trigger' AS kind, tgname AS name, tgrelid::bigint AS table, format('TRIGGER %I ON %s', tgname, tgrelid::regclass) AS title,
		  obj_description(oid, 'pg_trigger') AS comment, `+fires("tgenabled", "tgtype & 4 <> 0", "tgtype & 16 <> 0", "tgtype & (8 | 32) <> 0")+`,
		  ARRAY[pg_get_triggerdef(oid, true), `+state("TRIGGER", "tgname", "tgrelid", "tgenabled")+`] AS sql
		FROM pg_trigger WHERE NOT tgisinternal`+in.since("13", " AND tgparentid = 0", "")+` ORDER BY tgrelid::regclass::text, tgname`)
	if in.version.AtLeast(13) && !in.vacant["pg_trigger"] {
		// A partition gets its table's triggers, but may switch each on or off for itself.
		in.collect("trigger state", `
			SELECT t.oid::bigint, 'trigger' AS kind, t.tgname AS name, t.tgrelid::bigint AS table,
			  ARRAY[COALESCE(`+state("TRIGGER", "t.tgname", "t.tgrelid", "t.tgenabled")+`, format('ALTER TABLE %s ENABLE TRIGGER %I', t.tgrelid::regclass, t.tgname))] AS sql
			FROM pg_trigger t JOIN pg_trigger p ON p.oid = t.tgparentid WHERE t.tgenabled <> p.tgenabled AND t.tgconstraint = 0 ORDER BY t.oid`)
	}
	in.collect("pg_rewrite", `
		SELECT oid::bigint, 'rule' AS kind, rulename AS name, ev_class::bigint AS table, format('RULE %I ON %s', rulename, ev_class::regclass) AS title,
		  obj_description(oid, 'pg_rewrite') AS comment, `+fires("ev_enabled", "ev_type = '3'", "ev_type = '2'", "ev_type = '4'")+`,
		  ARRAY[rtrim(pg_get_ruledef(oid, true), ';'), `+state("RULE", "rulename", "ev_class", "ev_enabled")+`] AS sql
		FROM pg_rewrite WHERE rulename <> '_RETURN' AND oid >= `+firstUserOID+` ORDER BY ev_class::regclass::text, rulename`)
	in.collect("pg_constraint", `
		SELECT oid::bigint, 'constraint' AS kind, conname AS name, conrelid::bigint AS table, format('CONSTRAINT %I ON %s', conname, conrelid::regclass) AS title,
		  obj_description(oid, 'pg_constraint') AS comment, ARRAY[format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid))] AS sql
		FROM pg_constraint WHERE conislocal AND (contype = 'x'`+in.since("18", " OR conperiod OR contype = 'n' AND NOT convalidated", "")+`) ORDER BY contype = 'f', conrelid::regclass::text, conname`)
	in.collect("settings", `
		SELECT oid::bigint, 'replica identity' AS kind, relname AS name, oid::bigint AS table,
		  ARRAY[format('ALTER TABLE %s REPLICA IDENTITY %s', oid::regclass, CASE relreplident WHEN 'f' THEN 'FULL' WHEN 'n' THEN 'NOTHING'
		    ELSE (SELECT format('USING INDEX %I', x.relname) FROM pg_index i JOIN pg_class x ON x.oid = indexrelid WHERE indrelid = c.oid AND indisreplident) END)] AS sql
		FROM pg_class c WHERE oid IN `+in.oids+` AND relkind IN ('r', 'p') AND relreplident <> 'd' ORDER BY relname`)
	in.collect("tuning", `
		SELECT c.oid::bigint, 'tuning' AS kind, c.relname AS name, c.oid::bigint AS table,
		  ARRAY[format('ALTER TABLE ONLY %s %s', c.oid::regclass, string_agg(s.clause, ', ' ORDER BY s.clause))] AS sql
		FROM pg_class c, LATERAL (
		    SELECT format('ALTER %I SET ', attname) || setting FROM pg_attribute JOIN pg_type t ON t.oid = atttypid, unnest(ARRAY[
		      'STATISTICS ' || NULLIF(attstattarget, -1), '(' || array_to_string(attoptions, ', ') || ')',
		      `+in.since("14", "'COMPRESSION ' || CASE attcompression WHEN 'p' THEN 'pglz' WHEN 'l' THEN 'lz4' END,", "")+`
		      'STORAGE ' || CASE NULLIF(attstorage, typstorage) WHEN 'p' THEN 'PLAIN' WHEN 'e' THEN 'EXTERNAL' WHEN 'm' THEN 'MAIN' WHEN 'x' THEN 'EXTENDED' END]) setting
		    WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND setting IS NOT NULL
		    UNION ALL SELECT format('CLUSTER ON %I', x.relname) FROM pg_index JOIN pg_class x ON x.oid = indexrelid WHERE indrelid = c.oid AND indisclustered) s (clause)
		WHERE c.oid IN `+in.oids+` AND c.relkind IN ('r', 'p') GROUP BY c.oid, c.relname ORDER BY c.relname`)
	if !in.version.AtLeast(9, 5) {
		return
	}
	in.collect("row security", `
		SELECT oid::bigint, 'row security' AS kind, relname AS name, oid::bigint AS table,
		  ARRAY[format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY%s', oid::regclass, CASE WHEN relforcerowsecurity THEN ', FORCE ROW LEVEL SECURITY' END)] AS sql
		FROM pg_class WHERE relrowsecurity ORDER BY relname`)
	in.collect("pg_policy", `
		SELECT oid::bigint, 'policy' AS kind, polname AS name, polrelid::bigint AS table, format('POLICY %I ON %s', polname, polrelid::regclass) AS title,
		  obj_description(oid, 'pg_policy') AS comment,
		  ARRAY[concat(format('CREATE POLICY %I ON %s', polname, polrelid::regclass), `+in.since("10", "CASE WHEN NOT polpermissive THEN ' AS RESTRICTIVE' END,", "")+`
		    ' FOR ', CASE polcmd WHEN 'r' THEN 'SELECT' WHEN 'a' THEN 'INSERT' WHEN 'w' THEN 'UPDATE' WHEN 'd' THEN 'DELETE' ELSE 'ALL' END,
		    ' TO ' || (SELECT string_agg(quote_ident(rolname), ', ') FROM pg_roles WHERE oid = ANY (polroles)),
		    ' USING (' || pg_get_expr(polqual, polrelid) || ')', ' WITH CHECK (' || pg_get_expr(polwithcheck, polrelid) || ')')] AS sql
		FROM pg_policy ORDER BY polrelid::regclass::text, polname`)
}
