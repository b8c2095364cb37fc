package test

import (
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/decantdb/decant/internal/testdb"
)

var (
	fractionZeros = regexp.MustCompile(`^([-0-9: ]*[0-9])(?:\.0*|(\.[0-9]*[1-9])0*)?(?:\+00)?$`)
	postgresBytes = regexp.MustCompile(`^\\x([0-9a-f]{2})*$`)
)

// rowsOf returns the sorted rows of a table, in a spelling that all engines share:
// no zeros at the end of a fraction, no UTC offset, 0 and 1 for booleans, and bytes as they are.
func rowsOf(t *testing.T, db *testdb.DB, table, columns string) (rows []string) {
	t.Helper()
	for _, row := range db.QueryCells(t, "SELECT "+columns+" FROM "+quote(db, table)) {
		cells := make([]string, len(row))
		for i, cell := range row {
			switch text := cell.String; {
			case !cell.Valid:
				cells[i] = "NULL"
			case db.Engine == testdb.Postgres && (text == "t" || text == "f"):
				cells[i] = map[string]string{"t": "1", "f": "0"}[text]
			case db.Engine == testdb.Postgres && postgresBytes.MatchString(text):
				raw, _ := hex.DecodeString(text[2:])
				cells[i] = string(raw)
			default:
				cells[i] = fractionZeros.ReplaceAllString(text, "$1$2")
			}
		}
		rows = append(rows, strings.Join(cells, "|"))
	}
	slices.Sort(rows)
	return rows
}

// sameRows wants each table of the source to have the same rows in the target, where its name may be in lower case.
// columns may give a table's list for SELECT.
func sameRows(t *testing.T, source, target *testdb.DB, tables []string, columns map[string]string) (total int) {
	t.Helper()
	present := tablesOf(t, target)
	for _, table := range tables {
		at := slices.IndexFunc(present, func(name string) bool { return strings.EqualFold(name, table) })
		if at < 0 {
			t.Errorf("the target lacks %s", table)
			continue
		}
		list := "*"
		if columns[table] != "" {
			list = columns[table]
		}
		want, got := rowsOf(t, source, table, list), rowsOf(t, target, present[at], list)
		total += len(got)
		if len(got) != len(want) {
			t.Errorf("%s has %d rows, want %d", table, len(got), len(want))
			continue
		}
		for i := range want {
			if got[i] != want[i] {
				t.Errorf("%s has the row %.300q, want %.300q", table, got[i], want[i])
				break
			}
		}
	}
	return total
}

// definitions lists all that an engine says of the structure of a database, for comparing it with a like engine's.
func definitions(t *testing.T, db *testdb.DB) (lines []string) {
	t.Helper()
	switch db.Engine {
	case testdb.SQLite:
		return db.Query(t, "SELECT sql FROM sqlite_master WHERE type <> 'index' AND sql NOT NULL ORDER BY name;"+
			"SELECT m.name, l.\"unique\", l.partial, x.name, x.desc, x.coll FROM sqlite_master m, pragma_index_list(m.tbl_name) l, pragma_index_xinfo(m.name) x WHERE l.name = m.name ORDER BY 1, seqno")
	case testdb.Postgres:
		return db.Query(t, postgresDefinitions)
	}
	for _, table := range tablesOf(t, db) {
		// The order of keys is the order in which they were made.
		text := strings.Split(db.QueryCells(t, "SHOW CREATE TABLE "+quote(db, table))[0][1].String, "\n")
		for i, line := range text {
			if text[i] = table + ": " + strings.TrimSuffix(line, ","); !strings.Contains(line, " KEY ") {
				lines, text[i] = append(lines, text[i]), ""
			}
		}
		lines = append(lines, slices.Compact(slices.Sorted(slices.Values(text)))...)
	}
	return append(lines, db.Query(t, `
		SELECT table_name, replace(view_definition, DATABASE(), ''), check_option, security_type FROM information_schema.views WHERE table_schema = DATABASE() ORDER BY 1;
		SELECT routine_name, routine_definition, is_deterministic, sql_data_access, routine_comment, replace(sql_mode, 'NO_AUTO_CREATE_USER,', '') FROM information_schema.routines WHERE routine_schema = DATABASE() ORDER BY 1;
		SELECT trigger_name, event_object_table, action_timing, event_manipulation, action_order, trim(TRAILING ';' FROM action_statement) FROM information_schema.triggers WHERE trigger_schema = DATABASE() ORDER BY 1`)...)
}

const postgresDefinitions = `
	CREATE TEMP VIEW own AS SELECT oid FROM pg_namespace WHERE nspname !~ '^pg_|^information_schema$';
	CREATE TEMP VIEW relations AS SELECT oid, oid::regclass::text AS name, relkind, relpersistence, reloptions, relpartbound, relrowsecurity, relreplident FROM pg_class WHERE relnamespace IN (TABLE own);
	SELECT name, relkind, relpersistence = 'u' AND relkind <> 'S', reloptions, relrowsecurity, relreplident, pg_get_expr(relpartbound, oid), pg_get_partkeydef(oid), pg_get_viewdef(oid), pg_get_indexdef(oid),
	  obj_description(oid, 'pg_class'), ARRAY(SELECT inhparent::regclass FROM pg_inherits WHERE inhrelid = oid) FROM relations ORDER BY 1;
	SELECT name, attname, format_type(atttypid, atttypmod), attnotnull, attidentity, attgenerated, attstorage, attstattarget, attoptions, attcollation::regcollation, pg_get_expr(adbin, adrelid), col_description(attrelid, attnum)
	  FROM relations r JOIN pg_attribute ON attrelid = r.oid LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
	  WHERE attnum > 0 AND NOT attisdropped AND relkind NOT IN ('i', 'I', 'S') ORDER BY 1, attnum;
	SELECT conrelid::regclass::text, conname, pg_get_constraintdef(oid), convalidated, obj_description(oid, 'pg_constraint') FROM pg_constraint
	  WHERE connamespace IN (TABLE own) AND contype <> 'n' ORDER BY 1, 2;
	SELECT pg_get_triggerdef(oid), tgenabled FROM pg_trigger WHERE NOT tgisinternal ORDER BY 1;
	SELECT oid::regprocedure::text, CASE WHEN prokind <> 'a' THEN pg_get_functiondef(oid) END, obj_description(oid, 'pg_proc') FROM pg_proc WHERE pronamespace IN (TABLE own) ORDER BY 1;
	SELECT oid::regtype::text, typtype, typnotnull, typdefault, ARRAY(SELECT enumlabel FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder) FROM pg_type t WHERE typnamespace IN (TABLE own) ORDER BY 1;
	SELECT schemaname, sequencename, data_type, start_value, min_value, max_value, increment_by, cycle, cache_size, last_value FROM pg_sequences ORDER BY 1, 2;
	SELECT indexrelid::regclass FROM pg_index WHERE indisclustered;
	SELECT * FROM pg_policies ORDER BY 1, 2, 3;
	SELECT * FROM pg_rules WHERE schemaname <> 'pg_catalog' ORDER BY 1, 2, 3;
	SELECT extname, extnamespace::regnamespace FROM pg_extension ORDER BY 1`
