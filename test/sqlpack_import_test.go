package test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

// orchard has a child whose name sorts before its parent's, and a counter beyond its rows.
func orchard(t *testing.T) *testdb.DB {
	return database(t, testdb.SQLite, `
		CREATE TABLE tree (id INTEGER PRIMARY KEY AUTOINCREMENT, name VARCHAR(20) NOT NULL UNIQUE);
		CREATE TABLE apple (id INT, tree INT REFERENCES tree (id), weight DECIMAL(6,2));
		INSERT INTO tree VALUES (1, 'old'), (2, 'young'), (50, 'felled');
		DELETE FROM tree WHERE id = 50;
		WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 400) INSERT INTO apple SELECT i, 1 + i % 2, i / 4.0 FROM n;`)
}

var inParts = decant.Job{TargetFile: job.FileOptions{MaxFileSize: 2500}}

func wantNextTree(t *testing.T, db *testdb.DB) {
	t.Helper()
	expect(t, db, "INSERT INTO tree (name) VALUES ('next'); SELECT max(id) FROM tree; DELETE FROM tree WHERE name = 'next'", "51")
}

func TestSQLPackageParts(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source, single := orchard(t), inParts
		single.TargetFile.SingleFile = true
		folder := throughSQL(t, source, e, single, wantNextTree)
		files := packagedFiles(t, folder)
		equal(t, "the first files", files[:3], []string{"schema.sql", "data.sql", "data_2.sql"})
		for _, name := range files {
			if info, err := os.Stat(filepath.Join(folder, name)); err != nil || strings.HasPrefix(name, "data") && info.Size() > single.TargetFile.MaxFileSize {
				t.Errorf("%s is too big, or %v", name, err)
			}
		}
		target := testdb.New(t, e)
		packed := exportSQL(t, source, target, decant.Job{TargetFile: job.FileOptions{Compression: job.Zstd}})
		equal(t, "packed files", packagedFiles(t, packed)[1:3], []string{"data/tree.sql.zst", "data/apple.sql.zst"})
		equal(t, "rows", mustImport(t, packed, target, decant.Job{}).Total.Rows, int64(402))
		mustVerify(t, source, target, decant.Job{})
	})
}

func TestSQLPackageIntoExistingTables(t *testing.T) {
	onEach(t, []testdb.Engine{testdb.Postgres, testdb.MariaDB, testdb.SQLite}, func(t *testing.T, e testdb.Engine) {
		source, target := orchard(t), testdb.New(t, e)
		whole, rows := exportSQL(t, source, target, inParts), exportSQL(t, source, target, decant.Job{Only: job.OnlyData})
		_, err := tryImport(t, rows, target, decant.Job{})
		wantError(t, err, "does not have")

		// The tables are made while the counter is still at its start.
		bare := database(t, testdb.SQLite, strings.Join(source.Query(t, "SELECT sql FROM sqlite_master WHERE name IN ('tree', 'apple')"), ";"))
		schema := exportSQL(t, bare, target, decant.Job{Only: job.OnlySchema})
		t.Run("in the client", func(t *testing.T) {
			run := testdb.New(t, e)
			runInClient(t, schema, run)
			runInClient(t, rows, run)
			mustVerify(t, source, run, decant.Job{})
			wantNextTree(t, run)
		})
		mustImport(t, schema, target, decant.Job{})
		mustImport(t, rows, target, decant.Job{Atomic: true})
		mustVerify(t, source, target, decant.Job{})
		wantNextTree(t, target)

		_, err = tryImport(t, rows, target, decant.Job{})
		wantError(t, err, "has rows in", "--if-exists truncate")
		_, err = tryImport(t, whole, target, decant.Job{})
		wantError(t, err, "already has", "tree")
		target.Exec(t, "DELETE FROM apple; DELETE FROM tree WHERE id = 1")
		_, err = tryImport(t, whole, target, decant.Job{IfExists: job.Append})
		wantError(t, err, "data/tree.sql, the statement at line", "Nothing of the copy is left")
		expect(t, target, "SELECT id FROM tree", "2")
		mustImport(t, whole, target, decant.Job{IfExists: job.Truncate})
		mustVerify(t, source, target, decant.Job{})

		if e != testdb.SQLite {
			target.Exec(t, "DROP TABLE apple; CREATE TABLE apple (id int, tree int, weight decimal(6,1))")
			_, err = tryImport(t, rows, target, decant.Job{IfExists: job.Truncate})
			wantError(t, err, "column weight", "may round")
		}
	})
}

func TestSQLPackageReplaces(t *testing.T) {
	onEach(t, []testdb.Engine{testdb.Postgres, testdb.MariaDB, testdb.SQLite}, func(t *testing.T, e testdb.Engine) {
		source, target := orchard(t), database(t, e, "CREATE TABLE tree (old int); INSERT INTO tree VALUES (7)")
		folder := exportSQL(t, source, target, decant.Job{})
		_, err := tryImport(t, folder, target, decant.Job{IfExists: job.Replace, After: []string{"SELECT wrong"}})
		if expect(t, target, "SELECT old FROM tree", "7"); e == testdb.MariaDB {
			wantError(t, err, "could not undo", "nothing was written")
			_, err = tryImport(t, folder, testdb.New(t, e), decant.Job{Atomic: true})
			wantError(t, err, "one transaction cannot hold")
			return
		}
		wantError(t, err, "The old tables are as they were.")
		for _, atomic := range []bool{false, true} {
			mustImport(t, folder, target, decant.Job{IfExists: job.Replace, Atomic: atomic})
			mustVerify(t, source, target, decant.Job{})
		}
		if e == testdb.Postgres {
			target.Exec(t, "CREATE VIEW mine AS SELECT * FROM tree")
			_, err = tryImport(t, folder, target, decant.Job{IfExists: job.Replace})
			wantError(t, err, "drop table public.tree", "The old tables are as they were.")
			validForeignKeys(t, target, "1")
		}
	})
}

func TestSQLPackageResumes(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source, target := orchard(t), testdb.New(t, e)
		if e == testdb.MariaDB {
			like := testdb.New(t, e)
			mustCopy(t, source, like, decant.Job{Without: []job.Part{job.ForeignKeys}})
			like.Exec(t, "ALTER TABLE apple ENGINE = MyISAM")
			source = like
		}
		folder := exportSQL(t, source, target, inParts)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var rows int64
		_, err := decant.Copy(ctx, decant.Job{Source: folder, Target: target.URL, Jobs: 1}, decant.WithEvents(func(e decant.Event) {
			if e.Kind == decant.EventProgress {
				if rows += e.Rows; rows > 250 {
					cancel()
				}
			}
		}))
		wantError(t, err, "--resume")
		_, err = tryImport(t, folder, target, decant.Job{})
		wantError(t, err, "has left rows")
		equal(t, "rows", mustImport(t, folder, target, decant.Job{Resume: true}).Total.Rows, int64(402))
		mustVerify(t, source, target, decant.Job{})
		equal(t, "tables", tablesOf(t, target), []string{"apple", "tree"})
		if report := mustImport(t, folder, target, decant.Job{Resume: true}); !strings.Contains(fmt.Sprint(report.Warnings), "nothing was done") {
			t.Errorf("resuming a finished import said %q", report.Warnings)
		}
	})
}

func TestSQLPackageIsRefused(t *testing.T) {
	t.Parallel()
	source, target := orchard(t), testdb.New(t, testdb.Postgres)
	folder := exportSQL(t, source, target, inParts)
	for name, damage := range map[string]func(content []byte) []byte{
		"data/apple.2.sql": func(content []byte) []byte { content[len(content)-20] ^= 1; return content },
		"data/apple.1.sql": func([]byte) []byte { return nil },
		"constraints.sql":  func(content []byte) []byte { return content[:len(content)/2] },
		"manifest.json":    func([]byte) []byte { return nil },
	} {
		path := filepath.Join(folder, name)
		content, err := os.ReadFile(path)
		if damaged := damage(slices.Clone(content)); damaged == nil {
			err = errors.Join(err, os.Remove(path))
		} else {
			err = errors.Join(err, os.WriteFile(path, damaged, 0o600))
		}
		_, refused := tryImport(t, folder, target, decant.Job{})
		if err = errors.Join(err, os.WriteFile(path, content, 0o600)); err != nil {
			t.Fatal(err)
		}
		wantError(t, refused, name)
	}
	for flag, j := range map[string]decant.Job{
		"--table": {Tables: []string{"tree"}}, "--rename": {Rename: "{table}2"}, "--if-exists upsert": {IfExists: job.Upsert}, "--on-error reject": {OnError: job.Reject}, "--verify": {Verify: true},
	} {
		_, err := tryImport(t, folder, target, j)
		if wantError(t, err, flag, "parquet"); !errors.As(err, new(*decant.UsageError)) {
			t.Errorf("%s gave no usage error", flag)
		}
	}
	_, err := tryImport(t, folder, testdb.New(t, testdb.SQLite), decant.Job{})
	wantError(t, err, "SQL for postgres", "--dialect sqlite")
	_, err = tryImport(t, folder, target, decant.Job{Dialect: "postgres:9.6"})
	wantError(t, err, "may not understand")
	_, err = decant.Verify(t.Context(), decant.Job{Source: folder, Target: target.URL})
	wantError(t, err, "can only be run")

	design, err := decant.Plan(t.Context(), decant.Job{Source: folder, Target: target.URL})
	found, inspectErr := decant.Inspect(t.Context(), decant.Job{Source: folder})
	if err = errors.Join(err, inspectErr); err != nil {
		t.Fatal(err)
	}
	equal(t, "rows of apple", []int64{design.Tables[1].Rows, found.Tables[1].Rows}, []int64{400, 400})
	equal(t, "tables", tablesOf(t, target), []string{})
}
