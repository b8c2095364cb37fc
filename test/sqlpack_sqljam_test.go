package test

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

// These packages are written after SqlJam's format, not by SqlJam.

// A jamFile without a kind is not in the manifest.
type jamFile struct{ path, kind, content string }

// jamPackage writes a package. manifest holds its members but for the files; without it there is none.
func jamPackage(t *testing.T, manifest string, files ...jamFile) (folder string) {
	t.Helper()
	folder = t.TempDir()
	var listed []map[string]any
	for _, f := range files {
		if f.kind != "" {
			listed = append(listed, map[string]any{"path": f.path, "type": f.kind, "size": len(f.content), "sha256": fmt.Sprintf("%x", sha256.Sum256([]byte(f.content)))})
		}
	}
	if text, _ := json.Marshal(listed); manifest != "" {
		files = append(files, jamFile{path: "manifest.json", content: fmt.Sprintf(`{"format": "sqljam-export", "version": 1, "status": "COMPLETED", "files": %s, %s}`, text, manifest)})
	}
	for _, f := range files {
		path := filepath.Join(folder, f.path)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(f.content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

var jamTypes = map[testdb.Engine]string{testdb.Postgres: "POSTGRESQL", testdb.MariaDB: "MARIADB", testdb.SQLite: "SQLITE"}

func jamSchema(e testdb.Engine) string {
	return map[testdb.Engine]string{
		testdb.Postgres: "DO $$ BEGIN CREATE TYPE size AS ENUM ('s'); EXCEPTION WHEN duplicate_object THEN NULL; END $$;\n" +
			"DROP TABLE IF EXISTS public.badge CASCADE;\nCREATE TABLE IF NOT EXISTS public.BADGE(\n id serial NOT NULL, note text, photo bytea, boss int4, day date,\n PRIMARY KEY (id));\n",
		testdb.MariaDB: "SET FOREIGN_KEY_CHECKS=0;\r\nDROP TABLE IF EXISTS `badge`;\r\n" +
			"CREATE TABLE IF NOT EXISTS `badge`(id int NOT NULL AUTO_INCREMENT, note text, photo longblob, boss int, day date, PRIMARY KEY (id)) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4\r\nGO\r\n",
		testdb.SQLite: "DROP TABLE IF EXISTS badge;\nCREATE TABLE badge(id INTEGER PRIMARY KEY AUTOINCREMENT, note TEXT, photo BLOB, boss INTEGER, day DATE)\n/\n",
	}[e] + "DROP TABLE IF EXISTS other;\nCREATE UNIQUE INDEX by_note ON badge (note);\n"
}

func jamScripts(e testdb.Engine, root string) []jamFile {
	const insert = "INSERT INTO badge(id,note,photo,boss) VALUES "
	counter := map[testdb.Engine]string{
		testdb.Postgres: "SELECT setval(pg_get_serial_sequence('public.badge', 'id'), 13, false);", testdb.MariaDB: "ALTER TABLE badge AUTO_INCREMENT = 13;",
	}[e]
	files := []jamFile{
		{root + "schema.sql", "SCHEMA", jamSchema(e)},
		{root + "data/badge.sql", "DATA", "--\n-- Table: badge\n" + insert + "(1,'a;\nGO\n',NULL,12);\n" + insert + "(2,'',NULL,1);\n"},
		{root + "data/badge_2.sql", "DATA", insert + "(12,'','',NULL);\n" + counter},
		{root + "lob-manifest.json", "LOB_MANIFEST", `{"version": 1, "dbType": "ANY", "tables": [{"table": "badge", "rows": [
			{"key": {"id": 2}, "columns": {"note": {"type": "CLOB", "file": "lob/badge/000002_note.clob"}}},
			{"key": {"id": 12}, "columns": {"note": {"type": "CLOB", "file": "lob/badge/000003_note.clob"}, "photo": {"type": "BLOB", "file": "lob/badge/000003_photo.blob"}}}]}], "fileCount": 3}`},
		{root + "lob/badge/000002_note.clob", "", `é'\`}, {root + "lob/badge/000003_note.clob", "", ""}, {root + "lob/badge/000003_photo.blob", "", "\x00\xff\\"},
	}
	if e != testdb.SQLite {
		files = append(files, jamFile{root + "constraints.sql", "CONSTRAINTS", "ALTER TABLE badge ADD CONSTRAINT has_boss FOREIGN KEY (boss) REFERENCES badge (id);\n"})
	}
	return files
}

func jamAbout(e testdb.Engine, more string) string {
	return `"target": {"dbType": "` + jamTypes[e] + `", "version": null}, "tables": [{"schema": "hr", "name": "BADGE", "rows": 3` + more + `}]`
}

func wantBadges(t *testing.T, db *testdb.DB) {
	t.Helper()
	photo := map[bool]string{false: "hex(photo)", true: "upper(encode(photo, 'hex'))"}[db.Engine == testdb.Postgres]
	expect(t, db, "SELECT id, note, coalesce("+photo+", ''), boss FROM badge ORDER BY id", "1|a;\nGO\n||12", `2|é'\||1`, "12||00FF5C|NULL")
	expect(t, db, "INSERT INTO badge (note) VALUES ('next'); SELECT max(id) FROM badge", "13")
}

func TestSQLJamScripts(t *testing.T) {
	onEach(t, []testdb.Engine{testdb.Postgres, testdb.MariaDB, testdb.SQLite}, func(t *testing.T, e testdb.Engine) {
		folder, legacy := jamPackage(t, jamAbout(e, ""), jamScripts(e, "")...), jamPackage(t, "", jamScripts(e, "hr/")...)
		for _, folder := range []string{folder, legacy} {
			target := database(t, e, "CREATE TABLE other (id int)")
			equal(t, "rows", mustImport(t, folder, target, decant.Job{}).Total.Rows, int64(3))
			wantBadges(t, target)
			_, err := tryImport(t, folder, target, decant.Job{})
			wantError(t, err, "already has", "badge")
			if e != testdb.MariaDB {
				mustImport(t, folder, target, decant.Job{IfExists: job.Replace})
				wantBadges(t, target)
			}
			equal(t, "tables", tablesOf(t, target), []string{"badge", "other"})
		}
	})
}

func TestSQLJamFilesOfRows(t *testing.T) {
	const columns = `"columns": [{"name": "ID", "type": "INTEGER"}, {"name": "NOTE", "type": "VARCHAR"}, {"name": "PHOTO", "type": "BLOB"}, {"name": "BOSS", "type": "INTEGER"}, {"name": "DAY", "type": "DATE"}]`
	written := func(photo, value, name string) string {
		source := database(t, testdb.SQLite, fmt.Sprintf(`CREATE TABLE t (ID INT, NOTE TEXT, PHOTO %s, BOSS INT, DAY DATE);
			INSERT INTO t VALUES (1, 'a;' || char(10) || 'GO' || char(10), NULL, 12, '2025-02-01'), (2, 'é''\', NULL, 1, NULL), (12, '', %s, NULL, NULL)`, photo, value))
		path := filepath.Join(t.TempDir(), name)
		_, err := decant.Copy(t.Context(), decant.Job{Source: source.URL, Target: path})
		content, unread := os.ReadFile(path)
		if err = cmp.Or(err, unread); err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
	formats := [][]jamFile{
		{{"data/BADGE.csv", "CSV", "1;'a;\nGO\n';-;12;01/02/2025\n2;'\xe9''\\';-;1;-\n"}, {"data/BADGE_2.csv", "CSV", "12;'';\\x00\\xFF\\x5C;-;-\n"}},
		{{"data/BADGE.parquet", "PARQUET", written("BLOB", "x'00ff5c'", "t.parquet")}},
		{{"data/BADGE.xlsx", "EXCEL", written("TEXT", `'\x00\xFF\x5C'`, "t.xlsx")}},
	}
	onEach(t, []testdb.Engine{testdb.Postgres, testdb.MariaDB, testdb.SQLite}, func(t *testing.T, e testdb.Engine) {
		for _, files := range formats {
			t.Run(files[0].kind, func(t *testing.T) {
				about := jamAbout(e, `, "dataFiles": ["`+files[0].path+`", "data/BADGE_2.csv"], `+columns) +
					`, "options": {"delimiter": ";", "quote": "'", "nullString": "-", "header": false, "encoding": "ISO-8859-1", "dateFormat": "%d/%m/%Y", "pageSize": 5000}`
				target := testdb.New(t, e)
				mustImport(t, jamPackage(t, about, append([]jamFile{{"schema.sql", "SCHEMA", jamSchema(e)}}, files...)...), target, decant.Job{})
				wantBadges(t, target)
				mustImport(t, jamPackage(t, about, files...), target, decant.Job{IfExists: job.Truncate})
				expect(t, target, "SELECT count(*), max(day) FROM badge", "3|2025-02-01")
			})
		}
	})
}

func TestSQLJamIsRefused(t *testing.T) {
	t.Parallel()
	const e = testdb.MariaDB
	target := testdb.New(t, e)
	for _, c := range []struct{ file, old, changed, want string }{
		{"", `"tables"`, `"status": "CANCELLED", "tables"`, `status "CANCELLED"`},
		{"", "MARIADB", "SQLITE", "SQL for sqlite"},
		{"", "MARIADB", "ORACLE", "SQL for oracle"},
		{"", `"rows": 3`, `"rows": 4`, "have 3 rows"},
		{"", `"tables"`, `"files": [{"path": "../schema.sql"}], "tables"`, "leads out"},
		{"", `"tables"`, `"files": [{"path": "schema.sql", "sha256": "00"}], "tables"`, "schema.sql has changed"},
		{"lob-manifest.json", "lob/badge/000002", "../000002", "leads out"},
		{"lob-manifest.json", "000002", "000009", "lacks its file lob/badge/000009_note.clob"},
		{"lob-manifest.json", `"id": 2`, `"id": 3`, "0 rows, and not one"},
		{"data/badge.sql", "--\n", "DELETE FROM other;\n", "data/badge.sql, the statement at line 1"},
		{"data/badge.sql", "(2,''", "(2,'", "never closed"},
		{"schema.sql", "boss int", "boss tinyint CHECK (boss < 9)", "Nothing of the copy is left"},
		{"schema.sql", "note text", "note varchar(5)", "would not store the rows as they are"},
	} {
		about, files := jamAbout(e, ""), jamScripts(e, "")
		if c.file == "" {
			about = strings.Replace(about, c.old, c.changed, 1)
		}
		for i, f := range files {
			if f.path == c.file {
				files[i].content = strings.Replace(f.content, c.old, c.changed, 1)
			}
		}
		_, err := tryImport(t, jamPackage(t, about, files...), target, decant.Job{})
		wantError(t, err, c.want)
		equal(t, "tables", tablesOf(t, target), []string{})
	}
}
